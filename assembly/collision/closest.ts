import { ratio, scale } from '../math/fixed';
import { Vector } from '../math/vector';
import { Excess } from './excess';
import { Nearest } from './nearest';
import { separateFromSolid, separateFromTriangle } from './separation';
import { Shape } from './shape';
import { measureSolid } from './solids';
import { Triangle } from './triangle';

/** A pull or a bracket this small (0.1 µm) is rounding. */
const SETTLED: i64 = 2;
/** Every other round at least halves the bracket, which starts below 2^30. */
const MAX_SEARCH_ROUNDS = 64;
/** Newton steps are exact on flat features, so they get the first rounds to themselves. */
const NEWTON_ROUNDS = 4;
/** Nearer than this (4 µm), the direction between the nearest points is noise. */
const TOUCHING: i64 = 64;

/**
 * Nearer than this (8 mm), a pull that counts as settled can hide a real tilt. The distance is then taken to
 * the end of the segment that is lowest over the plane, so that it errs on the safe side. The height stays the piece's.
 */
const GRAZING: i64 = 0x2_0000;

const excess = Excess.reserve();
const point = Vector.scratch();
const ownStart = Vector.scratch();
const ownAxis = Vector.scratch();

/** Sets `excess`, and returns its part along the axis: negative if the piece is nearer further up. */
function pullAt<T>(piece: T, at: Vector, axis: Vector): i64 {
  if (piece instanceof Triangle) piece.measurePoint(excess, at, axis);
  else measureSolid(excess, changetype<Shape>(piece), at, axis);
  return excess.along(axis);
}

/**
 * Finds the height on the segment that is nearest to a convex piece, and leaves `excess` set for it.
 * The pull never falls along the segment, so this is a search for its zero.
 */
function searchSegment<T>(piece: T, start: Vector, axis: Vector, length: i64, startPull: i64): i64 {
  let pull = startPull;
  let height: i64 = 0;
  let low: i64 = 0;
  let high = length;
  let hasSeenEnd = false;
  for (let round = 0; round < MAX_SEARCH_ROUNDS; round++) {
    const next = excess.slope > 0 ? height - ratio(pull, excess.slope) : high;
    const isTrusted = round < NEWTON_ROUNDS || (round & 1) !== 0;
    if (!hasSeenEnd && (next >= high || !isTrusted)) height = high;
    else height = isTrusted && next > low && next < high ? next : (low + high) >> 1;
    point.setAdvanced(start, axis, height);
    pull = pullAt(piece, point, axis);
    if (pull < 0) low = height;
    else high = height;
    hasSeenEnd = hasSeenEnd || pull >= 0;
    if (abs(pull) <= SETTLED || high - low <= SETTLED) break;
  }
  return height;
}

/** False if the segment may reach into the piece, so that the excess says nothing. */
function takeExcess(out: Nearest, axis: Vector, length: i64, pieceSize: i64): bool {
  out.distance = out.normal.setDirection(excess);
  if (out.distance < GRAZING) {
    // The normal is tilted by the piece's rounding over the distance, which the segment's length magnifies.
    if (out.distance * out.distance <= (SETTLED + 1 + (pieceSize >> 29)) * length) return false;
    const tilt = out.normal.along(axis);
    out.distance -= scale(out.height - (tilt < 0 ? length : 0), tilt);
  }
  return out.distance >= TOUCHING;
}

/** Whether a segment comes within `reach` of a triangle. If so, fills `out`. */
export function closestToTriangle(
  out: Nearest,
  triangle: Triangle,
  start: Vector,
  axis: Vector,
  length: i64,
  reach: i64,
): bool {
  triangle.toOwnSpace(ownStart, start.x - triangle.middleX, start.y - triangle.middleY, start.z - triangle.middleZ);
  ownStart.x += triangle.base >> 1;
  triangle.directionToOwnSpace(ownAxis, axis);
  const pull = pullAt(triangle, ownStart, ownAxis);
  out.height = pull >= -SETTLED ? 0 : searchSegment(triangle, ownStart, ownAxis, length, pull);
  if (excess.squaredLength() > reach * reach) return false;
  out.isFace = excess.isFace;
  if (excess.isFace && abs(excess.z) >= GRAZING) {
    const side = (excess.z >> 63) | 1;
    out.set(side * triangle.normalX, side * triangle.normalY, side * triangle.normalZ);
    out.distance = abs(excess.z);
    return true;
  }
  if (!takeExcess(out, ownAxis, length, triangle.base)) separateFromTriangle(out, ownStart, ownAxis, length);
  triangle.fromOwnSpace(out.normal);
  return true;
}

/** Whether a segment comes within `reach` of a convex shape. If so, fills `out`. */
export function closestToSolid(out: Nearest, shape: Shape, start: Vector, axis: Vector, length: i64, reach: i64): bool {
  const pull = pullAt(shape, start, axis);
  out.height = pull >= -SETTLED ? 0 : searchSegment(shape, start, axis, length, pull);
  const rounding = shape.isSmooth ? shape.sizeX : 0;
  if (!excess.isWithin(reach + rounding)) return false;
  out.isFace = excess.isFace;
  if (takeExcess(out, axis, length, shape.reach)) out.distance -= rounding;
  else separateFromSolid(out, shape, start, axis, length);
  return out.distance <= reach;
}
