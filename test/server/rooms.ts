// A Colyseus server in the test's own process, for each suite that imports this.
import { matchMaker, Server } from '@colyseus/core';
import { Client } from '@colyseus/sdk';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { define_room, type MatchRoom, type RoomOptions } from 'surefoot/colyseus';
import { afterAll, onTestFinished } from 'vitest';
import { createArena, type Shot } from '../net/arena.js';
import { Bot } from './bot.js';
import { freePort, temporaryFolder } from './processes.js';

export type RoomClass = new () => MatchRoom<Shot>;

export const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
const port = await freePort();
await server.listen(port, '127.0.0.1');
afterAll(() => server.gracefullyShutdown(false));

export const url = `ws://127.0.0.1:${port}`;
let kinds = 0;

/** Defines a kind of room for one test. */
export function define<Identity>(
  options: Partial<RoomOptions<Shot, Identity>> = {},
  extend = (base: RoomClass): RoomClass => base,
) {
  const name = `arena${++kinds}`;
  const replays = temporaryFolder();
  const leaves: [number, string | undefined][] = [];
  const errors: unknown[] = [];
  const room = define_room<Shot, Identity>({
    create_game: () => createArena(),
    replay_folder: replays,
    on_leave: (player, error) => leaves.push([player, error?.code]),
    on_error: (error) => errors.push(error),
    ...options,
  });
  server.define(name, extend(room));
  onTestFinished(async () => void (await Promise.all(matchMaker.disconnectAll())));
  const add = async (sdk = new Client(url), joining = {}): Promise<Bot> =>
    new Bot(await sdk.joinOrCreate(name, joining), await createArena());
  return { name, replays, leaves, errors, add };
}

export function roomOf({ room }: Bot): MatchRoom<Shot> {
  return matchMaker.getLocalRoomById(room.roomId) as MatchRoom<Shot>;
}
