import { type CastHit, create_world, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import type { Segment } from '../../../support/distances.js';
import { expectNear } from '../../../support/expect.js';
import { pairs, range } from '../../../support/fixtures.js';
import { type UpAxis, upVector } from '../../../support/pieces.js';
import { rotate, toLocal } from '../../../support/poses.js';
import { Random } from '../../../support/random.js';
import { poseOf } from '../../../support/readings.js';
import { Solid } from '../../../support/solid.js';
import {
  add,
  addScaled,
  dot,
  length,
  normalize,
  scale,
  subtract,
  toVec,
  type Vec,
  ZERO,
} from '../../../support/vectors.js';
import { KINDS, type Kind, randomShape } from './specimens.js';

// Random queries against each kind of shape, judged by the distances that the float checker measures.

interface Setting {
  up: UpAxis;
  /** Metres from the shape's origin to its far parts, and from there to where casts start. */
  size: number;
  range: number;
  position: Vec;
  /** Metres. */
  tolerance: number;
}

const SETTINGS: Record<string, Setting> = {
  near: { up: 'z', size: 2, range: 4, position: [3, -2, 1], tolerance: 5e-6 },
  'with Y up': { up: 'y', size: 2, range: 4, position: [3, -2, 1], tolerance: 5e-6 },
  'from 5 km': { up: 'z', size: 2, range: 5000, position: ZERO, tolerance: 5e-5 },
  '10 km across, 100,000 km out': { up: 'z', size: 5000, range: 20_000, position: [1e8, -1e8, 1e8], tolerance: 5e-4 },
};
/** Metres. A sphere that reaches no deeper only touches. */
const GRAZE = 2 ** -13;
/** Radians. */
const NORMAL_TOLERANCE = 0.01;
const BODIES = 4;
const QUERIES = 50;
const CASES = pairs(KINDS, Object.keys(SETTINGS));

interface Specimen {
  world: World;
  random: Random;
  /** From the shape to a segment in the world; negative inside. */
  gap(...segment: Segment): number;
}

async function forEachSpecimen(kind: Kind, { up, size, position }: Setting, check: (specimen: Specimen) => void) {
  for (const seed of range(BODIES)) {
    const random = new Random(seed, KINDS.indexOf(kind), size);
    const world = await create_world({ up });
    const shape = randomShape(kind, random, size);
    const pose = poseOf(world.add_body({ shape, position, rotation: random.rotation() }));
    const solid = new Solid(shape, up);
    const gap = (from: Vec, to: Vec) => solid.distance([toLocal(pose, from), toLocal(pose, to)]);
    for (const _ of range(QUERIES)) check({ world, random, gap });
  }
}

function judgeHit({ gap }: Specimen, hit: CastHit, center: Vec, direction: Vec, radius: number, tolerance: number) {
  const [point, normal] = [toVec(hit.point), toVec(hit.normal)];
  expectNear(gap(center, center), radius, tolerance, 'gap at the hit');
  expectNear(gap(point, point), 0, tolerance, 'gap of the point');
  expectNear(addScaled(point, normal, radius), center, tolerance, 'centre');
  expectNear(length(normal), 1, 1e-7, 'length of the normal');
  expect(dot(normal, direction)).toBeLessThan(0);
  // Only along the true normal does the gap grow as fast as one moves.
  const lift = 10 * tolerance;
  const [lower, upper] = [1, 2].map((times) => addScaled(center, normal, times * lift));
  return (gap(upper, upper) - gap(lower, lower)) / lift > Math.cos(NORMAL_TOLERANCE);
}

describe.each(['raycast', 'sphere_cast'] as const)('%s', (call) => {
  test.each(CASES)('stops at the first touch of a %s, %s', async (kind, name) => {
    const setting = SETTINGS[name];
    const { size, position, tolerance } = setting;
    const counts = { hits: 0, misses: 0, trueNormals: 0 };
    await forEachSpecimen(kind, setting, (specimen) => {
      const { world, random, gap } = specimen;
      const origin = add(position, random.vector(setting.range));
      const aim = subtract(add(position, random.vector(size)), origin);
      const direction = normalize(aim);
      const radius = call === 'raycast' ? 0 : size * random.pick([0.005, 0.1, 0.4]);
      const hit = call === 'raycast' ? world.raycast(origin, aim) : world.sphere_cast(origin, aim, radius);
      if (gap(origin, origin) < radius - GRAZE) {
        expect(hit?.distance).toBe(0);
        expectNear(hit?.point ?? ZERO, origin, 1e-6);
        expectNear(hit?.normal ?? ZERO, scale(direction, -1), 1e-7);
        return;
      }
      // The way is clear up to the hit, or all through the part of the ray that is near the shape.
      const start = Math.max(0, length(aim) - 6 * size);
      const end = hit ? hit.distance - 100 * tolerance : length(aim) + 6 * size;
      const least = radius > 0 ? radius - GRAZE - tolerance : 1e-9;
      expect(gap(addScaled(origin, direction, start), addScaled(origin, direction, end))).toBeGreaterThan(least);
      counts[hit ? 'hits' : 'misses']++;
      if (!hit) return;
      const center = addScaled(origin, direction, hit.distance);
      counts.trueNormals += Number(judgeHit(specimen, hit, center, direction, radius, tolerance));
    });
    expect(Math.min(counts.hits, counts.misses)).toBeGreaterThan(10);
    // Beside a crease the other surface is nearer to the lifted point.
    expect(counts.trueNormals).toBeGreaterThanOrEqual(counts.hits - 2);
  });
});

test.each(CASES)('overlap finds a %s exactly when it reaches in, %s', async (kind, name) => {
  const setting = SETTINGS[name];
  const { up, size, position, tolerance } = setting;
  const counts = [0, 0];
  await forEachSpecimen(kind, setting, ({ world, random, gap }) => {
    const [center, rotation] = [add(position, random.vector(1.2 * size)), random.rotation()];
    const half_height = random.chance(0.5) ? 0 : size * random.next();
    const axis = rotate(rotation, upVector(up));
    const distance = gap(addScaled(center, axis, -half_height), addScaled(center, axis, half_height));
    // Just too small, just large enough, or anything.
    const margin = GRAZE + 2 * tolerance;
    const radius = Math.max(0.001, distance + random.pick([-margin, margin, size * random.between(-0.5, 0.5)]));
    const { bodies } =
      half_height === 0
        ? world.overlap({ type: 'sphere', radius }, center)
        : world.overlap({ type: 'capsule', radius, half_height }, center, { rotation });
    expect(bodies).toEqual(distance < radius - GRAZE ? [1] : []);
    counts[bodies.length]++;
  });
  expect(Math.min(...counts)).toBeGreaterThan(10);
});
