import { type Segment, segment_to_convex, segment_to_triangle, type Triangle, triangle_normal } from './distances.js';
import { dot, length, normalize, scale, subtract, type Vec } from './vectors.js';

/** Metres. A point this close to a plane is on it; float64 rounding is far smaller. */
const ON_PLANE = 1e-9;
/** Square metres. Three points that span less are in a line. */
const LEAST_AREA = 1e-12;

interface Face {
  triangle: Triangle;
  outward: Vec;
}

export function has_area(triangle: Triangle): boolean {
  return length(triangle_normal(triangle)) / 2 > LEAST_AREA;
}

/** Every triple with all other points on one side. Faces may overlap, which changes no distance. */
function find_faces(points: readonly Vec[]): Face[] {
  const faces: Face[] = [];
  for (let first = 0; first < points.length; first++) {
    for (let second = first + 1; second < points.length; second++) {
      for (let third = second + 1; third < points.length; third++) {
        const triangle: Triangle = [points[first], points[second], points[third]];
        if (!has_area(triangle)) continue;
        const normal = normalize(triangle_normal(triangle));
        for (const outward of [normal, scale(normal, -1)]) {
          if (points.every((point) => dot(subtract(point, triangle[0]), outward) <= ON_PLANE)) {
            faces.push({ triangle, outward });
          }
        }
      }
    }
  }
  return faces;
}

/** The signed distance from a segment to the convex hull of the points. */
export function hull_distance(points: readonly Vec[]): (segment: Segment) => number {
  const faces = find_faces(points);
  const height = (point: Vec, face: Face) => dot(subtract(point, face.triangle[0]), face.outward);
  // Inside the hull this is the signed distance; outside it is only a lower bound.
  const highest = (point: Vec) => faces.reduce((most, face) => Math.max(most, height(point, face)), -Infinity);
  return (segment) => {
    let nearest = Infinity;
    for (const face of faces) {
      const is_facing = height(segment[0], face) > 0 || height(segment[1], face) > 0;
      if (is_facing) nearest = Math.min(nearest, segment_to_triangle(segment, face.triangle));
    }
    const is_outside = nearest > ON_PLANE && highest(segment[0]) > 0 && highest(segment[1]) > 0;
    return is_outside ? nearest : segment_to_convex(segment, highest);
  };
}
