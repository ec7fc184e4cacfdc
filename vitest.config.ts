import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path: string): string => fileURLToPath(new URL(`./src/${path}`, import.meta.url));

export default defineConfig({
  // An alias also matches as a prefix, so the longer comes first.
  resolve: {
    alias: {
      'surefoot/jolt': source('jolt/index.ts'),
      'surefoot/net': source('net/index.ts'),
      'surefoot/colyseus/client': source('colyseus/client/index.ts'),
      'surefoot/colyseus': source('colyseus/index.ts'),
      'surefoot/level': source('level/index.ts'),
      'surefoot/three': source('three/index.ts'),
      surefoot: source('index.ts'),
    },
  },
  // No test is timed; the limit only ends a hang, and leaves room for a busy machine.
  test: { include: ['test/**/*.test.ts'], testTimeout: 120_000 },
});
