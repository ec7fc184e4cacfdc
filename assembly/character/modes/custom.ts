import { Vector } from '../../math/vector';
import { Character, CharacterFlag } from '../state/character';
import { clearGround } from '../state/landing';
import { Mode } from '../state/mode';
import { setMode } from '../state/mount';
import { clearVelocity, liftsOff } from './knockback';

// The mode `custom`: it keeps the velocity that the game has set, with no input and no gravity. Ground carries it as it
// does a walker, and it follows slopes and stairs.

const own = Vector.scratch();

function keepVelocity(character: Character, velocity: Vector): void {
  clearVelocity(character);
  if (liftsOff(character, velocity)) clearGround(character);
  if (character.isGrounded) velocity.z = 0;
  character.setOwnVelocity(velocity);
}

/** It stops, unless the game has set its velocity since the last step. */
export function startCustom(character: Character): void {
  setMode(character, Mode.Custom, null);
  own.setSum(character.steering, character.fall);
  own.add(character.inherited);
  if (!character.has(CharacterFlag.VelocityGiven)) own.clear();
  keepVelocity(character, own);
}

/** `velocity` is in the world's axes, and relative to what carries the character. */
export function setCustomVelocity(character: Character, velocity: Vector): void {
  character.basis.unrotate(own, velocity);
  keepVelocity(character, own);
}
