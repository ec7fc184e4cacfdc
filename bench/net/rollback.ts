import { DifferentJobsError } from '../same-job.js';
import { formatTable } from '../table.js';
import { LocalMatch, PLAYERS, TICK } from './local-match.js';

const DEPTH = 8;
const WARM_UP_FRAMES = 1500;
const FRAMES = 3000;

export async function measureRollback(): Promise<string> {
  const match = await LocalMatch.create(DEPTH / 2);
  const timed = await match.add({ input_delay_ticks: 1 });
  // One player changes its input on every tick, so every guess is wrong.
  const others = [await match.add({ mode: 'lockstep' }, 1)];
  while (others.length < PLAYERS - 1) others.push(await match.add({ mode: 'lockstep' }));
  const samples: number[] = [];
  for (let frame = 0; frame < WARM_UP_FRAMES + FRAMES; frame++) {
    match.advanceHost();
    for (const { client, bot } of others) client.advance(TICK, bot);
    const start = performance.now();
    const { rolled_back } = timed.client.advance(TICK, timed.bot);
    const microseconds = 1000 * (performance.now() - start);
    if (frame < WARM_UP_FRAMES) continue;
    if (rolled_back !== DEPTH) throw new DifferentJobsError([`a frame undid ${rolled_back} ticks, not ${DEPTH}`]);
    samples.push(microseconds);
  }
  samples.sort((a, b) => a - b);
  const row = [0.5, 0.99].map((share) => samples[Math.floor(share * FRAMES)].toFixed(0));
  const title = `rollback: a client's whole frame that undoes ${DEPTH} ticks of ${PLAYERS} players, redoes them and adds one`;
  return `${title}\n\n${formatTable(['µs of wall time', 'median', '99th percentile'], [['advance', ...row]])}`;
}
