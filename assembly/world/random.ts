import { world } from './state';

// SplitMix64, by Steele, Lea and Flood. Its state starts as the seed, and any value of it is sound.

export const RANDOM_BITS: i32 = 53;

export function advanceRandom(): void {
  world.randomState += 0x9e37_79b9_7f4a_7c15;
}

/** The top `RANDOM_BITS` of the latest draw. */
export function latestRandom(): u64 {
  let bits = world.randomState;
  bits = (bits ^ (bits >> 30)) * 0xbf58_476d_1ce4_e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d0_49bb_1331_11eb;
  return (bits ^ (bits >> 31)) >> <u64>(64 - RANDOM_BITS);
}
