import { assertStage, Stage } from '../../base/debug';
import { ratio } from '../../math/fixed';
import { cosine } from '../../math/trigonometry';
import { Vector, ZERO } from '../../math/vector';
import { alignWithField } from '../carry/up-field';
import { Contact } from '../collide/contact';
import { Cut, depenetrateDeep, findTop, isUnderCeiling } from '../collide/deep-depenetration';
import { depenetrate } from '../collide/depenetration';
import { collideCapsule, depthAt, isSupportedBy } from '../collide/find-contacts';
import { forgetTouches } from '../collide/touches';
import { groundMove } from '../move/ground-move';
import { MoveContext } from '../move/move-context';
import { Character, CharacterFlag, Limit, Stance } from '../state/character';
import { isPressedOn } from '../state/gravity';
import { setGround } from '../state/ground';
import { clearGround, land, takeOff } from '../state/landing';
import { layPlane } from '../state/locked-axis';
import { dismount } from '../state/mount';
import { displace, forgetBerth, reanchor } from '../state/position';
import { reseat } from '../state/seat';
import { OVERLAP, PLACEMENT_SNAP, TOUCH } from '../state/tolerances';
import { settleInSeat } from './attached';
import { closeCoyoteWindow } from './coyote-time';
import { setCrouching } from './crouch';
import { clearVelocity } from './knockback';

// Every move assumes a free start. What can break that (a spawn, a teleport, a new size, a new body) is made
// good here at the start of the next step, so a character can be added before or after its floor.

/** A slope this much steeper than the limit (as a cosine, about 0.0003°) is the limit itself, rounded. */
const SLOPE_SLACK: i64 = 4096;

const context = MoveContext.create();
const offset = Vector.scratch();
/** Most characters of a world share one limit, and a restore prepares them all. */
let lastSlope: i64 = -1;
let lastCosine: i64 = 0;

let hasMetStandable = false;

/** Only a world that has had one makes room for towers. */
export function hasHadStandables(): bool {
  return hasMetStandable;
}

/** Works out what the settings imply. */
export function prepareCharacter(character: Character): void {
  if (character.maxSlope !== lastSlope) {
    lastSlope = character.maxSlope;
    lastCosine = cosine(<u32>lastSlope);
  }
  character.walkableZ = lastCosine - SLOPE_SLACK;
  if (character.isStandable) hasMetStandable = true;
  setCrouching(character, character.has(CharacterFlag.Crouching));
}

/** Puts the capsule's centre at a point of the world, at rest in its frame. */
export function place(character: Character, center: Vector): void {
  forgetBerth(character);
  dismount(character);
  clearGround(character);
  clearVelocity(character);
  closeCoyoteWindow(character);
  character.mark(CharacterFlag.Pinned | CharacterFlag.Dropping | CharacterFlag.Rising | CharacterFlag.Reshaped, false);
  forgetTouches(character);
  character.stepLag = 0;
  character.hasHistory = false;
  alignWithField(character, center);
  offset.set(0, 0, character.halfHeight);
  character.basis.rotate(offset, offset);
  character.position.setDifference(center, offset);
  reanchor(character);
  layPlane(character);
  character.flags |= CharacterFlag.Placed;
}

/** Keeps the soles where they were when the radius has grown by `growth`. */
export function keepFeetOnResize(character: Character, growth: i64): void {
  offset.set(0, 0, growth);
  if (character.isAttached) reseat(character);
  else displace(character, offset);
  character.flags |= CharacterFlag.Reshaped;
}

/** The deepest contact where it is. One that is an overlap is noted for the event. */
export function noteOverlap(character: Character): Contact | null {
  context.begin(character);
  const deepest = collideCapsule(context, ZERO, 0).deepest();
  if (deepest && deepest.gap < -OVERLAP) {
    character.overlapId = deepest.body.id;
    character.overlapDepth = -deepest.gap;
  }
  return deepest;
}

/** Sets `offset` as `depenetrateDeep` does. One that was put down is more likely meant to be on a floor than under it. */
function findWayOut(character: Character, deepest: Contact): bool {
  const depth = -deepest.gap;
  const isPlaced = character.has(CharacterFlag.Placed);
  const isOut = depenetrateDeep(offset, context, deepest, !isPlaced);
  if (!isPlaced || (isOut && !isUnderCeiling(context, offset))) return isOut;
  return findTop(offset, context, isOut ? offset.length() : depth) || isOut;
}

