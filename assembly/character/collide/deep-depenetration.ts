import { ONE } from '../../math/fixed';
import { UP, Vector, ZERO } from '../../math/vector';
import { Character, Limit } from '../state/character';
import { lockedPart, setLockedPart } from '../state/locked-axis';
import { TOUCH } from '../state/tolerances';
import { Contact, ContactList } from './contact';
import { ContactQuery } from './contact-query';
import { depenetrate } from './depenetration';
import { collideCapsule, probePoint } from './find-contacts';
import { ESCAPE_WORK } from './work';

// Depenetration for a capsule that was put deep inside something. Straight ways are tried side by side, a step at a
// time, so the shortest wins. None goes through a surface that the capsule's axis was not in already.

/** Steps of half a radius: 25 m for the default capsule. A longer way takes several ticks. */
const MAX_STEPS = 128;
const DIAGONAL: i64 = 759250125;
const WAY_COUNT = 11;
const NORMAL_WAY = 1;
const DOWN_WAY = 1 << 10;
// biome-ignore format: one direction a line
const ways = memory.data<i64>([
  0, 0, 0, // the deepest contact's normal
  0, 0, ONE,
  ONE, 0, 0, -ONE, 0, 0,
  0, ONE, 0, 0, -ONE, 0,
  DIAGONAL, DIAGONAL, 0, -DIAGONAL, DIAGONAL, 0,
  DIAGONAL, -DIAGONAL, 0, -DIAGONAL, -DIAGONAL, 0,
  0, 0, -ONE,
]);

const probe = Vector.scratch();
const previous = Vector.scratch();
const gained = Vector.scratch();
const onTop = Vector.scratch();
const center = Vector.scratch();
const before = Contact.reserve();

function wayAt(index: i32): Vector {
  return changetype<Vector>(ways + <usize>index * offsetof<Vector>());
}

/** Which of the pieces that cut the capsule where it started a way may go through. */
export enum Cut {
  None,
  /** Upright triangles that it is behind, as it is inside a wall. */
  FromBehind,
  Any,
}

function mayCross(query: ContactQuery, contact: Contact, cut: Cut): bool {
  if (cut === Cut.None || !query.measureFrom(before, contact, ZERO, -TOUCH)) return false;
  const triangle = contact.triangle;
  if (cut === Cut.Any || !triangle) return cut === Cut.Any;
  const part = query.partOf(contact);
  center.set(0, 0, query.length >> 1);
  part.toShapeSpace(center, center);
  return triangle.heightOf(center) < 0 && abs(triangle.tiltOf(part.rotation.rowZ)) < ONE >> 1;
}

/**
 * Whether a step from `previous` to where these contacts are takes the axis into, or across, a piece that it was outside.
 */
function crossesSurface(query: ContactQuery, contacts: ContactList, cut: Cut): bool {
  if (contacts.hasOverflowed) return true;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    // No step takes the axis deeper into a piece than the capsule is long.
    if (contact.distance > query.radius >> 1 || contact.distance < -query.length - query.radius) continue;
    if (mayCross(query, contact, cut)) continue;
    if (!query.measureFrom(before, contact, previous, query.radius)) return true;
    if (before.distance > 0 && (contact.distance <= 0 || contact.along(before) < 0)) return true;
  }
  return false;
}

/** Turns the way along the normal into the plane of a locked axis, and returns a bit for each way that lies in that. */
function keepWaysInPlane(character: Character): i32 {
  const normal = wayAt(0);
  setLockedPart(normal, character, 0);
  if (normal.setDirection(normal) === 0) normal.copy(UP);
  let open = 0;
  for (let index = 0; index < WAY_COUNT; index++) if (lockedPart(wayAt(index), character) === 0) open |= 1 << index;
  return open;
}

/** Whether a push has any hope. */
function isShallow(query: ContactQuery, contacts: ContactList): bool {
  const deepest = contacts.deepest();
  return !deepest || !query.isTooDeep(deepest);
}

/** Whether the lower cap's centre is near enough to a surface to cross it in one step. */
function isCapAtSurface(query: ContactQuery, position: Vector): bool {
  return !probePoint(query, position, (query.radius >> 2) + TOUCH).isClear;
}

