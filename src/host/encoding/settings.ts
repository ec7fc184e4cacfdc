import { SurefootError } from '../../error.js';
import { MAX_ACCELERATION, METRE, UNLIMITED } from '../../generated/layout.js';
import { toTurns } from '../fixed.js';
import { checkInteger, checkNumber } from './values.js';

// What the settings of bodies and of characters have in common.

/** The bits of a command's `given` for the words from one offset up to another. */
export function wordsBetween(start: number, end: number): bigint {
  return (1n << BigInt(end / 8)) - (1n << BigInt(start / 8));
}

/** An acceleration that may be Infinity, in the core's unit. */
export function toRate(value: unknown, name: string): number {
  return value === Infinity ? UNLIMITED : checkNumber(value, name, 0, MAX_ACCELERATION / METRE, 'm/s²') * METRE;
}

/** A 32-bit set. JavaScript's bit operators give signed numbers, such as `~2`, so those are taken too. */
export function checkLayers(value: unknown, name: string): number {
  return checkInteger(value, name, -0x8000_0000, 0xffff_ffff) >>> 0;
}

/** An angle from zero to `high` radians, in turns. It is compared as stored, so that a bound passes however it was rounded. */
export function checkAngle(value: unknown, name: string, high: number): number {
  const turns = toTurns(checkNumber(value, name));
  if (turns >= 0 && turns <= toTurns(high)) return turns;
  const range = `from 0 to ${high.toFixed(3)} (${Math.round((high * 180) / Math.PI)}°)`;
  throw new SurefootError('out_of_range', `${name} is in radians, and must be ${range}, not ${value}.`);
}
