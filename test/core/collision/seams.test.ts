import type { Shape } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { convexPieces, gapAlong, hasGapOver } from '../../support/convex.js';
import { about, compose, type Pose, type Quaternion, toPose } from '../../support/poses.js';
import type { Random } from '../../support/random.js';
import { cross, distance, subtract, type Vec, X, Y, Z } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { forScenes, logUniform } from '../harness/draw.js';
import { snap, snapPoint } from '../harness/exact.js';
import { expectWithin } from '../harness/within.js';
import { anyConvex, leastGap, type Manifold, manifoldsOf } from './bodies.js';
import { expectTruePoints } from './manifold-checks.js';

const RUNS = sized(40, 1000);
const CUBE: Shape = { type: 'box', half_extents: [0.5, 0.5, 0.5] };

/** Unwelded, and wound either way. */
function meshOf(random: Random, triangles: Vec[][]): Shape {
  const vertices = triangles.flatMap((corners) => random.shuffled(corners).map(snapPoint)).flat();
  return { type: 'mesh', vertices, indices: Array.from({ length: vertices.length / 3 }, (_, index) => index) };
}

const quad = (a: Vec, b: Vec, c: Vec, d: Vec) => [
  [a, b, c],
  [a, c, d],
];

function cells(count: number, cell: number): [number, number][] {
  const places = Array.from({ length: count }, (_, index) => (index - count / 2) * cell);
  return places.flatMap((x) => places.map((y): [number, number] => [x, y]));
}

function terrain(random: Random, count: number, cell: number, height: (x: number, y: number) => number): Shape {
  const at = (x: number, y: number): Vec => [x, y, height(x, y)];
  const squares = cells(count, cell).map(([x, y]) =>
    quad(at(x, y), at(x + cell, y), at(x + cell, y + cell), at(x, y + cell)),
  );
  return meshOf(random, squares.flat());
}

/** Level floors at z = 0, full of seams. */
const FLOORS: Record<string, (random: Random, cell: number) => Shape> = {
  triangles: (random, cell) => terrain(random, 8, cell, () => 0),
  'blocks with their sides': (random, cell) =>
    meshOf(
      random,
      cells(8, cell).flatMap(([x, y]) => [
        ...quad([x, y, 0], [x + cell, y, 0], [x + cell, y + cell, 0], [x, y + cell, 0]),
        ...quad([x, y, 0], [x + cell, y, 0], [x + cell, y, -cell], [x, y, -cell]),
      ]),
    ),
  'boxes in a compound': (_, cell) => ({
    type: 'compound',
    children: cells(8, cell).map(([x, y]) => ({
      shape: { type: 'box', half_extents: [cell / 2, cell / 2, 0.25] },
      position: [x + cell / 2, y + cell / 2, -0.25],
    })),
  }),
};

/** The pose in which the lowest point of a shape is at a height. */
function hovering(shape: Shape, x: number, y: number, rotation: Quaternion, height: number): Pose {
  const drop = Math.max(...convexPieces(shape, 'z', toPose([0, 0, 0], rotation)).map((reach) => reach(0, 0, -1)));
  return { position: snapPoint([x, y, drop + height]), rotation };
}

/** How far inside the points' outline a place is, seen from above. */
function clearance({ points }: Manifold, [x, y]: Vec): number {
  const turnTo = ([a, b]: Vec) => Math.atan2(b - y, a - x);
  const ring = points.map(({ position }) => position).sort((a, b) => turnTo(a) - turnTo(b));
  return Math.min(
    ...ring.map((from, index) => {
      const to = ring[(index + 1) % ring.length];
      return cross(subtract(to, from), subtract([x, y, 0], from))[2] / distance(from, to);
    }),
  );
}

describe.each(Object.entries(FLOORS))('a floor of %s', (_, makeFloor) => {
  test('meets any shape along its normal alone, at the true gap', () => {
    forScenes(RUNS, (random) => {
      const cell = random.pick([0.5, 1, 2, 64]);
      const [floor, shape] = [makeFloor(random, cell), anyConvex(random, 0.5)];
      const lying = compose(about(Z, random.pick([0, random.next()])), about(X, random.pick([0, Math.PI / 2])));
      const rotation = random.pick([lying, compose(random.rotation(0.01), lying), random.rotation()]);
      const height = random.pick([0, -0.002, -0.0001, 0.001, 0.015]);
      const near = () => random.pick([0, 0.5, random.between(-0.6, 0.6)]) + random.between(-0.003, 0.003);
      const pose = hovering(shape, near(), near(), rotation, height);
      const manifolds = manifoldsOf(shape, floor, pose, random.pick([0.02, 0.3]));
      const input = { shape, pose, cell, manifolds };
      expectWithin('The number of manifolds', Math.abs(manifolds.length - 1), 0, input);
      expectWithin('The normal', distance(manifolds[0].normal, Z), 1e-3, input);
      expectWithin('The gap', Math.abs(leastGap(manifolds) - height), 6e-4, input);
    });
  });

  test('carries a cube on points that are well around its middle, however fine it is', () => {
    forScenes(RUNS, (random) => {
      const floor = makeFloor(random, random.pick([0.25, 0.5, 3]));
      const rotation = compose(random.rotation(random.pick([0, 1e-4])), about(Z, random.pick([0, random.next()])));
      const pose = hovering(CUBE, random.between(-0.2, 0.2), random.between(-0.2, 0.2), rotation, -0.001);
      const [manifold] = manifoldsOf(CUBE, floor, pose, 0.02);
      expectWithin('The support', 0.3 - clearance(manifold, pose.position), 0, { pose, manifold });
    });
  });
});

