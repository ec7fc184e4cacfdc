import { ZERO } from '../../math/vector';
import { ContactQuery } from '../collide/contact-query';
import { depthAt } from '../collide/find-contacts';
import { Character, CharacterFlag } from '../state/character';
import { TOUCH } from '../state/tolerances';

// The lower cap stays where it is, so a crouch lowers the head and never lifts the feet.

const query = ContactQuery.create();

export function setCrouching(character: Character, isOn: bool): void {
  character.mark(CharacterFlag.Crouching, isOn);
  character.halfHeight = character.standingHalfHeight;
  if (isOn) character.halfHeight = min(character.halfHeight, character.crouchHalfHeight);
}

/** Does nothing where standing would be a tighter fit than it has now. */
export function tryToStand(character: Character): void {
  query.begin(character);
  const depth = max(depthAt(query, ZERO), TOUCH);
  setCrouching(character, false);
  query.begin(character);
  if (depthAt(query, ZERO) > depth) setCrouching(character, true);
}
