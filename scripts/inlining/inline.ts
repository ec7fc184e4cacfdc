// Node does not inline across WebAssembly calls, so the build must. Inlining makes a tick quick and the core large, and
// the optimiser decides by the callee alone. So the calls to inline are listed, in hot-calls.txt.
import { readFileSync } from 'node:fs';
import binaryen from 'assemblyscript/binaryen';
import { ROOT } from '../root.js';
import { callGraphOf, redirect, shortName } from './calls.js';

/** Each line is a caller, then what it inlines. `npm run profile` writes it. A stale line costs only speed. */
export const HOT_CALLS_FILE = `${ROOT}scripts/inlining/hot-calls.txt`;

const COPY_PREFIX = 'hot:';
const ANY_SIZE = 1_000_000;
/** One pass of the optimiser inlines five levels of calls. */
const PASSES = 4;

function readHotCalls(): Map<string, string[]> {
  const lines = readFileSync(HOT_CALLS_FILE, 'utf8').trim().split('\n');
  return new Map(lines.map((line) => line.split(' ')).map(([caller, ...callees]) => [caller, callees]));
}

/** Sends each listed call to a copy of its callee, and lets the optimiser inline only the copies. */
export function inlineHotCalls(module: binaryen.Module): void {
  const hotCalls = readHotCalls();
  const copied = new Set<string>();
  for (const [caller, { sites }] of callGraphOf(module)) {
    for (const [callee, calls] of sites) {
      if (!hotCalls.get(shortName(caller))?.includes(shortName(callee))) continue;
      redirect(calls, COPY_PREFIX + callee);
      copied.add(callee);
    }
  }
  for (const name of copied) {
    const { params, results, vars, body } = binaryen.getFunctionInfo(module.getFunction(name));
    module.addFunction(COPY_PREFIX + name, params, results, vars, module.copyExpression(body));
  }
  for (const originals of ['assembly/*', '~lib/*']) {
    binaryen.setPassArgument('no-inline', originals);
    module.runPasses(['no-inline']);
  }
  const usualSize = binaryen.getAlwaysInlineMaxSize();
  binaryen.setAlwaysInlineMaxSize(ANY_SIZE);
  module.runPasses(Array(PASSES).fill('inlining'));
  binaryen.setAlwaysInlineMaxSize(usualSize);
}

interface Declaration {
  decorators?: { name: { text?: string } }[] | null;
  members?: Declaration[];
  body?: { range: { toString(): string } } | null;
}

/** Leaves it to the list to inline what is marked `@inline`, unless each call must reserve memory of its own. */
export function dropInlineMarks({ sources }: { sources: { internalPath: string; statements: unknown[] }[] }): void {
  for (const { internalPath, statements } of sources) {
    if (!internalPath.startsWith('assembly/')) continue;
    for (const declaration of (statements as Declaration[]).flatMap((statement) => statement.members ?? statement)) {
      if (!declaration.decorators || /memory\.data|reserve|scratch|create/.test(String(declaration.body?.range)))
        continue;
      declaration.decorators = declaration.decorators.filter(({ name }) => name.text !== 'inline');
    }
  }
}
