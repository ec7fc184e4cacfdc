import { Piscina } from 'piscina';
import { Progress } from './progress.js';
import type { Result, Task, TaskOptions } from './verify-file.js';

export interface PoolSettings {
  jobs: number;
  /** Seconds for each file. */
  timeout: number;
}

/** A game may throw anything. */
const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

async function runTask(pool: Piscina<Task, Result>, task: Task, timeout: number): Promise<Result> {
  const signal = AbortSignal.timeout(timeout * 1000);
  try {
    return await pool.run(task, { signal });
  } catch (error) {
    // The pool has ended that thread, and starts another.
    const failure = signal.aborted
      ? ({ code: 'timeout', message: `It takes more than the ${timeout} s that --timeout allows.` } as const)
      : ({ code: 'crashed', message: `The thread that verified it failed: ${messageOf(error)}` } as const);
    return { file: task.file, status: 'unreadable', error: failure };
  }
}

/** A fault of the game's module is the user's, and is told once. Its code never runs in the main thread. */
async function checkGame(pool: Piscina, path: string, timeout: number): Promise<void> {
  const signal = AbortSignal.timeout(timeout * 1000);
  try {
    await pool.run(path, { name: 'checkGame', signal });
  } catch (cause) {
    const reason = signal.aborted ? `it takes more than the ${timeout} s that --timeout allows` : messageOf(cause);
    throw new Error(`cannot load the game '${path}': ${reason}`, { cause });
  }
}

/** Verifies files side by side, and reports each as soon as all those before it are done. */
export async function verifyInPool(
  files: readonly string[],
  options: TaskOptions,
  { jobs, timeout }: PoolSettings,
  report: (result: Result) => void,
): Promise<void> {
  const threads = Math.min(jobs, files.length);
  if (threads === 0) return;
  const filename = new URL('./verify-file.js', import.meta.url).href;
  const pool = new Piscina<Task, Result>({ filename, minThreads: threads, maxThreads: threads });
  const progress = new Progress(files.length, threads);
  const waiting = new Map<number, Result>();
  let started = 0;
  let reported = 0;
  // A thread is only given a file when it is free, so that no time in a queue counts against that file.
  const work = async (share: Float32Array): Promise<void> => {
    while (started < files.length) {
      const index = started++;
      waiting.set(index, await runTask(pool, { file: files[index], options, progress: share }, timeout));
      progress.finishFile(share);
      for (let next = waiting.get(reported); next; next = waiting.get(reported)) {
        waiting.delete(reported++);
        report(next);
      }
    }
  };
  try {
    if ('game' in options) await checkGame(pool, options.game, timeout);
    await Promise.all(progress.shares.map(work));
  } finally {
    progress.stop();
    await pool.destroy();
  }
}
