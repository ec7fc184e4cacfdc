import { METRE, ratio, scale } from '../math/fixed';
import { Vector } from '../math/vector';
import { Contact } from './contact';
import { contactAt, contactCount, isOccupied, isWalkable, radius, scan, subject } from './surroundings';
import { NOISE, TOUCH, WALL_LEAN } from './tolerances';

// A steep contact is a step if there is walkable ground at its foot and it ends within a step's height of that
// ground. Neither test needs a mesh's adjacency, so both work across seams and between bodies.

/** The probe above a step (2 cm) is thick enough to notice a curved wall, and thin enough for steep stairs. */
const PROBE_RADIUS: i64 = METRE / 50;
/** Staying on a step is allowed this much (5 cm) more height than getting onto it, so that nothing flickers. */
const PERCH_SLACK: i64 = METRE / 20;

const NO_FOOTING: i64 = i64.MIN_VALUE;

const probe = Vector.scratch();
const level = Vector.scratch();

function tallestPerch(): i64 {
  return max(subject.stepHeight, subject.snapDistance) + PERCH_SLACK;
}

/** The height of the highest walkable ground at the foot of a steep contact. Replaces the contacts. */
export function findFooting(steep: Contact, position: Vector): i64 {
  scan(position, tallestPerch());
  let highest = NO_FOOTING;
  for (let index = 0; index < contactCount; index++) {
    const contact = contactAt(index);
    const height = contact.pointHeight;
    if (!isWalkable(contact) || contact.flatness < subject.walkableZ || height > steep.pointHeight) continue;
    // Seen from above, a lower seam of the steep face itself has a walkable normal.
    if (!contact.isFace && !contact.part.shape.isSmooth && contact.protrusion(steep) < radius >> 5) continue;
    highest = max(highest, height);
  }
  return highest === NO_FOOTING ? NO_FOOTING : position.z + highest;
}

/** Whether a steep surface, followed uphill from a contact, has ended by a height. Replaces the contacts. */
export function endsBelow(steep: Contact, position: Vector, top: i64): bool {
  const rise = top + TOUCH - position.z - steep.pointHeight;
  if (rise < 0 || steep.z < -WALL_LEAN) return false;
  level.set(steep.x, steep.y, 0);
  const sine = level.setDirection(level);
  const climb = rise + PROBE_RADIUS + NOISE;
  steep.getPoint(probe);
  probe.add(position);
  probe.advance(level, -min(ratio(scale(climb, steep.z), sine), 2 * climb));
  probe.z += climb;
  return !isOccupied(probe, PROBE_RADIUS);
}

/** Whether a steep contact over ground at the height `base` can be walked up. Replaces the contacts. */
export function isStep(steep: Contact, position: Vector, base: i64): bool {
  return base !== NO_FOOTING && endsBelow(steep, position, base + subject.stepHeight);
}

/** Whether it can be stayed on: also true of a drop that is too tall to climb but short enough to snap down. */
export function isPerch(steep: Contact, position: Vector, base: i64): bool {
  return isStep(steep, position, base) || (base !== NO_FOOTING && endsBelow(steep, position, base + tallestPerch()));
}
