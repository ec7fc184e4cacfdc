import { Vector } from '../../math/vector';
import { Character } from '../state/character';
import { takeOff } from '../state/landing';
import { Mode } from '../state/mode';
import { setMode } from '../state/mount';
import { getFreeWish, steerFreely } from './free-move';
import { fadeKnockback } from './knockback';

// The mode `fly`: it goes where its input says, with no gravity, and never lands.

const wish = Vector.scratch();

export function startFlying(character: Character): void {
  takeOff(character);
  setMode(character, Mode.Fly, null);
}

/** It handles as it does on the ground, where a knock fades too. */
export function steerFlight(character: Character): void {
  getFreeWish(wish, character, character.rare.flySpeed, character.rare.rise);
  steerFreely(character, wish, character.acceleration);
  fadeKnockback(character);
}
