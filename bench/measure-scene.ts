// Runs in Node and in a page.
import type { Contender } from './contender.js';
import { dropFallers, without } from './falls.js';
import { figuresOf, type Plan, type Report, RIVAL_FACTOR, rivalsAmong } from './figures.js';
import { observe } from './observe.js';
import { assertSameJob, compareJobs, type LabelledOutcome, widestGap } from './same-job.js';
import type { Scene } from './scene.js';
import { formatTable } from './table.js';
import { recordTape } from './tape.js';
import { type Timing, timeInTurns, timesFaster } from './timing.js';

export interface SceneSettings {
  rounds: number;
  /** Tries many set-ups of each peer, and marks those that do another job instead of failing. */
  survey: boolean;
  /** From an earlier run, which has checked that all do the same job. */
  plan?: Plan;
}

const HEADER = ['contender', 'µs', 'min-max', 'vs fastest peer', 'grounded', 'walked', 'jumps', 'sunk', 'ends within'];
/** Microseconds. A checking pass that lasts this long has run on optimised code for most of its ticks. */
const WARM_PASS = 1_000_000;

const labelOf = ({ name, setup }: Contender): string => `${name} (${setup})`;

function time(contenders: readonly Contender[], whole: Scene, fallers: number[], rounds: number): Promise<Timing[]> {
  const scene = { ...whole, walkers: without(whole.walkers, fallers) };
  return timeInTurns(contenders, scene, recordTape(scene), rounds);
}

export async function observeAll(
  contenders: readonly Contender[],
  scene: Scene,
): Promise<{ fallers: number[]; outcomes: LabelledOutcome[] }> {
  const tape = recordTape(scene);
  const outcomes: LabelledOutcome[] = [];
  for (const contender of contenders)
    outcomes.push({ label: contender.name, ...(await observe(contender, scene, tape)) });
  return scene.hasEdges && !scene.isCrowd ? dropFallers(outcomes, scene) : { fallers: [], outcomes };
}

function jobCells(scene: Scene, ours: LabelledOutcome, outcome: LabelledOutcome): string[] {
  return [
    `${(100 * outcome.groundedShare).toFixed(1)}%`,
    `${outcome.metresWalked.toFixed(2)} m`,
    String(outcome.jumps),
    scene.isCrowd ? `${(100 * outcome.sunkShare).toFixed(2)}%` : '',
    outcome === ours ? '' : `${widestGap(ours, outcome).toFixed(2)} m`,
  ];
}

async function measureAgain(all: readonly Contender[], scene: Scene, rounds: number, plan: Plan): Promise<Report> {
  const contenders = rivalsAmong(all, ({ name }) => name, plan);
  const names = contenders.map(({ name }) => name);
  return { text: '', figures: figuresOf(names, await time(contenders, scene, plan.fallers, rounds)) };
}

/** Checks and times one scene. Surefoot is the first contender. */
export async function measureScene(
  contenders: readonly Contender[],
  scene: Scene,
  { rounds, survey, plan }: SceneSettings,
): Promise<Report> {
  if (plan) return measureAgain(contenders, scene, rounds, plan);
  const { fallers, outcomes } = await observeAll(contenders, scene);
  if (!survey) assertSameJob(outcomes, scene.positionTolerance, scene.tolerances);
  const [ours] = outcomes;
  const didJob = outcomes.map(
    (each) => compareJobs(ours, each, scene.positionTolerance, scene.tolerances).length === 0,
  );

  // A peer that is far behind the fastest would take most of the time, and change no ratio.
  const bestPace = Math.min(...outcomes.filter((_, index) => index > 0 && didJob[index]).map(({ pace }) => pace));
  const slowPace = Math.max(RIVAL_FACTOR * bestPace, WARM_PASS / (scene.walkers.length * scene.timedTicks));
  const timed = contenders.filter((_, index) => index === 0 || survey || outcomes[index].pace <= slowPace);
  const timings = await time(timed, scene, fallers, rounds);
  const timingOf = (contender: Contender): Timing | undefined => timings[timed.indexOf(contender)];
  const counted = timed.filter((each) => each === contenders[0] || didJob[contenders.indexOf(each)]);
  const countedTimings = counted.flatMap((each) => timingOf(each) ?? []);
  const names = counted.map(({ name }) => name);
  const figures = figuresOf(names, countedTimings, fallers);

  const rows = contenders.map((contender, index) => {
    const timing = timingOf(contender);
    const { pace } = outcomes[index];
    if (!timing) figures.times.push([contender.name, pace]);
    const behind = timing ? timesFaster(timings[0], timing) : pace / timings[0].median;
    return [
      labelOf(contender),
      (timing?.median ?? pace).toFixed(2),
      timing ? `${timing.min.toFixed(2)}-${timing.max.toFixed(2)}` : 'one pass',
      didJob[index] ? `${(figures.ratio / behind).toFixed(2)}x` : 'another job',
      ...jobCells(scene, ours, outcomes[index]),
    ];
  });
  const note = fallers.length > 0 ? `; ${fallers.length} leave the level, and are left out` : '';
  return { text: `${scene.summary}${note}\n\n${formatTable(HEADER, rows)}`, figures };
}
