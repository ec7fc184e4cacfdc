import { Body } from '../../body/body';
import { METRE, ONE, scale } from '../../math/fixed';
import { copyRecord } from '../../base/storage';
import { Vector } from '../../math/vector';
import { Limit, Stance } from '../state/character';
import { Contact } from '../collide/contact';
import { isRisingPast } from '../state/landing';
import { addObstacle, advanceUnlessBlocked, isFloor } from '../collide/contact-planes';
import { Plane, PlaneSet } from '../collide/plane-solver';
import { isPressedOn } from '../state/gravity';
import { isStep } from './stair-step';
import { support } from './mover';
import { contactAt, contactCount, deepestContact, isTooDeep, isWalkable, radius, scan, subject } from '../collide/find-contacts';
import { MAX_ROUNDS, OVERLAP, PLACEMENT_SNAP, TOUCH, WALL_LEAN } from '../state/tolerances';

// One short move through the air, to the free point nearest its end. The deepest contact is taken first and
// the scan repeated, so a seam behind a face never gets to turn the character aside.

export enum SlideResult {
  Moved,
  /** It has not moved, because it would come down on ground: that is a stride's work. */
  MetGround,
  Failed,
}

/** What the last slide ran into. */
export const obstacles = PlaneSet.reserve();

const DOWN = changetype<Vector>(memory.data<i64>([0, 0, -ONE]));
const weight = PlaneSet.reserve();
const target = Vector.scratch();
const shift = Vector.scratch();
const probe = Vector.scratch();
const way = Vector.scratch();
const met = Contact.reserve();

function isLanding(contact: Contact, position: Vector): bool {
  if (!isFloor(contact, position) || !isPressedOn(subject, contact)) return false;
  // A floor that is overlapped lifts even a rising character, which keeps its speed.
  return contact.gap < -TOUCH || !isRisingPast(subject, contact.body, probe, contact);
}

/** Coming down on the edge of a stair is a landing too. Replaces the contacts. */
function isStairEdge(contact: Contact): bool {
  if (contact.isFace || contact.z <= WALL_LEAN || !isPressedOn(subject, contact)) return false;
  if (isRisingPast(subject, contact.body, probe, contact)) return false;
  copyRecord(met, contact);
  return isStep(met, probe);
}

/** Whether a body is just under the capsule. A corner's plane can stop it short of the corner itself. */
export function isHeldUp(position: Vector, body: Body | null, leastZ: i64 = 1): bool {
  scan(position, PLACEMENT_SNAP >> 1);
  for (let index = 0; index < contactCount; index++)
    if (contactAt(index).z >= leastZ && contactAt(index).body === body) return true;
  return false;
}

/** Sets `support` from the obstacles. Steep faces are ground together if their joint push is walkable. */
function findSupport(position: Vector): void {
  let flattest: Plane | null = null;
  weight.count = 0;
  for (let index = 0; index < obstacles.count; index++) {
    const plane = obstacles.at(index);
    if (!plane.body) continue;
    weight.add(plane, scale(METRE, plane.z), plane.body);
    if (plane.z > 0 && (!flattest || plane.z > flattest.z)) flattest = plane;
  }
  if (!flattest) return;
  if (flattest.z > WALL_LEAN) support.rest(Stance.Steep, flattest.body, flattest);
  if (!weight.solve(shift)) return;
  // A lone wall that leans by a hair pushes too little for its push to have a direction.
  if (shift.setDirection(shift) < METRE >> 8) return;
  if (isWalkable(shift) && isPressedOn(subject, shift) && isHeldUp(position, flattest.body))
    support.rest(Stance.Wedged, flattest.body, shift);
}

/**
 * Whether the obstacles make a move longer than it was. From a start a hair inside a thin wedge, the nearest free
 * point is far along the wedge, so such a move is to be made squeezed.
 */
function isThrown(move: Vector): bool {
  if (shift.span() > move.span() * 2 + 8 * TOUCH) return true;
  if (obstacles.count < 2 || radius < subject.radius) return false;
  way.setSum(move, shift);
  return way.length() > move.length() + OVERLAP;
}

/** Moves `position` by about `move`, which is at most half a radius long, and updates `support`. */
export function slide(position: Vector, move: Vector, mayLand: bool): SlideResult {
  target.setSum(position, move);
  shift.clear();
  obstacles.count = 0;
  let isCapped = false;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    probe.setSum(target, shift);
    if (!scan(probe, TOUCH)) return SlideResult.Failed;
    const contact = deepestContact();
    if (contact && mayLand && isLanding(contact, position)) return SlideResult.MetGround;
    if (!contact || contact.gap >= -TOUCH) {
      support.lose();
      if (obstacles.count === 0) {
        if (contact && contact.z > WALL_LEAN && !isWalkable(contact)) support.rest(Stance.Steep, contact.body, contact);
        position.copy(probe);
      } else {
        advanceUnlessBlocked(position, probe);
        findSupport(position);
      }
      return SlideResult.Moved;
    }
    if (isTooDeep(contact)) return SlideResult.Failed;
    addObstacle(obstacles, contact, position, target, probe);
    if (!isCapped && contact.z > WALL_LEAN && !isWalkable(contact)) {
      // A steep face may slow a fall, but never gives height.
      obstacles.add(DOWN, min<i64>(move.z, 0), null);
      isCapped = true;
    }
    if (mayLand && isStairEdge(contact)) return SlideResult.MetGround;
    if (!obstacles.solve(shift) || isThrown(move)) return SlideResult.Failed;
  }
  subject.limit = Limit.Rounds;
  return SlideResult.Failed;
}
