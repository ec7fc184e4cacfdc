import { DEBUG, TAKES_SHORT_CUTS } from '../../base/debug';
import { copyRecord } from '../../base/storage';
import { Body } from '../../body/body';
import { poseAt } from '../../body/delta';
import { Bounds } from '../../collision/bounds';
import { siftByFlatness } from '../../collision/clusters';
import { Gathering, MAX_GATHERED, Part } from '../../collision/gathering';
import { Memo } from '../../collision/memo';
import { siftByPrisms } from '../../collision/prism';
import { ShapeKind } from '../../collision/shape';
import { ONE } from '../../math/fixed';
import { Matrix } from '../../math/matrix';
import { IDENTITY } from '../../math/pose';
import { Vector } from '../../math/vector';
import { axesAt } from '../state/axes';
import { CharacterFlag, Limit } from '../state/character';
import { passesSitter } from '../state/seat';
import { PLACEMENT_SNAP, TOUCH } from '../state/tolerances';
import { ContactList } from './contact';
import { filterContact, isIgnored } from './contact-filter';
import { ContactQuery } from './contact-query';
import { findBodiesNear } from './near-bodies';

// Finds what is near a query's capsule: bodies by the broad phase, their pieces by a gathering, and then a contact for
// each piece. The gathering is a cache: a search gives the same contacts however much more than it needs was gathered.
// Where too much is near, or the query's budget is spent, the list says so, and the character gets a `limit_reached`
// event. What is gathered counts as work, so no gathering outlasts its query.

/** Gathering and sifting a triangle costs a sixteenth of testing one, and a hull's face adds a quarter to the hull's test. */
const GATHERED_PER_UNIT_BITS = 4;
const FACES_PER_UNIT_BITS = 2;

/** What `collideCapsule` returns. Probes have a list of their own, so that asking a question leaves this one alone. */
const contacts = ContactList.create();
const probes = ContactList.create();

/** A probe that reaches outside the first gathers into the second, so the parts of `contacts` outlast any probe. */
const capsuleGathering = Gathering.reserve();
const probeGathering = Gathering.reserve();
let gatheredFor: ContactQuery | null = null;
let hasProbeGathering = false;
let needsFilter = false;

const inverseBasis = Matrix.scratch();
const needed = Bounds.scratch();
const region = Bounds.scratch();
const start = Vector.scratch();
const end = Vector.scratch();

/** For a world with this many placed shapes and convex pieces. */
export function makeRoomForContacts(partCount: i64, pieceCount: i64): void {
  const mostParts = <i32>min<i64>(partCount, MAX_GATHERED);
  const mostFound = <i32>min<i64>(partCount + pieceCount, MAX_GATHERED);
  capsuleGathering.makeRoom(mostParts, mostFound);
  probeGathering.makeRoom(mostParts, mostFound);
  const mostContacts = <i32>min<i64>(pieceCount, 2 * MAX_GATHERED);
  contacts.makeRoom(mostContacts);
  probes.makeRoom(mostContacts);
}

function gatherBody(gathering: Gathering, query: ContactQuery, body: Body): void {
  const character = query.character;
  const frame = character.frame;
  if (character.isAttached && !query.onlyBody) {
    if (passesSitter(character, body) || isIgnored(query, body)) return;
  } else if (body.isPenetrable && !query.onlyBody) {
    if (isIgnored(query, body)) return;
    needsFilter = needsFilter || body.policies.isOneWay !== 0 || query.isPinned;
  }
  const pose = poseAt(body, query.time);
  const part = gathering.nextPart();
  if (!frame) {
    part.rotation = pose.isIdentity ? IDENTITY : pose;
  } else if (body === frame && !character.has(CharacterFlag.Tilted)) {
    part.rotation = IDENTITY;
  } else {
    if (body === frame) part.setInverse(character.tiltAxes);
    else part.setProduct(inverseBasis, pose);
    part.rotation = part;
  }
  if (body === character.carrier && !query.onlyBody) part.origin.copy(query.anchor);
  else if (!frame && part.rotation === IDENTITY) part.origin.setDifference(query.origin, pose.origin);
  else pose.toInner(part.origin, query.origin);
  const memo: Memo | null = TAKES_SHORT_CUTS && body === character.searchHint ? character.memo : null;
  gathering.add(part, body.shape, changetype<usize>(body), memo);
}

/** Gathers all that is in `needed`, and on the way that the query expects to go. */
function gather(gathering: Gathering, query: ContactQuery): Gathering {
  const character = query.character;
  gathering.begin(needed);
  if (gathering === capsuleGathering && !query.heading.isZero()) {
    needed.low.add(query.heading);
    needed.high.add(query.heading);
    gathering.merge(needed);
  }
  // Room for the small corrections of the rounds that follow.
  gathering.grow(query.radius >> 4);
  if (character.frame) {
    query.copy(axesAt(character, query.time));
    inverseBasis.setInverse(query);
    region.setOuter(query, gathering);
  } else {
    region.low.setSum(gathering.low, query.origin);
    region.high.setSum(gathering.high, query.origin);
  }
  const only = query.onlyBody;
  if (only) {
    gatherBody(gathering, query, only);
    return gathering;
  }
  const bodies = findBodiesNear(character, region, true, character.mask);
  for (let index = 0; index < bodies.count; index++) {
    const body = bodies.at(index);
    // Until a mover moves again, the broad phase finds it all along its last sweep, which is not state.
    if (body.isMobile && query.time === ONE && !body.bounds.overlaps(region)) continue;
    query.workLeft--;
    gatherBody(gathering, query, body);
  }
  return gathering;
}

