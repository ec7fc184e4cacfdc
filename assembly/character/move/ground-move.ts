import { clamp, dot, ONE, ratio, roundProduct, scale } from '../../math/fixed';
import { squareRoot } from '../../math/roots';
import { copyRecord } from '../../base/storage';
import { UP, Vector } from '../../math/vector';
import { Stance } from '../state/character';
import { Contact } from '../collide/contact';
import { addObstacle, advanceUnlessBlocked, isFloor } from '../collide/contact-planes';
import { MAX_RULES, PlaneSet } from '../collide/plane-solver';
import { isPerch, isStep, isStepFrom } from './stair-step';
import { support } from './mover';
import {
  contactAt,
  contactCount,
  deepestContact,
  isTooDeep,
  isWalkable,
  measureFrom,
  radius,
  scan,
  subject,
} from '../collide/find-contacts';
import { MAX_ROUNDS, NOISE, OVERLAP, PLACEMENT_SNAP, TOUCH } from '../state/tolerances';

// One short move over the ground. The character keeps to a floor plane, so that slopes and steps cost no
// speed across the up axis; walls can only turn it aside on that plane. Each round scans at the present
// answer and takes in one new floor or wall, until a scan finds nothing more to mend.

/** The cosine of 0.1°. */
const LEVEL: i64 = ONE - 1635;

const walls = PlaneSet.reserve();
/** The walls as they cut the floor, seen from above. Empty if a stride met none. */
export const barriers = PlaneSet.reserve();

const floor = Vector.scratch();
let floorNeed: i64 = 0;

/** The move, without its height if the character is walking. */
const wish = Vector.scratch();
const way = Vector.scratch();
const target = Vector.scratch();
/** From the target to the probe, which is where the last scan was made. */
const shift = Vector.scratch();
const probe = Vector.scratch();
const correction = Vector.scratch();
const firstFree = Vector.scratch();
const barrier = Vector.scratch();
const steep = Contact.reserve();
const remeasured = Contact.reserve();

/** A floor seen within this range of the probe is found without a second, wider scan. */
function nearRange(): i64 {
  return radius >> 4;
}

function standOn(contact: Contact): void {
  floor.copy(contact);
  floorNeed = shift.along(contact) - contact.gap;
}

function hoverAt(rise: i64): void {
  floor.copy(UP);
  floorNeed = shift.z + rise;
}

function sinkOnto(contact: Contact): void {
  correction.set(0, 0, contact.z === ONE ? -contact.gap : -ratio(contact.gap, contact.z));
  if (isWalkable(contact)) standOn(contact);
  else hoverAt(correction.z);
}

/** On a floor that the start is not on, such as the top of a step, walls can ask for a longer move than was wished. */
function isThrown(): bool {
  if (correction.length() > radius - (radius >> 2)) return true;
  way.set(wish.x + correction.x, wish.y + correction.y, 0);
  // A landing may turn its fall into a slide down to the floor.
  return way.length() > wish.length() + (subject.isGrounded ? OVERLAP : PLACEMENT_SNAP);
}

/** Sets `correction` to the way from the probe to the best place on the floor. False if the walls leave none. */
function solve(): bool {
  barriers.count = 0;
  correction.clear();
  for (let index = 0; index < walls.count; index++) {
    const wall = walls.at(index);
    barrier.set(
      roundProduct(wall.x * floor.z - wall.z * floor.x),
      roundProduct(wall.y * floor.z - wall.z * floor.y),
      0,
    );
    const sine = barrier.setDirection(barrier);
    const need = scale(wall.need, floor.z) - scale(floorNeed, wall.z);
    if (sine === 0 && need > NOISE) return false;
    if (sine === 0) continue;
    barriers.add(barrier, clamp(ratio(need, sine), -2 * radius, 2 * radius), wall.body).isOverhang = wall.z < 0;
  }
  if (barriers.count > 0 && (!barriers.solve(correction) || isThrown())) return false;
  const need = floorNeed - dot(correction.x, correction.y, 0, floor.x, floor.y, 0);
  correction.z = floor.z === ONE ? need : ratio(need, floor.z);
  correction.subtract(shift);
  // The axis overlaps its last place, so no surface can be crossed between two scans.
  const longestHop = (radius >> 1) + subject.halfHeight;
  correction.z = clamp(correction.z, -longestHop, longestHop);
  return true;
}

