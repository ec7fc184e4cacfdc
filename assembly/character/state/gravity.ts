import { UP, Vector } from '../../math/vector';
import { Character, CharacterFlag } from './character';

/** The direction against gravity, in the character's axes. Valid as `basis` is. */
export function gravityUp(character: Character): Vector {
  return character.frame && !character.has(CharacterFlag.LocalGravity) ? character.basis.rowZ : UP;
}

/** Whether gravity presses the character against a surface. Only then can it be ground. */
export function isPressedOn(character: Character, normal: Vector): bool {
  return character.gravity > 0 && (character.frame ? normal.along(gravityUp(character)) : normal.z) > 0;
}
