import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

// It has no plugin, so Node runs the release core, from which the C host is built.
export default defineConfig({
  resolve: base.resolve,
  test: { include: ['test/native/*.suite.ts'], testTimeout: 300_000 },
});
