import { SurefootError } from 'surefoot';
import { verify_match } from 'surefoot/net';
import { loadCourse } from '../rules/course.js';
import { createRace, RACE_TICKS, TICKS_PER_SECOND } from '../rules/game.js';

/** A time in ticks, or why the run has none. */
export type Ruling = { time: number } | { reason: string };

/** A whole race, and some time for the countdown. */
const MAX_TICKS = RACE_TICKS + 10 * TICKS_PER_SECOND;

/** A run holds only input. Its time comes from playing that input here, by our own rules. */
export async function verifyRun({ run, courseFile }: { run: Uint8Array; courseFile: Uint8Array }): Promise<Ruling> {
  try {
    const create = async () => createRace(await loadCourse(courseFile));
    const { events, mismatch } = await verify_match(run, create, { max_players: 1, max_ticks: MAX_TICKS });
    if (mismatch) return { reason: `From tick ${mismatch.tick}, the run is not what its input gives by the rules.` };
    const finish = events.find((event) => event.type === 'finished');
    return finish ? { time: finish.time } : { reason: 'The run does not reach the finish.' };
  } catch (error) {
    if (error instanceof SurefootError) return { reason: error.message };
    throw error;
  }
}
