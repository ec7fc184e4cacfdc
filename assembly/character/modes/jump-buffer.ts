import { Vector, ZERO } from '../../math/vector';
import { Character, CharacterFlag } from '../state/character';
import { JumpOption } from '../state/rare';
import { takeAirJump } from './air-jump';
import { closeCoyoteWindow } from './coyote-time';

// The jump buffer: a press that comes a little too early waits for the ground.

export function pressJump(character: Character): void {
  character.pressLeft = <u16>(character.jumpBufferTicks + 1);
  character.mark(CharacterFlag.Released, false);
}

/** A press with `JumpOption` bits, which last as long as it waits. `velocity` is in the world's axes. */
export function pressJumpWith(character: Character, options: i64, velocity: Vector): void {
  pressJump(character);
  character.rare.jumpOptions = options;
  character.basis.unrotate(character.rare.jumpVelocity, options & JumpOption.Velocity ? velocity : ZERO);
  character.noteRareChange();
}

/** A press that is still waiting remembers that it was only a tap. */
export function releasePress(character: Character): void {
  if (character.pressLeft > 0) character.mark(CharacterFlag.Released, true);
}

export function forgetPress(character: Character): void {
  character.pressLeft = 0;
  character.mark(CharacterFlag.Released, false);
  if (!character.has(CharacterFlag.HasRareState)) return;
  character.rare.jumpOptions = 0;
  character.rare.jumpVelocity.clear();
  character.noteRareChange();
}

export enum Press {
  None,
  Held,
  Tapped,
}

/** The press that starts a jump in this step, if any. The jump must then forget it. Otherwise it waits one tick less. */
export function takePress(character: Character): Press {
  if (character.pressLeft === 0) return Press.None;
  if (!character.isGrounded && character.coyoteLeft === 0 && !takeAirJump(character)) {
    if (--character.pressLeft === 0) forgetPress(character);
    return Press.None;
  }
  closeCoyoteWindow(character);
  return character.has(CharacterFlag.Released) ? Press.Tapped : Press.Held;
}
