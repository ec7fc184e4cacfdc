import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runIfStale } from '../../../scripts/cache.js';
import { ROOT } from '../../../scripts/root.js';

const SOURCE = 'test/core/harness/assembly';
const OUTPUT = 'build/harness.wasm';

/** Compiles the harness as the release core is compiled, unless that is done already. */
export async function buildHarness(): Promise<Uint8Array<ArrayBuffer>> {
  const file = join(ROOT, OUTPUT);
  await runIfStale(ROOT, {
    name: 'harness',
    inputs: [SOURCE, 'assembly', 'asconfig.json', 'scripts', 'package-lock.json'],
    outputs: [OUTPUT],
    async run() {
      const { compile } = await import('../../../scripts/compile.js');
      // Another worker may be reading the file, so it is replaced whole.
      const draft = `${file}.${process.pid}`;
      await writeFile(draft, await compile(`${SOURCE}/index.ts`, { target: 'release' }));
      await rename(draft, file);
    },
  });
  return readFile(file);
}
