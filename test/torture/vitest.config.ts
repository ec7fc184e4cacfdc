import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

export default defineConfig({
  ...base,
  // Each test compiles a core. The limit only ends a hang.
  test: {
    include: ['test/torture/planted.suite.ts', 'test/fixtures/next-release.suite.ts'],
    testTimeout: 600_000,
    reporters: 'verbose',
  },
});
