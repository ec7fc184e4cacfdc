// The binaries that can be compared, and their layout tables.
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { LayoutTable } from '../../scripts/layout-table.js';
import { ROOT } from '../../scripts/root.js';
import type { CoreExports } from '../../src/host/instance.js';

/** The exports that a comparison uses. */
export type Exports = Pick<
  CoreExports,
  | 'memory'
  | 'start'
  | 'resizeInbox'
  | 'apply'
  | 'step'
  | 'save'
  | 'snapshotAddress'
  | 'eventsAddress'
  | 'freezeLevel'
  | 'switchLevel'
>;

/** Makes an instance. */
export type Core = () => Exports;

/** The core that is taken to be right. Its table is used to read both. */
export interface Reference {
  core: Core;
  layout: LayoutTable;
}

export const BUILT = { release: 'build/core-release.wasm', debug: 'build/core-debug.wasm' };

/** The platform's own getter, which `withExports` hides. */
const EXPORTS = Object.getOwnPropertyDescriptor(WebAssembly.Instance.prototype, 'exports') as PropertyDescriptor;

export function coreFrom(binary: Uint8Array): Core {
  const module = new WebAssembly.Module(new Uint8Array(binary));
  return () => EXPORTS.get?.call(new WebAssembly.Instance(module));
}

export function readCore(path: string): Core {
  return coreFrom(readFileSync(resolve(ROOT, path)));
}

export function readTable(path: string): LayoutTable {
  return JSON.parse(readFileSync(resolve(ROOT, path), 'utf8'));
}

/** In rising order. */
export function releasedRules(): number[] {
  const numbers = readdirSync(resolve(ROOT, 'cores')).flatMap((name) => /^rules-(\d+)\.wasm$/.exec(name)?.[1] ?? []);
  return numbers.map(Number).sort((a, b) => a - b);
}

export function released(rules: number): Reference {
  return { core: readCore(`cores/rules-${rules}.wasm`), layout: readTable(`cores/rules-${rules}.json`) };
}

export function built(target: keyof typeof BUILT): Reference {
  return { core: readCore(BUILT[target]), layout: readTable('build/layout.json') };
}

/** While `work` runs, each world is given the exports that `make` returns, however the facade has loaded its core. */
export async function withExports<Result>(make: Core, work: () => Promise<Result>): Promise<Result> {
  const made = new WeakMap<WebAssembly.Instance, Exports>();
  Object.defineProperty(WebAssembly.Instance.prototype, 'exports', {
    get(this: WebAssembly.Instance): unknown {
      const own = EXPORTS.get?.call(this);
      if (!('snapshotAddress' in own)) return own;
      if (!made.has(this)) made.set(this, make());
      return made.get(this);
    },
  });
  try {
    return await work();
  } finally {
    Object.defineProperty(WebAssembly.Instance.prototype, 'exports', EXPORTS);
  }
}
