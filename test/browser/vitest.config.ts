import { defineConfig } from 'vitest/config';

export default defineConfig({
  // No test is timed; the limits only end a hang, and leave room for software rendering on a busy machine.
  test: { include: ['test/browser/*.browser.ts'], testTimeout: 300_000, hookTimeout: 300_000 },
});
