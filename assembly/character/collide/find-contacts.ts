import { Body } from '../../body/body';
import { findBodies, neighbours } from '../../body/broadphase';
import { poseAt } from '../../body/delta';
import { Bounds } from '../../collision/bounds';
import { closestToSolid, closestToTriangle } from '../../collision/closest';
import { siftByPlanes, sifted } from '../../collision/clusters';
import {
  beginGathering,
  gatherPart,
  hasOverflowed,
  nextPart,
  Part,
  partAt,
  partCount,
  siftPart,
} from '../../collision/pieces';
import { ShapeKind } from '../../collision/shape';
import { Triangle } from '../../collision/triangle';
import { clamp, ONE } from '../../math/fixed';
import { IDENTITY, Pose } from '../../math/pose';
import { Block, copyRecord, element } from '../../base/storage';
import { Vector } from '../../math/vector';
import { axesAt } from '../state/axes';
import { Character, CharacterFlag, Limit } from '../state/character';
import { Contact } from './contact';
import { admit, isExcused, resetLeeway } from './contact-filter';
import { MAX_SQUEEZE, TAKES_SHORT_CUTS, TOUCH } from '../state/tolerances';

// The solver works in a space whose origin is the character's lower cap and whose axes are the character's.
// There the capsule is always upright, and numbers are small. The pieces near it are gathered on demand;
// a scan gives the same contacts however much more than it needs was gathered.

/** The character being moved. */
export let subject = changetype<Character>(0);
/** Its radius, less any squeeze. */
export let radius: i64 = 0;
let length: i64 = 0;
export let time: i64 = 0;
/** The one body that scans look at, or null for all that are solid to the subject. */
let focus: Body | null = null;
let hasSoftParts = false;

/** The working space in the world. Its rotation is set only when there is a frame. */
const space = Pose.reserve();
export const origin = space.origin;
const inverseBasis = Pose.reserve();
const anchor = Vector.scratch();
const gathered = Bounds.scratch();
let hasGathered = false;
/** Where the moves to come are heading, so that one gathering serves several. */
const heading = Vector.scratch();

const needed = Bounds.scratch();
const worldRegion = Bounds.scratch();
const start = Vector.scratch();
const end = Vector.scratch();
const spare = Contact.reserve();

const contacts = Block.reserve();
export let contactCount = 0;

export function makeRoomForContacts(count: i32): void {
  contacts.ensure(<usize>(count + 1) * offsetof<Contact>());
}

export function contactAt(index: i32): Contact {
  return element<Contact>(contacts.start, index);
}

/** Puts the working space at a point, given both in the world and in the carrier's space, at a moment of the tick. */
export function enterAt(character: Character, position: Vector, inCarrier: Vector, moment: i64): void {
  subject = character;
  radius = character.radius;
  length = 2 * character.halfHeight;
  time = moment;
  space.origin.copy(position);
  anchor.copy(inCarrier);
  heading.clear();
  hasGathered = false;
  focus = null;
  resetLeeway();
}

/** Call before the first scan. */
export function focusOn(body: Body): void {
  focus = body;
}

export function enter(character: Character): void {
  enterAt(character, character.position, character.anchor, ONE);
}

export function expectMove(move: Vector): void {
  const most = 4 * radius;
  heading.set(clamp(move.x, -most, most), clamp(move.y, -most, most), clamp(move.z, -most, most));
}

/** Thins the capsule by a depth that it already had. Zero undoes it. */
export function squeeze(depth: i64): void {
  radius = subject.radius - clamp(depth, 0, MAX_SQUEEZE);
}

function gatherBody(body: Body, frame: Body | null): void {
  if (body.isSoft && !focus) {
    if (isExcused(body)) return;
    hasSoftParts = hasSoftParts || body.policies.isOneWay !== 0 || subject.has(CharacterFlag.Pinned);
  }
  const pose = poseAt(body, time);
  const part = nextPart();
  if (!frame) {
    part.rotation = pose.isIdentity ? IDENTITY : pose;
  } else if (body === frame && !subject.has(CharacterFlag.Tilted)) {
    part.rotation = IDENTITY;
  } else {
    if (body === frame) part.setInverse(subject.tiltAxes);
    else part.setProduct(inverseBasis, pose);
    part.rotation = part;
  }
  if (body === subject.carrier && !focus) part.origin.copy(anchor);
  else if (!frame && part.rotation === IDENTITY) part.origin.setDifference(space.origin, pose.origin);
  else pose.toInner(part.origin, space.origin);
  gatherPart(
    part,
    body.shape,
    changetype<usize>(body),
    TAKES_SHORT_CUTS && body === subject.landmark ? subject.memo : null,
  );
}

