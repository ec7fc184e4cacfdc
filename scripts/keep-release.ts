import { appendFile, constants, copyFile, readdir, readFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { RULES_VERSION } from '../src/generated/layout.js';
import { ROOT } from './root.js';

// Puts today's build among the released cores. A file that is there already is never replaced.

const kept = (ending: string): string => `${ROOT}cores/rules-${RULES_VERSION}.${ending}`;

// A game calls far more than the core, so a match replay needs all that its game can have imported.
const ENTRIES = ['index', 'net/index', 'level/index', 'jolt/index'];

/** The licence of a package whose code the bundle holds, as a comment that minifiers keep. */
async function noticeOf(folder: string): Promise<string> {
  const { name, version, license } = JSON.parse(await readFile(`${folder}/package.json`, 'utf8'));
  const file = (await readdir(folder)).find((one) => /^licen[cs]e/i.test(one));
  const text = file ? await readFile(`${folder}/${file}`, 'utf8') : '';
  return `/*! ${name} ${version}, under ${license}.\n${text}*/\n`;
}

try {
  await copyFile(`${ROOT}dist/core.wasm`, kept('wasm'), constants.COPYFILE_EXCL);
  await copyFile(`${ROOT}build/layout.json`, kept('json'));
  const { metafile } = await build({
    stdin: { contents: ENTRIES.map((entry) => `export * from './dist/${entry}.js';`).join('\n'), resolveDir: ROOT },
    outfile: kept('js'),
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    metafile: true,
  });
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  for (const folder of [...new Set(folders)].sort()) await appendFile(kept('js'), await noticeOf(folder));
  console.log(`Kept rules ${RULES_VERSION} in cores/. Add its row to cores/README.md.`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
