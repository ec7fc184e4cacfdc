import { ZERO } from '../../math/vector';
import { ContactQuery } from '../collide/contact-query';
import { depthAt } from '../collide/find-contacts';
import { Character, CharacterFlag } from '../state/character';
import { reseat } from '../state/seat';
import { TOUCH } from '../state/tolerances';

// The lower cap stays where it is, so a crouch lowers the head and never lifts the feet. One who is
// attached keeps its centre instead.

const query = ContactQuery.create();

export function setCrouching(character: Character, isOn: bool): void {
  character.mark(CharacterFlag.Crouching, isOn);
  character.halfHeight = character.standingHalfHeight;
  if (isOn) character.halfHeight = min(character.halfHeight, character.crouchHalfHeight);
}

export function changePosture(character: Character, isCrouching: bool): void {
  setCrouching(character, isCrouching);
  if (character.isAttached) reseat(character);
}

/** Does nothing where standing would be a tighter fit than it has now. */
export function tryToStand(character: Character): void {
  query.begin(character);
  const depth = max(depthAt(query, ZERO), TOUCH);
  changePosture(character, false);
  query.begin(character);
  if (depthAt(query, ZERO) > depth) changePosture(character, true);
}
