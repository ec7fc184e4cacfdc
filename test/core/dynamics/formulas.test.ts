import { create_world } from 'surefoot';
import { expect, test } from 'vitest';
import { deck, pairs, RAMP_KINDS, ramp } from '../../support/fixtures.js';
import { GRAVITY } from '../../support/formulas.js';
import { about, rotate } from '../../support/poses.js';
import { add, cross, distance, length, radians, scale, toVec, X, Z } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { box, errorOf, positionOf, prop, run, speedOf, sphere, velocityOf, withFloor } from './rig.js';

const RATES = [60, 20, 240, 10, 30, 50, 144, 360].slice(0, sized(3, 8));

test.each(RATES)('a prop falls by the gravity of its world, at %i Hz', async (tick_rate) => {
  const world = await create_world({ tick_rate, gravity: 9.81 });
  const ball = world.add_body(prop(sphere(0.5), [0, 0, 0], { linear: [3, 0, 0] }));
  run(world, 2);
  expect(world.gravity).toBe(9.81);
  expect(ball.get_velocity().z).toBeCloseTo(-19.62, 4);
  expect(distance(positionOf(ball), [6, 0, -19.62])).toBeLessThan(19.62 / 480 + 1e-4);
});

test.each(pairs(RAMP_KINDS, RATES))(
  'a ball rolls down a %s of 20° at 5/7 g sin 20°, at %i Hz',
  async (kind, tick_rate) => {
    const slope = radians(20);
    const [world] = await withFloor({ tick_rate }, ramp(kind, slope, 20));
    const ball = world.add_body(prop(sphere(0.5), [15, 0.3, 15 * Math.tan(slope) + 0.5 / Math.cos(slope)]));
    run(world, 1.5);
    expect(errorOf(speedOf(ball) / 1.5, (5 / 7) * GRAVITY * Math.sin(slope))).toBeLessThan(0.02);
  },
);

test('a cylinder rolls down at 2/3 g sin 20°', async () => {
  const slope = radians(20);
  const [world] = await withFloor({}, ramp('box', slope, 20));
  const position = [15, 0, 15 * Math.tan(slope) + 0.5 / Math.cos(slope)] as const;
  const shape = { type: 'cylinder', radius: 0.5, half_height: 0.7 } as const;
  const log = world.add_body(prop(shape, position, { angular_damping: 0 }, { rotation: about(X, Math.PI / 2) }));
  run(world, 1.5);
  expect(errorOf(speedOf(log) / 1.5, (2 / 3) * GRAVITY * Math.sin(slope))).toBeLessThan(0.01);
});

test.each(pairs([4, 3.93, 3.86, 1].slice(0, sized(2, 4)), RATES))(
  'a ball of restitution 0.5 that drops %f m rebounds a quarter of that, at %i Hz',
  async (height, tick_rate) => {
    const [world] = await withFloor({ tick_rate });
    const ball = world.add_body(prop(sphere(0.25), [0, 0, height + 0.25], {}, { restitution: 0.5 }));
    while (ball.get_velocity().z <= 0) world.step();
    const top = ball.get_position().z - 0.25 + ball.get_velocity().z ** 2 / (2 * GRAVITY);
    expect(errorOf(top, height / 4)).toBeLessThan(0.05);
    run(world, 4);
    expect(ball.is_asleep()).toBe(true);
  },
);

test('a box that lands flat on a springy floor leaves flat', async () => {
  const [world] = await withFloor({}, { ...deck('box', 10), restitution: 0.8 });
  const crate = world.add_body(prop(box(0.5), [0, 0, 2.5]));
  while (crate.get_velocity().z <= 0) world.step();
  expect(errorOf(crate.get_velocity().z, 0.8 * Math.sqrt(2 * GRAVITY * 2))).toBeLessThan(0.03);
  expect(length(toVec(crate.get_angular_velocity()))).toBeLessThan(0.3);
});

test.each([0, 0.5, 2.2])(
  'a plank that slides along the heading %f goes straight, as far as friction says',
  async (heading) => {
    const [world] = await withFloor({}, { ...deck('box', 20), friction: 0.9 });
    const linear = rotate(about(Z, heading), [6, 0, 0]);
    const plank = world.add_body(prop(box(1, 0.3, 0.1), [0, 0, 0.1], { linear }, { friction: 0.1 }));
    run(world, 2);
    const stop = add([0, 0, 0.1], scale(linear, 6 / (2 * Math.sqrt(0.9 * 0.1) * GRAVITY)));
    expect(distance(positionOf(plank), stop)).toBeLessThan(0.03);
  },
);

test.each([0, 1])('two balls that meet with restitution %i keep their momentum', async (restitution) => {
  const world = await create_world({ gravity: 0 });
  const heavy = world.add_body(prop(sphere(0.5), [0, 0, 0], { mass: 30, linear: [4, 0, 0] }, { restitution }));
  const light = world.add_body(prop(sphere(0.3), [2, 0, 0], { mass: 10 }));
  run(world, 1);
  expect(heavy.get_velocity().x).toBeCloseTo(3 - restitution, 3);
  expect(light.get_velocity().x).toBeCloseTo(3 + 3 * restitution, 3);
});

