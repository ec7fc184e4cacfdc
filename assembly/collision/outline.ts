import { copyRecord, element } from '../base/storage';
import { areOpposed, setCrossBearing } from '../math/bearing';
import { ONE, roundProduct, scale } from '../math/fixed';
import { Vector } from '../math/vector';
import { ManifoldPoint, PointList } from './manifold';
import { Piece } from './piece-pair';
import { ShapeKind } from './shape';
import { Triangle } from './triangle';

/** A face of a hull that has more corners is thinned out. */
export const MAX_OUTLINE_POINTS: i32 = 64;
/** A cylinder shows its cap to a direction within 45° of its axis, and else a line along its side. */
const CAP_COSINE: i64 = 759250125;
/** A cap that tilts by less than this, a quarter of a degree, lies flat, and has no lowest point. */
const FLAT_CAP_SINE: i64 = ONE >> 8;
/** Of a sixteenth of a turn. */
const SIXTEENTH_COSINE: i64 = 992008095;
/** A hull's face loses a whole unit of alignment for passing this many bits less than the hull's size from the witness. */
const WITNESS_BITS: i64 = 6;

/**
 * The feature of a piece's core that faces a direction: a point, a segment or a convex polygon. Each corner's id says
 * which of the piece's it is. It starts with the outward normal of a polygon, and its points follow it.
 */
@unmanaged
export class Outline extends Vector {
  /** 1 if the corners run counter-clockwise about the normal, and else -1. */
  winding: i64;

  @inline static reserve(): Outline {
    const bytes = offsetof<Outline>() + offsetof<PointList>() + MAX_OUTLINE_POINTS * offsetof<ManifoldPoint>();
    return changetype<Outline>(memory.data(<i32>bytes, 8));
  }

  @inline get normal(): Vector {
    return this;
  }

  @inline get points(): PointList {
    return changetype<PointList>(changetype<usize>(this) + offsetof<Outline>());
  }
}

const point = Vector.scratch();
const radial = Vector.scratch();
const lowest = Vector.scratch();
const step = Vector.scratch();
const edge = Vector.scratch();
const held = changetype<ManifoldPoint>(memory.data(offsetof<ManifoldPoint>(), 8));

/** A corner's id has a bit for each axis on whose positive side it is. */
function outlineBox(out: Outline, box: Piece, direction: Vector): void {
  const x = abs(direction.x);
  const y = abs(direction.y);
  const axis = abs(direction.z) >= max(x, y) ? 2 : <i32>(y > x);
  const isPositive = load<i64>(changetype<usize>(direction) + <usize>axis * 8) > 0;
  out.winding = isPositive ? 1 : -1;
  out.normal.clear();
  store<i64>(changetype<usize>(out) + <usize>axis * 8, out.winding * ONE);
  for (let index = 0; index < 4; index++) {
    const turned = (((index ^ (index >> 1)) << 1) | <i32>isPositive) << axis;
    const id = (turned | (turned >> 3)) & 7;
    point.set(id & 1 ? box.x : -box.x, id & 2 ? box.y : -box.y, id & 4 ? box.z : -box.z);
    out.points.add(point, id);
  }
}

function outlineSegment(out: Outline, x: i64, y: i64, halfHeight: i64): void {
  point.set(x, y, -halfHeight);
  out.points.add(point, 0);
  point.z = halfHeight;
  if (halfHeight > 0) out.points.add(point, 8);
}

function turnRadial(sine: i64): void {
  radial.set(roundProduct(radial.x * step.x - radial.y * sine), roundProduct(radial.y * step.x + radial.x * sine), 0);
}

/**
 * A cap is eight points that are fixed on its rim, so that each keeps its impulse as the cap rocks, and the nearest gives
 * way to the lowest. Under something small, seven of them crowd together on that side, so that the outline keeps close
 * to the rim where it matters.
 */
