import { scale } from '../../math/fixed';
import { Character, CharacterFlag } from '../state/character';
import { takeOff } from '../state/landing';

// The start of a jump, and cutting it short. `jump-buffer.ts` and `coyote-time.ts` decide when one may start.

/** From the air, it keeps what it inherited when it lost its ground, and gains no more. */
export function jump(character: Character): void {
  takeOff(character);
  character.fall.set(0, 0, character.jumpSpeed);
  character.mark(CharacterFlag.Rising, true);
}

/** Works once for each jump, and only on the character's own rise. */
export function cutJump(character: Character): void {
  if (character.has(CharacterFlag.Rising) && character.fallZ > 0)
    character.fallZ = scale(character.fallZ, character.jumpCut);
  character.mark(CharacterFlag.Rising, false);
}
