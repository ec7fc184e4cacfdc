import { describe, expect, test } from 'vitest';
import type { Random } from '../../../support/random.js';
import { addScaled, dot, length, normalize, scale, type Vec } from '../../../support/vectors.js';
import { anyDirection, forScenes, logUniform } from '../../harness/draw.js';
import { snap, snapUnit, toLength, toMetres, toUnits } from '../../harness/exact.js';
import { core, place, read } from '../../harness/module.js';
import { expectWithin } from '../../harness/within.js';
import { type Plane, shortestShift, shortfall } from './shortest-shift.js';

const RUNS = 5000;
/** Metres: twice what the solver calls noise, and the rounding on top. */
const SLACK = 4e-6;
/** Metres for each metre of the shift, since directions are held to 2^-30. */
const SLACK_PER_METRE = 1e-8;
/** A shift this many times the largest need is out of a wedge too thin to be a way out. */
const ABSURD_RATIO = 1000;

const planeOf = (normal: Vec, need: number): Plane => ({ normal: snapUnit(normal), need: snap(need) });

function anyPlanes(random: Random): Plane[] {
  const size = logUniform(random, 1e-4, 30);
  return Array.from({ length: 1 + random.below(8) }, () =>
    planeOf(anyDirection(random), size * random.pick([0, random.between(-2, 1), random.between(-2, 1)])),
  );
}

/** Planes that pass through one point or near it, and all allow it. */
function planesAround(random: Random, normals: Vec[]): Plane[] {
  const point = random.vector(logUniform(random, 1e-3, 2));
  const room = () => random.pick([0, logUniform(random, 1e-7, 0.1)]);
  return normals.map((normal) => planeOf(normal, dot(normal, point) - room()));
}

function cornerPlanes(random: Random): Plane[] {
  return planesAround(
    random,
    Array.from({ length: 2 + random.below(9) }, () => anyDirection(random)),
  );
}

/** As the rounds on a curved surface, or the triangles of an almost flat floor, give them. */
function nearlyParallelPlanes(random: Random): Plane[] {
  const surfaces = Array.from({ length: 1 + random.below(3) }, () => anyDirection(random));
  const normals = Array.from({ length: 2 + random.below(7) }, () =>
    normalize(addScaled(random.pick(surfaces), random.vector(1), logUniform(random, 1e-7, 0.1))),
  );
  return planesAround(random, normals);
}

function wedgePlanes(random: Random): Plane[] {
  const normal = anyDirection(random);
  const opposite = normalize(addScaled(scale(normal, -1), random.vector(1), logUniform(random, 1e-7, 1)));
  const pinch = [normal, opposite].map((side) => planeOf(side, random.between(-0.05, 0.1)));
  return random.shuffled([...pinch, ...anyPlanes(random).slice(0, random.below(3))]);
}

/** Returns whether the solver found a shift. */
function check(planes: Plane[]): boolean {
  core.clearPlanes();
  for (const { normal, need } of planes) core.addPlane(place(toUnits(normal)), toLength(need));
  const out = place([0n, 0n, 0n]);
  const isSolved = core.solvePlanes(out) === 1;
  // Near a crease a rounding moves the answer a long way, so the solver need only match a slightly harder problem.
  const harder = (some: Plane[]) => shortestShift(some.map(({ normal, need }) => ({ normal, need: need + SLACK })));
  const best = harder(planes);
  const absurd = ABSURD_RATIO * Math.max(SLACK, ...planes.map(({ need }) => Math.abs(need)));
  if (isSolved) {
    const shift = read(out, 3).map(toMetres) as unknown as Vec;
    const tolerance = SLACK + SLACK_PER_METRE * length(shift);
    expectWithin('a plane', Math.max(...planes.map((plane) => shortfall(plane, shift))), tolerance, planes);
    if (best && length(best) < absurd) expectWithin('the length', length(shift) - length(best), tolerance, planes);
  } else {
    expectWithin('a refusal', best ? absurd / length(best) : 0, 1, { planes, best });
    const blamed = harder(planes.filter((_, index) => core.isBinding(index)));
    expectWithin('the blame', blamed ? absurd / ABSURD_RATIO / length(blamed) : 0, 1, { planes, blamed });
  }
  return isSolved;
}

describe('the plane solver', () => {
  test.each([
    ['any planes', anyPlanes],
    ['wedges', wedgePlanes],
  ])('finds the shortest shift for %s, or rightly finds none', (_, make) => {
    const outcomes = new Set<boolean>();
    forScenes(RUNS, (random) => outcomes.add(check(make(random))));
    expect(outcomes).toEqual(new Set([true, false]));
  });

  test.each([
    ['many planes through a corner', cornerPlanes],
    ['nearly parallel planes', nearlyParallelPlanes],
  ])('finds the shortest shift for %s', (_, make) => {
    forScenes(RUNS, (random) => check(make(random)));
  });
});
