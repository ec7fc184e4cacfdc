import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { brokenLinks } from './links.js';

test('a link is broken if its file is missing, or lies outside the package', async () => {
  const around = await mkdtemp(join(tmpdir(), 'surefoot-links-'));
  onTestFinished(() => rm(around, { recursive: true }));
  const folder = join(around, 'package');
  await mkdir(join(folder, 'docs'), { recursive: true });
  await writeFile(join(around, 'outside.md'), '');
  await writeFile(join(folder, 'README.md'), '[a](docs/a.md#top) [b](#here) [c](https://example.com) ![d](gone.jpg)');
  await writeFile(join(folder, 'docs/a.md'), '[`e`](../README.md) `f[0](x)` [g](../../outside.md)\n\n[h]: gone.md\n');
  expect(await brokenLinks(folder)).toEqual([
    'README.md: gone.jpg',
    'docs/a.md: ../../outside.md',
    'docs/a.md: gone.md',
  ]);
});
