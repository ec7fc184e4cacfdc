import { Character, CharacterFlag } from '../state/character';
import { takeAirJump } from './air-jump';
import { closeCoyoteWindow } from './coyote-time';

// The jump buffer: a press that comes a little too early waits for the ground.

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
  if (!character.isGrounded && character.coyoteLeft === 0 && !takeAirJump(character)) {
    if (--character.pressLeft === 0) forgetPress(character);
    return Press.None;
  }
  const press = character.has(CharacterFlag.Released) ? Press.Tapped : Press.Held;
  forgetPress(character);
  closeCoyoteWindow(character);
  return press;
}
