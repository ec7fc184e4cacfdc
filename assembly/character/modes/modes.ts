import { Constraints } from '../move/constraints';
import { MoveResult, moveAndSlide } from '../move/move-and-slide';
import { MoveIntent } from '../move/move-intent';
import { Character } from '../state/character';
import { takeOff } from '../state/landing';
import { Mode } from '../state/mode';
import { allowJump } from './coyote-time';
import { proposeFall } from './fall';
import { steerFlight } from './fly';
import { proposeFreeMove } from './free-move';
import { canWalk, finishWalk, isAtRest, proposeWalk } from './walk';

// A character is in one mode at a time. A mode turns input into velocity and proposes a move, as a `MoveIntent`. The
// crowd and `moveAndSlide` take it from there. A new mode is a file beside these, a case in each function here that it
// needs and in `speedInMode`, and its rules in `mode-changes.ts`.

const ownIntent = MoveIntent.create();

/** Turns the input into velocity, in a mode other than `walk`. */
export function steerInMode(character: Character): void {
  if (character.mode === Mode.Fly) steerFlight(character);
}

/** Fills in the move that the character would make now. Changes nothing. */
export function proposeMove(intent: MoveIntent, character: Character): void {
  if (character.isGrounded) proposeWalk(intent, character);
  else if (character.mode === Mode.Walk) proposeFall(intent, character);
  else proposeFreeMove(intent, character, character.isHeldAloft);
}

/** Moves the character by its own velocity, within the constraints, and finds its ground. */
export function moveInMode(character: Character, constraints: Constraints): void {
  if (character.isGrounded && !canWalk(character)) takeOff(character);
  if (isAtRest(character)) return;
  const wasGrounded = character.isGrounded;
  proposeMove(ownIntent, character);
  if (ownIntent.staysAloft && ownIntent.displacement.isZero()) return;
  character.fall.copy(ownIntent.fall);
  if (moveAndSlide(character, ownIntent, constraints) === MoveResult.HeldUp) allowJump(character);
  if (!wasGrounded) return;
  finishWalk(character);
  // With no gravity, the descent that it had round an edge would never end.
  if (character.mode !== Mode.Walk) character.fall.clear();
}
