import { describe, expect, test } from 'vitest';
import type { Random } from '../support/random.js';
import { add_scaled, dot, length, normalize, scale, type Vec } from '../support/vectors.js';
import { any_direction, for_scenes, log_uniform } from './draw.js';
import { snap, snap_unit, to_length, to_metres, to_units } from './exact.js';
import { core, place, read } from './module.js';
import { type Plane, shortest_shift, shortfall } from './shortest_shift.js';
import { expect_within } from './within.js';

const RUNS = 5000;
/** Metres: twice what the solver calls noise, and the rounding on top. */
const SLACK = 4e-6;
/** Metres for each metre of the shift, since directions are held to 2^-30. */
const SLACK_PER_METRE = 1e-8;
/** A shift this many times the largest need is out of a wedge too thin to be a way out. */
const ABSURD_RATIO = 1000;

const plane_of = (normal: Vec, need: number): Plane => ({ normal: snap_unit(normal), need: snap(need) });

function any_planes(random: Random): Plane[] {
  const size = log_uniform(random, 1e-4, 30);
  return Array.from({ length: 1 + random.below(8) }, () =>
    plane_of(any_direction(random), size * random.pick([0, random.between(-2, 1), random.between(-2, 1)])),
  );
}

/** Planes that pass through one point or near it, and all allow it. */
function planes_around(random: Random, normals: Vec[]): Plane[] {
  const point = random.vector(log_uniform(random, 1e-3, 2));
  const room = () => random.pick([0, log_uniform(random, 1e-7, 0.1)]);
  return normals.map((normal) => plane_of(normal, dot(normal, point) - room()));
}

function corner_planes(random: Random): Plane[] {
  return planes_around(
    random,
    Array.from({ length: 2 + random.below(9) }, () => any_direction(random)),
  );
}

/** As the rounds on a curved surface, or the triangles of an almost flat floor, give them. */
function nearly_parallel_planes(random: Random): Plane[] {
  const surfaces = Array.from({ length: 1 + random.below(3) }, () => any_direction(random));
  const normals = Array.from({ length: 2 + random.below(7) }, () =>
    normalize(add_scaled(random.pick(surfaces), random.vector(1), log_uniform(random, 1e-7, 0.1))),
  );
  return planes_around(random, normals);
}

function wedge_planes(random: Random): Plane[] {
  const normal = any_direction(random);
  const opposite = normalize(add_scaled(scale(normal, -1), random.vector(1), log_uniform(random, 1e-7, 1)));
  const pinch = [normal, opposite].map((side) => plane_of(side, random.between(-0.05, 0.1)));
  return random.shuffled([...pinch, ...any_planes(random).slice(0, random.below(3))]);
}

/** Returns whether the solver found a shift. */
function check(planes: Plane[]): boolean {
  core.clearPlanes();
  for (const { normal, need } of planes) core.addPlane(place(to_units(normal)), to_length(need));
  const out = place([0n, 0n, 0n]);
  const is_solved = core.solvePlanes(out) === 1;
  // Near a crease a rounding moves the answer a long way, so the solver need only match a slightly harder problem.
  const harder = (some: Plane[]) => shortest_shift(some.map(({ normal, need }) => ({ normal, need: need + SLACK })));
  const best = harder(planes);
  const absurd = ABSURD_RATIO * Math.max(SLACK, ...planes.map(({ need }) => Math.abs(need)));
  if (is_solved) {
    const shift = read(out, 3).map(to_metres) as unknown as Vec;
    const tolerance = SLACK + SLACK_PER_METRE * length(shift);
    expect_within('a plane', Math.max(...planes.map((plane) => shortfall(plane, shift))), tolerance, planes);
    if (best && length(best) < absurd) expect_within('the length', length(shift) - length(best), tolerance, planes);
  } else {
    expect_within('a refusal', best ? absurd / length(best) : 0, 1, { planes, best });
    const blamed = harder(planes.filter((_, index) => core.isBinding(index)));
    expect_within('the blame', blamed ? absurd / ABSURD_RATIO / length(blamed) : 0, 1, { planes, blamed });
  }
  return is_solved;
}

describe('the plane solver', () => {
  test.each([
    ['any planes', any_planes],
    ['wedges', wedge_planes],
  ])('finds the shortest shift for %s, or rightly finds none', (_, make) => {
    const outcomes = new Set<boolean>();
    for_scenes(RUNS, (random) => outcomes.add(check(make(random))));
    expect(outcomes).toEqual(new Set([true, false]));
  });

  test.each([
    ['many planes through a corner', corner_planes],
    ['nearly parallel planes', nearly_parallel_planes],
  ])('finds the shortest shift for %s', (_, make) => {
    for_scenes(RUNS, (random) => check(make(random)));
  });
});
