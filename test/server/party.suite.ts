import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { matchMaker } from '@colyseus/core';
import { Client } from '@colyseus/sdk';
import { join_room, open_room } from 'surefoot/colyseus/client';
import { verify_match } from 'surefoot/net';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { loadCourse } from '../../examples/race/rules/course.js';
import { createRace, getPhase } from '../../examples/race/rules/game.js';
import { serve } from '../../examples/race/server/serve.js';
import { makeSprint } from '../race/runs.js';
import { until } from './processes.js';

const data = mkdtempSync(join(tmpdir(), 'surefoot-party-'));
const courseFile = await makeSprint();
const server = await serve({ port: 0, host: '127.0.0.1', data, site: data, courseFile });
const url = `http://127.0.0.1:${server.port}`;
const create = async () => createRace(await loadCourse(courseFile));

afterAll(async () => {
  await server.close();
  rmSync(data, { recursive: true });
});

async function findRoom(code: string): Promise<string> {
  const response = await fetch(`${url}/parties/${code}`, { method: 'POST', headers: { connection: 'close' } });
  return (await response.json()).room;
}

/** A player who holds forward, and is ready once the room has two. */
async function enter(room: string) {
  const game = await create();
  const client = join_room(await open_room(new Client(url), room, { method: 'join_by_id' }), game);
  let last = performance.now();
  const timer = setInterval(() => {
    const seconds = (performance.now() - last) / 1000;
    last += 1000 * seconds;
    client.advance(seconds, () => client.set_input({ y: 1, buttons: { ready: client.players.length > 1 } }));
  }, 30);
  onTestFinished(() => {
    clearInterval(timer);
    client.close();
  });
  return client;
}

test('the moment that a race is over, its link leads to a new room and its replay can be had', async () => {
  const room = await findRoom('friends');
  expect(await findRoom('friends')).toBe(room);
  const clients = [await enter(room), await enter(room)];
  await until('the race is on', () => clients.every(({ world }) => getPhase(world) === 'racing'));
  // Someone has opened the link, and has yet to arrive. Colyseus keeps the room for them, though it has ended.
  matchMaker.getLocalRoomById(room).seatReservationTimeout = 2;
  await matchMaker.joinById(room, { spectator: true });
  await until('the race is over', () => clients.every(({ status }) => status === 'closed'));
  const [rematch, replay] = await Promise.all([findRoom('friends'), fetch(`${url}/replays/${room}.match`)]);
  expect([rematch === room, replay.status]).toEqual([false, 200]);

  const { ok, events } = await verify_match(await replay.arrayBuffer(), create, { trust_host: true });
  const times = events.flatMap((event) => (event.type === 'finished' ? [event.time] : []));
  expect([ok, times.length]).toEqual([true, 2]);
  expect(clients.map(({ character }) => character.data.time).sort((a, b) => a - b)).toEqual(times);
  const again = await enter(rematch);
  await until('it is in the next lobby', () => again.character);
  expect(getPhase(again.world)).toBe('lobby');

  await Promise.all(matchMaker.disconnectAll());
  expect(readdirSync(join(data, 'replays'))).toEqual([`${room}.match`]);
});
