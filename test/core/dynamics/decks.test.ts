import { type Body, create_world, type World } from 'surefoot';
import { expect, test } from 'vitest';
import { block, DECK_KINDS, deck, moving, PIVOT, pathBy, range } from '../../support/fixtures.js';
import { GRAVITY } from '../../support/formulas.js';
import { about } from '../../support/poses.js';
import { distance, radians, X, Y, Z } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { box, errorOf, placeOn, positionOf, prop, run, speedOf, sphere, withFloor } from './rig.js';

/** Seconds of full speed, after a start that is eased over two. */
const eased = (time: number) => (time < 2 ? (time * time) / 4 : time - 1);

/** Turns at 0.3 rad/s, sails and heaves. */
function sail(world: World, ship: Body, seconds: number, afterEach?: () => void) {
  for (let left = seconds * world.tick_rate; left > 0; left--) {
    const time = eased((world.tick + 1) / world.tick_rate);
    ship.move_to([2 * time, 0, -0.1 + 0.25 * (1 - Math.cos(time))], about(Z, 0.3 * time));
    world.step();
    afterEach?.();
  }
}

const worstDrift = (ship: Body, crates: Body[], starts: ReturnType<typeof placeOn>[]) =>
  Math.max(...crates.map((crate, index) => distance(placeOn(ship, crate), starts[index])));

test.each([60, 20, 240].slice(0, sized(1, 3)))(
  'crates sleep on a deck that turns, sails and heaves, and never drift, at %i Hz',
  async (tick_rate) => {
    const [world, ship] = await withFloor({ tick_rate }, { ...deck('box', 40), motion: { type: 'driven' } });
    const side = sized(3, 10);
    const across = (index: number) => (18 * index) / (side - 1) - 9;
    const crates = range(side * side).map((at) =>
      world.add_body(prop(box(0.5), [across(at % side), across(Math.floor(at / side)), 0.5])),
    );
    sail(world, ship, 4);
    const starts = crates.map((crate) => placeOn(ship, crate));
    let wakings = 0;
    sail(world, ship, sized(20, tick_rate === 60 ? 3600 : 60), () => {
      wakings += Number(!crates[0].is_asleep());
    });
    expect(wakings).toBe(0);
    expect(worstDrift(ship, crates, starts)).toBeLessThan(1e-6);
  },
  600_000,
);

test.each(DECK_KINDS.filter((kind) => kind !== 'heightfield'))(
  'a crate that is kept awake drifts by under 1 mm a minute on a %s',
  async (kind) => {
    const [world, ship] = await withFloor({}, { ...deck(kind, 40), motion: { type: 'driven' } });
    const crate = world.add_body(prop(box(0.5), [9, 8.5, 0.5], { can_sleep: false }));
    sail(world, ship, 4);
    const start = placeOn(ship, crate);
    const seconds = sized(6, 60);
    sail(world, ship, seconds);
    expect(worstDrift(ship, [crate], [start])).toBeLessThan((0.001 * seconds) / 60);
  },
);

test('on a ship that rolls, a stack sleeps while a ball rolls to and fro', async () => {
  const motion = { type: 'oscillate', axis: X, angle: 0.1, period: 8 } as const;
  const [world, ship] = await withFloor({}, { ...deck('box', 40), motion });
  const crates = [0.5, 1.5].map((z) => world.add_body(prop(box(0.5), [5, 0, z])));
  const ball = world.add_body(prop(sphere(0.5), [-5, 0, 0.5]));
  run(world, 3);
  const starts = crates.map((crate) => placeOn(ship, crate));
  let fastest = 0;
  run(world, 8, () => {
    expect(crates[1].is_asleep()).toBe(true);
    fastest = Math.max(fastest, speedOf(ball));
  });
  expect(worstDrift(ship, crates, starts)).toBeLessThan(1e-6);
  expect(fastest).toBeGreaterThan(1);
});

async function angleOfLoss(half: [number, number, number], friction: number) {
  const [world, ramp] = await withFloor({}, { ...deck('box', 20), friction });
  const crate = world.add_body(prop(box(...half), [0, 0, half[2]], {}, { friction }));
  run(world, 1);
  expect(crate.is_asleep()).toBe(true);
  const [start, rate] = [placeOn(ramp, crate), radians(1.5)];
  ramp.configure({ motion: moving([0, 0, 0], [0, rate, 0]) });
  let ticks = 0;
  for (; distance(placeOn(ramp, crate), start) < 0.005 && ticks < 3000; ticks++) world.step();
  return (rate * ticks) / 60;
}

test.each([0.6, 0.2, 0.9])(
  'a crate on a deck that tips slowly wakes, and slides at the angle of friction %f',
  async (friction) => {
    expect(Math.abs((await angleOfLoss([0.5, 0.5, 0.25], friction)) - Math.atan(friction))).toBeLessThan(radians(1));
  },
);

test('a tall crate wakes in time to topple when its centre is over its edge', async () => {
  expect(Math.abs((await angleOfLoss([0.2, 0.2, 1], 0.6)) - Math.atan(0.2))).toBeLessThan(radians(1));
});

