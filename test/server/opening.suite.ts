// However a join fails, it ends in time, leaves no socket open, and says why.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { ServerError } from '@colyseus/core';
import { Client } from '@colyseus/sdk';
import { open_room } from 'surefoot/colyseus/client';
import { expect, onTestFinished, test } from 'vitest';
import { createArena } from '../net/arena.js';
import { Bot, play } from './bot.js';
import { freePort, until } from './processes.js';
import { define, roomOf, url } from './rooms.js';

/** A port that does `answer` with each request. `asking` are the sockets that have made one and are still open. */
async function listen(answer: (socket: Socket) => void) {
  const asking = new Set<Socket>();
  const server = createServer((socket) => {
    socket.on('error', () => {}).on('close', () => asking.delete(socket));
    socket.once('data', () => {
      asking.add(socket);
      answer(socket);
    });
    socket.unref();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { port: (server.address() as AddressInfo).port, asking };
}

/** An SDK that asks the real server for a seat, and then opens its socket to another port. */
function misdirected(port: number): Client {
  const urlBuilder = (wanted: URL): string =>
    wanted.protocol === 'ws:' ? Object.assign(wanted, { port }).href : wanted.href;
  return new Client(url, { urlBuilder });
}

const STAGES: [string, (port: number) => Client][] = [
  ['request for a seat', (port) => new Client(`ws://127.0.0.1:${port}`)],
  ['socket', misdirected],
];

test.each(STAGES)('a port that accepts the %s and stays silent times out', async (_, connect) => {
  const { port, asking } = await listen(() => {});
  const opening = open_room(connect(port), define().name, { timeout_seconds: 2 });
  opening.catch(() => {});
  await until('it has asked', () => asking.size > 0);
  await expect(opening).rejects.toMatchObject({ code: 'timed_out', message: expect.stringMatching(/which is 2/) });
  await until('its socket is closed', () => asking.size === 0);
});

test.each(STAGES)('a port that refuses or drops the %s is named as out of reach', async (_, connect) => {
  for (const port of [await freePort(), (await listen((socket) => socket.destroy())).port])
    await expect(open_room(connect(port), define().name)).rejects.toMatchObject({
      code: 'connection_lost',
      message: expect.stringMatching(/^The server could not be reached: \w/),
    });
});

test.each([
  ['', 'The server refused with code 503, and gave no reason.'],
  ['{"error":"busy\\u001b[2J"}', 'busy\\u{1b}[2J'],
])('a proxy that answers with %j gives a reason in plain text', async (body, message) => {
  const type = body ? 'application/json' : 'text/plain';
  const head = `HTTP/1.1 503 \r\ncontent-type: ${type}\r\ncontent-length: ${body.length}\r\n\r\n`;
  const { port } = await listen((socket) => socket.end(head + body));
  const opening = open_room(new Client(`ws://127.0.0.1:${port}`), 'arena');
  await expect(opening).rejects.toMatchObject({ code: 'join_refused', message });
});

test("a room's refusal keeps its words, and never has none", async () => {
  const { name } = define(
    { authenticate: ({ token }) => token === 'good' },
    (base) =>
      class extends base {
        onJoin(_: unknown, { words }: { words: string }) {
          throw new ServerError(400, words);
        }
      },
  );
  const sdk = new Client(url);
  const reasonFor = (target: string, options = {}) =>
    open_room(sdk, target, options).catch(({ code, message }) => `${code}: ${message}`);
  expect(await reasonFor(name)).toBe('join_refused: The server refused these credentials.');
  sdk.auth.token = 'good';
  expect(await reasonFor(name, { options: { words: 'Not today.' } })).toBe('join_refused: Not today.');
  expect(await reasonFor(name, { options: { words: '' } })).toBe('join_refused: The server could not seat the player.');
  expect(await reasonFor('nowhere')).toMatch(/^join_refused: .*"nowhere"/);
  expect(await reasonFor('gone', { method: 'join_by_id' })).toMatch(/^join_refused: .*not found/);
});

test('a room that has opened outlasts the timeout, and can be reconnected to', async () => {
  const sdk = new Client(url);
  const first = new Bot(await open_room(sdk, define().name, { timeout_seconds: 2 }), await createArena());
  await play([first], 150);
  first.freeze();
  first.room.reconnection.enabled = false;
  first.cut();
  const room = await open_room(sdk, first.room.reconnectionToken, { method: 'reconnect' });
  const second = new Bot(room, await createArena());
  await play([second], 5);
  expect(second.client.player).toBe(1);
});

test('a socket that the room closes without a word is explained', async () => {
  const bot = await define().add();
  await play([bot], 1);
  roomOf(bot).kickClient(bot.room.sessionId);
  await until('the client has closed', () => bot.client.error);
  expect(bot.client.error?.message).toMatch(/code 4000: the room ended, or sent this client away/);
});

test('bad calls are refused by name', async () => {
  const sdk = new Client(url);
  await expect(open_room(url as never, 'arena')).rejects.toThrow(/sdk must be a Client/);
  await expect(open_room(sdk, undefined as never)).rejects.toThrow(/target must be/);
  await expect(open_room(sdk, 'arena', { method: 'watch' as never })).rejects.toThrow(/method cannot be 'watch'/);
  await expect(open_room(sdk, 'arena', { method: 'reconnect' })).rejects.toThrow(/reconnectionToken/);
  await expect(open_room(sdk, 'arena', { timeout: 1 } as never)).rejects.toThrow(/'timeout_seconds'/);
});
