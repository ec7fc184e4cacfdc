import type { Contender } from './contender.js';
import { surefoot } from './contenders/surefoot.js';
import { observe } from './observe.js';
import { fastestPeers, surveyedPeers } from './peers.js';
import { assertSameJob, compareJobs, type LabelledOutcome, widestGap } from './same-job.js';
import type { Scene } from './scene.js';
import { formatTable } from './table.js';
import { recordTape } from './tape.js';
import { timeInTurns } from './timing.js';

export interface SceneSettings {
  rounds: number;
  /** Tries many set-ups of each peer, and marks those that do another job instead of failing. */
  survey: boolean;
}

const HEADER = ['contender', 'µs', 'min-max', 'vs fastest peer', 'grounded', 'walked', 'jumps', 'ends within'];

/** Checks and times one scene, and returns its table. */
export async function measureScene(scene: Scene, { rounds, survey }: SceneSettings): Promise<string> {
  const tape = recordTape(scene);
  const contenders: Contender[] = [surefoot, ...(survey ? surveyedPeers(scene) : fastestPeers(scene))];
  const outcomes: LabelledOutcome[] = [];
  for (const contender of contenders) {
    outcomes.push({ label: contender.name, ...(await observe(contender, scene, tape)) });
  }
  if (!survey) assertSameJob(outcomes, scene.positionTolerance, scene.tolerances);
  const [ours] = outcomes;
  const didJob = outcomes.map(
    (outcome) => compareJobs(ours, outcome, scene.positionTolerance, scene.tolerances).length === 0,
  );

  const timings = await timeInTurns(contenders, scene, tape, rounds);
  const fastestPeer = Math.min(...timings.filter((_, index) => index > 0 && didJob[index]).map(({ median }) => median));
  const rows = contenders.map(({ name, setup }, index) => {
    const { median, min, max } = timings[index];
    const outcome = outcomes[index];
    return [
      `${name} (${setup})`,
      median.toFixed(2),
      `${min.toFixed(2)}-${max.toFixed(2)}`,
      didJob[index] ? `${(fastestPeer / median).toFixed(2)}x` : 'another job',
      `${(100 * outcome.groundedShare).toFixed(1)}%`,
      `${outcome.metresWalked.toFixed(2)} m`,
      String(outcome.jumps),
      outcome === ours ? '' : `${widestGap(ours, outcome).toFixed(2)} m`,
    ];
  });
  return formatTable(HEADER, rows);
}
