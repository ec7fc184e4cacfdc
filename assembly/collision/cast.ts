import { DEBUG } from '../base/debug';
import { element } from '../base/storage';
import { dot } from '../math/fixed';
import { MAX_COMPOUND_DEPTH } from '../math/limits';
import { Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { sweepAtSolid, sweepAtTriangle } from './convex-impact';
import { Impact, meetSolid, meetTriangle, startsInHull } from './impact';
import { CAST_MARGIN, slackAfter } from './ray';
import { Child, SHAPE_CELL_BITS, Shape, ShapeKind } from './shape';
import { Stretch } from './stretch';
import { SWEEP_BYTES, Sweep } from './sweep';
import { TREE_WALK_BYTES, TreeWalk } from './tree-walk';
import { Triangle } from './triangle';

/** A cast, and the first thing that it has met so far. It starts with the normal there, in the world. */
@unmanaged
export class Cast extends Vector {
  /** Until something is met, how far to look. */
  distance: i64;
  /** As an `Impact` has it, in the world. */
  pointX: i64;
  pointY: i64;
  pointZ: i64;
  /** Whose shape it is, or zero for nothing. */
  owner: u64;
  /** Whether the cast begins inside that shape. The normal is then against its direction. */
  isInside: bool;
  /** Whether it has met the back of one of a mesh's triangles. */
  isBackFace: bool;
  stopsAtAnyHit: bool;
  ray: Sweep;
  /** A shape that reaches no deeper than this only touches. */
  graze: i64;

  @inline static reserve(): Cast {
    return changetype<Cast>(memory.data(offsetof<Cast>(), 8));
  }

  @inline get normal(): Vector {
    return this;
  }

  @inline get point(): Vector {
    return Vector.inside(this, offsetof<Cast>('pointX'));
  }

  /** Starts with nothing met. With `stopsAtAnyHit`, only `owner` will say anything. */
  begin(ray: Sweep, length: i64, graze: i64, stopsAtAnyHit: bool): void {
    this.ray = ray;
    this.graze = graze;
    this.stopsAtAnyHit = stopsAtAnyHit;
    this.distance = length;
    this.owner = 0;
  }
}

/** The cast in the space of one shape. That of a compound's child is the next record. */
@unmanaged
class Level {
  pose: Pose;
  unused: u32;

  @inline get ray(): Sweep {
    return changetype<Sweep>(changetype<usize>(this) + offsetof<Level>());
  }

  @inline get walk(): TreeWalk {
    return changetype<TreeWalk>(changetype<usize>(this.ray) + SWEEP_BYTES);
  }
}

const LEVEL_BYTES: usize = offsetof<Level>() + SWEEP_BYTES + TREE_WALK_BYTES;
const levels = memory.data(<i32>LEVEL_BYTES * (MAX_COMPOUND_DEPTH + 1), 8);
const stretch = Stretch.scratch();
const impact = Impact.reserve();

/** Of the shape that is being tried. */
let owner: u64 = 0;

function levelAt(depth: i32): Level {
  if (DEBUG) assert(depth <= MAX_COMPOUND_DEPTH, 'A compound is nested too deep');
  return changetype<Level>(levels + <usize>depth * LEVEL_BYTES);
}

function isHigher(a: Vector, b: Vector): bool {
  if (a.z !== b.z) return a.z > b.z;
  return a.y !== b.y ? a.y > b.y : a.x > b.x;
}

/** At one distance, being inside wins; then the surface that faces the cast most squarely; then the lower owner. */
function beatsHit(cast: Cast, isInside: bool, isBackFace: bool): bool {
  if (impact.distance !== cast.distance || cast.owner === 0) return true;
  if (isInside !== cast.isInside) return isInside;
  const slant = impact.normal.along(cast.ray.direction) - cast.normal.along(cast.ray.direction);
  if (slant !== 0) return slant < 0;
  if (owner !== cast.owner) return owner < cast.owner;
  if (!impact.normal.equals(cast.normal)) return isHigher(impact.normal, cast.normal);
  return cast.ray.convex ? isHigher(impact.point, cast.point) : !isBackFace;
}

function takeImpact(cast: Cast, depth: i32, isBackFace: bool = false): void {
  if (impact.distance > cast.distance) return;
  const isInside = impact.normal.isZero();
  if (isInside || !cast.ray.convex) impact.point.clear();
  for (let outer = depth; outer >= 0 && !isInside; outer--) {
    const pose = levelAt(outer).pose;
    pose.rotate(impact.normal, impact.normal);
    if (cast.ray.convex) pose.toOuter(impact.point, impact.point);
  }
  if (isInside) impact.normal.setMultiple(cast.ray.direction, -1);
  if (!beatsHit(cast, isInside, isBackFace)) return;
  cast.isBackFace = isBackFace;
  cast.isInside = isInside;
  cast.normal.copy(impact.normal);
  cast.point.copy(impact.point);
  // No piece is within a limit below zero, so every search ends.
  cast.distance = cast.stopsAtAnyHit ? -1 : impact.distance;
  cast.owner = owner;
}

function castAtTriangle(cast: Cast, shape: Shape, triangle: Triangle, depth: i32): void {
  const ray = levelAt(depth).ray;
  const length = cast.distance - ray.skipped;
  const meets = ray.convex
    ? sweepAtTriangle(impact, triangle, ray, length, cast.graze)
    : meetTriangle(impact, shape, triangle, ray, length, cast.graze);
  if (!meets) return;
  takeImpact(
    cast,
    depth,
    dot(triangle.normalX, triangle.normalY, triangle.normalZ, ray.directionX, ray.directionY, ray.directionZ) > 0,
  );
}

function castAtShape(cast: Cast, shape: Shape, pose: Pose, outer: Sweep, depth: i32): void {
  const ray = levelAt(depth).ray;
  const passing = outer.distanceToPass(pose.origin);
  levelAt(depth).pose = pose;
  ray.setInner(outer, max<i64>(passing - shape.reach - outer.radius - slackAfter(passing), 0), pose);
  stretch.setFrom(0);
  stretch.clipBetween(ray.x, ray.directionX, shape.lowX, shape.highX, ray.extentX + CAST_MARGIN);
  stretch.clipBetween(ray.y, ray.directionY, shape.lowY, shape.highY, ray.extentY + CAST_MARGIN);
  stretch.clipBetween(ray.z, ray.directionZ, shape.lowZ, shape.highZ, ray.extentZ + CAST_MARGIN);
  if (!stretch.beginsBy(cast.distance - ray.skipped)) return;
  const length = min(stretch.exit, cast.distance - ray.skipped) - stretch.enter;
  ray.setRest(ray, stretch.enter);

  if (shape.kind > ShapeKind.Hull) {
    castAtItems(cast, shape, length, depth);
  } else if (ray.convex) {
    if (sweepAtSolid(impact, shape, ray, length, cast.graze)) takeImpact(cast, depth);
  } else if (shape.kind !== ShapeKind.Hull || ray.radius === 0) {
    if (meetSolid(impact, shape, ray, length, cast.graze)) takeImpact(cast, depth);
  } else if (startsInHull(impact, shape, ray)) {
    takeImpact(cast, depth);
  } else {
    for (let index = 0; index < shape.itemCount; index++)
      castAtTriangle(cast, shape, element<Triangle>(shape.items, index), depth);
  }
}

function castAtItems(cast: Cast, shape: Shape, length: i64, depth: i32): void {
  const ray = levelAt(depth).ray;
  const walk = levelAt(depth).walk;
  walk.begin(shape.tree, SHAPE_CELL_BITS, ray, length);
  const end = ray.skipped + length;
  while (true) {
    const item = walk.next(min(cast.distance, end));
    if (!item) return;
    const child = changetype<Child>(item);
    if (shape.kind === ShapeKind.Compound) castAtShape(cast, child.shape, child, ray, depth + 1);
    else castAtTriangle(cast, shape, changetype<Triangle>(item), depth);
  }
}

/** Updates the cast if it meets this shape sooner. `shapeOwner` is not zero. */
export function castAt(cast: Cast, shape: Shape, pose: Pose, shapeOwner: u64): void {
  owner = shapeOwner;
  castAtShape(cast, shape, pose, cast.ray, 0);
}
