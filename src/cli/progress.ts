import { SingleBar } from 'cli-progress';

const REDRAW_MILLISECONDS = 100;

/** A bar on standard error, if that is a terminal. */
export class Progress {
  /** For each thread, the share of its present file that is done. */
  readonly shares: Float32Array[];
  private readonly bar = new SingleBar({
    format: '{bar} {percentage}%  {done} of {total} files',
    barsize: 20,
    clearOnComplete: true,
    // Otherwise wrapping is switched off, and stays off if the command is interrupted.
    linewrap: true,
    forceRedraw: true,
  });
  private readonly timer: NodeJS.Timeout;
  private done = 0;

  constructor(files: number, threads: number) {
    this.shares = Array.from({ length: threads }, () => new Float32Array(new SharedArrayBuffer(4)));
    this.bar.start(files, 0, { done: 0 });
    this.timer = setInterval(() => {
      const { done } = this;
      this.bar.update(
        this.shares.reduce((sum, [share]) => sum + share, done),
        { done },
      );
    }, REDRAW_MILLISECONDS);
  }

  /** Also wipes the bar until its next redraw, so that a result can be printed on its line. */
  finishFile(share: Float32Array): void {
    share[0] = 0;
    this.done++;
    if (process.stderr.isTTY) process.stderr.write('\r\u001b[K');
  }

  stop(): void {
    clearInterval(this.timer);
    this.bar.stop();
  }
}
