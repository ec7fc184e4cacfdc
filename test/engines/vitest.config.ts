import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

export default defineConfig({
  ...base,
  // The limit only ends a hang: emulation is slow, and more so on a busy machine.
  test: { include: ['test/engines/*.suite.ts'], testTimeout: 900_000, maxConcurrency: 2, reporters: 'verbose' },
});
