// Shapes that are hard on a solver.
import type { BodyOptions, Shape } from 'surefoot';
import { BLOCK_KINDS, blockShape } from '../../support/fixtures.js';
import { MeshBuilder } from '../../support/mesh-builder.js';
import { about, compose, rotate } from '../../support/poses.js';
import type { Random } from '../../support/random.js';
import { add, addScaled, heading, scale, type Vec, Y, Z } from '../../support/vectors.js';
import { anyDirection, anySize, times } from './plan.js';

/** Sheets, needles, blades, and surfaces cut into splinters. */
export function anySliver(random: Random): Shape {
  const thin = () => anySize(random, 1e-5, 1e-2);
  const long = () => random.between(0.5, 6);
  const splinters = () => {
    const mesh = new MeshBuilder();
    for (let count = 0; count < 6; count++) {
      const [start, end] = [random.vector(3), random.vector(3)];
      mesh.polygon(start, end, addScaled(end, anyDirection(random), thin()));
    }
    return mesh.shape();
  };
  const fan = () => {
    const angles = times(24, () => random.between(0, 2 * Math.PI)).flatMap((angle) => [angle, angle + thin()]);
    const rim = angles.sort((a, b) => a - b).map((angle) => add(scale(heading(angle), 3), [0, 0, thin()]));
    return new MeshBuilder().polygon(...rim).shape();
  };
  const blade = (thickness: number) => times(8, (): Vec => [long() - 3, long() - 3, random.between(0, thickness)]);
  const heights = times(49, () => (random.chance(0.2) ? long() / 3 : thin()));
  return random.pick<() => Shape>([
    () => blockShape(random.pick(BLOCK_KINDS), [long(), random.pick([long, thin])(), thin()]),
    () => ({ type: random.pick(['capsule', 'cylinder'] as const), radius: thin(), half_height: long() }),
    () => ({ type: 'cylinder', radius: long() / 2, half_height: thin() }),
    () => ({ type: 'hull', points: blade(10 * thin()) }),
    () => ({ type: 'heightfield', columns: 7, spacing: [0.5, anySize(random, 0.01, 0.5)], heights, holes: [8, 20] }),
    splinters,
    fan,
  ])();
}

/** A shape of about that many metres from its middle to its top. */
export function shapeOfSize(random: Random, size: number): Shape {
  const side = () => size * random.between(0.5, 1);
  return random.pick<() => Shape>([
    () => blockShape(random.pick(BLOCK_KINDS), [side(), side(), size]),
    () => ({ type: 'sphere', radius: size }),
    () => ({ type: 'cylinder', radius: side(), half_height: size }),
    () => ({ type: 'capsule', radius: size / 2, half_height: size / 2 }),
  ])();
}

/** Slabs that lean together around a place: a groove, a funnel, a tent or a sharp corner. */
export function anyWedge(random: Random, [x, y]: Vec): BodyOptions[] {
  const sides = random.pick([2, 2, 3, 4]);
  const lean = random.pick([anySize(random, 0.002, 1.2), -anySize(random, 0.002, 1.2), 0]);
  const skew = sides === 2 && random.chance(0.5) ? anySize(random, 0.01, 1) : 0;
  const [yaw, halfGap] = [random.between(0, Math.PI), random.pick([0, 0.4, random.between(0.3, 0.5)])];
  return times(sides, (side) => {
    const facing = about(Z, yaw + (2 * Math.PI * side) / sides + side * skew);
    const rotation = compose(facing, about(Y, lean));
    const waist = add([x, y, 1], rotate(facing, [halfGap, 0, 0]));
    const shape = blockShape(random.pick(BLOCK_KINDS), [0.1, 1.8, 2.5]);
    return { shape, rotation, position: add(waist, rotate(rotation, [0.1, 0, 0])) };
  });
}
