import { DifferentJobsError } from '../same-job.js';
import { formatTable } from '../table.js';
import { LocalMatch, TICK_RATE } from './local-match.js';
import { kibibytes, settledMemory } from './usage.js';

const MINUTES = 60;
const REPORT_MINUTES = 10;
/** Bytes. Compiled code and the sizes of buffers wander by less; a leak of 6 bytes a tick is more. */
const ALLOWED_GROWTH = 1_048_576;

export async function measureLongMatch(): Promise<string> {
  const match = await LocalMatch.create(2);
  const recorder = match.host.world.record({ rollback_ticks: 0 });
  const [predicting] = [await match.add({}), await match.add({ mode: 'lockstep' })];
  const rows: string[][] = [];
  const readings: number[] = [];
  let replayBytes = 0;
  for (let minute = 1; minute <= MINUTES; minute++) {
    const visitor = await match.add({ mode: 'lockstep' });
    for (let tick = 1; tick <= 60 * TICK_RATE; tick++) {
      match.frame();
      if (tick % TICK_RATE === 0) replayBytes += recorder.take().length;
    }
    visitor.client.close();
    match.members.pop();
    if (minute % REPORT_MINUTES !== 0) continue;
    const { live } = await settledMemory();
    readings.push(live);
    rows.push([String(minute), String(predicting.client.confirmed_tick), kibibytes(live), kibibytes(replayBytes)]);
  }
  const table = formatTable(['minute', 'confirmed tick', 'KiB in use', 'KiB of replay'], rows);
  if (predicting.client.status !== 'playing' || readings[readings.length - 1] - readings[0] > ALLOWED_GROWTH)
    throw new DifferentJobsError([`the match did not last, or its memory grew:\n${table}`]);
  return `long-match: a recording host, a client of each mode, and a new visitor every minute\n\n${table}`;
}
