import type { Shape, WorldEvent } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { judgeTick } from '../support/checker.js';
import { expectNear } from '../support/expect.js';
import { BLOCK_KINDS, block, blockShape, deck, floor, moving, range, ride, standingAt } from '../support/fixtures.js';
import { MeshBuilder } from '../support/mesh-builder.js';
import type { UpAxis } from '../support/pieces.js';
import { about, type Pose, toPose } from '../support/poses.js';
import { Random } from '../support/random.js';
import { bodyView, capsuleView, viewOf } from '../support/sketches.js';
import { Solid } from '../support/solid.js';
import { add, type Vec, X, Y, Z, ZERO } from '../support/vectors.js';
import { type CharacterView, gapBetween, type View } from '../support/view.js';

/** Metres. What the search along the axis leaves, with room to spare. */
const SEARCH_TOLERANCE = 1e-7;

function capsule(centre: Vec, isGrounded = false, up = Z): CharacterView {
  return capsuleView(centre, { ground: isGrounded ? 1 : undefined }, up);
}

function gap(shape: Shape, character: CharacterView, pose = toPose(), up: UpAxis = 'z'): number {
  return gapBetween(character, bodyView(shape, { solid: new Solid(shape, up), pose }));
}

function view(shape: Shape, character: CharacterView, pose: Pose = toPose()): View {
  return viewOf([bodyView(shape, { pose })], [character]);
}

function faults(before: View, after = before, events: WorldEvent[] = []): string[] {
  return judgeTick(before, after, events).violations.map((violation) => violation.kind);
}

