// What the properties draw from. Sizes are log-uniform, because faults hide at every scale.
import fc from 'fast-check';
import { Random } from '../../support/random.js';
import { normalize, type Vec, X, Y, Z } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { directionOf, ONE } from './exact.js';

const SEED = 24;
const RUNS = 3000;
/** The share of its runs that a property gets. */
const SHARE = sized(0.2, 1);

export function forAll<Values extends [unknown, ...unknown[]]>(
  arbitraries: { [Index in keyof Values]: fc.Arbitrary<Values[Index]> },
  check: (...values: Values) => void,
  runs = RUNS,
): void {
  fc.assert(
    fc.property(fc.tuple<Values>(...arbitraries), (values) => {
      check(...values);
    }),
    { seed: SEED, numRuns: Math.ceil(SHARE * runs) },
  );
}

/** For scenes whose parts depend on each other. A seed does not shrink, so failures must name their input. */
export function forScenes(runs: number, check: (random: Random) => void): void {
  forAll([fc.noShrink(fc.noBias(fc.nat()))], (seed) => check(new Random(seed)), runs);
}

/** From 0 up to, but not including, 2^bits. One in four is a power of two or next to one. */
export function magnitude(bits: number): fc.Arbitrary<bigint> {
  const limit = 1n << BigInt(bits);
  const width = fc.noBias(fc.bigInt(0n, BigInt(bits)));
  const any = fc.tuple(fc.noBias(fc.bigInt(0n, limit - 1n)), width).map(([value, shift]) => value >> shift);
  const edge = fc
    .tuple(width, fc.bigInt(-1n, 1n))
    .map(([shift, step]) => (1n << shift) + step)
    .map((value) => (value < limit ? value : limit - 1n));
  return fc.oneof({ arbitrary: any, weight: 3 }, edge);
}

export const positive = (bits: number) => magnitude(bits).filter((value) => value > 0n);

export function signed(bits: number): fc.Arbitrary<bigint> {
  return fc.tuple(magnitude(bits), fc.boolean()).map(([value, isNegative]) => (isNegative ? -value : value));
}

/** Parts of unrelated sizes, or all of about one size. */
export function vector(bits: number, count = 3): fc.Arbitrary<bigint[]> {
  const limit = (1n << BigInt(bits)) - 1n;
  const list = (part: fc.Arbitrary<bigint>) => fc.array(part, { minLength: count, maxLength: count });
  const alike = fc
    .tuple(list(fc.noBias(fc.bigInt(-limit, limit))), fc.noBias(fc.bigInt(0n, BigInt(bits))))
    .map(([parts, shift]) => parts.map((part) => part / (1n << shift)));
  return fc.oneof(list(signed(bits)), alike);
}

function unit(count: number): fc.Arbitrary<bigint[]> {
  return vector(40, count)
    .filter((parts) => parts.some((part) => part !== 0n))
    .map((parts) => directionOf(parts).map((part) => BigInt(Math.round(part))));
}

export const unitVector = unit(3);
export const quaternion = unit(4);
export const unitValue = fc.oneof(signed(30), fc.bigInt(-ONE, ONE));

export function logUniform(random: Random, low: number, high: number): number {
  return low * (high / low) ** random.next();
}

/** Often along an axis or a diagonal, where ties are. */
export function anyDirection(random: Random): Vec {
  if (random.chance(0.6)) return normalize(random.vector(1));
  const [x, y, z] = random.pick<Vec>([X, Y, Z, Z, [1, 1, 0], [0, 1, 1], [1, 1, 1]]);
  return normalize([x * random.pick([-1, 1]), y * random.pick([-1, 1]), z * random.pick([-1, 1])]);
}
