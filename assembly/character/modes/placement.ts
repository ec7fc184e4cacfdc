import { ratio } from '../../math/fixed';
import { cosine } from '../../math/trigonometry';
import { Vector, ZERO } from '../../math/vector';
import { displace, forgetBerth, reanchor, setGround } from '../state/position';
import { Character, CharacterFlag, Limit, Stance } from '../state/character';
import { Contact } from '../collide/contact';
import { setCrouching } from './crouch';
import { findWayOut } from '../collide/deep-depenetration';
import { alignWithField } from '../carry/up-field';
import { dropGround, land, takeOff } from '../state/landing';
import { stop } from './knockback';
import { NO_LEEWAY, setRelief } from '../collide/contact-filter';
import { closeCoyoteWindow } from './jump-buffer';
import { pushOut } from '../collide/depenetration';
import { isPressedOn } from '../state/gravity';
import { isHeldUp } from '../move/air-move';
import { stride } from '../move/ground-move';
import { support } from '../move/mover';
import { contactAt, contactCount, deepestContact, depthAt, enter, isWalkable, scan } from '../collide/find-contacts';
import { OVERLAP, PLACEMENT_SNAP, TOUCH } from '../state/tolerances';

// Every move assumes a free start. What can break that (a spawn, a teleport, a new size, a new body) is made
// good here at the start of the next step, so a character can be added before or after its floor.

/** A slope this much steeper than the limit (as a cosine, about 0.0003°) is the limit itself, rounded. */
const SLOPE_SLACK: i64 = 4096;

const offset = Vector.scratch();
/** Most characters of a world share one limit, and a restore prepares them all. */
let lastSlope: i64 = -1;
let lastCosine: i64 = 0;

/** Works out what the settings imply. */
export function prepareCharacter(character: Character): void {
  if (character.maxSlope !== lastSlope) {
    lastSlope = character.maxSlope;
    lastCosine = cosine(<u32>lastSlope);
  }
  character.walkableZ = lastCosine - SLOPE_SLACK;
  setCrouching(character, character.has(CharacterFlag.Crouching));
}

/** Puts the capsule's centre at a point of the world, at rest in its frame. */
export function place(character: Character, center: Vector): void {
  forgetBerth(character);
  dropGround(character);
  stop(character);
  closeCoyoteWindow(character);
  character.mark(CharacterFlag.Pinned | CharacterFlag.Dropping | CharacterFlag.Rising, false);
  character.stepLag = 0;
  character.hasHistory = false;
  alignWithField(character, center);
  offset.set(0, 0, character.halfHeight);
  character.basis.rotate(offset, offset);
  character.position.setDifference(center, offset);
  reanchor(character);
  character.flags |= CharacterFlag.Placed;
}

/** Keeps the soles where they were when the radius has grown by `growth`. */
export function regrow(character: Character, growth: i64): void {
  offset.set(0, 0, growth);
  displace(character, offset);
  character.flags |= CharacterFlag.Reshaped;
}

/** The deepest contact where it is. One that is an overlap is noted for the event. */
export function noteOverlap(character: Character): Contact | null {
  enter(character);
  scan(ZERO, 0);
  const deepest = deepestContact();
  if (deepest && deepest.gap < -OVERLAP) {
    character.overlapId = deepest.body.id;
    character.overlapDepth = -deepest.gap;
  }
  return deepest;
}

function moveOut(character: Character): void {
  character.flags &= ~CharacterFlag.Embedded;
  const deepest = noteOverlap(character);
  if (!deepest || deepest.gap >= -TOUCH) return;
  if (deepest.gap < -OVERLAP) {
    const mayBePinned = deepest.body.isReported && !character.has(CharacterFlag.Pinned);
    if (!findWayOut(offset, deepest, !character.has(CharacterFlag.Placed))) {
      if (mayBePinned && offset.isZero()) {
        // Unlike one that is embedded, it can then walk out, and is kept out of all else.
        character.mark(CharacterFlag.Pinned, true);
        moveOut(character);
        return;
      }
      character.flags |= CharacterFlag.Embedded;
      stop(character);
    }
  } else if (!pushOut(offset, ZERO)) {
    return;
  }
  displace(character, offset);
}

/** One-way ground lets through whoever is in it, but not one that was only put down a little too low. */
function riseOutOfOneWays(character: Character): void {
  enter(character);
  setRelief(NO_LEEWAY);
  scan(ZERO, 0);
  offset.clear();
  for (let index = 0; index < contactCount; index++) {
    const contact = contactAt(index);
    if (contact.body.policies.isOneWay && isWalkable(contact) && contact.distance > character.radius >> 1)
      offset.z = max(offset.z, ratio(-contact.gap, contact.z));
  }
  setRelief(0);
  if (offset.z > TOUCH && offset.z < character.radius && depthAt(offset) <= TOUCH) displace(character, offset);
}

/** A character put down on a platform rides it from the first tick. It has not flown, so it does not land. */
function standIfNear(character: Character): void {
  if (character.isGrounded || character.knockZ > 0) return;
  riseOutOfOneWays(character);
  enter(character);
  offset.clear();
  support.lose();
  if (!stride(offset, ZERO, PLACEMENT_SNAP, false)) return;
  const body = support.body;
  if (!body || !isPressedOn(character, support)) return;
  displace(character, offset);
  land(character, body, ZERO, support);
  setGround(character, Stance.Ground, body, support);
  character.announcedGroundId = body.id;
}

export function needsSettling(character: Character): bool {
  return character.has(CharacterFlag.Placed | CharacterFlag.Reshaped | CharacterFlag.Embedded);
}

export function settle(character: Character): void {
  const ground = character.ground;
  forgetBerth(character);
  if (!character.isAlive) {
    character.mark(CharacterFlag.Placed | CharacterFlag.Reshaped, false);
    return;
  }
  if (ground && (ground.presence & character.mask) === 0) takeOff(character);
  character.isNewlyPlaced = character.has(CharacterFlag.Placed);
  moveOut(character);
  // Tries at a way out may run out of rounds; what counts is the `overlap` event.
  if (character.limit === Limit.Rounds) character.limit = Limit.None;
  character.isUnsure = true;
  if (character.has(CharacterFlag.Embedded)) {
    // It makes no move, which is what would show that its ground is gone.
    enter(character);
    if (character.isGrounded && !isHeldUp(ZERO, character.ground)) dropGround(character);
    return;
  }
  if (character.has(CharacterFlag.Placed)) standIfNear(character);
  character.flags &= ~(CharacterFlag.Placed | CharacterFlag.Reshaped);
}
