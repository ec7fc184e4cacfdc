import { expect, test } from 'vitest';
import { wordsBetween } from '../../src/host/encoding/settings.js';
import { CommandWriter } from '../../src/host/writer.js';

test('the given mask has exactly the bits of any run of the 64 words', () => {
  const writer = new CommandWriter(8);
  for (let start = 0; start < 64; start++) {
    for (let end = start + 1; end <= 64; end++) {
      writer.setBits(0, wordsBetween(8 * start, 8 * end));
      const digits = Buffer.from(writer.bytes).readBigUint64LE().toString(2);
      expect(digits).toBe('1'.repeat(end - start) + '0'.repeat(start));
    }
  }
});
