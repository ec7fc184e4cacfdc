import { dot, METRE, ratio, scale } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Contact } from '../collide/contact';
import { ContactQuery } from '../collide/contact-query';
import { probeGround, probePoint } from '../collide/find-contacts';
import { Character } from '../state/character';
import { NOISE, TOUCH, WALL_LEAN } from '../state/tolerances';

// The stair step. A steep contact is a step if there is footing below it, and its top is within a step's height of
// that footing. No test here needs a mesh's adjacency, so all work across seams and between bodies. To perch is to
// stand on the edge of a step, whose normal is too steep to be a floor's. `ground-move.ts` makes the climb.

/** The probe above a step (2 cm) is thick enough to notice a curved wall. */
const PROBE_RADIUS: i64 = METRE / 50;
/** A tread is looked for this far (1 cm) behind an edge, from three times as far above it. */
const TREAD_INSET: i64 = METRE / 100;
/** Staying on a step is allowed this much (5 cm) more height than getting onto it, so that nothing flickers. */
const PERCH_SLACK: i64 = METRE / 20;

const NO_FOOTING: i64 = i64.MIN_VALUE;

const probe = Vector.scratch();
const level = Vector.scratch();
const apart = Vector.scratch();

function tallestPerch(character: Character): i64 {
  return max(character.stepHeight, character.snapDistance) + PERCH_SLACK;
}

/** Sets `probe` to a contact's point and `level` to its normal seen from above. Returns the sine of its slope. */
function aimAt(contact: Contact, position: Vector): i64 {
  contact.getPoint(probe);
  probe.add(position);
  level.set(contact.x, contact.y, 0);
  return level.setDirection(level);
}

/** Whether a contact is on the edge of a walkable face, as a stair's is. */
function hasTread(query: ContactQuery, edge: Contact, position: Vector): bool {
  if (edge.isFace) return false;
  aimAt(edge, position);
  probe.advance(level, -TREAD_INSET);
  probe.z += 3 * TREAD_INSET;
  const nearest = probePoint(query, probe, 4 * TREAD_INSET).deepest();
  return nearest !== null && nearest.isFace && nearest.distance > 0 && query.isWalkable(nearest);
}

/** The height of walkable ground where it meets a step: a sloping face goes on rising up to the step's foot. */
function heightAtFoot(ground: Contact, steep: Contact): i64 {
  if (!ground.isFace) return ground.pointHeight;
  const rise = ratio(-dot(apart.x, apart.y, 0, ground.x, ground.y, 0), ground.z);
  return min(ground.pointHeight + max<i64>(rise, 0), steep.pointHeight);
}

function isHigher(edge: Contact, other: Contact): bool {
  return edge.pointHeight > other.pointHeight || (edge.pointHeight === other.pointHeight && edge.precedes(other));
}

/** The height of the highest walkable ground, or stair, at the foot of a steep contact. */
function findFooting(query: ContactQuery, steep: Contact, position: Vector): i64 {
  const contacts = probeGround(query, position, tallestPerch(query.character));
  aimAt(steep, position);
  let highest = NO_FOOTING;
  let lowerEdge: Contact | null = null;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    const height = contact.pointHeight;
    // Beside the capsule's waist, a normal points up only by rounding.
    if (contact.z <= 0 || height >= 0) continue;
    if (height > steep.pointHeight + TOUCH) continue;
    contact.getPoint(apart);
    apart.set(probe.x - position.x - apart.x, probe.y - position.y - apart.y, 0);
    // Seen from above, a lower seam of the steep face itself has a walkable normal.
    const isSeam =
      !contact.isFace && !query.partOf(contact).shape.isSmooth && abs(contact.protrusion(steep)) < query.radius >> 5;
    if (query.isWalkable(contact) && !isSeam) {
      highest = max(highest, heightAtFoot(contact, steep));
    } else if (!contact.isFace && apart.along(level) < -2 * TREAD_INSET) {
      if (!lowerEdge || isHigher(contact, lowerEdge)) lowerEdge = contact;
    }
  }
  const edgeHeight = lowerEdge ? lowerEdge.pointHeight : NO_FOOTING;
  if (lowerEdge && edgeHeight > highest && hasTread(query, lowerEdge, position)) highest = edgeHeight;
  return highest === NO_FOOTING ? NO_FOOTING : position.z + highest;
}

/** Sets `probe` to just past where a steep surface would be, `rise` above a contact. */
function aimUphill(steep: Contact, position: Vector, rise: i64): void {
  const sine = aimAt(steep, position);
  const climb = rise + PROBE_RADIUS + NOISE;
  probe.advance(level, -min(ratio(scale(climb, steep.z), sine), 2 * climb));
  probe.z += climb;
}

/** Whether a steep surface, followed uphill from a contact, has ended or become walkable by a height. */
function endsBelow(query: ContactQuery, steep: Contact, position: Vector, top: i64): bool {
  const rise = top + TOUCH - position.z - steep.pointHeight;
  if (rise < 0 || steep.z < -WALL_LEAN) return false;
  aimUphill(steep, position, rise);
  return probePoint(query, probe, PROBE_RADIUS).isClear || hasTread(query, steep, position);
}

/**
 * Whether a face goes on for more than `height` over any footing that it could have, so that none need be looked for.
 * Its piece is convex: if it is at the highest probe, it is at every lower one.
 */
function isSheer(query: ContactQuery, steep: Contact, position: Vector, height: i64): bool {
  if (steep.z < -WALL_LEAN) return true;
  if (!steep.isFace || steep.body.isPenetrable) return false;
  aimUphill(steep, position, height + 2 * TOUCH);
  return query.isPieceNear(steep, probe, PROBE_RADIUS - TOUCH);
}

/** Whether a steep contact over footing at the height `base` can be walked up. */
export function isStepFrom(query: ContactQuery, steep: Contact, position: Vector, base: i64): bool {
  return base !== NO_FOOTING && endsBelow(query, steep, position, base + query.character.stepHeight);
}

/** The same, from whatever footing it has. */
export function isStep(query: ContactQuery, steep: Contact, position: Vector): bool {
  return (
    !isSheer(query, steep, position, query.character.stepHeight) &&
    isStepFrom(query, steep, position, findFooting(query, steep, position))
  );
}

/** Whether it can be stayed on: also true of a drop that is too tall to climb but short enough to snap down. */
export function isPerch(query: ContactQuery, steep: Contact, position: Vector): bool {
  if (isSheer(query, steep, position, tallestPerch(query.character))) return false;
  const base = findFooting(query, steep, position);
  return (
    isStepFrom(query, steep, position, base) ||
    (base !== NO_FOOTING && endsBelow(query, steep, position, base + tallestPerch(query.character)))
  );
}