/** A mesh is hollow, but a hollow that is too narrow for the capsule is the inside of a wall. It leaves that by the nearest face. */
function findWayOutOfWall(character: Character): bool {
  if (!offset.isZero() || !character.has(CharacterFlag.Placed | CharacterFlag.Enclosed)) return false;
  const deepest = collideCapsule(context, ZERO, 0).deepest();
  return (
    deepest !== null && deepest.triangle !== null && depenetrateDeep(offset, context, deepest, false, Cut.FromBehind)
  );
}

function moveOut(character: Character): void {
  character.flags &= ~CharacterFlag.Embedded;
  const deepest = noteOverlap(character);
  if (!deepest || deepest.gap >= -TOUCH) return;
  if (deepest.gap < -OVERLAP) {
    const mayBePinned = deepest.body.isReported && !character.has(CharacterFlag.Pinned);
    if (!findWayOut(character, deepest) && !findWayOutOfWall(character)) {
      if (mayBePinned && offset.isZero()) {
        // Unlike one that is embedded, it can then walk out, and is kept out of all else.
        character.mark(CharacterFlag.Pinned, true);
        moveOut(character);
        return;
      }
      character.flags |= CharacterFlag.Embedded;
      clearVelocity(character);
    }
  } else if (!depenetrate(offset, context, ZERO)) {
    return;
  }
  displace(character, offset);
}

/** One-way ground lets through whoever is in it, but not one that was only put down a little too low. */
function riseOutOfOneWays(character: Character): void {
  context.begin(character);
  context.isFiltered = false;
  const contacts = collideCapsule(context, ZERO, 0);
  offset.clear();
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (contact.body.policies.isOneWay && context.isWalkable(contact) && contact.distance > character.radius >> 1)
      offset.z = max(offset.z, ratio(-contact.gap, contact.z));
  }
  context.isFiltered = true;
  if (offset.z > TOUCH && offset.z < character.radius && depthAt(context, offset) <= TOUCH) displace(character, offset);
}

/** A character put down on a platform rides it from the first tick. It has not flown, so it does not land. */
function standIfNear(character: Character): void {
  if (character.isGrounded || character.knockZ > 0 || character.fallZ > 0 || character.isHeldAloft) return;
  riseOutOfOneWays(character);
  context.beginMove(character);
  if (!groundMove(context, ZERO, PLACEMENT_SNAP, false)) return;
  const support = context.support;
  const body = support.body;
  if (!body || !isPressedOn(character, support)) return;
  displace(character, context.position);
  land(character, body, ZERO, support);
  setGround(character, Stance.Ground, body, support);
  character.announcedGroundId = body.id;
}

export function needsSettling(character: Character): bool {
  return character.has(CharacterFlag.Placed | CharacterFlag.Reshaped | CharacterFlag.Embedded);
}

/** Gets it out of what it is in, and onto ground that it was put down on. */
export function settle(character: Character): void {
  assertStage(Stage.Settle);
  const ground = character.ground;
  forgetBerth(character);
  if (!character.isAlive) {
    character.mark(CharacterFlag.Placed | CharacterFlag.Reshaped, false);
    return;
  }
  if (ground && (ground.presence & character.mask) === 0) takeOff(character);
  character.isNewlyPlaced = character.has(CharacterFlag.Placed);
  if (character.isAttached) {
    settleInSeat(character);
    return;
  }
  moveOut(character);
  // Tries at a way out may run out of rounds; what counts is the `overlap` event.
  if (character.limit === Limit.Rounds) character.limit = Limit.None;
  character.needsGroundCheck = true;
  if (character.has(CharacterFlag.Embedded)) {
    // It makes no move, which is what would show that its ground is gone.
    context.begin(character);
    if (character.isGrounded && !isSupportedBy(context, ZERO, character.ground)) clearGround(character);
    return;
  }
  if (character.has(CharacterFlag.Placed)) standIfNear(character);
  character.flags &= ~(CharacterFlag.Placed | CharacterFlag.Reshaped);
}
