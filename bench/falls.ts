import { outcomeOf } from './observe.js';
import { DifferentJobsError, type LabelledOutcome } from './same-job.js';
import type { Scene } from './scene.js';

/** Share of all characters. Surefoot flies off a ledge that the others roll round, and may come back from. */
const FALLS_TOLERANCE = 0.075;

export function without<Each>(list: readonly Each[], indices: readonly number[]): Each[] {
  return list.filter((_, index) => !indices.includes(index));
}

/**
 * Free fall is cheap for everyone, so whoever leaves the level for any contender is taken out for all. Characters
 * must not meet, so that the rest go the same way without them.
 */
export function dropFallers(
  outcomes: readonly LabelledOutcome[],
  { walkers, timedTicks }: Scene,
): { fallers: number[]; outcomes: LabelledOutcome[] } {
  const fallers = [...walkers.keys()].filter((walker) => outcomes.some(({ tracks }) => tracks[walker].hasFallen));
  const counts = outcomes.map(({ fallen }) => fallen);
  const areUnlike = Math.max(...counts) - Math.min(...counts) > FALLS_TOLERANCE * walkers.length;
  if (areUnlike || fallers.length === walkers.length) {
    const falls = outcomes.map(({ label, fallen }) => `${fallen} for ${label}`).join(', ');
    throw new DifferentJobsError([`falls, of ${walkers.length} characters: ${falls}`]);
  }
  return {
    fallers,
    outcomes: outcomes.map((each) => ({ ...each, ...outcomeOf(without(each.tracks, fallers), timedTicks) })),
  };
}
