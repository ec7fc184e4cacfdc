import {
  heightOver,
  type PointDistance,
  type SegmentDistance,
  segmentToConvex,
  type Triangle,
  triangleDistance,
  triangleNormal,
} from './distances.js';
import { dot, length, normalize, scale, subtract, type Vec } from './vectors.js';

/** Metres. A point this close to a plane is on it; float64 rounding is far smaller. */
const ON_PLANE = 1e-9;
/** Square metres. Three points that span less are in a line. */
const LEAST_AREA = 1e-12;

interface Face {
  corner: Vec;
  outward: Vec;
  distance: SegmentDistance;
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
            faces.push({ corner: triangle[0], outward, distance: triangleDistance(triangle) });
          }
        }
      }
    }
  }
  return faces;
}

/** The signed distance from a segment to the convex hull of the points. */
export function hullDistance(points: readonly Vec[]): SegmentDistance {
  const faces = findFaces(points);
  // Inside the hull this is the signed distance; outside it is only a lower bound.
  const highest: PointDistance = (x, y, z) => {
    const point: Vec = [x, y, z];
    let most = -Infinity;
    for (const { corner, outward } of faces) most = Math.max(most, heightOver(point, corner, outward));
    return most;
  };
  return (segment, reach = Infinity) => {
    const [p, q] = segment;
    let least = -Infinity;
    for (const { corner, outward } of faces) {
      least = Math.max(least, Math.min(heightOver(p, corner, outward), heightOver(q, corner, outward)));
      if (least >= reach) return reach;
    }
    let nearest = reach;
    for (const { corner, outward, distance } of faces) {
      const isFacing = Math.max(heightOver(p, corner, outward), heightOver(q, corner, outward)) > -ON_PLANE;
      if (isFacing) nearest = Math.min(nearest, distance(segment, nearest));
    }
    const isOutside = least > 0 || (nearest > ON_PLANE && highest(...p) > 0 && highest(...q) > 0);
    return isOutside ? nearest : segmentToConvex(segment, highest);
  };
}
