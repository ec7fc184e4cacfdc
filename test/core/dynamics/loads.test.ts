import { type Body, create_world } from 'surefoot';
import { expect, test } from 'vitest';
import { block, deck, moving, pairs, range } from '../../support/fixtures.js';
import { GRAVITY, STANDING } from '../../support/formulas.js';
import { about } from '../../support/poses.js';
import { distance, length, toVec, X, ZERO } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { box, errorOf, placeOn, positionOf, prop, run, speedOf, sphere, withFloor } from './rig.js';

const RATES = [60, 20, 240].slice(0, sized(1, 3));
/** Metres that one contact or joint may give by. */
const GIVE = 0.005;

test.each(pairs([5, 8].slice(0, sized(1, 2)), RATES))(
  'a tower of %i dice stands, at %i Hz',
  async (count, tick_rate) => {
    const [world] = await withFloor({ tick_rate });
    const dice = range(count).map((at) =>
      world.add_body(prop(box(0.01), [0.0005 * (at % 2), 0, 0.01 + 0.02 * at], { mass: 0.01 })),
    );
    run(world, 2);
    expect(dice[count - 1].is_asleep()).toBe(true);
    expect(distance(positionOf(dice[count - 1]), [0, 0, 0.02 * count - 0.01])).toBeLessThan(0.002);
  },
);

test.each(pairs([5000, 500].slice(0, sized(1, 2)), RATES))(
  'a box of 1 kg bears %i kg, at %i Hz',
  async (mass, tick_rate) => {
    const [world] = await withFloor({ tick_rate });
    world.add_body(prop(box(0.2, 0.2, 0.1), [0, 0, 0.1], { mass: 1 }));
    const crate = world.add_body(prop(box(0.5), [0, 0, 0.7], { mass }));
    run(world, 1, () => expect(0.7 - crate.get_position().z).toBeLessThan(2 * GIVE));
  },
);

test('a load gives the same bits beside another that needs shorter substeps', async () => {
  const places = [];
  for (const mass of [1, 5000]) {
    const [world] = await withFloor();
    const [, top] = [0.5, 1.5].map((z) => world.add_body(prop(box(0.5), [5, 0, z], { linear: [z, 0, 0] })));
    world.add_body(prop(box(0.1), [0, 0, 0.1], { mass: 1 }));
    world.add_body(prop(box(0.1), [0, 0, 0.3], { mass }));
    run(world, 0.3);
    places.push(top.get_position());
  }
  expect(places[0]).toEqual(places[1]);
});

test.each(RATES)('a chain of ten 5 kg links bears half a tonne, at %i Hz', async (tick_rate) => {
  const world = await create_world({ tick_rate });
  let last: Body | undefined;
  for (const at of range(11)) {
    const body = world.add_body(prop(box(0.05, 0.05, 0.2), [0, 0, -0.5 * at - 0.25], { mass: at < 10 ? 5 : 500 }));
    world.add_joint({ type: 'ball', body, to: last, anchor: [0, 0, -0.5 * at] });
    last = body;
  }
  run(world, 0.75);
  run(world, 0.25, () => expect(Math.abs((last as Body).get_position().z + 5.25)).toBeLessThan(11 * GIVE));
});

test('a push counts the same where substeps are short', async () => {
  const [world] = await withFloor({}, { ...deck('box', 20), friction: 0 });
  const [mass, strength] = [1000, 500];
  world.add_body(prop(box(0.45, 0.45, 0.05), [0, 0, 0.05], { mass: 1 }, { friction: 0 }));
  const crate = world.add_body(prop(box(0.5), [0, 0, 0.6], { mass }, { friction: 0 }));
  world.add_character({ position: [-1.2, 0, STANDING], strength }).set_move(1, 0);
  run(world, 0.4);
  const speed = crate.get_velocity().x;
  run(world, 0.25);
  expect(errorOf((crate.get_velocity().x - speed) / 0.25, strength / mass)).toBeLessThan(0.1);
});

test('a stack stays where it is on a ship that rolls enough to wake it', async () => {
  const motion = { type: 'oscillate', axis: X, angle: 0.15, offset: [0, 0, 0.5], period: 6 } as const;
  const [world, ship] = await withFloor({}, { shape: box(10, 5, 0.5), position: [0, 0, -0.5], motion });
  const [, top] = [0.5, 1.5].map((z) => world.add_body(prop(box(0.5), [3, 3, z], { mass: 20 })));
  run(world, 60);
  const start = placeOn(ship, top);
  let awake = 0;
  run(world, sized(60, 3600), () => {
    awake += Number(!top.is_asleep());
  });
  expect(awake).toBeGreaterThan(60);
  expect(distance(placeOn(ship, top), start)).toBeLessThan(0.0001);
});

test.each(['belt', 'plough'])('a %s does not wedge a sticky ball into a corner', async (kind) => {
  const isBelt = kind === 'belt';
  const [world] = await withFloor({}, { ...deck('box', 20), friction: 2, surface_velocity: [isBelt ? 3 : 0, 0, 0] });
  const wall = world.add_body({
    ...block('box', [0.25, -2, 0.01], [1, 2, 2]),
    friction: 2,
    motion: moving([isBelt ? 0 : -1, 0, 0], ZERO),
  });
  const ball = world.add_body(prop(sphere(0.25), [0, 0, 0.25], {}, { friction: 2 }));
  run(world, 3, () => {
    expect(0.25 - ball.get_position().z).toBeLessThan(0.04);
    expect(0.625 - (wall.get_position().x - ball.get_position().x)).toBeLessThan(0.04);
  });
});

test('a rider who falls with a board gets no `landed`, and the board tells the speed of the blow', async () => {
  const [world] = await withFloor();
  const board = world.add_body(prop(box(0.5, 0.5, 0.02), [0, 0, 10.02], { mass: 0.05 }, { hit_speed: 5 }));
  const rider = world.add_character({ position: [0, 0, 10.04 + STANDING] });
  const events = run(world, 1.5);
  expect(rider.get_ground_body()).toBe(board);
  expect(events).toMatchObject([{ type: 'hit', prop: board.id }]);
  expect(errorOf((events[0] as { speed: number }).speed, Math.sqrt(2 * GRAVITY * 10))).toBeLessThan(0.02);
});

test('a cube that bounces on several corners at once gains no energy', async () => {
  const [world] = await withFloor();
  for (const drop of range(40)) {
    const motion = { angular_damping: 0, angular: [0.3 * Math.sin(drop), 0.3 * Math.cos(2 * drop), 0] } as const;
    const surface = { rotation: about([1, Math.sin(drop), 0], 0.002 * drop), friction: 0, restitution: 1 };
    const cube = world.add_body(prop(box(1), [0, 0, 2.5 + 0.007 * drop], motion, surface));
    const energy = () =>
      speedOf(cube) ** 2 / 2 +
      length(toVec(cube.get_angular_velocity())) ** 2 / 3 +
      GRAVITY * (positionOf(cube)[2] - 1);
    const first = energy();
    run(world, 0.6);
    expect(energy() / first).toBeLessThan(1.005);
    expect(energy() / first).toBeGreaterThan(0.8);
    cube.remove();
  }
});
