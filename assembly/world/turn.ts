import { hasTriggers } from '../body/bodies';
import { getCenter } from '../character/anchor';
import { commitCarry } from '../character/carry';
import { Character, CharacterFlag, Limit } from '../character/character';
import { setCrouching, tryToStand } from '../character/crouch';
import { followDrop, takeDrop } from '../character/drop';
import { followField } from '../character/field';
import { cutJump, jump } from '../character/jump';
import { countCoyoteTime, forgetPress, Press, takePress } from '../character/leniency';
import { isAtRest, moveOnItsOwn, takeInput } from '../character/locomotion';
import { easeOut, measurePin } from '../character/pinned';
import { place } from '../character/placement';
import { fadeStepLag } from '../character/smoothing';
import { ageThreats } from '../character/threats';
import { clamp } from '../math/fixed';
import { MAX_CHARACTER_SIZE, MAX_COORDINATE } from '../math/limits';
import { Vector } from '../math/vector';
import { announceGround, announceLimit, announceOverlap, EventKind, emit } from './events';
import { answerCrush } from './harm';
import { leaveLift } from './lifts';
import { expectSettling } from './settling';
import { updateTriggers } from './triggers';

// One character's part of a tick, in the order of these exports. A crowd takes each stage together.

const CANNOT_ACT: CharacterFlag = CharacterFlag.Embedded | CharacterFlag.Dead;
const POSTURE: CharacterFlag = CharacterFlag.WantsCrouch | CharacterFlag.Crouching;

const center = Vector.scratch();

function isWellInWorld(character: Character): bool {
  return character.position.isWithin(MAX_COORDINATE - 2 * MAX_CHARACTER_SIZE);
}

function rememberPose(character: Character): void {
  character.former.copy(character.position);
  character.formerHalfHeight = <i32>character.halfHeight;
  character.formerStepLag = <i32>character.stepLag;
  character.groundYaw = 0;
  character.hasHistory = true;
  if (character.has(CharacterFlag.Tilted)) character.formerTilt.copy(character.extras.tilt);
}

export function beCarried(character: Character): void {
  rememberPose(character);
  if (character.has(CharacterFlag.Unmourned)) {
    character.mark(CharacterFlag.Unmourned, false);
    emit(EventKind.Killed, character.id, 0);
  }
  announceOverlap(character);
  announceGround(character);
  commitCarry(character);
  if (character.crusherCount) answerCrush(character);
  announceGround(character);
  if (character.has(CharacterFlag.Pinned) && !character.has(CANNOT_ACT)) easeOut(character);
}

export function wantsToStand(character: Character): bool {
  return (character.flags & POSTURE) === CharacterFlag.Crouching;
}

function takePosture(character: Character, mayStand: bool): void {
  if (character.has(CharacterFlag.Locked)) return;
  if (character.has(CharacterFlag.WantsCrouch)) setCrouching(character, true);
  else if (mayStand) tryToStand(character);
}

function takeJump(character: Character): void {
  if (character.has(CharacterFlag.Contained)) forgetPress(character);
  const press = takePress(character);
  if (press === Press.None) return;
  emit(EventKind.Jumped, character.id, character.announcedGroundId);
  jump(character);
  if (press === Press.Tapped) cutJump(character);
}

/** Whether the rest of its turn would change nothing. */
export function isDormant(character: Character): bool {
  const ground = character.ground;
  const hasInput = (character.moveX | character.moveY | character.pressLeft) !== 0;
  if (hasInput || character.flags !== 0 || character.stepLag !== 0 || character.frame || hasTriggers) return false;
  if (!ground || ground.lift || !isAtRest(character) || character.limit !== Limit.None) return false;
  return character.coyoteLeft === character.coyoteTicks + 1 && isWellInWorld(character);
}

/** Without `mayStand`, it stays crouched whatever room the bodies leave. */
export function decide(character: Character, mayStand: bool): void {
  if (hasTriggers) character.midway.copy(character.position);
  if (character.has(CANNOT_ACT)) {
    character.mark(CharacterFlag.WantsDrop, false);
    if (!character.isAlive) forgetPress(character);
    return;
  }
  if (character.has(POSTURE)) takePosture(character, mayStand);
  takeInput(character);
  if (character.pressLeft === 0 && !character.has(CharacterFlag.WantsDrop)) return;
  if (character.has(CharacterFlag.WantsDrop)) takeDrop(character);
  takeJump(character);
  announceGround(character);
}

/** The limit is on the capsule's centre, which is what the game gives and gets. */
function keepInWorld(character: Character): void {
  if (isWellInWorld(character)) return;
  getCenter(center, character);
  if (center.isWithin(MAX_COORDINATE)) return;
  center.set(
    clamp(center.x, -MAX_COORDINATE, MAX_COORDINATE),
    clamp(center.y, -MAX_COORDINATE, MAX_COORDINATE),
    clamp(center.z, -MAX_COORDINATE, MAX_COORDINATE),
  );
  place(character, center);
  character.limit = Limit.Coordinates;
  expectSettling();
}

export function move(character: Character): void {
  if (!character.has(CANNOT_ACT)) {
    moveOnItsOwn(character);
    if (character.has(CharacterFlag.Tilted)) followField(character);
    if (character.has(CharacterFlag.Dropping)) followDrop(character);
  }
  keepInWorld(character);
}

export function finish(character: Character): void {
  const ground = character.ground;
  if (character.has(CharacterFlag.Contained) || (ground && ground.lift)) {
    announceGround(character);
    leaveLift(character);
  }
  character.isUnsure = false;
  character.isNewlyPlaced = false;
  countCoyoteTime(character);
  announceGround(character);
  if (character.stepLag !== 0) fadeStepLag(character);
  if (character.has(CharacterFlag.Threatened)) ageThreats(character);
  if (character.has(CharacterFlag.Pinned)) {
    measurePin(character);
    announceOverlap(character);
  }
  if (hasTriggers || character.has(CharacterFlag.InTrigger)) updateTriggers(character, hasTriggers);
  announceLimit(character);
}
