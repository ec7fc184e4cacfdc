import { METRE, ONE, UNLIMITED } from '../../generated/layout.js';
import type { Rotation, Vector } from '../../types.js';
import { readLong, round, toRadians, toTurns } from '../fixed.js';

/** As many as tell any two doubles apart. */
const MOST_DIGITS = 17;

/** The number with the fewest digits that `isStoredAlike`, so that 0.4 is read as 0.4 and not as 0.4000000059. */
export function shortest(exact: number, isStoredAlike: (value: number) => boolean): number {
  if (isStoredAlike(0)) return 0;
  for (let digits = 1; digits < MOST_DIGITS; digits++) {
    const value = Number(exact.toPrecision(digits));
    if (isStoredAlike(value)) return value;
  }
  return exact;
}

/** `unit` is what stands for 1. */
export function fromFixed(stored: number, unit: number): number {
  return shortest(stored / unit, (value) => round(value * unit) === stored);
}

function fromTurns(stored: number): number {
  return shortest(toRadians(stored), (value) => toTurns(value) === stored);
}

/** Reads the fields of a record of the core, by their offsets, in the user's units and axes. */
export class RecordReader {
  readonly isYUp: boolean;
  private readonly words: Int32Array;
  private readonly start: number;

  constructor(words: Int32Array, start: number, isYUp: boolean) {
    this.words = words;
    this.start = start;
    this.isYUp = isYUp;
  }

  /** For a record at an offset from this one. */
  inner(offset: number): RecordReader {
    return new RecordReader(this.words, this.start + offset, this.isYUp);
  }

  /** For the record whose address is at an offset. */
  follow(offset: number): RecordReader {
    return new RecordReader(this.words, this.word(offset), this.isYUp);
  }

  word(offset: number): number {
    return this.words[(this.start + offset) >>> 2] >>> 0;
  }

  long(offset: number): number {
    return readLong(this.words, (this.start + offset) >>> 2);
  }

  flag(offset: number): boolean {
    return this.word(offset) !== 0;
  }

  /** A length, or with a `unit` any other amount. */
  length(offset: number, unit: number = METRE): number {
    const stored = this.long(offset);
    return stored === UNLIMITED ? Infinity : fromFixed(stored, unit);
  }

  share(offset: number): number {
    return fromFixed(this.long(offset), ONE);
  }

  angle(offset: number): number {
    return fromTurns(this.long(offset));
  }

  /** The name that has the stored number. */
  choice<Name extends string>(offset: number, choices: Readonly<Record<Name, number>>): Name {
    return (Object.keys(choices) as Name[]).find((name) => choices[name] === this.word(offset)) as Name;
  }

  /** `convert` takes a stored part. */
  parts(offset: number, convert: (stored: number) => number): [x: number, y: number, z: number] {
    const [x, y, z] = [this.long(offset), this.long(offset + 8), this.long(offset + 16)];
    return [convert(x), convert(this.isYUp ? z : y), convert(this.isYUp ? 0 - y : z)];
  }

  vector(offset: number, unit: number = METRE): Vector {
    const [x, y, z] = this.parts(offset, (stored) => fromFixed(stored, unit));
    return { x, y, z };
  }

  rotation(offset: number): Rotation {
    return { ...this.vector(offset, ONE), w: this.share(offset + 24) };
  }
}
