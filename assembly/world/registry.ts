import { DEBUG } from '../base/debug';
import { List } from '../base/storage';
import { findById, Identified } from '../base/table';
import { Body } from '../body/body';
import { boundPose, unlist } from '../body/broadphase';
import { forgetDelta, setPose } from '../body/delta';
import { inherit } from '../body/hierarchy';
import { findOwnOrigin, prepareMotion } from '../body/motion';
import { PathPoint } from '../body/path';
import { geometryNamed } from '../collision/library';
import { Shape } from '../collision/shape';
import { Vector } from '../math/vector';
import { expectEvents } from './events';
import { Status } from './status';

// Keeps what is derived from the bodies' state in step with it.

/** Totals over all bodies. */
@unmanaged
export class Census {
  /** Placed shapes, convex pieces and points of paths. */
  parts: i64;
  pieces: i64;
  pathPoints: i32;
  hasHadHazards: bool;
}

export const census = changetype<Census>(memory.data(offsetof<Census>(), 8));

const corner = Vector.scratch();

function countShape(shape: Shape, times: i64): void {
  if (!changetype<usize>(shape)) return;
  census.parts += times * shape.partCount;
  census.pieces += times * shape.pieceCount;
}

/** Derives all that follows from a body's settings, shape and ancestors. */
export function linkBody(body: Body): void {
  countShape(body.shape, -1);
  const geometry = geometryNamed(body.shapeName);
  if (DEBUG) assert(geometry || body.shapeName.isPrimitive, "A body's geometry is not in the library");
  const shape = geometry ? geometry.shape : body.ownShape;
  if (!geometry) shape.setPrimitive(body.shapeName);
  body.shape = shape;
  countShape(shape, 1);
  corner.set(
    max(shape.highX - body.centerOfMassX, body.centerOfMassX - shape.lowX),
    max(shape.highY - body.centerOfMassY, body.centerOfMassY - shape.lowY),
    max(shape.highZ - body.centerOfMassZ, body.centerOfMassZ - shape.lowZ),
  );
  body.radius = corner.length();
  prepareMotion(body);
  inherit(body);
  census.hasHadHazards = census.hasHadHazards || body.policies.isHarmful;
  expectEvents(body.policies.isHarmful, body.isTrigger);
  unlist(body);
}

/** Derives all that follows from a centre and a rotation that were set, not moved to. */
export function repose(body: Body): void {
  body.isMoving = false;
  body.isTurning = false;
  body.isSelfMoving = false;
  body.stray = 0;
  if (body.parent) findOwnOrigin(body);
  setPose(body.pose, body, body.center, body.rotation);
  forgetDelta(body);
  boundPose(body);
}

/** Gives the body a copy of `pointCount` points, in place of `formerCount`. */
export function setPath(body: Body, points: usize, formerCount: i32): void {
  const bytes = <usize>body.pointCount * offsetof<PathPoint>();
  census.pathPoints += body.pointCount - formerCount;
  heap.free(body.path);
  body.path = bytes ? heap.alloc(bytes) : 0;
  memory.copy(body.path, points, bytes);
}

/** The caller takes it out of `bodies`. */
export function freeBody(body: Body): void {
  unlist(body);
  countShape(body.shape, -1);
  census.pathPoints -= body.pointCount;
  heap.free(body.path);
  heap.free(changetype<usize>(body));
}

/** Whether an object can be added with an id, where zero asks for the one after `highest`. */
export function checkNewId<T extends Identified>(list: List<T>, id: u32, highest: u32): Status {
  if (id === 0) return highest === u32.MAX_VALUE ? Status.IdsExhausted : Status.Ok;
  return findById(list, id) ? Status.DuplicateId : Status.Ok;
}
