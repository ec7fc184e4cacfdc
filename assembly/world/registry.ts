import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { boundPose, makeRoomForBodies, unlist } from '../body/broadphase';
import { forgetDelta, setPose } from '../body/delta';
import { family, inherit } from '../body/hierarchy';
import { findOwnOrigin, prepareMotion } from '../body/motion';
import { PathPoint } from '../body/path';
import { characters } from '../character/state/character';
import { makeRoomForContacts } from '../character/collide/find-contacts';
import { makeRoomForCrowd } from '../crowd/members';
import { geometryNamed } from '../collision/library';
import { MAX_GATHERED, makeRoomForPieces } from '../collision/pieces';
import { Shape } from '../collision/shape';
import { List } from '../base/storage';
import { findById, Identified } from '../base/table';
import { Vector } from '../math/vector';
import { expectEvents, makeRoomForEvents } from './events';
import { makeRoomForForecast } from '../rules/forecast';
import { Status } from './status';

// Keeps what is derived from the bodies' state in step with it, and makes all the room that a step can need.

let worldParts: i64 = 0;
let worldPieces: i64 = 0;
export let worldPathPoints = 0;
let hasHadHazards = false;

const corner = Vector.scratch();

/** Call after anything was added. */
export function makeRoomForStep(): void {
  const mostFound = <i32>min<i64>(worldParts + worldPieces, MAX_GATHERED);
  const mostParts = <i32>min<i64>(worldParts, MAX_GATHERED);
  makeRoomForPieces(mostParts, mostFound);
  makeRoomForContacts(<i32>min<i64>(worldPieces, 2 * MAX_GATHERED));
  makeRoomForBodies(bodies.count);
  makeRoomForEvents(characters.count, bodies.count);
  makeRoomForCrowd(characters.count);
  family.makeRoom(bodies.count);
  if (hasHadHazards) makeRoomForForecast(characters.count, bodies.count);
}

function countShape(shape: Shape, times: i64): void {
  if (!changetype<usize>(shape)) return;
  worldParts += times * shape.partCount;
  worldPieces += times * shape.pieceCount;
}

/** Call after a body's settings, shape or ancestors have changed. Its geometry must be in the library. */
export function linkBody(body: Body): void {
  countShape(body.shape, -1);
  const geometry = geometryNamed(body.shapeName);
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
  hasHadHazards = hasHadHazards || body.policies.isHarmful;
  expectEvents(body.policies.isHarmful, body.isTrigger);
  unlist(body);
}

/** Call after a body's centre or rotation was set outside a step. */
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
  worldPathPoints += body.pointCount - formerCount;
  heap.free(body.path);
  body.path = bytes ? heap.alloc(bytes) : 0;
  memory.copy(body.path, points, bytes);
}

/** The caller takes it out of `bodies`. */
export function freeBody(body: Body): void {
  unlist(body);
  countShape(body.shape, -1);
  worldPathPoints -= body.pointCount;
  heap.free(body.path);
  heap.free(changetype<usize>(body));
}

/** Whether an object can be added with an id, where zero asks for the one after `highest`. */
export function checkNewId<T extends Identified>(list: List<T>, id: u32, highest: u32): Status {
  if (id === 0) return highest === u32.MAX_VALUE ? Status.IdsExhausted : Status.Ok;
  return findById(list, id) ? Status.DuplicateId : Status.Ok;
}
