/** Seeds for mantissas in [1/4, 1), by their top nine bits: good to nine bits, with 15 fraction bits. */
const SEEDS = memory.data(512 * 2, 2);

function fillSeeds(): void {
  let seed: u64 = 0xffff;
  for (let index: u64 = 128; index < 512; index++) {
    while (seed * seed * (2 * index + 1) > (<u64>1) << 40) seed--;
    store<u16>(SEEDS + <usize>index * 2, <u16>seed);
  }
}
fillSeeds();

/** One Newton step, which doubles the good bits. The product wraps by design: only its distance from 1 counts. */
function refine(mantissa: u64, estimate: u64): u64 {
  const error = <i64>(((<u64>1) << 63) - ((mantissa * estimate + 0x4000_0000) >> 31) * estimate);
  return estimate + <u64>((<i64>estimate * (error >> 31) + 0x1_0000_0000) >> 33);
}

/** For `value` in [2^62, 2^64), about `2^63 / sqrt(value)`: good to 30 bits. */
export function inverseRoot(value: u64): u64 {
  const mantissa = value >> 32;
  return refine(mantissa, refine(mantissa, (<u64>load<u16>(SEEDS + <usize>(value >> 55) * 2)) << 16));
}

/** The square root to nine bits, of a value that is not negative. */
export function roughRoot(value: i64): i64 {
  const shift = <u64>clz(value | 1) & ~(<u64>1);
  const raised = (<u64>value) << shift;
  return <i64>(((raised >> 32) * <u64>load<u16>(SEEDS + <usize>(raised >> 55) * 2)) >> (15 + (shift >> 1)));
}

/** The exact square root, rounded down, of a value that is not negative; zero otherwise. */
export function squareRoot(value: i64): i64 {
  if (value <= 0) return 0;
  const shift = <u64>clz(value) & ~(<u64>1);
  const raised = (<u64>value) << shift;
  let root = ((raised >> 32) * inverseRoot(raised)) >> (31 + (shift >> 1));
  // The estimate is off by a few units at most.
  while (root * root > <u64>value) root--;
  while ((root + 1) * (root + 1) <= <u64>value) root++;
  return <i64>root;
}
