import { SurefootError } from '../error.js';

/** A client sends at most two packets a tick. The rest is for duplicates, fast clocks and a game's own messages. */
const PACKETS_PER_TICK = 5;
/** Seconds of that which may come at once, as they do when a blocked connection clears. */
const BURST_SECONDS = 4;

/** Tells a flood from a burst. */
export class Allowance {
  private readonly perSecond: number;
  private left: number;

  constructor(tickRate: number) {
    this.perSecond = PACKETS_PER_TICK * tickRate;
    this.left = BURST_SECONDS * this.perSecond;
  }

  earn(seconds: number): void {
    this.left = Math.min(this.left + seconds * this.perSecond, BURST_SECONDS * this.perSecond);
  }

  /** Throws `flooding` at the packet that is one too many. */
  spend(): void {
    if (--this.left >= 0) return;
    const limit = `${this.perSecond} a second, or ${BURST_SECONDS * this.perSecond} at once`;
    throw new SurefootError('flooding', `The client sent too many packets: the limit is ${limit}.`);
  }
}
