import { Body } from '../../body/body';
import { clamp } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { ignoreBody } from '../collide/contact-filter';
import { ContactQuery } from '../collide/contact-query';
import { collideCapsule, depthAt } from '../collide/find-contacts';
import { PlaneSet } from '../collide/plane-solver';
import { Character, CharacterFlag } from '../state/character';
import { MAX_ROUNDS, OVERLAP, TOUCH } from '../state/tolerances';
import { Moment } from './relative-motion';

// What a sweep does differently for an attached character. Nothing can push it aside, so whatever enters it pinches it
// against its seat, and crush resolution takes it from there.

const inward = Vector.scratch();

/** Leaves out the bodies that it starts inside, which `overlap` events tell of. Returns how deep any other may come. */
export function beginSeatSweep(query: ContactQuery, character: Character, start: Moment): i64 {
  if (character.has(CharacterFlag.Pinned)) {
    query.beginAt(character, start, start.anchor, start.time);
    const contacts = collideCapsule(query, ZERO, 0);
    for (let index = 0; index < contacts.count; index++)
      if (contacts.at(index).gap < -OVERLAP) ignoreBody(query, contacts.at(index).body);
  }
  query.beginAt(character, start, start.anchor, start.time);
  return clamp(depthAt(query, ZERO) + TOUCH, TOUCH, OVERLAP);
}

/** Whether nothing is deeper than `allowed` in the capsule. If not, `pushers` has each such surface, and the seat opposite it. */
export function hasRoomInSeat(pushers: PlaneSet, query: ContactQuery, allowed: i64): bool {
  const character = query.character;
  const contacts = collideCapsule(query, ZERO, 0);
  pushers.count = 0;
  for (let contact = contacts.after(null); contact && pushers.count < MAX_ROUNDS; contact = contacts.after(contact)) {
    if (contact.gap >= -allowed) continue;
    pushers.add(contact, 0, contact.body, contact.height);
    inward.setMultiple(contact, -1);
    pushers.add(inward, 0, changetype<Body>(character.mount), character.halfHeight);
  }
  pushers.binding = ((<u64>1) << (<u64>pushers.count)) - 1;
  return pushers.count === 0 && !contacts.hasOverflowed;
}
