import { constants, copyFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { RULES_VERSION } from '../src/generated/layout.js';
import { ROOT } from './root.js';

// Puts today's build among the released cores. A file that is there already is never replaced.

const kept = (ending: string): string => `${ROOT}cores/rules-${RULES_VERSION}.${ending}`;

// A game calls far more than the core, so a match replay needs all that its game can have imported.
const ENTRIES = ['index', 'net/index', 'level/index', 'jolt/index'];

try {
  await copyFile(`${ROOT}dist/core.wasm`, kept('wasm'), constants.COPYFILE_EXCL);
  await copyFile(`${ROOT}build/layout.json`, kept('json'));
  await build({
    stdin: { contents: ENTRIES.map((entry) => `export * from './dist/${entry}.js';`).join('\n'), resolveDir: ROOT },
    outfile: kept('js'),
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
  });
  console.log(`Kept rules ${RULES_VERSION} in cores/. Add its row to cores/README.md.`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
