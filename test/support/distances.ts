// Distances in float64, by the plainest method that is exact. Signed ones are negative inside.
import { addScaled, clamp, cross, distance, dot, length, mix, norm, normalize, subtract, type Vec } from './vectors.js';

export type Segment = readonly [Vec, Vec];
export type Triangle = readonly [Vec, Vec, Vec];

/** Each round keeps 0.618 of the axis, so 40 leave a few nanometres of a character's. */
const SEARCH_ROUNDS = 40;
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;
/** A share of the axis: far enough from an end to show the slope there above rounding, and too near to hide a dip. */
const NEAR_END = 1e-7;
/** A triangle narrower than this share of its length has no normal to trust far from an edge. */
const SLIVER_SHARE = 1e-3;

/** Takes coordinates, so that a search makes no garbage. */
export type PointDistance = (x: number, y: number, z: number) => number;
/** The least signed distance of any point of the segment. Past `reach` it may be anything that is past `reach`. */
export type SegmentDistance = (segment: Segment, reach?: number) => number;

function nearestOnSegment(point: Vec, start: Vec, end: Vec): Vec {
  const along = subtract(end, start);
  const squared = dot(along, along);
  const share = squared === 0 ? 0 : clamp(dot(subtract(point, start), along) / squared, 0, 1);
  return addScaled(start, along, share);
}

/** From a point to the segment that goes from the origin to another point. */
function squaredToSpan(x: number, y: number, z: number, alongX: number, alongY: number, alongZ: number): number {
  const ahead = x * alongX + y * alongY + z * alongZ;
  const squared = alongX * alongX + alongY * alongY + alongZ * alongZ;
  const share = ahead <= 0 ? 0 : ahead >= squared ? 1 : ahead / squared;
  const offX = x - share * alongX;
  const offY = y - share * alongY;
  const offZ = z - share * alongZ;
  return offX * offX + offY * offY + offZ * offZ;
}

export function pointToSegment(point: Vec, start: Vec, end: Vec): number {
  const [offset, along] = [subtract(point, start), subtract(end, start)];
  return Math.sqrt(squaredToSpan(offset[0], offset[1], offset[2], along[0], along[1], along[2]));
}

/** From how far a point lies outside each of three pairs of faces. */
function beyondFaces(x: number, y: number, z: number): number {
  return norm(Math.max(x, 0), Math.max(y, 0), Math.max(z, 0)) + Math.min(Math.max(x, y, z), 0);
}

export function boxDistance(half: Vec): PointDistance {
  return (x, y, z) => beyondFaces(Math.abs(x) - half[0], Math.abs(y) - half[1], Math.abs(z) - half[2]);
}

