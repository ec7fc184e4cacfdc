import { expect, test } from 'vitest';
import { wander } from './arena.js';
import { type Guest, type GuestOptions, Rig, TICK } from './rig.js';
import { STORM } from './wire.js';

/** Frames from a press until the client's own world shows the jump. */
function framesToJump(rig: Rig, guest: Guest): number {
  const start = rig.frames;
  guest.client.set_input({ jump: true });
  while (!guest.events.some(({ type }) => type === 'jumped') && rig.frames < start + 100) rig.run(1);
  return rig.frames - start - 1;
}

test.each([0, 2, 5])(
  'with rollback, a press shows after an input delay of %i ticks, whatever the latency',
  async (delay) => {
    const rig = await Rig.create();
    const guest = await rig.add({ weather: { latency: 9 * TICK }, input_delay_ticks: delay });
    rig.run(200);
    const before = guest.rolledBack;
    expect(framesToJump(rig, guest)).toBe(delay);
    rig.run(100);
    expect(guest.rolledBack).toBe(before);
    expect(guest.client.round_trip_seconds).toBeCloseTo(18 * TICK, 1);
  },
);

test('lockstep shows a press after its input delay, and only confirmed ticks', async () => {
  const rig = await Rig.create();
  const guest = await rig.add({ mode: 'lockstep', input_delay_ticks: 12 });
  rig.run(200, () => expect(guest.client.world.tick).toBe(guest.client.confirmed_tick));
  expect(framesToJump(rig, guest)).toBe(12);
  expect(new Set(guest.events.map(({ status }) => status))).toEqual(new Set(['confirmed']));
});

test('lockstep finds a delay at which a jittery link plays evenly', async () => {
  const rig = await Rig.create();
  const guest = await rig.add({ mode: 'lockstep', weather: STORM });
  rig.run(300);
  let uneven = 0;
  rig.run(1000, () => (uneven += Number(guest.last.ticks !== 1)));
  expect(uneven).toBeLessThan(100);
  expect(framesToJump(rig, guest)).toBeLessThan(40);
});

test.each([0.97, 1.03])('a clock that runs at %f keeps its lead, and its input comes in time', async (rate) => {
  const rig = await Rig.create();
  const guest = await rig.add({ rate, input: wander(1, 3) });
  rig.run(200);
  const before = guest.rolledBack;
  const leads = new Set<number>();
  rig.run(3000, () => leads.add(guest.client.world.tick - rig.host.world.tick));
  expect(Math.max(...leads) - Math.min(...leads)).toBeLessThanOrEqual(2);
  expect(guest.rolledBack).toBe(before);
  rig.finish();
});

test('the lead follows a change of latency, and what is shown never runs backwards', async () => {
  const rig = await Rig.create();
  const guest = await rig.add({ input: wander(1, 3) });
  rig.run(100);
  let shown = 0;
  for (const ticks of [12, 1]) {
    guest.weather = { latency: ticks * TICK };
    rig.run(300, () => {
      expect(guest.client.world.tick + guest.last.alpha).toBeGreaterThanOrEqual(shown);
      shown = guest.client.world.tick + guest.last.alpha;
    });
    // The world is shown two ticks behind the input, which is read at most two ticks before it must leave.
    expect([ticks - 2, ticks - 1, ticks]).toContain(guest.client.world.tick - rig.host.world.tick);
  }
});

test.each([0, 6, 20])('silent and slow players together hold the match up by at most %i ticks', async (limit) => {
  const rig = await Rig.create({ max_wait_ticks: limit });
  const steady = await rig.add({ input: wander(1, 10) });
  const fitful = [await rig.add({ input: wander(2, 10) }), await rig.add({ input: wander(3, 10) })];
  const silent = await rig.add();
  rig.run(100);
  silent.isFrozen = true;
  let worst = 0;
  rig.run(900, () => {
    for (const [index, guest] of fitful.entries()) guest.isFrozen = (rig.frames + 17 * index) % 90 < 40;
    worst = Math.max(worst, rig.frames - rig.host.world.tick);
    expect(steady.last.ticks).toBeGreaterThan(0);
  });
  expect(worst).toBe(limit);
  for (const guest of fitful) guest.isFrozen = false;
  rig.run(60);
  expect(rig.host.world.tick).toBe(rig.frames);
  rig.finish([steady, ...fitful]);
});

test("a silent player's character comes to rest, and the player is dropped at the timeout", async () => {
  const rig = await Rig.create({ timeout_seconds: 3 });
  const guest = await rig.add({ input: () => ({ y: 1 }), timeout_seconds: 4 });
  rig.run(100);
  guest.weather = { latency: 0, loss: 1 };
  rig.run(20);
  expect(rig.host.players[0].input.y).toBe(1);
  rig.run(150);
  expect([rig.host.players[0].input.y, rig.leaves]).toEqual([0, []]);
  expect(guest.client.world.tick - guest.client.confirmed_tick).toBe(30);
  rig.run(90);
  expect([rig.leaves, rig.host.world.get_characters()]).toEqual([[[1, 'timed_out']], []]);
  expect(guest.client.error?.code).toBe('timed_out');
});

