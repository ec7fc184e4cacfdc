import { type Body, create_world, type Joint, type World } from 'surefoot';
import { expect, test } from 'vitest';
import { deck, moving, pairs, range } from '../../support/fixtures.js';
import { GRAVITY } from '../../support/formulas.js';
import { distance, radians, toVec, X, Y, Z, ZERO } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { box, errorOf, placeOn, positionOf, prop, run, speedOf, sphere, withFloor } from './rig.js';

function errorIn(joint: Joint): number {
  const { anchor, to_anchor } = joint.get_anchors();
  return distance(toVec(anchor), toVec(to_anchor));
}

/** The mean seconds between the times at which a value falls through zero. */
function periodOf(world: World, seconds: number, read: () => number): number {
  const crossings: number[] = [];
  let last = read();
  run(world, seconds, (time) => {
    const value = read();
    if (last > 0 && value <= 0) crossings.push(time - value / (value - last) / world.tick_rate);
    last = value;
  });
  return ((crossings.at(-1) as number) - crossings[0]) / (crossings.length - 1);
}

function hang(world: World, type: string, angle: number): [Body, Joint] {
  const body = world.add_body(
    prop(sphere(0.05), [2 * Math.sin(angle), 0, -2 * Math.cos(angle)], { angular_damping: 0 }),
  );
  if (type === 'rope') return [body, world.add_joint({ type, body, to_anchor: ZERO })];
  return [
    body,
    world.add_joint(type === 'ball' ? { type, body, anchor: ZERO } : { type: 'hinge', body, anchor: ZERO, axis: Y }),
  ];
}

test.each(pairs(['hinge', 'ball', 'rope'], [60, 20, 240].slice(0, sized(2, 3))))(
  'a pendulum of 2 m on a %s has the period 2π√(l/g), at %i Hz',
  async (type, tick_rate) => {
    const world = await create_world({ tick_rate });
    const [bob] = hang(world, type, radians(5));
    expect(
      errorOf(
        periodOf(world, 5, () => bob.get_position().x),
        2 * Math.PI * Math.sqrt(2 / GRAVITY),
      ),
    ).toBeLessThan(0.005);
  },
);

test.each(['hinge', 'ball', 'rope'])(
  'a wide swing on a %s never gains energy, and loses under a tenth in a swing',
  async (type) => {
    const world = await create_world();
    const [bob] = hang(world, type, radians(80));
    const energy = () => GRAVITY * (bob.get_position().z + 2) + speedOf(bob) ** 2 / 2;
    const first = energy();
    run(world, 1.2, () => {
      // Speed and height are half a substep apart.
      expect(energy()).toBeLessThan(first + (GRAVITY * speedOf(bob)) / 480 + 1e-3);
      expect(Math.abs(distance(positionOf(bob), ZERO) - 2)).toBeLessThan(0.002);
    });
    expect(energy()).toBeGreaterThan(0.9 * first);
  },
);

test('a rope is slack until it is taut, and winds in when it is shortened', async () => {
  const world = await create_world();
  const body = world.add_body(prop(sphere(0.2), [0, 0, -1]));
  const rope = world.add_joint({ type: 'rope', body, to_anchor: ZERO, length: 3 });
  run(world, 0.3);
  expect(body.get_velocity().z).toBeCloseTo(-0.3 * GRAVITY, 3);
  run(world, 2);
  expect([rope.get_offset(), body.is_asleep()]).toEqual([expect.closeTo(3, 3), true]);
  run(world, 2, (time) => rope.configure({ length: 3 - time / 2 }));
  run(world, 0.2);
  expect(body.get_position().z).toBeCloseTo(-2, 2);
});

async function door(settings: object, gravity = GRAVITY) {
  const world = await create_world({ gravity });
  const body = world.add_body(prop(box(0.5, 0.025, 1), [0.5, 0, 1], { mass: 30, angular_damping: 0 }));
  return { world, body, hinge: world.add_joint({ type: 'hinge', body, anchor: ZERO, axis: Z, ...settings }) };
}
/** About its edge. */
const DOOR_INERTIA = 30 * (1 / 3 + 0.025 ** 2 / 3);

