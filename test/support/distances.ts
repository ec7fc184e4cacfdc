// Distances in float64, by the plainest method that is exact. Signed ones are negative inside.
import { add_scaled, clamp, cross, distance, dot, length, mix, subtract, type Vec } from './vectors.js';

export type Segment = readonly [Vec, Vec];
export type Triangle = readonly [Vec, Vec, Vec];

/** Each round keeps 0.618 of the axis, so 40 leave a few nanometres of a character's. */
const SEARCH_ROUNDS = 40;
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;

function nearest_on_segment(point: Vec, start: Vec, end: Vec): Vec {
  const along = subtract(end, start);
  const squared = dot(along, along);
  const share = squared === 0 ? 0 : clamp(dot(subtract(point, start), along) / squared, 0, 1);
  return add_scaled(start, along, share);
}

export function point_to_segment(point: Vec, start: Vec, end: Vec): number {
  return distance(point, nearest_on_segment(point, start, end));
}

export function point_to_box(point: Vec, half_extents: Vec): number {
  const x = Math.abs(point[0]) - half_extents[0];
  const y = Math.abs(point[1]) - half_extents[1];
  const z = Math.abs(point[2]) - half_extents[2];
  return length([Math.max(x, 0), Math.max(y, 0), Math.max(z, 0)]) + Math.min(Math.max(x, y, z), 0);
}

export function point_to_cylinder(point: Vec, axis: Vec, radius: number, half_height: number): number {
  const side = length(cross(point, axis)) - radius;
  const end = Math.abs(dot(point, axis)) - half_height;
  return length([Math.max(side, 0), Math.max(end, 0), 0]) + Math.min(Math.max(side, end), 0);
}

export function triangle_normal([a, b, c]: Triangle): Vec {
  return cross(subtract(b, a), subtract(c, a));
}

function is_over_face(point: Vec, [a, b, c]: Triangle, normal: Vec): boolean {
  return (
    dot(cross(subtract(b, a), subtract(point, a)), normal) >= 0 &&
    dot(cross(subtract(c, b), subtract(point, b)), normal) >= 0 &&
    dot(cross(subtract(a, c), subtract(point, c)), normal) >= 0
  );
}

/** The closest pair has an end in it, or else lies on the common perpendicular. */
export function segment_to_segment(p: Vec, q: Vec, a: Vec, b: Vec): number {
  const first = subtract(q, p);
  const second = subtract(b, a);
  const normal = cross(first, second);
  const squared = dot(normal, normal);
  const ends = Math.min(
    point_to_segment(p, a, b),
    point_to_segment(q, a, b),
    point_to_segment(a, p, q),
    point_to_segment(b, p, q),
  );
  if (squared === 0) return ends;
  const share = dot(cross(subtract(a, p), second), normal) / squared;
  return Math.min(ends, point_to_segment(add_scaled(p, first, clamp(share, 0, 1)), a, b));
}

/** The segment pierces the face, or an end is closest to the face, or an edge is closest. */
export function segment_to_triangle([p, q]: Segment, triangle: Triangle): number {
  const [a, b, c] = triangle;
  const normal = triangle_normal(triangle);
  // A sliver's normal is inexact, so heights are taken from a point of the triangle that is close by.
  const edge_points = [nearest_on_segment(p, a, b), nearest_on_segment(p, b, c)];
  const near = edge_points[distance(p, edge_points[0]) < distance(p, edge_points[1]) ? 0 : 1];
  const p_height = dot(subtract(p, near), normal) / length(normal);
  const q_height = dot(subtract(q, near), normal) / length(normal);
  if (p_height * q_height < 0 && is_over_face(mix(p, q, p_height / (p_height - q_height)), triangle, normal)) return 0;
  return Math.min(
    is_over_face(p, triangle, normal) ? Math.abs(p_height) : Infinity,
    is_over_face(q, triangle, normal) ? Math.abs(q_height) : Infinity,
    segment_to_segment(p, q, a, b),
    segment_to_segment(p, q, b, c),
    segment_to_segment(p, q, c, a),
  );
}

/** The signed distance to a convex solid is convex along a line, so a golden-section search finds its least. */
export function segment_to_convex([p, q]: Segment, signed_distance: (point: Vec) => number): number {
  let low = 0;
  let high = 1;
  let left = signed_distance(mix(p, q, 1 - GOLDEN_SHARE));
  let right = signed_distance(mix(p, q, GOLDEN_SHARE));
  for (let round = 0; round < SEARCH_ROUNDS; round++) {
    if (left < right) {
      high = low + GOLDEN_SHARE * (high - low);
      right = left;
      left = signed_distance(mix(p, q, high - GOLDEN_SHARE * (high - low)));
    } else {
      low = high - GOLDEN_SHARE * (high - low);
      left = right;
      right = signed_distance(mix(p, q, low + GOLDEN_SHARE * (high - low)));
    }
  }
  return Math.min(left, right);
}
