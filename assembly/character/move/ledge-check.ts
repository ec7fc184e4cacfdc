import { Body } from '../../body/body';
import { METRE, ratio, scale } from '../../math/fixed';
import { cosine, sine } from '../../math/trigonometry';
import { UP, Vector, ZERO } from '../../math/vector';
import { getGroundNormal } from '../state/position';
import { Character } from '../state/character';
import { Contact } from '../collide/contact';
import { contactAt, contactCount, deepestContact, enter, isWalkable, scan, scanPoint } from '../collide/find-contacts';
import { PLACEMENT_SNAP, TOUCH } from '../state/tolerances';

/** A deck is looked for this far (5 cm) beyond an edge, to tell a ridge from its rim. */
const BEYOND_EDGE: i64 = METRE / 20;
const EIGHTH_TURN: u32 = 0x2000_0000;

/** After `isOverDeck` has said no: the level direction out over the rim, or zero if none is near, and how far out. */
export const outward = Vector.scratch();
export let overhang: i64 = 0;

const probe = Vector.scratch();
const normal = Vector.scratch();
const heading = Vector.scratch();
const level = Vector.scratch();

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

/** The rim that a point at the capsule's full width, in the plane of its ground, lies beyond. Null over the deck. */
function rimTowards(character: Character, lift: Body, turn: u32): Contact | null {
  heading.set(cosine(turn), sine(turn), 0);
  probe.setAdvanced(ZERO, heading, character.radius);
  probe.z = -ratio(probe.along(normal) + character.radius, normal.z);
  scanPoint(probe, max(2 * character.radius, character.snapDistance));
  let rim: Contact | null = null;
  for (let index = 0; index < contactCount; index++) {
    const contact = contactAt(index);
    if (contact.body.lift !== lift) continue;
    if (contact.distance <= PLACEMENT_SNAP || isDeck(contact, lift)) return null;
    if (!rim || contact.gap < rim.gap || (contact.gap === rim.gap && contact.precedes(rim))) rim = contact;
  }
  return rim;
}

/**
 * Whether the side of a capsule whose centre is over a deck juts out of it, where it would meet a landing. If so, sets
 * `outward` and `overhang`. A deck that is too narrow for it is not held against it.
 */
export function jutsOut(character: Character, lift: Body): bool {
  getGroundNormal(normal, character);
  if (normal.z < character.walkableZ) normal.copy(UP);
  enter(character);
  overhang = 0;
  for (let eighth: u32 = 0; eighth < 8; eighth++) {
    const rim = rimTowards(character, lift, eighth * EIGHTH_TURN);
    if (!rim) continue;
    level.set(rim.x, rim.y, 0);
    const beyond = scale(rim.distance, level.setDirection(level));
    const depth = beyond + character.radius - scale(character.radius, heading.along(level));
    if (depth <= overhang || rimTowards(character, lift, (eighth + 4) * EIGHTH_TURN)) continue;
    overhang = min(depth, character.radius);
    outward.copy(level);
  }
  return overhang > 0;
}
