import { copyOf, hasBytesAt } from '../bytes/bytes.js';
import type { ByteReader } from '../bytes/reader.js';
import { SurefootError } from '../error.js';
import type { Report } from './callbacks.js';
import { causedBy } from './closing.js';
import { HeldInput } from './held-input.js';
import { type InputChange, type InputFormat, silenced } from './input.js';
import { malformed } from './packet.js';

/** Of the patience with a silent player. It is what the survey of a match replay asks for. */
const LEAST_QUIET_SHARE = 0.5;

/** What the host knows of a game's inputs. */
export interface InputJudge {
  readonly format: InputFormat;
  /** It throws what the game's `check_input` throws. */
  accepts(record: Uint8Array): boolean;
  /** For a record that is made of a player's several. It throws nothing. */
  acceptsMixture(record: Uint8Array): boolean;
  readonly report: Report;
}

/** One player's inputs on the host, from their arrival to their tick. */
export class InputQueue {
  /** The last tick for which input has come. */
  newest = 0;

  private readonly waiting: InputChange[] = [];
  private lastReceived: Uint8Array;
  private readonly held: HeldInput;
  private lastTaken: Uint8Array | undefined;
  private still: Uint8Array | undefined;
  private ticksWithoutNews = 0;
  private ticksUnchanged = 0;
  private readonly patience: number;
  private readonly judge: InputJudge;

  /** A silent player's input holds for `patience` ticks. */
  constructor(judge: InputJudge, patience: number) {
    this.held = new HeldInput(judge.format, (record) => judge.acceptsMixture(record));
    this.lastReceived = judge.format.rest;
    this.patience = patience;
    this.judge = judge;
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
    this.ticksUnchanged = record === this.lastTaken ? this.ticksUnchanged + 1 : 0;
    // Silence holds the buttons as they are, so it waits until every press has been shown. A late press may bring its
    // own move, and a match replay is believed only if that has stood for a while.
    const isSettled = this.ticksUnchanged >= LEAST_QUIET_SHARE * this.patience;
    const isSilent = this.newest < tick && ++this.ticksWithoutNews > this.patience && isSettled;
    this.lastTaken = record;
    this.still = isSilent ? (this.still ?? silenced(record)) : undefined;
    return this.still ?? record;
  }

  private add(tick: number, record: Uint8Array): void {
    const fault = this.judge.format.faultIn(record);
    if (fault) throw malformed(fault);
    if (!this.accepts(record)) throw malformed("the game's check_input refuses an input in it");
    this.lastReceived = record;
    this.waiting.push({ tick, record });
  }

  private accepts(record: Uint8Array): boolean {
    try {
      return this.judge.accepts(record);
    } catch (cause) {
      this.judge.report(cause);
      throw causedBy(cause, 'malformed_packet', "The game's check_input threw an error at an input.");
    }
  }
}
