import { length, type Vec } from './vectors.js';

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

export function boundsDistance(a: Bounds, b: Bounds): number {
  return length([
    Math.max(a.low[0] - b.high[0], b.low[0] - a.high[0], 0),
    Math.max(a.low[1] - b.high[1], b.low[1] - a.high[1], 0),
    Math.max(a.low[2] - b.high[2], b.low[2] - a.high[2], 0),
  ]);
}
