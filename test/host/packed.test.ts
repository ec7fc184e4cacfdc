import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack } from '../../scripts/pack.js';
import { unpack } from '../../src/host/packed.js';

test('any bytes come back from their text, however many parts the stream gives', async () => {
  const long = Uint8Array.from({ length: 100_000 }, (_, index) => (index * index) >> 7);
  await fc.assert(
    fc.asyncProperty(fc.uint8Array({ maxLength: 2000, size: 'max' }), async (bytes) => {
      expect(Buffer.compare(await unpack(pack(bytes)), bytes)).toBe(0);
    }),
    { seed: 1, numRuns: 20, examples: [[long]] },
  );
});
