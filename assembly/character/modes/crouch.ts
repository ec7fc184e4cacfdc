import { Vector, ZERO } from '../../math/vector';
import { Contact } from '../collide/contact';
import { ContactQuery } from '../collide/contact-query';
import { probeCapsule } from '../collide/find-contacts';
import { Character, CharacterFlag } from '../state/character';
import { reseat } from '../state/seat';
import { NOISE, TOUCH } from '../state/tolerances';

// The lower cap stays where it is, so a crouch lowers the head and never lifts the feet. One who is
// attached keeps its centre instead.

const query = ContactQuery.create();
const crouchedCap = Vector.scratch();
const whileCrouched = Contact.reserve();

export function setCrouching(character: Character, isOn: bool): void {
  character.mark(CharacterFlag.Crouching, isOn);
  character.halfHeight = character.standingHalfHeight;
  if (isOn) character.halfHeight = min(character.halfHeight, character.crouchHalfHeight);
}

export function changePosture(character: Character, isCrouching: bool): void {
  setCrouching(character, isCrouching);
  if (character.isAttached) reseat(character);
}

/** For one that has just stood up: whether it is further into anything than it was. */
function isTighterThanCrouched(character: Character, crouchedHalfHeight: i64): bool {
  query.begin(character);
  const contacts = probeCapsule(query, ZERO, 0);
  crouchedCap.set(0, 0, character.isAttached ? character.halfHeight - crouchedHalfHeight : 0);
  query.length = 2 * crouchedHalfHeight;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (contact.gap >= -TOUCH) continue;
    if (!query.measureFrom(whileCrouched, contact, crouchedCap, 0) || contact.gap < whileCrouched.gap - NOISE)
      return true;
  }
  return false;
}

export function tryToStand(character: Character): void {
  const crouchedHalfHeight = character.halfHeight;
  changePosture(character, false);
  if (isTighterThanCrouched(character, crouchedHalfHeight)) changePosture(character, true);
}
