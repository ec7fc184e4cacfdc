import { type Pose, rotate, toWorld } from './poses.js';
import { addScaled, mix, norm, type Vec } from './vectors.js';

export interface Bounds {
  low: Vec;
  high: Vec;
}

export function boundsOf(points: readonly Vec[]): Bounds {
  const low: [number, number, number] = [Infinity, Infinity, Infinity];
  const high: [number, number, number] = [-Infinity, -Infinity, -Infinity];
  for (const point of points) {
    for (let axis = 0; axis < 3; axis++) {
      low[axis] = Math.min(low[axis], point[axis]);
      high[axis] = Math.max(high[axis], point[axis]);
    }
  }
  return { low, high };
}

export function cornersOf({ low, high }: Bounds): Vec[] {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => [
    (bits & 1 ? high : low)[0],
    (bits & 2 ? high : low)[1],
    (bits & 4 ? high : low)[2],
  ]);
}

/** The bounds, in the world, of bounds that have a pose. */
export function placeBounds({ low, high }: Bounds, pose: Pose): Bounds {
  const middle = toWorld(pose, mix(low, high, 0.5));
  const x = rotate(pose.rotation, [high[0] - low[0], 0, 0]);
  const y = rotate(pose.rotation, [0, high[1] - low[1], 0]);
  const z = rotate(pose.rotation, [0, 0, high[2] - low[2]]);
  const size: Vec = [
    Math.abs(x[0]) + Math.abs(y[0]) + Math.abs(z[0]),
    Math.abs(x[1]) + Math.abs(y[1]) + Math.abs(z[1]),
    Math.abs(x[2]) + Math.abs(y[2]) + Math.abs(z[2]),
  ];
  return { low: addScaled(middle, size, -0.5), high: addScaled(middle, size, 0.5) };
}

/** From the bounds to those of a segment. */
export function boundsDistance({ low, high }: Bounds, p: Vec, q: Vec): number {
  return norm(
    Math.max(low[0] - Math.max(p[0], q[0]), Math.min(p[0], q[0]) - high[0], 0),
    Math.max(low[1] - Math.max(p[1], q[1]), Math.min(p[1], q[1]) - high[1], 0),
    Math.max(low[2] - Math.max(p[2], q[2]), Math.min(p[2], q[2]) - high[2], 0),
  );
}
