import { describe, expect, test } from 'vitest';
import { hull_distance } from '../support/hull.js';
import { Random } from '../support/random.js';
import { add, add_scaled, length, mix, normalize, scale, type Vec, X, Y, Z, ZERO } from '../support/vectors.js';
import { for_scenes, log_uniform } from './draw.js';
import { snap_point, to_length, to_metres, to_units } from './exact.js';
import { core, long, place } from './module.js';
import { build_hull, place_point } from './pieces.js';
import { expect_within } from './within.js';

/** Metres: the rounding of a few lengths, and of directions over each metre of the hull. */
const ROUNDING = 1e-6;
const ROUNDING_PER_METRE = 4e-9;
const UNIT = 2 ** -24;
const PROBES = 30;
const REACH = to_length(64);

function grid(count: number): Vec[] {
  const steps = Array.from({ length: count }, (_, index) => index);
  return steps.flatMap((x) => steps.flatMap((y) => steps.map((z): Vec => [x, y, z])));
}

/** A shear with whole coefficients: it keeps lines and planes exact, and takes them off the axes. */
function any_shear(random: Random): (point: Vec) => Vec {
  const [a, b, c] = [random.below(3) - 1, random.below(3) - 1, random.below(3) - 1];
  const step = 2 ** (random.below(15) - 6);
  return ([x, y, z]) => scale([x + a * y + b * z, y + c * z, z], step);
}

/** The hull of `points` must hold them all, and be as far from any probe as the hull of `corners` is. */
function check_hull(points: readonly Vec[], corners: readonly Vec[], random: Random): void {
  const hull = build_hull(points);
  expect(hull).not.toBe(0);
  expect(core.countFaces(hull)).toBeLessThanOrEqual(2 * points.length - 4);
  const tolerance = ROUNDING + ROUNDING_PER_METRE * Math.max(...corners.map(length));
  for (const point of points) {
    expect_within('a given point', to_metres(long.heightOverHull(hull, place_point(point))), tolerance, points);
  }
  const distance = hull_distance(corners);
  for (let count = 0; count < PROBES; count++) {
    const near = mix(random.pick(corners), random.pick(points), random.next());
    const probe = snap_point(add_scaled(near, random.vector(1), log_uniform(random, 0.001, 16)));
    expect(core.closestToSolid(core.nearestRecord(), hull, place_point(probe), place(to_units(Z)), 0n, REACH)).toBe(1);
    const error = Math.abs(to_metres(long.nearestDistance()) - distance([probe, probe]));
    expect_within('a probe', error, 5 * tolerance, { probe, points });
  }
  core.freeShape(hull);
}

describe('building a hull', () => {
  test.each([2, 3, 5, 12])('a grid of %d points a side gives its box, in any order', (count) => {
    for_scenes(count < 12 ? 40 : 3, (random) => {
      const shear = any_shear(random);
      const points = grid(count).map(shear);
      const corners = grid(2).map((corner) => shear(scale(corner, count - 1)));
      check_hull(random.chance(0.2) ? points : random.shuffled(points), corners, random);
    });
  });

  test('a few points of a small grid, with repeats, lines and planes among them', () => {
    for_scenes(200, (random) => {
      const chosen = Array.from({ length: 8 }, () => random.pick(grid(3)));
      const corners = [ZERO, X, Y, Z, ...chosen].map(any_shear(random));
      check_hull(random.shuffled([...corners, ...corners]), corners, random);
    });
  });

  test('a volume that only the last point opens, after repeats, a line and a plane', () => {
    const line = [1, 2, -1, 3].map((x): Vec => [x, 0, 0]);
    const corners: Vec[] = [ZERO, ZERO, ZERO, ...line, Y, [1, 1, 0], [2, -1, 0], Z];
    check_hull(corners, corners, new Random(1));
  });

  test('points a rounding away from the faces and edges of a box change it by no more', () => {
    for_scenes(60, (random) => {
      const shear = any_shear(random);
      const corners = grid(2).map((corner) => shear(scale(corner, 3)));
      const points = grid(4).map((point) => snap_point(add(shear(point), random.vector(UNIT))));
      check_hull(random.shuffled(points), corners, random);
    });
  });

  test('the most points that a hull may have, all of them corners', () => {
    const random = new Random(2);
    const hull = build_hull(Array.from({ length: 2048 }, () => snap_point(scale(normalize(random.vector(1)), 16_000))));
    expect(core.countFaces(hull)).toBe(2 * 2048 - 4);
    core.freeShape(hull);
  });

  test('one point, a line or a plane is refused', () => {
    for_scenes(100, (random) => {
      const shear = any_shear(random);
      const flats: ((point: Vec) => Vec)[] = [() => X, ([x]) => [x, x, x], ([x, y]) => [x, y, x - y]];
      for (const flatten of flats) expect(build_hull(random.shuffled(grid(3)).map(flatten).map(shear))).toBe(0);
    });
  });
});
