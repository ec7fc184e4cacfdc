import { describe, expect, test } from 'vitest';
import type { Desync } from '../../src/net/index.js';
import { addHouses } from '../storage/town.js';
import { type Arena, createArena, wander } from './arena.js';
import { Rig, TICK } from './rig.js';
import { STORM } from './wire.js';

/** A copy of the game with a fault in the step that ends on `tick`. */
async function faultyAt(tick: number, fault: (game: Arena) => void): Promise<Arena> {
  const game = await createArena();
  game.after_step = () => {
    if (game.world.tick === tick) fault(game);
  };
  return game;
}

function nudge({ world }: Arena): void {
  const character = world.get_character(2);
  const { x, y, z } = character?.get_position() ?? { x: 0, y: 0, z: 0 };
  character?.teleport([x + 0.001, y, z]);
}

describe.each(['rollback', 'lockstep'] as const)('with %s', (mode) => {
  test('a body of a large level that is moved on one machine is named by its field', async () => {
    const game = await faultyAt(30, ({ world }) => world.get_body(200)?.teleport([0, 0, 99]));
    const hosts = await createArena();
    for (const { world } of [hosts, game]) addHouses(world, 0, 300);
    const rig = Rig.of(hosts);
    const guest = await rig.add({ mode, game });
    rig.run(120);
    expect(guest.desyncs).toMatchObject([{ tick: 30, object: 'body', id: 200, field: 'position' }]);
    rig.finish();
  });

  test('R3: no false alarm, and a nudge on tick 1000 is named by tick, character and field', async () => {
    const rig = await Rig.create();
    const weather = { latency: 6 * TICK };
    const sound = await rig.add({ mode, weather, input: wander(1, 5) });
    const nudged = await rig.add({ mode, weather, input: wander(2, 5), game: await faultyAt(1000, nudge) });
    while (nudged.client.confirmed_tick < 999) rig.run(1);
    expect([rig.desyncs, sound.desyncs, nudged.desyncs]).toEqual([[], [], []]);
    expect(sound.rolledBack > 1000).toBe(mode === 'rollback');

    rig.run(500);
    expect(nudged.desyncs).toMatchObject([{ tick: 1000, object: 'character', id: 2, field: 'position' }]);
    expect(nudged.desyncs[0].message).toMatch(/tick 1000: character 2: position is .* not /);
    expect([rig.desyncs, sound.desyncs, nudged.resyncs]).toEqual([[[2, 1000]], [], 2]);
    rig.finish();
    const after = ({ tick }: { tick: number }): boolean => tick > 1000;
    expect(nudged.confirmed.filter(after)).toEqual(rig.events.filter(after));
  });
});

test('a joint that is changed on one machine is named', async () => {
  const game = await faultyAt(30, ({ world }) => world.get_joint(5)?.configure({ length: 9 }));
  const hosts = await createArena();
  for (const { world } of [hosts, game]) {
    const motion = { type: 'dynamic', gravity_scale: 0, can_sleep: false } as const;
    const body = world.add_body({ shape: { type: 'sphere', radius: 1 }, position: [0, 0, 90], motion });
    world.add_joint({ id: 5, type: 'rope', body, to_anchor: [0, 0, 92], length: 8 });
  }
  const rig = Rig.of(hosts);
  const guest = await rig.add({ game });
  rig.run(120);
  expect(guest.desyncs).toMatchObject([{ tick: 30, object: 'joint', id: 5 } satisfies Partial<Desync>]);
  rig.finish();
});

test("a fault in the game's own state is named by its byte, over a lossy link", async () => {
  const rig = await Rig.create();
  const game = await faultyAt(300, ({ shots }) => shots[0]++);
  const guest = await rig.add({ weather: STORM, input: wander(1, 20), game });
  rig.run(600);
  expect(guest.desyncs).toMatchObject([{ tick: 300, object: 'game', field: 'byte 0' }]);
  rig.finish();
});

test('a fault in a tick that is only predicted raises no alarm', async () => {
  const rig = await Rig.create();
  let runs = 0;
  const game = await faultyAt(200, (own) => runs++ === 0 && nudge(own));
  const guest = await rig.add({ game });
  await rig.add({ input: wander(1, 1) });
  rig.run(400);
  expect([runs > 1, guest.desyncs]).toEqual([true, []]);
  rig.finish();
});

test("a change to the host's world from outside the game brings every client after it", async () => {
  const rig = await Rig.create();
  const guests = [await rig.add(), await rig.add({ mode: 'lockstep' })];
  rig.run(100);
  const tick = rig.host.world.tick + 1;
  rig.host.world.add_body({ shape: { type: 'sphere', radius: 1 }, position: [0, 50, 0] });
  rig.run(100);
  for (const { desyncs } of guests) expect(desyncs).toMatchObject([{ tick, object: 'body', id: 3, field: 'exists' }]);
  rig.finish();
});

test('a client is put right even when the host no longer has the tick to compare', async () => {
  const rig = await Rig.create();
  const guest = await rig.add({ game: await faultyAt(200, ({ shots }) => shots[0]++) });
  rig.run(190);
  guest.isFrozen = true;
  rig.run(240);
  guest.isFrozen = false;
  rig.run(60);
  expect(guest.desyncs).toMatchObject([{ tick: 200, object: 'unknown' }]);
  rig.finish();
});

test('a game that always differs costs the host one state a second', async () => {
  const rig = await Rig.create();
  const game = await createArena();
  game.after_step = () => void game.shots[0]++;
  await rig.add({ game });
  rig.run(600);
  expect(rig.desyncs.length).toBeGreaterThanOrEqual(8);
  expect(rig.desyncs.length).toBeLessThanOrEqual(10);
});

test.each(['rollback', 'lockstep'] as const)('with %s, no event of a wrong tick is confirmed', async (mode) => {
  const rig = await Rig.create();
  const game = await createArena();
  game.after_step = (_events, _players, emit) => {
    if (game.world.tick === 100) emit({ type: 'shot', player: 1, total: ++game.shots[0] });
  };
  const guest = await rig.add({ mode, game });
  rig.run(200);
  const isShot = ({ type }: { type: string }): boolean => type === 'shot';
  const shot = { type: 'shot', player: 1, total: 1, tick: 100 };
  const told = mode === 'rollback' ? [shot] : [];
  expect([guest.desyncs.length, guest.confirmed.filter(isShot)]).toEqual([1, []]);
  expect(guest.events.filter(isShot)).toEqual(told.map((event) => ({ ...event, status: 'predicted' })));
  expect(guest.cancelled.filter(isShot)).toEqual(told);
});

test('a desync in the last ticks of a match is reported too', async () => {
  const rig = await Rig.create();
  const guest = await rig.add({ reliable: true, game: await faultyAt(100, ({ shots }) => shots[0]++) });
  rig.run(101);
  rig.host.close();
  rig.run(30);
  expect(guest.desyncs).toMatchObject([{ tick: 100, object: 'unknown', message: expect.stringContaining('closed') }]);
});