test('a raft over thousands of triangles is carried all round', () => {
  forScenes(5, (random) => {
    const raft: Shape = { type: 'box', half_extents: [10, 10, 0.5] };
    const pose = hovering(raft, random.next(), random.next(), about(Z, random.next()), -0.001);
    const [manifold] = manifoldsOf(
      raft,
      terrain(random, 40, 1, () => 0),
      pose,
      0.02,
    );
    expect(clearance(manifold, pose.position)).toBeGreaterThan(4);
  });
});

test('a ball in a half pipe meets only faces, however far it looks ahead', () => {
  const ball: Shape = { type: 'sphere', radius: 0.3 };
  const height = (x: number) => 0.15 * x * x;
  forScenes(RUNS, (random) => {
    const x = random.between(-1, 1);
    const pose = toPose([x, random.between(-0.5, 0.5), height(x) + 0.32]);
    for (const { normal } of manifoldsOf(ball, terrain(random, 8, 0.5, height), pose, 0.5)) {
      // A cell from a to b has the slope 0.15 (a + b).
      const sum = -normal[0] / normal[2] / 0.15;
      expectWithin('The normal', Math.abs(normal[1]) + Math.abs(Math.abs(sum % 1) - 0.5), 1e-3, { pose, normal });
    }
  });
});

test('a log across two rails, and a plank on two balls, lie on both', () => {
  const pair = (shape: Shape): Shape => ({
    type: 'compound',
    children: [-0.3, 0.3].map((y) => ({ shape, position: [0, y, 0], rotation: about(Y, Math.PI / 2) })),
  });
  const cases: [Shape, Shape][] = [
    [{ type: 'capsule', radius: 0.1, half_height: 0.5 }, pair({ type: 'cylinder', radius: 0.1, half_height: 2 })],
    [{ type: 'box', half_extents: [0.2, 0.1, 0.5] }, pair({ type: 'sphere', radius: 0.1 })],
  ];
  for (const [shape, rests] of cases) {
    const points = manifoldsOf(shape, rests, toPose([0.05, 0, 0.199], about(X, Math.PI / 2)), 0.02).flatMap(
      (m) => m.points,
    );
    expect(new Set(points.map(({ position }) => Math.round(position[1] * 10)))).toEqual(new Set([-3, 3]));
  }
});

function anyCompound(random: Random, size: number, depth = 0): Shape {
  const child = () =>
    depth < 2 && random.chance(0.2) ? anyCompound(random, size / 2, depth + 1) : anyConvex(random, size);
  const children = Array.from({ length: 1 + random.below(3) }, () => ({
    shape: child(),
    position: snapPoint(random.vector(size)),
    rotation: random.rotation(),
  }));
  return { type: 'compound', children };
}

test('on rough ground and among compounds, points are true and nothing is deeper than the deepest', () => {
  forScenes(RUNS / 2, (random) => {
    const first = random.chance(0.3) ? anyCompound(random, 0.4) : anyConvex(random, 0.6);
    const [a, b] = [random.between(1, 9), logUniform(random, 0.001, 0.5)];
    const rough = terrain(random, 3, 1, (x, y) => b * Math.sin(a * x + 3 * a * y * y));
    const mixed: Shape = {
      type: 'compound',
      children: [{ shape: anyCompound(random, 0.5) }, { shape: rough, rotation: random.rotation(0.5) }],
    };
    const second = random.pick([rough, mixed]);
    const [x, y, rotation] = [snap(random.between(-1, 1)), snap(random.between(-1, 1)), random.rotation()];
    const wanted = random.pick([0.01, 0, -0.002]);
    const pose = { position: [x, y, 4] as [number, number, number], rotation };
    for (let round = 0; round < 60; round++) {
      const gap = Math.min(1, leastGap(manifoldsOf(first, second, pose, 1)));
      pose.position[2] = snap(pose.position[2] - Math.min(gap - wanted, gap + 0.002));
    }
    const meeting = { first, second, pose, margin: 0.125, tolerance: 0.002 };
    const manifolds = manifoldsOf(first, second, pose, meeting.margin);
    expectTruePoints(meeting, manifolds, 0.035);
    const least = Math.min(leastGap(manifolds), meeting.margin);
    const bound = (least > 0 ? least / Math.sqrt(3) : least * Math.sqrt(3)) - 0.001;
    for (const own of convexPieces(first, 'z', pose)) {
      for (const other of convexPieces(second, 'z', toPose())) {
        const isClear =
          manifolds.some(({ normal }) => gapAlong(own, other, ...normal) > bound) || hasGapOver(own, other, bound);
        expectWithin('A missed contact', isClear ? 0 : 1, 0, meeting);
      }
    }
  });
});
