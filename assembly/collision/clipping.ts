import { setCrossBearing } from '../math/bearing';
import { ONE, ratio } from '../math/fixed';
import { Vector } from '../math/vector';
import { ManifoldPoint, PointList, pointListAt } from './manifold';
import { findOutline, MAX_OUTLINE_POINTS, Outline } from './outline';
import { PiecePair, Touch } from './piece-pair';
import { ShapeKind } from './shape';

// The points of a contact. Seen along the normal, the outline of one piece, the incident, is clipped by that of the
// other, the reference. Each point that is left lies on both outlines, so its gap is true whichever is the reference.

/** Each side of the reference adds at most one point to a convex outline. */
export const MAX_CLIPPED_POINTS: i32 = 2 * MAX_OUTLINE_POINTS;
/** A face is no reference if it is turned further than 75° from the normal. */
const LEAST_ALIGNMENT: i64 = ONE >> 2;
/** The second piece stays the reference until the first is this much better aligned, so that ids last. */
const ALIGNMENT_LEAD: i64 = ONE >> 4;
/** Within 2.5° of the normal, a face is what touches, and not one of its edges. */
const FACE_ALIGNMENT: i64 = ONE - (ONE >> 10);
/** A point is along a round side if it is off that by this many bits less than the thickness. It then errs by the slop. */
const SIDE_BITS: i64 = 5;
/** The slack of a side is at least this many bits less than the width of its face. */
const NEEDLE_BITS: i64 = 12;
/** Marks the ids of the second piece's corners. */
const OF_SECOND: u32 = 0x1000;
const WITNESS_ID: u32 = 0xffff;

const LIST_BYTES: i32 = (MAX_CLIPPED_POINTS + 1) * offsetof<ManifoldPoint>();
const oneList = pointListAt(memory.data(LIST_BYTES, 8), MAX_CLIPPED_POINTS);
const otherList = pointListAt(memory.data(LIST_BYTES, 8), MAX_CLIPPED_POINTS);
const firstOutline = Outline.reserve();
const secondOutline = Outline.reserve();
const reversed = Vector.scratch();
const ownDirection = Vector.scratch();
const focus = Vector.scratch();
const edge = Vector.scratch();
const inward = Vector.scratch();
const across = Vector.scratch();

/** Keeps what is no more than `slack` behind the plane through `corner` that faces `inward`. */
function clip(points: PointList, corner: ManifoldPoint, slack: i64): PointList {
  const count = points.count;
  const level = corner.along(inward) - slack;
  let signs: i64 = 0;
  for (let index = 0; index < count; index++) {
    const point = points.at(index);
    point.gap = point.along(inward) - level;
    signs |= point.gap;
  }
  if (signs >= 0) return points;
  const out = points === oneList ? otherList : oneList;
  out.count = 0;
  // Rounding can make an outline a little concave, and so give it more crossings than there is room for.
  for (let index = 0; index < count && out.count < MAX_CLIPPED_POINTS - 1; index++) {
    const from = points.at(index);
    const to = points.at(index + 1 === count ? 0 : index + 1);
    if (from.gap >= 0) out.add(from, from.id).tag = from.tag;
    if ((from.gap ^ to.gap) >= 0 || (count === 2 && index === 1)) continue;
    const crossing = out.add(from, ((from.tag + 1) << 16) | corner.id);
    crossing.setBetween(from, to, ratio(abs(from.gap), abs(from.gap - to.gap)));
    crossing.tag = from.gap >= 0 ? corner.id : from.tag;
  }
  return out;
}

function clipByPolygon(points: PointList, reference: Outline, outward: Vector, slop: i64): PointList {
  const corners = reference.points;
  const count = corners.count;
  for (let index = 0, next = 1; index < count && points.count > 0; index++) {
    const corner = corners.at(index);
    edge.setDifference(corners.at(next), corner);
    edge.setMultiple(edge, reference.winding);
    setCrossBearing(inward, outward, edge);
    next = next + 1 === count ? 0 : next + 1;
    edge.setDifference(corners.at(next), corner);
    // With some slack, equal boxes that are stacked keep their corners. A needle gets less, or its tip would grow.
    points = clip(points, corner, min(slop, edge.along(inward) >> NEEDLE_BITS));
  }
  return points;
}

function clipBetween(points: PointList, from: ManifoldPoint, to: ManifoldPoint, slack: i64): PointList {
  points = clip(points, from, slack);
  inward.setMultiple(inward, -1);
  return clip(points, to, slack);
}