function gather(): void {
  gathered.copy(needed);
  if (!heading.isZero()) {
    needed.low.add(heading);
    needed.high.add(heading);
    gathered.merge(needed);
  }
  // Room for the small corrections of the rounds that follow.
  gathered.grow(radius >> 4);
  const frame = subject.frame;
  if (frame) {
    space.copy(axesAt(subject, time));
    inverseBasis.setInverse(space);
    worldRegion.setOuter(space, gathered);
  } else {
    worldRegion.low.setSum(gathered.low, space.origin);
    worldRegion.high.setSum(gathered.high, space.origin);
  }
  const only = focus;
  if (!only) findBodies(worldRegion, true, subject.landmark, subject.mask);
  beginGathering(gathered);
  hasSoftParts = false;
  const count = only ? 1 : neighbours.count;
  for (let index = 0; index < count; index++) gatherBody(only ? only : neighbours.at(index), frame);
  hasGathered = true;
}

/** `start` must hold the segment's start in the part's space. */
function measure(out: Contact, part: Part, triangle: Triangle | null, height: i64, reach: i64): bool {
  const axis = part.rotation.rowZ;
  const isNear = triangle
    ? closestToTriangle(out, triangle, start, axis, height, reach)
    : closestToSolid(out, part.shape, start, axis, height, reach);
  if (!isNear) return false;
  const rotation = part.rotation;
  if (out.isUp()) out.set(rotation.xz, rotation.yz, rotation.zz);
  else if (rotation !== IDENTITY) rotation.rotate(out.normal, out.normal);
  out.body = changetype<Body>(part.owner);
  out.part = part;
  out.triangle = triangle;
  out.gap = out.distance - radius;
  out.leeway = 0;
  return true;
}

function dropUnadmitted(reach: i64): void {
  const count = contactCount;
  contactCount = 0;
  for (let index = 0; index < count; index++) {
    const contact = contactAt(index);
    if (contact.body.isSoft && !(admit(contact) && contact.distance <= reach)) continue;
    copyRecord(contactAt(contactCount++), contact);
  }
}

function scanTriangles(part: Part, height: i64, reach: i64, leastFlatness: i64): void {
  const axis = part.rotation.rowZ;
  if (axis.isUp()) end.set(start.x, start.y, start.z + height);
  else end.setAdvanced(start, axis, height);
  siftPart(part, start, end, reach);
  siftByPlanes(start, axis, height, reach, leastFlatness);
  for (let index = 0; index < sifted.count; index++)
    contactCount += <i32>measure(contactAt(contactCount), part, sifted.at(index), height, reach);
}

/** Lists what lies within `reach` of an upright segment. False if there is too much of it. */
function scanSegment(position: Vector, height: i64, reach: i64, leastFlatness: i64): bool {
  needed.setPoint(position);
  needed.highZ += height;
  needed.grow(reach + TOUCH);
  if (!hasGathered || !gathered.contains(needed)) gather();
  contactCount = 0;
  if (hasOverflowed) {
    subject.limit = Limit.Pieces;
    return false;
  }
  for (let index = 0; index < partCount; index++) {
    const part = partAt(index);
    part.toShapeSpace(start, position);
    if (part.shape.kind <= ShapeKind.Hull)
      contactCount += <i32>measure(contactAt(contactCount), part, null, height, reach);
    else if (part.end > part.first) scanTriangles(part, height, reach, leastFlatness);
  }
  if (hasSoftParts) dropUnadmitted(reach);
  return true;
}

/** Lists the contacts of the capsule at `position` whose gap is at most `range`. False if there are too many. */
export function scan(position: Vector, range: i64): bool {
  return scanSegment(position, length, radius + range, 0);
}

/** The same, without the triangles that are too steep to stand on. */
export function scanForGround(position: Vector, range: i64): bool {
  return scanSegment(position, length, radius + range, subject.walkableZ);
}

/** Lists what lies within `reach` of a point. False if there is too much of it. */
export function scanPoint(point: Vector, reach: i64): bool {
  return scanSegment(point, 0, reach, 0);
}

/** The contact with the same piece from another position, if its gap there is at most `range`. */
export function measureFrom(out: Contact, contact: Contact, position: Vector, range: i64): bool {
  contact.part.toShapeSpace(start, position);
  if (!measure(out, contact.part, contact.triangle, length, radius + range)) return false;
  out.setBack(contact.leeway);
  return true;
}

/** Whether a contact's piece is within `reach` of a point. */
export function isPieceNear(contact: Contact, point: Vector, reach: i64): bool {
  contact.part.toShapeSpace(start, point);
  return measure(spare, contact.part, contact.triangle, 0, reach);
}

export function deepestContact(): Contact | null {
  if (contactCount === 0) return null;
  let deepest = contactAt(0);
  for (let index = 1; index < contactCount; index++) {
    const contact = contactAt(index);
    if (contact.rank < deepest.rank || (contact.rank === deepest.rank && contact.precedes(deepest))) deepest = contact;
  }
  return deepest;
}

/** How far the capsule at `position` is inside anything. */
export function depthAt(position: Vector): i64 {
  scan(position, 0);
  const deepest = deepestContact();
  return deepest ? -deepest.gap : 0;
}

/** So near the capsule's axis that the next move could cross the surface. No solve goes on from here. */
export function isTooDeep(contact: Contact): bool {
  return contact.distance <= radius >> 4;
}

export function isWalkable(normal: Vector): bool {
  return normal.z >= subject.walkableZ;
}
