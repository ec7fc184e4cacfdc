import asc from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';
import { ASSERTION_NAMES, nameFailedAssertions } from './assertions.js';
import { dropInlineMarks, inlineHotCalls } from './inlining/inline.js';
import { ROOT } from './root.js';

export { ROOT };

nameFailedAssertions();

/** The debug core inlines functions of up to this many operations, which keeps most names in its stack traces. */
const DEBUG_INLINE_SIZE = 40;
/** A function this short is no longer than a call of it. */
const CALL_SIZE = 2;
const ONE_CALLER_INLINE_SIZE = 200;

export type Target = 'release' | 'debug';

type Transforms = NonNullable<asc.APIOptions['transforms']>;

interface CompileOptions {
  target: Target;
  /** Keeps function names, for a profiler. */
  withNames?: boolean;
  transforms?: Transforms;
  /** Is given the module as the optimiser would be. */
  insteadOfOptimizing?: (module: binaryen.Module) => void;
}

/** Compiles an AssemblyScript entry file, given from the project's root, with the core's options. */
export async function compile(
  entry: string,
  { target, withNames = false, transforms = [], insteadOfOptimizing }: CompileOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  let binary = new Uint8Array();
  let unoptimized: Uint8Array<ArrayBuffer> | undefined;
  const afterCompile = (module: binaryen.Module): void => {
    (insteadOfOptimizing ?? inlineHotCalls)(module);
    if (insteadOfOptimizing) unoptimized = new Uint8Array(module.emitBinary());
  };
  const flags = ['--baseDir', ROOT, '--config', 'asconfig.json', '--target', target, '--outFile', 'module.wasm'];
  const { error, stderr } = await asc.main([entry, ...flags, ...(withNames ? ['--debug'] : [])], {
    transforms:
      target === 'release'
        ? ([{ afterParse: dropInlineMarks, afterCompile }, ...transforms] as Transforms)
        : transforms,
    writeFile(_name, contents) {
      if (typeof contents !== 'string') binary = new Uint8Array(contents);
    },
  });
  if (error || stderr.toString().includes('WARNING')) throw new Error(`${entry} does not compile cleanly:\n${stderr}`);
  if (unoptimized) return unoptimized;
  return target === 'release' ? inline(binary, withNames) : binary;
}

/** Calls `use` on a parsed module, and frees it. */
export function withModule<Result>(binary: Uint8Array, use: (module: binaryen.Module) => Result): Result {
  const module = binaryen.readBinary(binary);
  try {
    const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, MutableGlobals } = binaryen.Features;
    module.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | MutableGlobals);
    return use(module);
  } finally {
    module.dispose();
  }
}

function optimize(module: binaryen.Module, withNames: boolean, inlineSize: number): void {
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setDebugInfo(withNames);
  binaryen.setAlwaysInlineMaxSize(inlineSize);
  module.optimize();
}

function inline(binary: Uint8Array, withNames: boolean): Uint8Array<ArrayBuffer> {
  return withModule(binary, (module) => {
    binaryen.setOneCallerInlineMaxSize(ONE_CALLER_INLINE_SIZE);
    binaryen.setFlexibleInlineMaxSize(0);
    optimize(module, withNames, CALL_SIZE);
    return new Uint8Array(module.emitBinary());
  });
}

/** Makes a debug core several times quicker. Every instruction stays, and so do the names of all but the shortest functions. */
export function inlineShortFunctions(binary: Uint8Array): Uint8Array<ArrayBuffer> {
  return withModule(binary, (module) => {
    binaryen.setDebugInfo(true);
    binaryen.setAlwaysInlineMaxSize(DEBUG_INLINE_SIZE);
    binaryen.setFlexibleInlineMaxSize(0);
    binaryen.setOneCallerInlineMaxSize(0);
    binaryen.setPassArgument('no-inline', ASSERTION_NAMES);
    module.runPasses(['no-inline', 'inlining']);
    return new Uint8Array(module.emitBinary());
  });
}