/** Sets `across`, and gives the reference a normal. With a `width`, what crosses the segment is cut to that too. */
function clipBySegment(points: PointList, reference: Outline, outward: Vector, width: i64): PointList {
  const ends = reference.points;
  edge.setDifference(ends.at(1), ends.at(0));
  setCrossBearing(across, outward, edge);
  setCrossBearing(reference.normal, edge, across);
  setCrossBearing(inward, across, outward);
  points = clipBetween(points, ends.at(0), ends.at(1), 0);
  inward.copy(across);
  return width > 0 ? clipBetween(points, ends.at(0), ends.at(1), width) : points;
}

/** Adds the points that are within the margin, and returns their least gap. */
function addClipped(out: PointList, pair: PiecePair, normal: Vector, reference: Outline, margin: i64, width: i64): i64 {
  const isSecond = reference === secondOutline;
  const outward = isSecond ? normal : reversed;
  const isSegment = reference.points.count === 2;
  let points = (isSecond ? firstOutline : secondOutline).points;
  points = isSegment
    ? clipBySegment(points, reference, outward, width)
    : clipByPolygon(points, reference, outward, pair.slop);
  const alignment = outward.along(reference.normal);
  let least = i64.MAX_VALUE;
  for (let index = 0; index < points.count && alignment >= LEAST_ALIGNMENT; index++) {
    const point = points.at(index);
    edge.setDifference(point, reference.points.at(0));
    if (isSegment && abs(edge.along(across)) > pair.thickness >> SIDE_BITS) continue;
    const height = ratio(edge.along(reference.normal), alignment);
    const gap = height - pair.radii;
    if (gap > margin) continue;
    const added = out.add(point, point.id);
    added.advance(normal, pair.second.radius - (isSecond ? height : 0));
    added.gap = gap;
    least = min(least, gap);
  }
  return least;
}

function findOutlines(pair: PiecePair, touch: Touch): void {
  const own = pair.own;
  const other = pair.other;
  if (other.shape.kind === ShapeKind.Cylinder) pair.toOuter(focus, own.middle);
  else focus.copy(touch.witness);
  findOutline(secondOutline, other, touch.normal, focus, own.half.span(), pair.slop);
  for (let index = 0; index < secondOutline.points.count; index++) {
    const point = secondOutline.points.at(index);
    point.id |= OF_SECOND;
    point.tag = point.id;
  }
  reversed.setMultiple(touch.normal, -1);
  pair.unrotate(ownDirection, reversed);
  if (own.shape.kind === ShapeKind.Cylinder) focus.copy(other.middle);
  else focus.setAdvanced(touch.witness, touch.normal, touch.distance);
  pair.toInner(focus, focus);
  findOutline(firstOutline, own, ownDirection, focus, other.half.span(), pair.slop);
  pair.rotate(firstOutline.normal, firstOutline.normal);
  for (let index = 0; index < firstOutline.points.count; index++) {
    const point = firstOutline.points.at(index);
    pair.toOuter(point, point);
  }
}

/**
 * Fills `out`, which has room for `MAX_CLIPPED_POINTS` and one more, with the points of a pair along the touch's normal.
 * If that normal `isOwn`, the one that `findTouch` gave, the deepest point is always among them.
 */
export function findPoints(out: PointList, pair: PiecePair, touch: Touch, margin: i64, isOwn: bool): void {
  let least = i64.MAX_VALUE;
  out.count = 0;
  if (!isOwn || (pair.own.shape.kind !== ShapeKind.Sphere && pair.other.shape.kind !== ShapeKind.Sphere)) {
    findOutlines(pair, touch);
    const firstCount = firstOutline.points.count;
    const secondCount = secondOutline.points.count;
    const firstAlignment = firstCount > 2 ? reversed.along(firstOutline.normal) : 0;
    const secondAlignment = secondCount > 2 ? touch.normal.along(secondOutline.normal) : 0;
    const alignment = max(firstAlignment, secondAlignment);
    const face = firstAlignment > secondAlignment + ALIGNMENT_LEAD ? firstOutline : secondOutline;
    if (alignment >= LEAST_ALIGNMENT) least = addClipped(out, pair, touch.normal, face, margin, 0);
    // A side that lies along an edge, or along another side, is on no face.
    if (out.count < 2 && alignment < FACE_ALIGNMENT && (firstCount === 2 || secondCount === 2)) {
      const side = secondCount === 2 ? secondOutline : firstOutline;
      out.count = 0;
      least = addClipped(out, pair, touch.normal, side, margin, 0);
      if (out.count === 0 && !isOwn) addClipped(out, pair, touch.normal, side, margin, pair.rounding);
    }
  }
  if (isOwn && least > touch.distance + pair.slop) out.add(touch.witness, WITNESS_ID).gap = touch.distance;
}
