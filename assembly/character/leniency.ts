import { Character } from './character';

// Coyote time and the jump buffer: a press counts a little too late, and a little too early.

/** Both counters fit 16 bits. */
export const MAX_LENIENCY_TICKS: i32 = 60_000;

export function pressJump(character: Character): void {
  character.pressLeft = <u16>(character.jumpBufferTicks + 1);
}

/** Whether a jump starts in this step. Uses up the press, or one tick of its wait. */
export function takePress(character: Character): bool {
  if (character.pressLeft === 0) return false;
  character.pressLeft--;
  if (!character.isGrounded && character.coyoteLeft === 0) return false;
  character.pressLeft = 0;
  closeCoyoteWindow(character);
  return true;
}

export function closeCoyoteWindow(character: Character): void {
  character.coyoteLeft = 0;
}

/** After a launch, only a press made while it still stood can fire. */
export function shortenCoyoteWindow(character: Character): void {
  character.coyoteLeft = 1;
}

/** Call at the end of each step. */
export function countCoyoteTime(character: Character): void {
  if (character.isGrounded) character.coyoteLeft = <u16>(character.coyoteTicks + 1);
  else if (character.coyoteLeft > 0) character.coyoteLeft--;
}
