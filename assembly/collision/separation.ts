import { element } from '../base/storage';
import { ONE, scale } from '../math/fixed';
import { UP, Vector } from '../math/vector';
import { Nearest } from './nearest';
import { Shape, ShapeKind } from './shape';
import { Triangle } from './triangle';

// A segment that reaches into a piece has no nearest points. Each routine here tries a few planes that
// have the whole piece behind them, and keeps the one that the segment can get in front of soonest.

const candidate = Vector.scratch();

/** `startDistance` is that of the segment's start in front of a plane whose normal is `candidate`. */
function offer(out: Nearest, startDistance: i64, axis: Vector, length: i64): void {
  const rise = scale(length, axis.along(candidate));
  const distance = startDistance + min<i64>(rise, 0);
  if (distance <= out.distance) return;
  out.normal.copy(candidate);
  out.distance = distance;
  out.height = rise < 0 ? length : 0;
}

/** Both sides of a slab about the origin, across `candidate`. The side the axis points to wins a tie. */
function offerSlab(out: Nearest, half: i64, start: Vector, axis: Vector, length: i64): void {
  if (axis.along(candidate) < 0) candidate.setMultiple(candidate, -1);
  offer(out, start.along(candidate) - half, axis, length);
  candidate.setMultiple(candidate, -1);
  offer(out, start.along(candidate) - half, axis, length);
}

/** In the triangle's own space. */
export function separateFromTriangle(out: Nearest, start: Vector, axis: Vector, length: i64): void {
  out.distance = i64.MIN_VALUE;
  candidate.copy(UP);
  offerSlab(out, 0, start, axis, length);
}

export function separateFromSolid(out: Nearest, shape: Shape, start: Vector, axis: Vector, length: i64): void {
  out.distance = i64.MIN_VALUE;
  if (shape.kind === ShapeKind.Hull) {
    for (let index = 0; index < shape.itemCount; index++) {
      const triangle = element<Triangle>(shape.items, index);
      candidate.set(triangle.normalX, triangle.normalY, triangle.normalZ);
      offer(out, triangle.heightOf(start), axis, length);
    }
    return;
  }
  candidate.copy(UP);
  offerSlab(out, shape.highZ, start, axis, length);
  if (shape.kind === ShapeKind.Box) {
    candidate.set(ONE, 0, 0);
    offerSlab(out, shape.sizeX, start, axis, length);
    candidate.set(0, ONE, 0);
    offerSlab(out, shape.sizeY, start, axis, length);
    return;
  }
  candidate.set(start.x, start.y, 0);
  if (candidate.setDirection(candidate) !== 0) offerSlab(out, shape.sizeX, start, axis, length);
  candidate.setCross(UP, axis);
  if (candidate.setDirection(candidate) === 0) candidate.x = ONE;
  offerSlab(out, shape.sizeX, start, axis, length);
}
