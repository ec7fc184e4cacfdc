import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { withDebugCore } from './test/support/debug-core.js';
import { isolated, shared } from './test/tiers/projects.js';

const source = (path: string): string => fileURLToPath(new URL(`./src/${path}`, import.meta.url));

export default defineConfig({
  // The debug core checks assertions. test/differential proves that the release core gives the same results.
  plugins: process.env.SUREFOOT_CORE === 'release' ? [] : [withDebugCore()],
  // An alias also matches as a prefix, so the longer comes first.
  resolve: {
    alias: {
      'surefoot/jolt': source('jolt/index.ts'),
      'surefoot/testing': source('testing/index.ts'),
      'surefoot/net': source('net/index.ts'),
      'surefoot/colyseus/client': source('colyseus/client/index.ts'),
      'surefoot/colyseus': source('colyseus/index.ts'),
      'surefoot/level': source('level/index.ts'),
      'surefoot/three': source('three/index.ts'),
      surefoot: source('node.ts'),
    },
  },
  test: {
    projects: [shared, isolated],
    // No test is timed; the limit only ends a hang, and leaves room for a busy machine.
    testTimeout: 120_000,
    maxWorkers: '100%',
    // What was built is loaded by Node itself, as it is for a user.
    server: { deps: { external: [/\/dist\//] } },
  },
});
