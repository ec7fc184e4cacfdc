// The clients' process of the sockets benchmark, which starts the server. Its arguments are a built checkout, whose
// server, client and game it runs, a folder for replays and the send interval.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Client } from '@colyseus/sdk';
import { type Member, makeBot, PLAYERS, TICK_RATE } from './local-match.js';
import { type Load, ROOMS } from './sockets.js';

const WARM_UP_SECONDS = 3;
const TIMED_SECONDS = 3;

const [checkout, folder, interval] = process.argv.slice(2);
const urlOf = (path: string): string => pathToFileURL(join(checkout, path)).href;
const server = fork(join(checkout, 'bench/net/socket-server.ts'), [folder, interval]);
const exit = once(server, 'exit');
const gone = exit.then(() => Promise.reject(new Error('The server has stopped.')));
const answer = async (): Promise<number> => (await Promise.race([once(server, 'message'), gone]))[0];
const port = answer();

function ask(question: 'cpu' | 'memory'): Promise<number> {
  server.send(question);
  return answer();
}

const { join_room }: typeof import('surefoot/colyseus') = await import(urlOf('dist/colyseus/index.js'));
const { createGame, ROOM_NAME }: typeof import('../../examples/server/game.js') = await import(
  urlOf('examples/server/game.ts')
);
const sdk = new Client(`ws://127.0.0.1:${await port}`);
const members: Omit<Member, 'peer'>[] = [];
const meanTick = (): number => members.reduce((sum, { client }) => sum + client.confirmed_tick, 0) / members.length;

/** Returns the server's memory. */
async function fill(rooms: number): Promise<number> {
  while (members.length < rooms * PLAYERS) {
    const game = await createGame();
    // A client's mode changes nothing of what it sends or is sent, and in lockstep more of them fit one core.
    const options = { mode: 'lockstep', send_interval_ticks: Number(interval) } as const;
    const client = join_room(await sdk.joinOrCreate(ROOM_NAME), game, options);
    members.push({ client, bot: makeBot(client, members.length + 1) });
  }
  await sleep(250 * WARM_UP_SECONDS);
  return ask('memory');
}

const start = performance.now();
let last = start;
let timer: NodeJS.Timeout | undefined;
/** Frames come as a display's do. `setInterval` would round their length to whole milliseconds. */
function frame(): void {
  const now = performance.now();
  for (const { client, bot } of members) client.advance((now - last) / 1000, bot);
  last = now;
  const period = 1000 / TICK_RATE;
  timer = setTimeout(frame, Math.ceil(period - ((performance.now() - start) % period)));
}
frame();

// The first rooms also pay for the code that all share.
const halfMemory = await fill(ROOMS / 2);
const bytes = ((await fill(ROOMS)) - halfMemory) / (ROOMS / 2);
await sleep(500 * WARM_UP_SECONDS);
const [cpu, tick, time] = [await ask('cpu'), meanTick(), performance.now()];
await sleep(1000 * TIMED_SECONDS);
const load: Load = {
  cpuSeconds: (await ask('cpu')) - cpu,
  ticks: meanTick() - tick,
  seconds: (performance.now() - time) / 1000,
  bytes,
  isWhole: members.every(({ client }) => client.character && client.status === 'playing'),
};
clearTimeout(timer);
process.send?.(load);
server.disconnect();
await exit;
process.exit();
