import { element } from '../base/storage';
import { clamp, ONE, ratio, roundProduct, scale } from '../math/fixed';
import { Vector } from '../math/vector';
import { Excess } from './excess';
import { Shape, ShapeKind } from './shape';
import { Triangle } from './triangle';

const radial = Vector.scratch();
const ownPoint = Vector.scratch();
const ownAxis = Vector.scratch();

/** Fills `excess` for a convex shape. A sphere and a capsule answer for their centre and their axis. */
export function measureSolid(excess: Excess, shape: Shape, point: Vector, axis: Vector): void {
  if (shape.kind === ShapeKind.Box) measureBox(excess, shape.size, point, axis);
  else if (shape.kind === ShapeKind.Cylinder) measureCylinder(excess, shape, point, axis);
  else if (shape.kind === ShapeKind.Hull) measureHull(excess, shape, point, axis);
  else measureAxis(excess, shape.sizeZ, point, axis);
}

function beyond(value: i64, half: i64): i64 {
  return value - clamp(value, -half, half);
}

function measureBox(excess: Excess, half: Vector, point: Vector, axis: Vector): void {
  const x = beyond(point.x, half.x);
  const y = beyond(point.y, half.y);
  const z = beyond(point.z, half.z);
  excess.set(x, y, z);
  excess.slope = roundProduct((x ? axis.x * axis.x : 0) + (y ? axis.y * axis.y : 0) + (z ? axis.z * axis.z : 0));
  excess.isFace = <i32>(x !== 0) + <i32>(y !== 0) + <i32>(z !== 0) === 1;
}

function measureAxis(excess: Excess, halfHeight: i64, point: Vector, axis: Vector): void {
  excess.set(point.x, point.y, beyond(point.z, halfHeight));
  excess.slope = abs(point.z) < halfHeight ? ONE - roundProduct(axis.z * axis.z) : ONE;
  excess.isFace = false;
}

function measureCylinder(excess: Excess, shape: Shape, point: Vector, axis: Vector): void {
  radial.set(point.x, point.y, 0);
  const distance = radial.setDirection(radial);
  const outside = max<i64>(distance - shape.sizeX, 0);
  excess.set(scale(outside, radial.x), scale(outside, radial.y), beyond(point.z, shape.sizeZ));
  excess.isFace = outside === 0;
  excess.slope = excess.z ? roundProduct(axis.z * axis.z) : 0;
  if (outside === 0) return;
  const outward = axis.along(radial);
  const around = roundProduct(axis.y * radial.x - axis.x * radial.y);
  excess.slope += roundProduct(outward * outward + roundProduct(around * around) * ratio(outside, distance));
}

/** From outside, the nearest point lies on a triangle that faces the point. */
function measureHull(excess: Excess, shape: Shape, point: Vector, axis: Vector): void {
  let nearest: Triangle | null = null;
  let least = i64.MAX_VALUE;
  let isOutside = false;
  // Triangles of one face disagree by this much about which side a point is on.
  const rounding = (shape.reach >> 28) + 4;
  for (let index = 0; index < shape.itemCount; index++) {
    const triangle = element<Triangle>(shape.items, index);
    const height = triangle.heightOf(point);
    if (height <= -rounding) continue;
    triangle.pointToOwnSpace(ownPoint, point);
    triangle.measurePoint(excess, ownPoint, axis);
    // Right under a face is inside, whatever the others say.
    isOutside = height > 0 || (isOutside && !excess.isFace);
    // A corner that ties with one of its edges, within the rounding at this size, has the wrong normal.
    const doubt = excess.isCorner ? min<i64>(excess.span(), ONE) * ((triangle.base >> 26) + 8) : 0;
    const square = excess.squaredLength() + doubt;
    if (square < least || excess.isFace) {
      least = square;
      nearest = triangle;
      if (excess.isFace) break;
    }
  }
  if (!nearest || !isOutside) {
    excess.clear();
    excess.slope = 0;
    excess.isFace = false;
    return;
  }
  nearest.pointToOwnSpace(ownPoint, point);
  nearest.directionToOwnSpace(ownAxis, axis);
  nearest.measurePoint(excess, ownPoint, ownAxis);
  nearest.fromOwnSpace(excess);
}
