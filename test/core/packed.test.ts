import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pack } from '../../scripts/pack.js';
import { unpack } from '../../src/host/packed.js';

test('any bytes come back from their text, which is printable and has no quote', () => {
  const everyByte = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 2000, size: 'max' }), (bytes) => {
      const text = pack(bytes);
      expect(text).toMatch(/^[(-~]+$/);
      expect(unpack(text)).toEqual(bytes);
    }),
    { seed: 1, examples: [[everyByte]] },
  );
});
