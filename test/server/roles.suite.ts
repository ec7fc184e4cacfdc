import { matchMaker, type Client as Socket } from '@colyseus/core';
import { Client } from '@colyseus/sdk';
import { open_room } from 'surefoot/colyseus/client';
import type { LocalPeer } from 'surefoot/net';
import { expect, test, vi } from 'vitest';
import { CHANNEL } from '../../src/colyseus/channel.js';
import { type Arena, createArena, wander } from '../net/arena.js';
import { inputsPacket } from '../net/packets.js';
import { Bot, expectSameEnd, play } from './bot.js';
import { until } from './processes.js';
import { define, roomOf, url } from './rooms.js';

async function watch({ room }: Bot, game?: Arena): Promise<Bot> {
  const opened = await open_room(new Client(url), room.roomId, { method: 'join_by_id', spectator: true });
  return new Bot(opened, game ?? (await createArena()));
}

test('a bot, a player and a spectator share commands and buttons, and end on the same hash', async () => {
  const create_game = async (): Promise<Arena> =>
    Object.assign<Arena, Partial<Arena>>(await createArena(), {
      buttons: ['dash'],
      on_command: ([total], emit) => emit({ type: 'shot', player: 0, total }),
      before_step(players, emit) {
        for (const { id, input, previous } of players)
          if (input.buttons.dash && !previous.buttons.dash) emit({ type: 'shot', player: id, total: 0 });
      },
    });
  let isDue = false;
  const { name, replays, leaves, errors } = define({
    create_game,
    max_spectators: 1,
    on_start: ({ host }) => host.join({ local: true, before_input: (tick, bot) => bot.set_input(wander(1, 9)(tick)) }),
    before_input(_, { host }) {
      if (isDue) host.command(Uint8Array.of(7));
      isDue = false;
    },
  });
  const player = new Bot(await open_room(new Client(url), name), await create_game());
  const spectator = await watch(player, await create_game());
  await play([player, spectator], 5);
  isDue = true;
  for (let tap = 0; tap < 30; tap++)
    for (const { client } of [player, spectator]) client.set_input({ buttons: { dash: tap % 2 === 0 } });
  const room = roomOf(player);
  spectator.room.sendBytes(CHANNEL, inputsPacket(room.host.world.tick, 60, [0, 0, 0, 0, 0, 0, 0, 1, 1, 0]));
  const countShots = ({ confirmed }: Bot, who: number): number =>
    confirmed.filter((event) => event.type === 'shot' && 'player' in event && event.player === who).length;
  await until('every press has come', () => countShots(spectator, 2) >= 15);
  await play([player, spectator], 30);
  expect([player, spectator].map(({ room: { sessionId } }) => room.get_player(sessionId))).toEqual([2, undefined]);
  expect([room.get_session_id(0), room.get_session_id(1)]).toEqual([undefined, undefined]);
  room.host.close();
  await expectSameEnd([player, spectator], replays, create_game);
  for (const bot of [player, spectator]) expect([0, 1, 2].map((who) => countShots(bot, who))).toEqual([1, 0, 15]);
  expect([leaves.map(([who]) => who).sort(), errors]).toEqual([[1, 2], []]);
});

test('a room takes no spectators unless it says so', async () => {
  const { add, errors } = define();
  const player = await add();
  await expect(watch(player)).rejects.toMatchObject({
    code: 'join_refused',
    message: 'This room takes no spectators.',
  });
  await expect(add(undefined, { spectator: 'yes' })).rejects.toThrow(/true or false/);
  await play([player], 5);
  expect([player.client.players.length, errors]).toEqual([1, []]);
});

test('one whom authenticate lets in only to watch cannot play, whatever a subclass passes on', async () => {
  const player_data = vi.fn(() => new Uint8Array());
  const { add } = define(
    { max_spectators: 1, player_data, authenticate: ({ token, options }) => token === 'good' || !!options.spectator },
    (base) =>
      class extends base {
        onJoin(client: Socket) {
          super.onJoin?.(client, {});
        }
      },
  );
  await expect(add()).rejects.toThrow(/credentials/);
  const spectator = await add(undefined, { spectator: true });
  await play([spectator], 5);
  expect([spectator.client.is_spectator, roomOf(spectator).host.players, player_data.mock.calls]).toEqual([
    true,
    [],
    [],
  ]);
});

