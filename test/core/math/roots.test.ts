import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { forAll, magnitude } from '../harness/draw.js';
import { exactRoot } from '../harness/exact.js';
import { long } from '../harness/module.js';
import { expectWithin } from '../harness/within.js';

/** A share of the result: the 30 bits that `inverseRoot` promises. */
const INVERSE_TOLERANCE = 2 ** -30;
const LARGEST = (1n << 63n) - 1n;

function checkInverse(value: bigint): void {
  const wanted = 2 ** 63 / Math.sqrt(Number(value));
  expectWithin('inverseRoot', Math.abs(Number(long.inverseRoot(value)) / wanted - 1), INVERSE_TOLERANCE, `${value}`);
}

describe('roots', () => {
  test('squareRoot is exact, rounded down', () => {
    forAll([magnitude(63)], (value) => {
      expect(long.squareRoot(value)).toBe(exactRoot(value));
    });
    expect(long.squareRoot(LARGEST)).toBe(exactRoot(LARGEST));
  });

  test('squareRoot steps up exactly at each square', () => {
    forAll([fc.oneof(magnitude(31), fc.bigInt(0n, exactRoot(LARGEST) - 1n))], (root) => {
      const square = (root + 1n) ** 2n;
      expect([long.squareRoot(square - 1n), long.squareRoot(square)]).toEqual([root, root + 1n]);
    });
  });

  test('squareRoot of a negative value is zero', () => {
    forAll([magnitude(63)], (value) => {
      expect(long.squareRoot(-value - 1n)).toBe(0n);
    });
  });

  test('inverseRoot is good to 30 bits', () => {
    forAll([fc.bigInt(1n << 62n, (1n << 64n) - 1n)], checkInverse, 20_000);
  });

  test('inverseRoot is good at both ends of every seed, where the seed is worst', () => {
    for (let seed = 128n; seed < 512n; seed++) {
      checkInverse(seed << 55n);
      checkInverse(((seed + 1n) << 55n) - 1n);
    }
  });
});
