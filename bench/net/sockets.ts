import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@colyseus/sdk';
import { join_room } from 'surefoot/colyseus';
import { createGame, ROOM_NAME } from '../../examples/server/game.js';
import { DifferentJobsError } from '../same-job.js';
import { formatTable } from '../table.js';
import { type Member, makeBot, PLAYERS, TICK_RATE } from './local-match.js';
import { kibibytes } from './usage.js';

/** Their clients, which each run the game too, must fit one other core. */
const ROOMS = 16;
const WARM_UP_SECONDS = 4;
const TIMED_SECONDS = 4;

async function measure(interval: number, folder: string): Promise<string[]> {
  const server = fork(new URL('./socket-server.ts', import.meta.url), [folder, String(interval)]);
  const exit = once(server, 'exit');
  const gone = exit.then(() => Promise.reject(new Error('The server has stopped.')));
  const answer = async (): Promise<number> => (await Promise.race([once(server, 'message'), gone]))[0];
  const ask = (question: 'cpu' | 'memory'): Promise<number> => {
    server.send(question);
    return answer();
  };
  const members: Omit<Member, 'peer'>[] = [];
  let last = performance.now();
  const timer = setInterval(() => {
    const now = performance.now();
    for (const { client, bot } of members) client.advance((now - last) / 1000, bot);
    last = now;
  }, 1000 / TICK_RATE);
  const meanTick = (): number => members.reduce((sum, { client }) => sum + client.confirmed_tick, 0) / members.length;
  try {
    const sdk = new Client(`ws://127.0.0.1:${await answer()}`);
    const fill = async (rooms: number): Promise<number> => {
      while (members.length < rooms * PLAYERS) {
        const game = await createGame();
        const client = join_room(await sdk.joinOrCreate(ROOM_NAME), game, {
          mode: 'lockstep',
          send_interval_ticks: interval,
        });
        members.push({ client, bot: makeBot(client, members.length + 1) });
      }
      await sleep(500 * WARM_UP_SECONDS);
      return ask('memory');
    };
    // The first rooms also pay for the code that all share.
    const halfMemory = await fill(ROOMS / 2);
    const memory = (await fill(ROOMS)) - halfMemory;
    const [cpu, tick, start] = [await ask('cpu'), meanTick(), performance.now()];
    await sleep(1000 * TIMED_SECONDS);
    const [spent, ticks, seconds] = [(await ask('cpu')) - cpu, meanTick() - tick, (performance.now() - start) / 1000];
    if (members.some(({ client }) => !client.character || client.status !== 'playing'))
      throw new DifferentJobsError(['a client did not stay in its match']);
    const rooms = Math.floor((ROOMS * ticks) / TICK_RATE / spent);
    const figures = [(ticks / seconds).toFixed(1), ((100 * spent) / seconds).toFixed(0), String(rooms)];
    return [String(TICK_RATE / interval), ...figures, kibibytes(memory / (ROOMS / 2))];
  } finally {
    clearInterval(timer);
    if (server.connected) server.disconnect();
    await exit;
  }
}

export async function measureSockets(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'surefoot-bench-'));
  try {
    const rows = [await measure(1, folder), await measure(3, folder)];
    const header = ['packets a second', 'ticks a second', '% of a core', 'rooms a core', 'KiB a room'];
    const title = `sockets: ${ROOMS} Colyseus rooms of ${PLAYERS} WebSocket clients, with replays; rooms a core is scaled from their load`;
    return `${title}\n\n${formatTable(header, rows)}`;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
