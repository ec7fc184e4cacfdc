import { clamp, dot, ONE, ratio } from '../math/fixed';
import { Vector } from '../math/vector';
import { Excess } from './excess';
import { Nearest } from './nearest';
import { Ray } from './ray';
import { separateFromSolid } from './separation';
import { Shape } from './shape';
import { measureSolid } from './solids';
import { ENDLESS, Stretch } from './stretch';
import { Triangle } from './triangle';

// Where a ray or a sphere first meets one convex piece. A limit only ever turns an impact into none, and never
// moves it, so the order in which pieces are tried cannot matter.

/** Half a micrometre: the rounding of a few changes of space. A gap this small is closed, so seams have no cracks. */
const CLOSED: i64 = 8;
/** A sine this small (7 nrad) is the rounding of a direction that lies in the plane. */
const PARALLEL: i64 = 8;
/** Each round at least quarters the gap times the rate of closing, which start below 2^42 and 2^30. */
export const MAX_APPROACH_ROUNDS = 40;

/** It starts with the piece's normal there, which is zero if the cast begins inside. */
@unmanaged
export class Impact extends Vector {
  /** From the origin of the whole cast. */
  distance: i64;
  /** On the piece. Only the cast of a convex shape sets it: that of a ray or a sphere follows from the rest. */
  pointX: i64;
  pointY: i64;
  pointZ: i64;

  @inline static reserve(): Impact {
    return changetype<Impact>(memory.data(offsetof<Impact>(), 8));
  }

  @inline get normal(): Vector {
    return this;
  }

  @inline get point(): Vector {
    return Vector.inside(this, offsetof<Impact>('pointX'));
  }
}

const excess = Excess.reserve();
const plane = changetype<Nearest>(memory.data(offsetof<Nearest>(), 8));
const stretch = Stretch.scratch();
const ownRay = Ray.reserve();
const point = Vector.scratch();
const facing = Vector.scratch();

/** Sets `plane` to one that has the whole piece behind it, as seen from where `stretch` is entered. */
function measure(shape: Shape, triangle: Triangle | null, ray: Ray): void {
  point.setAdvanced(ray.start, ray.direction, stretch.enter);
  if (triangle) {
    triangle.measurePoint(excess, point, ray.direction);
  } else if (shape.isSmooth || ray.radius > 0) {
    measureSolid(excess, shape, point, ray.direction);
  } else {
    // A ray ends on the surface, where the direction from the nearest point would be noise.
    separateFromSolid(plane, shape, point, ray.direction, 0);
    return;
  }
  plane.distance = plane.normal.setDirection(excess) - (shape.isSmooth ? shape.sizeX : 0);
}

/**
 * Moves the stretch's entry from plane to plane until it is `radius` from the piece, and sets `facing`. This is
 * Newton's method on a convex function, so it never steps past the surface. False if the ray passes by.
 */
function approach(shape: Shape, triangle: Triangle | null, ray: Ray, radius: i64): bool {
  const closed = CLOSED + ((triangle ? triangle.base : shape.reach) >> 29);
  let formerRate: i64 = 0;
  for (let round = 0; round < MAX_APPROACH_ROUNDS; round++) {
    const gap = plane.distance - radius;
    const rate = -ray.direction.along(plane.normal);
    // At an edge the last plane can be one that the ray only runs along.
    if (gap > closed || 2 * rate > formerRate) facing.copy(plane.normal);
    if (gap <= closed) return round > 0 || rate > 0;
    if (rate <= 0) return false;
    stretch.enter += ratio(gap, rate);
    if (stretch.enter > stretch.exit) return false;
    formerRate = rate;
    measure(shape, triangle, ray);
  }
  return true;
}

