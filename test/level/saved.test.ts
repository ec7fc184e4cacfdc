import { load_level, load_mesh } from 'surefoot/level';
import { describe, expect, test } from 'vitest';
import { triangleGltf } from './gltf-files.js';
import { example, refusal, SQUARE } from './support.js';

type Save = (text: string) => Uint8Array | string;

const SAVES: [string, Save][] = [
  ['a byte-order mark', (text) => Buffer.from(`\ufeff${text}`)],
  ['a byte-order mark in a string', (text) => `\ufeff${text}`],
  ['two byte-order marks', (text) => Buffer.from(`\ufeff\ufeff${text}`)],
  ['UTF-16LE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ['UTF-16LE with no mark', (text) => Buffer.from(text, 'utf16le')],
  ['UTF-16BE with no mark', (text) => Buffer.from(text, 'utf16le').swap16()],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['empty lines and an end-of-file mark', (text) => `\n \n${text.replaceAll('\n', ' \t\n\n')}\x1a`],
  ['a comment in Windows-1252', (text) => Buffer.from(`${text[0] === '{' ? '//' : '#'} café\n${text}`, 'latin1')],
  ['trailing commas', (text) => text.replace(/([\]}\d"])(\s*\n\s*[\]}])/g, '$1, /* last */$2')],
];

async function hashOf(name: string, text: string, save: Save): Promise<string> {
  const level = await load_level(save(text), { name, read_file: (path) => save(example(path)) });
  return level.world.hash();
}

describe.each(SAVES)('with %s', (_, save) => {
  test('a level and its OBJ load the same', async () => {
    const text = example('yard.json');
    expect(await hashOf('YARD.JSON', text, save)).toBe(await hashOf('yard.json', text, String));
  });

  test('a glTF loads the same', async () => {
    const text = JSON.stringify(triangleGltf(), undefined, 2);
    expect(await load_mesh(save(text), { name: 'a.Gltf' })).toEqual(await load_mesh(text));
  });
});

test('no-break spaces, as pasted from a page, are spaces outside a string and kept inside one', async () => {
  const level = await load_level('{\n\u00a0\u00a0"version":\u00a01, // "\n\u00a0"data": "a\\"\u00a0b" }');
  expect(level.data).toBe('a"\u00a0b');
});

test('an accent typed as two letters names the same object as one typed as one', async () => {
  expect(await load_mesh(`o Cafe\u0301\n${SQUARE}`, { include: ['Caf\u00e9'] })).toEqual(await load_mesh(SQUARE));
});

test.each<[string, Uint8Array | string, string]>([
  [
    'a.json',
    Buffer.from('{ "version": 1,\n"data": "café" }', 'latin1'),
    "a.json:2:9: 'caf\ufffd' is in an unknown encoding",
  ],
  ['a.json', new Uint8Array([0xff, 0xfe, 0, 0, 0x7b, 0, 0, 0]), 'UTF-32'],
  ['a.json', ' \n', 'is empty'],
  ['a.json', '{\\rtf1\\ansi', 'rich text'],
  ['a.glb', 'version https://git-lfs.github.com/spec/v1\n', 'git lfs pull'],
  ['a.obj', '<!doctype html>', 'HTML'],
  ['a.obj', '# nothing\nv 0 0 0', 'no faces'],
  ['a.mtl', '# Blender\nnewmtl Stone\n', 'give the .obj'],
  ['a.BLEND', 'BLENDER-v304', 'does not read .blend files; export'],
  ['a.glb', 'PK\x03\x04', 'unpack it'],
  ['a', new Uint8Array([0x89, 0x50, 0x4e, 0x47, 0, 0]), 'not text, as it holds a NUL byte'],
  ['a.glb', 'Not Found', 'does not start as a GLB does'],
])('%s, case %#, is refused for what it is', async (name, contents, reason) => {
  expect((await refusal(load_level(contents, { name }))).message).toContain(reason);
});
