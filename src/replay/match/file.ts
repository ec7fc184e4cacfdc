import { MAX_TICK } from '../../generated/layout.js';
import { type Chunk, ChunkKind, checkedChunksIn, checkHeader, chunksOf } from '../../storage/container.js';
import { type Limits, tooLarge } from '../replay-file.js';
import { malformed, readTerms, type Terms } from './terms.js';
import { type Change, countTicks, TickReader } from './ticks.js';

/** No earlier release wrote match replays. */
const FIRST_RULES = 2;

/** Returns the rules version. */
export function checkMatchHeader(bytes: Uint8Array): number {
  const rules = checkHeader(bytes, 'match');
  if (rules < FIRST_RULES) throw malformed(`it claims rules ${rules}, which had no match replays`);
  return rules;
}

/** A match replay's chunks, checked against their checksums and the limits. */
export class MatchFile {
  readonly rules: number;
  readonly terms: Terms;
  /** Its ticks. */
  length = 0;
  /** The last chunk that was sound. */
  lastChunk: Chunk;
  private readonly bytes: Uint8Array;
  private readonly limits: Limits;
  private readonly chunks: Generator<Chunk>;
  /** Where the ticks start. */
  private readonly start: number;

  /** Reads as far as the terms. */
  constructor(bytes: Uint8Array, limits: Limits) {
    this.rules = checkMatchHeader(bytes);
    if (bytes.length > limits.maxBytes) throw tooLarge(`has ${bytes.length} bytes`, 'max_bytes', limits.maxBytes);
    this.limits = limits;
    // The caller's bytes may change while the game is made, or between the steps of a playback.
    this.bytes = new Uint8Array(bytes);
    this.chunks = chunksOf(this.bytes, 'match');
    this.lastChunk = this.chunks.next().value;
    this.terms = readTerms(this.lastChunk.contents);
    this.start = this.lastChunk.end;
  }

  /** Reads the rest, but not the ticks themselves. If it throws, what it has read before the fault is kept. */
  readToEnd(onTicks?: (contents: Uint8Array) => void): void {
    const { maxTicks } = this.limits;
    for (const chunk of this.chunks) {
      if (chunk.kind === ChunkKind.Ticks) {
        const length = this.length + countTicks(chunk.contents);
        if (length > maxTicks) throw tooLarge(`has ${length} ticks or more`, 'max_ticks', maxTicks);
        if (this.terms.startTick + length > MAX_TICK) throw malformed('it goes on past the last tick');
        onTicks?.(chunk.contents);
        this.length = length;
      } else if (chunk.contents.length > 0) throw malformed('its last chunk is not empty');
      this.lastChunk = chunk;
    }
  }

  /** At the first tick. Call after `readToEnd`. */
  cursor(): Cursor {
    return new Cursor(this.bytes.subarray(this.start), new TickReader(this.terms));
  }
}

/** A place between two ticks of a match replay. */
export class Cursor {
  /** The chunks that have not been opened. */
  private rest: Uint8Array;
  private readonly ticks: TickReader;

  constructor(rest: Uint8Array, ticks: TickReader) {
    this.rest = rest;
    this.ticks = ticks;
  }

  /** Gives `onChange` the changes of the next tick, of which there must be one, and returns its hash. */
  next(onChange: (change: Change) => void): number {
    const hash = this.ticks.next(onChange);
    if (hash !== undefined) return hash;
    const [{ contents, end }] = checkedChunksIn(this.rest);
    this.rest = this.rest.subarray(end);
    this.ticks.open(contents);
    return this.next(onChange);
  }

  copy(): Cursor {
    return new Cursor(this.rest, this.ticks.copy());
  }
}
