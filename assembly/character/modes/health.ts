import { Vector } from '../../math/vector';
import { forgetTouches } from '../collide/touches';
import { Character, CharacterFlag } from '../state/character';
import { forgetThreats } from '../state/crush-warnings';
import { clearGround, restoreAirJumps } from '../state/landing';
import { Mode } from '../state/mode';
import { setMode } from '../state/mount';
import { closeCoyoteWindow } from './coyote-time';
import { setCrouching } from './crouch';
import { forgetPress } from './jump-buffer';
import { clearVelocity } from './knockback';
import { place } from './placement';

const PASSING_STATES: CharacterFlag =
  CharacterFlag.Embedded | CharacterFlag.Pinned | CharacterFlag.Dropping | CharacterFlag.Rising;

/** It stays where it is, in its frame, and meets nothing. */
export function die(character: Character): void {
  if (character.mode !== Mode.Walk) setMode(character, Mode.Walk, null);
  clearGround(character);
  clearVelocity(character);
  closeCoyoteWindow(character);
  forgetThreats(character, null);
  forgetTouches(character);
  character.health = 0;
  character.announcedGroundId = 0;
  character.mark(PASSING_STATES, false);
  character.mark(CharacterFlag.Dead, true);
}

export function setHealth(character: Character, health: i64): void {
  if (!character.isAlive) return;
  character.health = health;
  if (health > 0) return;
  die(character);
  character.mark(CharacterFlag.Unmourned, true);
}

/** It comes back standing, and crouches again if it is still asked to. */
export function revive(character: Character, center: Vector): void {
  character.mark(CharacterFlag.Dead | CharacterFlag.WantsDrop, false);
  character.health = character.fullHealth;
  forgetThreats(character, null);
  forgetPress(character);
  restoreAirJumps(character);
  setCrouching(character, false);
  place(character, center);
}
