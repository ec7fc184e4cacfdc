// A level reads only files under its root: by the text of a path in the loader, and through links in the command.
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import fc from 'fast-check';
import { load_level, load_mesh } from 'surefoot/level';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { loadLevelFile } from '../../src/cli/level-file.js';
import { expectRejection } from '../api/refusals.js';
import { triangleGltf } from './gltf-files.js';
import { SQUARE } from './support.js';

const TRIANGLE = new Uint8Array(Float32Array.of(0, 0, 0, 9, 0, 0, 0, 0, -9).buffer);
const levelNaming = (file: string) => JSON.stringify({ version: 1, bodies: [{ shape: { type: 'mesh', file } }] });
const gltfNaming = (uri: string) => JSON.stringify({ ...triangleGltf(), buffers: [{ uri, byteLength: 36 }] });

/** The last path that is asked for. A `.gltf` names `uri`. */
async function asked(file: string, name: string, root?: string, uri = ''): Promise<string> {
  let last = '';
  const read_file = (path: string) => {
    last = path;
    if (path.endsWith('.gltf')) return gltfNaming(uri);
    return path.endsWith('.bin') ? TRIANGLE : SQUARE;
  };
  await load_level(levelNaming(file), { name, read_file, ...(root && { root }) });
  return last;
}

describe('the loader', () => {
  test.each([
    ['../a.obj', 'maps/l.json', undefined],
    ['../a.obj', 'l.json', undefined],
    ['../a.obj', '../l.json', undefined],
    ['..\\a.obj', 'C:\\maps\\l.json', undefined],
    ['art/../../a.obj', '/maps/l.json', undefined],
    ['../maps2/a.obj', 'maps/l.json', undefined],
    ['../../a.obj', 'game/maps/l.json', 'game'],
    ['../../a.obj', 'l.json', '..'],
    ['a.obj', 'maps/l.json', 'art'],
    ['../a.obj', 'https://host.invalid/maps/l.json', undefined],
  ])('refuses %s from %s, with the root %s', (file, name, root) =>
    expectRejection(asked(file, name, root), 'invalid_value', /leads out of .* give a root/),
  );

  test.each(['%2e%2e/a.obj', '.%2E/a.obj', '..%2fa.obj', '..%5Ca.obj', '..?/a.obj', '..#/a.obj', '.. /a.obj'])(
    'refuses %s',
    (file) => expectRejection(asked(file, 'maps/l.json'), 'invalid_value', "taken for '..'"),
  );

  test.each(['../../a.bin', '..%2F..%2Fa.bin', '%2e%2e/%2e%2e/a.bin', '..\\..\\a.bin', '%252e%252e/a.bin', '%2Fa.bin'])(
    "refuses a glTF's buffer at %s",
    (uri) => expectRejection(asked('art/a.gltf', 'maps/l.json', undefined, uri), 'invalid_value', 'buffers[0].uri'),
  );

  test('holds a lone mesh to its folder too', async () => {
    const options = { name: 'art/a.gltf', read_file: () => TRIANGLE };
    await expectRejection(load_mesh(gltfNaming('../a.bin'), options), 'invalid_value', 'leads out');
    expect((await load_mesh(gltfNaming('../a.bin'), { ...options, root: '.' })).indices).toHaveLength(3);
  });

  test.each([
    ['art/../a.obj', 'maps/l.json', undefined, 'maps/a.obj'],
    ['../maps/a.obj', 'maps/l.json', undefined, 'maps/a.obj'],
    ['..a/.b/Room #2, 100%.obj', '../l.json', undefined, '../..a/.b/Room #2, 100%.obj'],
    ['../art/a.obj', 'maps/l.json', 'art/', 'maps/../art/a.obj'],
    ['../a.obj', 'l.json', '../..', '../a.obj'],
    ['a.obj', 'l.json', '..', 'a.obj'],
    ['../a.obj', 'C:\\game\\maps\\l.json', 'C:/game', 'C:\\game\\maps\\../a.obj'],
    ['art/a.gltf', 'maps/l.json', undefined, 'maps/art/../a.bin'],
  ])('reads %s from %s, with the root %s', async (file, name, root, path) => {
    expect(await asked(file, name, root, '../a.bin')).toBe(path);
  });

  test('refuses a root that it cannot compare with the name', () =>
    expectRejection(asked('a.obj', '/maps/l.json', '.'), 'conflicting_options', 'both'));

  test('asks for nothing that a disk or a URL puts outside', async () => {
    const steps = fc.array(fc.constantFrom('..', '.', 'maps', 'a', '%2e', '%2E%2e', '..?', 'a#', ''), { maxLength: 6 });
    let read = 0;
    const property = fc.asyncProperty(steps, fc.constantFrom('/', '\\'), async (list, slash) => {
      const path = await asked([...list, 'a.obj'].join(slash), '/game/maps/l.json').catch(() => undefined);
      if (path === undefined) return;
      read++;
      for (const place of [posix.resolve(path), new URL(path, 'file:///').pathname])
        expect(place).toMatch(/^\/game\/maps\//);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
    expect(read).toBeGreaterThan(20);
  });
});

describe.skipIf(process.platform === 'win32')('the command', () => {
  let top: string;
  function put(path: string, contents: string | Uint8Array): void {
    mkdirSync(dirname(join(top, path)), { recursive: true });
    writeFileSync(join(top, path), contents);
  }
  function open(file: string, root?: string, folder = 'game/maps') {
    put('game/maps/l.json', levelNaming(file));
    return loadLevelFile(join(top, folder, 'l.json'), { root: root && join(top, root) });
  }

  beforeEach(() => {
    top = mkdtempSync(join(tmpdir(), 'surefoot-root-'));
    for (const path of ['game/art/a.obj', 'game/maps/own/a.obj']) put(path, SQUARE);
    put('game/art/a.bin', TRIANGLE);
    put('game/maps/a.gltf', gltfNaming('out.bin'));
    const links = {
      'game/maps/out': '../art',
      'game/maps/out.obj': '../art/a.obj',
      'game/maps/out.bin': '../art/a.bin',
      'game/maps/nowhere.obj': '../art/absent.obj',
      'game/maps/in': join(top, 'game/maps/own'),
      'game/maps/in.obj': 'own/a.obj',
      current: 'game/maps',
    };
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(top, path));
  });
  afterEach(() => rmSync(top, { recursive: true, force: true }));

  test.each(['../art/a.obj', 'out.obj', 'OUT.obj', 'out/a.obj', 'Out/A.obj', 'a.gltf'])(
    'reads %s only with a root that holds it',
    async (file) => {
      for (const folder of ['game/maps', 'current']) {
        await expect(open(file, undefined, folder)).rejects.toThrow(/the only folder that may be read; .*--root/);
        expect((await open(file, 'game', folder)).bodies).toHaveLength(1);
      }
    },
  );

  test.each(['nowhere.obj', 'out/absent.obj'])('does not tell that %s is absent', (file) =>
    expect(open(file)).rejects.toThrow('the only folder that may be read'),
  );

  test.each(['own/a.obj', 'in.obj', 'in/a.obj', 'IN/A.obj'])('reads %s, also in a linked folder', async (file) => {
    for (const folder of ['game/maps', 'current']) expect((await open(file, undefined, folder)).bodies).toHaveLength(1);
  });

  test('refuses a root that is no folder', async () => {
    await expect(open('in.obj', 'absent')).rejects.toThrow('no such file or directory');
    await expect(open('in.obj', 'game/art/a.obj')).rejects.toThrow('it is not a folder');
  });
});
