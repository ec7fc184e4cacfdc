// How fast pieces may go. It starts as TCP does, with two pieces for each that arrives, until the link is full. From
// then on it follows the rate at which they arrive, as BBR does. A little loss says nothing: a radio link has it at any
// rate. Rates are in pieces a second, and times in seconds.

/** About 1 Mbit/s. */
const FIRST_RATE = 100;
/** Pieces. All that a client is sent before it has answered. */
const FIRST_WINDOW = 32;
/** The least keeps a link measured through an outage. The most, about 9 MB/s, bounds the work of one tick. */
const MIN_RATE = 8;
const MAX_RATE = 8000;
const MIN_WINDOW = 4;
const START_GAIN = 2;
/** The start is over when this share of about the last `LOSS_PIECES` is lost. */
const FULL_LOSS = 0.3;
const LOSS_PIECES = 32;
/** Shares of the best recent rate: to look for more, and to empty a queue. */
const PROBE_GAIN = 1.3;
const DRAIN_GAIN = 0.7;
/** It looks for more once in so many rounds, and again at once if it found this many times as much. */
const PROBE_ROUNDS = 5;
const GROWTH = 1.12;
/** A round is a round trip, but long enough for its count of pieces to mean something. */
const MIN_ROUND_SECONDS = 0.2;
/** Delay beyond the least that has been seen, which counts as a queue. The match's frames wait in it too. */
const QUEUE_SECONDS = 0.06;

interface Answer {
  readonly time: number;
  readonly roundTrip: number;
  /** Pieces, since the transfer began. */
  readonly arrived: number;
}

export class Pacer {
  private roundTrip: number | undefined;
  private deviation = 0;
  private least = Infinity;
  /** Those of this round. During the start, the round is always the one that ends now. */
  private answers: Answer[] = [];
  private isStarting = true;
  private loss = 0;
  private rates: number[] = [];
  private rounds = 0;
  private gain = 1;
  private credit = MIN_WINDOW;
  private lastTime: number | undefined;

  /** A piece that was sent longer ago than this, and has been overtaken, is lost. */
  get patience(): number {
    const { roundTrip = Infinity } = this;
    return roundTrip + Math.max(3 * this.deviation, roundTrip / 8);
  }

  /** A piece has arrived, or is lost. */
  count(isLost: boolean): void {
    this.loss += (Number(isLost) - this.loss) / LOSS_PIECES;
  }

  measure(answer: Answer): void {
    const { time, roundTrip, arrived } = answer;
    this.roundTrip ??= roundTrip;
    this.deviation += (Math.abs(roundTrip - this.roundTrip) - this.deviation) / 4;
    this.roundTrip += (roundTrip - this.roundTrip) / 8;
    this.least = Math.min(this.least, roundTrip);
    const { answers } = this;
    answers.push(answer);
    while (this.isStarting && answers.length > 2 && time - answers[1].time >= this.least) answers.shift();
    const seconds = time - answers[0].time;
    if (seconds === 0) return;
    const rate = (arrived - answers[0].arrived) / seconds;
    const isQueued = answers.every((other) => other.roundTrip > this.least + QUEUE_SECONDS);
    if (this.isStarting) {
      if (seconds >= this.least) this.rates = [Math.max(rate, ...this.rates)];
      this.isStarting = !isQueued && this.loss < FULL_LOSS;
      if (this.isStarting) return;
      this.rates = [rate];
    } else {
      if (seconds < Math.max(roundTrip, MIN_ROUND_SECONDS)) return;
      if (rate > GROWTH * Math.max(...this.rates)) this.rounds = PROBE_ROUNDS - 1;
      this.rates = [...this.rates.slice(-PROBE_ROUNDS), rate];
    }
    if (isQueued) this.gain = DRAIN_GAIN;
    else this.gain = ++this.rounds % PROBE_ROUNDS === 0 ? PROBE_GAIN : 1;
    this.answers = [answer];
  }

  /** How many pieces may go now, with `flying` on their way. */
  allow(time: number, flying: number): number {
    const best = Math.max(...this.rates, MIN_RATE);
    const rate = this.isStarting ? Math.max(FIRST_RATE, START_GAIN * best) : this.gain * best;
    const span = this.least + Math.max(this.least, 2 * QUEUE_SECONDS);
    const window = this.isStarting ? FIRST_WINDOW + (this.answers.at(-1)?.arrived ?? 0) : MIN_WINDOW + best * span;
    this.credit += Math.min(rate, MAX_RATE) * (time - (this.lastTime ?? time));
    this.lastTime = time;
    const due = Math.floor(this.credit);
    // What is not used now is not saved up for a burst.
    this.credit -= due;
    return Math.min(due, Math.floor(window) - flying);
  }
}
