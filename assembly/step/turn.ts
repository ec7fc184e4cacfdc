import { hasContactRules, hasModeBodies, hasTriggers, lifts } from '../body/bodies';
import { commitCarry } from '../character/carry/carry';
import { easeOut, updatePin } from '../character/carry/pinned';
import { followField } from '../character/carry/up-field';
import { countCoyoteTime } from '../character/modes/coyote-time';
import { changePosture, tryToStand } from '../character/modes/crouch';
import { followDrop, takeDrop } from '../character/modes/drop-through';
import { cutJump, jump, takeOffSpeed } from '../character/modes/jump';
import { forgetPress, Press, takePress } from '../character/modes/jump-buffer';
import { followSurroundings, swimIfPutInWater } from '../character/modes/mode-changes';
import { moveInMode, steerInMode } from '../character/modes/modes';
import { noteOverlap, place } from '../character/modes/placement';
import { spendKnocks } from '../character/modes/rebound';
import { steer } from '../character/modes/steering';
import { isAtRest } from '../character/modes/walk';
import { Constraints, NO_CONSTRAINTS } from '../character/move/constraints';
import { fadeStepLag } from '../character/move/step-smoothing';
import { Character, CharacterFlag, Limit } from '../character/state/character';
import { ageThreats } from '../character/state/crush-warnings';
import { mayFeelImpacts } from '../character/state/impacts';
import { takeOff } from '../character/state/landing';
import { keepVelocityInPlane, returnToPlane } from '../character/state/locked-axis';
import { Mode } from '../character/state/mode';
import { getCenter, locate } from '../character/state/position';
import { forgetPush } from '../character/state/push-velocity';
import { clamp, ONE } from '../math/fixed';
import { MAX_CHARACTER_SIZE, MAX_COORDINATE } from '../math/limits';
import { Vector } from '../math/vector';
import { answerImpacts } from '../rules/contacts';
import { answerCrush } from '../rules/harm';
import { leaveLift } from '../rules/lifts';
import { updateTriggers } from '../rules/triggers';
import {
  announceFooting,
  announceGround,
  announceLimit,
  announceMode,
  announceOverlap,
  EventKind,
  emit,
} from '../world/events';
import { rememberPose } from '../world/render';
import { expectSettling } from './settling';

// One character's turn in a tick: `beCarried`, `takeInput`, `makeOwnMove` and `endTurn`.

const CANNOT_ACT: CharacterFlag = CharacterFlag.Embedded | CharacterFlag.Dead;
const POSTURE: CharacterFlag = CharacterFlag.WantsCrouch | CharacterFlag.Crouching;
/** The flags that do not rule out the short way of `takeTurnAlone`. */
const PLAIN: CharacterFlag =
  CharacterFlag.LocalGravity |
  CharacterFlag.Rising |
  CharacterFlag.OnEdge |
  CharacterFlag.Pushed |
  CharacterFlag.Hindered;

const center = Vector.scratch();

export function beCarried(character: Character): void {
  rememberPose(character);
  if (character.has(CharacterFlag.Pushed)) forgetPush(character);
  if (character.has(CharacterFlag.Unmourned)) {
    character.mark(CharacterFlag.Unmourned, false);
    emit(EventKind.Killed, character.id, 0);
  }
  announceOverlap(character);
  announceGround(character);
  commitCarry(character);
  if (character.impactCount > 0) spendKnocks(character);
  if (character.crusherCount) answerCrush(character);
  announceGround(character);
  if (character.has(CharacterFlag.Pinned) && !character.has(CANNOT_ACT) && !character.isAttached) easeOut(character);
}

export function wantsToStand(character: Character): bool {
  return (character.flags & POSTURE) === CharacterFlag.Crouching;
}

function takePosture(character: Character, mayStand: bool): void {
  if (character.has(CharacterFlag.Locked)) return;
  if (character.has(CharacterFlag.WantsCrouch)) changePosture(character, true);
  else if (mayStand) tryToStand(character);
}

function takeJump(character: Character, speed: i64): void {
  if (character.has(CharacterFlag.Contained)) forgetPress(character);
  const press = takePress(character);
  if (press === Press.None) return;
  announceFooting(EventKind.Jumped, character);
  jump(character, speed);
  forgetPress(character);
  if (press === Press.Tapped) cutJump(character);
}

