import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import * as entry from 'surefoot/level';
import { expect, test, vi } from 'vitest';
import { newScene, toGlb, triangleGltf } from './gltf-files.js';
import { BOX, example, load } from './support.js';

test('loading uses no arithmetic that differs between engines, in its libraries either, and fetches nothing', async () => {
  const { document, mesh } = newScene();
  document
    .getRoot()
    .listScenes()[0]
    .addChild(document.createNode().setMesh(mesh).setRotation([0, 0.6, 0, 0.8]));
  const files = { 'a.glb': await toGlb(document), 'a.obj': example('yard.obj') };
  const bodies = Object.keys(files).map((file) => ({ shape: { type: 'mesh', file } }));
  const inexact = /^(?:a?(?:sin|cos|tan)h?|atan2|hypot|pow|cbrt|exp|expm1|log\w*|random)$/;
  const names = Object.getOwnPropertyNames(Math).filter((name) => inexact.test(name));
  const spies = [
    ...names.map((name) => vi.spyOn(Math, name as 'sin')),
    vi.spyOn(globalThis, 'fetch').mockRejectedValue(0),
  ];
  try {
    await load({ bodies: [...bodies, { shape: BOX, rotation: { axis: [1, 2, 3], angle: 1 } }] }, files);
    await entry.load_level(files['a.obj']);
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
});
