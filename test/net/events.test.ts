import { create_world, verify_replay } from 'surefoot';
import { create_host, verify_match } from 'surefoot/net';
import { expect, test } from 'vitest';
import { wander } from './arena.js';
import { Rig, TICK } from './rig.js';
import { STORM } from './wire.js';

const ofType = (type: string) => (event: { type: string }) => event.type === type;

test("one's own jump is told once as predicted, and another's once as confirmed", async () => {
  const rig = await Rig.create();
  const [own, other] = [await rig.add(), await rig.add()];
  await rig.add({ input: (tick) => ({ yaw: tick / 100 }) });
  rig.run(100);
  own.client.set_input({ jump: true });
  rig.run(100);
  const [jump] = rig.events.filter(ofType('jumped'));
  expect(own.rolledBack).toBeGreaterThan(500);
  expect(own.events.filter(ofType('jumped'))).toEqual([{ ...jump, status: 'predicted' }]);
  expect(other.events.filter(ofType('jumped'))).toEqual([{ ...jump, status: 'confirmed' }]);
  for (const guest of [own, other])
    expect([guest.confirmed.filter(ofType('jumped')), guest.cancelled]).toEqual([[jump], []]);
});

test('an event that a rollback moves by a few ticks is not told again', async () => {
  const rig = await Rig.create({ max_wait_ticks: 0 });
  const guest = await rig.add();
  rig.run(100);
  guest.up.weather = { latency: 8 * TICK };
  guest.client.set_input({ jump: true });
  rig.run(100);
  const [told, ...again] = guest.events.filter(ofType('jumped'));
  const [real] = guest.confirmed.filter(ofType('jumped'));
  expect([real.tick > told.tick, again, guest.cancelled]).toEqual([true, [], []]);
});

test('a predicted event that does not happen is cancelled', async () => {
  const rig = await Rig.create();
  const guest = await rig.add();
  rig.run(100);
  guest.up.weather = { latency: 0, loss: 1 };
  guest.client.set_input({ data: Uint8Array.of(1) });
  rig.run(2);
  guest.client.set_input({});
  rig.run(30);
  const [{ status, ...shot }] = guest.events.filter(ofType('shot'));
  expect([status, shot]).toMatchObject(['predicted', { player: 1, total: 1 }]);
  expect([guest.cancelled.filter(ofType('shot')), guest.confirmed.filter(ofType('shot'))]).toEqual([[shot], []]);
  expect(guest.game.shots[0]).toBe(0);
});

test('in a storm, what was told, less what was cancelled, is what happened', async () => {
  const rig = await Rig.create();
  for (let seed = 1; seed <= 3; seed++) await rig.add({ weather: STORM, input: wander(seed, 15) });
  rig.run(1200);
  rig.finish();
  for (const { events, cancelled, confirmed } of rig.guests) {
    expect(cancelled.length).toBeGreaterThan(0);
    expect(confirmed).toEqual(rig.events.slice(-confirmed.length));
    for (const type of ['jumped', 'landed', 'shot']) {
      const [told, lost, real] = [events, cancelled, confirmed].map((list) => list.filter(ofType(type)).length);
      expect([told - lost, real > 10]).toEqual([real, true]);
    }
  }
});

test("a predicting client's recording holds only the confirmed history", async () => {
  const rig = await Rig.create();
  const guest = await rig.add({ weather: STORM, input: wander(1, 10) });
  await rig.add({ weather: STORM, input: wander(2, 10) });
  const { client } = guest;
  const recorder = client.world.record({ manual_confirm: true });
  while (client.status !== 'playing') rig.run(1);
  const start = rig.events.find((event) => event.type === 'player_joined' && event.player === 1)?.tick ?? 0;
  rig.run(300, () => recorder.confirm(client.confirmed_tick));
  expect(guest.rolledBack).toBeGreaterThan(100);
  const verdict = await verify_replay(recorder.finish());
  expect(verdict).toMatchObject({ ok: true, hash: client.confirmed_hash });
  expect(verdict.ticks).toBe(client.confirmed_tick - start);
});

test('an event keeps the values that it was emitted with', async () => {
  async function createGame() {
    const world = await create_world({ data: { character: { laps: 'u8', times: ['u8', 2] } } });
    const [runner, order] = [world.add_character({}), []];
    return {
      world,
      spawn() {},
      after_step(_events, _players, emit) {
        if (world.tick === 3) return runner.remove();
        runner.data.times[runner.data.laps++] = world.tick;
        order.push(world.tick);
        emit({ type: 'lap', runner: runner.data, board: { times: runner.data.times, order } });
      },
    };
  }
  const host = create_host(await createGame());
  const recorder = host.record();
  const expected = [
    { type: 'lap', tick: 1, runner: { laps: 1, times: [1, 0] }, board: { times: [1, 0], order: [1] } },
    { type: 'lap', tick: 2, runner: { laps: 2, times: [1, 2] }, board: { times: [1, 2], order: [1, 2] } },
  ];
  expect(host.advance(3 * TICK).events).toEqual(expected);
  // As a worker of the command sends them.
  expect(structuredClone((await verify_match(recorder.finish(), createGame)).events)).toEqual(expected);
});
