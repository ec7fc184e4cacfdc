// Whatever a hook throws, no event is lost, nothing is left open, and nothing of the error's text reaches a client.
// test/net/hooks.test.ts has the rows of a host and a client.
import { readdirSync } from 'node:fs';
import { extname } from 'node:path';
import { definePlugins, logger, matchMaker, RoomPlugin, ServerError } from '@colyseus/core';
import { Client, type Room } from '@colyseus/sdk';
import { WebSocketClient } from '@colyseus/ws-transport';
import type { RoomOptions } from 'surefoot/colyseus';
import { expect, onTestFinished, test, vi } from 'vitest';
import { type Arena, createArena, type Shot } from '../net/arena.js';
import { FAULTS, SECRET } from '../net/faults.js';
import { Bot, expectSameEnd, play } from './bot.js';
import { until } from './processes.js';
import { define, type RoomClass, roomOf, url } from './rooms.js';

type Fail = () => never;
type Options = Partial<RoomOptions<Shot>>;

interface Row {
  hook: string;
  options?(fail: Fail): Options;
  extend?(fail: Fail): (base: RoomClass) => RoomClass;
  /** Brings the hook about, once a client plays. */
  act?(bot: Bot, fail: Fail): unknown;
  /** What a client who is turned away is told. */
  refusal?: string;
}

const NO_MATCH = 'The server could not start a match.';
const NO_SEAT = 'The server could not seat the player.';

const option = (hook: string, more: Partial<Row> = {}): Row => ({
  hook,
  options: (fail) => ({ [hook]: fail }),
  ...more,
});
/** A subclass's method that fails before it calls `super`. */
const method = (hook: string, more: Partial<Row> = {}): Row => ({
  hook,
  extend: (fail) => (base) => {
    class Subclass extends base {}
    Object.assign(Subclass.prototype, { [hook]: fail });
    return Subclass;
  },
  ...more,
});
const handler = (hook: string, act: (room: Room) => unknown): Row => ({
  hook,
  extend: (fail) => (base) =>
    class extends base {
      messages = { chat: fail };
    },
  act: ({ room }) => act(room),
});
const cut = (bot: Bot): void => bot.cut();

const HOOKS: Row[] = [
  option('authenticate', { refusal: 'The server could not check these credentials.' }),
  option('create_game', { refusal: NO_MATCH }),
  option('player_data', { refusal: NO_SEAT }),
  option('on_events'),
  option('on_leave', { act: ({ client }) => client.close() }),
  option('on_desync', { act: ({ client }) => client.world.add_body({ shape: { type: 'sphere', radius: 1 } }) }),
  option('on_replay', { act: ({ client }) => client.close() }),
  option('on_match_replay', { act: ({ client }) => client.close() }),
  option('before_input'),
  method('onCreate', { refusal: NO_MATCH }),
  method('onAuth', { refusal: NO_SEAT }),
  method('onJoin', { refusal: NO_SEAT }),
  method('onDrop', { act: cut }),
  method('onReconnect', { act: cut }),
  method('onLeave', { act: ({ client }) => client.close() }),
  method('onDispose', { act: ({ client }) => client.close() }),
  method('onBeforePatch'),
  {
    hook: 'an onJoin that is a field',
    extend: (fail) => (base) =>
      class extends base {
        onJoin = fail;
      },
    refusal: NO_SEAT,
  },
  {
    hook: "a plugin's onJoin",
    extend(fail) {
      const plugin = new (class extends RoomPlugin {
        onJoin = fail;
      })();
      return (base) =>
        class extends base {
          plugins = definePlugins({ plugin });
        };
    },
    refusal: NO_SEAT,
  },
  handler('a handler of a message', (room) => room.send('chat')),
  handler('a handler of a request', (room) => expect(room.request('chat')).rejects.toThrow()),
  {
    hook: "a socket's close",
    act(bot, fail) {
      Object.assign(roomOf(bot).clients[0].ref, { close: fail });
      roomOf(bot).kick(1);
    },
  },
];
const ROWS = HOOKS.flatMap((row) =>
  Object.entries(FAULTS)
    // A socket's close returns nothing.
    .filter(([fault]) => fault === 'throws' || row.hook !== "a socket's close")
    .map(([fault, raise]) => ({ ...row, fault, raise })),
);

/** All that the server sends over sockets from now on. */
function listen(): string[] {
  const heard: string[] = [];
  const { raw } = WebSocketClient.prototype;
  const spy = vi.spyOn(WebSocketClient.prototype, 'raw').mockImplementation(function (this: unknown, data, ...rest) {
    heard.push(Buffer.from(data).toString('latin1'));
    raw.call(this, data, ...rest);
  });
  onTestFinished(() => spy.mockRestore());
  return heard;
}

