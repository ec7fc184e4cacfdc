import { MAX_ACCELERATION, METRE, UNLIMITED } from '../../generated/layout.js';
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
