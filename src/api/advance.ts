import { SurefootError } from '../error.js';
import { checkCallback, checkSeconds, checkSynchronous } from '../host/encoding/values.js';
import type { WorldEvent } from '../types.js';
import type { Advance } from './loop-types.js';

/** Time owed beyond this is dropped, or a slow frame would make the next one slower still. */
export const MAX_CATCH_UP_SECONDS = 0.25;
/** Ticks. Frames that add up to a tick but for the rounding of their sum do make one. */
export const SUM_SLACK = 1e-6;

interface Stepper {
  readonly tick: number;
  step(): WorldEvent[];
}

/** Turns frames of any length into fixed steps. It is no part of the world's state. */
export class Accumulator {
  private readonly tickRate: number;
  /** In ticks. */
  private owed = 0;
  /** They outlast a callback that throws, and are handed over by the next call. */
  private events: WorldEvent[] = [];
  private isRunning = false;

  constructor(tickRate: number) {
    this.tickRate = tickRate;
  }

  advance(world: Stepper, seconds: number, beforeTick: ((tick: number) => void) | undefined): Advance {
    checkSeconds(seconds);
    checkCallback(beforeTick, 'before_tick');
    checkSynchronous(beforeTick, 'before_tick');
    if (this.isRunning)
      throw new SurefootError('invalid_value', 'advance cannot be called from its own before_tick; step can.');

    // A frame of the longest length loses nothing, whatever was left over from the one before.
    const most = MAX_CATCH_UP_SECONDS * this.tickRate + (this.owed % 1);
    this.owed = Math.min(this.owed + seconds * this.tickRate, most);
    let ticks = 0;
    this.isRunning = true;
    try {
      for (; this.owed >= 1 - SUM_SLACK; ticks++) {
        beforeTick?.(world.tick);
        for (const event of world.step()) this.events.push(event);
        this.owed = Math.max(this.owed - 1, 0);
      }
    } finally {
      this.isRunning = false;
    }
    const { events } = this;
    this.events = [];
    return { ticks, alpha: this.owed, events };
  }
}