/** Without `mayStand`, it stays crouched whatever room the bodies leave. */
export function takeInput(character: Character, mayStand: bool): void {
  if (hasTriggers) character.midway.copy(character.position);
  if (character.has(CANNOT_ACT)) {
    character.mark(CharacterFlag.WantsDrop, false);
    if (!character.isAlive) forgetPress(character);
    return;
  }
  if (character.has(POSTURE)) takePosture(character, mayStand);
  if (character.isNewlyPlaced && hasModeBodies) swimIfPutInWater(character);
  let speed: i64 = 0;
  if (character.mode !== Mode.Walk) {
    speed = steerInMode(character);
    character.mark(CharacterFlag.WantsDrop, false);
    if (character.mode !== Mode.Walk) {
      forgetPress(character);
      return;
    }
  } else if (character.pressLeft > 0) {
    // Before steering, which may ask for a pace that a wall does not allow.
    speed = takeOffSpeed(character);
  }
  steer(character);
  if (character.pressLeft === 0 && !character.has(CharacterFlag.WantsDrop)) return;
  if (character.has(CharacterFlag.WantsDrop)) takeDrop(character);
  takeJump(character, speed);
  announceGround(character);
}

/** The limit is on the capsule's centre, which is what the game gives and gets. */
function keepInWorld(character: Character): void {
  if (!character.position.isWithin(MAX_COORDINATE - 2 * MAX_CHARACTER_SIZE)) stopAtEdge(character);
}

function stopAtEdge(character: Character): void {
  getCenter(center, character);
  if (center.isWithin(MAX_COORDINATE)) return;
  center.set(
    clamp(center.x, -MAX_COORDINATE, MAX_COORDINATE),
    clamp(center.y, -MAX_COORDINATE, MAX_COORDINATE),
    clamp(center.z, -MAX_COORDINATE, MAX_COORDINATE),
  );
  place(character, center);
  if (character.isAlive) noteOverlap(character);
  announceOverlap(character);
  character.limit = Limit.Coordinates;
  expectSettling();
}

export function makeOwnMove(character: Character, constraints: Constraints): void {
  if (character.isInPlane) keepVelocityInPlane(character);
  // One that is still on a head makes its move with the tower, so this one has lost its bearer.
  if (character.isOnHead) takeOff(character);
  if (!character.has(CANNOT_ACT)) moveInMode(character, constraints);
  finishOwnMove(character);
}

export function finishOwnMove(character: Character): void {
  if (!character.has(CANNOT_ACT)) {
    if (character.has(CharacterFlag.Tilted)) followField(character);
    if (character.has(CharacterFlag.Dropping)) followDrop(character);
    if (hasModeBodies || character.has(CharacterFlag.HasRareState)) followSurroundings(character);
  }
  keepInWorld(character);
}

function closeTurn(character: Character): void {
  character.needsGroundCheck = false;
  character.isNewlyPlaced = false;
  character.hasFlown = false;
  countCoyoteTime(character);
  announceGround(character);
  if (character.stepLag !== 0) fadeStepLag(character);
}

/** Undoes the rounding of the tick's changes of carrier, and what it has gained across the plane. */
function settleInPlane(character: Character): void {
  if (returnToPlane(character.anchor, character, ONE)) locate(character);
  keepVelocityInPlane(character);
}

export function endTurn(character: Character): void {
  const ground = character.ground;
  if (character.has(CharacterFlag.Contained) || (ground && ground.lift)) {
    announceGround(character);
    leaveLift(character);
  }
  if (mayFeelImpacts(character)) answerImpacts(character);
  if (character.isInPlane) settleInPlane(character);
  closeTurn(character);
  if (character.has(CharacterFlag.HasRareState)) announceMode(character);
  if (character.has(CharacterFlag.Threatened)) ageThreats(character);
  if (character.has(CharacterFlag.Pinned)) {
    updatePin(character);
    announceOverlap(character);
  }
  if (hasTriggers || character.has(CharacterFlag.InTrigger)) updateTriggers(character, hasTriggers);
  announceLimit(character);
}

/** `takeInput`, `makeOwnMove` and `endTurn`, for one that is in no crowd. Most have no use for most of them. */
export function takeTurnAlone(character: Character): void {
  if (
    character.flags & ~PLAIN ||
    character.pressLeft > 0 ||
    hasTriggers ||
    hasContactRules ||
    hasModeBodies ||
    lifts.count > 0
  ) {
    takeInput(character, true);
    makeOwnMove(character, NO_CONSTRAINTS);
    endTurn(character);
    return;
  }
  if ((character.moveX | character.moveY) !== 0 || character.frame || !isAtRest(character)) {
    steer(character);
    moveInMode(character, NO_CONSTRAINTS);
  }
  keepInWorld(character);
  closeTurn(character);
  announceLimit(character);
}
