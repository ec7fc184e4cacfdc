import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@colyseus/sdk';
import { recover_replay, verify_replay } from 'surefoot';
import { open_room } from 'surefoot/colyseus/client';
import { verify_match } from 'surefoot/net';
import { expect, test } from 'vitest';
import { createGame, ROOM_NAME } from '../../examples/server/game.js';
import { Bot, expectSameEnd, play } from './bot.js';
import { freePort, runServer, startRedis, startServer, temporaryFolder, until } from './processes.js';

test("8 clients over WebSockets, with a late joiner and reconnections, end on the server's hash", async () => {
  const replays = temporaryFolder();
  const { server, url } = await startServer(replays);
  const sdk = new Client(url);
  const bots: Bot[] = [];
  for (let index = 0; index < 7; index++) {
    const mode = index < 5 ? 'rollback' : 'lockstep';
    bots.push(new Bot(await sdk.joinOrCreate(ROOM_NAME), await createGame(), { mode }));
  }
  await play(bots, 180);
  bots.push(new Bot(await sdk.joinOrCreate(ROOM_NAME), await createGame()));
  await play(bots, 60);

  // One loses its connection, and another reloads its page.
  let reconnections = 0;
  bots[1].room.onReconnect(() => reconnections++);
  bots[1].cut();
  const { room, client } = bots[2];
  bots[2].freeze();
  room.reconnection.enabled = false;
  bots[2].cut();
  bots[2] = new Bot(await sdk.reconnect(room.reconnectionToken), await createGame());
  await play(bots, 180);
  expect([reconnections, bots[2].client.player]).toEqual([1, client.player]);
  expect(new Set(bots.map((bot) => bot.room.roomId)).size).toBe(1);
  for (const bot of bots) expect(bot.client.players).toHaveLength(8);
  for (const { input } of bots[0].client.players) expect(input.yaw).not.toBe(0);
  expect(bots[0].confirmed.filter(({ type }) => type === 'jumped').length).toBeGreaterThan(5);

  expect(await server.stop()).toBe(0);
  await expectSameEnd(bots, replays, createGame);
});

test('two processes share rooms through Redis, and one outlives the other', async () => {
  const replays = temporaryFolder();
  const redis = await startRedis();
  const servers = [await startServer(replays, '--redis', redis), await startServer(replays, '--redis', redis)];
  const [first, second] = servers.map(({ url }) => new Client(url));
  const byServer: Bot[][][] = [[], []];
  // Each process tells the other its load about once a second, so where a given room goes is not certain.
  while (byServer.some((rooms) => rooms.length === 0)) {
    expect(byServer.flat().length).toBeLessThan(12);
    const room = await first.create(ROOM_NAME);
    const pair = [new Bot(room, await createGame()), new Bot(await second.joinById(room.roomId), await createGame())];
    await play(pair, 60);
    const joined = `${room.roomId}: player 2 joined`;
    await until('a server has both players', () => servers.some(({ server }) => server.output.includes(joined)));
    byServer[servers.findIndex(({ server }) => server.output.includes(joined))].push(pair);
  }

  expect(await servers[0].server.stop()).toBe(0);
  for (const pair of byServer[0]) await expectSameEnd(pair, replays, createGame);
  const [pair] = byServer[1];
  pair.push(new Bot(await second.joinById(pair[0].room.roomId), await createGame()));
  await play(pair, 60);
  expect(await servers[1].server.stop()).toBe(0);
  for (const bots of byServer[1]) await expectSameEnd(bots, replays, createGame);
});

test('a server that is killed leaves replays that can be recovered', async () => {
  const replays = temporaryFolder();
  const { server, url } = await startServer(replays);
  const bot = new Bot(await new Client(url).create(ROOM_NAME), await createGame());
  bot.room.reconnection.enabled = false;
  await play([bot], 120);
  const [matchPath, path] = readdirSync(replays)
    .sort()
    .map((name) => join(replays, name));
  const { size } = statSync(path);
  await until('the file grows', () => statSync(path).size > size);
  await server.stop('SIGKILL');
  await until('the client notices', () => bot.client.status === 'closed');
  expect([path.endsWith('.replay.partial'), bot.client.error?.code]).toEqual([true, 'connection_lost']);
  const { replay, ticks } = await recover_replay(readFileSync(path));
  expect(ticks).toBeGreaterThan(0);
  expect(await verify_replay(replay)).toMatchObject({ ok: true, ticks });
  const match = await recover_replay(readFileSync(matchPath));
  expect([matchPath.endsWith('.match.partial'), match.ticks >= 60]).toEqual([true, true]);
  const verdict = await verify_match(match.replay, createGame, { trust_host: true });
  expect(verdict).toMatchObject({ ok: true, ticks: match.ticks });
});

test('bots score, a player dashes and restarts the game, and a spectator can do neither', async () => {
  const replays = temporaryFolder();
  const { server, url } = await startServer(replays, '--bots', '2', '--spectators', '1');
  const sdk = new Client(url);
  const [games, room] = [[await createGame(), await createGame()], await open_room(sdk, ROOM_NAME)];
  const watching = await open_room(sdk, room.roomId, { method: 'join_by_id', spectator: true });
  const [player, spectator] = [new Bot(room, games[0]), new Bot(watching, games[1])];
  const dataOf = (id: number) => games[1].world.get_character(id)?.data ?? { points: 0, next_dash_tick: 0 };
  await until('both bots score', () => dataOf(1).points > 1 && dataOf(2).points > 1);
  watching.send('restart');
  for (const { client } of [player, spectator]) client.set_input({ buttons: { dash: true } });
  await until('the dash is seen', () => dataOf(3).next_dash_tick > 0);
  await play([player, spectator], 10);
  room.send('restart');
  await until('the game starts anew', () => dataOf(1).points === 0);
  expect(await server.stop()).toBe(0);
  await expectSameEnd([player, spectator], replays, createGame);
  const [, path] = await server.says(/the match replay is (.*)/);
  const { commands, players } = await verify_match(readFileSync(path), createGame, { trust_host: true });
  expect([commands.length, players.length]).toEqual([1, 3]);
});

test.each(['SIGKILL', 'SIGSTOP'] as const)(
  'after %s of its server, a client says so, and then gives up',
  async (signal) => {
    const { server, url } = await startServer(temporaryFolder());
    const told: unknown[] = [];
    const on_status = (status: string, reason?: { code: string }) => told.push([status, reason?.code]);
    const bot = new Bot(await open_room(new Client(url), ROOM_NAME), await createGame(), {
      timeout_seconds: 4,
      on_status,
    });
    await play([bot], 10);
    void server.stop(signal);
    await until('the client has closed', () => bot.client.status === 'closed' && !bot.room.connection.isOpen);
    expect(told.slice(-2)).toEqual([
      ['interrupted', 'host_silent'],
      ['closed', 'timed_out'],
    ]);
  },
);

test('a port in use, or a Redis that is not there, is named', async () => {
  const replays = temporaryFolder();
  const { url } = await startServer(replays);
  const taken = runServer('--replays', replays, '--port', new URL(url).port);
  const lonely = runServer('--replays', replays, '--redis', `redis://:secret@127.0.0.1:${await freePort()}`);
  expect([await taken.exit, await lonely.exit]).toEqual([2, 2]);
  expect(taken.output).toMatch(/^The server did not start: .*address already in use/);
  expect(lonely.output).toMatch(/^The server did not start: Redis at 127\.0\.0\.1:\d+ does not answer/);
  expect(lonely.output).not.toContain('secret');
});