function outlineCylinder(out: Outline, cylinder: Piece, direction: Vector, otherMiddle: Vector, otherSize: i64): void {
  const radius = cylinder.x;
  radial.set(direction.x, direction.y, 0);
  const tilt = radial.setDirection(radial);
  if (abs(direction.z) < CAP_COSINE) {
    outlineSegment(out, scale(radius, radial.x), scale(radius, radial.y), cylinder.z);
    return;
  }
  lowest.setMultiple(radial, <i64>(tilt >= FLAT_CAP_SINE));
  if (lowest.isZero()) radial.set(otherMiddle.x, otherMiddle.y, 0);
  const isCrowded = otherSize < radius && radial.setDirection(radial) !== 0;
  if (!isCrowded) radial.set(ONE, 0, 0);
  step.set(radius, min(otherSize, radius), 0);
  step.setDirection(step);
  out.winding = direction.z > 0 ? 1 : -1;
  out.normal.set(0, 0, out.winding * ONE);
  edge.setMultiple(radial, -1);
  for (let index = 0; index < 3; index++) turnRadial(-step.y);
  for (let index = 0; index < 8; index++) {
    if (index === 7) radial.copy(edge);
    const rim = !isCrowded && radial.along(lowest) > SIXTEENTH_COSINE ? lowest : radial;
    point.set(scale(radius, rim.x), scale(radius, rim.y), out.winding * cylinder.z);
    out.points.add(point, index + (direction.z > 0 ? 24 : 16));
    turnRadial(step.y);
  }
}

function swapPoints(a: ManifoldPoint, b: ManifoldPoint): void {
  copyRecord(held, a);
  copyRecord(a, b);
  copyRecord(b, held);
}

/** Puts the points of a face in order by gift wrapping, and drops those inside it. */
function wrap(points: PointList, normal: Vector): void {
  let furthest: i64 = 0;
  point.copy(points.at(0));
  for (let index = 1; index < points.count; index++) {
    // The furthest from any point, by any norm, is on the outside.
    edge.setDifference(points.at(index), point);
    if (edge.span() <= furthest) continue;
    furthest = edge.span();
    swapPoints(points.at(0), points.at(index));
  }
  for (let count = 1; count < points.count; count++) {
    const last = points.at(count - 1);
    let next = 0;
    edge.setDifference(points.at(0), last);
    for (let index = count; index < points.count; index++) {
      point.setDifference(points.at(index), last);
      setCrossBearing(step, edge, point);
      if (step.isZero() ? point.span() <= edge.span() : !areOpposed(step, normal)) continue;
      next = index;
      edge.copy(point);
    }
    if (next === 0) points.count = count;
    else if (next !== count) swapPoints(points.at(count), points.at(next));
  }
}

/** Of the faces at the witness, takes the one that is best aligned, with every corner that lies in its plane. */
function outlineHull(out: Outline, hull: Piece, direction: Vector, witness: Vector, slop: i64): void {
  const shape = hull.shape;
  const sizeBits = max<i64>(64 - clz(hull.half.span()) - 16, 0);
  let face = element<Triangle>(shape.items, 0);
  let best = i64.MIN_VALUE;
  for (let index = 0; index < shape.itemCount; index++) {
    const triangle = element<Triangle>(shape.items, index);
    const tilt = triangle.tiltOf(direction);
    if (tilt <= best) continue;
    const score = tilt - ((abs(triangle.heightOf(witness)) << (14 + WITNESS_BITS)) >> sizeBits);
    if (score <= best) continue;
    best = score;
    face = triangle;
  }
  const points = out.points;
  out.winding = 1;
  out.normal.set(face.normalX, face.normalY, face.normalZ);
  for (let stride = 1, found = i32.MAX_VALUE; found > (stride >> 1) * MAX_OUTLINE_POINTS; stride <<= 1) {
    points.count = 0;
    found = 0;
    for (let index = 0; index < shape.cornerCount; index++) {
      const corner = element<Vector>(shape.corners, index);
      if (face.heightOf(corner) < -slop) continue;
      if ((found++ & (stride - 1)) === 0 && points.count < MAX_OUTLINE_POINTS) points.add(corner, index);
    }
  }
  wrap(points, out.normal);
}

/**
 * All in the piece's own space. `focus` is the piece's witness if it is a hull, and the middle of the other piece if it
 * is a cylinder.
 */
export function findOutline(
  out: Outline,
  piece: Piece,
  direction: Vector,
  focus: Vector,
  otherSize: i64,
  slop: i64,
): void {
  const kind = piece.shape.kind;
  out.points.count = 0;
  out.points.capacity = MAX_OUTLINE_POINTS;
  if (piece.triangle) {
    out.winding = direction.z < 0 ? -1 : 1;
    out.normal.set(0, 0, out.winding * ONE);
    for (let index = 0; index < 3; index++) out.points.add(element<Vector>(piece.points, index), index);
  } else if (kind === ShapeKind.Box) outlineBox(out, piece, direction);
  else if (kind === ShapeKind.Cylinder) outlineCylinder(out, piece, direction, focus, otherSize);
  else if (kind === ShapeKind.Hull) outlineHull(out, piece, direction, focus, slop);
  else outlineSegment(out, 0, 0, piece.z);
}
