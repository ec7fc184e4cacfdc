import { create_world, type Shape } from 'surefoot';
import { expect, test } from 'vitest';
import { block, deck, moving, pairs, range } from '../../support/fixtures.js';
import { MeshBuilder } from '../../support/mesh-builder.js';
import { toWorld } from '../../support/poses.js';
import { Random } from '../../support/random.js';
import { poseOf } from '../../support/readings.js';
import { length, toVec } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { box, prop, run, shapesOf, sphere, withFloor } from './rig.js';

/** Across the X axis, with the face that is met at zero. */
const WALLS: Record<string, Shape> = {
  'a box 1 cm thick': { type: 'compound', children: [{ shape: box(0.005, 60, 60), position: [0.005, 0, 0] }] },
  'a mesh': new MeshBuilder().polygon([0, -60, -60], [0, 60, -60], [0, 60, 60], [0, -60, 60]).shape(),
};

test.each(pairs(Object.keys(WALLS), [60, 20, 240]))(
  'nothing of 5 cm at up to 400 m/s gets through %s, at %i Hz',
  async (wall, tick_rate) => {
    const random = new Random(tick_rate);
    const world = await create_world({ tick_rate, gravity: 0 });
    world.add_body({ shape: WALLS[wall] });
    for (const [name, shape] of Object.entries(shapesOf(0.025))) {
      for (let shot = 0; shot < sized(2, 40); shot++) {
        const speed = shot % 2 ? random.between(5, 400) : 100;
        const linear = [speed, random.between(-0.3, 0.3) * speed, random.between(-0.3, 0.3) * speed] as const;
        const rest = { rotation: random.rotation(), restitution: shot % 3 ? 0 : 0.5 };
        const body = world.add_body(prop(shape, [-random.between(0.1, 0.9), 0, 0], { mass: 0.05, linear }, rest));
        run(world, 0.25, () => expect(body.get_position().x, `${name}, shot ${shot}`).toBeLessThan(0));
        body.remove();
      }
    }
  },
);

test.each(Object.keys(WALLS))('a ball that is struck next to %s stays in front of it', async (wall) => {
  const world = await create_world({ gravity: 0 });
  world.add_body({ shape: WALLS[wall] });
  const ball = world.add_body(prop(sphere(0.025), [-0.3, 0, 0], { mass: 0.05 }, { restitution: 1 }));
  world.add_body(prop(sphere(0.05), [-1, 0.04, 0], { mass: 50, linear: [100, 0, 0] }));
  run(world, 0.2, () => expect(ball.get_position().x).toBeLessThan(0));
});

test('a small ball that is pressed into a mesh, and grazes it fast, is pushed out again', async () => {
  const world = await create_world({ gravity: 0 });
  world.add_body({ shape: WALLS['a mesh'] });
  const ball = world.add_body(prop(sphere(0.025), [-0.008, 1, -20], { mass: 0.05, linear: [0.9, 24, 0] }));
  run(world, 0.25, () => expect(ball.get_position().x).toBeLessThan(-0.008));
});

test.each([150, 390])('a compound that meets a mesh at %i m/s does not end up astride it', async (speed) => {
  const [random, world] = [new Random(speed), await create_world({ gravity: 0 })];
  world.add_body({ shape: WALLS['a mesh'] });
  for (let shot = 0; shot < 12; shot++) {
    const motion = { mass: 0.05, linear: [speed, 0, 0.2 * speed] } as const;
    const body = world.add_body(prop(shapesOf(0.025).compound, [-0.5, 0, 0], motion, { rotation: random.rotation() }));
    run(world, 0.1);
    expect(body.get_position().x).toBeLessThan(-0.005);
    body.remove();
  }
});

test('a thin mover at 100 m/s takes a ball along', async () => {
  const world = await create_world({ gravity: 0 });
  const bat = world.add_body({ shape: WALLS['a mesh'], position: [-7, 0, 0], motion: moving([100, 0, 0]) });
  const ball = world.add_body(prop(sphere(0.025), [0, 0, 0], { mass: 0.05 }));
  run(world, 0.3, () => expect(ball.get_position().x).toBeGreaterThan(bat.get_position().x));
  expect(ball.get_velocity().x).toBeCloseTo(100, 1);
});

test.each([0.03, 0.1, 0.4])('a fast ball that misses a corner by %f m flies on untouched', async (miss) => {
  for (const start of [-3, -3.4, -3.9]) {
    const world = await create_world({ gravity: 0 });
    world.add_body(block('box', [0, -2, -1], [1, 0, 1]));
    const ball = world.add_body(prop(sphere(0.05), [start, 0.05 + miss, 0], { linear: [80, 0, 0] }));
    run(world, 0.2);
    expect(ball.get_velocity()).toEqual({ x: 80, y: 0, z: 0 });
  }
});

test.each([20, 60])('a press holds on a ball that bounces ever faster under it, at %i Hz', async (tick_rate) => {
  for (const height of [2, 2.1, 2.2, 2.3]) {
    const [world] = await withFloor({ tick_rate });
    const press = world.add_body({ shape: box(2, 2, 0.15), position: [0, 0, height], motion: moving([0, 0, -3.6]) });
    world.add_body(prop(sphere(0.24), [0, 0, 1], { linear: [0, 0, -10] }, { restitution: 1 }));
    run(world, 0.8, () => expect(press.get_position().z - 0.15).toBeGreaterThan(0.45));
  }
});

test('a small compound that is shot spinning into a corner stays out of its thin walls', async () => {
  const children = [-0.03, 0.03].map((x) => ({ shape: box(0.01), position: [x, 0, 0] }));
  for (const shot of range(sized(12, 200))) {
    const [world] = await withFloor();
    world.add_body(block('mesh', [0.5, -9, -1], [0.505, 9, 9]));
    const motion = { linear: [30 + shot / 4, shot % 7, -25], angular: [shot % 5, 30, shot % 3], mass: 1 };
    const body = world.add_body(prop({ type: 'compound', children }, [0, 0, 0.3 + 0.02 * (shot % 12)], motion));
    run(world, 0.2, () => {
      for (const { position } of children) expect(toWorld(poseOf(body), toVec(position))[0]).toBeLessThan(0.5);
    });
  }
});

function tiles(): Shape {
  const builder = new MeshBuilder();
  for (let x = -2; x < 30; x++)
    for (let y = -2; y < 12; y++) builder.polygon([x, y, 0], [x + 1, y, 0], [x + 1, y + 1, 0], [x, y + 1, 0]);
  return builder.shape();
}

test.each(pairs(['mesh', 'heightfield'], [2, 10, 40]))(
  'a box slides over the seams of a %s at %i m/s with no bump',
  async (kind, speed) => {
    const ground = kind === 'mesh' ? { shape: tiles() } : deck('heightfield', 30);
    const [world] = await withFloor({}, { ...ground, friction: 0 });
    const crate = world.add_body(prop(box(0.4), [-1, -1, 0.4], { linear: [speed, 0.3 * speed, 0] }));
    run(world, Math.min(25 / speed, 3), () => {
      expect(Math.abs(crate.get_position().z - 0.4)).toBeLessThan(0.001);
      expect(length(toVec(crate.get_angular_velocity()))).toBeLessThan(0.02);
    });
    expect(crate.get_velocity().x).toBeCloseTo(speed, 3);
  },
);