/** A gathering that holds all that is in `needed`. */
function findGathering(query: ContactQuery, isProbe: bool): Gathering {
  if (!query.hasGathered || gatheredFor !== query) {
    query.hasGathered = true;
    gatheredFor = query;
    hasProbeGathering = false;
    needsFilter = false;
    return gather(capsuleGathering, query);
  }
  if (capsuleGathering.contains(needed)) return capsuleGathering;
  if (!isProbe) return gather(capsuleGathering, query);
  if (hasProbeGathering && probeGathering.contains(needed)) return probeGathering;
  hasProbeGathering = true;
  return gather(probeGathering, query);
}

function applyFilter(list: ContactList, query: ContactQuery, reach: i64): void {
  let kept = 0;
  for (let index = 0; index < list.count; index++) {
    const contact = list.at(index);
    if (contact.body.isPenetrable && !(filterContact(query, contact) && contact.distance <= reach)) continue;
    copyRecord(list.at(kept++), contact);
  }
  list.count = kept;
}

/** `start` holds the segment's start in the part's space. */
function addTriangles(
  list: ContactList,
  query: ContactQuery,
  gathering: Gathering,
  part: Part,
  height: i64,
  reach: i64,
  leastFlatness: i64,
): void {
  const axis = part.rotation.rowZ;
  if (axis.isUp()) end.set(start.x, start.y, start.z + height);
  else end.setAdvanced(start, axis, height);
  const triangles = gathering.trianglesNear(part, start, end, reach);
  siftByPrisms(triangles, start, end, height, reach);
  if (leastFlatness > 0) siftByFlatness(triangles, axis, leastFlatness);
  query.workLeft -= triangles.count;
  for (let index = 0; index < triangles.count; index++)
    list.count += <i32>query.measure(list.next, part, triangles.at(index), start, height, reach);
}

function giveUp(list: ContactList, query: ContactQuery, limit: Limit): ContactList {
  query.character.limit = limit;
  list.count = 0;
  list.hasOverflowed = true;
  return list;
}

/** Lists what lies within `reach` of an upright segment. */
function collideSegment(
  list: ContactList,
  query: ContactQuery,
  position: Vector,
  height: i64,
  reach: i64,
  leastFlatness: i64,
): ContactList {
  if (DEBUG) assert(query.radius > 0, 'The query has not begun');
  if (query.isSpent) return giveUp(list, query, Limit.Work);
  needed.setPoint(position);
  needed.highZ += height;
  needed.grow(reach + TOUCH);
  const gathering = findGathering(query, list === probes);
  if (gathering.hasOverflowed) {
    query.workLeft -= MAX_GATHERED;
    return giveUp(list, query, Limit.Pieces);
  }
  list.count = 0;
  list.hasOverflowed = false;
  query.workLeft -= 1 + gathering.partCount + (gathering.pieceCount >> GATHERED_PER_UNIT_BITS);
  for (let index = 0; index < gathering.partCount; index++) {
    const part = gathering.partAt(index);
    part.toShapeSpace(start, position);
    if (part.shape.kind <= ShapeKind.Hull) {
      query.workLeft -= part.shape.itemCount >> FACES_PER_UNIT_BITS;
      list.count += <i32>query.measure(list.next, part, null, start, height, reach);
    } else if (part.end > part.first) {
      addTriangles(list, query, gathering, part, height, reach, leastFlatness);
    }
  }
  query.workLeft -= list.count;
  if (needsFilter) applyFilter(list, query, reach);
  return list;
}

/** The contacts of the capsule at `position` whose gap is at most `range`. Valid until the next call. */
export function collideCapsule(query: ContactQuery, position: Vector, range: i64): ContactList {
  return collideSegment(contacts, query, position, query.length, query.radius + range, 0);
}

/** As `collideCapsule`, for a question that is asked in the middle of a solve. Valid until the next probe. */
export function probeCapsule(query: ContactQuery, position: Vector, range: i64): ContactList {
  return collideSegment(probes, query, position, query.length, query.radius + range, 0);
}

/** The same, without the triangles that are too steep to stand on. */
export function probeGround(query: ContactQuery, position: Vector, range: i64): ContactList {
  return collideSegment(probes, query, position, query.length, query.radius + range, query.character.walkableZ);
}

/** What lies within `reach` of a point. Valid until the next probe. */
export function probePoint(query: ContactQuery, point: Vector, reach: i64): ContactList {
  return collideSegment(probes, query, point, 0, reach, 0);
}

/** What lies within `reach` of a segment that rises from `bottom`. Valid until the next probe. */
export function probeSegment(query: ContactQuery, bottom: Vector, height: i64, reach: i64): ContactList {
  return collideSegment(probes, query, bottom, height, reach, 0);
}

/** How far the capsule at `position` is inside anything. */
export function depthAt(query: ContactQuery, position: Vector): i64 {
  const deepest = probeCapsule(query, position, 0).deepest();
  return deepest ? -deepest.gap : 0;
}

/** The Z of a normal beside the capsule's waist is never this much, even by rounding. */
export const ON_LOWER_CAP: i64 = ONE >> 16;

/** Whether a body is just under the capsule, with a normal of at least `leastZ`. A corner's plane can stop it short. */
export function isSupportedBy(
  query: ContactQuery,
  position: Vector,
  body: Body | null,
  leastZ: i64 = ON_LOWER_CAP,
): bool {
  const found = probeCapsule(query, position, PLACEMENT_SNAP >> 1);
  for (let index = 0; index < found.count; index++) {
    if (found.at(index).z >= leastZ && found.at(index).body === body) return true;
  }
  return false;
}
