import { Piscina } from 'piscina';
import type { Ruling } from './verify-run.js';

export interface JudgeLimits {
  /** The most runs that may be waiting or being verified. */
  queue: number;
  /** For each run, with its wait. */
  seconds: number;
}

/** Verifies strangers' runs on a thread of its own, so that the rooms keep their pace. */
export class Judge {
  private readonly pool = new Piscina<unknown, Ruling>({
    filename: new URL('./judge-thread.js', import.meta.url).href,
    minThreads: 1,
    maxThreads: 1,
  });
  private pending = 0;

  constructor(
    private readonly courseFile: Uint8Array,
    private readonly limits: JudgeLimits,
  ) {}

  get isBusy(): boolean {
    return this.pending >= this.limits.queue;
  }

  async rule(run: Uint8Array): Promise<Ruling> {
    // When the time is up, the pool ends the thread and starts another.
    const signal = AbortSignal.timeout(1000 * this.limits.seconds);
    this.pending++;
    try {
      return await this.pool.run({ run, courseFile: this.courseFile }, { signal });
    } catch (error) {
      if (signal.aborted) return { reason: `The run could not be verified within ${this.limits.seconds} s.` };
      throw error;
    } finally {
      this.pending--;
    }
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