/** The way to go on with when not all can be afforded: up if it is open, and the normal last, which in a heap leads to and fro. */
function steadiestOf(open: i32): i32 {
  return open === NORMAL_WAY ? 0 : ctz(open & ~NORMAL_WAY);
}

/**
 * Sets `end` to a free place and returns true, or to as far as it got and returns false. A character that
 * `wasFree` where it is has grown or turned into something, and must leave on the side where its lower cap is.
 */
export function depenetrateDeep(
  end: Vector,
  query: ContactQuery,
  deepest: Contact,
  wasFree: bool,
  cut: Cut = Cut.None,
): bool {
  wayAt(0).copy(deepest);
  const depth = -deepest.distance;
  if (depenetrate(end, query, ZERO)) return true;
  const stepLength = query.radius >> 1;
  const keepsSide = wasFree && !isCapAtSurface(query, ZERO);
  // Down is tried only on a known side: otherwise it would drop a sunken character out of the world.
  let open = (1 << WAY_COUNT) - 1 - (keepsSide ? 0 : DOWN_WAY);
  if (query.character.isInPlane) open &= keepWaysInPlane(query.character);
  // No other way can be shorter than the depth, so one that is out of reach needs no rivals.
  if (depth > <i64>MAX_STEPS * stepLength) open = NORMAL_WAY;
  // The ways share the first half of the budget. One then goes on alone, so that every tick gains ground.
  const workLeftAtEnd = query.workLeft - ESCAPE_WORK;
  let isRationed = false;
  gained.clear();
  for (let step = 1; step <= MAX_STEPS && open; step++) {
    for (let index = 0; index < WAY_COUNT; index++) {
      if (!(open & (1 << index))) continue;
      previous.setAdvanced(ZERO, wayAt(index), <i64>(step - 1) * stepLength);
      probe.setAdvanced(ZERO, wayAt(index), <i64>step * stepLength);
      if (keepsSide && isCapAtSurface(query, probe)) {
        open &= ~(1 << index);
        continue;
      }
      const contacts = collideCapsule(query, probe, 0);
      if (crossesSurface(query, contacts, cut)) {
        open &= ~(1 << index);
        continue;
      }
      if (isShallow(query, contacts) && depenetrate(end, query, probe)) return true;
      if (query.workLeft >= workLeftAtEnd + (ESCAPE_WORK >> 1) || index !== steadiestOf(open)) continue;
      isRationed = true;
      open = 1 << index;
      gained.copy(probe);
    }
    if (isRationed && query.workLeft < workLeftAtEnd) break;
  }
  if (isRationed) query.character.limit = Limit.Work;
  else if (open & NORMAL_WAY) gained.setAdvanced(ZERO, wayAt(0), <i64>MAX_STEPS * stepLength);
  end.copy(depth > 0 ? gained : ZERO);
  return false;
}

/** Whether the capsule touches a surface that faces down, at a slope of 60° or less. */
export function isUnderCeiling(query: ContactQuery, position: Vector): bool {
  const contacts = collideCapsule(query, position, query.radius >> 1);
  for (let index = 0; index < contacts.count; index++) if (contacts.at(index).z <= -ONE / 2) return true;
  return false;
}

/**
 * For a capsule that was put across a floor, as by one who gives the position of the feet. Sets `end` to the top of what
 * cuts it, if that is at most twice as far as `otherWay`. Otherwise returns false, and leaves `end` alone.
 */
export function findTop(end: Vector, query: ContactQuery, otherWay: i64): bool {
  // Any deeper, it is buried.
  if (otherWay > query.length + 2 * query.radius) return false;
  const stepLength = query.radius >> 1;
  for (let step = 1; step <= MAX_STEPS && <i64>(step - 1) * stepLength < 2 * otherWay; step++) {
    previous.set(0, 0, <i64>(step - 1) * stepLength);
    probe.set(0, 0, <i64>step * stepLength);
    const contacts = collideCapsule(query, probe, 0);
    if (crossesSurface(query, contacts, Cut.Any)) return false;
    if (!isShallow(query, contacts) || !depenetrate(onTop, query, probe)) continue;
    if (onTop.z <= 0 || onTop.length() > 2 * otherWay) continue;
    end.copy(onTop);
    return true;
  }
  return false;
}
