import { type BodyOptions, create_world, type Shape } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { expectNear } from '../../../support/expect.js';
import { BLOCK_KINDS, block, DECK_KINDS, deck, range } from '../../../support/fixtures.js';
import { MeshBuilder } from '../../../support/mesh-builder.js';
import { rotate, toPose, toWorld } from '../../../support/poses.js';
import { Random } from '../../../support/random.js';
import { add, addScaled, length, mix, normalize, scale, type Vec, X, Y, Z, ZERO } from '../../../support/vectors.js';

const DOWN: Vec = [0, 0, -1];
/** Metres: the rounding of a few changes of space. */
const ROUNDING = 2e-6;

async function worldOf(...bodies: BodyOptions[]) {
  const world = await create_world();
  for (const body of bodies) world.add_body(body);
  return world;
}

describe('seams', () => {
  test.each([0.01, 1, 1500])('no ray gets through an edge or a corner of cells %d m wide', async (cell) => {
    const random = new Random(cell * 100);
    const tilt = toPose(ZERO, random.rotation());
    // Rounded as the core rounds them, so that the rays aim at the true corners.
    const corner = (column: number, row: number) =>
      toWorld(tilt, [column * cell, row * cell, 0]).map((part) => Math.round(part * 2 ** 24) / 2 ** 24) as never as Vec;
    const world = await worldOf({ shape: new MeshBuilder().grid(6, 6, corner).shape() });
    for (const _ of range(2000)) {
      const [column, row] = [1 + random.below(4), 1 + random.below(4)];
      const [across, along] = random.pick([X, Y, add(X, Y)]);
      const target = mix(corner(column, row), corner(column + across, row + along), random.pick([0, random.next()]));
      const rise = random.pick([1, 0.1, 0.001]) * random.pick([-1, 1]);
      const back = rotate(tilt.rotation, normalize([random.between(0.1, 1), random.between(-1, 1), rise]));
      const hit = world.raycast(addScaled(target, back, 3 * cell), scale(back, -1));
      expectNear(hit?.distance ?? Infinity, 3 * cell, (ROUNDING + cell * 4e-8) / Math.abs(rise), 'distance');
    }
  });

  test('a ray down the line between two blocks, or onto a sample of a heightfield, meets the top', async () => {
    const field = deck('heightfield', 4);
    const halves = BLOCK_KINDS.map((kind) => [
      block(kind, [-2, -2, -1], [0, 2, 0]),
      block(kind, [0, -2, -1], [2, 2, 0]),
    ]);
    for (const bodies of [[field], ...halves]) {
      const hit = (await worldOf(...bodies)).raycast([0, 0, 3], DOWN);
      expect(hit).toEqual({ body: 1, distance: 3, point: { x: 0, y: 0, z: 0 }, normal: { x: 0, y: 0, z: 1 } });
    }
  });

  test.each(BLOCK_KINDS)('a sphere that rests on %s tiles rolls over their seams to the wall', async (kind) => {
    const tiles = range(8).map((index) => block(kind, [index, -1, -1], [index + 1, 1, 0]));
    const world = await worldOf(...tiles, block(kind, [7, -1, 0], [8, 1, 2]));
    for (const height of [0.4, 0.4 - 6e-5]) {
      const hit = world.sphere_cast([0.5, 0.1, height], X, 0.4);
      expect(hit?.body).toBe(9);
      expectNear(hit?.point ?? ZERO, [7, 0.1, height], ROUNDING);
    }
  });

  test('a needle ends at its tip, and a hole lets a ray through', async () => {
    const needle = await worldOf({ shape: new MeshBuilder().polygon([0, 0, 0], [1000, 0, 0], [0, 0.001, 0]).shape() });
    expect([999, 1000.001].map((x) => needle.raycast([x, 0, 1], DOWN)?.distance)).toEqual([1, undefined]);
    const shape: Shape = { type: 'heightfield', heights: new Array(16).fill(0), columns: 4, spacing: 1, holes: [4] };
    const field = await worldOf({ shape });
    expect([0.999, 1.001].map((x) => field.raycast([x, 1.5, 1], DOWN)?.distance)).toEqual([1, undefined]);
    expect([0.51, 0.49].map((radius) => field.sphere_cast([1.5, 1.5, 1], DOWN, radius)?.body)).toEqual([1, undefined]);
  });
});

