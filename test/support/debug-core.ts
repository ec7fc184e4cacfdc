import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';
import { coreModule, stamp } from '../../scripts/pack.js';
import { ROOT } from '../../scripts/root.js';

/** Gives Vitest the debug core in place of `src/generated/core.ts`. */
export function withDebugCore(): Plugin {
  return {
    name: 'debug-core',
    load: {
      filter: { id: /src\/generated\/core\.ts$/ },
      handler: () => coreModule(stamp(readFileSync(join(ROOT, 'build/core-debug.wasm')))),
    },
  };
}
