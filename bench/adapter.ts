import type { Contender } from './contender.js';
import { jolt } from './contenders/jolt.js';
import { surefootOnJolt } from './contenders/surefoot-on-jolt.js';
import type { Report } from './figures.js';
import { measureScene } from './measure-scene.js';
import { observe } from './observe.js';
import type { Settings } from './runner.js';
import { assertSameJob, type LabelledOutcome } from './same-job.js';
import type { Scene, Triple } from './scene.js';
import { SCENES } from './scenes.js';
import { formatTable } from './table.js';
import { recordTape } from './tape.js';
import { type Timing, timeInTurns, timesFaster } from './timing.js';

const BLOCK_ROWS = 100;
/** Long, since each pass over the tape builds 10,000 bodies anew. */
const LONG_TAPE_TICKS = 6000;

const labelOf = ({ name, setup }: Contender): string => `${name} (${setup})`;

async function checkAndTime(contenders: readonly Contender[], scene: Scene, rounds: number): Promise<Timing[]> {
  const tape = recordTape(scene);
  const outcomes: LabelledOutcome[] = [];
  for (const contender of contenders)
    outcomes.push({ label: labelOf(contender), ...(await observe(contender, scene, tape)) });
  assertSameJob(outcomes, scene.positionTolerance);
  return timeInTurns(contenders, scene, tape, rounds);
}

/** Inner bodies are to CharacterVirtual what proxies are to Surefoot. The last two are the peers. */
export function riderContenders(): Contender[] {
  return [
    ...(['none', 'apart', 'meeting'] as const).map((proxies) => surefootOnJolt('simd', { proxies })),
    surefootOnJolt('simd', { proxies: 'meeting', hasSensor: true }),
    jolt('simd', { restWithoutGravity: true }),
    jolt('simd', { restWithoutGravity: true, innerBodies: true }),
  ];
}

/** The summary has the default proxies beside a CharacterVirtual that has no inner body. */
export async function measureRiders(settings: Settings): Promise<Report> {
  const scene = SCENES.riders();
  const contenders = riderContenders();
  if (settings.summary) return measureScene([contenders[2], contenders[4]], scene, settings);
  const timings = await checkAndTime(contenders, scene, settings.rounds);
  const rows = timings.map((timing, index) => [
    labelOf(contenders[index]),
    timing.median.toFixed(2),
    `${timing.min.toFixed(2)}-${timing.max.toFixed(2)}`,
    ...timings.slice(-2).map((peer) => `${timesFaster(timing, peer).toFixed(2)}x`),
  ]);
  const table = formatTable(['contender', 'µs', 'min-max', 'vs Jolt', 'vs Jolt with inner bodies'], rows);
  return { text: `${scene.summary}, which Jolt moves; all on its SIMD build\n\n${table}` };
}

export async function measureStatics(rounds: number): Promise<string> {
  const match = SCENES.match();
  const walkers = match.walkers.map((walker) => ({ ...walker, inputAt: () => ({ x: 0, y: 0, jump: false }) }));
  const blocks = Array.from(
    { length: BLOCK_ROWS * BLOCK_ROWS },
    (_, index): Triple => [3 * (index % BLOCK_ROWS) - 150, 3 * Math.floor(index / BLOCK_ROWS) - 150, -10],
  );
  const contenders = [[], blocks].map((some) => surefootOnJolt('simd', { proxies: 'apart', blocks: some }));
  const timings = await checkAndTime(contenders, { ...match, walkers, timedTicks: LONG_TAPE_TICKS }, rounds);
  const perTick = (microseconds: number): string => (microseconds * walkers.length).toFixed(1);
  const rows = timings.map(({ median, min, max }, index) => [
    labelOf(contenders[index]),
    perTick(median),
    `${perTick(min)}-${perTick(max)}`,
  ]);
  const table = formatTable(['contender', 'µs a tick', 'min-max'], rows);
  return `jolt-statics: 8 characters stand on 16 decks that Jolt moves, above a field of static bodies\n\n${table}`;
}
