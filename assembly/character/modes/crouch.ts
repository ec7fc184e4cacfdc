import { ZERO } from '../../math/vector';
import { Character, CharacterFlag } from '../state/character';
import { depthAt, enter } from '../collide/find-contacts';
import { TOUCH } from '../state/tolerances';

// The lower cap stays where it is, so a crouch lowers the head and never lifts the feet.

export function setCrouching(character: Character, isOn: bool): void {
  character.mark(CharacterFlag.Crouching, isOn);
  character.halfHeight = character.standingHalfHeight;
  if (isOn) character.halfHeight = min(character.halfHeight, character.crouchHalfHeight);
}

/** Does nothing where standing would be a tighter fit than it has now. */
export function tryToStand(character: Character): void {
  enter(character);
  const depth = max(depthAt(ZERO), TOUCH);
  setCrouching(character, false);
  enter(character);
  if (depthAt(ZERO) > depth) setCrouching(character, true);
}
