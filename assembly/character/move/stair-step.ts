import { dot, METRE, ONE, ratio, scale } from '../../math/fixed';
import { sine } from '../../math/trigonometry';
import { Vector } from '../../math/vector';
import { Contact, ContactList } from '../collide/contact';
import { ContactQuery } from '../collide/contact-query';
import { depthAt, probeCapsule, probeGround, probePoint, probeSegment } from '../collide/find-contacts';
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

/** Ledges that rise more steeply than a walkable slope are stairs if each is 10 cm deep, and otherwise a wall. */
const LEAST_TREAD: i64 = METRE / 10;

/** Rise over run, of 74°. From the top, a ledge that lies any more steeply below is taken for part of a wall. */
const STEEPEST_FLIGHT: i64 = 7 * (ONE >> 1);

const NO_FOOTING: i64 = i64.MIN_VALUE;

const probe = Vector.scratch();
const level = Vector.scratch();
const apart = Vector.scratch();
const fromAbove = Contact.reserve();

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
export function hasTread(query: ContactQuery, edge: Contact, position: Vector): bool {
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

/** Seen from above, a lower edge of a steep face has a walkable normal. The probe for ground finds no steep triangle. */
function isSeamOf(query: ContactQuery, steep: Contact, contact: Contact): bool {
  if (contact.isFace || contact.triangle || query.partOf(contact).shape.isSmooth) return false;
  return abs(contact.protrusion(steep)) < query.radius >> 5;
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
    if (query.isWalkable(contact) && !isSeamOf(query, steep, contact)) {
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
  const steepness = aimAt(steep, position);
  const climb = rise + PROBE_RADIUS + NOISE;
  probe.advance(level, -min(ratio(scale(climb, steep.z), steepness), 2 * climb));
  probe.z += climb;
}

function isOwnFaceAtProbe(query: ContactQuery, steep: Contact): bool {
  return steep.isFace && !steep.body.isPenetrable && query.isPieceNear(steep, probe, PROBE_RADIUS - TOUCH);
}

/** Whether a steep surface, followed uphill from a contact, has ended or become walkable by a height. */
function endsBelow(query: ContactQuery, steep: Contact, position: Vector, top: i64): bool {
  const rise = top + TOUCH - position.z - steep.pointHeight;
  if (rise < 0 || steep.z < -WALL_LEAN) return false;
  aimUphill(steep, position, rise);
  // Most walls go on in one piece.
  if (isOwnFaceAtProbe(query, steep)) return false;
  if (!probePoint(query, probe, PROBE_RADIUS).isClear && !hasTread(query, steep, position)) return false;
  return hasRoomAbove(query, steep, position, rise);
}

/** A small character needs less room for its feet. */
function leastTread(query: ContactQuery): i64 {
  return min(LEAST_TREAD, query.radius >> 1);
}

/** Sets `probe` to over a step, `run` behind its edge. The top of a face is at most `rise` over its contact. */
function aimBehind(steep: Contact, position: Vector, rise: i64, run: i64, height: i64): void {
  if (steep.isFace) aimUphill(steep, position, rise);
  else aimAt(steep, position);
  probe.advance(level, -run);
  probe.z += height;
}

/** Whether a step has a tread that is open to the next step's height, or leads to ground that is no steeper than a walkable slope. */
function hasRoomAbove(query: ContactQuery, steep: Contact, position: Vector, rise: i64): bool {
  const half = leastTread(query) >> 1;
  aimBehind(steep, position, rise, half, half + (half >> 2));
  const height = min(query.character.stepHeight, query.length + query.radius);
  if (probeSegment(query, probe, height, half - TOUCH).isClear) return true;
  // This ball just fits between an upright line and the steepest slope: tan(45° − a / 2) is cos a / (1 + sin a).
  const radius = scale(query.radius, ratio(query.character.walkableZ, ONE + sine(<u32>query.character.maxSlope)));
  aimBehind(steep, position, rise, radius, query.radius);
  return probePoint(query, probe, radius - TOUCH).isClear;
}

/**
 * Whether a face goes on for more than `height` over any footing that it could have, so that none need be looked for.
 * Its piece is convex: if it is at the highest probe, it is at every lower one.
 */
function isSheer(query: ContactQuery, steep: Contact, position: Vector, height: i64): bool {
  if (steep.z < -WALL_LEAN) return true;
  if (!steep.isFace) return false;
  aimUphill(steep, position, height + 2 * TOUCH);
  return isOwnFaceAtProbe(query, steep);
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

/** Whether a contact is on the edge of a tread, before a gap that the capsule would wedge in. That is footing too. */
function isLipOfCrack(query: ContactQuery, edge: Contact, position: Vector): bool {
  if (edge.isFace) return false;
  const roll = query.radius - scale(query.radius, aimAt(edge, position));
  probe.setAdvanced(position, level, roll);
  return depthAt(query, probe) > query.radius >> 4 && hasTread(query, edge, position);
}

/** Whether it can be stayed on: also true of a drop that is too tall to climb but short enough to snap down. */
export function isPerch(query: ContactQuery, steep: Contact, position: Vector): bool {
  if (isSheer(query, steep, position, tallestPerch(query.character))) return false;
  const base = findFooting(query, steep, position);
  if (base === NO_FOOTING) return isLipOfCrack(query, steep, position);
  return (
    isStepFrom(query, steep, position, base) || endsBelow(query, steep, position, base + tallestPerch(query.character))
  );
}

/** Whether a piece that meets at an edge goes on for a radius beyond it, as a slope does and a bevel does not. */
function isCrest(query: ContactQuery, contacts: ContactList, edge: Contact): bool {
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (contact.gap <= edge.gap + TOUCH && query.isPieceNear(contact, probe, query.radius - (query.radius >> 2)))
      return true;
  }
  return false;
}

/**
 * Whether there is more to walk on beyond an edge that the capsule is going out over: a slope, a stair below, or the far
 * side of a gap that it can span. `contacts` are those that the edge is among.
 */
export function hasGroundBeyond(
  query: ContactQuery,
  contacts: ContactList,
  edge: Contact,
  position: Vector,
  snap: i64,
): bool {
  aimAt(edge, position);
  const run = query.radius + 2 * TOUCH;
  probe.advance(level, run);
  if (isCrest(query, contacts, edge)) return true;
  probe.z -= snap;
  const beyond = probeSegment(query, probe, snap, query.radius);
  const nearest = beyond.deepest();
  if (!nearest) return false;
  probe.z += snap;
  // A steep face that goes on down from the edge is no ground, and nor are its seams.
  findWayFromEdge(nearest, run, snap);
  const isCliff = nearest.isFace && !query.isWalkable(nearest) && abs(apart.along(nearest)) <= TOUCH;
  for (let index = 0; index < beyond.count; index++) {
    const contact = beyond.at(index);
    if (isCliff && abs(contact.protrusion(nearest)) <= TOUCH) continue;
    if (contact.distance <= 0) return true;
    // A riser is as near all the way up. From above, its nearest point is its top.
    if (!query.measureFrom(fromAbove, contact, probe, snap + run)) continue;
    findWayFromEdge(fromAbove, run, 0);
    const tread = apart.along(level);
    if (tread < leastTread(query)) continue;
    if (-apart.z <= min(snap + TOUCH, scale(tread, STEEPEST_FLIGHT))) return true;
    // Rolling round the edge takes the capsule only so much further down than a snap does.
    if (-apart.z > snap + (query.radius >> 1)) continue;
    if (apart.setDirection(apart) > 0 && apart.along(level) >= query.character.walkableZ) return true;
  }
  return false;
}

/** Whether going on level for a radius would run onto higher ground, as it does for one who clips the corners of stairs. */
export function hasStepAhead(query: ContactQuery, position: Vector, move: Vector): bool {
  level.setDirection(move);
  probe.setAdvanced(position, level, query.radius);
  const nearest = probeCapsule(query, probe, 0).deepest();
  if (!nearest || nearest.gap > -PERCH_SLACK || nearest.z <= WALL_LEAN) return false;
  return nearest.isFace ? query.isWalkable(nearest) : nearest.pointHeight + query.radius <= query.character.stepHeight;
}

/** Sets `apart` to the way from an edge to the point of a contact that was found from `run` beyond it and `depth` below. */
function findWayFromEdge(contact: Contact, run: i64, depth: i64): void {
  contact.getPoint(apart);
  apart.advance(level, run);
  apart.z -= depth;
}
