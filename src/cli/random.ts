/** Gives numbers between 0 and 1. */
export type Random = () => number;

/** Marsaglia's xorshift: integer operations only, so every engine draws the same. The seed must not be zero. */
export function seededRandom(seed: number): Random {
  let state = seed;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 0x1_0000_0000;
  };
}