test('a tap between two ticks jumps, even when it reaches the host late', async () => {
  const rig = await Rig.create();
  const guest = await rig.add();
  rig.run(100);
  guest.up.weather = { latency: 0, loss: 1 };
  guest.client.set_input({ jump: true });
  guest.client.set_input({});
  rig.run(25);
  guest.up.weather = { latency: 3 * TICK };
  rig.run(60);
  expect(rig.events.filter(({ type }) => type === 'jumped')).toHaveLength(1);
  rig.finish();
});

test('a host that stalls for 20 seconds drops nobody', async () => {
  const rig = await Rig.create();
  await rig.add({ input: wander(1, 2) });
  await rig.add({ input: wander(2, 2), mode: 'lockstep', reliable: true });
  rig.run(100);
  rig.isHostFrozen = true;
  rig.run(1200);
  rig.isHostFrozen = false;
  rig.run(400);
  expect(rig.leaves).toEqual([]);
  expect(rig.guests[0].client.world.tick - rig.host.world.tick).toBeLessThan(6);
  rig.finish();
});

test.each([10, 360])('a match at %i Hz keeps time at 60 frames a second', async (tickRate) => {
  const rig = await Rig.create({}, { tick_rate: tickRate });
  await rig.add({ input: wander(1, 30), weather: { ...STORM, latency: 0.05 } });
  rig.run(300);
  expect(rig.host.world.tick / tickRate).toBeCloseTo(5, 0);
  rig.finish();
});

test('a longer send interval sends fewer packets, and input still comes in time', async () => {
  const rig = await Rig.create({ send_interval_ticks: 3 });
  const guest = await rig.add({ send_interval_ticks: 3, input: wander(1, 2), reliable: true });
  rig.run(200);
  const before = [guest.up.counts.sent, guest.down.counts.sent, guest.rolledBack];
  rig.run(300);
  expect([guest.up.counts.sent - 100, guest.down.counts.sent - 100, guest.rolledBack]).toEqual(before);
  rig.finish();
});

/** Gives what the host and the player saw, and the packets that the player sent. */
async function playOver(link: GuestOptions, period: number) {
  const rig = await Rig.create();
  const guest = await rig.add({ ...link, input: wander(1, period) });
  rig.run(200);
  const before = guest.up.counts.sent;
  const ticks: number[][] = [];
  rig.run(240, () => ticks.push([rig.host.world.tick, guest.client.world.tick, guest.client.confirmed_tick]));
  return { seen: [ticks, rig.host.world.hash(), guest.rolledBack], packets: guest.up.counts.sent - before };
}

test.each([
  ['holds', 120, 0.5],
  ['changes every other tick', 2, 0.5],
  ['changes on every tick', 1, 1],
])('while input %s, a reliable link plays the same with no packet to spare', async (_, period, share) => {
  const [plain, reliable] = [await playOver({}, period), await playOver({ reliable: true }, period)];
  expect(reliable.seen).toEqual(plain.seen);
  expect(plain.packets).toBe(240);
  expect(Math.abs(reliable.packets - share * 240)).toBeLessThanOrEqual(2);
});

test('a reliable link that has just been slow gets a packet on every tick, so the host never waits', async () => {
  const rig = await Rig.create();
  const guest = await rig.add({ reliable: true });
  const spike = () => (guest.up.weather = { latency: (rig.frames % 20 < 2 ? 4 : 3) * TICK });
  rig.run(300, spike);
  const before = guest.up.counts.sent;
  rig.run(200, () => {
    spike();
    expect(rig.host.world.tick).toBe(rig.frames);
  });
  expect(guest.up.counts.sent - before).toBeGreaterThan(190);
});

test('silence stops a character, but invents no press and no data', async () => {
  const rig = await Rig.create();
  const guest = await rig.add();
  rig.run(100);
  guest.client.set_input({ y: 1, jump: true, data: Uint8Array.of(7) });
  rig.run(100);
  const seen = (): unknown[] => rig.host.players.flatMap(({ input, is_silent }) => [input.y, input.data[0], is_silent]);
  expect(seen()).toEqual([1, 7, false]);
  guest.up.weather = { latency: 0, loss: 1 };
  rig.run(60);
  expect(seen()).toEqual([0, 7, true]);
  guest.up.weather = { latency: 3 * TICK };
  rig.run(100);
  expect(seen()).toEqual([1, 7, false]);
  expect(rig.events.map(({ type }) => type).filter((type) => /jumped|shot/.test(type))).toEqual(['shot', 'jumped']);
  rig.finish();
});

test.each([0, 8])('a held jump that is let go and pressed again jumps again, with %i ticks lost', async (lost) => {
  const rig = await Rig.create({ max_wait_ticks: 0 });
  const guest = await rig.add();
  rig.run(100);
  guest.client.set_input({ jump: true });
  rig.run(100);
  guest.up.weather = { latency: 3 * TICK, loss: 1 };
  guest.client.set_input({});
  rig.run(lost / 2);
  guest.client.set_input({ jump: true });
  rig.run(lost / 2);
  guest.up.weather = { latency: 3 * TICK };
  rig.run(60);
  expect(rig.events.filter(({ type }) => type === 'jumped')).toHaveLength(2);
});
