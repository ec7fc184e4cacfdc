// Distances in float64, by the plainest method that is exact. Signed ones are negative inside.
import { addScaled, clamp, cross, distance, dot, length, mix, subtract, type Vec } from './vectors.js';

export type Segment = readonly [Vec, Vec];
export type Triangle = readonly [Vec, Vec, Vec];

/** Each round keeps 0.618 of the axis, so 40 leave a few nanometres of a character's. */
const SEARCH_ROUNDS = 40;
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;

function nearestOnSegment(point: Vec, start: Vec, end: Vec): Vec {
  const along = subtract(end, start);
  const squared = dot(along, along);
  const share = squared === 0 ? 0 : clamp(dot(subtract(point, start), along) / squared, 0, 1);
  return addScaled(start, along, share);
}

export function pointToSegment(point: Vec, start: Vec, end: Vec): number {
  return distance(point, nearestOnSegment(point, start, end));
}

export function pointToBox(point: Vec, half_extents: Vec): number {
  const x = Math.abs(point[0]) - half_extents[0];
  const y = Math.abs(point[1]) - half_extents[1];
  const z = Math.abs(point[2]) - half_extents[2];
  return length([Math.max(x, 0), Math.max(y, 0), Math.max(z, 0)]) + Math.min(Math.max(x, y, z), 0);
}

export function pointToCylinder(point: Vec, axis: Vec, radius: number, half_height: number): number {
  const side = length(cross(point, axis)) - radius;
  const end = Math.abs(dot(point, axis)) - half_height;
  return length([Math.max(side, 0), Math.max(end, 0), 0]) + Math.min(Math.max(side, end), 0);
}

export function triangleNormal([a, b, c]: Triangle): Vec {
  return cross(subtract(b, a), subtract(c, a));
}

function isOverFace(point: Vec, [a, b, c]: Triangle, normal: Vec): boolean {
  return (
    dot(cross(subtract(b, a), subtract(point, a)), normal) >= 0 &&
    dot(cross(subtract(c, b), subtract(point, b)), normal) >= 0 &&
    dot(cross(subtract(a, c), subtract(point, c)), normal) >= 0
  );
}

/** The closest pair has an end in it, or else lies on the common perpendicular. */
export function segmentToSegment(p: Vec, q: Vec, a: Vec, b: Vec): number {
  const first = subtract(q, p);
  const second = subtract(b, a);
  const normal = cross(first, second);
  const squared = dot(normal, normal);
  const ends = Math.min(
    pointToSegment(p, a, b),
    pointToSegment(q, a, b),
    pointToSegment(a, p, q),
    pointToSegment(b, p, q),
  );
  if (squared === 0) return ends;
  const share = dot(cross(subtract(a, p), second), normal) / squared;
  return Math.min(ends, pointToSegment(addScaled(p, first, clamp(share, 0, 1)), a, b));
}

/** The segment pierces the face, or an end is closest to the face, or an edge is closest. */
export function segmentToTriangle([p, q]: Segment, triangle: Triangle): number {
  const [a, b, c] = triangle;
  const normal = triangleNormal(triangle);
  // A sliver's normal is inexact, so heights are taken from a point of the triangle that is close by.
  const edgePoints = [nearestOnSegment(p, a, b), nearestOnSegment(p, b, c)];
  const near = edgePoints[distance(p, edgePoints[0]) < distance(p, edgePoints[1]) ? 0 : 1];
  const pHeight = dot(subtract(p, near), normal) / length(normal);
  const qHeight = dot(subtract(q, near), normal) / length(normal);
  if (pHeight * qHeight < 0 && isOverFace(mix(p, q, pHeight / (pHeight - qHeight)), triangle, normal)) return 0;
  return Math.min(
    isOverFace(p, triangle, normal) ? Math.abs(pHeight) : Infinity,
    isOverFace(q, triangle, normal) ? Math.abs(qHeight) : Infinity,
    segmentToSegment(p, q, a, b),
    segmentToSegment(p, q, b, c),
    segmentToSegment(p, q, c, a),
  );
}

/** The signed distance to a convex solid is convex along a line, so a golden-section search finds its least. */
export function segmentToConvex([p, q]: Segment, signedDistance: (point: Vec) => number): number {
  let low = 0;
  let high = 1;
  let left = signedDistance(mix(p, q, 1 - GOLDEN_SHARE));
  let right = signedDistance(mix(p, q, GOLDEN_SHARE));
  for (let round = 0; round < SEARCH_ROUNDS; round++) {
    if (left < right) {
      high = low + GOLDEN_SHARE * (high - low);
      right = left;
      left = signedDistance(mix(p, q, high - GOLDEN_SHARE * (high - low)));
    } else {
      low = high - GOLDEN_SHARE * (high - low);
      left = right;
      right = signedDistance(mix(p, q, low + GOLDEN_SHARE * (high - low)));
    }
  }
  return Math.min(left, right);
}
