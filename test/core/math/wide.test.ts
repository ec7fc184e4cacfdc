import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { forAll, magnitude, vector } from '../harness/draw.js';
import { difference, directionOf, exactCross, exactDot, negated, norm, sign } from '../harness/exact.js';
import { core, long, output, place, read } from '../harness/module.js';
import { expectWithin } from '../harness/within.js';

/** Units of 2^-30, as for any direction. */
const DIRECTION_TOLERANCE = 2;

const sum = (a: bigint[], b: bigint[]) => a.map((part, index) => part + b[index]);
/** Any two, or two so nearly parallel that almost every bit of the products cancels. */
const pairs = fc.oneof(
  fc.tuple(vector(40), vector(40)),
  fc.tuple(vector(39), vector(3)).map(([a, offset]) => [a, sum(a, offset)]),
);

describe('wide products', () => {
  test('multiplyHigh gives the top 64 bits', () => {
    const word = fc.oneof(magnitude(64), fc.bigInt(0n, (1n << 64n) - 1n));
    forAll([word, word], (a, b) => {
      expect(BigInt.asUintN(64, long.multiplyHigh(a, b))).toBe((a * b) >> 64n);
    });
  });

  test('ExactCross holds every bit', () => {
    forAll([pairs], ([a, b]) => {
      const words = read(core.exactCross(place(a), place(b)), 6);
      const parts = [0, 2, 4].map((at) => (words[at + 1] << 64n) + BigInt.asUintN(64, words[at]));
      expect(parts).toEqual(exactCross(a, b));
    });
  });

  test('ExactCross tells the side of any point, even one unit off the plane', () => {
    forAll([pairs, vector(40), vector(1)], ([a, b], far, offset) => {
      const cross = core.exactCross(place(a), place(b));
      for (const point of [far, a, b, sum(b, offset)]) {
        expect(core.exactSide(cross, place(point))).toBe(sign(exactDot(exactCross(a, b), point)));
      }
    });
  });

  test('ExactCross gives the direction, and the opposite bits for the opposite order', () => {
    forAll([pairs], ([a, b]) => {
      const wanted = exactCross(a, b);
      const out = place([0n, 0n, 0n]);
      expect(core.exactDirection(out, core.exactCross(place(a), place(b)))).toBe(Number(norm(wanted) > 0));
      if (norm(wanted) === 0) return;
      expectWithin('exact direction', difference(read(out, 3), directionOf(wanted)), DIRECTION_TOLERANCE);
      const opposite = output(3, (other) => core.exactDirection(other, core.exactCross(place(b), place(a))));
      expect(opposite).toEqual(negated(read(out, 3)));
    });
  });
});
