import type { BodyOptions } from 'surefoot';
import { expect, test } from 'vitest';
import { block, deck, floor, moving, pairs, standingAt, wallAt } from '../../support/fixtures.js';
import { GRAVITY, HEAD_HEIGHT, STANDING, WALK_SPEED } from '../../support/formulas.js';
import { RADIUS } from '../../support/readings.js';
import { createScene } from '../../support/scene.js';
import { distance, toVec, Y, Z, ZERO } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { box, errorOf, placeOn, positionOf, prop, speedOf, sphere } from './rig.js';

// Each scene is judged on every tick, and played again from a snapshot.

async function yard(ground: BodyOptions = floor(), tick_rate = 60) {
  const scene = await createScene({ tick_rate });
  return { scene, ground: scene.add_body(ground), walker: scene.add_character(standingAt(0, 0)) };
}

const RATES = [60, 20, 240].slice(0, sized(1, 3));

test.each(RATES)('a crate of 10 kg is pushed at walking pace, at %i Hz', async (rate) => {
  const { scene, walker } = await yard(floor(), rate);
  const crate = scene.add_body(prop(box(0.5), [2, 0, 0.5], { mass: 10 }));
  scene.step(rate);
  walker.set_move(1, 0);
  scene.step(rate);
  const start = crate.get_position().x;
  scene.step(rate);
  expect(errorOf(crate.get_position().x - start, WALK_SPEED)).toBeLessThan(0.02);
  expect(crate.get_position().x - walker.get_position().x).toBeLessThan(0.5 + RADIUS + 0.1);
  expect(crate.get_position().z).toBeCloseTo(0.5, 2);
});

test.each([
  [100_000, 500, false],
  [50, 500, false],
  [42, 500, true],
  [50, 600, true],
])('whether %i kg is moved by %i N is as friction says', async (mass, strength, moves) => {
  const { scene, walker } = await yard();
  walker.configure({ strength });
  const crate = scene.add_body(prop(box(1, 1, 0.5), [1.5, 0, 0.5], { mass }));
  walker.set_move(1, 0);
  scene.step(60);
  const moved = crate.get_position().x - 1.5;
  if (moves) expect(moved).toBeGreaterThan(0.3);
  else expect(Math.abs(moved)).toBeLessThan(0.001);
});

test('its strength is shared among all that it pushes', async () => {
  const { scene, walker } = await yard();
  const crates = [-1, 1].map((side) => scene.add_body(prop(box(1, 1, 0.5), [1.5, 1.01 * side, 0.5], { mass: 30 })));
  walker.set_move(1, 0);
  scene.step(40);
  for (const crate of crates) expect(crate.get_position().x).toBeLessThan(1.51);
});

test('a see-saw tips under one who walks along it', async () => {
  const { scene, walker } = await yard();
  const plank = scene.add_body(prop(box(3, 0.5, 0.05), [0, 0, 0.7], { mass: 30 }));
  const hinge = scene.world.add_joint({ type: 'hinge', body: plank, axis: Y, limits: [-0.2, 0.2] });
  walker.teleport([-2, 0, 0.75 + STANDING]);
  scene.step(60);
  expect(hinge.get_offset()).toBeCloseTo(-0.2, 2);
  walker.set_move(0.5, 0);
  scene.step(120, () => expect(walker.get_ground_body()).toBe(plank));
  walker.set_move(0, 0);
  scene.step(90);
  expect([hinge.get_offset(), plank.is_asleep()]).toEqual([expect.closeTo(0.2, 2), true]);
});