test('sleeping cargo slides on when its deck stops dead', async () => {
  const [world, ship] = await withFloor({}, { ...deck('box', 40), motion: moving([6, 0, 0]) });
  const crate = world.add_body(prop(box(0.5, 0.5, 0.2), [0, 0, 0.2], { linear: [6, 0, 0] }));
  run(world, 1);
  expect([crate.is_asleep(), crate.get_velocity().x]).toEqual([true, expect.closeTo(6, 4)]);
  ship.set_velocity([0, 0, 0]);
  run(world, 1);
  expect(errorOf(placeOn(ship, crate)[0], 6 ** 2 / (2 * 0.6 * GRAVITY))).toBeLessThan(0.02);
});

test('a crate rides a deck that sails at 1,500 m/s', async () => {
  const [world, ship] = await withFloor({}, { ...deck('box', 40), motion: moving([1500, 0, 0]) });
  const crate = world.add_body(prop(box(0.5), [0, 0, 1], { linear: [1500, 0, 0] }));
  run(world, 2);
  expect(crate.is_asleep()).toBe(true);
  expect(distance(placeOn(ship, crate), [0, 0, 0.6])).toBeLessThan(0.002);
});

test('a conveyor brings a crate up to its speed by friction', async () => {
  const [world] = await withFloor({}, { ...deck('box', 40), surface_velocity: [0, 2, 0] });
  const crate = world.add_body(prop(box(0.5, 0.5, 0.2), [0, 0, 0.2]));
  run(world, 2);
  expect(crate.get_velocity().y).toBeCloseTo(2, 4);
  expect(crate.get_position().y).toBeCloseTo(2 * 2 - 2 ** 2 / (2 * 0.6 * GRAVITY), 1);
});

test('a mover wakes the crate that it meets, and a bridge wakes the cargo that passes under it', async () => {
  const [world] = await withFloor();
  const crate = world.add_body(prop(box(0.5), [0, 0, 0.5]));
  world.add_body({ ...block('box', [-4, -2, 0.1], [-3, 2, 1]), motion: moving([1, 0, 0]) });
  const ship = world.add_body({ ...deck('box', 10, [0, 50, 1]), motion: moving([1, 0, 0]) });
  const cargo = world.add_body(prop(box(0.5), [0, 50, 1.5], { linear: [1, 0, 0] }));
  world.add_body(block('mesh', [3, 45, 1.1], [4, 55, 3]));
  run(world, 2);
  expect([crate.is_asleep(), cargo.is_asleep()]).toEqual([true, true]);
  run(world, 3);
  expect(crate.get_position().x).toBeCloseTo(2.5, 2);
  expect(cargo.get_position().x).toBeCloseTo(2.5, 2);
  expect(ship.get_position().x).toBeCloseTo(5, 5);
});

test('cargo goes along with a teleport of its deck, asleep or not, with whoever stands on it', async () => {
  const [world, ship] = await withFloor({}, { ...deck('box', 10), motion: { type: 'driven' } });
  const crates = [true, false].map((can_sleep, at) => world.add_body(prop(box(0.5), [3 * at, 2, 0.5], { can_sleep })));
  const rider = world.add_character({ position: [0, 2, 2] });
  run(world, 2);
  const starts = crates.map((crate) => placeOn(ship, crate));
  ship.teleport([100, 0, 30], about(Z, 1));
  run(world, 1);
  expect(worstDrift(ship, crates, starts)).toBeLessThan(0.001);
  expect(rider.get_ground_body()).toBe(crates[0]);
});

test('a crate rides a lift up, and falls behind one that drops faster than it can', async () => {
  const platform = deck('box', 3);
  const [world, lift] = await withFloor({}, { ...platform, motion: pathBy(platform, [0, 0, 6], 3) });
  const crate = world.add_body(prop(box(0.5), [0, 0, 0.5]));
  run(world, 2);
  expect([crate.is_asleep(), crate.get_position().z]).toEqual([true, expect.closeTo(4.5, 2)]);
  run(world, 3);
  lift.configure({ motion: moving([0, 0, -20]) });
  run(world, 0.5);
  expect(crate.get_position().z).toBeCloseTo(6.5 - (GRAVITY * 0.5 ** 2) / 2, 1);
});

test("a prop falls by its frame's own down, and by a planet's up field", async () => {
  const world = await create_world();
  const station = world.add_body({ ...PIVOT, rotation: about(Y, Math.PI / 2) });
  const planet = world.add_body({ shape: sphere(10), position: [0, 100, 0], up_field: 'radial' });
  const loose = world.add_body(prop(sphere(0.1), [0, 0, 0], { frame: station, gravity_scale: 0.5 }));
  const crate = world.add_body(prop(box(0.5), [0, 88, 0], { frame: planet.id }));
  run(world, 2);
  expect(loose.get_velocity()).toEqual({ x: expect.closeTo(-GRAVITY, 4), y: 0, z: expect.closeTo(0, 4) });
  expect(crate.is_asleep()).toBe(true);
  expect(distance(positionOf(crate), [0, 89.5, 0])).toBeLessThan(0.005);
  planet.remove();
  expect(crate.get_settings().motion).toMatchObject({ frame: null });
});
