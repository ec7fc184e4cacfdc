// Loads the core's inner functions, and moves records in and out of its memory.
import { buildHarness } from './build.js';

const ARENA_BYTES = 8 * 2 ** 20;

const { instance } = await WebAssembly.instantiate(await buildHarness());
const memory = instance.exports.memory as WebAssembly.Memory;

type Exports<Result> = Record<string, (...values: (bigint | number)[]) => Result>;

/** The same exports twice: as functions that return 64 bits, and as those that return 32 or nothing. */
export const long = instance.exports as Exports<bigint>;
export const core = instance.exports as Exports<number>;

const arena = core.reserve(ARENA_BYTES);
let used = 0;

/** The arena is a ring, so a record lasts until megabytes more have been placed. */
function take(bytes: number): number {
  if (used + bytes > ARENA_BYTES) used = 0;
  const address = arena + used;
  used += 8 * Math.ceil(bytes / 8);
  return address;
}

export function place(words: readonly bigint[]): number {
  const address = take(8 * words.length);
  new BigInt64Array(memory.buffer, address, words.length).set(words);
  return address;
}

export function placeCells(cells: readonly number[]): number {
  const address = take(4 * cells.length);
  new Int32Array(memory.buffer, address, cells.length).set(cells);
  return address;
}

export function read(address: number, count: number): bigint[] {
  return [...new BigInt64Array(memory.buffer, address, count)];
}

/** The words that `write` leaves at the address it is given. */
export function output(count: number, write: (address: number) => unknown): bigint[] {
  const address = take(8 * count);
  write(address);
  return read(address, count);
}
