import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { runIfStale } from '../../scripts/cache.js';

let root: string;
const at = (path) => join(root, path);
const copy = vi.fn(async () => writeFileSync(at('out'), readFileSync(at('in/deep/source'))));
const step = { name: 'copy', inputs: ['in'], outputs: ['out'], run: copy };

beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), 'surefoot-cache-'));
  mkdirSync(at('in/deep'), { recursive: true });
  writeFileSync(at('in/deep/source'), 'one');
  writeFileSync(at('in/other'), '');
  await runIfStale(root, step);
  copy.mockClear();
});
afterEach(() => rmSync(root, { recursive: true }));

test('a step is skipped when only a date has changed', async () => {
  utimesSync(at('in/deep/source'), 1, 1);
  await runIfStale(root, step);
  expect(copy).not.toHaveBeenCalled();
});

test.each([
  ['an input is edited', () => writeFileSync(at('in/deep/source'), 'two')],
  ['an input is added', () => writeFileSync(at('in/new'), '')],
  ['an input is renamed', () => renameSync(at('in/other'), at('in/renamed'))],
  ['an input is removed', () => rmSync(at('in/other'))],
  ['an output is edited', () => writeFileSync(at('out'), 'two')],
  ['an output is removed', () => rmSync(at('out'))],
])('a step runs once more when %s', async (_, change) => {
  change();
  await runIfStale(root, step);
  await runIfStale(root, step);
  expect(copy).toHaveBeenCalledOnce();
});

test('a step runs again with other options', async () => {
  await runIfStale(root, { ...step, options: ['--names'] });
  expect(copy).toHaveBeenCalledOnce();
});

test('a step that failed is tried again', async () => {
  writeFileSync(at('in/deep/source'), 'two');
  await expect(runIfStale(root, { ...step, run: () => Promise.reject(new Error('broken')) })).rejects.toThrow('broken');
  await runIfStale(root, step);
  expect(readFileSync(at('out'), 'utf8')).toBe('two');
});

test('an edit that was saved during a step, and then undone, does not stay in the output', async () => {
  rmSync(at('out'));
  const run = () => {
    writeFileSync(at('in/deep/source'), 'two');
    return copy();
  };
  await runIfStale(root, { ...step, run });
  writeFileSync(at('in/deep/source'), 'one');
  await runIfStale(root, step);
  expect(readFileSync(at('out'), 'utf8')).toBe('one');
});
