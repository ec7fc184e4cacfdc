// Convex shapes in float64, known only by how far they reach along a direction. The gap between two is found by a plain
// search over all directions, which shares nothing with the core's.
import type { Shape, VectorLike } from 'surefoot';
import { heightfieldTriangles, meshTriangles, type UpAxis, upVector } from './pieces.js';
import { type Pose, rotate, toPose, toWorld } from './poses.js';
import { norm, toVec, type Vec, X, Y, Z } from './vectors.js';

/** The greatest dot product of any of a shape's points with a vector. It takes coordinates, to make no garbage. */
export type Reach = (x: number, y: number, z: number) => number;

/** Each round keeps 0.618 of an angle, so these leave a fifth of a nanoradian. */
const SEARCH_ROUNDS = 48;
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;

function ofPoints(points: readonly Vec[]): Reach {
  return (x, y, z) => {
    let most = -Infinity;
    for (const point of points) most = Math.max(most, point[0] * x + point[1] * y + point[2] * z);
    return most;
  };
}

function placed(reach: Reach, pose: Pose): Reach {
  const [a, b, c] = [X, Y, Z].map((axis) => rotate(pose.rotation, axis));
  const origin = toWorld(pose, [0, 0, 0]);
  return (x, y, z) =>
    reach(a[0] * x + a[1] * y + a[2] * z, b[0] * x + b[1] * y + b[2] * z, c[0] * x + c[1] * y + c[2] * z) +
    (origin[0] * x + origin[1] * y + origin[2] * z);
}

function ownPieces(shape: Shape, up: UpAxis): Reach[] {
  const [, upY, upZ] = upVector(up);
  switch (shape.type) {
    case 'box': {
      const half = toVec(shape.half_extents);
      return [(x, y, z) => half[0] * Math.abs(x) + half[1] * Math.abs(y) + half[2] * Math.abs(z)];
    }
    case 'sphere':
      return [(x, y, z) => shape.radius * norm(x, y, z)];
    case 'capsule':
      return [(x, y, z) => shape.radius * norm(x, y, z) + shape.half_height * Math.abs(y * upY + z * upZ)];
    case 'cylinder':
      return [(x, y, z) => shape.radius * norm(x, y * upZ, z * upY) + shape.half_height * Math.abs(y * upY + z * upZ)];
    case 'hull':
      return [ofPoints((shape.points as VectorLike[]).map(toVec))];
    case 'mesh':
      return meshTriangles(shape.vertices, shape.indices).map(ofPoints);
    case 'heightfield':
      return heightfieldTriangles(shape, up).map(ofPoints);
    case 'compound':
      return shape.children.flatMap((child) => convexPieces(child.shape, up, toPose(child.position, child.rotation)));
  }
}

export function convexPieces(shape: Shape, up: UpAxis, pose: Pose): Reach[] {
  return ownPieces(shape, up).map((piece) => placed(piece, pose));
}

/** All that a shape passes through as it is moved from one offset to another. */
export function swept(reach: Reach, from: Vec, to: Vec): Reach {
  const path = ofPoints([from, to]);
  return (x, y, z) => reach(x, y, z) + path(x, y, z);
}

/** Along a vector from the second shape to the first, in lengths of that vector. */
export function gapAlong(first: Reach, second: Reach, x: number, y: number, z: number): number {
  return -first(-x, -y, -z) - second(x, y, z);
}

/** The greatest value from -1 to 1 of a concave function. */
function peakOf(value: (at: number) => number, isDone: () => boolean): number {
  let [low, high] = [-1, 1];
  let left = value(high - GOLDEN_SHARE * 2);
  let right = value(low + GOLDEN_SHARE * 2);
  for (let round = 0; round < SEARCH_ROUNDS && !isDone(); round++) {
    if (left > right) {
      high = low + GOLDEN_SHARE * (high - low);
      right = left;
      left = value(high - GOLDEN_SHARE * (high - low));
    } else {
      low = high - GOLDEN_SHARE * (high - low);
      left = right;
      right = value(low + GOLDEN_SHARE * (high - low));
    }
  }
  return Math.max(left, right);
}

/**
 * Whether a direction is found along which the gap is over `least`. On each face of a cube of directions the gap is
 * concave, so the search finds its peak. Its directions are up to √3 long, so it can miss a gap that is within that
 * factor of `least`.
 */
export function hasGapOver(first: Reach, second: Reach, least: number): boolean {
  let isFound = false;
  const isDone = () => isFound;
  const gapOn = (face: number, u: number, v: number): number => {
    const side = face & 1 ? 1 : -1;
    const x = face < 2 ? side : u;
    const y = face < 2 ? u : face < 4 ? side : v;
    const gap = gapAlong(first, second, x, y, face < 4 ? v : side);
    isFound ||= gap > least * norm(1, u, v);
    return gap;
  };
  const faces = [0, 1, 2, 3, 4, 5].sort((a, b) => gapOn(b, 0, 0) - gapOn(a, 0, 0));
  for (const face of faces) if (!isFound) peakOf((u) => peakOf((v) => gapOn(face, u, v), isDone), isDone);
  return isFound;
}
