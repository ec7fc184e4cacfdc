import type { Shape } from 'surefoot';
import { expect, test } from 'vitest';
import { convexPieces } from '../../support/convex.js';
import { about, type Quaternion, rotate, toPose, toWorld } from '../../support/poses.js';
import { distance, dot, normalize, subtract, type Vec, X, Y, Z } from '../../support/vectors.js';
import { forScenes, logUniform } from '../harness/draw.js';
import { fromUnits, snap, snapPoint, toLength, toMetres } from '../harness/exact.js';
import { core, long, output, place } from '../harness/module.js';
import { expectWithin } from '../harness/within.js';
import { addressOf, anyConvex } from './bodies.js';

function measure(shape: Shape) {
  const words = output(13, (address) => core.measureMass(address, addressOf(shape)));
  const lengths = words.map(toMetres);
  return {
    words,
    center: lengths.slice(0, 3) as unknown as Vec,
    axes: fromUnits(words.slice(3, 7)) as unknown as Quaternion,
    radii: lengths.slice(7, 10),
    least: lengths[10],
    greatest: lengths[11],
    volume: Number(words[12]) / 2 ** 36,
  };
}

function expectShare(what: string, actual: number, wanted: number, share: number, input: unknown): void {
  expectWithin(what, Math.abs(actual / wanted - 1), share, input);
}

test('primitives have the volumes and radii of gyration of the textbook, from 1 cm to 100 m', () => {
  forScenes(200, (random) => {
    const [r, w, h] = [0, 1, 2].map(() => snap(logUniform(random, 0.005, 50)));
    const [tube, ball] = [2 * Math.PI * r * r * h, (4 / 3) * Math.PI * r ** 3];
    const tubeAcross = (r * r) / 4 + (h * h) / 3;
    const capsuleAcross = (tube * tubeAcross + ball * (0.4 * r * r + h * h + 0.75 * h * r)) / (tube + ball);
    const capsuleAlong = (r * r * (0.5 * tube + 0.4 * ball)) / (tube + ball);
    const cases: [Shape, number, number[], number, number][] = [
      [
        { type: 'box', half_extents: [r, w, h] },
        8 * r * w * h,
        [w * w + h * h, r * r + h * h, r * r + w * w].map((sum) => sum / 3),
        Math.min(r, w, h),
        Math.hypot(r, w, h),
      ],
      [{ type: 'sphere', radius: r }, ball, [0.4 * r * r, 0.4 * r * r, 0.4 * r * r], r, r],
      [
        { type: 'cylinder', radius: r, half_height: h },
        tube,
        [tubeAcross, tubeAcross, (r * r) / 2],
        Math.min(r, h),
        Math.hypot(r, h),
      ],
      [
        { type: 'capsule', radius: r, half_height: h },
        tube + ball,
        [capsuleAcross, capsuleAcross, capsuleAlong],
        r,
        r + h,
      ],
    ];
    for (const [shape, volume, squares, least, greatest] of cases) {
      const found = measure(shape);
      expect([...found.center, ...found.axes]).toEqual([0, 0, 0, 0, 0, 0, 1]);
      expectShare('The volume', found.volume, volume, 1e-4, shape);
      for (const axis of [0, 1, 2]) expectShare('A radius', found.radii[axis], Math.sqrt(squares[axis]), 1e-4, shape);
      expectShare('The least extent', found.least, least, 1e-4, shape);
      expectShare('The greatest extent', found.greatest, greatest, 1e-4, shape);
    }
  });
});