describe('the start', () => {
  test.each(['box', 'hull', 'compound'] as const)(
    'inside a %s is a hit at once, against the direction',
    async (kind) => {
      const world = await worldOf(block(kind, [-500, -500, -500], [500, 500, 500]));
      const inside = { body: 1, distance: 0, point: { x: 1, y: 200, z: 3 }, normal: { x: -1, y: 0, z: 0 } };
      expect(world.raycast([1, 200, 3], X)).toEqual(inside);
      expect(world.sphere_cast([1, 200, 3], X, 0.5, { max_distance: 0 })).toEqual(inside);
      expect(world.overlap({ type: 'sphere', radius: 0 }, [1, 200, 3]).bodies).toEqual([1]);
    },
  );

  test('inside a closed mesh is free, since a mesh is hollow', async () => {
    const world = await worldOf(block('mesh', [-2, -2, -2], [2, 2, 2]));
    expect(world.raycast(ZERO, X)).toMatchObject({ distance: 2, normal: { x: -1 } });
    expect(world.overlap({ type: 'sphere', radius: 1.9 }, ZERO).bodies).toEqual([]);
  });

  test.each(DECK_KINDS)('touching a %s blocks only a cast that heads in', async (kind) => {
    const world = await worldOf(deck(kind, 4));
    const touch = { body: 1, distance: 0, point: { x: 1, y: 0.5, z: 0 }, normal: { x: 0, y: 0, z: 1 } };
    expect(world.sphere_cast([1, 0.5, 0.25], [1, 0, -1], 0.25)).toEqual(touch);
    expect(world.raycast([1, 0.5, 0], [1, 0, -1])).toEqual(touch);
    expect([Z, X].map((direction) => world.sphere_cast([1, 0.5, 0.25], direction, 0.25))).toEqual([
      undefined,
      undefined,
    ]);
    expect(world.overlap({ type: 'capsule', radius: 0.4, half_height: 0.8 }, [1, 0.5, 1.2]).bodies).toEqual([]);
    expect(world.raycast([1, 0.5, 0], X, { max_distance: 2 })).toBeUndefined();
    // A sheet has no outside to leave by.
    expect(world.raycast([1, 0.5, 0], Z)?.distance).toBe(kind === 'mesh' || kind === 'heightfield' ? 0 : undefined);
  });
});

describe('range', () => {
  test.each(DECK_KINDS)('max_distance includes its end, on a %s', async (kind) => {
    const world = await worldOf(deck(kind, 4));
    const limits = [2.999, 3, 1e300, Infinity].map((max_distance) => ({ max_distance }));
    expect(limits.map((limit) => world.raycast([1, 0.5, 3], DOWN, limit)?.distance)).toEqual([undefined, 3, 3, 3]);
    expect(limits.map((limit) => world.sphere_cast([1, 0.5, 4], DOWN, 1, limit)?.distance)).toEqual([
      undefined,
      3,
      3,
      3,
    ]);
  });

  test('a direction may have any length', async () => {
    const world = await worldOf(deck('box', 10));
    for (const factor of [2 ** -1070, 1e-9, 1e300])
      expectNear(world.raycast([0, 0, 4], scale([3, 0, -4], factor))?.distance ?? 0, 5, ROUNDING);
  });

  test('a ray finds a ball and a character from across the world', async () => {
    const random = new Random(5);
    for (const _ of range(40)) {
      const position = scale([random.between(0.5, 1), random.between(-1, 1), random.between(-1, 1)], 1.2e8);
      const world = await worldOf({ shape: { type: 'sphere', radius: 1 }, position });
      world.add_character({ position: scale(position, -1), radius: 1, half_height: 0 });
      const [ball] = world.get_bodies();
      const atBall = world.raycast(scale(position, -1), position);
      const atCharacter = world.raycast(position, scale(position, -1), { characters: true, ignore: [ball] });
      expect([atBall?.body, atCharacter?.character]).toEqual([1, 1]);
      // A direction is good to a few parts in a billion.
      for (const hit of [atBall, atCharacter]) expectNear(hit?.distance ?? 0, 2 * length(position) - 1, 1.5);
    }
  });

  test.each(DECK_KINDS)('the largest sphere meets the largest %s', async (kind) => {
    const world = await worldOf(deck(kind, 7900));
    const hit = world.sphere_cast([-30_000, 0, 56_000], [3, 0, -4], 16_000);
    expectNear(hit?.distance ?? 0, 50_000, 1e-3);
    expectNear(hit?.point ?? X, ZERO, 1e-3);
    const capsule = { type: 'capsule', radius: 16_000, half_height: 16_000 } as const;
    expect([31_999.99, 32_000.01].map((z) => world.overlap(capsule, [0, 0, z]).bodies)).toEqual([[1], []]);
  });

  test('a ray goes through compounds nested as deep as they may be', async () => {
    let shape: Shape = new MeshBuilder().box(ZERO, [1, 1, 1]).shape();
    for (const _ of range(8)) shape = { type: 'compound', children: [{ shape, position: X }] };
    expect((await worldOf({ shape })).raycast(ZERO, X)?.distance).toBe(7);
  });
});
