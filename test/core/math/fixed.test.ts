import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { forAll, magnitude, positive, signed, unitValue, unitVector, vector } from '../harness/draw.js';
import { exactDot, negated, ONE, rounded, size } from '../harness/exact.js';
import { long } from '../harness/module.js';

const HALF = ONE / 2n;
const NARROW = 1n << 31n;
const SATURATED = 1n << 60n;
const nudge = fc.bigInt(-1n, 1n);

// `rounded` is odd, so a function that equals it for both signs is mirror-symmetric.
describe('fixed point', () => {
  test('roundProduct rounds half away from zero', () => {
    const nearHalf = fc.tuple(signed(32), nudge).map(([whole, step]) => whole * ONE + HALF + step);
    forAll([fc.oneof(signed(62), nearHalf)], (product) => {
      expect(long.roundProduct(product)).toBe(rounded(product, ONE));
      expect(long.roundProduct(-product)).toBe(-rounded(product, ONE));
    });
  });

  test('scale is the rounded product, for factors up to 4', () => {
    const factors = fc.oneof(signed(32), fc.constantFrom(HALF, 3n * HALF, ONE, 4n * ONE));
    forAll([signed(60), factors], (value, factor) => {
      const wanted = rounded(value * factor, ONE);
      expect([long.scale(value, factor), long.scale(-value, factor), long.scale(value, -factor)]).toEqual([
        wanted,
        -wanted,
        -wanted,
      ]);
    });
  });

  test('scale by a unit value takes any length', () => {
    forAll([signed(63), unitValue], (value, factor) => {
      expect(long.scale(value, factor)).toBe(rounded(value * factor, ONE));
    });
  });

  test('dot rounds once, and its narrow and wide forms give the same bits', () => {
    const three = (part: fc.Arbitrary<bigint>) => fc.tuple(part, part, part);
    const atBoundary = three(fc.tuple(fc.constantFrom(-NARROW, NARROW), nudge).map(([edge, step]) => edge + step));
    const halves = three(fc.constantFrom(-ONE, -HALF, 0n, HALF, ONE));
    forAll([fc.oneof(vector(61), atBoundary), fc.oneof(unitVector, three(unitValue), halves)], (lengths, units) => {
      const wanted = rounded(exactDot(lengths, units), ONE);
      expect(long.dot(...lengths, ...units)).toBe(wanted);
      expect(long.dotWide(...lengths, ...units)).toBe(wanted);
      expect(long.dot(...negated(lengths), ...units)).toBe(-wanted);
    });
  });

  test('divide rounds half away from zero', () => {
    forAll([signed(62), positive(63)], (value, divisor) => {
      expect(long.divide(value, divisor)).toBe(rounded(value, divisor));
    });
    forAll([signed(30), positive(30), nudge], (whole, half, step) => {
      const value = (2n * whole + 1n) * half + step;
      expect(long.divide(value, 2n * half)).toBe(rounded(value, 2n * half));
    });
  });

  test('divide and ratio give zero for a divisor that is not positive', () => {
    forAll([signed(63), magnitude(63)], (value, divisor) => {
      expect([long.divide(value, -divisor), long.ratio(value, -divisor)]).toEqual([0n, 0n]);
    });
    expect(long.divide(-(1n << 63n), -1n)).toBe(0n);
  });

  test('ratio is rounded exactly below 2^32', () => {
    forAll([signed(32), positive(63)], (value, divisor) => {
      expect(long.ratio(value, divisor)).toBe(rounded(value * ONE, divisor));
    });
  });

  test('ratio above 2^32 is odd, and within a part in 2^30 and one unit until it saturates', () => {
    forAll([magnitude(63).filter((value) => value >= 1n << 32n), positive(63)], (value, divisor) => {
      const wanted = rounded(value * ONE, divisor);
      const actual = long.ratio(value, divisor);
      if (wanted > SATURATED) expect(actual).toBe(SATURATED);
      else expect(size(actual - wanted)).toBeLessThanOrEqual(wanted / ONE + 1n);
      expect(long.ratio(-value, divisor)).toBe(-actual);
    });
  });

  test('shiftDown rounds half away from zero', () => {
    forAll([signed(62), fc.bigInt(0n, 62n)], (value, bits) => {
      expect(long.shiftDown(value, bits)).toBe(rounded(value, 1n << bits));
    });
    forAll([signed(30), fc.bigInt(1n, 31n), nudge], (whole, bits, step) => {
      const value = ((2n * whole + 1n) << (bits - 1n)) + step;
      expect(long.shiftDown(value, bits)).toBe(rounded(value, 1n << bits));
    });
  });
});
