import { DEBUG } from '../../base/debug';
import { Body } from '../../body/body';
import { poseAt } from '../../body/delta';
import { Vector } from '../../math/vector';
import { axesAt } from '../state/axes';
import { CharacterFlag } from '../state/character';
import { OVERLAP } from '../state/tolerances';
import { Contact } from './contact';
import { ContactQuery } from './contact-query';

// The contact filter. One-way and reported bodies can have a character inside them. Whether one of their pieces
// counts follows from how the capsule lay to it where the move began, so nothing has to remember what is being passed
// through.

const start = Vector.scratch();
const atStart = Contact.reserve();

/** Leaves a body out of the query for the rest of its sweep. */
export function ignoreBody(query: ContactQuery, body: Body): void {
  if (DEBUG) assert(query.sweepNumber !== 0, 'Only a sweep can ignore a body');
  body.ignoredInSweep = query.sweepNumber;
}

export function isIgnored(query: ContactQuery, body: Body): bool {
  return query.sweepNumber !== 0 && body.ignoredInSweep === query.sweepNumber;
}

/** Fills `atStart`. False if the piece was not near. */
function measureAtStart(query: ContactQuery, contact: Contact): bool {
  start.copy(query.substepStart);
  if (query.sweepStartTime >= 0) {
    poseAt(contact.body, query.sweepStartTime).toInner(start, query.sweepStart);
    poseAt(contact.body, query.time).toOuter(start, start);
    start.subtract(query.origin);
    axesAt(query.character, query.time).unrotate(start, start);
  }
  return query.measureFrom(atStart, contact, start, 0);
}

/** False to drop a contact with a body that can be entered. One that is kept may be allowed some penetration. */
export function filterContact(query: ContactQuery, contact: Contact): bool {
  if (!query.isFiltered) return true;
  if (contact.body.policies.isOneWay) {
    if (query.character.has(CharacterFlag.Dropping) || !query.isWalkable(contact)) return false;
    return !measureAtStart(query, contact) || atStart.gap >= -OVERLAP;
  }
  if (!query.isPinned || !measureAtStart(query, contact)) return true;
  // From this deep, one substep could take the axis across the surface.
  if (atStart.distance < query.radius >> 1) return false;
  contact.allowPenetration(max<i64>(-atStart.gap - query.recovery, 0));
  return true;
}
