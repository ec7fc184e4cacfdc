// A match replay's bytes, written from docs/internals/formats.md and sharing no code with the product.
import { type Chunk, fileOf, storedChunksOf, wordBytes } from '../../storage/files.js';

export const CHUNK = { end: 3, terms: 6, ticks: 7 };
export const FLAG = { jump: 1, crouch: 2, drop: 4, silent: 8 };
export const FULL_MOVE = 16_384;

export const varint = (value: number): number[] =>
  value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
const zigzag = (step: number) => varint(step < 0 ? -2 * step - 1 : 2 * step);
export const sized = (bytes: number[]) => [...varint(bytes.length), ...bytes];

export const join = (player: number, data: number[] = []) => [...varint(8 * player + 1), ...sized(data)];
export const leave = (player: number) => varint(8 * player + 2);
export const command = (data: number[]) => [3, ...sized(data)];

/** `x`, `y` and `yaw` are steps from the last input. */
type Fields = { x?: number; y?: number; yaw?: number; flags?: number; buttons?: number; data?: number[] };

export function input(player: number, { x, y, yaw, flags, buttons, data }: Fields): number[] {
  const steps = [x, y, yaw].map((step) => (step === undefined ? undefined : zigzag(step)));
  const fields = [...steps, ...[flags, buttons].map((bits) => (bits === undefined ? undefined : varint(bits))), data];
  const mask = fields.reduce((bits, field, index) => bits + (field ? 2 ** index : 0), 0);
  return [...varint(8 * player), mask, ...fields.flatMap((field) => field ?? [])];
}

/** The changes of each tick that has any, by tick. */
export type Script = Record<number, number[][]>;

/** A file with the terms of `model`, and these ticks. A hash that is not given is zero. */
export function matchOf(model: Uint8Array, script: Script, length: number, hashes: number[] = []): Uint8Array {
  const ticks = Array.from({ length }, (_, index) => {
    const changes = script[index + 1] ?? [];
    return [...varint(changes.length), ...changes.flat(), ...wordBytes(hashes[index] ?? 0)];
  });
  return withTicks(model, [...varint(length), ...ticks.flat()]);
}

export function withTicks(model: Uint8Array, contents: number[]): Uint8Array {
  const ticks: Chunk = { kind: CHUNK.ticks, contents: Uint8Array.from(contents) };
  return fileOf(model, [storedChunksOf(model)[0], ticks, { kind: CHUNK.end, contents: new Uint8Array() }]);
}
