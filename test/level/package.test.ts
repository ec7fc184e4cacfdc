import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import * as entry from 'surefoot/level';
import { expect, test, vi } from 'vitest';
import { compressedSlope } from './compressed-files.js';
import { newScene, toGlb, triangleGltf } from './gltf-files.js';
import { BOX, example, load } from './support.js';

async function readModels(): Promise<Uint8Array[]> {
  const park = readFileSync(new URL('../../examples/levels/park.glb', import.meta.url));
  return [park, await compressedSlope('draco'), await compressedSlope('meshopt')];
}

test('loading uses no arithmetic that differs between engines, in its libraries either, and fetches nothing', async () => {
  const { document, mesh } = newScene();
  document
    .getRoot()
    .listScenes()[0]
    .addChild(document.createNode().setMesh(mesh).setRotation([0, 0.6, 0, 0.8]));
  const files = { 'a.glb': await toGlb(document), 'a.obj': example('yard.obj') };
  const bodies = Object.keys(files).map((file) => ({ shape: { type: 'mesh', file } }));
  const models = await readModels();
  const inexact = /^(?:a?(?:sin|cos|tan)h?|atan2|hypot|pow|cbrt|exp|expm1|log\w*|random)$/;
  const names = Object.getOwnPropertyNames(Math).filter((name) => inexact.test(name));
  const spies = [
    ...names.map((name) => vi.spyOn(Math, name as 'sin')),
    vi.spyOn(globalThis, 'fetch').mockRejectedValue(0),
  ];
  try {
    await load({ bodies: [...bodies, { shape: BOX, rotation: { axis: [1, 2, 3], angle: 1 } }] }, files);
    for (const contents of [files['a.obj'], ...models]) await entry.load_level(contents);
    expect(spies.filter((spy) => spy.mock.calls.length > 0).map((spy) => spy.getMockName())).toEqual([]);
  } finally {
    vi.restoreAllMocks();
  }
});

// glTF-Transform is pinned for this: 4.5 imports `node:fs`, which esbuild cannot leave out.
test('bundles for a browser, and gives the same world there with nothing of Node', async () => {
  const entryPoints = [fileURLToPath(new URL('../../src/level/index.ts', import.meta.url))];
  const { outputFiles } = await build({ entryPoints, bundle: true, globalName: 'entry', write: false });
  const page = runInNewContext(`${outputFiles[0].text}; entry`, {
    TextDecoder,
    TextEncoder,
    atob,
    Blob,
    DecompressionStream,
  }) as typeof entry;
  const files: Record<string, string> = { 'a.gltf': JSON.stringify(triangleGltf()), 'a.obj': example('yard.obj') };
  const text = JSON.stringify({
    version: 1,
    bodies: Object.keys(files).map((file) => ({ shape: { type: 'mesh', file } })),
  });
  const hashIn = async ({ load_level }: typeof entry) =>
    (await load_level(text, { read_file: (path) => files[path] })).world.hash();
  expect(await hashIn(page)).toBe(await hashIn(entry));
  for (const model of await readModels())
    expect((await page.load_level(model)).world.hash()).toBe((await entry.load_level(model)).world.hash());
});
