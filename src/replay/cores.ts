import { SurefootError } from '../error.js';
import { RULES_VERSION } from '../generated/layout.js';
import { checkBytes, isBuiltIn } from '../host/encoding/values.js';
import { instantiate, instantiateCore } from '../host/instance.js';
import { StableCore, type StableExports } from '../host/stable-core.js';
import { cannotCompile } from '../host/unavailable.js';
import type { ReplayFile } from './replay-file.js';
import type { LoadCore } from './types.js';

// A replay runs on the core of the rules that recorded it, and never brings its own. Past cores are files of the package.

function fileOf(rules: number): string {
  return `'surefoot/cores/rules-${rules}.wasm'`;
}

function missingCore(rules: number, cause: string): SurefootError {
  return new SurefootError(
    'missing_core',
    `The replay was recorded under rules ${rules}, and needs ${fileOf(rules)}: ${cause}`,
  );
}

function wrongCore(rules: number, found: string): SurefootError {
  return new SurefootError('wrong_core', `load_core(${rules}) gave ${found}, not ${fileOf(rules)}.`);
}

async function fetchCore(rules: number, load: LoadCore): Promise<unknown> {
  try {
    const loaded = await load(rules);
    if (!isBuiltIn(loaded, 'Response')) return loaded;
    const response = loaded as Response;
    if (!response.ok) throw new Error(`status ${response.status} from ${response.url}`);
    return await response.arrayBuffer();
  } catch (error) {
    throw missingCore(rules, `load_core failed with ${error}`);
  }
}

async function compileCore(rules: number, load: LoadCore): Promise<WebAssembly.Module> {
  const loaded = await fetchCore(rules, load);
  if (isBuiltIn(loaded, 'WebAssembly.Module')) return loaded as WebAssembly.Module;
  const bytes = new Uint8Array(checkBytes(loaded, 'what load_core gives, if not a Response or a WebAssembly.Module,'));
  // A development server answers with its page for a file that it does not have.
  if (!WebAssembly.validate(bytes)) throw wrongCore(rules, 'bytes that are not WebAssembly');
  try {
    return await WebAssembly.compile(bytes);
  } catch (error) {
    throw cannotCompile(error);
  }
}

/** By the function that gave them, so that one call's mistake cannot reach another call. */
const compiled = new WeakMap<LoadCore, Map<number, WebAssembly.Module>>();

async function openPastCore({ rules, start }: ReplayFile, load: LoadCore | undefined): Promise<StableCore> {
  if (!load) throw missingCore(rules, 'pass load_core, a function that fetches it.');
  const modules = compiled.get(load) ?? new Map<number, WebAssembly.Module>();
  const module = modules.get(rules) ?? (await compileCore(rules, load));
  const isCore = WebAssembly.Module.exports(module).some(({ name }) => name === 'snapshotAddress');
  if (!isCore) throw wrongCore(rules, 'some other WebAssembly');
  const core = new StableCore(instantiate(module) as StableExports, start.tickRate, start.isYUp);
  if (core.rules !== rules) throw wrongCore(rules, `the core of rules ${core.rules}`);
  compiled.set(load, modules.set(rules, module));
  return core;
}

/** An empty world with a replay's options and rules. */
export async function openCore(file: ReplayFile, load: LoadCore | undefined): Promise<StableCore> {
  if (file.rules !== RULES_VERSION) return openPastCore(file, load);
  return new StableCore(await instantiateCore(), file.start.tickRate, file.start.isYUp);
}
