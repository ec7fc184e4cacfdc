import { SingleBar } from 'cli-progress';
import { formatCount, formatTicks } from './terminal.js';

/** Milliseconds. A run that is over by then shows nothing. */
const QUIET_MILLISECONDS = 1000;
/** Milliseconds between the lines of a log, which cannot be redrawn. */
const LOG_MILLISECONDS = 5000;

/** How far a run has got: a bar on a terminal, and a line now and then elsewhere. It needs no timer. */
export class TickProgress {
  readonly #total: number;
  readonly #stream: NodeJS.WriteStream;
  readonly #now: () => number;
  #bar: SingleBar | undefined;
  #due: number;

  constructor(total: number, stream: NodeJS.WriteStream = process.stderr, now = (): number => performance.now()) {
    this.#total = total;
    this.#stream = stream;
    this.#now = now;
    this.#due = now() + (stream.isTTY ? QUIET_MILLISECONDS : LOG_MILLISECONDS);
  }

  update(done: number): void {
    const now = this.#now();
    if (now < this.#due) return;
    if (this.#bar) this.#bar.update(done);
    else if (this.#stream.isTTY) {
      const format = '{bar} {percentage}%  {value} of {total} ticks';
      // Without `linewrap`, wrapping is switched off, and stays off if the command is interrupted.
      this.#bar = new SingleBar({ format, barsize: 20, clearOnComplete: true, linewrap: true, stream: this.#stream });
      this.#bar.start(this.#total, done);
    } else {
      this.#stream.write(`${formatCount(done)} of ${formatTicks(this.#total)}\n`);
      this.#due = now + LOG_MILLISECONDS;
    }
  }

  stop(): void {
    this.#bar?.stop();
  }
}