test('an impulse gives the velocity and the spin that mass and inertia say', async () => {
  const world = await create_world({ gravity: 0 });
  const rotation = about([1, 2, 3], 1);
  const [half, mass] = [[0.2, 0.5, 1] as const, 500 * 8 * 0.2 * 0.5];
  const brick = world.add_body(prop(box(...half), [1, 2, 3], {}, { rotation }));
  const [impulse, lever] = [[40, -100, 60] as const, [0.2, 0.1, -0.9] as const];
  brick.add_impulse(rotate(rotation, impulse), add([1, 2, 3], rotate(rotation, lever)));
  const inertia = (axis: number) => (mass * (half[(axis + 1) % 3] ** 2 + half[(axis + 2) % 3] ** 2)) / 3;
  const [x, y, z] = cross(lever, impulse).map((torque, axis) => torque / inertia(axis));
  expect(distance(velocityOf(brick), scale(rotate(rotation, impulse), 1 / mass))).toBeLessThan(1e-5);
  expect(distance(toVec(brick.get_angular_velocity()), rotate(rotation, [x, y, z]))).toBeLessThan(1e-4);
});

test('damping takes speed away by its rate', async () => {
  const world = await create_world({ gravity: 0 });
  const motion = { linear: [5, 0, 0], angular: [0, 0, 4], linear_damping: 0.5, angular_damping: 1 } as const;
  const brick = world.add_body(prop(box(0.3), [0, 0, 0], motion));
  run(world, 1);
  expect(errorOf(brick.get_velocity().x, 5 * Math.exp(-0.5))).toBeLessThan(0.01);
  expect(errorOf(brick.get_angular_velocity().z, 4 * Math.exp(-1))).toBeLessThan(0.01);
});

test('a compound turns about its own centre, unless it is given another', async () => {
  const world = await create_world({ gravity: 0 });
  const children = [0, 3].map((x) => ({ shape: box(x ? 1 : 0.5, 0.5, 0.5), position: [x, 0, 0] as const }));
  const hammer = world.add_body(prop({ type: 'compound', children }, [0, 0, 0], { angular: [0, 0, 2] }));
  expect(hammer.get_settings().center_of_mass.x).toBeCloseTo(2, 5);
  run(world, 1);
  expect(distance(toVec(hammer.get_world_point([2, 0, 0])), [2, 0, 0])).toBeLessThan(1e-5);
  hammer.configure({ shape: box(1) });
  expect(hammer.get_settings().center_of_mass).toEqual({ x: 0, y: 0, z: 0 });
  hammer.configure({ center_of_mass: [0, 0, -0.5] });
  hammer.configure({ shape: box(2) });
  expect(hammer.get_settings().center_of_mass.z).toBe(-0.5);
});

test("with up: 'y', props fall, turn and are struck in the user's axes", async () => {
  const world = await create_world({ up: 'y' });
  world.add_body({ shape: box(10, 0.5, 10), position: [0, -0.5, 0] });
  const crate = world.add_body(prop(box(0.5, 0.25, 1), [0, 1, 0], { mass: 10, angular: [0, 1, 0] }));
  crate.add_impulse([0, 0, 20]);
  expect([crate.get_velocity().z, crate.get_angular_velocity().y]).toEqual([2, expect.closeTo(1, 5)]);
  run(world, 2);
  expect(crate.get_position().y).toBeCloseTo(0.25, 2);
  expect(crate.get_position().z).toBeGreaterThan(0.5);
});

test('a mover that is made dynamic goes on as it was going, and a teleport keeps the velocity', async () => {
  const world = await create_world({ gravity: 0 });
  const body = world.add_body({
    shape: box(1, 0.2, 0.5),
    motion: { type: 'velocity', linear: [2, 0, 0], angular: [0, 0, 1] },
  });
  world.step();
  body.configure({ motion: { type: 'dynamic', angular_damping: 0 } });
  body.teleport([0, 0, 9], about(X, 1));
  run(world, 1);
  expect(distance(positionOf(body), [2, 0, 9])).toBeLessThan(1e-4);
  expect(distance(toVec(body.get_angular_velocity()), Z)).toBeLessThan(1e-4);
  body.configure({ motion: { type: 'static' } });
  run(world, 1);
  expect(distance(positionOf(body), [2, 0, 9])).toBeLessThan(1e-4);
});

test('a prop meets only the layers of its mask, and one-way ground only from above', async () => {
  const [world] = await withFloor({}, { ...deck('box', 20), layers: 2 });
  world.add_body({ ...deck('box', 1, [10, 0, 2]), one_way: true });
  const ghost = world.add_body(prop(box(0.5), [0, 0, 0.5], { mask: 1 }));
  const tossed = world.add_body(prop(box(0.25), [10, 0, 0.25], { linear: [0, 0, 11] }));
  run(world, 2);
  expect(ghost.get_position().z).toBeLessThan(-30);
  expect(tossed.get_position().z).toBeCloseTo(2.25, 2);
});
