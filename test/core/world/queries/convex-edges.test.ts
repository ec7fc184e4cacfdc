import { type BodyOptions, type ConvexShape, create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { World } from '../../../../src/api/world.js';
import { expectRefusal } from '../../../api/refusals.js';
import { expectNear } from '../../../support/expect.js';
import { BLOCK_KINDS, block, DECK_KINDS, deck, pairs, range } from '../../../support/fixtures.js';
import { about, compose, IDENTITY, rotate, toPose, toWorld } from '../../../support/poses.js';
import { Random } from '../../../support/random.js';
import { scale, type Vec, X, Y, Z, ZERO } from '../../../support/vectors.js';
import { sized } from '../../../tiers/size.js';

const DOWN: Vec = [0, 0, -1];
/** Metres: the rounding of a few changes of space. */
const ROUNDING = 3e-6;
const corners = (x: number, y: number, z: number) =>
  range(8).map((bits): Vec => [bits & 1 ? x : -x, bits & 2 ? y : -y, bits & 4 ? z : -z]);

/** Each reaches 0.3 m along X and Y, and 0.5 m along Z. */
const SHAPES = {
  box: { type: 'box', half_extents: [0.3, 0.3, 0.5] },
  capsule: { type: 'capsule', radius: 0.3, half_height: 0.2 },
  cylinder: { type: 'cylinder', radius: 0.3, half_height: 0.5 },
  hull: { type: 'hull', points: corners(0.3, 0.3, 0.5) },
} satisfies Record<string, ConvexShape>;
const NAMES = Object.keys(SHAPES) as (keyof typeof SHAPES)[];

async function worldOf(...bodies: BodyOptions[]) {
  const world = await create_world();
  for (const body of bodies) world.add_body(body);
  return world;
}

describe.each(NAMES)('a %s', (name) => {
  const shape = SHAPES[name];

  test.each(DECK_KINDS)('touches a %s floor down to 0.12 mm, and is inside it below that', async (kind) => {
    const world = await worldOf(deck(kind, 10));
    const sunk = (depth: number): Vec => [0.1, 0.2, 0.5 - depth];
    const dropped = world.shape_cast(shape, sunk(-2), DOWN);
    expectNear(dropped?.distance ?? Infinity, 2, ROUNDING);
    expectNear(dropped?.normal ?? ZERO, Z, 1e-6);
    expect(world.shape_cast(shape, sunk(-2), DOWN, { max_distance: 1.9999 })).toBeUndefined();
    for (const depth of [0, 0.00011]) {
      expect(world.overlap(shape, sunk(depth)).bodies).toEqual([]);
      for (const away of [X, Y, Z]) expect(world.shape_cast(shape, sunk(depth), away)).toBeUndefined();
      const hit = world.shape_cast(shape, sunk(depth), [1, 0, -1]);
      expect(hit?.distance).toBe(0);
      expectNear(hit?.normal ?? ZERO, Z, 1e-5);
      expectNear(hit?.point.z ?? Infinity, 0, ROUNDING);
    }
    expect(world.overlap(shape, sunk(0.00013)).bodies).toEqual([1]);
    const inside = world.shape_cast(shape, sunk(0.00013), X);
    expect(inside).toMatchObject({ body: 1, distance: 0, normal: { x: -1, y: 0, z: 0 } });
    expectNear(inside?.point ?? ZERO, sunk(0.00013), ROUNDING);
  });

  test.each(BLOCK_KINDS)('slides over the seams of %s tiles to the wall, however all of it is turned', async (kind) => {
    const random = new Random(NAMES.indexOf(name));
    const parts = range(8).map((index) => block(kind, [index, -1, -1], [index + 1, 1, 0]));
    const world = await worldOf();
    const root = world.add_body({ shape: { type: 'sphere', radius: 0.1 }, layers: 0 });
    const [wall] = [block(kind, [7, -1, 0], [8, 1, 2]), ...parts].map((part) =>
      world.add_body({ ...part, parent: root }),
    );
    for (const round of range(sized(4, 100))) {
      const pose = round === 0 ? toPose() : toPose(random.vector(100_000), random.rotation());
      root.teleport(pose.position, pose.rotation);
      for (const depth of [0, 6e-5]) {
        const start = toWorld(pose, [0.5, random.pick([0, 0.3, 0.7, 1]), 0.5 - depth]);
        const hit = world.shape_cast(shape, start, rotate(pose.rotation, X), { rotation: pose.rotation });
        expect(hit?.body).toBe(wall.id);
        expectNear(hit?.distance ?? Infinity, 6.2, ROUNDING);
      }
    }
  });

  test('meets a character, and passes it unless asked', async () => {
    const world = await worldOf();
    world.add_character({ position: [5, 0, 0] });
    expect(world.shape_cast(shape, ZERO, X)).toBeUndefined();
    const hit = world.shape_cast(shape, ZERO, X, { characters: true });
    expect(hit?.character).toBe(1);
    expectNear(hit?.distance ?? Infinity, 5 - 0.4 - 0.3, ROUNDING);
    // More queries than it takes for the characters' tree to be built.
    for (const _ of range(20)) {
      expect(world.overlap(shape, [5, 0, 1.69]).characters).toEqual([1]);
      expect(world.overlap(shape, [5, 0, 1.7]).characters).toEqual([]);
    }
  });

  test.each(NAMES)('meets a %s face to face and side to side, on the same axis', async (other) => {
    const random = new Random(NAMES.indexOf(name), NAMES.indexOf(other));
    const world = await worldOf({ shape: SHAPES[other] });
    for (const round of range(sized(5, 200))) {
      const turn = round === 0 ? IDENTITY : random.rotation();
      world.get_body(1)?.teleport(ZERO, turn);
      // A quarter turn about its axis leaves each of the shapes as it was.
      const rotation = compose(turn, about(Z, (round * Math.PI) / 2));
      for (const [axis, apart] of [[Z, 1] as const, [X, 0.6] as const]) {
        const way = rotate(turn, axis);
        const hit = world.shape_cast(shape, scale(way, 3), scale(way, -1), { rotation });
        expectNear(hit?.distance ?? Infinity, 3 - apart, ROUNDING);
        expectNear(hit?.normal ?? ZERO, way, 0.003);
        const overlaps = (at: number) => world.overlap(shape, scale(way, at), { rotation }).bodies.length;
        expect([apart, apart - 0.00011, apart - 0.00013, 0].map(overlaps)).toEqual([0, 0, 1, 1]);
      }
    }
  });
});

// Here the origin of the Minkowski difference lies in a face of the simplex, or square to one of its edges.
test.each(NAMES)('a %s slides past a mesh whose side is in line with its own axis or side', async (name) => {
  const random = new Random(2);
  const world = await worldOf(block('mesh', [-0.5, -1, -0.5], [0.5, 1, 0.5]));
  for (const _ of range(sized(300, 5000))) {
    const { position, rotation } = toPose(random.vector(100), random.rotation());
    world.get_body(1)?.teleport(position, rotation);
    const start = toWorld({ position, rotation }, [-2, random.pick([1, 1, 1.3]), 1]);
    expect(world.shape_cast(SHAPES[name], start, rotate(rotation, X), { rotation })).toBeUndefined();
  }
});

test('a sphere gives what sphere_cast gives', async () => {
  const world = await worldOf(deck('mesh', 10));
  const hit = world.sphere_cast([1, 2, 3], [1, 0, -2], 0.4);
  expect(hit?.body).toBe(1);
  expect(world.shape_cast({ type: 'sphere', radius: 0.4 }, [1, 2, 3], [1, 0, -2])).toEqual(hit);
});

test('a hull turns about its origin, wherever its points are', async () => {
  const world = await worldOf(deck('box', 100));
  const points = corners(1, 1, 1).map(([x, y, z]): Vec => [x + 10, y, z]);
  // A quarter turn about Y takes +X down.
  const hit = world.shape_cast({ type: 'hull', points }, [0, 0, 20], DOWN, { rotation: about(Y, Math.PI / 2) });
  expectNear(hit?.distance ?? Infinity, 9, ROUNDING);
});

const THIN = {
  plate: { type: 'box', half_extents: [1, 1, 1e-6] },
  disc: { type: 'cylinder', radius: 1, half_height: 1e-6 },
  square: { type: 'hull', points: corners(1, 1, 0) },
  point: { type: 'hull', points: corners(0, 0, 0) },
} satisfies Record<string, ConvexShape>;

test.each(pairs(Object.keys(THIN) as (keyof typeof THIN)[], DECK_KINDS))(
  'a %s is rounded out to 0.5 mm, and does not fall through a %s',
  async (name, kind) => {
    const world = await worldOf(deck(kind, 10));
    expectNear(world.shape_cast(THIN[name], [0.1, 0.2, 1], DOWN)?.distance ?? Infinity, 1 - 2 ** -12, ROUNDING);
    expect(world.overlap(THIN[name], [0.1, 0.2, 0]).bodies).toEqual([1]);
  },
);

test('of two bodies that are met at once, the lower id wins, in whatever order they were added', async () => {
  const halves = [block('box', [-2, -2, -1], [0, 2, 0]), block('hull', [0, -2, -1], [2, 2, 0])];
  for (const [first, second] of [
    [1, 2],
    [2, 1],
  ]) {
    const world = await worldOf({ ...halves[0], id: first }, { ...halves[1], id: second });
    expect(world.shape_cast(SHAPES.box, [0, 0, 3], DOWN)).toMatchObject({ body: 1, distance: 2.5 });
  }
});

test('new hulls without end change no hash, recording or geometry, and take no memory', async () => {
  const [world, twin] = [await worldOf(deck('mesh', 10)), await worldOf(deck('mesh', 10))];
  const recorders = [world.record(), twin.record()];
  const memory = () => World.linkOf(world).core.memory.buffer.byteLength;
  const before = memory();
  let hits = 0;
  for (let round = 0; round < sized(5000, 500_000); round++) {
    const shape: ConvexShape = { type: 'hull', points: corners(0.3 + round * 1e-6, 0.3, 0.5) };
    hits +=
      world.overlap(shape, [3, -4, 0]).bodies.length + Number(world.shape_cast(shape, [3, -4, 2], DOWN)?.body) - 1;
  }
  expect([hits, memory()]).toEqual([sized(5000, 500_000), before]);
  for (const one of [world, twin]) one.step();
  expect([world.serialize(), recorders[0].finish()]).toEqual([twin.serialize(), recorders[1].finish()]);
}, 300_000);

test('a bad shape or option is refused by name', async () => {
  const world = await worldOf(deck('box', 10));
  const cast = (shape: unknown, options?: object) => () => world.shape_cast(shape as ConvexShape, Z, DOWN, options);
  expectRefusal(cast(deck('heightfield', 4).shape), 'invalid_value', "cannot be 'heightfield'");
  expectRefusal(cast({ type: 'cube' }), 'invalid_value', 'shape.type');
  expectRefusal(cast({ type: 'box', half_extents: [1, 0, 1] }), 'out_of_range', 'shape.half_extents.y');
  expectRefusal(cast({ type: 'hull', points: [ZERO, X, Y] }), 'bad_shape', 'at least 4');
  expectRefusal(cast(SHAPES.box, { rotation: [0, 0, 1, 1] }), 'invalid_value', 'rotation');
  expectRefusal(cast(SHAPES.box, { distance: 1 }), 'unknown_option', 'max_distance');
  expectRefusal(() => world.shape_cast(SHAPES.box, Z, ZERO), 'invalid_value', 'direction');
  expectNear(cast(SHAPES.box)()?.distance ?? Infinity, 0.5, ROUNDING);
});