describe('distances', () => {
  test.each(BLOCK_KINDS)('to the face, edge and corner of a %s block', (kind) => {
    const shape = blockShape(kind, [1, 2, 3]);
    const answers: [Vec, number][] = [
      [[3, 0.5, 0], 2 - 0.4],
      [[0, 0.5, 4.2], 0],
      [[4, 6, 0], 5 - 0.4],
      [[1 + 2, 2 + 3, 3 + 6 + 0.8], 7 - 0.4],
      [[1.3, 0.5, 0], -0.1],
    ];
    for (const [centre, answer] of answers) expectNear(gap(shape, capsule(centre)), answer, SEARCH_TOLERANCE);
  });

  test.each(['box', 'hull'] as const)('a capsule buried in a %s is deeper than its radius', (kind) => {
    expectNear(gap(blockShape(kind, [1, 2, 3]), capsule([0.7, 0, 0])), -0.7, SEARCH_TOLERANCE);
  });

  test('to round shapes', () => {
    const cylinder: Shape = { type: 'cylinder', radius: 2, half_height: 1 };
    const answers: [Shape, Vec, number][] = [
      [{ type: 'sphere', radius: 2 }, [3, 4, 0.5], 5 - 2.4],
      [{ type: 'sphere', radius: 2 }, [3, 0, 4.8], 5 - 2.4],
      [{ type: 'capsule', radius: 2, half_height: 1 }, [3, 0, 5.8], 5 - 2.4],
      [cylinder, [3, 4, 0], 5 - 2.4],
      [cylinder, [1, 1, 3], 0.8],
      [cylinder, [3, 4, 5.8], 5 - 0.4],
      [cylinder, [1.9, 0, 0], -0.5],
    ];
    for (const [shape, centre, answer] of answers) expectNear(gap(shape, capsule(centre)), answer, SEARCH_TOLERANCE);
  });

  test('the middle of the axis counts, not only its ends', () => {
    const bar: Shape = { type: 'capsule', radius: 0.1, half_height: 5 };
    expectNear(gap(bar, capsule([1, 0, 0.3]), toPose(ZERO, about(X, Math.PI / 2))), 0.5, SEARCH_TOLERANCE);
    const sheet = new MeshBuilder().polygon([0, -5, 0], [9, 0, 0], [0, 5, 0]).shape();
    expectNear(gap(sheet, capsule([-1, 0, 0.3])), 0.6, SEARCH_TOLERANCE);
    expectNear(gap(sheet, capsule([2, 0, 0.3])), -0.4, SEARCH_TOLERANCE);
  });

  test('poses of bodies and of children are applied', () => {
    const rotation = about(Z, Math.PI / 4);
    const cube = blockShape('box', [1, 1, 1]);
    expectNear(gap(cube, capsule([13, 0, 0]), toPose([10, 0, 0], rotation)), 2.6 - Math.SQRT2, SEARCH_TOLERANCE);
    const compound: Shape = { type: 'compound', children: [{ shape: cube, position: [10, 0, 0], rotation }] };
    const turned = toPose(ZERO, about(Z, Math.PI / 2));
    expectNear(gap(compound, capsule([0, 13, 0]), turned), 2.6 - Math.SQRT2, SEARCH_TOLERANCE);
  });

  test('a heightfield has slopes and holes', () => {
    const slope: Shape = { type: 'heightfield', heights: [0, 4, 0, 4], columns: 2, spacing: [4, 6] };
    expectNear(gap(slope, capsule([2, 5, 3.8])), Math.SQRT1_2 - 0.4, SEARCH_TOLERANCE);
    const holed: Shape = { type: 'heightfield', heights: new Array(12).fill(0), columns: 4, spacing: 2, holes: [4] };
    expectNear(gap(holed, capsule([3, 3, 0])), 0.6, SEARCH_TOLERANCE);
  });

  test('with up along Y, round shapes and heightfields follow it', () => {
    const cylinder: Shape = { type: 'cylinder', radius: 1, half_height: 3 };
    expectNear(gap(cylinder, capsule([0, 5, 0], false, Y), toPose(), 'y'), 0.8, SEARCH_TOLERANCE);
    const slope: Shape = { type: 'heightfield', heights: [0, 0, 4, 4], columns: 2, spacing: 4 };
    expectNear(gap(slope, capsule([2, 3.8, 2], false, Y), toPose(), 'y'), Math.SQRT1_2 - 0.4, SEARCH_TOLERANCE);
  });

  test('the search over a box and the formulas over its triangles agree everywhere outside it', () => {
    const random = new Random(1);
    const [box, ...others] = BLOCK_KINDS.map((kind) => new Solid(blockShape(kind, [1, 2, 0.5])));
    for (const _ of range(500)) {
      const start = random.vector(3);
      const segment = [start, add(start, random.vector(1.5))] as const;
      const answer = box.distance(segment);
      if (answer > 0) for (const other of others) expectNear(other.distance(segment), answer, SEARCH_TOLERANCE);
    }
  });
});

test('an overlap event is true inside a closed mesh, and false beside it or under an open one', () => {
  const told: WorldEvent[] = [{ type: 'overlap', tick: 1, character: 1, body: 1, depth: 3 }];
  const closed = new MeshBuilder().box(ZERO, [3, 3, 3]).shape();
  const faultsAt = (shape: Shape, centre: Vec) => faults(view(shape, capsule(centre)), undefined, told);
  expect(faultsAt(closed, [1, 0.5, 0])).toEqual([]);
  expect(faultsAt(closed, [5, 0.5, 0])).toEqual(['false_overlap']);
  expect(faultsAt({ ...closed, indices: closed.indices.slice(6) }, [1, 0.5, 0])).toEqual(['false_overlap']);
});

