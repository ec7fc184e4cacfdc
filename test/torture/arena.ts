// Plays cases in worker threads, on the debug core with the release core beside it, or on cores that are given.
import { readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { Piscina } from 'piscina';
import { ROOT } from '../../scripts/root.js';
import { BUILT, readTable } from '../differential/cores.js';
import type { Case } from './case.js';
import type { Outcome } from './play.js';
import { newTally } from './tally.js';
import type { Cores, Draw } from './worker.js';

export const OUTPUT = fileURLToPath(new URL('../../build/torture', import.meta.url));

/**
 * Milliseconds for each tick of a case, and the least for any case. A usual tick takes under one, and one
 * that reaches the bound on substeps takes hundreds.
 */
const PATIENCE_PER_TICK = 500;
const LEAST_PATIENCE = 30_000;

/** The checker makes much short-lived garbage. */
const YOUNG_HEAP_MEGABYTES = 192;

export function builtCores(): Cores {
  const [subject, binary] = [BUILT.debug, BUILT.release].map((path) => readFileSync(join(ROOT, path)));
  return { subject, reference: { binary, layout: readTable('build/layout.json') } };
}

export class Arena {
  private constructor(
    private readonly pool: Piscina,
    private readonly folder: string,
  ) {}

  /** Give it no more cases at once than it has workers: one that waits its turn would be taken to hang. */
  static async open(workers = 1, cores = builtCores()): Promise<Arena> {
    await mkdir(OUTPUT, { recursive: true });
    const folder = await mkdtemp(join(OUTPUT, 'worker-'));
    const filename = join(folder, 'worker.mjs');
    await build({
      entryPoints: [fileURLToPath(new URL('worker.ts', import.meta.url))],
      outfile: filename,
      bundle: true,
      format: 'esm',
      platform: 'node',
      external: ['piscina'],
      alias: { surefoot: fileURLToPath(new URL('../../src/index.ts', import.meta.url)) },
    });
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_HEAP_MEGABYTES };
    const pool = new Piscina({
      filename,
      minThreads: workers,
      maxThreads: workers,
      execArgv: [],
      resourceLimits,
      workerData: cores,
    });
    return new Arena(pool, folder);
  }

  drawAndPlay(draw: Draw): Promise<Outcome> {
    return this.run('drawAndPlay', draw);
  }

  play(given: Case): Promise<Outcome> {
    return this.run('play', given);
  }

  trace(given: Case): Promise<Outcome & { trace?: string }> {
    return this.run('trace', given);
  }

  async close(): Promise<void> {
    await this.pool.destroy();
    await rm(this.folder, { recursive: true });
  }

  private async run(name: string, job: Draw | Case): Promise<Outcome> {
    const signal = AbortSignal.timeout(Math.max(LEAST_PATIENCE, PATIENCE_PER_TICK * job.ticks));
    try {
      return await this.pool.run(job, { name, signal });
    } catch (error) {
      if (!signal.aborted) throw error;
      return { tally: { ...newTally(), cases: 1 }, failures: [{ rule: 'hang', tick: job.ticks }] };
    }
  }
}
