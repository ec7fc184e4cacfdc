import { type ClientOptions, create_client, create_host } from 'surefoot/net';
import { expect, test } from 'vitest';
import { createArena, wander } from './arena.js';
import { IDLE_PACKET } from './packets.js';
import { Rig, TICK } from './rig.js';

const DOWN = { latency: 0, loss: 1 };

/** A client that has played for a second, and what it is told from then on, by whole seconds. */
async function watched(options: Omit<ClientOptions, 'send'> = {}) {
  const rig = await Rig.create();
  const told: unknown[][] = [];
  const guest = await rig.add({
    ...options,
    input: wander(1, 20),
    on_status: (status, reason) => told.push([Math.round(rig.frames * TICK) - 1, status, reason?.code]),
  });
  rig.run(60);
  expect(told.splice(0)).toEqual([[-1, 'playing', undefined]]);
  return { rig, guest, told };
}

test('a client says after 2 s that the host has gone silent, and closes at its timeout', async () => {
  const { rig, guest, told } = await watched();
  guest.weather = DOWN;
  rig.run(180);
  expect([guest.client.status, guest.client.error]).toEqual(['interrupted', undefined]);
  expect(guest.client.interruption?.message).toMatch(/host has gone silent/);
  rig.run(30 * 60);
  expect(told).toEqual([
    [2, 'interrupted', 'host_silent'],
    [30, 'closed', 'timed_out'],
  ]);
});

test.each([
  [5, [[5, 'playing', undefined]]],
  [
    15,
    [
      [15, 'interrupted', 'out_of_step'],
      [expect.toBeOneOf([15, 16]), 'playing', undefined],
    ],
  ],
])('after an outage of %i s it plays again, once it is in step', async (seconds, after) => {
  const { rig, guest, told } = await watched();
  guest.weather = DOWN;
  rig.run(60 * seconds);
  guest.weather = { latency: TICK };
  guest.timeToPlay(rig, 2);
  expect(rig.host.world.tick - guest.client.confirmed_tick).toBeLessThan(20);
  expect(told.at(0)).toEqual([2, 'interrupted', 'host_silent']);
  expect(told.slice(-after.length)).toEqual(after);
  rig.finish();
});

test.each([
  [undefined, 10],
  [3, 3],
  [40, 40],
])('with a timeout_seconds of %s, a join that nobody answers ends after %i s', async (timeout_seconds, seconds) => {
  const client = create_client(await createArena(), { send() {}, timeout_seconds });
  let frames = 0;
  for (; client.status === 'joining'; frames++) client.advance(TICK);
  expect(frames * TICK).toBeCloseTo(seconds, 0);
  expect(client.error).toMatchObject({
    code: 'timed_out',
    message: `No host answered the request to join within ${seconds} s.`,
  });
});

test('a host that takes packets but does not advance is paused, and nobody times out', async () => {
  const host = create_host(await createArena());
  const peer = host.join({ send: (packet) => client.receive(packet) });
  const client = create_client(await createArena(), { send: peer.receive });
  const run = (seconds: number, isRunning: boolean): unknown[] => {
    for (let frame = 0; frame < 20 * seconds; frame++) {
      if (isRunning) host.advance(0.05);
      client.advance(0.05);
    }
    return [client.status, client.interruption?.code];
  };
  expect(run(60, false)).toEqual(['joining', 'host_paused']);
  expect(run(2, true)).toEqual(['playing', undefined]);
  expect(run(60, false)).toEqual(['interrupted', 'host_paused']);
  expect(run(3, true)).toEqual(['playing', undefined]);
  expect([peer.is_closed, host.players[0].is_silent]).toEqual([false, false]);
});

test('a host in a hidden tab, which runs once a second, interrupts nobody', async () => {
  const { rig, told } = await watched();
  rig.run(600, () => (rig.isHostFrozen = rig.frames % 60 !== 0));
  expect(told).toEqual([]);
});

test("a client's own long frames say nothing about the host", async () => {
  const { rig, guest, told } = await watched({ timeout_seconds: 2 });
  // The packets of that time are read only afterwards.
  guest.client.advance(60);
  rig.run(60);
  expect(told).toEqual([]);
  rig.run(600, () => (guest.isFrozen = rig.frames % 60 !== 0));
  expect(told).toEqual([]);
});

test('packets that are no greeting keep no seat', async () => {
  const rig = await Rig.create({ timeout_seconds: 2 });
  const peer = rig.host.join({ send() {} });
  rig.run(150, () => peer.receive(IDLE_PACKET));
  expect(rig.leaves).toEqual([[1, 'timed_out']]);
});