const isDisposed = ({ world }: Arena): boolean => {
  try {
    return !world.hash();
  } catch {
    return true;
  }
};

test.each(ROWS)('$hook $fault', async ({ options, extend, act, refusal, raise }) => {
  const logged = vi.spyOn(logger, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const heard = listen();
  const failure = new Error(SECRET);
  const fail = (): never => raise(failure);
  const reported: unknown[] = [];
  const games: Arena[] = [];
  const { name, replays } = define(
    {
      create_game: async () => games[games.push(await createArena()) - 1],
      // It fails as well, in the same way.
      on_error(error) {
        reported.push(error);
        return raise(new Error('no log'));
      },
      ...options?.(fail),
    },
    extend?.(fail),
  );

  const joining = new Client(url).create(name);
  if (refusal) await expect(joining).rejects.toMatchObject({ message: refusal });
  else {
    const bot = new Bot(await joining, await createArena(), { mode: 'lockstep' });
    await play([bot], 2);
    await act?.(bot, fail);
    await until('the error is reported', () => reported.includes(failure));
    await Promise.all(matchMaker.disconnectAll());
    await until('the client has closed', () => bot.client.status === 'closed' && !bot.room.connection.isOpen);
  }
  await until('the worlds are disposed of', () => games.every(isDisposed));
  expect(await matchMaker.query({ name })).toEqual([]);
  expect(readdirSync(replays).map(extname).sort()).toEqual(games.flatMap(() => ['.match', '.replay']));
  expect(reported).toContain(failure);
  expect(logged.mock.calls).toContainEqual([expect.any(String), failure, new Error('no log')]);
  expect(heard.join()).not.toContain(SECRET);
});

test("the SDK's leave throws, and the socket is closed all the same", async () => {
  const { name, leaves } = define();
  const reported: unknown[] = [];
  const bot = new Bot(await new Client(url).create(name), await createArena(), { on_error: (e) => reported.push(e) });
  await play([bot], 2);
  bot.room.leave = () => FAULTS.rejects('no way out');
  const close = vi.spyOn(bot.room.connection, 'close');
  bot.client.close();
  await until('the player has left', () => leaves.length > 0);
  expect([reported, close.mock.calls.length]).toEqual([['no way out'], 1]);
});

test('when the game throws, the events of the ticks before it are told', async () => {
  const game = await createArena();
  const ticks: number[] = [];
  const { name, errors } = define({
    create_game: () => game,
    on_events: (events) => ticks.push(...events.map(({ tick }) => tick)),
  });
  await new Client(url).create(name);
  const last = game.world.tick + 3;
  game.after_step = (_events, _players, emit) =>
    game.world.tick > last ? FAULTS.throws(SECRET) : emit({ type: 'shot', player: 0, total: 0 });
  // The room's next call of `advance` has all four ticks to take.
  const now = performance.now.bind(performance);
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => now() + 200);
  onTestFinished(() => spy.mockRestore());
  await until('the room is gone', () => isDisposed(game));
  expect([errors, ticks]).toEqual([[SECRET], [last - 2, last - 1, last]]);
});

test("a match that the game's hook ends leaves its clients on the last tick", async () => {
  const game = await createArena();
  const { add, replays } = define({ create_game: () => game });
  const bot = await add();
  await play([bot], 2);
  game.after_step = () => roomOf(bot).host.close();
  await expectSameEnd([bot], replays);
});

test('a game that is refused is disposed of, and then its world', async () => {
  const game = await createArena();
  const wasDisposed: boolean[] = [];
  const dispose = () => void wasDisposed.push(isDisposed(game));
  const { add } = define({ create_game: () => ({ ...game, input_bytes: 99, dispose }) });
  await expect(add()).rejects.toThrow(NO_MATCH);
  await until('the world is disposed of', () => isDisposed(game));
  expect(wasDisposed).toEqual([false]);
});

test("a ServerError is a subclass's own refusal, but authenticate's is kept from the client", async () => {
  const refuse = (): never => FAULTS.throws(new ServerError(403, 'Members only.'));
  await expect(define({}, method('onJoin').extend?.(refuse)).add()).rejects.toThrow('Members only.');
  await expect(define({ authenticate: refuse }).add()).rejects.toThrow('could not check');
});

test('an identity that JSON cannot hold is reported', async () => {
  const { add, errors } = define({ authenticate: () => ({ id: 1n }) });
  await expect(add()).rejects.toThrow('could not check');
  expect(errors).toMatchObject([{ message: expect.stringContaining('BigInt') }]);
});
