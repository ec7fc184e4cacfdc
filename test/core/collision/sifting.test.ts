import { describe, expect, test } from 'vitest';
import { segmentToTriangle, type Triangle } from '../../support/distances.js';
import { Random } from '../../support/random.js';
import { add, addScaled, mix, type Vec } from '../../support/vectors.js';
import { anyDirection, logUniform } from '../harness/draw.js';
import { snap, snapPoint, snapUnit, toLength, toUnits } from '../harness/exact.js';
import { core, place } from '../harness/module.js';
import { placePoint } from './pieces.js';

const MESH_KIND = 5n;
const TRIANGLES = 70;
const QUERIES = 300;
/** Metres. The core may measure a triangle as this much nearer than it is, so sifting must keep it. */
const ROUNDING = 5e-5;

function buildMesh(triangles: Triangle[]): number {
  const corners = triangles.flat();
  const indices = Array.from(
    { length: corners.length / 2 },
    (_, pair) => BigInt(2 * pair) | (BigInt(2 * pair + 1) << 32n),
  );
  const header = [MESH_KIND, BigInt(corners.length), BigInt(triangles.length), 0n];
  return core.buildShape(place([...header, ...corners.flat().map(toLength), ...indices]));
}

describe('sifting', () => {
  test.each([3, 25, 100, 7000])('keeps every triangle within reach, and few others, in a mesh %d m across', (size) => {
    const random = new Random(size);
    const triangles = Array.from({ length: TRIANGLES }, () => {
      const [middle, spread, isLevel] = [random.vector(size), size * logUniform(random, 0.02, 1), random.chance(0.4)];
      const corner = ([x, y, z]: Vec) => snapPoint(add(middle, [x, y, isLevel ? 0 : z]));
      return [0, 1, 2].map(() => corner(random.vector(spread))) as unknown as Triangle;
    });
    const mesh = buildMesh(triangles);
    let kept = 0;
    for (let query = 0; query < QUERIES; query++) {
      const target = random.pick(triangles);
      const point = mix(mix(target[0], target[1], random.pick([0, random.next()])), target[2], random.pick([0, 0.5]));
      const axis: Vec = random.chance(0.5) ? [0, 0, 1] : snapUnit(anyDirection(random));
      const start = snapPoint(addScaled(point, anyDirection(random), logUniform(random, 0.02, Math.min(size / 5, 30))));
      const length = snap(random.pick([0, 1.2, logUniform(random, 0.01, Math.min(size / 5, 32))]));
      const distances = triangles.map((triangle) =>
        segmentToTriangle([start, addScaled(start, axis, length)], triangle),
      );
      // One triangle is always at the very edge of the reach.
      const reach = Math.max(distances[triangles.indexOf(target)] - ROUNDING, 0.01);
      const sizes = [length, snap(reach), snap(random.pick([1e-4, 1]))].map(toLength);
      const count = core.siftMesh(mesh, placePoint(start), place(toUnits(axis)), ...sizes);
      const left = Array.from({ length: count }, (_, index) => core.siftedAt(index));
      const near = distances.flatMap((distance, index) =>
        distance <= reach + ROUNDING ? core.triangleAt(mesh, index) : [],
      );
      expect(left).toEqual(expect.arrayContaining(near));
      expect(new Set(left).size).toBe(count);
      kept += count;
    }
    expect(kept / QUERIES).toBeLessThan(TRIANGLES / 10);
    core.freeShape(mesh);
  });
});
