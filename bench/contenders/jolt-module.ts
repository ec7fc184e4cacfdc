import type { Jolt, Module as JoltModule } from '../../src/jolt/module.js';

export type { Jolt, JoltModule };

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
