import { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { CommandLayout, KIND_BITS } from '../generated/layout.js';
import type { Rotation, Vector } from '../types.js';
import { writeLong, writeVector } from './fixed.js';

/** What the size in a command's tag can say. */
export const MAX_COMMAND_BYTES: number = 8 * (2 ** (32 - KIND_BITS) - 1);

/** A tag counts 8-byte words. */
const BYTES_SHIFT = KIND_BITS - 3;

export function tagOf(kind: number, bytes: number): number {
  return kind | (bytes << BYTES_SHIFT);
}

/** Of the command that starts with this tag. */
export function commandBytes(tag: number): number {
  return 8 * (tag >>> KIND_BITS);
}

export function commandKind(command: Uint8Array): number {
  return command[0] % (1 << KIND_BITS);
}

/** Writes the core's numbers into room that `extend` has made. All offsets and lengths are in bytes, and multiples of four. */
export class FixedWriter extends ByteWriter {
  private words = new Int32Array(this.array.buffer);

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

  protected override grow(): void {
    super.grow();
    this.words = new Int32Array(this.array.buffer);
  }
}

/** Builds one command apart from the core, so that bad input found half way changes nothing. */
export class CommandWriter extends FixedWriter {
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
