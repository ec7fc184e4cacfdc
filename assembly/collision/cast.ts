import { MAX_COMPOUND_DEPTH } from '../math/limits';
import { Pose } from '../math/pose';
import { element } from '../base/storage';
import { Vector } from '../math/vector';
import { impact, meetSolid, meetTriangle, startsInHull } from './impact';
import { CAST_MARGIN, Ray, slackAfter } from './ray';
import { Child, SHAPE_CELL_BITS, Shape, ShapeKind } from './shape';
import { Stretch } from './stretch';
import { TREE_WALK_BYTES, TreeWalk } from './tree-walk';
import { Triangle } from './triangle';

/** The first thing that a cast has met so far. It starts with the normal there, in the world. */
@unmanaged
export class Hit extends Vector {
  /** Until something is met, how far to look. */
  distance: i64;
  /** Whose shape it is, or zero for nothing. */
  owner: u64;
  /** Whether the cast begins inside that shape. The normal is then against its direction. */
  isInside: bool;

  @inline get normal(): Vector {
    return this;
  }
}

export const hit = changetype<Hit>(memory.data(offsetof<Hit>(), 8));

/** The cast in the space of one shape. That of a compound's child is the next record. */
@unmanaged
class Level extends Ray {
  pose: Pose;
  unused: u32;

  @inline get walk(): TreeWalk {
    return changetype<TreeWalk>(changetype<usize>(this) + offsetof<Level>());
  }
}

const LEVEL_BYTES: usize = offsetof<Level>() + TREE_WALK_BYTES;
const levels = memory.data(<i32>LEVEL_BYTES * (MAX_COMPOUND_DEPTH + 1), 8);
const stretch = Stretch.scratch();

let worldRay = changetype<Ray>(0);
let graze: i64 = 0;
let owner: u64 = 0;
let isAnyHitEnough = false;

function levelAt(depth: i32): Level {
  return changetype<Level>(levels + <usize>depth * LEVEL_BYTES);
}

/** At one distance, being inside wins; then the surface that faces the cast most squarely; then the lower owner. */
function beatsHit(isInside: bool): bool {
  if (impact.distance !== hit.distance || hit.owner === 0) return true;
  if (isInside !== hit.isInside) return isInside;
  const slant = impact.normal.along(worldRay.direction) - hit.normal.along(worldRay.direction);
  if (slant !== 0) return slant < 0;
  if (owner !== hit.owner) return owner < hit.owner;
  if (impact.z !== hit.z) return impact.z > hit.z;
  return impact.y !== hit.y ? impact.y > hit.y : impact.x > hit.x;
}

function takeImpact(depth: i32): void {
  if (impact.distance > hit.distance) return;
  for (let outer = depth; outer >= 0; outer--) levelAt(outer).pose.rotate(impact.normal, impact.normal);
  const isInside = impact.normal.isZero();
  if (isInside) impact.normal.setMultiple(worldRay.direction, -1);
  if (!beatsHit(isInside)) return;
  hit.isInside = isInside;
  hit.normal.copy(impact.normal);
  // No piece is within a limit below zero, so every search ends.
  hit.distance = isAnyHitEnough ? -1 : impact.distance;
  hit.owner = owner;
}

function castAtTriangle(shape: Shape, triangle: Triangle, depth: i32): void {
  const ray = levelAt(depth);
  if (meetTriangle(shape, triangle, ray, hit.distance - ray.skipped, graze)) takeImpact(depth);
}

function castAtShape(shape: Shape, pose: Pose, outer: Ray, depth: i32): void {
  const ray = levelAt(depth);
  const margin = outer.radius + CAST_MARGIN;
  const passing = outer.distanceToPass(pose.origin);
  ray.pose = pose;
  ray.setRest(outer, max<i64>(passing - shape.reach - outer.radius - slackAfter(passing), 0));
  ray.moveInto(pose);
  stretch.setFrom(0);
  stretch.clipBetween(ray.x, ray.directionX, shape.lowX, shape.highX, margin);
  stretch.clipBetween(ray.y, ray.directionY, shape.lowY, shape.highY, margin);
  stretch.clipBetween(ray.z, ray.directionZ, shape.lowZ, shape.highZ, margin);
  if (!stretch.beginsBy(hit.distance - ray.skipped)) return;
  const length = min(stretch.exit, hit.distance - ray.skipped) - stretch.enter;
  ray.setRest(ray, stretch.enter);

  if (shape.kind > ShapeKind.Hull) {
    castAtItems(shape, length, depth);
  } else if (shape.kind !== ShapeKind.Hull || ray.radius === 0) {
    if (meetSolid(shape, ray, length, graze)) takeImpact(depth);
  } else if (startsInHull(shape, ray)) {
    takeImpact(depth);
  } else {
    for (let index = 0; index < shape.itemCount; index++)
      castAtTriangle(shape, element<Triangle>(shape.items, index), depth);
  }
}

function castAtItems(shape: Shape, length: i64, depth: i32): void {
  const ray = levelAt(depth);
  ray.walk.begin(shape.tree, SHAPE_CELL_BITS, ray, length);
  const end = ray.skipped + length;
  while (true) {
    const item = ray.walk.next(min(hit.distance, end));
    if (!item) return;
    const child = changetype<Child>(item);
    if (shape.kind === ShapeKind.Compound) castAtShape(child.shape, child, ray, depth + 1);
    else castAtTriangle(shape, changetype<Triangle>(item), depth);
  }
}

/**
 * Starts a cast with nothing met. A sphere that reaches no deeper than `grazeDepth` only touches. With
 * `stopsAtAnyHit`, only `hit.owner` says anything.
 */
export function beginCast(ray: Ray, length: i64, grazeDepth: i64, stopsAtAnyHit: bool): void {
  worldRay = ray;
  graze = grazeDepth;
  isAnyHitEnough = stopsAtAnyHit;
  hit.distance = length;
  hit.owner = 0;
}

/** Updates `hit` if the cast meets this shape sooner. `shapeOwner` is not zero. */
export function castAt(shape: Shape, pose: Pose, shapeOwner: u64): void {
  owner = shapeOwner;
  castAtShape(shape, pose, worldRay, 0);
}