test.each([-1, 1])('a door that is slammed the way %i stops at its limit', async (way) => {
  const { world, body, hinge } = await door({ limits: [-0.5, 3] });
  body.add_impulse([0, 150 * way, 0], [1, 0, 1]);
  run(world, 1, () => {
    expect(hinge.get_offset()).toBeGreaterThan(-0.51);
    expect(hinge.get_offset()).toBeLessThan(3.01);
    expect(errorIn(hinge)).toBeLessThan(0.005);
  });
  expect(hinge.get_offset()).toBeCloseTo(way > 0 ? 3 : -0.5, 1);
});

test("a hinge's motor gives its torque until it has its speed, and a brake stops it", async () => {
  const { world, body, hinge } = await door({ motor: { speed: 2, max_force: 10 } });
  run(world, 1);
  expect(errorOf(body.get_angular_velocity().z, 10 / DOOR_INERTIA)).toBeLessThan(0.01);
  run(world, 2);
  expect(body.get_angular_velocity().z).toBeCloseTo(2, 3);
  hinge.configure({ motor: { speed: 0, max_force: 100 } });
  run(world, 1);
  expect(body.is_asleep()).toBe(true);
});

test("a hinge's spring has its frequency, and with a damping of 1 does not overshoot", async () => {
  const { world, body, hinge } = await door({ spring: { frequency: 0.8, damping: 0 } });
  body.add_impulse([0, 20, 0], [1, 0, 1]);
  expect(
    errorOf(
      periodOf(world, 4, () => hinge.get_offset()),
      1 / 0.8,
    ),
  ).toBeLessThan(0.01);
  const damped = await door({ spring: { frequency: 0.8 } });
  damped.body.add_impulse([0, 20, 0], [1, 0, 1]);
  run(damped.world, 3, () => expect(damped.hinge.get_offset()).toBeGreaterThan(-1e-3));
  expect(damped.hinge.get_offset()).toBeLessThan(0.01);
});

test('a slider runs down its axis without turning, stops at its limit, and is driven back', async () => {
  const world = await create_world();
  const body = world.add_body(prop(box(0.3, 0.2, 0.1), [0, 0.5, 0], { mass: 10 }));
  const slider = world.add_joint({ type: 'slider', body, anchor: ZERO, axis: [3, 0, -4], limits: [-1, 2] });
  run(world, 0.4);
  expect(errorOf(speedOf(body), 0.4 * 0.8 * GRAVITY)).toBeLessThan(0.005);
  run(world, 1);
  expect(distance(positionOf(body), [1.2, 0.5, -1.6])).toBeLessThan(0.003);
  expect(body.get_rotation().w).toBeCloseTo(1, 5);
  slider.configure({ motor: { speed: -1, max_force: 0.95 * 10 * 0.8 * GRAVITY } });
  run(world, 1);
  expect(slider.get_offset()).toBeCloseTo(2, 2);
  slider.configure({ motor: { speed: -1, max_force: 1000 } });
  run(world, 1);
  expect(slider.get_offset()).toBeCloseTo(1, 1);
});

test("a slider's spring sags by g / ω²", async () => {
  const world = await create_world();
  const body = world.add_body(prop(box(0.3), ZERO));
  const slider = world.add_joint({ type: 'slider', body, axis: Z, spring: { frequency: 1.5 } });
  run(world, 2);
  expect(errorOf(-slider.get_offset(), GRAVITY / (2 * Math.PI * 1.5) ** 2)).toBeLessThan(0.01);
});

