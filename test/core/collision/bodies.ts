// Whole shapes, each known both to the core and to the float checkers, and the manifolds that the core finds for two.
import type { Shape, VectorLike } from 'surefoot';
import { type Pose, toPose } from '../../support/poses.js';
import type { Random } from '../../support/random.js';
import { normalize, scale, toVec, type Vec } from '../../support/vectors.js';
import { logUniform } from '../harness/draw.js';
import { fromUnits, snap, snapPoint, toLength, toMetres, toUnits } from '../harness/exact.js';
import { core, place, read } from '../harness/module.js';

const poseWords = ({ position, rotation }: Pose) => [...position.map(toLength), ...toUnits(rotation)];

function sourceOf(shape: Shape): bigint[] {
  switch (shape.type) {
    case 'box':
      return [0n, ...toVec(shape.half_extents).map(toLength)];
    case 'sphere':
      return [1n, toLength(shape.radius), 0n, 0n];
    case 'capsule':
    case 'cylinder':
      return [shape.type === 'capsule' ? 2n : 3n, toLength(shape.radius), 0n, toLength(shape.half_height)];
    case 'hull':
      return [4n, BigInt(shape.points.length), 0n, 0n, ...(shape.points as VectorLike[]).flatMap(toVec).map(toLength)];
    case 'mesh': {
      const [vertices, indices] = [Array.from(shape.vertices), Array.from(shape.indices)];
      const packed = new BigInt64Array(Math.ceil(indices.length / 2));
      new Uint32Array(packed.buffer).set(indices);
      return [5n, BigInt(vertices.length / 3), BigInt(indices.length / 3), 0n, ...vertices.map(toLength), ...packed];
    }
    case 'heightfield':
      throw new Error('The core makes a mesh of a heightfield, so give one of those');
    case 'compound':
      return [7n, BigInt(shape.children.length), 0n, 0n].concat(
        shape.children.flatMap((child) => [
          ...poseWords(toPose(child.position, child.rotation)),
          ...sourceOf(child.shape),
        ]),
      );
  }
}

const built = new WeakMap<Shape, number>();

/** The core's record of a shape. */
export function addressOf(shape: Shape): number {
  const address = built.get(shape) ?? core.buildShape(place(sourceOf(shape)));
  if (!address) throw new Error(`The core refuses ${JSON.stringify(shape)}`);
  built.set(shape, address);
  return address;
}

export interface Point {
  position: Vec;
  gap: number;
  id: number;
}

export interface Manifold {
  normal: Vec;
  key: number;
  points: Point[];
}

const [MANIFOLD_WORDS, POINT_WORDS] = [24, 5];
const lowHalf = (word: bigint) => Number(BigInt.asUintN(32, word));

export function manifoldsOf(first: Shape, second: Shape, pose: Pose, margin: number): Manifold[] {
  const address = core.manifoldsOf(addressOf(first), addressOf(second), place(poseWords(pose)), toLength(margin));
  return Array.from({ length: lowHalf(read(address, 1)[0]) }, (_, index) => {
    const words = read(address + 8 + 8 * MANIFOLD_WORDS * index, MANIFOLD_WORDS);
    const points = Array.from({ length: Number(words[3] >> 32n) }, (_, at) => {
      const [x, y, z, gap, id] = words.slice(4 + POINT_WORDS * at);
      return { position: [toMetres(x), toMetres(y), toMetres(z)] as Vec, gap: toMetres(gap), id: lowHalf(id) };
    });
    return { normal: fromUnits(words.slice(0, 3)), key: lowHalf(words[3]), points };
  });
}

export const leastGap = (manifolds: Manifold[]) =>
  Math.min(...manifolds.flatMap(({ points }) => points.map(({ gap }) => gap)));

/** Metres: half of the smallest prop. */
const LEAST_HALF = 0.005;

const part = (random: Random, size: number) =>
  snap(Math.max(LEAST_HALF, size * (random.chance(0.6) ? random.between(0.5, 1) : logUniform(random, 0.02, 1))));

function hullPoints(random: Random, size: number): Vec[] {
  const [radius, height] = [part(random, size), part(random, size)];
  if (random.chance(0.4)) {
    const sides = 3 + random.below(5);
    const angles = Array.from({ length: sides }, (_, index) => (2 * Math.PI * index) / sides);
    return [-height, height].flatMap((z) => angles.map((a): Vec => [radius * Math.cos(a), radius * Math.sin(a), z]));
  }
  const tips = [0, 1, 2].flatMap((axis) => [-1, 1].map((side) => [0, 1, 2].map((at) => (at === axis ? side : 0))));
  return tips
    .concat(Array.from({ length: random.below(6) }, () => [...random.vector(1)]))
    .map(([x, y, z]) => normalize([x + random.between(-0.3, 0.3), y + random.between(-0.3, 0.3), z]))
    .map(([x, y, z]) => scale([x, y, (z * height) / radius], radius));
}

/** Each makes a convex shape whose half extents are at most `size`. */
export const CONVEX = {
  box: (random, size) => ({ type: 'box', half_extents: [part(random, size), part(random, size), part(random, size)] }),
  sphere: (random, size) => ({ type: 'sphere', radius: part(random, size) }),
  capsule: (random, size) => ({ type: 'capsule', radius: part(random, size / 2), half_height: part(random, size / 2) }),
  cylinder: (random, size) => ({ type: 'cylinder', radius: part(random, size), half_height: part(random, size) }),
  hull: (random, size) => ({ type: 'hull', points: hullPoints(random, size).map(snapPoint) }),
} satisfies Record<string, (random: Random, size: number) => Shape>;

export const anyConvex = (random: Random, size: number): Shape => random.pick(Object.values(CONVEX))(random, size);
