// The package's entry typings import this file without an extension. Node-style resolution cannot follow
// that and silently makes every type `any`, and the package exports no other way to it.
import type Jolt from '../../node_modules/jolt-physics/dist/types.js';

export type { Jolt };
export type JoltModule = typeof Jolt;

/** Only the multithreaded build is compiled with SIMD. */
const ENTRIES = { plain: 'jolt-physics/wasm-compat', simd: 'jolt-physics/wasm-compat-multithread' } as const;

export type JoltBuild = keyof typeof ENTRIES;

const modules = new Map<JoltBuild, JoltModule>();

/** Each build is started once, so that new worlds run on code that is already optimised. */
export async function loadJolt(build: JoltBuild): Promise<JoltModule> {
  let module = modules.get(build);
  if (!module) {
    const entry: { default: () => Promise<JoltModule> } = await import(ENTRIES[build]);
    module = await entry.default();
    modules.set(build, module);
  }
  return module;
}