test('a bridge of planks bears a load twenty times as heavy as one', async () => {
  const world = await create_world();
  const planks = range(10).map((at) => world.add_body(prop(box(0.25, 1, 0.05), [0.5 * at + 0.25, 0, 0], { mass: 10 })));
  const hinges = range(11).map((at) =>
    world.add_joint({
      type: 'hinge',
      body: planks[Math.min(at, 9)],
      to: at % 10 ? planks[at - 1] : null,
      anchor: [0.5 * at, 0, 0],
      axis: Y,
    }),
  );
  const load = world.add_body(prop(box(0.4), [2.5, 0, 0.5], { mass: 200 }));
  run(world, sized(1.5, 10), () => expect(Math.max(...hinges.map(errorIn))).toBeLessThan(0.05));
  expect(load.get_position().z).toBeGreaterThan(-0.3);
});

test('a chain holds a wrecking ball of fifty times the mass of a link', async () => {
  const world = await create_world();
  const links = range(8).map((at) =>
    world.add_body(
      prop(at < 7 ? box(0.25, 0.08, 0.08) : sphere(0.25), [0.5 * at + 0.25, 0, 0], { mass: at < 7 ? 10 : 500 }),
    ),
  );
  const balls = links.map((body, at) =>
    world.add_joint({ type: 'ball', body, to: links[at - 1], anchor: [0.5 * at, 0, 0] }),
  );
  run(world, sized(2, 10), () => expect(Math.max(...balls.map(errorIn))).toBeLessThan(0.06));
});

test('a hatch that is hinged to a ship goes with it, sleeps there, and is no obstacle to it', async () => {
  const [world, ship] = await withFloor({}, { ...deck('box', 10), motion: moving([3, 0, 0], [0, 0, 0.3]) });
  const hatch = world.add_body(prop(box(0.5, 0.5, 0.05), [5.5, 0, 0]));
  const hinge = world.add_joint({
    type: 'hinge',
    body: ship,
    to: hatch,
    anchor: [5, 0, 0],
    axis: Y,
    limits: [-0.4, 0],
  });
  run(world, 3);
  expect([hinge.get_offset(), hatch.is_asleep()]).toEqual([expect.closeTo(-0.4, 2), true]);
  const start = placeOn(ship, hatch);
  run(world, 10);
  expect(distance(placeOn(ship, hatch), start)).toBeLessThan(1e-6);
  expect(errorIn(hinge)).toBeLessThan(0.002);
});

test('a crane that starts to move wakes what hangs from it', async () => {
  const world = await create_world();
  const crane = world.add_body({ shape: box(0.2), position: [0, 0, 5], motion: moving(ZERO) });
  const body = world.add_body(prop(box(0.5), ZERO));
  world.add_joint({ type: 'rope', body, to: crane });
  run(world, 1);
  expect(body.is_asleep()).toBe(true);
  crane.set_velocity(Z);
  run(world, 2);
  expect(body.get_position().z).toBeCloseTo(2, 2);
});

test('a joint goes with its body, and its handle follows it through restores', async () => {
  const world = await create_world();
  const [first, second] = [0, 2].map((x) => world.add_body(prop(box(0.5), [x, 0, 0])));
  const before = world.save();
  const pin = world.add_joint({ type: 'ball', body: first });
  const tie = world.add_joint({ type: 'hinge', id: 7, body: second, to: first, axis: X, limits: [-Math.PI, Math.PI] });
  run(world, 1);
  const joined = world.save();
  expect([world.get_joints(), world.get_joint(7), tie.type, tie.body, tie.to, pin.to]).toEqual([
    [pin, tie],
    tie,
    'hinge',
    2,
    1,
    undefined,
  ]);
  tie.configure(tie.get_settings());
  expect(world.save()).toEqual(joined);
  first.remove();
  expect(world.get_joints()).toEqual([]);
  expect(() => tie.get_offset()).toThrow('There is no joint 7 any more');
  world.restore(joined);
  expect(tie.get_settings()).toMatchObject({ motor: null, spring: null, collide: false });
  pin.remove();
  run(world, 1);
  expect(first.get_position().z).toBeLessThan(-5);
  world.restore(before);
  const other = world.add_joint({ type: 'ball', body: second });
  expect(other.id).toBe(pin.id);
  expect(() => pin.remove()).toThrow('is another');
});
