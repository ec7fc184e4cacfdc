import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack, splitStreams } from '../../scripts/pack.js';
import { unpack } from '../../src/host/packed.js';
import { joinStreams } from '../../src/host/streams.js';

test('any bytes come back from their text, however many parts the stream gives', async () => {
  const long = Uint8Array.from({ length: 100_000 }, (_, index) => (index * index) >> 7);
  await fc.assert(
    fc.asyncProperty(fc.uint8Array({ maxLength: 2000, size: 'max' }), async (bytes) => {
      expect(Buffer.compare(await unpack(pack(bytes)), bytes)).toBe(0);
    }),
    { seed: 1, numRuns: 20, examples: [[long]] },
  );
});

const PAST_CORE = readFileSync(new URL('../../cores/rules-1.wasm', import.meta.url));

test('any bytes in place of code come back from their streams, whatever the sizes before them say', () => {
  const size = fc.oneof(
    fc.nat(127).map((small) => [small]),
    fc.constant([0xff, 0xff, 0xff, 0xff, 0x0f]),
  );
  fc.assert(
    fc.property(size, size, size, fc.uint8Array({ maxLength: 200, size: 'max' }), (section, body, locals, code) => {
      const bytes = Buffer.from([...PAST_CORE.subarray(0, 8), 10, ...section, 1, ...body, ...locals, ...code]);
      return bytes.equals(joinStreams(splitStreams(bytes)));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a real core comes back from its streams, which gzip makes at least a tenth smaller', () => {
  expect(PAST_CORE.equals(joinStreams(splitStreams(PAST_CORE)))).toBe(true);
  expect(gzipSync(splitStreams(PAST_CORE)).length).toBeLessThan(0.9 * gzipSync(PAST_CORE).length);
});
