import { type Body, type BodyOptions, create_world, load_world, verify_replay, type World } from 'surefoot';
import { expect, test } from 'vitest';
import { describeDifference, findDifference } from '../../../src/storage/difference.js';
import { block, floor, moving, range } from '../../support/fixtures.js';
import { GRAVITY } from '../../support/formulas.js';
import { Random } from '../../support/random.js';
import { length, toVec, Y, ZERO } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { box, prop, run, shapesOf, speedOf, sphere, withFloor } from './rig.js';

/** A pit with a paddle, and props of every shape above it. Each has its id, so that they can be added in any order. */
function pit(count: number): BodyOptions[] {
  const [random, shapes, half] = [new Random(count), Object.values(shapesOf(0.4)), count > 50 ? 4 : 2];
  const across = Math.floor(half * 1.5);
  const place = (index: number) => 1.25 * (index - (across - 1) / 2);
  const scenery: BodyOptions[] = [
    { shape: box(0.7 * half, 0.15, 0.4), position: [0, 0, 0.42], motion: moving(ZERO, [0, 0, 1]) },
    floor(),
    ...[-half - 1, half].flatMap((at) => [
      block('box', [at, -6, 0], [at + 1, 6, 14]),
      block('mesh', [-6, at, 0], [6, at + 1, 14]),
    ]),
  ];
  const props = range(count).map((at) => {
    const position = [
      place(at % across),
      place(Math.floor(at / across) % across),
      1.6 + 1.25 * Math.floor(at / across ** 2),
    ] as const;
    return prop(shapes[at % shapes.length], position, { mass: 50 }, { rotation: random.rotation() });
  });
  return [...scenery, ...props].map((options, index) => ({ ...options, id: index + 1 }));
}

async function build(bodies: BodyOptions[]): Promise<[World, Body[]]> {
  const world = await create_world();
  for (const options of bodies) world.add_body(options);
  return [world, world.get_bodies().slice(6)];
}

const COUNT = sized(18, 200);

test('a stirred pit that is rolled back on every tick, built in another order or loaded afresh has the same hashes', async () => {
  const [straight, props] = await build(pit(COUNT));
  const [rolled] = await build(pit(COUNT).reverse());
  let fresh = straight;
  const ticks = sized(90, 600);
  for (let tick = 0; tick < ticks; tick++) {
    const saved = rolled.save();
    rolled.step();
    if (tick % 7 === 0) rolled.step();
    rolled.restore(saved);
    if (tick % 60 === 0) fresh = await load_world(straight.serialize());
    const events = [straight, rolled, fresh].map((world) => world.step());
    expect([rolled.hash(), fresh.hash(), events[0]]).toEqual([straight.hash(), straight.hash(), []]);
  }
  for (const body of props) {
    const { x, y, z } = body.get_position();
    expect(Math.max(Math.abs(x), Math.abs(y))).toBeLessThan(COUNT > 50 ? 4 : 2);
    expect(z).toBeGreaterThan(0.1);
  }
}, 600_000);

test('a heap that is not stirred never gains energy', async () => {
  const [world, props] = await build(pit(COUNT));
  world.get_body(1)?.set_velocity(ZERO);
  const heightOf = (body: Body) => body.get_world_point(centers[props.indexOf(body)]).z;
  const centers = props.map((body) => body.get_settings().center_of_mass);
  /** Per kilogram, for a radius of gyration. Those of these shapes are from 0.15 to 0.35 m. */
  const energy = (radius: number) =>
    props.reduce(
      (sum, body) =>
        sum +
        GRAVITY * heightOf(body) +
        (speedOf(body) ** 2 + (radius * length(toVec(body.get_angular_velocity()))) ** 2) / 2,
      0,
    );
  let least = energy(0.35);
  run(world, sized(2, 10), () => {
    // Coming out of an overlap lifts a heap by a few millimetres.
    expect(energy(0.15)).toBeLessThan(least + 0.005 * GRAVITY * props.length);
    least = Math.min(least, energy(0.35));
  });
}, 600_000);

async function seeSaw() {
  const [world] = await withFloor({ gravity: 10 });
  world.add_body({ shape: box(1), position: [2, 0, 0], trigger: true });
  const plank = world.add_body(prop(box(3, 0.5, 0.05), [0, 0, 0.7], { mass: 30 }));
  const hinge = world.add_joint({ type: 'hinge', body: plank, axis: Y });
  const ball = world.add_body(prop(sphere(0.3), [2, 0, 1.1]));
  return { world, plank, hinge, ball };
}

test('a replay has props, joints and all that is done to them', async () => {
  const { world, plank, hinge, ball } = await seeSaw();
  const recorder = world.record();
  run(world, 0.5);
  ball.add_impulse([-100, 0, 0], [2, 0, 1]);
  hinge.configure({ motor: { speed: -1, max_force: 5000 } });
  world.add_joint({ type: 'rope', body: ball, to: plank });
  run(world, 0.5);
  ball.set_velocity([0, 0, 5]);
  hinge.remove();
  run(world, 0.2);
  plank.remove();
  run(world, 0.2);
  expect(await verify_replay(recorder.finish(), { inputs_only: false })).toMatchObject({
    ok: true,
    hash: world.hash(),
  });
});

test('a difference between two states is named', async () => {
  const { world, hinge, ball } = await seeSaw();
  const saved = world.save();
  const changes: [() => void, string][] = [
    [() => ball.set_velocity([1, 0, 0]), 'body 4: velocity is (1, 0, 0) m/s, not (0, 0, 0) m/s'],
    [
      () => ball.configure({ motion: { type: 'dynamic', density: 600 } }),
      'body 4: motion.density is 600 kg/m³, not 500 kg/m³',
    ],
    [() => hinge.configure({ limits: [-1, 1] }), 'joint 1: limits[0] is -1, not -Infinity'],
    [() => hinge.remove(), 'joint 1: exists is false, not true'],
  ];
  for (const [change, told] of changes) {
    change();
    const difference = findDifference(world.save(), saved);
    expect(difference && describeDifference(difference)).toBe(told);
    world.restore(saved);
  }
  run(world, 0.3);
  const later = world.save();
  // Whichever word of its props differs, some field is named.
  for (let at = later.length - 8; at > later.length - 900; at -= 4) {
    const other = later.slice();
    other[at + 1] ^= 1;
    try {
      expect(findDifference(later, other)?.field).toBeTypeOf('string');
    } catch (error) {
      expect(String(error)).toMatch(/cut short|out of place/);
    }
  }
});

test('its settings, given back, change nothing, and a world without props saves nothing for them', async () => {
  const { world, plank, hinge, ball } = await seeSaw();
  run(world, 0.3);
  const hash = world.hash();
  for (const body of [plank, ball]) body.configure(body.get_settings());
  hinge.configure(hinge.get_settings());
  expect(world.hash()).toBe(hash);
  const [empty] = await withFloor();
  const { length: bytes } = empty.save();
  const crate = empty.add_body(prop(box(1), [0, 0, 1]));
  empty.step();
  crate.remove();
  expect(empty.save()).toHaveLength(bytes);
});

test("a prop's render pose lies between its last two", async () => {
  const world = await create_world({ gravity: 0 });
  const ball = world.add_body(prop(sphere(1), ZERO, { linear: [6, 0, 0] }));
  run(world, 1);
  expect(ball.get_render_pose(0.25).position.x).toBeCloseTo(6 - 0.075, 5);
  expect(world.raycast([6, 0, 5], [0, 0, -1])).toMatchObject({ body: ball.id, distance: expect.closeTo(4, 4) });
});
