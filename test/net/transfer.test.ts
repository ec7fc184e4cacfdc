import { create_client, type HostOptions } from 'surefoot/net';
import { expect, test } from 'vitest';
import { packetReader } from '../../src/net/packet.js';
import { sized } from '../tiers/size.js';
import { type Arena, createArena, wander } from './arena.js';
import { number } from './packets.js';
import { Rig, TICK } from './rig.js';
import type { Weather } from './wire.js';

const SLOW: Weather = { latency: 0.04, jitter: 0.005, loss: 0.01, bandwidth: 1e6, queue: 32_000 };

/** Pads the game's own state on the ticks that are `isHeavy`. Hashing it on every tick would be most of a test's time. */
function pad(game: Arena, bytes: number, isHeavy: (tick: number) => boolean): Arena {
  // Zeros would be packed away.
  const state = new Uint8Array(bytes).fill(1);
  return Object.assign<Arena, Partial<Arena>>(game, {
    save: () => (isHeavy(game.world.tick) ? state.fill(game.shots[0], 0, 1) : game.shots),
    restore: (saved) => game.shots.fill(saved[0]),
  });
}

/** A client's first packet, with another number for its request. */
async function requester(): Promise<(request: number) => Uint8Array> {
  const sent: Uint8Array[] = [];
  create_client(await createArena(), { send: (packet) => sent.push(packet) }).advance(0);
  return (request) => Uint8Array.from([...sent[0].subarray(0, -3), ...number(request), 0, 0]);
}

/** A match whose state has `bytes` on tick 1, and a guest who has asked for that one. */
async function heavyStart(bytes: number, weather: Weather, options: HostOptions = {}) {
  const rig = await Rig.create(options);
  const [, game] = [rig.game, await createArena()].map((arena) => pad(arena, bytes, (tick) => tick === 1));
  const guest = await rig.add({ game, weather, reliable: weather.isStream, input: wander(1, 10) });
  guest.peer.receive((await requester())(1));
  return { rig, guest };
}

test.each([
  ['datagrams', SLOW],
  ['a stream with an endless buffer', { ...SLOW, queue: Infinity, isStream: true }],
])('G6: a megabyte crosses 1 Mbit/s as %s in a busy match, and then playing means in step', async (_, weather) => {
  const { rig, guest } = await heavyStart(1e6, weather);
  for (let seed = 2; seed < sized(4, 9); seed++) await rig.add({ input: wander(seed, 1), mode: 'lockstep' });
  rig.run(240);
  expect([guest.client.status, guest.client.progress]).toEqual(['joining', expect.closeTo(0.45, 0.5)]);
  expect(4 + guest.timeToPlay(rig, 20)).toBeLessThan(12);
  expect(guest.down.counts.bytes).toBeLessThan(1.2e6);
  expect(rig.host.world.tick - guest.client.confirmed_tick).toBeLessThan(30);
  expect([guest.resyncs, guest.desyncs, guest.client.progress]).toEqual([1, [], 1]);
  rig.finish([guest]);
});

test('a transfer outlasts the timeout and the frames that the host keeps, and is caught up on in silence', async () => {
  const { rig, guest } = await heavyStart(500_000, { ...SLOW, bandwidth: 256_000 }, { timeout_seconds: 3 });
  await rig.add({ input: wander(2, 10), mode: 'lockstep' });
  let most = 0;
  while (guest.client.status === 'joining') rig.run(1, () => (most = Math.max(most, guest.last.ticks)));
  expect([guest.client.status, rig.frames * TICK > 15, guest.resyncs]).toEqual(['playing', true, 1]);
  expect(most).toBeLessThan(240);
  expect(guest.events[0].tick).toBeGreaterThan(rig.host.world.tick - 130);
  rig.finish();
  expect(guest.confirmed).toEqual(rig.events.slice(-guest.confirmed.length));
});