/** Whether the last scan already proves that `correction` ends free, and on the floor. */
function isCorrectionProven(range: i64): bool {
  if (correction.isZero()) return true;
  if (correction.span() > min(range, radius >> 1) - NOISE) return false;
  // Slipping along the floor's plane by s lifts the capsule off a corner by at most s² / 2r.
  const pressed = correction.along(floor);
  const slip =
    correction.x * correction.x + correction.y * correction.y + correction.z * correction.z - pressed * pressed;
  if (slip > radius * (TOUCH >> 2)) return false;
  for (let index = 0; index < contactCount; index++) {
    const contact = contactAt(index);
    if (contact.gap + correction.along(contact) < -TOUCH) return false;
  }
  return true;
}

/** How far the capsule can sink before it meets a contact's plane. Ground that it touches comes before a wall. */
function dropOnto(contact: Contact): i64 {
  if (!isWalkable(contact)) return max(ratio(contact.gap + TOUCH / 2, contact.z), 2 * TOUCH);
  return contact.z === ONE ? contact.rank : ratio(contact.rank, contact.z);
}

/** Of the contacts whose normal has at least this Z, the one that the capsule would sink onto first within `range`. */
function firstBelow(deepest: Contact, range: i64, leastZ: i64): Contact | null {
  let first: Contact | null = null;
  let least = range;
  const isOnSteep = !isWalkable(deepest);
  for (let index = 0; index < contactCount; index++) {
    const contact = contactAt(index);
    // A seam of the steep face that it touches is no ground, whatever its normal.
    if (contact.z < leastZ || (isOnSteep && isWalkable(contact) && abs(contact.protrusion(deepest)) < NOISE)) continue;
    const drop = dropOnto(contact);
    if (drop > least || (drop === least && first && !contact.precedes(first))) continue;
    least = drop;
    first = contact;
  }
  return first;
}

/** A mover or a conveyor under its soles comes before static ground. Otherwise it keeps the ground that it has. */
function claimOf(contact: Contact): i32 {
  const isMover = contact.body.isTransport;
  if (contact.body === support.body) return isMover ? 3 : 1;
  return isMover && contact.isFace ? 2 : 0;
}

/** Of several bodies that hold the character up, exactly one carries it. */
function restOn(contact: Contact): void {
  let chosen = contact;
  for (let index = 0; index < contactCount; index++) {
    const other = contactAt(index);
    if (other === chosen || !isWalkable(other) || other.gap + correction.along(other) > TOUCH) continue;
    const lead = claimOf(other) - claimOf(chosen);
    const isAhead = lead > 0 || (lead === 0 && claimOf(other) > 0 && other.body.id < chosen.body.id);
    // An edge falls away behind its plane, so the correction may have taken the capsule off it.
    if (isAhead && measureFrom(remeasured, other, probe, 2 * TOUCH)) chosen = other;
  }
  support.rest(Stance.Ground, chosen.body, contact);
  support.isOnEdge = !contact.isFace && !contact.part.shape.isSmooth;
}

function finish(position: Vector, end: Vector): bool {
  if (walls.count > 0) advanceUnlessBlocked(position, end);
  else position.copy(end);
  return true;
}

function finishOn(contact: Contact, position: Vector): bool {
  probe.add(correction);
  restOn(contact);
  return finish(position, probe);
}

/** The rise that takes the lower cap out of a step. Exact for an edge, which a steep plane would overshoot. */
function liftOver(step: Contact): i64 {
  if (step.isFace) {
    // How far the face goes up is not known, so it is climbed in a few hops that leave the headroom alone.
    const hop = max(radius >> 1, subject.stepHeight >> 3);
    return step.z > 0 ? min(ratio(-step.gap, step.z), hop) : hop;
  }
  const below = scale(step.distance, step.z);
  return squareRoot(radius * radius - step.distance * step.distance + below * below) + step.pointHeight;
}

