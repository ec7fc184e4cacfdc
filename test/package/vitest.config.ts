import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The limits only end a hang: installing from git builds the core anew.
  test: {
    include: ['test/package/package.suite.ts'],
    testTimeout: 900_000,
    hookTimeout: 900_000,
    reporters: 'verbose',
  },
});
