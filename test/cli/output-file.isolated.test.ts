import { linkSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { prepareOutput } from '../../src/cli/output-file.js';

vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, linkSync: vi.fn(fs.linkSync) };
});
const { linkSync: realLink } = await vi.importActual<typeof import('node:fs')>('node:fs');

const BYTES = new TextEncoder().encode('newer');
let folder: string;
let path: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'surefoot-output-'));
  path = join(folder, 'out');
});
afterEach(() => rmSync(folder, { recursive: true, force: true }));

const contents = () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);

function noLink(): never {
  throw Object.assign(new Error('operation not permitted'), { code: 'EPERM' });
}

describe.each([
  ['with hard links', realLink],
  ['with none', noLink],
])('on a disk %s', (_, link) => {
  test('a new file appears only when it is written', () => {
    const save = prepareOutput(path, [], {});
    expect(contents()).toEqual([]);
    vi.mocked(linkSync).mockImplementationOnce(link);
    save(BYTES);
    expect(contents()).toEqual([['out', 'newer']]);
  });

  test('a file that comes after the last check is kept', () => {
    vi.mocked(linkSync).mockImplementationOnce((from, to) => {
      writeFileSync(path, 'older');
      link(from, to);
    });
    expect(() => prepareOutput(path, [], {})(BYTES)).toThrow('exists');
    expect(contents()).toEqual([['out', 'older']]);
  });
});

test.skipIf(process.platform === 'win32')('a link to nothing counts as a file, and an input by any name', () => {
  const input = join(folder, 'input');
  symlinkSync('input', path);
  expect(() => prepareOutput(path, [], {})).toThrow('--force');
  writeFileSync(input, 'older');
  realLink(input, join(folder, 'twin'));
  for (const name of ['input', 'out', 'twin'])
    expect(() => prepareOutput(join(folder, name), [input], { force: true })).toThrow('this command reads it');
});