function meetConvex(impact: Impact, shape: Shape, triangle: Triangle | null, ray: Ray, graze: i64): bool {
  measure(shape, triangle, ray);
  const isInside = plane.distance - ray.radius < -graze;
  if (isInside) facing.clear();
  else if (!approach(shape, triangle, ray, ray.radius)) return false;
  impact.normal.copy(facing);
  impact.distance = ray.skipped + stretch.enter;
  if (isInside || ray.radius === 0) return true;
  // A sphere that rolls along a floor must not catch on its seams, so it has to go on to sink in.
  stretch.exit = ENDLESS;
  return approach(shape, triangle, ray, ray.radius - graze);
}

/**
 * Whether a cast meets a convex shape within `length` of the ray's start. If so, fills `impact`. Reaching no
 * deeper than `graze` is only touching. A sphere must meet a hull by its triangles instead.
 */
export function meetSolid(impact: Impact, shape: Shape, ray: Ray, length: i64, graze: i64): bool {
  stretch.enter = 0;
  stretch.exit = length;
  return meetConvex(impact, shape, null, ray, graze);
}

/** Whether the ray starts inside a hull. If so, fills `impact`. */
export function startsInHull(impact: Impact, shape: Shape, ray: Ray): bool {
  if (ray.skipped > 0) return false;
  separateFromSolid(plane, shape, ray.start, ray.direction, 0);
  impact.normal.clear();
  impact.distance = 0;
  return plane.distance < 0;
}

/** Cuts `stretch` to where `ownRay` is within `margin` of the triangle's plane and of its edges' planes. */
function clipToPrism(triangle: Triangle, margin: i64, length: i64): bool {
  const x = ownRay.x;
  const y = ownRay.y;
  const direction = ownRay.direction;
  stretch.clipBetween(ownRay.z, direction.z, 0, 0, margin);
  if (!stretch.beginsBy(length)) return false;
  stretch.clip(-y - margin, -direction.y);
  clipToEdge(x, y, -triangle.nearY, triangle.nearX, margin);
  clipToEdge(x - triangle.base, y, triangle.farY, -triangle.farX, margin);
  if (!stretch.beginsBy(length)) return false;
  // The margin would stretch a needle far beyond its tip.
  stretch.clipBetween(x, direction.x, 0, triangle.base, margin);
  return stretch.beginsBy(length);
}

function clipToEdge(x: i64, y: i64, outwardX: i64, outwardY: i64, margin: i64): void {
  const rise = dot(ownRay.directionX, ownRay.directionY, 0, outwardX, outwardY, 0);
  stretch.clip(dot(x, y, 0, outwardX, outwardY, 0) - margin, rise);
}

/** As `meetSolid`, for either side of one of the shape's triangles. */
export function meetTriangle(
  impact: Impact,
  shape: Shape,
  triangle: Triangle,
  ray: Ray,
  length: i64,
  graze: i64,
): bool {
  const passing = ray.distanceToPass(triangle.middle);
  ownRay.setRest(ray, passing);
  triangle.pointToOwnSpace(ownRay.start, ownRay.start);
  triangle.directionToOwnSpace(ownRay.direction, ownRay.direction);
  const rise = ownRay.directionZ;
  if (ray.radius === 0 && abs(rise) <= PARALLEL) return false;
  stretch.setFrom(-passing);
  // Thickened by its rounding, each triangle holds the true one, so no ray gets between two, however flat it comes.
  if (!clipToPrism(triangle, ray.radius + 2 * CLOSED + (triangle.base >> 27), length - passing)) return false;
  if (ray.radius > 0) {
    stretch.exit = min(stretch.exit, length - passing);
    if (!meetConvex(impact, shape, triangle, ownRay, graze)) return false;
  } else {
    const crossing = ratio(rise < 0 ? ownRay.z : -ownRay.z, abs(rise));
    impact.distance = ownRay.skipped + clamp(crossing, stretch.enter, stretch.exit);
    impact.normal.set(0, 0, rise > 0 ? -ONE : ONE);
  }
  triangle.fromOwnSpace(impact.normal);
  return true;
}
