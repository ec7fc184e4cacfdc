import type { Contender } from './contender.js';
import { jolt } from './contenders/jolt.js';
import { surefoot } from './contenders/surefoot.js';
import type { SceneSettings } from './measure-scene.js';
import { observe } from './observe.js';
import { forEachOverlap } from './overlaps.js';
import { DifferentJobsError } from './same-job.js';
import { CHARACTER, type Scene, TICK_SECONDS, type Triple, type Walker } from './scene.js';
import { CENTER_HEIGHT, JUMP_PERIOD_TICKS, walkInCircles } from './scenes.js';
import { formatTable } from './table.js';
import { recordTape } from './tape.js';
import { timeInTurns } from './timing.js';

/** Metres between characters at the start. Their circles are 5 m across, so they meet all the time. */
const SPACING = 1.5;
export const SIZES: readonly number[] = [100, 1000, 10_000];
/** Jolt would take minutes for more. */
const MOST_FOR_JOLT = 1000;
/** A crowd that has jammed is cheap to move, so all must cover this share of the way that they would go alone. */
const LEAST_PROGRESS = 0.4;

/** Characters that walk in circles and jump, spaced evenly on one floor. */
export function walkersOnFloor(count: number, spacing: number): Scene {
  const columns = Math.ceil(Math.sqrt(count));
  const halfSize = (columns * spacing) / 2 + 20;
  const script = walkInCircles(1.5);
  const walkers = Array.from({ length: count }, (_, index): Walker => {
    const [x, y] = [index % columns, Math.floor(index / columns)].map((place) => (place - columns / 2) * spacing);
    return { start: [x, y, CENTER_HEIGHT + 0.05], inputAt: (tick) => script(index, tick) };
  });
  return {
    summary: `${count} characters`,
    decks: [{ halfExtents: [halfSize, halfSize, 1], poseAt: () => [0, 0, -1, 0, 0, 0, 1] }],
    walkers,
    timedTicks: JUMP_PERIOD_TICKS,
    positionTolerance: Infinity,
  };
}

export function crowdOf(count: number): Scene {
  return { ...walkersOnFloor(count, SPACING), isCrowd: true };
}

/** In metres. */
function deepestOverlap(positions: readonly Triple[]): number {
  let deepest = 0;
  forEachOverlap(positions, (_first, _second, depth) => (deepest = Math.max(deepest, depth)));
  return deepest;
}

async function measureSize(count: number, rounds: number): Promise<string[][]> {
  const scene = crowdOf(count);
  const tape = recordTape(scene);
  const contenders: Contender[] = [surefoot];
  if (count <= MOST_FOR_JOLT) contenders.push(jolt('simd', { restWithoutGravity: true, blocking: 'bodies' }));
  const timings = await timeInTurns(contenders, scene, tape, rounds);
  const rows: string[][] = [];
  for (const [index, contender] of contenders.entries()) {
    const { fallen, metresWalked, finalPositions } = await observe(contender, scene, tape);
    const progress = metresWalked / (CHARACTER.walkSpeed * scene.timedTicks * TICK_SECONDS);
    if (fallen > 0 || !(progress >= LEAST_PROGRESS))
      throw new DifferentJobsError([
        `${contender.name} had ${fallen} of ${count} fall, and went ${progress} of the way`,
      ]);
    rows.push([
      `${contender.name}, ${count} characters`,
      timings[index].median.toFixed(2),
      timings.length > 1 ? `${(timings[1].median / timings[index].median).toFixed(2)}x` : '',
      `${metresWalked.toFixed(2)} m`,
      `${(1000 * deepestOverlap(finalPositions)).toFixed(2)} mm`,
    ]);
  }
  return rows;
}

export async function printCrowd({ rounds }: SceneSettings): Promise<void> {
  console.log(`crowd: characters ${SPACING} m apart walk in circles, jump, and block each other\n`);
  const rows: string[][] = [];
  for (const count of SIZES) rows.push(...(await measureSize(count, rounds)));
  console.log(formatTable(['contender', 'µs', 'vs Jolt', 'walked', 'deepest at the end'], rows));
}
