import earcut, { deviation } from 'earcut';

/** The share by which the triangles' area may miss the face's. Rounding gives far less; crossed edges give more. */
const AREA_SLACK = 1e-6;

/** The face as seen along the axis that it most nearly faces, mirrored if need be so that it runs anticlockwise. */
function flatten(vertices: ArrayLike<number>, corners: ArrayLike<number>): number[] {
  // From the first corner, so that a small face far from the origin keeps its digits.
  const at = (corner: number, axis: number): number =>
    vertices[3 * corners[corner % corners.length] + (axis % 3)] - vertices[3 * corners[0] + (axis % 3)];
  const areas = [0, 0, 0];
  for (let corner = 1; corner < corners.length - 1; corner++) {
    for (let axis = 0; axis < 3; axis++)
      areas[axis] += at(corner, axis + 1) * at(corner + 1, axis + 2) - at(corner, axis + 2) * at(corner + 1, axis + 1);
  }
  const sizes = areas.map(Math.abs);
  const facing = sizes.indexOf(Math.max(...sizes));
  const flat: number[] = [];
  for (let corner = 0; corner < corners.length; corner++)
    flat.push(at(corner, facing + 1), at(corner, facing + 2) * (areas[facing] < 0 ? -1 : 1));
  return flat;
}

/** Twice the area of a triangle of the flattened face: negative if it runs clockwise. */
function turnOf(flat: readonly number[], a: number, b: number, c: number): number {
  const [x, y] = [flat[2 * a], flat[2 * a + 1]];
  return (flat[2 * b] - x) * (flat[2 * c + 1] - y) - (flat[2 * b + 1] - y) * (flat[2 * c] - x);
}

/** Triangles that cover a face and run the way it does, as places in `corners`. */
export function triangulate(vertices: ArrayLike<number>, corners: ArrayLike<number>): number[] {
  if (corners.length === 3) return [0, 1, 2];
  const flat = flatten(vertices, corners);
  const fan: number[] = [];
  let isFanSound = true;
  for (let corner = 1; corner < corners.length - 1; corner++) {
    fan.push(0, corner, corner + 1);
    isFanSound &&= turnOf(flat, 0, corner, corner + 1) >= 0;
  }
  // Viewers draw a fan, so a face that is not flat then has the fold that its author saw.
  if (isFanSound) return fan;
  // Its version is pinned: other triangles would make an old level another world.
  const triangles = earcut(flat);
  // A face whose edges cross has no one inside. A fan leaves no hole in it.
  if (deviation(flat, null, 2, triangles) > AREA_SLACK) return fan;
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = triangles.slice(at, at + 3);
    if (turnOf(flat, a, b, c) < 0) triangles.splice(at, 3, a, c, b);
  }
  return triangles;
}