test.each(RATES)(
  "a raft sinks by its rider's weight, settles, and rises when the rider goes, at %i Hz",
  async (rate) => {
    const { scene, walker } = await yard({ ...block('box', [-20, -20, -5], [20, 20, 0]), water: {} }, rate);
    const raft = scene.add_body(prop(box(1, 1, 0.15), ZERO, { mass: 200 }));
    const draftOf = (mass: number) => mass / (1000 * 2 * 2);
    walker.teleport([0, 0, 0.2 + STANDING]);
    scene.step(4 * rate);
    expect(raft.is_asleep()).toBe(true);
    expect(0.15 - raft.get_position().z).toBeCloseTo(draftOf(270), 2.5);
    walker.remove();
    scene.step(4 * rate);
    expect(0.15 - raft.get_position().z).toBeCloseTo(draftOf(200), 2.5);
  },
);

test('a rider weighs nothing on a crate that falls', async () => {
  const { scene, walker, ground } = await yard();
  const crate = scene.add_body(prop(box(0.5), [0, 0, 0.5], { mass: 10 }));
  walker.teleport([0, 0, 1 + STANDING]);
  scene.step(60);
  ground.remove();
  scene.step(30);
  expect(errorOf(crate.get_velocity().z, -9)).toBeLessThan(0.03);
});

test('a rider is carried by a sledge, and keeps its speed in a jump', async () => {
  const { scene, walker } = await yard({ ...floor(), friction: 0 });
  const sledge = scene.add_body(prop(box(1, 1, 0.25), [0, 0, 0.25], { linear: [3, 0, 0] }));
  walker.teleport([0, 0, 0.5 + STANDING]);
  scene.step(20);
  walker.jump();
  scene.step(60);
  expect(walker.get_ground_body()).toBe(sledge);
  expect(distance(toVec(sledge.get_local_point(walker.get_position())), [0, 0, 0.25 + STANDING])).toBeLessThan(0.01);
});

test('a football stops against a character, and a boulder takes it along', async () => {
  for (const [mass, radius, speed] of [
    [0.5, 0.11, 20],
    [5000, 0.9, 4],
  ]) {
    const { scene, walker } = await yard();
    const ball = scene.add_body(prop(sphere(radius), [-2, 0, 1], { mass, linear: [speed, 0, 0], gravity_scale: 0 }));
    scene.step(40);
    if (mass < 1) expect(Math.abs(walker.get_position().x)).toBeLessThan(0.01);
    else expect(walker.get_position().x).toBeGreaterThan(1.5);
    // What they share is their momentum.
    expect(ball.get_velocity().x).toBeCloseTo((speed * mass) / (mass + 70), 0.5);
  }
});

test.each([0, 8])(
  'a sliding block stops short of pressing a character into a wall, on a deck at %i m/s',
  async (speed) => {
    const { scene, walker, ground } = await yard({ ...deck('box', 30), friction: 0, motion: moving([-speed, 0, 0]) });
    scene.add_body({ ...wallAt(1), parent: ground });
    const slab = scene.add_body(prop(box(1, 3, 1), [-2, 0, 1], { mass: 20_000, linear: [5 - speed, 0, 0] }));
    scene.step(90, () => expect(ground.is_held()).toBe(false));
    expect(ground.get_local_point(walker.get_position()).x).toBeGreaterThan(1 - RADIUS - 0.1);
    expect(placeOn(ground, slab)[0]).toBeGreaterThan(-2 * RADIUS - 0.15);
    expect(Math.abs(slab.get_velocity().x + speed)).toBeLessThan(0.05);
    expect(scene.eventsOf('crush')[0]).toMatchObject({ body: slab.id });
  },
);

test.each([20, 2000])('a crate of %i kg rests on a head with no crush, and falls when that walks off', async (mass) => {
  const { scene, walker } = await yard();
  const crate = scene.add_body(prop(box(0.4), [0, 0, HEAD_HEIGHT + 0.6], { mass }));
  scene.step(60);
  expect(crate.get_position().z).toBeCloseTo(HEAD_HEIGHT + 0.4, 2);
  expect(scene.eventsOf('crush')).toEqual([]);
  walker.teleport([5, 0, STANDING]);
  scene.step(90);
  expect(crate.get_position().z).toBeCloseTo(0.4, 2);
});

