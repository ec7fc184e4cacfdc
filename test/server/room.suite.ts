import { readdirSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { logger, matchMaker } from '@colyseus/core';
import { Client, Protocol, Room } from '@colyseus/sdk';
import { define_room, join_room } from 'surefoot/colyseus';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CHANNEL } from '../../src/colyseus/channel.js';
import { createArena } from '../net/arena.js';
import { IDLE_PACKET, inputsPacket } from '../net/packets.js';
import { Bot, expectSameEnd, play } from './bot.js';
import { temporaryFolder, until } from './processes.js';
import { define, roomOf, url } from './rooms.js';

const repeat = (count: number, act: () => void): void => Array.from({ length: count }).forEach(act);

test.each<[string, string, (room: Room) => void]>([
  ['a malformed packet', 'malformed_packet', (room) => room.sendBytes(CHANNEL, Uint8Array.of(2, 2, 0x80))],
  ['an unknown message', 'malformed_packet', (room) => room.send('steer', { character: 1 })],
  ['a message named for a member of every object', 'malformed_packet', (room) => room.send('constructor', 1)],
  ['a cut Colyseus frame', 'malformed_packet', (room) => room.connection.send(Uint8Array.of(17, 0xdb, 0xff))],
  ['an oversized packet', 'oversized_packet', (room) => room.sendBytes(CHANNEL, new Uint8Array(2000))],
  ['a packet too large for the socket', 'oversized_packet', (room) => room.sendBytes(CHANNEL, new Uint8Array(50_000))],
  ['far-future input', 'future_input', (room) => room.sendBytes(CHANNEL, inputsPacket(1e6, 1, new Array(9).fill(0)))],
  ['a flood of input', 'flooding', (room) => repeat(20_000, () => room.sendBytes(CHANNEL, IDLE_PACKET))],
  ['a flood of pings', 'flooding', (room) => repeat(20_000, () => room.ping(() => {}))],
])('%s drops that client and nobody else', async (_, code, misbehave) => {
  const { add, leaves, errors, replays } = define();
  const [honest, bad] = [await add(), await add()];
  await play([honest, bad], 5);
  misbehave(bad.room);
  await until('the client is dropped', () => bad.client.status === 'closed' && roomOf(honest).clients.length === 1);
  await play([honest], 15);
  expect([leaves, errors, honest.client.players.length]).toEqual([[[2, code]], [], 1]);
  await expect(new Client(url).reconnect(bad.room.reconnectionToken)).rejects.toThrow();
  roomOf(honest).host.close();
  await expectSameEnd([honest], replays);
});

test('authentication comes before any room, and its answer reaches spawn', async () => {
  const game = await createArena();
  const spawn = vi.spyOn(game, 'spawn');
  const { name, add, replays } = define({
    create_game: () => game,
    authenticate: async ({ token }) => token === 'good' && { lane: 30 },
    player_data: (identity) => Uint8Array.of(identity?.lane ?? 0),
  });
  const sdk = new Client(url);
  await expect(add(sdk, { lane: 90 })).rejects.toThrow('refused these credentials');
  expect([await matchMaker.query({ name }), readdirSync(replays)]).toEqual([[], []]);
  sdk.auth.token = 'good';
  const bot = await add(sdk, { lane: 90 });
  await play([bot], 1);
  const [joined] = roomOf(bot).host.players;
  expect(roomOf(bot).get_session_id(joined.id)).toBe(bot.room.sessionId);
  expect(spawn.mock.calls).toEqual([[1, Uint8Array.of(30)]]);
  roomOf(bot).kick(joined.id);
  await until('the client is told', () => bot.client.error?.code === 'kicked');
});

test('a full room sends the next player to a new one, and the last to leave ends the match', async () => {
  const finished: string[] = [];
  const { add, leaves } = define({ max_players: 2, on_replay: (path) => finished.push(path) });
  const bots = [await add(), await add(), await add()];
  await play(bots, 5);
  expect(bots.map(({ client }) => client.player)).toEqual([1, 2, 1]);
  bots[2].client.close();
  await until('the empty room has written its replay', () => finished.length > 0);
  expect([leaves, finished]).toEqual([[[1, undefined]], [expect.stringContaining(bots[2].room.roomId)]]);
});

test('a player who does not come back loses its seat at the timeout', async () => {
  const { add, leaves } = define({ timeout_seconds: 1 });
  const bot = await add();
  bot.room.reconnection.enabled = false;
  bot.cut();
  await until('the room is gone', () => !roomOf(bot));
  expect(leaves).toEqual([[1, expect.stringMatching(/timed_out|connection_lost/)]]);
});

test('a game that throws ends its own room and no other', async () => {
  const failure = new Error('a fault in the game');
  const games = [await createArena(), await createArena()];
  const unused = [...games];
  const { add, errors } = define({ max_players: 1, create_game: () => unused.shift() ?? createArena() });
  const [doomed, other] = [await add(), await add()];
  await play([doomed, other], 5);
  games[0].before_step = () => {
    throw failure;
  };
  await until('the room is gone', () => doomed.client.status === 'closed' && !roomOf(doomed));
  await play([other], 15);
  expect([errors, doomed.client.error?.code]).toEqual([[failure], 'match_closed']);
});