test('turned boxes, as hulls and in nested compounds, add up by the parallel axis theorem', () => {
  forScenes(200, (random) => {
    const size = logUniform(random, 0.05, 20);
    const boxes = Array.from({ length: 1 + random.below(3) }, () => ({
      half: [0, 1, 2].map(() => snap(size * logUniform(random, 0.1, 1))) as unknown as Vec,
      pose: toPose(snapPoint(random.vector(size)), random.rotation()),
    }));
    const children = boxes.map(({ half, pose }): { shape: Shape } => {
      if (random.chance(0.5))
        return { shape: { type: 'compound', children: [{ shape: { type: 'box', half_extents: half }, ...pose }] } };
      const cornerAt = (bits: number) =>
        toWorld(pose, half.map((part, axis) => (bits & (1 << axis) ? part : -part)) as unknown as Vec);
      return { shape: { type: 'hull', points: [0, 1, 2, 3, 4, 5, 6, 7].map(cornerAt) } };
    });
    const shape: Shape = children.length === 1 ? children[0].shape : { type: 'compound', children };
    const sum = (value: (box: (typeof boxes)[0]) => number) =>
      boxes.reduce((total, box) => total + 8 * box.half[0] * box.half[1] * box.half[2] * value(box), 0);
    const volume = sum(() => 1);
    const center = [0, 1, 2].map((axis) => sum(({ pose }) => pose.position[axis]) / volume) as unknown as Vec;
    const covariance = (u: Vec, v: Vec) =>
      sum(({ half, pose }) => {
        const arms = [X, Y, Z].map((axis) => rotate(pose.rotation, axis));
        const offset = subtract(pose.position, center);
        return arms.reduce(
          (total, arm, at) => total + (half[at] ** 2 / 3) * dot(arm, u) * dot(arm, v),
          dot(offset, u) * dot(offset, v),
        );
      }) / volume;

    const found = measure(shape);
    expectShare('The volume', found.volume, volume, 3e-4, shape);
    expectWithin('The centre', distance(found.center, center), 3e-4 * size, shape);
    const axes = [X, Y, Z].map((axis) => rotate(found.axes, axis));
    for (const axis of [0, 1, 2]) {
      const [u, v] = [axes[(axis + 1) % 3], axes[(axis + 2) % 3]];
      const square = covariance(u, u) + covariance(v, v);
      expectShare('A radius', found.radii[axis], Math.sqrt(square), 3e-4, shape);
      expectWithin('A product of inertia', Math.abs(covariance(u, v)) / square, 3e-4, shape);
    }
  });
});

test('no point is further from the centre than the greatest extent', () => {
  forScenes(100, (random) => {
    const child = () => ({ shape: anyConvex(random, 1), position: random.vector(1), rotation: random.rotation() });
    const shape: Shape = { type: 'compound', children: [child(), child()] };
    const { center, greatest } = measure(shape);
    const pieces = convexPieces(shape, 'z', toPose());
    const reaches = Array.from({ length: 500 }, () => normalize(random.vector(1))).flatMap((direction) =>
      pieces.map((reach) => reach(...direction) - dot(center, direction)),
    );
    expectWithin('The greatest extent', Math.max(...reaches) - greatest, 1e-6, shape);
    expectShare('The greatest extent', Math.max(...reaches), greatest, 0.03, shape);
  });
});

test('mass is density times volume, and saturates far above any prop', () => {
  const massOf = (half: number, density: number, count = 1) => {
    const box: Shape = { type: 'box', half_extents: [half, half, half] };
    const { words } = measure({ type: 'compound', children: Array(count).fill({ shape: box }) });
    return toMetres(long.massOf(place(words), toLength(density)));
  };
  expect(massOf(0.005, 20_000)).toBeCloseTo(0.02, 5);
  expect(massOf(0.5, 500)).toBeCloseTo(500, 3);
  expect(massOf(50, 0.0625) / 62_500).toBeCloseTo(1, 5);
  expect(massOf(99, 20_000, 256)).toBe(2 ** 28);
});

test('a mesh, a shape past 100 m and one of over 256 pieces are told apart from a prop', () => {
  const ball: Shape = { type: 'sphere', radius: 1 };
  const mesh: Shape = { type: 'mesh', vertices: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 2] };
  const many = (count: number, shape: Shape): Shape => ({
    type: 'compound',
    children: Array(count).fill({ shape, rotation: about(Z, 1) }),
  });
  const shapes = [many(256, ball), many(1, mesh), { type: 'sphere', radius: 101 } as const, many(257, ball)];
  expect(shapes.map((shape) => core.propShapeFault(addressOf(shape)))).toEqual([0, 1, 2, 3]);
});
