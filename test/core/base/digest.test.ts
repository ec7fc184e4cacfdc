import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { forAll, positive, signed } from '../harness/draw.js';
import { long, place } from '../harness/module.js';

const digest = (words: bigint[]) => long.digest(place(words), 8 * words.length);
const contents = fc.array(signed(63), { minLength: 1, maxLength: 40, size: 'max' });

describe('digest', () => {
  test('a change to any one word changes it', () => {
    forAll([contents, fc.nat(), positive(64)], (words, index, change) => {
      const at = index % words.length;
      expect(digest(words.with(at, words[at] ^ change))).not.toBe(digest(words));
    });
  });

  test('it depends on the words given, not on their address or on what follows', () => {
    forAll([contents, signed(63)], (words, next) => {
      expect(long.digest(place([...words, next]), 8 * words.length)).toBe(digest(words));
    });
  });

  test('no two flipped bits undo each other, in one lane or across two', () => {
    const [words, bits] = [20, [0, 15, 16, 31, 32, 47, 48, 63]];
    const flips = Array.from({ length: words }, (_, at) => bits.map((bit) => [at, 1n << BigInt(bit)] as const)).flat();
    const digests = flips.flatMap(([at, bit], index) =>
      flips.slice(0, index).map(([otherAt, otherBit]) => {
        const flipped = new Array<bigint>(words).fill(0n).with(at, bit);
        return digest(flipped.with(otherAt, flipped[otherAt] ^ otherBit));
      }),
    );
    expect(new Set(digests).size).toBe(digests.length);
  });

  test('it tells apart runs of zeros of every length, and a single bit in every place', () => {
    const zeros = (count: number) => new Array<bigint>(count).fill(0n);
    const digests = Array.from({ length: 100 }, (_, count) => digest(zeros(count)));
    for (let bit = 0; bit < 11 * 64; bit++) digests.push(digest(zeros(11).with(bit >> 6, 1n << BigInt(bit & 63))));
    expect(new Set(digests).size).toBe(digests.length);
  });
});
