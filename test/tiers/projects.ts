// The end of a file's name says how it is run.
import type { TestProjectInlineConfiguration } from 'vitest/config';

const ISOLATED = 'test/**/*.isolated.test.ts';
const LONG = 'test/**/*.long.test.ts';

/** These share their processes, so that modules are loaded, and the core compiled and optimised, once in each. */
export const shared: TestProjectInlineConfiguration = {
  extends: true,
  test: {
    name: 'shared',
    include: ['test/**/*.test.ts'],
    exclude: [ISOLATED, LONG],
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
  },
};

/** For a file that mocks a module, loads the compiler (which adds to `Math`), or must be the first to load the core. */
export const isolated: TestProjectInlineConfiguration = {
  extends: true,
  test: { name: 'isolated', include: [ISOLATED] },
};

/** For what takes seconds and has no short form. Some of these compile a core. */
export const long: TestProjectInlineConfiguration = {
  extends: true,
  test: { name: 'long', include: [LONG], testTimeout: 600_000 },
};