test('a callback that throws is reported, and the match goes on', async () => {
  const { add, errors } = define({ on_events: () => Promise.reject(new Error('no database')) });
  await play([await add()], 15);
  expect(errors[0]).toMatchObject({ message: 'no database' });
});

test('a client that does not read is dropped, and nobody else', async () => {
  const { add, leaves } = define();
  const [honest, deaf] = [await add(), await add()];
  await play([honest, deaf], 5);
  const socket = roomOf(deaf).clients.find(({ sessionId }) => sessionId === deaf.room.sessionId)?.ref;
  Object.defineProperty(socket, 'bufferedAmount', { value: 2 ** 24 + 1 });
  await until('the client is dropped', () => deaf.client.status === 'closed');
  await play([honest], 15);
  expect(leaves).toEqual([[2, 'connection_lost']]);
});

test('a client that parts from the server is put right, and both are told', async () => {
  const told: number[][] = [];
  const { name } = define({ on_desync: (player, tick) => told.push([player, tick]) });
  const game = await createArena();
  const bot = new Bot(await new Client(url).create(name), game, { mode: 'lockstep' });
  await play([bot], 5);
  const tick = bot.client.confirmed_tick + 1;
  game.shots[0]++;
  await until('the client is put right', () => bot.desyncs.length > 0);
  await play([bot], 15);
  expect([told, bot.desyncs.map((desync) => desync.tick), game.shots[0]]).toEqual([[[1, tick]], [tick], 0]);
});

test('a replay that cannot be written is reported and left unfinished, and the match goes on', async () => {
  const { add, errors, replays } = define();
  const bot = await add();
  const probe = await open(join(temporaryFolder(), 'probe'), 'w');
  await probe.close();
  const failure = new Error('The disk is full.');
  const spy = vi.spyOn(Object.getPrototypeOf(probe), 'appendFile').mockRejectedValue(failure);
  onTestFinished(() => spy.mockRestore());
  await until('the failure is reported', () => errors.length > 0);
  await play([bot], 90);
  await roomOf(bot).disconnect();
  const unfinished = expect.stringMatching(/\.partial$/);
  expect([errors, readdirSync(replays)]).toEqual([
    [failure, failure],
    [unfinished, unfinished],
  ]);
});

test('an on_error that throws is logged, and the match goes on', async () => {
  const logged = vi.spyOn(logger, 'error').mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const fail = (message: string) => (): never => {
    throw new Error(message);
  };
  const { add } = define({ on_events: fail('no database'), on_error: fail('no log') });
  await play([await add()], 15);
  expect(logged.mock.calls[0]).toMatchObject([expect.any(String), { message: 'no database' }, { message: 'no log' }]);
});

test('a client that never confirms its join is not played, since all that is sent to it would pile up', async () => {
  const { connect } = Room.prototype;
  const spy = vi.spyOn(Room.prototype, 'connect').mockImplementation(function (this: Room, ...given) {
    connect.apply(this, given);
    const send = this.connection.send.bind(this.connection);
    this.connection.send = (frame) => void (frame[0] !== Protocol.JOIN_ROOM && send(frame));
  });
  onTestFinished(() => spy.mockRestore());
  const events: unknown[] = [];
  const { add, leaves } = define({ timeout_seconds: 1, on_events: (told) => events.push(...told) });
  await add();
  await until('the client is dropped, or appears', () => leaves.length + events.length > 0);
  expect([leaves, events]).toEqual([[[1, 'timed_out']], []]);
});

test('a client whose room ended while it built its level closes at once', async () => {
  const { name } = define();
  const room = await new Client(url).create(name);
  const left = new Promise((resolve) => room.onLeave(resolve));
  await matchMaker.getLocalRoomById(room.roomId).disconnect();
  await left;
  const client = join_room(room, await createArena());
  client.advance(0);
  expect([client.status, client.error?.code]).toEqual(['closed', 'connection_lost']);
});

test('no match starts without its replay, and the client is not told of the files', async () => {
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, '');
  const { add, errors } = define({ replay_folder: file });
  await expect(add()).rejects.toThrow(/^The server could not start a match\.$/);
  expect(errors).toMatchObject([{ code: 'EEXIST' }]);
});

test('a room whose second replay cannot be started leaves neither', async () => {
  const probe = await open(join(temporaryFolder(), 'probe'), 'w');
  await probe.close();
  const failure = new Error('The disk is full.');
  const spy = vi.spyOn(Object.getPrototypeOf(probe), 'appendFile').mockResolvedValueOnce(undefined);
  spy.mockRejectedValue(failure);
  onTestFinished(() => spy.mockRestore());
  const { add, errors, replays } = define();
  await expect(add()).rejects.toThrow(/could not start/);
  expect([errors, readdirSync(replays)]).toEqual([[failure], []]);
});

test('bad calls are refused by name', async () => {
  const create_game = (): ReturnType<typeof createArena> => createArena();
  expect(() => define_room({} as never)).toThrow(/needs the option 'create_game'/);
  expect(() => define_room({ create_game, replays: 'here' } as never)).toThrow(/no option 'replays'/);
  expect(() => define_room({ create_game, max_players: 0 })).toThrow(/max_players must be from 1/);
  expect(() => define_room({ create_game, proxy_count: -1 })).toThrow(/proxy_count must be from 0/);
  expect(() => join_room(Promise.resolve() as never, {} as never)).toThrow(/await/);
});
