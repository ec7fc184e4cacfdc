import { MAX_CATCH_UP_SECONDS } from '../api/advance.js';
import { TICK_PARTS } from './protocol.js';

/** Samples. About half a second's, which is how long a change in the link takes to be followed. */
const WINDOW = 32;
/** The share of samples that an estimate covers. Those above it are taken for outliers. */
const COVERED = 0.9;
/** A clock runs at most this much fast or slow while it closes a gap, which players do not notice. */
const MAX_SLEW = 0.1;
/** The share of a gap that is closed in one tick. */
const GAIN = 0.05;

/** A value that most recent samples stay under. */
class Ceiling {
  private readonly samples: number[] = [];
  private next = 0;
  private known: number | undefined;

  add(sample: number): void {
    this.samples[this.next] = sample;
    this.next = (this.next + 1) % WINDOW;
    this.known = undefined;
  }

  get highest(): number {
    return Math.max(...this.samples);
  }

  get value(): number | undefined {
    this.known ??= Float64Array.from(this.samples).sort()[Math.floor(COVERED * (this.samples.length - 1))];
    return this.known;
  }
}

/** Where a clock is after `ticks` of real time in which it steers for `wanted`. It never runs backwards. */
function follow(clock: number, wanted: number, ticks: number, leap: number): number {
  const gap = wanted - (clock + ticks);
  if (gap > leap) return wanted;
  if (gap < -leap) return Math.max(clock, wanted);
  const slew = Math.max(-MAX_SLEW, Math.min(gap * GAIN, MAX_SLEW)) * ticks;
  return clock + ticks + (Math.abs(slew) < Math.abs(gap) ? slew : gap);
}

/**
 * Keeps a client just far enough ahead of the host for its input to come in time. The host reports its own clock at
 * the arrival of each time stamp. The stamps are of time that is never adjusted, so there is no loop to oscillate.
 */
export class Clock {
  /** The tick whose input is due to be read, and the tick that is due to be shown, with their fractions. */
  input = -Infinity;
  shown = -Infinity;
  /** In ticks. */
  roundTrip = 0;
  /** Ticks of real time since the client was made. */
  local = 0;

  private readonly offsets = new Ceiling();
  private readonly lags = new Ceiling();
  private lastEcho = 0;
  /** In ticks. */
  private lastFrame = 0;
  private readonly leap: number;
  private readonly margin: number;
  private delay: number | undefined;

  /** Input aims to come `margin` ticks early. Without a `delay`, a tick is shown once its frame is likely to be there. */
  constructor(tickRate: number, margin: number, delay: number | undefined) {
    this.leap = MAX_CATCH_UP_SECONDS * tickRate;
    this.margin = margin;
    this.delay = delay;
  }

  /** From now on, a tick is shown once its frame is likely to be there. */
  followLink(): void {
    this.delay = undefined;
  }

  /** Never 0, which stands for none. */
  get stamp(): number {
    return Math.round(this.local * TICK_PARTS) + 1;
  }

  /** Returns whether the echo is news. */
  echo(stamp: number, arrival: number): boolean {
    if (stamp <= this.lastEcho || stamp > this.stamp) return false;
    const roundTrip = (this.stamp - stamp) / TICK_PARTS;
    this.roundTrip += (roundTrip - this.roundTrip) * (this.lastEcho === 0 ? 1 : GAIN);
    this.lastEcho = stamp;
    this.offsets.add((arrival - (stamp - 1)) / TICK_PARTS);
    return true;
  }

  /** Whether a packet of the next frame would reach the host before it runs `tick`, at the link's slowest of late. */
  canWait(tick: number): boolean {
    return this.offsets.value !== undefined && this.local + this.lastFrame + this.offsets.highest < tick;
  }

  /** Input stops at the tick `limit`. `received` is the last tick whose frame is here, if there is any. */
  pass(ticks: number, limit: number, received: number | undefined): void {
    this.local += ticks;
    this.lastFrame = ticks;
    const offset = this.offsets.value;
    if (offset === undefined || received === undefined) return;
    this.input = Math.min(follow(this.input, this.local + offset + this.margin, ticks, this.leap), limit);
    if (this.delay !== undefined) {
      this.shown = this.input - this.delay;
      return;
    }
    this.lags.add(this.input - received);
    this.shown = follow(this.shown, this.input - Math.max(this.lags.value ?? 0, 0), ticks, this.leap);
  }
}
