import { ONE, ratio } from '../math/fixed';
import { Matrix } from '../math/matrix';
import { UP, Vector, ZERO } from '../math/vector';
import { Convex, ConvexPair } from './convex';
import { findNearestPoint, Gap, measureAlong, measureGap } from './convex-gap';
import { Impact, MAX_APPROACH_ROUNDS } from './impact';
import { Ray } from './ray';
import { Shape } from './shape';
import { Stretch } from './stretch';
import { Sweep } from './sweep';
import { Triangle } from './triangle';

// Where a convex shape that moves without turning first meets one convex piece, by the rules that `impact.ts` has for
// a sphere. Here too a limit only ever turns an impact into none.

const piece = Convex.reserve();
const corners = memory.data(3 * offsetof<Vector>(), 8);
const pair = ConvexPair.create();
pair.second = piece;
const gap = Gap.reserve();
const stretch = Stretch.scratch();
const ownRay = Ray.reserve();
const axes = Matrix.scratch();
const facing = Vector.scratch();

/** A gap this small is closed. However large the shapes, it leaves a graze something to mean. */
function closedGap(graze: i64): i64 {
  return min(2 * pair.tolerance, graze >> 1);
}

function measure(ray: Ray, graze: i64): void {
  pair.origin.setAdvanced(ray.start, ray.direction, stretch.enter);
  measureGap(gap, pair, 2 * graze);
}

/**
 * Moves the stretch's entry from plane to plane until the shape touches the piece, or with `sinks` until it is deeper
 * than `graze`, and sets `facing`. This is conservative advancement. False if the shape passes by.
 */
function approach(ray: Ray, graze: i64, sinks: bool): bool {
  let formerRate: i64 = 0;
  for (let round = 0; round < MAX_APPROACH_ROUNDS; round++) {
    const closed = closedGap(graze);
    const left = sinks ? gap.distance + graze + closed : gap.distance;
    const rate = -ray.direction.along(gap.normal);
    // Sharp shapes that touch have many planes between them. The one that they came along is the one that they met.
    if (left > closed || round === 0 || (pair.radii > 0 && 2 * rate > formerRate)) facing.copy(gap.normal);
    if (left <= closed) return round > 0 || rate > 0;
    if (rate <= 0) return false;
    stretch.enter += ratio(left, rate);
    if (stretch.enter > stretch.exit) return false;
    formerRate = rate;
    measure(ray, graze);
  }
  return true;
}

/** Shapes that touch have no nearest points to speak of, so they are drawn a little apart. */
function findPoint(impact: Impact, ray: Ray): void {
  pair.origin.setAdvanced(ray.start, ray.direction, impact.distance - ray.skipped);
  gap.normal.copy(impact.normal);
  measureAlong(gap, pair);
  pair.origin.advance(gap.normal, 2 * pair.tolerance - gap.distance);
  findNearestPoint(impact.point, gap, pair);
}

/** `pair` has its shapes and its rotation, and `gap` a guess at the normal. */
function meetPiece(impact: Impact, ray: Ray, length: i64, graze: i64): bool {
  stretch.enter = 0;
  stretch.exit = length;
  pair.origin.copy(ray.start);
  measureAlong(gap, pair);
  // Most of a floor's triangles are done with here.
  if (gap.distance >= -graze && ray.direction.along(gap.normal) >= 0) return false;
  if (gap.distance <= closedGap(graze)) measure(ray, graze);
  const isInside = gap.distance < -graze;
  if (isInside) facing.clear();
  else if (!approach(ray, graze, false)) return false;
  impact.normal.copy(facing);
  impact.distance = ray.skipped + stretch.enter;
  if (isInside) return true;
  // A box that slides along a floor must not catch on its seams, so it has to go on to sink in.
  stretch.exit = ray.distanceToPass(ZERO) + pair.first.reach + piece.reach;
  if (!approach(ray, graze, true)) return false;
  findPoint(impact, ray);
  return true;
}

/** As `meetSolid`, for a sweep that has a convex shape. It fills the impact's point too. */
export function sweepAtSolid(impact: Impact, shape: Shape, ray: Sweep, length: i64, graze: i64): bool {
  piece.setSolid(shape);
  pair.first = changetype<Convex>(ray.convex);
  pair.copy(ray.rotation);
  if (gap.normal.setDirection(ray.start) === 0) gap.normal.copy(UP);
  return meetPiece(impact, ray, length, graze);
}

/** The same for either side of a triangle. */
export function sweepAtTriangle(impact: Impact, triangle: Triangle, ray: Sweep, length: i64, graze: i64): bool {
  piece.setTriangle(triangle, corners);
  pair.first = changetype<Convex>(ray.convex);
  triangle.getAxes(axes);
  pair.setProduct(axes, ray.rotation);
  ownRay.setRest(ray, 0);
  triangle.pointToOwnSpace(ownRay.start, ownRay.start);
  axes.rotate(ownRay.direction, ownRay.direction);
  gap.normal.set(0, 0, ownRay.z < 0 ? -ONE : ONE);
  if (!meetPiece(impact, ownRay, length, graze)) return false;
  triangle.fromOwnSpace(impact.normal);
  triangle.pointFromOwnSpace(impact.point);
  return true;
}
