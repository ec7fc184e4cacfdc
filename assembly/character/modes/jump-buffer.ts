import { Character, CharacterFlag } from '../state/character';

// Coyote time and the jump buffer: a press counts a little too late, and a little too early.

export function pressJump(character: Character): void {
  character.pressLeft = <u16>(character.jumpBufferTicks + 1);
  character.mark(CharacterFlag.Released, false);
}

/** A press that is still waiting remembers that it was only a tap. */
export function releasePress(character: Character): void {
  if (character.pressLeft > 0) character.mark(CharacterFlag.Released, true);
}

export function forgetPress(character: Character): void {
  character.pressLeft = 0;
  character.mark(CharacterFlag.Released, false);
}

export enum Press {
  None,
  Held,
  Tapped,
}

/** The press that starts a jump in this step, if any. Uses it up, or one tick of its wait. */
export function takePress(character: Character): Press {
  if (character.pressLeft === 0) return Press.None;
  if (!character.isGrounded && character.coyoteLeft === 0) {
    if (--character.pressLeft === 0) forgetPress(character);
    return Press.None;
  }
  const press = character.has(CharacterFlag.Released) ? Press.Tapped : Press.Held;
  forgetPress(character);
  closeCoyoteWindow(character);
  return press;
}

export function closeCoyoteWindow(character: Character): void {
  character.coyoteLeft = 0;
}

/** After a launch, only a press made while it still stood can fire. */
export function shortenCoyoteWindow(character: Character): void {
  character.coyoteLeft = 1;
}

/** Lets a press fire in the next step, though there is no ground. */
export function allowJump(character: Character): void {
  character.coyoteLeft = max<u16>(character.coyoteLeft, 2);
}

/** Call at the end of each step. */
export function countCoyoteTime(character: Character): void {
  if (character.isGrounded) character.coyoteLeft = <u16>(character.coyoteTicks + 1);
  else if (character.coyoteLeft > 0) character.coyoteLeft--;
}
