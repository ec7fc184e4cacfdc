import { DEBUG } from '../base/debug';
import { allocate } from '../base/storage';
import { bodies, countPolicies } from '../body/bodies';
import { BODY_BYTES, Body } from '../body/body';
import { boundPose, relist, unlist } from '../body/broadphase';
import { forgetDelta, setPose } from '../body/delta';
import { inherit, setParent } from '../body/hierarchy';
import { findOwnOrigin, prepareMotion } from '../body/motion';
import { PathPoint } from '../body/path';
import { geometryNamed } from '../collision/library';
import { dropProp } from '../dynamics/inertia';
import { Vector } from '../math/vector';
import { expectEvents } from './events';
import { unfile } from './level';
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

function countShape(body: Body, times: i32): void {
  const shape = body.shape;
  if (!changetype<usize>(shape)) return;
  census.parts += <i64>times * shape.partCount;
  census.pieces += <i64>times * shape.pieceCount;
  const geometry = body.geometry;
  if (geometry) geometry.userCount += times;
}

/** Derives all that follows from a body's settings, shape and ancestors. */
export function linkBody(body: Body): void {
  const geometry = geometryNamed(body.shapeName);
  if (DEBUG) assert(geometry || body.shapeName.isPrimitive, "A body's geometry is not in the library");
  countShape(body, -1);
  const shape = geometry ? geometry.shape : body.ownShape;
  if (!geometry) shape.setPrimitive(body.shapeName);
  body.shape = shape;
  body.geometry = geometry;
  countShape(body, 1);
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
  countPolicies(body, true);
  relist(body);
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

/** A body of zeros, but for its id, which no other has. */
export function newBody(id: u32): Body {
  const body = allocate<Body>(BODY_BYTES);
  body.id = id;
  bodies.add(body);
  return body;
}

/** It must have no children. */
export function freeBody(body: Body): void {
  if (DEBUG) assert(!body.firstChild, 'A body that is freed has a child');
  setParent(body, null);
  dropProp(body);
  unfile(body);
  bodies.remove(body);
  unlist(body);
  countPolicies(body, false);
  countShape(body, -1);
  census.pathPoints -= body.pointCount;
  heap.free(body.path);
  heap.free(changetype<usize>(body));
}

/** Whether an object can be added with an id, where zero asks for the one after `highest`. */
export function checkNewId(id: u32, isTaken: bool, highest: u32): Status {
  if (id === 0) return highest === u32.MAX_VALUE ? Status.IdsExhausted : Status.Ok;
  return isTaken ? Status.DuplicateId : Status.Ok;
}
