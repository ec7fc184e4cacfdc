import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { surefoot: fileURLToPath(new URL('./src/index.ts', import.meta.url)) } },
  // No test is timed; the limit only ends a hang, and leaves room for a busy machine.
  test: { include: ['test/**/*.test.ts'], testTimeout: 120_000 },
});
