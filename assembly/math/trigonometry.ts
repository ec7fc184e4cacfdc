import { divide, scale, shiftDown } from './fixed';

// Angles that are stored are u32 turns, which wrap for free. The series work in radians with 32 fraction bits.

const QUARTER_TURN: u32 = 0x4000_0000;
const FINE_ONE: u64 = 0x1_0000_0000;
const FINE_PI: i64 = 13493037705;
/** tan(π/8): the arc tangent series is only used below it. */
const SERIES_RANGE: i64 = 1779033704;
/** The series has lost every bit by this power. */
const MAX_POWER: i64 = 27;
/** 2/π, with 30 fraction bits. */
const TWO_OVER_PI: i64 = 683565276;

function times(a: u64, b: u64): u64 {
  return (a * b + (FINE_ONE >> 1)) >> 32;
}

function toRadians(turn: u32): u64 {
  return (<u64>turn * <u64>FINE_PI + 0x4000_0000) >> 31;
}

function sineSeries(angle: u64): u64 {
  const square = times(angle, angle);
  let sum = FINE_ONE / 362880 - times(square, FINE_ONE / 39916800);
  sum = FINE_ONE / 5040 - times(square, sum);
  sum = FINE_ONE / 120 - times(square, sum);
  sum = FINE_ONE / 6 - times(square, sum);
  return angle - times(angle, times(square, sum));
}

function cosineSeries(angle: u64): u64 {
  const square = times(angle, angle);
  let sum = FINE_ONE / 3628800 - times(square, FINE_ONE / 479001600);
  sum = FINE_ONE / 40320 - times(square, sum);
  sum = FINE_ONE / 720 - times(square, sum);
  sum = FINE_ONE / 24 - times(square, sum);
  sum = FINE_ONE / 2 - times(square, sum);
  return FINE_ONE - times(square, sum);
}

/** A unit value. Exactly odd, and exact at the quarter turns. */
export function sine(turn: u32): i64 {
  let folded = turn & (2 * QUARTER_TURN - 1);
  if (folded > QUARTER_TURN) folded = 2 * QUARTER_TURN - folded;
  const fine =
    folded <= QUARTER_TURN / 2 ? sineSeries(toRadians(folded)) : cosineSeries(toRadians(QUARTER_TURN - folded));
  const size = <i64>((fine + 2) >> 2);
  return turn >> 31 ? -size : size;
}

export function cosine(turn: u32): i64 {
  return sine(turn + QUARTER_TURN);
}

function arcTangentSeries(tangent: u64): i64 {
  const square = times(tangent, tangent);
  // One tick's turn seldom needs a third term, and dividing by a constant is far faster.
  let power = times(tangent, square);
  let sum = <i64>(tangent - (power + 1) / 3);
  power = times(power, square);
  for (let exponent: i64 = 5; power !== 0 && exponent < MAX_POWER; exponent += 2) {
    const term = divide(<i64>power, exponent);
    sum += exponent & 2 ? -term : term;
    power = times(power, square);
  }
  return sum;
}

/** The angle of (x, y), whose parts are unit values, in radians with 32 fraction bits. Exactly odd in y. */
export function arcTangent(y: i64, x: i64): i64 {
  const low = min(abs(x), abs(y));
  const high = max(abs(x), abs(y));
  const tangent = divide(low << 32, high);
  let angle =
    tangent <= SERIES_RANGE
      ? arcTangentSeries(tangent)
      : FINE_PI / 4 - arcTangentSeries(divide((high - low) << 32, high + low));
  if (abs(y) > abs(x)) angle = FINE_PI / 2 - angle;
  if (x < 0) angle = FINE_PI - angle;
  return y < 0 ? -angle : angle;
}

/** From radians with 32 fraction bits. */
export function toTurn(radians: i64): u32 {
  return <u32>shiftDown(scale(radians << 4, TWO_OVER_PI), 6);
}
