import type { Contender } from './contender.js';
import { observe } from './observe.js';
import { DifferentJobsError } from './same-job.js';
import type { Scene } from './scene.js';
import { recordTape } from './tape.js';

/** Share of all characters. Surefoot flies off a ledge that the others roll round, and may come back from. */
const FALLS_TOLERANCE = 0.075;

export interface Survivors {
  /** With only the characters that stayed on the level for every contender. */
  scene: Scene;
  /** How many left it, for each contender. */
  falls: { name: string; count: number }[];
}

/**
 * Free fall is cheap for everyone, so whoever leaves the level for any contender is taken out for all. Characters do
 * not meet, so the rest go the same way without them.
 */
export async function dropFallers(contenders: readonly Contender[], scene: Scene): Promise<Survivors> {
  const tape = recordTape(scene);
  const fallers = new Set<number>();
  const falls: Survivors['falls'] = [];
  for (const contender of contenders) {
    const { fallenWalkers } = await observe(contender, scene, tape);
    for (const walker of fallenWalkers) fallers.add(walker);
    falls.push({ name: contender.name, count: fallenWalkers.length });
  }
  const counts = falls.map(({ count }) => count);
  const areUnlike = Math.max(...counts) - Math.min(...counts) > FALLS_TOLERANCE * scene.walkers.length;
  if (areUnlike || fallers.size === scene.walkers.length)
    throw new DifferentJobsError([`falls, of ${scene.walkers.length} characters: ${describeFalls(falls)}`]);
  return { scene: { ...scene, walkers: scene.walkers.filter((_, walker) => !fallers.has(walker)) }, falls };
}

export function describeFalls(falls: Survivors['falls']): string {
  return falls.map(({ name, count }) => `${count} for ${name}`).join(', ');
}
