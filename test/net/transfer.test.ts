import { expect, test } from 'vitest';
import { sized } from '../tiers/size.js';
import { wander } from './arena.js';
import { heavyStart, requester, SLOW } from './heavy-state.js';
import { TICK } from './rig.js';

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

test('a stranger who asks and never answers is sent one window of pieces, and is dropped', async () => {
  const { rig, guest } = await heavyStart(1e6, SLOW, { timeout_seconds: 5 });
  const request = await requester();
  guest.isFrozen = true;
  rig.run(320, () => guest.peer.receive(request(1)));
  expect(rig.leaves).toEqual([[1, 'timed_out']]);
  expect(guest.down.counts.bytes).toBeLessThan(32 * 1200 + 320 * 50);
});
