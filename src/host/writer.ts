import { SurefootError } from '../error.js';
import { CommandLayout, KIND_BITS } from '../generated/layout.js';
import type { Rotation, Vector } from '../types.js';
import { writeLong, writeVector } from './fixed.js';

/** What the size in a command's tag can say. */
export const MAX_COMMAND_BYTES: number = 8 * (2 ** (32 - KIND_BITS) - 1);

export function tagOf(kind: number, bytes: number): number {
  return kind | ((bytes / 8) << KIND_BITS);
}

/** Of the command that starts with this tag. */
export function commandBytes(tag: number): number {
  return 8 * (tag >>> KIND_BITS);
}

export function commandKind(command: Uint8Array): number {
  return command[0] % (1 << KIND_BITS);
}

/** Bytes that grow at the end. All offsets are in bytes, and multiples of four. */
export class Writer {
  words: Int32Array = new Int32Array(128);
  length = 0;

  /** Adds zeros, and returns where they start. */
  extend(bytes: number): number {
    const start = this.length;
    this.length += bytes;
    if (this.length > this.words.byteLength) {
      const grown = new Int32Array(Math.max(this.length / 4, this.words.length * 2));
      grown.set(this.words);
      this.words = grown;
    }
    return start;
  }

  append(bytes: Uint8Array): void {
    const start = this.extend(bytes.length);
    new Uint8Array(this.words.buffer).set(bytes, start);
  }

  get bytes(): Uint8Array {
    return new Uint8Array(this.words.buffer, 0, this.length);
  }

  setWord(at: number, value: number): void {
    this.words[at / 4] = value;
  }

  setLong(at: number, scaled: number): void {
    writeLong(this.words, at / 4, scaled);
  }

  /** A u64 of which every bit counts: a number holds only 53. */
  setBits(at: number, bits: bigint): void {
    this.setWord(at, Number(BigInt.asIntN(32, bits)));
    this.setWord(at + 4, Number(bits >> 32n));
  }

  setVector(at: number, vector: Vector, unit: number): void {
    writeVector(this.words, at / 4, vector, unit);
  }

  setRotation(at: number, rotation: Rotation, unit: number): void {
    this.setVector(at, rotation, unit);
    this.setLong(at + 24, rotation.w * unit);
  }
}

/** Builds one command apart from the core, so that bad input found half way changes nothing. */
export class CommandWriter extends Writer {
  constructor(bytes: number) {
    super();
    this.extend(bytes);
  }

  override extend(bytes: number): number {
    if (this.length + bytes > MAX_COMMAND_BYTES) {
      throw new SurefootError(
        'limit_exceeded',
        `The shape needs more than ${MAX_COMMAND_BYTES} bytes; split it among bodies.`,
      );
    }
    return super.extend(bytes);
  }

  finish(kind: number, id: number): Uint8Array {
    this.setWord(CommandLayout.tag, tagOf(kind, this.length));
    this.setWord(CommandLayout.id, id);
    return this.bytes;
  }
}
