import { Constraints } from '../move/constraints';
import { MoveResult, moveAndSlide } from '../move/move-and-slide';
import { MoveIntent } from '../move/move-intent';
import { Character } from '../state/character';
import { takeOff } from '../state/landing';
import { allowJump } from './coyote-time';
import { proposeFall } from './fall';
import { canWalk, finishWalk, isAtRest, proposeWalk } from './walk';

// A character is in one mode at a time. A mode proposes a move, as a `MoveIntent`, and the crowd and `moveAndSlide` take
// it from there. A new mode is a file beside `walk.ts` and `fall.ts`, and a case in each function here. If it takes input
// in its own way it also needs a case in `steer`, and if it is faster than a walk or a fall, in the crowd's `reachOf`.

enum Mode {
  Walk,
  Fall,
}

const ownIntent = MoveIntent.create();

function modeOf(character: Character): Mode {
  return character.isGrounded ? Mode.Walk : Mode.Fall;
}

/** Leaves a mode that can go on no longer. Jumps and landings change the mode too, by changing the ground. */
function changeMode(character: Character): void {
  if (modeOf(character) === Mode.Walk && !canWalk(character)) takeOff(character);
}

/** Fills in the move that the character would make now. Changes nothing. */
export function proposeMove(intent: MoveIntent, character: Character): void {
  if (modeOf(character) === Mode.Walk) proposeWalk(intent, character);
  else proposeFall(intent, character);
}

/** Moves the character by its own velocity, within the constraints, and finds its ground. */
export function moveInMode(character: Character, constraints: Constraints): void {
  changeMode(character);
  if (isAtRest(character)) return;
  const mode = modeOf(character);
  proposeMove(ownIntent, character);
  character.fall.copy(ownIntent.fall);
  if (moveAndSlide(character, ownIntent, constraints) === MoveResult.HeldUp) allowJump(character);
  if (mode === Mode.Walk) finishWalk(character);
}
