import { Constraints } from '../move/constraints';
import { MoveResult, moveAndSlide } from '../move/move-and-slide';
import { MoveIntent } from '../move/move-intent';
import { Character } from '../state/character';
import { takeOff } from '../state/landing';
import { Mode } from '../state/mode';
import { steerClimber } from './climb';
import { allowJump } from './coyote-time';
import { proposeFall } from './fall';
import { steerFlight } from './fly';
import { proposeFreeMove } from './free-move';
import { holdOnOrLeave, leavesToJump } from './mode-changes';
import { speedInMode } from './steering';
import { FLOAT_SPEED, leapSpeedOf, steerSwimmer } from './swim';
import { canWalk, finishWalk, isAtRest, proposeWalk } from './walk';
import { findImmersion, fullDepthOf } from './water';

// A character is in one mode at a time. A mode turns input into velocity and proposes a move, as a `MoveIntent`. The
// crowd and `moveAndSlide` take it from there. A new mode is a file beside these, a case in each function here that it
// needs and in `speedInMode`, and its rules in `mode-changes.ts`.

const ownIntent = MoveIntent.create();

/** Turns the input into velocity, in a mode other than `walk`. For one that leaves for `walk` instead, returns the speed of its jump. */
export function steerInMode(character: Character): i64 {
  const mode = character.mode;
  if (mode === Mode.Fly) {
    steerFlight(character);
  } else if (mode === Mode.Swim) {
    const depth = findImmersion(character).depth;
    if (leavesToJump(character, depth)) return leapSpeedOf(character, depth);
    steerSwimmer(character, depth);
  } else if (mode === Mode.Climb) {
    const grip = holdOnOrLeave(character);
    if (grip) steerClimber(character, grip);
  }
  return character.jumpSpeed;
}

/** The most that this tick's input adds to the speed of one in a mode other than `walk`. */
export function speedGainInMode(character: Character): i64 {
  if (character.mode === Mode.Climb) return 2 * character.rare.climbSpeed + character.walkSpeed;
  const water = character.mount;
  if (!water || character.mode !== Mode.Swim) return speedInMode(character);
  const leap = character.pressLeft > 0 ? leapSpeedOf(character, fullDepthOf(character)) : 0;
  return character.rare.swimSpeed + FLOAT_SPEED + water.policies.flow.span() + leap;
}

function staysAloft(character: Character): bool {
  if (character.mode === Mode.Swim) return !character.mayTouchBottom;
  return character.mode === Mode.Climb ? character.fallZ >= 0 : character.isHeldAloft;
}

/** Fills in the move that the character would make now. Changes nothing. */
export function proposeMove(intent: MoveIntent, character: Character): void {
  if (character.isGrounded) proposeWalk(intent, character);
  else if (character.mode === Mode.Walk) proposeFall(intent, character);
  else proposeFreeMove(intent, character, staysAloft(character));
}

/** Moves the character by its own velocity, within the constraints, and finds its ground. */
export function moveInMode(character: Character, constraints: Constraints): void {
  if (character.isGrounded && !canWalk(character)) takeOff(character);
  if (isAtRest(character)) return;
  const wasGrounded = character.isGrounded;
  proposeMove(ownIntent, character);
  if (!wasGrounded && character.isHeldAloft && ownIntent.displacement.isZero()) return;
  character.fall.copy(ownIntent.fall);
  if (moveAndSlide(character, ownIntent, constraints) === MoveResult.HeldUp) allowJump(character);
  if (!wasGrounded) return;
  if (character.mode !== Mode.Swim) finishWalk(character);
  // With no gravity, the descent that it had round an edge would never end.
  if (character.mode !== Mode.Walk) character.fall.clear();
}
