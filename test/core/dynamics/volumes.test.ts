import { create_world, type WorldEvent } from 'surefoot';
import { expect, test } from 'vitest';
import { block, floor, moving, pairs } from '../../support/fixtures.js';
import { GRAVITY } from '../../support/formulas.js';
import { about } from '../../support/poses.js';
import { X, ZERO } from '../../support/vectors.js';
import { box, errorOf, prop, run, sphere, withFloor } from './rig.js';

const lake = (water = {}) => ({ ...block('box', [-50, -50, -20], [50, 50, 0]), water });
const brief = (events: WorldEvent[]) =>
  events.map((event) => `${event.type} ${'prop' in event && event.prop} ${event.body}`);

test.each(pairs([50, 500, 900], [60, 20]))(
  'a raft of %i kg/m³ rights itself, and floats at its draft, at %i Hz',
  async (density, tick_rate) => {
    const [world] = await withFloor({ tick_rate }, lake());
    const raft = world.add_body(prop(box(1.5, 1, 0.2), [0, 0, 1], { density }, { rotation: about(X, 0.5) }));
    run(world, 8);
    expect(raft.is_asleep()).toBe(true);
    expect(raft.get_position().z).toBeCloseTo(0.2 - (0.4 * density) / 1000, 2);
    expect(Math.abs(raft.get_rotation().x)).toBeLessThan(0.005);
  },
);

test('a stone sinks, and a cork rises, at the speed that drag allows', async () => {
  const [world] = await withFloor({}, lake({ drag: 8 }));
  const [stone, cork] = [2000, 20].map((density, x) => world.add_body(prop(sphere(0.2), [x, 0, -10], { density })));
  run(world, 2);
  expect(errorOf(stone.get_velocity().z, (-GRAVITY * (2000 - 1000)) / (1000 * 8))).toBeLessThan(0.01);
  expect(errorOf(cork.get_velocity().z, (GRAVITY * (1000 - 20)) / (1000 * 8))).toBeLessThan(0.01);
});

test('a current takes a float along, and a tide lifts a crate that sleeps', async () => {
  const [world] = await withFloor({}, lake({ flow: [1, 0, 0] }));
  const ball = world.add_body(prop(sphere(0.3), ZERO));
  run(world, 3);
  expect([ball.get_velocity().x, ball.get_position().z]).toEqual([expect.closeTo(1, 3), expect.closeTo(0, 2)]);
  const [shore] = await withFloor();
  const crate = shore.add_body(prop(box(1, 1, 0.25), [0, 0, 0.25]));
  shore.add_body({ ...block('box', [-9, -9, -9], [9, 9, -2]), water: {}, motion: moving([0, 0, 0.5]) });
  run(shore, 1);
  expect(crate.is_asleep()).toBe(true);
  run(shore, 7);
  expect(crate.get_position().z).toBeCloseTo(2, 1);
});

test('a prop enters and leaves a trigger once, however fast, and is an occupant meanwhile', async () => {
  for (const speed of [2, 300]) {
    const world = await create_world({ gravity: 0 });
    const goal = world.add_body({ ...block('box', [1, -1, -1], [1.2, 1, 1]), trigger: true });
    const ball = world.add_body(prop(sphere(0.1), ZERO, { linear: [speed, 0, 0] }));
    const events = run(world, 0.5);
    expect(goal.get_occupants().bodies).toEqual(speed === 2 ? [ball.id] : []);
    events.push(...run(world, 0.5));
    expect(brief(events)).toEqual(['trigger_enter 2 1', 'trigger_exit 2 1']);
    expect(events[0]).toMatchObject({ character: 0 });
  }
});

test('a sleeper is seen by a trigger that comes, passes or goes, and leaves one when it is removed', async () => {
  const [world] = await withFloor();
  const crate = world.add_body(prop(box(0.5), [0, 0, 0.5]));
  run(world, 1);
  const plate = world.add_body({ shape: box(2), trigger: true });
  world.add_body({ shape: box(0.2), position: [-2, 0, 0.5], trigger: true, motion: moving([4, 0, 0]) });
  expect(brief(run(world, 1, () => expect(crate.is_asleep()).toBe(true)))).toEqual([
    'trigger_enter 2 3',
    'trigger_enter 2 4',
    'trigger_exit 2 4',
  ]);
  const saved = world.save();
  plate.remove();
  expect(brief(world.step())).toEqual(['trigger_exit 2 3']);
  world.restore(saved);
  crate.remove();
  expect(plate.get_occupants().bodies).toEqual([]);
  expect(brief(run(world, 0.1))).toEqual(['trigger_exit 2 3']);
});

test('a trigger that is the child of a prop goes with it', async () => {
  const world = await create_world({ gravity: 0 });
  const bomb = world.add_body(prop(sphere(0.2), ZERO, { linear: [5, 0, 0] }));
  const blast = world.add_body({ shape: sphere(1), parent: bomb, trigger: true });
  const victim = world.add_character({ position: [4, 0.9, 0], gravity: 0 });
  expect(run(world, 0.8)).toMatchObject([{ type: 'trigger_enter', character: victim.id, body: blast.id }]);
  expect(blast.get_position()).toEqual(bomb.get_position());
});

test('a hit tells where and how fast, once, from the hit_speed of either body on', async () => {
  for (const [own, ofFloor, count] of [
    [1, Infinity, 1],
    [Infinity, 1, 1],
    [9, Infinity, 0],
    [0, 0, 1],
  ]) {
    const [world, ground] = await withFloor({}, { ...floor(), hit_speed: ofFloor });
    const crate = world.add_body(prop(box(0.5), [3, 0, 2.5], {}, { hit_speed: own }));
    const events = run(world, 2);
    expect(events).toHaveLength(count);
    for (const event of events)
      expect(event).toMatchObject({
        type: 'hit',
        character: 0,
        prop: crate.id,
        body: ground.id,
        point: { x: expect.closeTo(3, 3), z: expect.closeTo(0, 2) },
        normal: { z: 1 },
        speed: expect.closeTo(Math.sqrt(2 * GRAVITY * 2), 1),
      });
  }
});
