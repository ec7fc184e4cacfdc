// Runs in Node and in a page.
import type { Contender } from './contender.js';
import { dropFallers, without } from './falls.js';
import { figuresOf, type Plan, type Report, rivalsAmong } from './figures.js';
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

  const timings = await time(contenders, scene, fallers, rounds);
  const isCounted = (_: unknown, index: number): boolean => index === 0 || didJob[index];
  const names = contenders.filter(isCounted).map(({ name }) => name);
  const figures = figuresOf(names, timings.filter(isCounted), fallers);

  const rows = timings.map((timing, index) => [
    labelOf(contenders[index]),
    timing.median.toFixed(2),
    `${timing.min.toFixed(2)}-${timing.max.toFixed(2)}`,
    didJob[index] ? `${(figures.ratio / timesFaster(timings[0], timing)).toFixed(2)}x` : 'another job',
    ...jobCells(scene, ours, outcomes[index]),
  ]);
  const note = fallers.length > 0 ? `; ${fallers.length} leave the level, and are left out` : '';
  return { text: `${scene.summary}${note}\n\n${formatTable(HEADER, rows)}`, figures };
}
