const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
const STRIPE: usize = 64;

/** Reversible in either argument, so a change to one word always changes the result. */
function absorb(lane: u64, word: u64): u64 {
  const product = (lane ^ word) * GOLDEN;
  return product ^ (product >> 29);
}

/** The same for 16 bytes. Turning by two bytes brings the best-mixed half of each product to the bottom. */
function stir(lane: v128, at: usize): v128 {
  const product = i32x4.mul(v128.xor(lane, v128.load(at)), i32x4.splat(<i32>(GOLDEN >> 32)));
  return i8x16.shuffle(product, product, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1);
}

function fold(seed: u64, lane: v128, sum: v128): u64 {
  const ofLane = absorb(absorb(seed, i64x2.extract_lane(lane, 0)), i64x2.extract_lane(lane, 1));
  return absorb(absorb(ofLane, i64x2.extract_lane(sum, 0)), i64x2.extract_lane(sum, 1));
}

/** A 64-bit digest of whole 8-byte words. It detects accidents; it is not proof against forgery. */
export function digest(start: usize, bytes: usize): u64 {
  let first = i32x4.splat(1);
  let second = i32x4.splat(2);
  let third = i32x4.splat(3);
  let fourth = i32x4.splat(4);
  // Products of 32 bits would let one change undo another too easily. A lane's sum remembers that it once differed.
  let firstSum = i64x2.splat(0);
  let secondSum = firstSum;
  let thirdSum = firstSum;
  let fourthSum = firstSum;
  let at = start;
  for (const end = start + (bytes & ~(STRIPE - 1)); at < end; at += STRIPE) {
    first = stir(first, at);
    second = stir(second, at + 16);
    third = stir(third, at + 32);
    fourth = stir(fourth, at + 48);
    firstSum = i64x2.add(firstSum, first);
    secondSum = i64x2.add(secondSum, second);
    thirdSum = i64x2.add(thirdSum, third);
    fourthSum = i64x2.add(fourthSum, fourth);
  }
  let merged = absorb(0, <u64>bytes);
  for (; at + 8 <= start + bytes; at += 8) merged = absorb(merged, load<u64>(at));
  merged = absorb(absorb(merged, fold(1, first, firstSum)), fold(2, second, secondSum));
  merged = absorb(absorb(merged, fold(3, third, thirdSum)), fold(4, fourth, fourthSum));
  return absorb(absorb(merged, 0), 0);
}