/** The height of the level ground that the stride began on, if it did. */
let base: i64 = 0;
let isOnLevelGround = false;
let hasClimbed = false;

/** Where an overhang met the last floor still holds over the next, or the two floors would take turns for ever. */
function keepHeadroom(): void {
  for (let index = 0; index < barriers.count && walls.count < MAX_RULES; index++) {
    const line = barriers.at(index);
    if (line.isOverhang && barriers.isBinding(index)) walls.add(line, line.need, line.body);
  }
}

/** Takes in a contact that the probe overlaps. True if it is the new floor. */
function meet(contact: Contact, position: Vector, mayClimb: bool): bool {
  if (isFloor(contact, position)) {
    keepHeadroom();
    standOn(contact);
    return true;
  }
  addObstacle(walls, contact, position, target, probe);
  if (!mayClimb) return false;
  copyRecord(steep, contact);
  // Pressing against a wall from level ground is common, and needs no search for footing.
  if (isOnLevelGround && shift.z <= 0 ? isStepFrom(steep, probe, base) : isStep(steep, probe)) {
    walls.count--;
    hoverAt(liftOver(steep));
    hasClimbed = true;
  }
  return false;
}

/**
 * Moves `position` by about `move`, which is at most half a radius long and lies along the present support,
 * and updates `support`. The ground is followed down by at most `snap`. False, with nothing changed, if no
 * way was found.
 */
export function stride(position: Vector, move: Vector, snap: i64, mayClimb: bool): bool {
  target.setSum(position, move);
  wish.set(move.x, move.y, subject.isGrounded ? 0 : move.z);
  shift.clear();
  walls.count = 0;
  barriers.count = 0;
  isOnLevelGround = support.isGround && support.z > LEVEL;
  base = position.z - radius;
  floor.copy(support.isGround && isWalkable(support) ? support.normal : UP);
  floorNeed = 0;
  hasClimbed = false;
  let hasBeenFree = false;
  let range = nearRange();

  for (let round = 0; round < MAX_ROUNDS; round++) {
    probe.setSum(target, shift);
    if (!scan(probe, range)) return false;
    const deepest = deepestContact();
    if (deepest && deepest.gap < -TOUCH) {
      if (isTooDeep(deepest)) return false;
      const isOnFloor = meet(deepest, position, mayClimb);
      if (!solve()) return false;
      if (isOnFloor && isCorrectionProven(range)) return finishOn(deepest, position);
      shift.add(correction);
      continue;
    }

    if (!hasBeenFree) firstFree.copy(probe);
    hasBeenFree = true;
    const dropLeft = max<i64>(snap + shift.z, 0) + 2 * TOUCH;
    const below = deepest ? firstBelow(deepest, min(range, dropLeft), 1) : null;
    if (!below) {
      if (range >= dropLeft) return leaveGround(position);
      range = dropLeft;
      continue;
    }

    if (below.gap > TOUCH || isWalkable(below)) {
      // Straight down. Following the walls down as well could lead back into what it has just left.
      sinkOnto(below);
      // A character that is asked to stay, or has no room to spare, is not moved by less than a touch.
      if (below.gap <= TOUCH && (move.isZero() || !isCorrectionProven(range))) correction.clear();
      if (isWalkable(below) && isCorrectionProven(range)) return finishOn(below, position);
    } else {
      copyRecord(steep, below);
      addObstacle(walls, below, position, target, probe);
      const ground = firstBelow(steep, min(nearRange(), dropLeft), subject.walkableZ);
      if (ground) standOn(ground);
      if (isPerch(steep, probe)) {
        walls.count--;
        support.rest(Stance.Ground, steep.body, steep);
        return finish(position, probe);
      }
      // At the foot of a steep face it keeps to the ground, and does not hang on the face.
      if (!ground) return leaveGround(position);
      if (!solve()) return false;
    }
    shift.add(correction);
  }
  return false;
}

function leaveGround(position: Vector): bool {
  // A climb that ends on nothing would be height for free, and a hop on every tick that it is tried.
  if (hasClimbed) return false;
  support.lose();
  return finish(position, firstFree);
}
