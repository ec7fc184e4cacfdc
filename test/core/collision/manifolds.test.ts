import type { Shape } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { convexPieces, gapAlong } from '../../support/convex.js';
import { about, compose, IDENTITY, type Pose, type Quaternion, toPose } from '../../support/poses.js';
import type { Random } from '../../support/random.js';
import { addScaled, distance, scale, type Vec, X, Y, Z } from '../../support/vectors.js';
import { sized } from '../../tiers/size.js';
import { anyDirection, forScenes, logUniform } from '../harness/draw.js';
import { snap, snapPoint } from '../harness/exact.js';
import { CONVEX, leastGap, manifoldsOf } from './bodies.js';
import { expectTruePoints, expectWidestGap, type Meeting } from './manifold-checks.js';

const reachOf = (shape: Shape) => convexPieces(shape, 'z', toPose())[0];
const halvesOf = (shape: Shape) => [X, Y, Z].map((axis) => -gapAlong(reachOf(shape), reachOf(shape), ...axis) / 2);

/** Often square to the other shape, or a hair off that, as props come to rest. */
function anyRotation(random: Random): Quaternion {
  if (random.chance(0.4)) return random.rotation();
  const square = compose(
    about(Z, random.pick([0, 0, random.next()])),
    about(random.pick([X, Y]), (random.below(4) * Math.PI) / 2),
  );
  return random.chance(0.3) ? square : compose(random.rotation(logUniform(random, 1e-6, 0.1)), square);
}

/** Two shapes that about touch. The core only helps to place them. */
function drawMeeting(random: Random, first: Shape, second: Shape): Meeting {
  const thickness = Math.min(...halvesOf(first), ...halvesOf(second));
  const size = Math.max(...halvesOf(first), ...halvesOf(second));
  const rotation = anyRotation(random);
  const direction = anyDirection(random);
  const [x, y, z] = halvesOf(second).map((half) => half * random.pick([0, 1, -1, random.between(-1, 1)]) * 0.99);
  const start = second.type === 'box' ? ([x, y, z] as Vec) : scale([x, y, z], 0.3);
  const poseAt = (far: number): Pose => ({ position: snapPoint(addScaled(start, direction, far)), rotation });
  const wanted = thickness * random.pick([0, -1, -1, 1]) * logUniform(random, 1e-4, 0.9);
  let [near, far] = [0, 6 * size];
  while (far - near > thickness * 1e-5) {
    const middle = (near + far) / 2;
    if (leastGap(manifoldsOf(first, second, poseAt(middle), Math.min(thickness, 16))) < wanted) near = middle;
    else far = middle;
  }
  const margin = snap(Math.min(16, random.pick([0.02, thickness, 4 * thickness])));
  // Four times the core's slop, what its search allows on the round side of the thinner, and the rounding of the larger.
  const tolerance =
    Math.min(thickness / 256, 0.001) + thickness / 1000 + 1e-5 + size * 4e-4 * Number(size < 101) + size * 3e-7;
  return { first, second, pose: poseAt(far), margin, tolerance };
}

const KINDS = Object.keys(CONVEX) as (keyof typeof CONVEX)[];
const RUNS = sized(15, 200);

describe.each(KINDS)('a %s', (firstKind) => {
  test.each(KINDS)('has true contacts with a %s, from 1 cm to 100 m and against kilometres', (secondKind) => {
    forScenes(RUNS, (random) => {
      const size = random.chance(0.5) ? 0.5 : logUniform(random, 0.005, 50);
      const otherSize = random.chance(0.6) ? size : logUniform(random, 0.005, 8000);
      const meeting = drawMeeting(random, CONVEX[firstKind](random, size), CONVEX[secondKind](random, otherSize));
      const manifolds = manifoldsOf(meeting.first, meeting.second, meeting.pose, meeting.margin);
      expectWidestGap(meeting, manifolds);
      expectTruePoints(meeting, manifolds);
    });
  });
});

const CUBE: Shape = { type: 'box', half_extents: [0.5, 0.5, 0.5] };
const FLOOR: Shape = { type: 'box', half_extents: [500, 500, 0.5] };
const LYING = about(X, Math.PI / 2);

function expectPointsAt(first: Shape, second: Shape, pose: Pose, wanted: Vec[], tolerance = 1e-3): void {
  const [{ normal, points }, ...others] = manifoldsOf(first, second, pose, 0.02);
  expect(others).toEqual([]);
  expect(distance(normal, Z)).toBeLessThan(tolerance);
  expect(points).toHaveLength(wanted.length);
  for (const place of wanted) {
    expect(Math.min(...points.map(({ position }) => distance(position, place)))).toBeLessThan(tolerance);
  }
}

const corners = (low: number, high: number, z: number) =>
  [low, high].flatMap((x) => [low, high].map((y): Vec => [x, y, z]));

