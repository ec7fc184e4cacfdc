import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../scripts/root.js';
import type { Report } from '../figures.js';
import type { Settings } from '../runner.js';
import { DifferentJobsError } from '../same-job.js';
import { formatTable } from '../table.js';
import { PLAYERS, TICK_RATE } from './local-match.js';
import { kibibytes } from './usage.js';

/** Their clients, which each run the game too, must fit one other core. */
export const ROOMS = 12;

/** What a server spent while its clients played. */
export interface Load {
  cpuSeconds: number;
  /** Of each room. */
  ticks: number;
  seconds: number;
  /** For each room. */
  bytes: number;
  /** Whether every client stayed in its match. */
  isWhole: boolean;
}

async function measure(checkout: string, interval: number): Promise<Load> {
  const folder = mkdtempSync(join(tmpdir(), 'surefoot-bench-'));
  try {
    const clients = fork(new URL('./socket-clients.ts', import.meta.url), [checkout, folder, String(interval)]);
    let load: Load | undefined;
    clients.on('message', (message: Load) => (load = message));
    await once(clients, 'close');
    if (!load?.isWhole) throw new DifferentJobsError(['a client did not stay in its match']);
    return load;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Times this checkout with its defaults, and then the other one, or else this one with a longer send interval. */
export async function measureSockets({ against }: Settings): Promise<Report> {
  const loads: [string, Load][] = [
    ['Surefoot', await measure(ROOT, 1)],
    against ? ['The other checkout', await measure(against, 1)] : ['A send interval of 3', await measure(ROOT, 3)],
  ];
  const times = loads.map(([label, load]): [string, number] => [label, (1e6 * load.cpuSeconds) / (ROOMS * load.ticks)]);
  const rows = loads.map(([label, { cpuSeconds, ticks, seconds, bytes }], index) => [
    label,
    (ticks / seconds).toFixed(1),
    ((100 * cpuSeconds) / seconds).toFixed(0),
    times[index][1].toFixed(0),
    String(Math.floor(1e6 / TICK_RATE / times[index][1])),
    kibibytes(bytes),
  ]);
  const header = ['server', 'ticks a second', '% of a core', 'µs a room-tick', 'rooms a core', 'KiB a room'];
  const title = `${ROOMS} Colyseus rooms of ${PLAYERS} WebSocket clients, with replays; rooms a core is scaled from their load`;
  return {
    text: `${title}\n\n${formatTable(header, rows)}`,
    figures: { times, ratio: times[1][1] / times[0][1], plan: { fallers: [], rivals: [] } },
  };
}
