import { Body } from '../../body/body';
import { METRE, ratio, scale } from '../../math/fixed';
import { cosine, sine } from '../../math/trigonometry';
import { UP, Vector, ZERO } from '../../math/vector';
import { Contact } from '../collide/contact';
import { ContactQuery } from '../collide/contact-query';
import { probeCapsule, probePoint } from '../collide/find-contacts';
import { Character } from '../state/character';
import { PLACEMENT_SNAP, TOUCH } from '../state/tolerances';

// The ledge check: whether a lift's rider is still inside the rim of its deck, which is the walkable surface of the
// lift and its children. Each check is for the character as if it had moved by `offset`.

/** A deck is looked for this far (5 cm) beyond an edge, to tell a ridge from its rim. */
const BEYOND_EDGE: i64 = METRE / 20;
const EIGHTH_TURN: u32 = 0x2000_0000;

/** Where a character is out over a rim. It starts with the level direction outwards, in the character's axes. */
@unmanaged
export class Rim extends Vector {
  /** How far out. */
  overhang: i64;

  @inline static reserve(): Rim {
    return changetype<Rim>(memory.data(offsetof<Rim>(), 8));
  }

  @inline get outward(): Vector {
    return this;
  }
}

const query = ContactQuery.create();
const unwanted = Rim.reserve();
const probe = Vector.scratch();
const normal = Vector.scratch();
const heading = Vector.scratch();
const level = Vector.scratch();

function isDeck(contact: Contact, lift: Body): bool {
  return (
    contact.body.lift === lift && query.isWalkable(contact) && (contact.isFace || query.partOf(contact).shape.isSmooth)
  );
}

/** True if the character's centre is not over the deck. `out` is then the rim, with a direction of zero if none is near. */
export function findRimIfOffDeck(out: Rim, character: Character, lift: Body, offset: Vector): bool {
  query.begin(character);
  query.substepStart.copy(offset);
  const contacts = probeCapsule(query, offset, max(character.snapDistance, PLACEMENT_SNAP));
  let edge: Contact | null = null;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (isDeck(contact, lift)) return false;
    if (contact.body.lift !== lift || contact.isFace || contact.z <= 0) continue;
    if (!edge || contact.isDeeperThan(edge)) edge = contact;
  }
  out.outward.clear();
  if (!edge) return true;
  out.outward.set(edge.x, edge.y, 0);
  out.overhang = scale(edge.distance, out.outward.setDirection(out.outward));
  if (out.overhang <= TOUCH) return false;
  edge.getPoint(probe);
  probe.add(offset);
  probe.advance(out.outward, BEYOND_EDGE);
  probe.z += PLACEMENT_SNAP;
  const beyond = probePoint(query, probe, BEYOND_EDGE).deepest();
  return !beyond || !isDeck(beyond, lift);
}

export function isOverDeck(character: Character, lift: Body): bool {
  return !findRimIfOffDeck(unwanted, character, lift, ZERO);
}

/** The rim that a point at the capsule's full width, in the plane of its ground, lies beyond. Null over the deck. */
function rimTowards(character: Character, lift: Body, offset: Vector, turn: u32): Contact | null {
  heading.set(cosine(turn), sine(turn), 0);
  probe.setAdvanced(ZERO, heading, character.radius);
  probe.z = -ratio(probe.along(normal) + character.radius, normal.z);
  probe.add(offset);
  const contacts = probePoint(query, probe, max(2 * character.radius, character.snapDistance));
  let rim: Contact | null = null;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (contact.body.lift !== lift) continue;
    if (contact.distance <= PLACEMENT_SNAP || isDeck(contact, lift)) return null;
    if (!rim || contact.isDeeperThan(rim)) rim = contact;
  }
  return rim;
}

/**
 * True, with `out` filled, if the side of a capsule whose centre is over a deck juts out of it, where it would meet the
 * floor at a stop. A deck that is too narrow for it is not held against it.
 */
export function findRimIfJuttingOut(
  out: Rim,
  character: Character,
  lift: Body,
  offset: Vector,
  groundNormal: Vector,
): bool {
  normal.copy(groundNormal.z < character.walkableZ ? UP : groundNormal);
  query.begin(character);
  query.substepStart.copy(offset);
  out.overhang = 0;
  for (let eighth: u32 = 0; eighth < 8; eighth++) {
    const rim = rimTowards(character, lift, offset, eighth * EIGHTH_TURN);
    if (!rim) continue;
    level.set(rim.x, rim.y, 0);
    const beyond = scale(rim.distance, level.setDirection(level));
    const depth = beyond + character.radius - scale(character.radius, heading.along(level));
    if (depth <= out.overhang || rimTowards(character, lift, offset, (eighth + 4) * EIGHTH_TURN)) continue;
    out.overhang = min(depth, character.radius);
    out.outward.copy(level);
  }
  return out.overhang > TOUCH;
}
