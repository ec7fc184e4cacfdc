import { execFile } from 'node:child_process';
import { readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { runIfStale } from '../../../scripts/cache.js';
import { ROOT } from '../../../scripts/root.js';

const OUTPUT = 'build/harness.wasm';

/** Compiles the harness as the release core is compiled, unless that is done already. */
export async function buildHarness(): Promise<Uint8Array<ArrayBuffer>> {
  const file = join(ROOT, OUTPUT);
  await runIfStale(ROOT, {
    name: 'harness',
    inputs: ['test/core/harness', 'assembly', 'asconfig.json', 'scripts', 'package-lock.json'],
    outputs: [OUTPUT],
    async run() {
      // Another worker may be reading the file, so it is replaced whole.
      const draft = `${file}.${process.pid}`;
      // The compiler adds to `Math` and other globals, so it is kept out of the process that the tests share.
      await promisify(execFile)(process.execPath, ['--import', 'tsx', 'test/core/harness/compile.ts', draft], {
        cwd: ROOT,
      });
      await rename(draft, file);
    },
  });
  return readFile(file);
}
