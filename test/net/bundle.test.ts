import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Bundles the built package for a browser, where an import of Node's is an error. */
async function bundle(contents: string): Promise<{ text: string; files: string[] }> {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: ROOT },
    absWorkingDir: ROOT,
    tsconfigRaw: {},
    platform: 'browser',
    format: 'esm',
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  return { text: outputFiles[0].text, files: Object.keys(metafile.inputs) };
}

test('surefoot/net and the Colyseus client bundle for a browser, with no Node API, timer or clock', async () => {
  const { text, files } = await bundle("export * from 'surefoot/net'; export { join_room } from 'surefoot/colyseus';");
  expect(files).toEqual(expect.arrayContaining(['dist/net/host.js', 'dist/colyseus/client.js']));
  expect(files.filter((file) => file.includes('@colyseus'))).toEqual([]);
  expect(text.match(/\b(process\.|Buffer\.|Date\b|performance\.|set(Timeout|Interval)|Math\.random)/g)).toBeNull();
});

test('the main entry imports neither', async () => {
  const { files } = await bundle("export * from 'surefoot';");
  expect(files).toContain('dist/api/world.js');
  expect(files.filter((file) => /\/(net|colyseus)\//.test(file))).toEqual([]);
});
