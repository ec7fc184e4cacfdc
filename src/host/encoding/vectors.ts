import { SurefootError } from '../../error.js';
import { MAX_COORDINATE, MAX_EXTENT, MAX_SPEED, METRE, ONE } from '../../generated/layout.js';
import { lengthOf } from '../../math/vectors.js';
import type { Rotation, Vector } from '../../types.js';
import { WORD } from '../fixed.js';
import { checkNumber, isList, wrongType } from './values.js';

// The core always has Z up. With `up: 'y'`, the user's (x, y, z) is the core's (x, -z, y): a quarter turn
// about X, which is exact and keeps the handedness, so it serves for a quaternion's vector part too.

export const COORDINATE_LIMIT: number = MAX_COORDINATE / METRE;
export const EXTENT_LIMIT: number = MAX_EXTENT / METRE;
export const SPEED_LIMIT: number = MAX_SPEED / METRE;
/** A length of 1 within 5%: `[0, 0, 0.71, 0.71]` passes, and an axis with an angle does not. */
export const ROTATION_SQUARE_SLACK = 0.1;
/** A direction scaled to a limit can come out a few roundings longer. This is far less than the core's last bit. */
const RATE_SLACK = 1 + 4 * Number.EPSILON;

export function newVector(): Vector {
  return { x: 0, y: 0, z: 0 };
}

function newRotation(): Rotation {
  return { x: 0, y: 0, z: 0, w: 1 };
}

export function toCoreAxes(out: Vector, x: number, y: number, z: number, isYUp: boolean): void {
  out.x = x;
  out.y = isYUp ? -z : y;
  out.z = isYUp ? y : z;
}

export function isWithin(value: unknown, limit: number): value is number {
  return typeof value === 'number' && value >= -limit && value <= limit;
}

/** Fills `out` from either form. */
function checkParts(out: Vector, value: unknown, count: number, name: string, limit: number, isYUp: boolean): unknown {
  const parts = value as Record<string | number, unknown> | null | undefined;
  const isNamed = typeof value === 'object' && parts?.x !== undefined;
  if (!parts || (!isNamed && !(isList(value) && value.length === count))) {
    throw wrongType(name, count === 3 ? '[x, y, z] or { x, y, z }' : '[x, y, z, w] or { x, y, z, w }', value);
  }
  const x = isNamed ? parts.x : parts[0];
  const y = isNamed ? parts.y : parts[1];
  const z = isNamed ? parts.z : parts[2];
  if (isWithin(x, limit) && isWithin(y, limit) && isWithin(z, limit)) toCoreAxes(out, x, y, z, isYUp);
  else for (const [axis, part] of [x, y, z].entries()) checkNumber(part, `${name}.${'xyz'[axis]}`, -limit, limit, 'm');
  if (count === 3) return undefined;
  return isNamed ? parts.w : parts[3];
}

/** Checks a user's vector, each part within ±`limit` metres, and gives it in the core's axes. */
export function checkVector(value: unknown, name: string, limit: number, isYUp: boolean): Vector {
  const out = newVector();
  checkParts(out, value, 3, name, limit, isYUp);
  return out;
}

export function checkRotation(value: unknown, name: string, isYUp: boolean): Rotation {
  const out = newRotation();
  const w = checkParts(out, value, 4, name, Number.MAX_VALUE, isYUp);
  out.w = isWithin(w, Number.MAX_VALUE) ? w : checkNumber(w, `${name}.w`);
  const square = out.x * out.x + out.y * out.y + out.z * out.z + out.w * out.w;
  if (Math.abs(square - 1) <= ROTATION_SQUARE_SLACK) return out;
  const cause = `${name} must be a quaternion of length 1, not ${Math.sqrt(square)}`;
  throw new SurefootError('invalid_value', `${cause}; rotation_about(axis, angle) makes one.`);
}

export function checkRate(rate: number, name: string, limit: number, unit: string): void {
  if (rate > limit * RATE_SLACK)
    throw new SurefootError('out_of_range', `${name} is ${rate} ${unit}, over the limit of ${limit} ${unit}.`);
}

/** A vector whose whole length is within a limit. */
export function checkVelocity(value: unknown, name: string, limit: number, unit: string, isYUp: boolean): Vector {
  const velocity = checkVector(value, name, Number.MAX_VALUE, isYUp);
  checkRate(lengthOf(velocity), name, limit, unit);
  // A spin has more fraction bits than the slack allows for.
  for (const axis of ['x', 'y', 'z'] as const) velocity[axis] = Math.max(-limit, Math.min(velocity[axis], limit));
  return velocity;
}

/** Writing to a frozen object throws a `TypeError`. Catching it costs nothing, where asking first would. */
function explainUnfilled(error: unknown): unknown {
  if (!(error instanceof TypeError)) return error;
  return new SurefootError('wrong_type', 'out must be an object to fill, not one that is frozen or read-only.');
}

/** Fills a user's `out`, or a new vector, from three i64 at a word index. `unit` is what stands for 1. */
export function giveVector<Out extends Vector>(
  out: Out | undefined,
  words: Int32Array,
  at: number,
  unit: number,
  isYUp: boolean,
): Out {
  if (out !== undefined && (typeof out !== 'object' || out === null || isList(out)))
    throw wrongType('out', 'an object to fill', out);
  // As `readLong`, whose result an engine would box if it did not inline the call.
  const x = (words[at + 1] * WORD + (words[at] >>> 0)) / unit;
  const y = (words[at + 3] * WORD + (words[at + 2] >>> 0)) / unit;
  const z = (words[at + 5] * WORD + (words[at + 4] >>> 0)) / unit;
  const vector = out ?? (newVector() as Out);
  try {
    vector.x = x;
    vector.y = isYUp ? z : y;
    vector.z = isYUp ? 0 - y : z;
  } catch (error) {
    throw explainUnfilled(error);
  }
  return vector;
}

export function giveRotation<Out extends Rotation>(
  out: Out | undefined,
  words: Int32Array,
  at: number,
  isYUp: boolean,
): Out {
  const w = words[at + 6] / ONE;
  const rotation = giveVector(out === undefined ? (newRotation() as Out) : out, words, at, ONE, isYUp);
  try {
    rotation.w = w;
  } catch (error) {
    throw explainUnfilled(error);
  }
  return rotation;
}

/** A user's axis of any length, as a unit vector in the core's axes. */
export function checkAxis(value: unknown, name: string, isYUp: boolean): Vector {
  const { x, y, z } = checkVector(value, name, Number.MAX_VALUE, isYUp);
  const largest = Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  if (largest === 0) throw new SurefootError('invalid_value', `${name} must have a direction, not be zero.`);
  // Scaled first, so that squaring neither overflows nor vanishes.
  const scaled = { x: x / largest, y: y / largest, z: z / largest };
  const length = lengthOf(scaled);
  return { x: scaled.x / length, y: scaled.y / length, z: scaled.z / length };
}
