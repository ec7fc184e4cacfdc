import { copyOf, hasBytesAt } from '../bytes/bytes.js';
import type { ByteReader } from '../bytes/reader.js';
import { SurefootError } from '../error.js';
import { HeldInput } from './held-input.js';
import { checkRecord, type InputChange, silenced } from './input.js';
import { malformed } from './packet.js';

/** One player's inputs on the host, from their arrival to their tick. */
export class InputQueue {
  /** The last tick for which input has come. */
  newest = 0;

  private readonly waiting: InputChange[] = [];
  private lastReceived: Uint8Array;
  private readonly held: HeldInput;
  private still: Uint8Array | undefined;
  private ticksWithoutNews = 0;
  private readonly patience: number;
  private readonly accept: (record: Uint8Array) => void;

  /** A silent player's input holds for `patience` ticks. `accept` throws at a record that the game refuses. */
  constructor(recordBytes: number, patience: number, accept: (record: Uint8Array) => void) {
    this.held = new HeldInput(recordBytes);
    this.lastReceived = new Uint8Array(recordBytes);
    this.patience = patience;
    this.accept = accept;
  }

  /** Reads a first tick, and then runs of equal input to the end of the packet. None may pass the tick `limit`. */
  read(reader: ByteReader, limit: number): void {
    const recordBytes = this.lastReceived.length;
    for (let tick = reader.varint(); reader.left > 0; ) {
      const count = reader.varint();
      const start = reader.skip(recordBytes);
      const last = tick + count - 1;
      if (count === 0) throw malformed('a run of input in it is empty');
      if (last > limit)
        throw new SurefootError('future_input', `Input came for tick ${last}, but none may yet be past ${limit}.`);
      if (last > this.newest) {
        if (!hasBytesAt(reader.source, start, this.lastReceived))
          this.add(Math.max(tick, this.newest + 1), copyOf(reader.source, start, recordBytes));
        this.newest = last;
        this.ticksWithoutNews = 0;
      }
      tick += count;
    }
  }

  /** The input for a tick. One that missed its own tick counts now, and a press in it is not lost. */
  take(tick: number): Uint8Array {
    while (this.waiting.length > 0 && this.waiting[0].tick <= tick)
      this.held.hold((this.waiting.shift() as InputChange).record);
    const record = this.held.take();
    const isSilent = this.newest < tick && ++this.ticksWithoutNews > this.patience;
    this.still = isSilent ? (this.still ?? silenced(record)) : undefined;
    return this.still ?? record;
  }

  private add(tick: number, record: Uint8Array): void {
    checkRecord(record);
    this.accept(record);
    this.lastReceived = record;
    this.waiting.push({ tick, record });
  }
}
