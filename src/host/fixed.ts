import { ONE } from '../generated/layout.js';
import type { Vector } from '../types.js';

// Numbers cross the boundary as pairs of 32-bit words: a BigInt would cost far more. Scaling by a power of two
// is exact, so the one rounding here is the only one, and every engine makes it alike.

export const WORD = 0x1_0000_0000;

/** Half away from zero, so that left equals right. */
export function round(value: number): number {
  return Math.trunc(value + (value < 0 ? -0.5 : 0.5));
}

/** Rounds a scaled value below 2^53, and stores it as an i64 at a word index. */
export function writeLong(words: Int32Array, index: number, scaled: number): void {
  const whole = round(scaled);
  const high = Math.floor(whole / WORD);
  words[index] = whole - high * WORD;
  words[index + 1] = high;
}

/** `unit` is what stands for 1. */
export function writeVector(words: Int32Array, at: number, vector: Vector, unit: number): void {
  writeLong(words, at, vector.x * unit);
  writeLong(words, at + 2, vector.y * unit);
  writeLong(words, at + 4, vector.z * unit);
}

export function readLong(words: Int32Array, index: number): number {
  return words[index + 1] * WORD + (words[index] >>> 0);
}

/** For a value within ±1.5. */
export function toUnit(value: number): number {
  return (value * ONE + (value < 0 ? -0.5 : 0.5)) | 0;
}

/** Turns with 32 fraction bits. Stored in a 32-bit word, whole turns drop away. */
export function toTurns(radians: number): number {
  return round((radians / (2 * Math.PI)) * WORD);
}

export function toRadians(turns: number): number {
  return (turns / WORD) * 2 * Math.PI;
}

/** Sixteen hex digits, from the two words of a u64. */
export function toHex(low: number, high: number): string {
  return (high >>> 0).toString(16).padStart(8, '0') + (low >>> 0).toString(16).padStart(8, '0');
}