export function cylinderDistance(axis: Vec, radius: number, half_height: number): PointDistance {
  return (x, y, z) => {
    const height = x * axis[0] + y * axis[1] + z * axis[2];
    const side = norm(x - height * axis[0], y - height * axis[1], z - height * axis[2]) - radius;
    return beyondFaces(side, Math.abs(height) - half_height, -Infinity);
  };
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

/**
 * The closest pair has an end in it, or else lies on the common perpendicular. `u` is along the first segment, `v` along
 * the second, and `w` from the second's start to the first's. They are written out, so as to make no garbage.
 */
export function segmentToSegment(p: Vec, q: Vec, a: Vec, b: Vec): number {
  const ux = q[0] - p[0];
  const uy = q[1] - p[1];
  const uz = q[2] - p[2];
  const vx = b[0] - a[0];
  const vy = b[1] - a[1];
  const vz = b[2] - a[2];
  const wx = p[0] - a[0];
  const wy = p[1] - a[1];
  const wz = p[2] - a[2];
  const normalX = uy * vz - uz * vy;
  const normalY = uz * vx - ux * vz;
  const normalZ = ux * vy - uy * vx;
  const squared = normalX * normalX + normalY * normalY + normalZ * normalZ;
  const ahead = (vy * wz - vz * wy) * normalX + (vz * wx - vx * wz) * normalY + (vx * wy - vy * wx) * normalZ;
  const share = ahead > 0 && ahead < squared ? ahead / squared : 0;
  return Math.sqrt(
    Math.min(
      squaredToSpan(wx, wy, wz, vx, vy, vz),
      squaredToSpan(wx + ux, wy + uy, wz + uz, vx, vy, vz),
      squaredToSpan(-wx, -wy, -wz, ux, uy, uz),
      squaredToSpan(vx - wx, vy - wy, vz - wz, ux, uy, uz),
      squaredToSpan(wx + share * ux, wy + share * uy, wz + share * uz, vx, vy, vz),
    ),
  );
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

/** How far a point lies from `origin` along a unit normal. */
export function heightOver(point: Vec, origin: Vec, normal: Vec): number {
  return (point[0] - origin[0]) * normal[0] + (point[1] - origin[1]) * normal[1] + (point[2] - origin[2]) * normal[2];
}

/** `segmentToTriangle`, which most segments are spared by where they lie to the triangle's plane and its sides. */
export function triangleDistance(triangle: Triangle): SegmentDistance {
  const edges = triangle.map((corner, index) => subtract(triangle[(index + 1) % 3], corner));
  const longest = Math.max(...edges.map(length));
  const isSliver = length(triangleNormal(triangle)) < SLIVER_SHARE * longest * longest;
  if (isSliver) return (segment) => segmentToTriangle(segment, triangle);
  const normal = normalize(triangleNormal(triangle));
  const sides = edges.map((edge) => normalize(cross(edge, normal)));
  return (segment, reach = Infinity) => {
    const first = heightOver(segment[0], triangle[0], normal);
    const second = heightOver(segment[1], triangle[0], normal);
    const height = first * second > 0 ? Math.min(Math.abs(first), Math.abs(second)) : 0;
    const nearer = segment[Math.abs(first) < Math.abs(second) ? 0 : 1];
    let isOver = height > 0;
    for (let side = 0; side < 3; side++) {
      const beside = Math.min(
        heightOver(segment[0], triangle[side], sides[side]),
        heightOver(segment[1], triangle[side], sides[side]),
      );
      if (norm(height, Math.max(beside, 0), 0) >= reach) return reach;
      isOver &&= heightOver(nearer, triangle[side], sides[side]) <= 0;
    }
    return isOver ? height : segmentToTriangle(segment, triangle);
  };
}

function distanceAt(p: Vec, q: Vec, share: number, measure: PointDistance): number {
  return measure(p[0] + (q[0] - p[0]) * share, p[1] + (q[1] - p[1]) * share, p[2] + (q[2] - p[2]) * share);
}

/** The signed distance to a convex solid is convex along a line, so a golden-section search finds its least. */
export function segmentToConvex([p, q]: Segment, measure: PointDistance, reach = Infinity): number {
  const first = distanceAt(p, q, 0, measure);
  if (distanceAt(p, q, NEAR_END, measure) >= first) return first;
  const last = distanceAt(p, q, 1, measure);
  if (distanceAt(p, q, 1 - NEAR_END, measure) >= last) return last;
  const span = distance(p, q);
  let low = 0;
  let high = 1;
  let left = distanceAt(p, q, 1 - GOLDEN_SHARE, measure);
  let right = distanceAt(p, q, GOLDEN_SHARE, measure);
  // A distance falls no faster than the point moves.
  for (let round = 0; round < SEARCH_ROUNDS && left - (high - low) * span < reach; round++) {
    if (left < right) {
      high = low + GOLDEN_SHARE * (high - low);
      right = left;
      left = distanceAt(p, q, high - GOLDEN_SHARE * (high - low), measure);
    } else {
      low = high - GOLDEN_SHARE * (high - low);
      left = right;
      right = distanceAt(p, q, low + GOLDEN_SHARE * (high - low), measure);
    }
  }
  return Math.min(left, right);
}