test('a room whose seats are taken sends players elsewhere, and takes spectators up to its limit', async () => {
  const { add, name } = define({ max_players: 2, max_spectators: 2 });
  const players = await Promise.all([add(), add(), add()]);
  const together = players.filter((bot) => roomOf(bot).clients.length === 2);
  expect(together).toHaveLength(2);
  const [{ room }] = together;
  await expect(new Client(url).joinById(room.roomId)).rejects.toThrow(/already full/);
  const spectators = [await watch(together[0]), await watch(together[0])];
  await expect(watch(together[0])).rejects.toMatchObject({ code: 'join_refused' });
  await play([...together, ...spectators], 5);

  together[1].client.close();
  const isOffered = async () => (await matchMaker.query({ name, private: false, locked: false })).length === 2;
  await vi.waitUntil(isOffered, 60_000);
  await expect(watch(together[0])).rejects.toThrow(/already full/);
  const next = new Bot(await new Client(url).joinById(room.roomId), await createArena());
  spectators[0].cut();
  await play([next, ...spectators], 30);
  expect([next.client.player, spectators[0].client.is_spectator]).toEqual([3, true]);
});

test('a bot holds a seat until it is kicked, and cannot take one that is reserved', async () => {
  const bots: LocalPeer[] = [];
  const { add, leaves, name } = define({
    max_players: 2,
    on_start: ({ host }) => bots.push(host.join({ local: true })),
  });
  const [first, second] = [await add(), await add()];
  expect([first.room.roomId === second.room.roomId, bots.length]).toEqual([false, 2]);
  const room = roomOf(first);
  room.kick(bots[0].player);
  room.seatReservationTimeout = 1;
  await matchMaker.joinById(room.roomId);
  expect(() => room.host.join({ local: true })).toThrow(/max_players is 2/);
  // Nobody comes for the seat.
  await vi.waitUntil(async () => (await matchMaker.query({ name, private: false, locked: false })).length > 0, 60_000);
  expect([(await add()).room.roomId, leaves]).toEqual([room.roomId, [[1, 'kicked']]]);
});

test('a room that was made private stays so when a seat comes free', async () => {
  const { add, name } = define({ max_players: 2, max_spectators: 1 });
  const [stayer, leaver] = [await add(), await add()];
  await play([stayer, leaver], 1);
  await roomOf(stayer).setPrivate();
  leaver.client.close();
  await until('the player has gone', () => stayer.client.players.length === 1);
  expect(await matchMaker.query({ name })).toMatchObject([{ private: true }]);
  await roomOf(stayer).setPrivate(false);
  expect((await add()).room.roomId).toBe(stayer.room.roomId);
});

test('a spectator who floods is dropped, and no player is told of', async () => {
  const { add, leaves } = define({ max_spectators: 1 });
  const player = await add();
  const spectator = await watch(player);
  await play([player, spectator], 1);
  for (let count = 0; count < 5000; count++) spectator.room.ping(() => {});
  await until('it is dropped', () => spectator.client.status === 'closed' && roomOf(player).clients.length === 1);
  await play([player, await watch(player)], 5);
  expect([spectator.client.error?.code, leaves]).toEqual(['flooding', []]);
});

test('an error of on_start turns the client away, and stays on the server', async () => {
  const failure = new Error('no brain for the bot');
  const { add, errors } = define({ on_start: () => Promise.reject(failure) });
  await expect(add()).rejects.toThrow(/^The server could not start a match\.$/);
  expect(errors).toEqual([failure]);
});

test('a room disposes of its game once, after its replays', async () => {
  const calls: string[] = [];
  const { add } = define({
    create_game: async () => Object.assign(await createArena(), { dispose: () => calls.push('dispose') }),
    on_match_replay: () => calls.push('replay'),
  });
  await roomOf(await add()).disconnect();
  expect(calls).toEqual(['replay', 'dispose']);
});
