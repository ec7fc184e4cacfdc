import { dot, METRE, ratio, scale } from '../../math/fixed';
import { copyRecord } from '../../base/storage';
import { Vector } from '../../math/vector';
import { Contact } from '../collide/contact';
import {
  contactAt,
  contactCount,
  deepestContact,
  isPieceNear,
  isWalkable,
  radius,
  scanForGround,
  scanPoint,
  subject,
} from '../collide/find-contacts';
import { NOISE, TOUCH, WALL_LEAN } from '../state/tolerances';

// A steep contact is a step if there is footing below it, and its top is within a step's height of that footing.
// No test here needs a mesh's adjacency, so all work across seams and between bodies. They all scan, which
// replaces the list of contacts: pass them a copy from the last scan. Its piece is only valid until the next.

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
const lowerEdge = Contact.reserve();

function tallestPerch(): i64 {
  return max(subject.stepHeight, subject.snapDistance) + PERCH_SLACK;
}

/** Sets `probe` to a contact's point and `level` to its normal seen from above. Returns the sine of its slope. */
function aimAt(contact: Contact, position: Vector): i64 {
  contact.getPoint(probe);
  probe.add(position);
  level.set(contact.x, contact.y, 0);
  return level.setDirection(level);
}

/** Whether a contact is on the edge of a walkable face, as a stair's is. */
function hasTread(edge: Contact, position: Vector): bool {
  if (edge.isFace) return false;
  aimAt(edge, position);
  probe.advance(level, -TREAD_INSET);
  probe.z += 3 * TREAD_INSET;
  scanPoint(probe, 4 * TREAD_INSET);
  const nearest = deepestContact();
  return nearest !== null && nearest.isFace && nearest.distance > 0 && isWalkable(nearest);
}

/** The height of walkable ground where it meets a step: a sloping face goes on rising up to the step's foot. */
function heightAtFoot(ground: Contact, steep: Contact): i64 {
  if (!ground.isFace) return ground.pointHeight;
  const rise = ratio(-dot(apart.x, apart.y, 0, ground.x, ground.y, 0), ground.z);
  return min(ground.pointHeight + max<i64>(rise, 0), steep.pointHeight);
}

/** The height of the highest walkable ground, or stair, at the foot of a steep contact. */
function findFooting(steep: Contact, position: Vector): i64 {
  scanForGround(position, tallestPerch());
  aimAt(steep, position);
  let highest = NO_FOOTING;
  let highestEdge = NO_FOOTING;
  for (let index = 0; index < contactCount; index++) {
    const contact = contactAt(index);
    const height = contact.pointHeight;
    // Beside the capsule's waist, a normal points up only by rounding.
    if (contact.z <= 0 || height >= 0) continue;
    if (height > steep.pointHeight + TOUCH) continue;
    contact.getPoint(apart);
    apart.set(probe.x - position.x - apart.x, probe.y - position.y - apart.y, 0);
    // Seen from above, a lower seam of the steep face itself has a walkable normal.
    const isSeam = !contact.isFace && !contact.part.shape.isSmooth && abs(contact.protrusion(steep)) < radius >> 5;
    if (isWalkable(contact) && !isSeam) {
      highest = max(highest, heightAtFoot(contact, steep));
    } else if (!contact.isFace && apart.along(level) < -2 * TREAD_INSET) {
      if (height < highestEdge || (height === highestEdge && !contact.precedes(lowerEdge))) continue;
      highestEdge = height;
      copyRecord(lowerEdge, contact);
    }
  }
  if (highestEdge > highest && hasTread(lowerEdge, position)) highest = highestEdge;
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
function endsBelow(steep: Contact, position: Vector, top: i64): bool {
  const rise = top + TOUCH - position.z - steep.pointHeight;
  if (rise < 0 || steep.z < -WALL_LEAN) return false;
  aimUphill(steep, position, rise);
  return (scanPoint(probe, PROBE_RADIUS) && contactCount === 0) || hasTread(steep, position);
}

/**
 * Whether a face goes on for more than `height` over any footing that it could have, so that none need be looked for.
 * Its piece is convex: if it is at the highest probe, it is at every lower one. Call it before any scan.
 */
function isSheer(steep: Contact, position: Vector, height: i64): bool {
  if (steep.z < -WALL_LEAN) return true;
  if (!steep.isFace || steep.body.isSoft) return false;
  aimUphill(steep, position, height + 2 * TOUCH);
  return isPieceNear(steep, probe, PROBE_RADIUS - TOUCH);
}

/** Whether a steep contact over footing at the height `base` can be walked up. */
export function isStepFrom(steep: Contact, position: Vector, base: i64): bool {
  return base !== NO_FOOTING && endsBelow(steep, position, base + subject.stepHeight);
}

/** The same, from whatever footing it has. */
export function isStep(steep: Contact, position: Vector): bool {
  return !isSheer(steep, position, subject.stepHeight) && isStepFrom(steep, position, findFooting(steep, position));
}

/** Whether it can be stayed on: also true of a drop that is too tall to climb but short enough to snap down. */
export function isPerch(steep: Contact, position: Vector): bool {
  if (isSheer(steep, position, tallestPerch())) return false;
  const base = findFooting(steep, position);
  return (
    isStepFrom(steep, position, base) || (base !== NO_FOOTING && endsBelow(steep, position, base + tallestPerch()))
  );
}