test.each([true, false])('a transfer carries on after a reconnection (stream: %s)', async (isStream) => {
  const weather = { ...SLOW, queue: isStream ? Infinity : SLOW.queue, isStream };
  const { rig, guest } = await heavyStart(400_000, weather);
  rig.run(150);
  const { progress } = guest.client;
  guest.down.cut();
  guest.peer.reconnect(guest.down.send);
  rig.run(30, () => expect(guest.client.progress).toBeGreaterThanOrEqual(progress));
  expect(guest.timeToPlay(rig, 10)).toBeLessThan(3);
  expect([progress > 0.5, guest.down.counts.bytes < 500_000]).toEqual([true, true]);
  rig.finish();
});

test('a transfer starts anew after an outage that the host cannot fill', async () => {
  const { rig, guest } = await heavyStart(400_000, SLOW);
  rig.run(60);
  guest.weather = { latency: 0, loss: 1 };
  rig.run(700);
  guest.weather = SLOW;
  expect(guest.timeToPlay(rig, 10)).toBeLessThan(2);
  rig.finish();
});

test('a link that lets no piece through is given up, at little cost', async () => {
  const { rig, guest } = await heavyStart(1e6, SLOW, { timeout_seconds: 5 });
  let bytes = 0;
  guest.peer.reconnect((packet) => {
    if (packet.length < 500) guest.down.send(packet);
    else bytes += packet.length;
  });
  guest.peer.receive((await requester())(1));
  rig.run(400);
  expect(guest.client.error).toMatchObject({ code: 'timed_out', message: expect.stringMatching(/No more of the/) });
  expect(bytes).toBeLessThan(100_000);
});

test('a link too slow for the state is refused by name', async () => {
  const { rig, guest } = await heavyStart(3e6, { latency: 0.04, bandwidth: 64_000, queue: 16_000 });
  rig.run(60 * 299);
  expect(guest.client.status).toBe('joining');
  rig.run(60 * 5);
  expect(guest.client.error).toMatchObject({ code: 'timed_out', message: expect.stringMatching(/too slow.*300 s/) });
});

test('a stranger who asks and never answers is sent one window of pieces, and is dropped', async () => {
  const { rig, guest } = await heavyStart(1e6, SLOW, { timeout_seconds: 5 });
  const request = await requester();
  guest.isFrozen = true;
  rig.run(320, () => guest.peer.receive(request(1)));
  expect(rig.leaves).toEqual([[1, 'timed_out']]);
  expect(guest.down.counts.bytes).toBeLessThan(32 * 1200 + 320 * 50);
});

test('a stranger who asks for state after state gets 128 KiB a second, after 8 MiB', async () => {
  const rig = await Rig.create();
  pad(rig.game, 2e6, (tick) => tick % 6 === 0 && asked > answered);
  const request = await requester();
  let [asked, answered, bytes, tick, pieces, beat] = [0, 0, 0, 0, 0, 0];
  const peer = rig.host.join({
    send(packet) {
      const reader = packetReader(packet.subarray(2));
      const fields = Array.from({ length: packet[1] === 3 ? 5 : 4 }, () => reader.varint());
      if (packet[1] === 3) beat = fields[4];
      else [answered, tick, pieces, bytes] = [fields[0], fields[1], fields[3] + 1, bytes + packet.length];
    },
  });
  for (let frame = 0; frame < 30 * 10; frame++) {
    if (asked === answered && (asked === 0 || pieces * 1140 > 2e6)) peer.receive(request(++asked));
    else peer.receive(Uint8Array.from([2, 5, ...[answered, tick, beat, pieces].flatMap(number)]));
    rig.host.advance(0.1);
  }
  expect([peer.is_closed, bytes > 2 ** 23]).toEqual([false, true]);
  expect(bytes).toBeLessThan(2 ** 23 + 30 * 2 ** 17 + 2.1e6);
});

test('eight busy players do not fill a slow link with repeats of their frames', async () => {
  const rig = await Rig.create();
  const guest = await rig.add({ mode: 'lockstep', weather: { ...SLOW, latency: 0.15, bandwidth: 256_000 } });
  for (let seed = 2; seed <= 8; seed++) await rig.add({ input: wander(seed, 1), mode: 'lockstep' });
  rig.run(240);
  expect([guest.client.status, guest.down.counts.dropped, guest.down.longestWait < 0.3]).toEqual(['playing', 0, true]);
  expect(rig.host.world.tick - guest.client.confirmed_tick).toBeLessThan(20);
});
