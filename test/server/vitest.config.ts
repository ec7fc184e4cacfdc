import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

// These suites open sockets and need redis-server, so `npm test` leaves them to `npm run test:server`.
export default defineConfig({
  resolve: base.resolve,
  test: { include: ['test/server/*.suite.ts'], testTimeout: 180_000, hookTimeout: 180_000, fileParallelism: false },
});
