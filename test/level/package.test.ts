import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { Ajv } from 'ajv';
import { build } from 'esbuild';
import * as entry from 'surefoot/level';
import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { LEVEL } from '../../src/level/schema.js';
import { newScene, toGlb, triangleGltf } from './gltf-files.js';
import { BOX, example, load } from './support.js';

const read = (path: string): string => readFileSync(new URL(path, import.meta.url), 'utf8');

test('exports only what is meant to last', () => {
  expect(Object.keys(entry).sort()).toEqual(['LevelError', 'load_level', 'load_mesh']);
});

describe('level.schema.json', () => {
  const {
    allowComments: _,
    allowTrailingCommas: __,
    ...schema
  } = createRequire(import.meta.url)('surefoot/level.schema.json');
  const isValid = new Ajv({ strict: false }).compile(schema);

  test('is what `npm run schema` writes', () => {
    expect(schema).toEqual(z.toJSONSchema(LEVEL, { io: 'input', target: 'draft-7' }));
  });

  test('passes the levels that load, by another validator, and no misspelt one', () => {
    const names = readdirSync(fileURLToPath(new URL('../../examples/levels', import.meta.url)));
    const texts = [read('format-1.json'), ...names.filter((name) => name.endsWith('.json')).map(example)];
    for (const text of texts) {
      expect(isValid(JSON.parse(text)), JSON.stringify(isValid.errors)).toBe(true);
      expect(isValid(JSON.parse(text.replace('"half_extents"', '"half_extent"')))).toBe(false);
    }
  });

  test.each([
    ['bodies', ['BodySettings', 'BodyOptions']],
    ['characters', ['CharacterSettings', 'CharacterOptions']],
  ])('has every option of %s', (list, interfaces) => {
    const blocks = interfaces.map((name) => read('../../src/types.ts').split(`interface ${name} `)[1].split('\n}')[0]);
    const options = [...blocks.join('').matchAll(/^ {2}(\w+)\??:/gm)].map(([, name]) => name);
    expect(options).toContain('layers');
    expect(Object.keys(schema.properties[list].items.properties)).toEqual(expect.arrayContaining(options));
  });
});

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
  const page = runInNewContext(`${outputFiles[0].text}; entry`, { TextDecoder, TextEncoder, atob }) as typeof entry;
  const files: Record<string, string> = { 'a.gltf': JSON.stringify(triangleGltf()), 'a.obj': example('yard.obj') };
  const text = JSON.stringify({
    version: 1,
    bodies: Object.keys(files).map((file) => ({ shape: { type: 'mesh', file } })),
  });
  const hashIn = async ({ load_level }: typeof entry) =>
    (await load_level(text, { read_file: (path) => files[path] })).world.hash();
  expect(await hashIn(page)).toBe(await hashIn(entry));
});