describe.each([0.01, 0, -0.001, -0.03])('at a gap of %f m', (gap) => {
  test('a cube stands on its corners, or on those of the overlap', () => {
    expectPointsAt(CUBE, FLOOR, toPose([0, 0, 1 + gap]), corners(-0.5, 0.5, 0.5), 1e-7);
    expectPointsAt(CUBE, CUBE, toPose([0, 0, 1 + gap]), corners(-0.5, 0.5, 0.5), 1e-7);
    expectPointsAt(CUBE, CUBE, toPose([0.3, 0.3, 1 + gap]), corners(-0.2, 0.5, 0.5));
  });

  test('a hull stands on a whole face, and not on one of its triangles', () => {
    const points = [...corners(-0.5, 0.5, -0.5), ...corners(-0.3, 0.3, 0.5)];
    const hull: Shape = { type: 'hull', points: [[0.1, 0, -0.5], ...points] };
    expectPointsAt(hull, FLOOR, toPose([0, 0, 1 + gap]), corners(-0.5, 0.5, 0.5), 1e-7);
    expectPointsAt(CUBE, hull, toPose([0, 0, 1 + gap]), corners(-0.3, 0.3, 0.5));
  });

  test.each(['capsule', 'cylinder'] as const)(
    'a %s lies on two points, right under its axis however it has rolled',
    (type) => {
      const log: Shape = { type, radius: 0.25, half_height: 0.4 };
      const ends = (z: number) => [-0.4, 0.4].map((y): Vec => [0, y, z]);
      for (let angle = 0; angle < 1; angle += 0.13) {
        const rotation = compose(about(Y, angle), LYING);
        expectPointsAt(log, FLOOR, toPose([0, 0, 0.75 + gap], rotation), ends(0.5), 1e-6);
        expectPointsAt(log, CUBE, toPose([0, 0, 0.75 + gap], rotation), ends(0.5), 1e-4);
      }
      const [{ points }] = manifoldsOf(log, log, toPose([0.5 + gap, 0, 0.3]), 0.02);
      expect(points.map(({ position }) => position[2]).sort()).toEqual([
        expect.closeTo(-0.1, 3),
        expect.closeTo(0.4, 3),
      ]);
    },
  );

  test('a cylinder stands on four points of its rim, which are square', () => {
    const barrel: Shape = { type: 'cylinder', radius: 0.3, half_height: 0.5 };
    for (const ground of [FLOOR, barrel]) {
      const [{ points }] = manifoldsOf(barrel, ground, toPose([0, 0, 1 + gap]), 0.02);
      const apart = points.slice(1).map(({ position }) => distance(position, points[0].position));
      const side = expect.closeTo(0.3 * Math.SQRT2, 3);
      expect(apart.sort()).toEqual([side, side, expect.closeTo(0.6, 3)]);
    }
  });

  test('a cube stands on all its corners just inside the rim of a wide disc', () => {
    const disc: Shape = { type: 'cylinder', radius: 20, half_height: 0.5 };
    for (let angle = 0; angle < 1; angle += 0.1) {
      const centre: Vec = [19.25 * Math.cos(angle), 19.25 * Math.sin(angle), 1 + gap];
      const wanted = corners(-0.5, 0.5, -0.5 - gap).map((corner) => addScaled(centre, corner, 1));
      expectPointsAt(CUBE, disc, toPose(centre), wanted);
    }
  });
});

test('the points of a stacked cube keep their ids while it trembles', () => {
  const idsAt = (pose: Pose) =>
    manifoldsOf(CUBE, CUBE, pose, 0.02)[0]
      .points.map(({ id, position }) => `${id} at ${position.map((part) => Math.sign(part))}`)
      .sort();
  for (const shift of [0, 0.2]) {
    const wanted = idsAt(toPose([shift, shift, 0.999], IDENTITY));
    forScenes(100, (random) => {
      const position = addScaled([shift, shift, 0.999], random.vector(1), 3e-5);
      expect(idsAt({ position, rotation: random.rotation(5e-5) })).toEqual(wanted);
    });
  }
});

test('the checks see a wrong gap, a wrong normal, a stray point and a missed contact', () => {
  const meeting = { first: CUBE, second: CUBE, pose: toPose([0.2, 0, 0.99]), margin: 0.02, tolerance: 1e-3 };
  const [right] = manifoldsOf(CUBE, CUBE, meeting.pose, 0.02);
  const withPoint = (change: object) => [{ ...right, points: [{ ...right.points[0], ...change }] }];
  expect(() => expectWidestGap(meeting, withPoint({ gap: 0 }))).toThrow('The least gap');
  expect(() => expectWidestGap(meeting, [{ ...withPoint({ gap: -0.8 })[0], normal: X }])).toThrow('A better normal');
  expect(() => expectTruePoints(meeting, withPoint({ position: [0.6, 0, 0.5] }))).toThrow('the second shape');
  expect(() => expectTruePoints(meeting, withPoint({ position: [-0.4, 0, 0.5] }))).toThrow('the first shape');
  expect(() => expectWidestGap(meeting, [])).toThrow('A missed contact');
});
