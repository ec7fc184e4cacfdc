// Engines may round `Math.sin` and its kin as they like. These use only + - × ÷ and the square root, which
// IEEE 754 defines to the bit.

// π/2 in two parts. The first has 30 bits, so its product with a count of quarter turns is exact.
const QUARTER_HEAD = 843314856 / 0x2000_0000;
const QUARTER_TAIL = 9.920935796805404e-10;
/** Enough terms for a double, on the ranges that the series are used on. */
const SINE_TERMS = 9;
const ARC_TANGENT_TERMS = 22;

/** The series of cos x for `first` 0, and of (sin x) / x for 1. */
function series(square: number, first: number): number {
  let sum = 1;
  for (let power = 2 * SINE_TERMS + first; power > first; power -= 2) sum = 1 - (square * sum) / (power * (power - 1));
  return sum;
}

/** The sine of an angle that is not negative, plus some quarter turns. */
function shiftedSine(angle: number, extraQuarters: number): number {
  const quarters = Math.round(angle / (Math.PI / 2));
  const rest = angle - quarters * QUARTER_HEAD - quarters * QUARTER_TAIL;
  const quadrant = (quarters + extraQuarters) & 3;
  const value = quadrant & 1 ? series(rest * rest, 0) : rest * series(rest * rest, 1);
  return quadrant & 2 ? -value : value;
}

export function sin(angle: number): number {
  const size = shiftedSine(Math.abs(angle), 0);
  return angle < 0 ? -size : size;
}

export function cos(angle: number): number {
  return shiftedSine(Math.abs(angle), 1);
}

/** For a tangent within ±tan(π/8). */
function arcTangentSeries(tangent: number): number {
  let sum = 0;
  for (let term = ARC_TANGENT_TERMS; term >= 0; term--) sum = 1 / (2 * term + 1) - tangent * tangent * sum;
  return tangent * sum;
}

/** Zero has no sign here, and `atan2(0, 0)` is 0. */
export function atan2(y: number, x: number): number {
  const rise = Math.abs(y);
  const run = Math.abs(x);
  const tangent = rise === 0 ? 0 : Math.min(rise, run) / Math.max(rise, run);
  let angle =
    tangent <= Math.SQRT2 - 1
      ? arcTangentSeries(tangent)
      : Math.PI / 4 + arcTangentSeries((tangent - 1) / (tangent + 1));
  if (rise > run) angle = Math.PI / 2 - angle;
  if (x < 0) angle = Math.PI - angle;
  return y < 0 ? -angle : angle;
}
