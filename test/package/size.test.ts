import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';

/** Bytes. The budget, which is a sixth of Jolt's size. */
const MOST_GZIPPED = 160_000;

test('the main entry with its core stays within its size', () => {
  const bundle = readFileSync(new URL('../../dist/surefoot.js', import.meta.url));
  expect(gzipSync(bundle, { level: 9 }).length).toBeLessThanOrEqual(MOST_GZIPPED);
});