describe.each(BLOCK_KINDS)('verdicts beside a %s', (kind) => {
  const slab = blockShape(kind, [5, 5, 0.05]);
  const wall = blockShape(kind, [0.01, 5, 5]);
  const overSlab = (height: number, isGrounded = true) => view(slab, capsule([0, 1, 1.25 + height], isGrounded));

  test('an overlap of more than 1 mm fails, unless an event about that character announces it', () => {
    const event = (character: number): WorldEvent => ({ type: 'overlap', tick: 1, character, body: 1, depth: 0.0011 });
    const sunk = overSlab(-0.0011);
    expect(faults(overSlab(-0.0009))).toEqual([]);
    expect(faults(sunk)).toEqual(['overlap']);
    expect(faults(sunk, sunk, [event(1)])).toEqual([]);
    expect(faults(sunk, sunk, [event(2)])).toEqual(['overlap', 'false_overlap']);
    expectNear(judgeTick(sunk, sunk, []).worstDepth, 0.0011, SEARCH_TOLERANCE);
  });

  test('a grounded character more than 5 mm up fails', () => {
    expect(faults(overSlab(0.0049))).toEqual([]);
    expect(faults(overSlab(0.0051))).toEqual(['hover']);
    expect(faults(overSlab(3))).toEqual(['hover']);
    expect(faults(overSlab(3, false))).toEqual([]);
  });

  test('a character that goes through a wall or a floor fails', () => {
    expect(faults(view(wall, capsule([-0.5, 0, 0])), view(wall, capsule([0.5, 0, 0])))).toEqual(['pass_through']);
    expect(faults(overSlab(0), overSlab(-2.6, false))).toEqual(['pass_through']);
  });

  test('a wall or a turning blade that goes through a character fails', () => {
    const idle = capsule([0, 4, 0]);
    const shifted = (x: number) => view(wall, idle, toPose([x, 4, 0]));
    const turned = (angle: number) => view(wall, idle, toPose(ZERO, about(Z, angle)));
    expect(faults(shifted(-2), shifted(3))).toEqual(['pass_through']);
    expect(faults(turned(-0.15), turned(0.15))).toEqual(['pass_through']);
  });

  test('a bar that goes through the chest and misses the centre fails', () => {
    const bar = blockShape(kind, [0.01, 5, 0.01]);
    const at = (x: number) => view(bar, capsule(ZERO), toPose([x, 0, 0.4]));
    expect(faults(at(-0.45), at(0.45))).toEqual(['pass_through']);
  });

  test('rounding a corner, climbing a step and riding fast all pass', () => {
    const cube = blockShape(kind, [2, 2, 2]);
    expect(faults(view(cube, capsule([2.4, 0.5, 0])), view(cube, capsule([0.5, 2.4, 0])))).toEqual([]);
    const step = blockShape(kind, [2, 2, 0.2]);
    expect(faults(view(step, capsule([-2.4, 0, 1])), view(step, capsule([-1.5, 0, 1.4], true)))).toEqual([]);
    expect(faults(overSlab(0), view(slab, capsule([0, 1, 11.25], true), toPose([0, 0, 10])))).toEqual([]);
  });
});

describe('a scene', () => {
  test('throws when the world and the shapes it was told of disagree', async () => {
    const { scene, platform } = await ride(floor());
    scene.step();
    platform.configure({ shape: blockShape('box', [100, 100, 0.05]) });
    expect(() => scene.step(30)).toThrow(/overlap/);
  });

  test('does not take a teleport for a pass-through', async () => {
    const { scene, rider } = await ride(floor());
    scene.add_body(block('box', [0.5, -9, 0], [0.6, 9, 9]));
    scene.step();
    rider.teleport([1.1, 0, 1.2]);
    scene.step();
    expect(scene.violations).toEqual([]);
  });

  test('finds a character that never moves, even on a moving deck, and leaves the world as it was', async () => {
    const { scene } = await ride({ ...deck('box', 20), motion: moving([5, 0, 0]) });
    const lame = scene.add_character(standingAt(3, 0, { walk_speed: 0, jump_speed: 0 }));
    scene.step();
    const hash = scene.world.hash();
    expect(scene.findStuck()).toEqual([lame.id]);
    expect(scene.world.hash()).toBe(hash);
  });

  test('finds a character that is walled in', async () => {
    const { scene, rider } = await ride(floor());
    scene.add_body({ shape: blockShape('mesh', [0.45, 0.45, 5]) });
    scene.step();
    expect(scene.findStuck()).toEqual([rider.id]);
  });
});
