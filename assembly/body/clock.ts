import { divide } from '../math/fixed';
import { Vector } from '../math/vector';

/** Durations are ticks with this many fraction bits. */
export const DURATION_BITS: i64 = 20;
/** A million seconds at the highest tick rate: the durations of the longest path still add up. */
export const MAX_DURATION: i64 = 360_000_000 << DURATION_BITS;

/** Below this many bits (64 m/s), a product with the rounded-up reciprocal is the exact quotient, and far faster. */
const SHORT_BITS: i64 = 30;

export let tickRate: i64 = 0;
let reciprocal: i64 = 0;
let reciprocalBits: i64 = 0;
setTickRate(60);

export function setTickRate(rate: i64): void {
  tickRate = rate;
  reciprocalBits = SHORT_BITS + 64 - clz(rate);
  reciprocal = ((<i64>1) << reciprocalBits) / rate + 1;
}

/** A tick's share of a rate per second. */
export function perTick(rate: i64): i64 {
  const size = abs(rate) + (tickRate >> 1);
  if (size >> SHORT_BITS !== 0) return divide(rate, tickRate);
  const share = (size * reciprocal) >> reciprocalBits;
  return rate < 0 ? -share : share;
}

export function setPerTick(out: Vector, rate: Vector): void {
  out.set(perTick(rate.x), perTick(rate.y), rate.z === 0 ? 0 : perTick(rate.z));
}
