// The reference arithmetic, in BigInt, and conversions between the core's numbers and floats.
import type { Vec } from '../../support/vectors.js';

export const ONE = 1n << 30n;
export const METRE = 1n << 24n;

export const size = (value: bigint) => (value < 0n ? -value : value);
export const sign = (value: bigint) => Number(value > 0n) - Number(value < 0n);
export const negated = (values: readonly bigint[]) => values.map((value) => -value);

/** Half away from zero. */
export function rounded(value: bigint, divisor: bigint): bigint {
  return BigInt(sign(value)) * ((2n * size(value) + divisor) / (2n * divisor));
}

export function exactDot(a: readonly bigint[], b: readonly bigint[]): bigint {
  return a.reduce((sum, part, index) => sum + part * b[index], 0n);
}

export function exactCross([x, y, z]: readonly bigint[], [a, b, c]: readonly bigint[]): bigint[] {
  return [y * c - z * b, z * a - x * c, x * b - y * a];
}

/** Rounded down. */
export function exactRoot(value: bigint): bigint {
  let root = value;
  for (let next = (root + 1n) / 2n; next < root; next = (root + value / root) / 2n) root = next;
  return root;
}

export const norm = (parts: readonly bigint[]) => Math.hypot(...parts.map(Number));

/** The true direction in unit values, not rounded. */
export const directionOf = (parts: readonly bigint[]) => parts.map((part) => (Number(part) / norm(parts)) * 2 ** 30);

/** The largest difference between matching parts. */
export function difference(actual: readonly bigint[], wanted: readonly number[]): number {
  return Math.max(...actual.map((part, index) => Math.abs(Number(part) - wanted[index])));
}

export const toLength = (metres: number) => BigInt(Math.round(metres * 2 ** 24));
export const toUnits = (parts: readonly number[]) => parts.map((part) => BigInt(Math.round(part * 2 ** 30)));
export const toMetres = (length: bigint) => Number(length) / 2 ** 24;
export const fromUnits = (parts: readonly bigint[]) => parts.map((part) => Number(part) / 2 ** 30) as unknown as Vec;

/** The nearest that the core can hold, so that it and the checker are asked the same question. */
export const snap = (metres: number) => toMetres(toLength(metres));
export const snapPoint = ([x, y, z]: Vec): Vec => [snap(x), snap(y), snap(z)];
export const snapUnit = (unit: Vec) => fromUnits(toUnits(unit));
