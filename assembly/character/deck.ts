import { Body } from '../body/body';
import { METRE, scale } from '../math/fixed';
import { Vector, ZERO } from '../math/vector';
import { Character } from './character';
import { Contact } from './contact';
import { contactAt, contactCount, deepestContact, enter, isWalkable, scan, scanPoint } from './surroundings';
import { PLACEMENT_SNAP, TOUCH } from './tolerances';

/** A deck is looked for this far (5 cm) beyond an edge, to tell a ridge from its rim. */
const BEYOND_EDGE: i64 = METRE / 20;

/** After `isOverDeck` has said no: the level direction out over the rim, or zero if none is near, and how far out. */
export const outward = Vector.scratch();
export let overhang: i64 = 0;

const probe = Vector.scratch();

function isDeck(contact: Contact, lift: Body): bool {
  return contact.body.lift === lift && isWalkable(contact) && (contact.isFace || contact.part.shape.isSmooth);
}

/** Whether a character's centre is over a lift, or one of its children, and not out on the rim. */
export function isOverDeck(character: Character, lift: Body): bool {
  enter(character);
  scan(ZERO, max(character.snapDistance, PLACEMENT_SNAP));
  let edge: Contact | null = null;
  for (let index = 0; index < contactCount; index++) {
    const contact = contactAt(index);
    if (isDeck(contact, lift)) return true;
    if (contact.body.lift !== lift || contact.isFace || contact.z <= 0) continue;
    if (!edge || contact.gap < edge.gap || (contact.gap === edge.gap && contact.precedes(edge))) edge = contact;
  }
  outward.clear();
  if (!edge) return false;
  outward.set(edge.x, edge.y, 0);
  overhang = scale(edge.distance, outward.setDirection(outward));
  if (overhang <= TOUCH) return true;
  edge.getPoint(probe);
  probe.advance(outward, BEYOND_EDGE);
  probe.z += PLACEMENT_SNAP;
  scanPoint(probe, BEYOND_EDGE);
  const beyond = deepestContact();
  return beyond !== null && isDeck(beyond, lift);
}
