import { assertStage, Stage } from '../../base/debug';
import { Character } from '../state/character';

// Coyote time: a character can still jump for a few ticks after it has lost its ground.

export function closeCoyoteWindow(character: Character): void {
  character.coyoteLeft = 0;
}

export function openCoyoteWindow(character: Character): void {
  character.coyoteLeft = <u16>(character.coyoteTicks + 1);
}

/** After a launch, only a press made while it still stood can fire. */
export function shortenCoyoteWindow(character: Character): void {
  character.coyoteLeft = 1;
}

/** Lets a press fire in the next step, though there is no ground. */
export function allowJump(character: Character): void {
  character.coyoteLeft = max<u16>(character.coyoteLeft, 2);
}

/** Starts it afresh on the ground, and counts a tick off it in the air. */
export function countCoyoteTime(character: Character): void {
  assertStage(Stage.MoveCharacters);
  if (character.isGrounded) openCoyoteWindow(character);
  else if (character.coyoteLeft > 0) character.coyoteLeft--;
}
