/** Square roots of primes: no two are in step with each other, or with the whole numbers. */
const STRIDES = [2, 3, 5, 7, 11, 13].map(Math.sqrt);

/** A number from 0 up to 1 that spreads evenly over the indices, and is unrelated from one `channel` to the next. */
export function spread(index: number, channel: number): number {
  return ((index + 1) * STRIDES[channel]) % 1;
}
