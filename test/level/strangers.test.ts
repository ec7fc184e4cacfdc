// A level or a model from a stranger gets only files of its own kinds, by relative paths, and only through `read_file`.
import { load_level } from 'surefoot/level';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { triangleGltf } from './gltf-files.js';
import { refusal } from './support.js';

beforeEach(() => void vi.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('fetched')));
afterEach(() => void vi.restoreAllMocks());

function levelNaming(file: string): object {
  return { version: 1, bodies: [{ shape: { type: 'mesh', file } }] };
}

function gltfNaming(uri: string): object {
  return { ...triangleGltf(), buffers: [{ uri, byteLength: 36 }] };
}

async function expectUnread(file: object, reason: string): Promise<void> {
  const read_file = vi.fn(() => new Uint8Array(36));
  expect((await refusal(load_level(JSON.stringify(file), { read_file }))).message).toContain(reason);
  expect(read_file).not.toHaveBeenCalled();
  expect(fetch).not.toHaveBeenCalled();
}

describe.each([
  ["a level's mesh", levelNaming, '.obj'],
  ["a glTF's buffer", gltfNaming, '.bin'],
])('%s', (_, naming, extension) => {
  test.each([
    'https://host.invalid/a',
    'file:a',
    '//host.invalid/a',
    '\\\\host.invalid\\a',
    '/a',
    ' /a',
    './ /a',
    './\t/a',
    'C:a',
  ])('cannot be at %j', (path) => expectUnread(naming(path + extension), 'no root, drive or URL'));

  test.each(['keys/secret', `a${extension}.txt`])('cannot be %j', (path) =>
    expectUnread(naming(path), `must end in ${extension}`),
  );
});

test('the address of a schema or an image is not followed', async () => {
  const address = 'https://host.invalid/a';
  const read_file = vi.fn(() => JSON.stringify({ ...triangleGltf(), images: [{ uri: address }] }));
  await load_level(JSON.stringify({ $schema: address, ...levelNaming('a.gltf') }), { read_file });
  expect(read_file.mock.calls).toEqual([['a.gltf']]);
  expect(fetch).not.toHaveBeenCalled();
});
