// Lengths are i64 with 24 fraction bits. Unit values (directions, rotations, shares) have 30.
// Everything rounds half away from zero, so that a mirrored scene gives mirrored bits.

export const METRE: i64 = 0x100_0000;
export const ONE: i64 = 0x4000_0000;

const UNIT_BITS: i64 = 30;
const HALF: i64 = ONE >> 1;
const FRACTION: i64 = ONE - 1;
/** Lengths below this (128 m) can be multiplied by unit values with no split. */
const NARROW: i64 = 0x8000_0000;
/** What `ratio` gives when the true answer is larger. Sums of a few of these still fit. */
const SATURATED: i64 = 0x1000_0000_0000_0000;

/** Drops the 30 fraction bits that a product with a unit value has gained. */
export function roundProduct(product: i64): i64 {
  return (product + HALF + (product >> 63)) >> UNIT_BITS;
}

/** The same for a product that is not negative. */
export function roundSize(product: i64): i64 {
  return (product + HALF) >> UNIT_BITS;
}

/** Whether three lengths are all short enough for plain products. */
export function areNarrow(x: i64, y: i64, z: i64): bool {
  return ((x + NARROW) | (y + NARROW) | (z + NARROW)) >>> 32 === 0;
}

/** `roundProduct(high * 2^30 + low)`, without forming the sum. */
function roundSplit(high: i64, low: i64): i64 {
  const whole = high + (low >> UNIT_BITS);
  return whole + (((low & FRACTION) + HALF + (whole >> 63)) >> UNIT_BITS);
}

/** Whether a value's plain product with any factor within ±4 fits. */
export function isScalable(value: i64): bool {
  return <u64>(value + NARROW - 1) < <u64>(2 * NARROW - 1);
}

function scaleWide(value: i64, factor: i64): i64 {
  return roundSplit((value >> UNIT_BITS) * factor, (value & FRACTION) * factor);
}

/** A value times a factor of 30 fraction bits that lies within ±4. The result must fit. */
export function scale(value: i64, factor: i64): i64 {
  return isScalable(value) ? roundProduct(value * factor) : scaleWide(value, factor);
}

/** The dot product of lengths below 2^61 with unit values; the same bits as the narrow form. */
export function dotWide(x: i64, y: i64, z: i64, unitX: i64, unitY: i64, unitZ: i64): i64 {
  return roundSplit(
    (x >> UNIT_BITS) * unitX + (y >> UNIT_BITS) * unitY + (z >> UNIT_BITS) * unitZ,
    (x & FRACTION) * unitX + (y & FRACTION) * unitY + (z & FRACTION) * unitZ,
  );
}

/** The dot product of lengths with unit values, rounded once. */
export function dot(x: i64, y: i64, z: i64, unitX: i64, unitY: i64, unitZ: i64): i64 {
  if (areNarrow(x, y, z)) return roundProduct(x * unitX + y * unitY + z * unitZ);
  return dotWide(x, y, z, unitX, unitY, unitZ);
}

/** The same in a plane. Short enough to be inlined. */
export function dotFlat(x: i64, y: i64, unitX: i64, unitY: i64): i64 {
  if (((x + NARROW) | (y + NARROW)) >>> 32 === 0) return roundProduct(x * unitX + y * unitY);
  return dotWide(x, y, 0, unitX, unitY, 0);
}

/** Rounded division by a positive number. Any other divisor gives zero, so that nothing traps. */
export function divide(value: i64, divisor: i64): i64 {
  if (divisor <= 0) return 0;
  const half = divisor >> 1;
  return (value < 0 ? value - half : value + half) / divisor;
}

/**
 * `value / divisor` with 30 more fraction bits, for a positive divisor: a length over a length gives a
 * share, and a length over a unit value gives a length. Rounded exactly below 2^32; above, within a
 * part in 2^30 and one unit.
 */
export function ratio(value: i64, divisor: i64): i64 {
  const size = abs(value);
  if (size >>> 32 === 0) return divide(value << UNIT_BITS, divisor);
  if (divisor <= 0) return 0;
  const whole = size / divisor;
  let result = SATURATED;
  if (whole < SATURATED >> UNIT_BITS) {
    const spare = max<i64>(32 - clz(divisor), 0);
    result = (whole << UNIT_BITS) + divide(((size - whole * divisor) >> spare) << UNIT_BITS, divisor >> spare);
  }
  return value < 0 ? -result : result;
}

/** `value / 2^bits`, rounded. */
export function shiftDown(value: i64, bits: i64): i64 {
  return bits === 0 ? value : (value + ((<i64>1) << (bits - 1)) + (value >> 63)) >> bits;
}

export function clamp(value: i64, low: i64, high: i64): i64 {
  return min(max(value, low), high);
}

export function isWithin(value: i64, low: i64, high: i64): bool {
  return value >= low && value <= high;
}
