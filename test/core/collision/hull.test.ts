import { describe, expect, test } from 'vitest';
import { hullDistance } from '../../support/hull.js';
import { Random } from '../../support/random.js';
import { add, addScaled, length, mix, normalize, scale, type Vec, X, Y, Z, ZERO } from '../../support/vectors.js';
import { forScenes, logUniform } from '../harness/draw.js';
import { snapPoint, toLength, toMetres, toUnits } from '../harness/exact.js';
import { core, long, place } from '../harness/module.js';
import { expectWithin } from '../harness/within.js';
import { buildHull, placePoint } from './pieces.js';

/** Metres: the rounding of a few lengths, and of directions over each metre of the hull. */
const ROUNDING = 1e-6;
const ROUNDING_PER_METRE = 4e-9;
const UNIT = 2 ** -24;
const PROBES = 30;
const REACH = toLength(64);

function grid(count: number): Vec[] {
  const steps = Array.from({ length: count }, (_, index) => index);
  return steps.flatMap((x) => steps.flatMap((y) => steps.map((z): Vec => [x, y, z])));
}

/** A shear with whole coefficients: it keeps lines and planes exact, and takes them off the axes. */
function anyShear(random: Random): (point: Vec) => Vec {
  const [a, b, c] = [random.below(3) - 1, random.below(3) - 1, random.below(3) - 1];
  const step = 2 ** (random.below(15) - 6);
  return ([x, y, z]) => scale([x + a * y + b * z, y + c * z, z], step);
}

/** The hull of `points` must hold them all, and be as far from any probe as the hull of `corners` is. */
function checkHull(points: readonly Vec[], corners: readonly Vec[], random: Random): void {
  const hull = buildHull(points);
  expect(hull).not.toBe(0);
  expect(core.countFaces(hull)).toBeLessThanOrEqual(2 * points.length - 4);
  const tolerance = ROUNDING + ROUNDING_PER_METRE * Math.max(...corners.map(length));
  for (const point of points) {
    expectWithin('a given point', toMetres(long.heightOverHull(hull, placePoint(point))), tolerance, points);
  }
  const distance = hullDistance(corners);
  for (let count = 0; count < PROBES; count++) {
    const near = mix(random.pick(corners), random.pick(points), random.next());
    const probe = snapPoint(addScaled(near, random.vector(1), logUniform(random, 0.001, 16)));
    expect(core.closestToSolid(core.nearestRecord(), hull, placePoint(probe), place(toUnits(Z)), 0n, REACH)).toBe(1);
    const error = Math.abs(toMetres(long.nearestDistance()) - distance([probe, probe]));
    expectWithin('a probe', error, 5 * tolerance, { probe, points });
  }
  core.freeShape(hull);
}

describe('building a hull', () => {
  test.each([2, 3, 5, 12])('a grid of %d points a side gives its box, in any order', (count) => {
    forScenes(count < 12 ? 40 : 3, (random) => {
      const shear = anyShear(random);
      const points = grid(count).map(shear);
      const corners = grid(2).map((corner) => shear(scale(corner, count - 1)));
      checkHull(random.chance(0.2) ? points : random.shuffled(points), corners, random);
    });
  });

  test('a few points of a small grid, with repeats, lines and planes among them', () => {
    forScenes(200, (random) => {
      const chosen = Array.from({ length: 8 }, () => random.pick(grid(3)));
      const corners = [ZERO, X, Y, Z, ...chosen].map(anyShear(random));
      checkHull(random.shuffled([...corners, ...corners]), corners, random);
    });
  });

  test('a volume that only the last point opens, after repeats, a line and a plane', () => {
    const line = [1, 2, -1, 3].map((x): Vec => [x, 0, 0]);
    const corners: Vec[] = [ZERO, ZERO, ZERO, ...line, Y, [1, 1, 0], [2, -1, 0], Z];
    checkHull(corners, corners, new Random(1));
  });

  test('points a rounding away from the faces and edges of a box change it by no more', () => {
    forScenes(60, (random) => {
      const shear = anyShear(random);
      const corners = grid(2).map((corner) => shear(scale(corner, 3)));
      const points = grid(4).map((point) => snapPoint(add(shear(point), random.vector(UNIT))));
      checkHull(random.shuffled(points), corners, random);
    });
  });

  test('the most points that a hull may have, all of them corners', () => {
    const random = new Random(2);
    const hull = buildHull(Array.from({ length: 2048 }, () => snapPoint(scale(normalize(random.vector(1)), 16_000))));
    expect(core.countFaces(hull)).toBe(2 * 2048 - 4);
    core.freeShape(hull);
  });

  test('one point, a line or a plane is refused', () => {
    forScenes(100, (random) => {
      const shear = anyShear(random);
      const flats: ((point: Vec) => Vec)[] = [() => X, ([x]) => [x, x, x], ([x, y]) => [x, y, x - y]];
      for (const flatten of flats) expect(buildHull(random.shuffled(grid(3)).map(flatten).map(shear))).toBe(0);
    });
  });
});
