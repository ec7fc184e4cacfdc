import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { for_all, magnitude } from './draw.js';
import { exact_root } from './exact.js';
import { long } from './module.js';
import { expect_within } from './within.js';

/** A share of the result: the 30 bits that `inverseRoot` promises. */
const INVERSE_TOLERANCE = 2 ** -30;
const LARGEST = (1n << 63n) - 1n;

function check_inverse(value: bigint): void {
  const wanted = 2 ** 63 / Math.sqrt(Number(value));
  expect_within('inverseRoot', Math.abs(Number(long.inverseRoot(value)) / wanted - 1), INVERSE_TOLERANCE, `${value}`);
}

describe('roots', () => {
  test('squareRoot is exact, rounded down', () => {
    for_all([magnitude(63)], (value) => {
      expect(long.squareRoot(value)).toBe(exact_root(value));
    });
    expect(long.squareRoot(LARGEST)).toBe(exact_root(LARGEST));
  });

  test('squareRoot steps up exactly at each square', () => {
    for_all([fc.oneof(magnitude(31), fc.bigInt(0n, exact_root(LARGEST) - 1n))], (root) => {
      const square = (root + 1n) ** 2n;
      expect([long.squareRoot(square - 1n), long.squareRoot(square)]).toEqual([root, root + 1n]);
    });
  });

  test('squareRoot of a negative value is zero', () => {
    for_all([magnitude(63)], (value) => {
      expect(long.squareRoot(-value - 1n)).toBe(0n);
    });
  });

  test('inverseRoot is good to 30 bits', () => {
    for_all([fc.bigInt(1n << 62n, (1n << 64n) - 1n)], check_inverse, 20_000);
  });

  test('inverseRoot is good at both ends of every seed, where the seed is worst', () => {
    for (let seed = 128n; seed < 512n; seed++) {
      check_inverse(seed << 55n);
      check_inverse(((seed + 1n) << 55n) - 1n);
    }
  });
});
