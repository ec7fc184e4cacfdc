// What Colyseus offers a room and its client goes on working beside a match.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client as Socket } from '@colyseus/core';
import { schema, t } from '@colyseus/schema';
import { Client, CloseCode } from '@colyseus/sdk';
import { join_room } from 'surefoot/colyseus/client';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createArena } from '../net/arena.js';
import { play } from './bot.js';
import { until } from './processes.js';
import { define, type RoomClass, roomOf, transport, url } from './rooms.js';

const withChat =
  (limit = Infinity) =>
  (base: RoomClass): RoomClass =>
    class extends base {
      maxMessagesPerSecond = limit;
      messages = { chat: (_: Socket, text: string) => text };
    };

test("changes to a subclass's state reach its clients", async () => {
  const State = schema({ round: t.number() });
  const { add } = define(
    {},
    (base) =>
      class extends base {
        state = new State({ round: 1 });
      },
  );
  const bot = await add();
  await until('the first state comes', () => bot.room.state?.round === 1);
  roomOf(bot).state.round = 2;
  await until('the change comes', () => bot.room.state.round === 2);
});

test("a subclass's timestep runs beside the match", async () => {
  const bot = await define().add();
  const step = vi.fn();
  roomOf(bot).setTimestep(step);
  await play([bot], 10);
  await until('it has run', () => step.mock.calls.length > 0);
});

test("a subclass's handler for every type takes the messages that have no other", async () => {
  const bot = await define().add();
  const types: unknown[] = [];
  roomOf(bot).onMessage('*', (_, type) => types.push(type));
  await play([bot], 1);
  bot.room.send('wave');
  await until('it is handled', () => types.length > 0);
  await play([bot], 10);
  expect(types).toEqual(['wave']);
});

test('a player gets back in through an onReconnect that awaits', async () => {
  const { add, leaves } = define(
    {},
    (base) =>
      class extends base {
        async onReconnect(client: Socket) {
          super.onReconnect?.(client);
          await sleep(5);
        }
      },
  );
  const bot = await add();
  await play([bot], 1);
  const back = vi.fn();
  bot.room.onReconnect(back);
  bot.cut();
  await play([bot], 30);
  expect([back.mock.calls.length, leaves]).toEqual([1, []]);
});

test("maxMessagesPerSecond counts the game's messages alone, and is named when it drops a player", async () => {
  const { add, leaves } = define({}, withChat(5));
  const bot = await add();
  await play([bot], 20);
  expect(await bot.room.request('chat', 'hello')).toBe('hello');
  for (let count = 0; count < 20; count++) bot.room.send('chat', 'again');
  await until('the client is dropped', () => bot.client.status === 'closed');
  expect([leaves, bot.client.error?.message]).toEqual([[[1, 'flooding']], expect.stringMatching(/PerSecond is 5/)]);
});

test("a message that is too large for the socket is refused by the socket's limit", async () => {
  const reasons: unknown[] = [];
  const bot = await define({ on_leave: (_, error) => reasons.push(error?.message) }, withChat()).add();
  await play([bot], 1);
  expect(await bot.room.request('chat', 'a'.repeat(4000))).toHaveLength(4000);
  bot.room.send('chat', 'a'.repeat(5000));
  await until('the client is dropped', () => reasons.length > 0);
  expect(reasons).toEqual(["A message is larger than the transport's maxPayload."]);
});

test.each([
  [undefined, {}, '127.0.0.1'],
  [undefined, { 'X-Forwarded-For': '192.0.2.1', 'X-Real-IP': '192.0.2.2', 'X-Client-IP': '192.0.2.3' }, '127.0.0.1'],
  [1, { 'X-Forwarded-For': '192.0.2.1, 192.0.2.4', 'X-Real-IP': '192.0.2.2' }, '192.0.2.4'],
  [2, { 'X-Forwarded-For': '192.0.2.1, 192.0.2.4,192.0.2.5' }, '192.0.2.4'],
  [1, { 'X-Real-IP': '192.0.2.2' }, undefined],
])('with a proxy_count of %s and the headers %j, ip is %s', async (proxy_count, headers, ip) => {
  const authenticate = vi.fn((_: { headers: Headers }) => false);
  const { name } = define({ proxy_count, authenticate });
  await expect(new Client(url, { headers }).create(name)).rejects.toThrow('refused');
  expect(authenticate.mock.calls).toMatchObject([[{ ip }]]);
  expect([...authenticate.mock.calls[0][0].headers.keys()].join()).not.toContain('surefoot');
});

test.each([120, 3600])('the SDK tries to reconnect for a timeout_seconds of %i, and then stops', async (seconds) => {
  const room = await new Client(url).create(define().name);
  join_room(room, await createArena(), { timeout_seconds: seconds });
  const logged = vi.spyOn(console, 'info').mockImplementation(() => {});
  vi.useFakeTimers({ toFake: ['setTimeout', 'Date'] });
  onTestFinished(() => {
    vi.useRealTimers();
    logged.mockRestore();
  });
  const start = Date.now();
  const drop = (): void => room.connection.events.onclose?.({ code: CloseCode.ABNORMAL_CLOSURE });
  const tries: number[] = [];
  room.connection.reconnect = () => {
    tries.push((Date.now() - start) / 1000);
    drop();
  };
  drop();
  vi.advanceTimersByTime(2000 * seconds);
  expect(tries.at(-1)).toBeGreaterThanOrEqual(seconds);
  expect(room.reconnection.isReconnecting).toBe(false);
});

test("Colyseus's simulated latency holds up a match's packets", async () => {
  const { add } = define();
  const bot = await add();
  onTestFinished(() => transport.simulateLatency(0));
  transport.simulateLatency(200);
  await until('the round trip is long', () => bot.client.round_trip_seconds > 0.19);
  await play([bot], 5);
  expect(bot.desyncs).toEqual([]);
});

test('a room goes on when another that shares its timer has ended', async () => {
  const [first, second] = [await define().add(), await define().add()];
  await play([first, second], 5);
  await roomOf(first).disconnect();
  await play([second], 15);
  expect(second.client.status).toBe('playing');
});
