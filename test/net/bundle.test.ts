import { fileURLToPath } from 'node:url';
import { build, type Platform } from 'esbuild';
import { expect, test } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Bundles the built package. For a browser, an import of Node's is an error. */
async function bundle(contents: string, platform: Platform = 'browser'): Promise<{ text: string; files: string[] }> {
  const { outputFiles, metafile } = await build({
    stdin: { contents, resolveDir: ROOT },
    absWorkingDir: ROOT,
    tsconfigRaw: {},
    platform,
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
  expect(files).toEqual(expect.arrayContaining(['dist/net/host.js', 'dist/colyseus/client/join.js']));
  expect(files.filter((file) => file.includes('@colyseus'))).toEqual([]);
  expect(text.match(/\b(process\.|Buffer\.|Date\b|performance\.|set(Timeout|Interval)|Math\.random)/g)).toBeNull();
});

test("in Node too, surefoot/colyseus/client imports nothing of Colyseus's server", async () => {
  const { files } = await bundle("export { join_room } from 'surefoot/colyseus/client';", 'node');
  expect(files).toContain('dist/colyseus/client/join.js');
  expect(files.filter((file) => file.includes('@colyseus'))).toEqual([]);
});

test('the main entry imports neither', async () => {
  const { files } = await bundle("export * from 'surefoot';");
  expect(files).toContain('dist/api/world.js');
  expect(files.filter((file) => /\/(net|colyseus)\//.test(file))).toEqual([]);
});
