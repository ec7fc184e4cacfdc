import { divide } from '../math/fixed';
import { Vector } from '../math/vector';

/** Durations are ticks with this many fraction bits. */
export const DURATION_BITS: i64 = 20;
/** A million seconds at the highest tick rate: the durations of the longest path still add up. */
export const MAX_DURATION: i64 = 360_000_000 << DURATION_BITS;

export let tickRate: i64 = 60;

export function setTickRate(rate: i64): void {
  tickRate = rate;
}

/** A tick's share of a rate per second. */
export function perTick(rate: i64): i64 {
  return divide(rate, tickRate);
}

export function setPerTick(out: Vector, rate: Vector): void {
  out.set(perTick(rate.x), perTick(rate.y), perTick(rate.z));
}
