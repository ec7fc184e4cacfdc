import { NO_BYTES } from '../../bytes/bytes.js';
import { ChunkKind, FileWriter } from '../../storage/container.js';
import { type Terms, writeTerms } from './terms.js';
import { type Tick, TickWriter } from './ticks.js';

/** A chunk is closed at this many bytes, which bounds what damage to one can cost. */
const CHUNK_BYTES = 16_384;

/** Writes a match replay, whole or in pieces. */
export class MatchWriter {
  private readonly file = new FileWriter('match');
  private readonly ticks: TickWriter;

  constructor(terms: Terms) {
    this.ticks = new TickWriter(terms);
    this.file.addChunk(ChunkKind.Terms, writeTerms(terms));
  }

  add(tick: Tick): void {
    this.ticks.add(tick);
    if (this.ticks.length >= CHUNK_BYTES) this.closeChunk();
  }

  take(): Uint8Array {
    this.closeChunk();
    return this.file.take();
  }

  finish(): Uint8Array {
    this.closeChunk();
    this.file.addChunk(ChunkKind.End, NO_BYTES);
    return this.file.take();
  }

  private closeChunk(): void {
    if (this.ticks.length > 0) this.file.addChunk(ChunkKind.Ticks, this.ticks.take());
  }
}
