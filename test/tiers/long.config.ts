// `npm run test:long`: all that `npm test` runs, with every sweep at its full size, and the long files too.
import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';
import { isolated, long, shared } from './projects.js';

export default defineConfig({
  ...base,
  test: { ...base.test, projects: [shared, isolated, long], env: { SUREFOOT_SWEEPS: 'full' } },
});