const press = (z: number, speed: number, rest: Partial<BodyOptions> = {}): BodyOptions => ({
  ...block('box', [-3, -3, z], [3, 3, z + 1]),
  motion: moving([0, 0, -speed]),
  ...rest,
});

test.each(pairs([2, 10, 0.3].slice(0, sized(1, 3)), [1, 5000, 20].slice(0, sized(2, 3))))(
  'a press at %f m/s holds on a crate of %i kg alone',
  async (speed, mass) => {
    const { scene, walker } = await yard();
    walker.remove();
    const crate = scene.add_body(prop(box(0.5), [0, 0, 0.5], { mass }));
    const ram = scene.add_body(press(1.2, speed));
    scene.step(70, () => {
      expect(ram.get_position().z - 0.5).toBeGreaterThan(1 - 0.012);
      expect(distance(positionOf(crate), [0, 0, 0.5])).toBeLessThan(0.006);
    });
    expect(ram.is_held()).toBe(true);
    expect(speedOf(crate)).toBeLessThan(0.05);
  },
);

test.each(pairs([2, 0.3].slice(0, sized(1, 2)), [1, 500]))(
  "a press at %f m/s holds on a crate of %i kg on a character's head",
  async (speed, mass) => {
    const { scene, walker } = await yard();
    const crate = scene.add_body(prop(box(0.4), [0, 0, HEAD_HEIGHT + 0.41], { mass }));
    const ram = scene.add_body(press(HEAD_HEIGHT + 1, speed));
    scene.step(70, () => {
      expect(ram.get_position().z - 0.5).toBeGreaterThan(HEAD_HEIGHT + 0.8 - 0.01);
      expect(distance(positionOf(crate), [0, 0, HEAD_HEIGHT + 0.4])).toBeLessThan(0.02);
    });
    expect(ram.is_held()).toBe(true);
    expect(scene.eventsOf('crush').at(-1)).toMatchObject({ body: ram.id, character: walker.id });
  },
);

test('a press that kills does so through a crate, after its warning', async () => {
  const { scene, walker } = await yard();
  scene.add_body(prop(box(0.4), [0, 0, HEAD_HEIGHT + 0.41], { mass: 20 }));
  const ram = scene.add_body(press(HEAD_HEIGHT + 1, 1, { crush: { response: 'kill', warning_ticks: 20 } }));
  scene.step(60);
  expect(scene.eventsOf('killed')).toMatchObject([{ character: walker.id, body: ram.id }]);
});

test('a pusher holds when it drives two crates and a character against a wall', async () => {
  const { scene, walker } = await yard();
  scene.add_body(wallAt(1));
  const crates = [-1, -2.1].map((x) => scene.add_body(prop(box(0.5, 2, 0.5), [x, 0, 0.5], { mass: 50 })));
  const pusher = scene.add_body({ ...block('box', [-4, -3, 0.05], [-3, 3, 1]), motion: moving([1.5, 0, 0]) });
  scene.step(120);
  expect([pusher.is_held(), scene.eventsOf('crush').at(-1)?.body]).toEqual([true, pusher.id]);
  expect(walker.get_position().x).toBeGreaterThan(1 - RADIUS - 0.03);
  expect(pusher.get_position().x + 0.5).toBeLessThan(crates[1].get_position().x - 0.5 + 0.01);
});

test('a lift holds when it raises one who stands on a sleeping crate to a ceiling', async () => {
  const { scene, walker, ground } = await yard({ ...deck('box', 3), motion: moving([0, 0, 0.5]) });
  const crate = scene.add_body(prop(box(0.5), [0, 0, 0.5], { linear: [0, 0, 0.5] }));
  scene.add_body(block('box', [-3, -3, 1.6 + HEAD_HEIGHT], [3, 3, 5]));
  walker.teleport([0, 0, 1 + STANDING]);
  scene.step(120);
  expect([ground.is_held(), scene.eventsOf('crush').at(-1)?.body]).toEqual([true, ground.id]);
  expect(placeOn(ground, crate)[2]).toBeCloseTo(0.6, 2);
});

