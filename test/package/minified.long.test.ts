import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/root.js';

// The other entries need the main entry's modules, so the scenes that use them cannot run on the one file.
const PLAYER = `
  import { CORPUS } from './test/engines/corpus/index.js';
  import { gltf } from './test/engines/corpus/gltf.js';
  import { level } from './test/engines/corpus/level.js';
  import { playAll } from './test/engines/play.js';
  export default await playAll(CORPUS.filter((scene) => scene !== gltf && scene !== level));
`;

async function playWith(main) {
  const { outputFiles } = await build({
    stdin: { contents: PLAYER, resolveDir: ROOT },
    alias: { 'surefoot/level': `${ROOT}dist/level/index.js`, surefoot: `${ROOT}${main}` },
    bundle: true,
    format: 'esm',
    write: false,
  });
  return (await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString('base64')}`)).default;
}

test('the minified file, whose inner names are shortened, plays the corpus as the modules do', async () => {
  const traces = await playWith('dist/surefoot.js');
  expect(Object.keys(traces).length).toBeGreaterThan(15);
  expect(traces).toEqual(await playWith('dist/index.js'));
});
