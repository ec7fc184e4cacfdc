import { Vector, ZERO } from '../../math/vector';
import { displace } from '../state/position';
import { Character, CharacterFlag, Limit } from '../state/character';
import { Contact } from '../collide/contact';
import { NO_LEEWAY, setRelief } from '../collide/contact-filter';
import { pushOut } from '../collide/depenetration';
import { contactAt, contactCount, enter, scan } from '../collide/find-contacts';
import { OVERLAP, TOUCH } from '../state/tolerances';

// A character that a reported body has entered.

const push = Vector.scratch();

function tryRelief(character: Character, depth: i64): bool {
  enter(character);
  setRelief(depth);
  return pushOut(push, ZERO);
}

/** Takes it a little way out, if there is room. */
export function easeOut(character: Character): void {
  const limit: Limit = character.limit;
  if (tryRelief(character, character.radius >> 2) || tryRelief(character, character.radius >> 6)) {
    displace(character, push);
    character.isUnsure = true;
  }
  character.limit = limit;
}

/** Notes how deep it ends the tick, or that it is free again. */
export function measurePin(character: Character): void {
  enter(character);
  setRelief(NO_LEEWAY);
  scan(ZERO, 0);
  let deepest: Contact | null = null;
  for (let index = 0; index < contactCount; index++) {
    const contact = contactAt(index);
    if (!contact.body.isReported || contact.body.policies.isOneWay) continue;
    if (!deepest || contact.gap < deepest.gap || (contact.gap === deepest.gap && contact.precedes(deepest)))
      deepest = contact;
  }
  character.mark(CharacterFlag.Pinned, deepest !== null && deepest.gap < -TOUCH);
  if (!deepest || deepest.gap >= -OVERLAP) return;
  character.overlapId = deepest.body.id;
  character.overlapDepth = -deepest.gap;
}
