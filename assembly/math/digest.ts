const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/** Reversible in either argument, so a change to one word always changes the digest. */
function absorb(lane: u64, word: u64): u64 {
  const product = (lane ^ word) * GOLDEN;
  return product ^ (product >> 29);
}

/** A 64-bit digest of whole 8-byte words. It detects accidents; it is not proof against forgery. */
export function digest(start: usize, bytes: usize): u64 {
  // Four lanes keep the multiplier busy.
  let first: u64 = 1;
  let second: u64 = 2;
  let third: u64 = 3;
  let fourth: u64 = 4;
  const end = start + bytes;
  let at = start;
  for (; at + 32 <= end; at += 32) {
    first = absorb(first, load<u64>(at));
    second = absorb(second, load<u64>(at, 8));
    third = absorb(third, load<u64>(at, 16));
    fourth = absorb(fourth, load<u64>(at, 24));
  }
  for (; at + 8 <= end; at += 8) first = absorb(first, load<u64>(at));
  const merged = absorb(absorb(absorb(absorb(absorb(0, <u64>bytes), first), second), third), fourth);
  return absorb(absorb(merged, 0), 0);
}
