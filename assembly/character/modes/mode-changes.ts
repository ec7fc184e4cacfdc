import { Character, CharacterFlag } from '../state/character';
import { takeOff } from '../state/landing';
import { Mode } from '../state/mode';
import { setMode } from '../state/mount';
import { detach } from './attached';
import { closeCoyoteWindow } from './coyote-time';
import { startCustom } from './custom';
import { startFlying } from './fly';

// The rules for changing mode. Besides these, death ends every mode, and a teleport or the loss of a mount ends those
// that have one.

/** The game's own choice of `Walk`, `Fly` or `Custom`. Asking again changes nothing. */
export function chooseMode(character: Character, mode: Mode): void {
  detach(character);
  if (mode === character.mode) return;
  if (character.isOnHead) takeOff(character);
  if (mode === Mode.Fly) startFlying(character);
  else if (mode === Mode.Custom) startCustom(character);
  else setMode(character, Mode.Walk, null);
  character.mark(CharacterFlag.Rising, false);
  if (!character.isGrounded) closeCoyoteWindow(character);
}
