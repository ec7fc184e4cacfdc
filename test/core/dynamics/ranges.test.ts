import { type Body, create_world, type JointOptions } from 'surefoot';
import { expect, test } from 'vitest';
import { deck, moving, range } from '../../support/fixtures.js';
import { Random } from '../../support/random.js';
import { Shadow } from '../../support/shadow.js';
import { add, distance, normalize, scale, subtract, type Vec } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { box, positionOf, prop, run, shapesOf, withFloor } from './rig.js';

// The debug core asserts that no row overflows, and a restore refuses any state that is out of range.

test.each(range(sized(3, 600)))('props at the ends of their ranges stay in range: seed %i', async (seed) => {
  const random = new Random(seed);
  const spread = (low: number, high: number) => random.pick([low, high, low * (high / low) ** random.between(0, 1)]);
  const options = { tick_rate: random.pick([10, 20, 60, 60, 240, 360]), gravity: random.pick([0, 18, 18, 1000]) };
  const [world, shadow] = [await create_world(options), new Shadow(await create_world(options))];
  const origin = random.pick<Vec>([
    [0, 0, 0],
    [1e5, -1e5, 1e5],
    [1e8, 1e8, -1e8],
  ]);
  const near = (reach: number) => add(origin, scale(normalize(random.vector(1)), random.between(0, reach)));
  const addBody = (body: Parameters<typeof world.add_body>[0]) => {
    shadow.learn(body.shape);
    return world.add_body(body);
  };
  const ground = addBody({
    ...deck(random.pick(['box', 'mesh'] as const), 4000, add(origin, [0, 0, -1])),
    motion: moving(
      scale(normalize(random.vector(1)), random.pick([0, 5, 1900])),
      scale(normalize(random.vector(1)), random.pick([0, 0.3, 30])),
    ),
    crush: { response: random.pick(['stop', 'report'] as const) },
  });
  addBody({ shape: box(60), position: near(80), water: { drag: random.pick([0, 4, 1000]) } });
  addBody({ shape: box(2), position: near(3), trigger: true });
  const props: Body[] = range(6).map(() => {
    const size = spread(0.005, 50);
    const shape = random.pick([...Object.values(shapesOf(size)), box(size, spread(0.005, 50), 0.005)]);
    const motion = {
      mass: spread(0.01, 100_000),
      linear: scale(normalize(random.vector(1)), random.pick([0, 3, 1999])),
      angular: scale(normalize(random.vector(1)), random.pick([0, 30])),
      gravity_scale: random.pick([1, 1, -100, 100]),
      linear_damping: random.pick([0, 100]),
    };
    const rest = {
      rotation: random.rotation(),
      friction: random.pick([0, 0.6, 4]),
      restitution: random.pick([0, 1]),
      hit_speed: 0,
    };
    return addBody(prop(shape, near(3), motion, rest));
  });
  for (const body of props.slice(random.pick([1, 4, 6]))) {
    const ends = { body, to: random.pick([null, ground, props[0]]), anchor: near(random.pick([0, 3, 900])) };
    const axial = {
      axis: normalize(random.vector(1)),
      limits: [-1, 0.5],
      motor: { speed: 30, max_force: spread(1e-3, 1e8) },
      spring: { frequency: spread(0.01, 30), damping: random.pick([0, 100]) },
    } as const;
    world.add_joint(
      random.pick<JointOptions>([
        { type: 'ball', ...ends },
        { type: 'rope', ...ends, to_anchor: near(900), length: random.pick([0, 1000]) },
        { type: 'hinge', ...ends, ...axial },
        { type: 'slider', ...ends, ...axial },
      ]),
    );
  }
  world
    .add_character({ position: near(3), mass: spread(0.01, 100_000), strength: random.pick([0, 500, Infinity]) })
    .set_move(1, 0);
  for (let tick = 0; tick < sized(6, 30); tick++) {
    if (tick % 5 === 4)
      random.pick(props).add_impulse(scale(normalize(random.vector(1)), spread(1e-3, 9e7)), near(100));
    shadow.step(world);
  }
  expect(props.flatMap(positionOf).every(Number.isFinite)).toBe(true);
});

test('a crate tumbles 100 km out just as it does at the origin', async () => {
  const ends = [];
  for (const origin of [
    [0, 0, 0],
    [1e5, 1e5, 1e5],
  ] as const) {
    const [world] = await withFloor({}, deck('box', 20, origin));
    const crate = world.add_body(prop(box(0.5), add(origin, [0, 0, 2]), { angular: [3, 2, 1] }));
    run(world, 2);
    ends.push(subtract(positionOf(crate), origin));
  }
  expect(ends[0]).toEqual(ends[1]);
});

test.each([
  [0.005, 0.01],
  [50, 100_000],
])('a cube with half extents of %f m that is dropped tilted comes to rest on a face', async (half, mass) => {
  const [world] = await withFloor({}, deck('box', 500));
  const cube = world.add_body(prop(box(half), [0, 0, 2 * half], { mass }, { rotation: [0.1, 0.15, 0, 0.98] }));
  run(world, half > 1 ? 20 : 2);
  expect(cube.is_asleep()).toBe(true);
  expect(distance([0, 0, cube.get_position().z], [0, 0, half])).toBeLessThan(0.001);
});
