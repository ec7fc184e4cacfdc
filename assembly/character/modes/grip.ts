import { Bounds } from '../../collision/bounds';
import { ONE, ratio } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { beginCastDown, castAtBody } from '../collide/cast-down';
import { Contact } from '../collide/contact';
import { ContactQuery } from '../collide/contact-query';
import { collideCapsule, depthAt } from '../collide/find-contacts';
import { findBodiesNear } from '../collide/near-bodies';
import { isStep } from '../move/stair-step';
import { Character } from '../state/character';
import { TOUCH, WALL_LEAN } from '../state/tolerances';

// What a character can climb: its grip is one contact. Each result is valid until the next call.

/** The cosine of 50°. Input within this of straight at a surface presses towards it, as a diagonal of two keys does. */
export const FACING: i64 = 690188018;
/** The cosine of 20°. This near to straight at it, even a thin pole is ahead. */
const HEAD_ON: i64 = 1008987269;
/** The Z of a normal that overhangs by 30°, and by 45°. It can catch the first, and hold on to the second. */
const CATCH_OVERHANG: i64 = -(ONE >> 1);
const HOLD_OVERHANG: i64 = -759250125;

export enum Walls {
  Climbable = 1,
  Plain = 2,
  Any = 3,
}

export const NO_LEDGE: i64 = i64.MIN_VALUE;

const query = ContactQuery.create();
const region = Bounds.scratch();
const level = Vector.scratch();
const heading = Vector.scratch();
const point = Vector.scratch();
const probe = Vector.scratch();

/** The cosine between a level direction of any length and the way into a surface, seen from above. */
export function facingOf(x: i64, y: i64, normal: Vector): i64 {
  level.set(normal.x, normal.y, 0);
  heading.set(x, y, 0);
  level.setDirection(level);
  heading.setDirection(heading);
  return -heading.along(level);
}

function nearer(best: Contact | null, contact: Contact): Contact {
  return !best || contact.rank < best.rank || (contact.rank === best.rank && contact.precedes(best)) ? contact : best;
}

function touchRangeOf(character: Character): i64 {
  return (character.radius >> 4) + TOUCH;
}

export function isNearClimbable(character: Character): bool {
  region.setPoint(character.position);
  region.grow(2 * (character.halfHeight + character.radius));
  const nearby = findBodiesNear(character, region, true, character.mask);
  for (let index = 0; index < nearby.count; index++) if (nearby.at(index).policies.isClimbable) return true;
  return false;
}

/** Whether its axis is heading for the piece. The corner of a ladder that it brushes along has a normal that faces it too. */
function isAhead(contact: Contact, facing: i64): bool {
  if (facing >= HEAD_ON) return true;
  contact.getPoint(point);
  probe.set(point.x, point.y, 0);
  probe.setAdvanced(ZERO, heading, ratio(probe.length(), facing));
  probe.z = point.z;
  return query.isPieceNear(contact, probe, query.radius >> 3);
}

/** Something steep that it touches and heads into, along a level direction. */
function findSteepAhead(character: Character, x: i64, y: i64, wanted: Walls): Contact | null {
  query.begin(character);
  const contacts = collideCapsule(query, ZERO, touchRangeOf(character));
  let wall: Contact | null = null;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (!(wanted & (contact.body.policies.isClimbable ? Walls.Climbable : Walls.Plain))) continue;
    if (query.isWalkable(contact) || contact.z < CATCH_OVERHANG) continue;
    const facing = facingOf(x, y, contact);
    if (facing >= FACING && isAhead(contact, facing)) wall = nearer(wall, contact);
  }
  return wall;
}

/** The same, if that is no step. */
export function findWallAhead(character: Character, x: i64, y: i64, wanted: Walls): Contact | null {
  const wall = findSteepAhead(character, x, y, wanted);
  return wall && !isStep(query, wall, ZERO) ? wall : null;
}

/** Whether its move presses on the face of a step. An air move takes one up by its edge alone. */
export function isAtRiser(character: Character): bool {
  if ((character.moveX | character.moveY) === 0) return false;
  const riser = findSteepAhead(character, character.moveX, character.moveY, Walls.Any);
  return riser !== null && riser.isFace && isStep(query, riser, ZERO);
}

/** What a climber holds. It is walkable only at the top, where no wall is as near. On a ledge, any body will do. */
export function findGrip(character: Character, isOnLedge: bool): Contact | null {
  query.begin(character);
  const contacts = collideCapsule(query, ZERO, character.radius >> 1);
  const isSteered = (character.moveX | character.moveY) !== 0;
  let wall: Contact | null = null;
  let top: Contact | null = null;
  let pressed: Contact | null = null;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (!(isOnLedge || contact.body.policies.isClimbable) || contact.z < HOLD_OVERHANG) continue;
    if (query.isWalkable(contact)) {
      top = nearer(top, contact);
      continue;
    }
    const isFaced = isSteered && facingOf(character.moveX, character.moveY, contact) >= FACING;
    if (!isOnLedge || !isSteered || isFaced) wall = nearer(wall, contact);
    if (isFaced && contact.isFace) pressed = nearer(pressed, contact);
  }
  // In a corner it holds the wall that it presses on, whichever is nearer by a rounding.
  if (wall && pressed && pressed.gap <= wall.gap + touchRangeOf(character)) wall = pressed;
  return wall && (!top || wall.gap <= top.gap + touchRangeOf(character)) ? wall : top;
}

/** Whether the lower cap is coming over an edge. */
export function isOverEdge(grip: Contact): bool {
  return !grip.isFace && grip.z > WALL_LEAN;
}

/** The height of walkable ground under `probe`, and at most `length` below it. */
function findTread(character: Character, length: i64): i64 {
  const cast = beginCastDown(character, probe, length);
  region.setPoint(cast.ray.start);
  region.grow(length + TOUCH);
  const nearby = findBodiesNear(character, region, true, character.mask);
  for (let index = 0; index < nearby.count; index++) castAtBody(cast, nearby.at(index));
  if (cast.owner === 0 || cast.distance === 0) return NO_LEDGE;
  character.basis.unrotate(heading, cast.normal);
  return query.isWalkable(heading) ? probe.z - cast.distance - TOUCH : NO_LEDGE;
}

/**
 * The height of the top of the wall that `findWallAhead` has just given, if that is at most `highest` and has room to
 * stand on. Heights are from the centre of the lower cap.
 */
export function findLedge(character: Character, wall: Contact, highest: i64): i64 {
  const radius = character.radius;
  wall.getPoint(point);
  level.set(wall.x, wall.y, 0);
  level.setDirection(level);
  // Just behind a sheer edge, and then further in, for a wall that leans back or is rounded off.
  for (let quarters: i64 = 1; quarters <= 4 && highest > point.z; quarters += 3) {
    probe.setAdvanced(point, level, -quarters * (radius >> 2));
    probe.z = highest + 4 * TOUCH;
    const top = findTread(character, probe.z - point.z + (radius >> 3));
    if (top === NO_LEDGE) continue;
    probe.set(point.x, point.y, top + radius + (radius >> 2));
    if (depthAt(query, probe) > TOUCH) continue;
    // The way up to there must be free too.
    probe.set(0, 0, top + radius);
    if (depthAt(query, probe) <= TOUCH) return top;
  }
  return NO_LEDGE;
}