test("a press whose response is 'report' goes on, and one that yields backs away from a crate", async () => {
  for (const response of ['report', 'yield'] as const) {
    const { scene, walker } = await yard();
    walker.remove();
    scene.add_body(prop(box(0.5), [0, 0, 0.5]));
    const ram = scene.add_body(press(1.2, 1, { crush: { response } }));
    scene.step(30);
    if (response === 'report') expect(ram.get_position().z).toBeCloseTo(1.2, 5);
    else expect(ram.get_position().z).toBeGreaterThan(1.7);
  }
});

test('a ship sails on while its own press holds on a crate', async () => {
  const { scene, walker, ground } = await yard({ ...deck('box', 10), motion: moving([4, 0, 1]) });
  walker.remove();
  const crate = scene.add_body(prop(box(0.5), [0, 0, 0.5], { linear: [4, 0, 1] }));
  const ram = scene.add_body(press(1.4, 1, { parent: ground }));
  scene.step(60, () => expect(ground.is_held()).toBe(false));
  expect(ram.is_held()).toBe(true);
  expect(distance(placeOn(ground, crate), [0, 0, 0.6])).toBeLessThan(0.006);
});

test('a character may take a prop as its frame, or be attached to one', async () => {
  const { scene, walker } = await yard({ ...floor(), friction: 0 });
  const cart = scene.add_body(prop(box(2, 2, 0.25), [0, 0, 0.25], { linear: [2, 0, 0], angular: [0, 0, 1] }));
  const driver = scene.add_character(standingAt(9, 9));
  walker.teleport([1, 0, 0.5 + STANDING]);
  walker.set_reference_frame(cart);
  scene.attach(driver, cart, [-1, 0, 0.25 + STANDING]);
  scene.step(10);
  walker.jump();
  scene.step(60);
  for (const [character, x] of [
    [walker, 1],
    [driver, -1],
  ] as const)
    expect(distance(toVec(cart.get_local_point(character.get_position())), [x, 0, 0.25 + STANDING])).toBeLessThan(
      0.005,
    );
});

test('a raft of 2 kg bears its rider, and a plate of 3 kg feels all of one', async () => {
  const { scene, walker } = await yard({ ...block('box', [-20, -20, -5], [20, 20, 0]), water: {} });
  const raft = scene.add_body(prop(box(0.6, 0.6, 0.15), [0, 0, 0.14], { mass: 2 }));
  const plate = scene.add_body(prop(box(0.6, 0.6, 0.05), [5, 0, 2], { mass: 3 }));
  const motor = { speed: 1, max_force: 65 * GRAVITY };
  const slider = scene.world.add_joint({ type: 'slider', body: plate, axis: Z, limits: [-0.3, 0], motor });
  walker.teleport([0, 0, 0.3 + STANDING]);
  scene.add_character({ position: [5, 0, 2.06 + STANDING] });
  scene.step(120);
  expect(0.15 - raft.get_position().z).toBeCloseTo(72 / 1440, 2);
  expect(slider.get_offset()).toBeCloseTo(-0.3, 1.5);
});

test('a rising deck does not enter a crate that holds for a character whom it would press against a pier', async () => {
  const linear = [2, 0, 0.3] as const;
  const { scene, ground } = await yard({ shape: box(9, 9, 0.5), position: [0, 0, -0.5], motion: moving(linear) });
  scene.add_body({ shape: box(0.5, 2, 3), position: [1.5, 0, 4.3] });
  const crate = scene.add_body(prop(box(0.5, 1, 1), [-1.5, 0, 1], { mass: 5000, linear }));
  scene.step(60);
  expect([crate.is_held(), ground.is_held()]).toEqual([true, true]);
  expect(placeOn(ground, crate)[2]).toBeCloseTo(1.5, 2);
});
