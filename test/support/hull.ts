import { type Segment, segmentToConvex, segmentToTriangle, type Triangle, triangleNormal } from './distances.js';
import { dot, length, normalize, scale, subtract, type Vec } from './vectors.js';

/** Metres. A point this close to a plane is on it; float64 rounding is far smaller. */
const ON_PLANE = 1e-9;
/** Square metres. Three points that span less are in a line. */
const LEAST_AREA = 1e-12;

interface Face {
  triangle: Triangle;
  outward: Vec;
}

export function hasArea(triangle: Triangle): boolean {
  return length(triangleNormal(triangle)) / 2 > LEAST_AREA;
}

/** Every triple with all other points on one side. Faces may overlap, which changes no distance. */
function findFaces(points: readonly Vec[]): Face[] {
  const faces: Face[] = [];
  for (let first = 0; first < points.length; first++) {
    for (let second = first + 1; second < points.length; second++) {
      for (let third = second + 1; third < points.length; third++) {
        const triangle: Triangle = [points[first], points[second], points[third]];
        if (!hasArea(triangle)) continue;
        const normal = normalize(triangleNormal(triangle));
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
export function hullDistance(points: readonly Vec[]): (segment: Segment) => number {
  const faces = findFaces(points);
  const height = (point: Vec, face: Face) => dot(subtract(point, face.triangle[0]), face.outward);
  // Inside the hull this is the signed distance; outside it is only a lower bound.
  const highest = (point: Vec) => faces.reduce((most, face) => Math.max(most, height(point, face)), -Infinity);
  return (segment) => {
    let nearest = Infinity;
    for (const face of faces) {
      const isFacing = height(segment[0], face) > 0 || height(segment[1], face) > 0;
      if (isFacing) nearest = Math.min(nearest, segmentToTriangle(segment, face.triangle));
    }
    const isOutside = nearest > ON_PLANE && highest(segment[0]) > 0 && highest(segment[1]) > 0;
    return isOutside ? nearest : segmentToConvex(segment, highest);
  };
}
