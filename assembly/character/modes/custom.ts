import { Vector } from '../../math/vector';
import { Character, CharacterFlag } from '../state/character';
import { Mode } from '../state/mode';
import { setMode } from '../state/mount';
import { riseLeftOf } from './air-jump';
import { setVelocityOverGround, stopOverGround } from './knockback';

// The mode `custom`: it keeps the velocity that the game has set, with no input and no gravity. Ground carries it as it
// does a walker, and hands over its motion in the same way. It follows slopes and stairs.

const own = Vector.scratch();

/** It stops, unless the game has set its velocity since the last step. */
export function startCustom(character: Character): void {
  own.clear();
  if (character.has(CharacterFlag.VelocityGiven)) own.copy(character.knock);
  const rise = character.inheritedZ - character.knockZ;
  if (rise > 0) character.inheritedZ -= rise - riseLeftOf(character, rise);
  stopOverGround(character);
  setMode(character, Mode.Custom, null);
  setVelocityOverGround(character, own, true);
}
