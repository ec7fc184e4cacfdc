import { clamp, dot, ONE, ratio, roundProduct, scale } from '../../math/fixed';
import { squareRoot } from '../../math/roots';
import { UP, Vector } from '../../math/vector';
import { Contact, ContactList } from '../collide/contact';
import { addContactPlane, advanceUnlessBlocked, isFloor } from '../collide/contact-planes';
import { collideCapsule } from '../collide/find-contacts';
import { MAX_EXTRA_PLANES, PlaneSet } from '../collide/plane-solver';
import { Stance } from '../state/character';
import { MAX_ROUNDS, NOISE, OVERLAP, PLACEMENT_SNAP, TOUCH } from '../state/tolerances';
import { MoveContext } from './move-context';
import { isPerch, isStep, isStepFrom } from './stair-step';
import { Support } from './support';

// The ground move: one substep over the ground, with its step up and its floor snap. The character keeps to a floor
// plane, so that slopes and steps cost no speed across the up axis; walls can only turn it aside on that plane. Each
// round collides at the present answer and takes in one new floor or wall, until nothing more is found to mend.

/** The cosine of 0.1°. */
const LEVEL: i64 = ONE - 1635;

const walls = PlaneSet.reserve();
/** The floor's plane: its normal, and how far the target must shift along that. */
const floor = Vector.scratch();
let floorShift: i64 = 0;

/** The move, without its height if the character is walking. */
const wish = Vector.scratch();
const way = Vector.scratch();
const target = Vector.scratch();
/** From the target to the probe, which is where the capsule was last collided. */
const shift = Vector.scratch();
const probe = Vector.scratch();
const correction = Vector.scratch();
const firstFree = Vector.scratch();
const barrier = Vector.scratch();
const remeasured = Contact.reserve();

/** The height of the level ground that the move began on, if it did. */
let baseHeight: i64 = 0;
let isOnLevelGround = false;
let hasClimbed = false;

/** A floor seen within this range of the probe is found without a second, wider search. */
function nearRange(context: MoveContext): i64 {
  return context.radius >> 4;
}

function setFloorPlane(contact: Contact): void {
  floor.copy(contact);
  floorShift = shift.along(contact) - contact.gap;
}

function setLevelFloorPlane(rise: i64): void {
  floor.copy(UP);
  floorShift = shift.z + rise;
}

function sinkOnto(context: MoveContext, contact: Contact): void {
  correction.set(0, 0, contact.z === ONE ? -contact.gap : -ratio(contact.gap, contact.z));
  if (context.isWalkable(contact)) setFloorPlane(contact);
  else setLevelFloorPlane(correction.z);
}

/** On a floor that the start is not on, such as the top of a step, walls can ask for a longer move than was wished. */
function isTooLong(context: MoveContext): bool {
  if (correction.length() > context.radius - (context.radius >> 2)) return true;
  way.set(wish.x + correction.x, wish.y + correction.y, 0);
  // A landing may turn its fall into a slide down to the floor.
  return way.length() > wish.length() + (context.character.isGrounded ? OVERLAP : PLACEMENT_SNAP);
}

/** Sets `correction` to the way from the probe to the best place on the floor. False if the walls leave none. */
function solve(context: MoveContext): bool {
  const barriers = context.barriers;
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
    const minShift = scale(wall.minShift, floor.z) - scale(floorShift, wall.z);
    if (sine === 0 && minShift > NOISE) return false;
    if (sine === 0) continue;
    barriers.add(barrier, clamp(ratio(minShift, sine), -2 * context.radius, 2 * context.radius), wall.body).isOverhang =
      wall.z < 0;
  }
  if (barriers.count > 0 && (!barriers.solve(correction) || isTooLong(context))) return false;
  const minShift = floorShift - dot(correction.x, correction.y, 0, floor.x, floor.y, 0);
  correction.z = floor.z === ONE ? minShift : ratio(minShift, floor.z);
  correction.subtract(shift);
  // The axis overlaps its last place, so no surface can be crossed between two rounds.
  const longestHop = (context.radius >> 1) + context.character.halfHeight;
  correction.z = clamp(correction.z, -longestHop, longestHop);
  return true;
}

/** Whether the contacts at the probe, found within `range`, already prove that `correction` ends free, and on the floor. */
function isCorrectionProven(context: MoveContext, contacts: ContactList, range: i64): bool {
  if (correction.isZero()) return true;
  if (correction.span() > min(range, context.radius >> 1) - NOISE) return false;
  // Slipping along the floor's plane by s lifts the capsule off a corner by at most s² / 2r.
  const pressed = correction.along(floor);
  const slip =
    correction.x * correction.x + correction.y * correction.y + correction.z * correction.z - pressed * pressed;
  if (slip > context.radius * (TOUCH >> 2)) return false;
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    if (contact.gap + correction.along(contact) < -TOUCH) return false;
  }
  return true;
}

/** How far the capsule can sink before it meets a contact's plane. Ground that it touches comes before a wall. */
function dropOnto(context: MoveContext, contact: Contact): i64 {
  if (!context.isWalkable(contact)) return max(ratio(contact.gap + TOUCH / 2, contact.z), 2 * TOUCH);
  return contact.z === ONE ? contact.rank : ratio(contact.rank, contact.z);
}

/** Of the contacts whose normal has at least this Z, the one that the capsule would sink onto first within `range`. */
function firstBelow(
  context: MoveContext,
  contacts: ContactList,
  deepest: Contact,
  range: i64,
  leastZ: i64,
): Contact | null {
  let first: Contact | null = null;
  let least = range;
  const isOnSteep = !context.isWalkable(deepest);
  for (let index = 0; index < contacts.count; index++) {
    const contact = contacts.at(index);
    // A seam of the steep face that it touches is no ground, whatever its normal.
    if (contact.z < leastZ || (isOnSteep && context.isWalkable(contact) && abs(contact.protrusion(deepest)) < NOISE))
      continue;
    const drop = dropOnto(context, contact);
    if (drop > least || (drop === least && first && !contact.precedes(first))) continue;
    least = drop;
    first = contact;
  }
  return first;
}

/** A moving body or a conveyor under its soles comes before static ground. Otherwise it keeps the ground that it has. */
function supportPriority(support: Support, contact: Contact): i32 {
  const isTransport = contact.body.isTransport;
  if (contact.body === support.body) return isTransport ? 3 : 1;
  return isTransport && contact.isFace ? 2 : 0;
}

/** Of several bodies that hold the character up, exactly one carries it. */
function chooseSupport(context: MoveContext, contacts: ContactList, contact: Contact): void {
  const support = context.support;
  let chosen = contact;
  for (let index = 0; index < contacts.count; index++) {
    const other = contacts.at(index);
    if (other === chosen || !context.isWalkable(other) || other.gap + correction.along(other) > TOUCH) continue;
    const lead = supportPriority(support, other) - supportPriority(support, chosen);
    const isAhead = lead > 0 || (lead === 0 && supportPriority(support, other) > 0 && other.body.id < chosen.body.id);
    // An edge falls away behind its plane, so the correction may have taken the capsule off it.
    if (isAhead && context.measureFrom(remeasured, other, probe, 2 * TOUCH)) chosen = other;
  }
  support.restOn(Stance.Ground, chosen.body, contact);
  support.isOnEdge = !contact.isFace && !context.partOf(contact).shape.isSmooth;
}

function finishAt(context: MoveContext, end: Vector): bool {
  if (walls.count > 0) advanceUnlessBlocked(context.position, end);
  else context.position.copy(end);
  return true;
}

function finishOn(context: MoveContext, contacts: ContactList, contact: Contact): bool {
  probe.add(correction);
  chooseSupport(context, contacts, contact);
  return finishAt(context, probe);
}

function finishInAir(context: MoveContext): bool {
  // A climb that ends on nothing would be height for free, and a hop on every tick that it is tried.
  if (hasClimbed) return false;
  context.support.lose();
  return finishAt(context, firstFree);
}

/** The rise that takes the lower cap out of a step. Exact for an edge, which a steep plane would overshoot. */
function stepUpHeight(context: MoveContext, step: Contact): i64 {
  if (step.isFace) {
    // How far the face goes up is not known, so it is climbed in a few hops that leave the headroom alone.
    const hop = max(context.radius >> 1, context.character.stepHeight >> 3);
    return step.z > 0 ? min(ratio(-step.gap, step.z), hop) : hop;
  }
  const below = scale(step.distance, step.z);
  return squareRoot(context.radius * context.radius - step.distance * step.distance + below * below) + step.pointHeight;
}

/** Keeps the ceilings that bound the answer when the floor changes, so that the solve cannot alternate between two floors. */
function keepHeadroom(barriers: PlaneSet): void {
  for (let index = 0; index < barriers.count && walls.count < MAX_EXTRA_PLANES; index++) {
    const line = barriers.at(index);
    if (line.isOverhang && barriers.isBinding(index)) walls.add(line, line.minShift, line.body);
  }
}

/** Takes in a contact that the probe overlaps. True if it is the new floor. */
function meet(context: MoveContext, contact: Contact, mayStep: bool): bool {
  if (isFloor(context, contact, context.position)) {
    keepHeadroom(context.barriers);
    setFloorPlane(contact);
    return true;
  }
  addContactPlane(walls, context, contact, context.position, target, probe);
  if (!mayStep) return false;
  // Pressing against a wall from level ground is common, and needs no search for footing.
  if (
    isOnLevelGround && shift.z <= 0 ? isStepFrom(context, contact, probe, baseHeight) : isStep(context, contact, probe)
  ) {
    walls.count--;
    setLevelFloorPlane(stepUpHeight(context, contact));
    hasClimbed = true;
  }
  return false;
}

function begin(context: MoveContext, move: Vector): void {
  const support = context.support;
  target.setSum(context.position, move);
  wish.set(move.x, move.y, context.character.isGrounded ? 0 : move.z);
  shift.clear();
  walls.count = 0;
  context.barriers.count = 0;
  isOnLevelGround = support.isGround && support.z > LEVEL;
  baseHeight = context.positionZ - context.radius;
  floor.copy(support.isGround && context.isWalkable(support) ? support.normal : UP);
  floorShift = 0;
  hasClimbed = false;
}

/**
 * Moves by about `move`, which is at most half a radius long and lies along the present support, and updates the
 * mover's position, support and barriers. The ground is followed down by at most `snap`. False, with the position and
 * the support as they were, if no way was found.
 */
export function groundMove(context: MoveContext, move: Vector, snap: i64, mayStep: bool): bool {
  begin(context, move);
  let hasBeenFree = false;
  let range = nearRange(context);

  for (let round = 0; round < MAX_ROUNDS; round++) {
    probe.setSum(target, shift);
    const contacts = collideCapsule(context, probe, range);
    if (contacts.hasOverflowed) return false;
    const deepest = contacts.deepest();

    // Inside something: stand on it, step up it, or slide along it.
    if (deepest && deepest.gap < -TOUCH) {
      if (context.isTooDeep(deepest)) return false;
      const isOnFloor = meet(context, deepest, mayStep);
      if (!solve(context)) return false;
      if (isOnFloor && isCorrectionProven(context, contacts, range)) return finishOn(context, contacts, deepest);
      shift.add(correction);
      continue;
    }

    // Free: snap down to what is below, or leave the ground.
    if (!hasBeenFree) firstFree.copy(probe);
    hasBeenFree = true;
    const dropLeft = max<i64>(snap + shift.z, 0) + 2 * TOUCH;
    const below = deepest ? firstBelow(context, contacts, deepest, min(range, dropLeft), 1) : null;
    if (!below) {
      if (range >= dropLeft) return finishInAir(context);
      range = dropLeft;
      continue;
    }

    if (below.gap > TOUCH || context.isWalkable(below)) {
      // Straight down. Following the walls down as well could lead back into what it has just left.
      sinkOnto(context, below);
      // A character that is asked to stay, or has no room to spare, is not moved by less than a touch.
      if (below.gap <= TOUCH && (move.isZero() || !isCorrectionProven(context, contacts, range))) correction.clear();
      if (context.isWalkable(below) && isCorrectionProven(context, contacts, range))
        return finishOn(context, contacts, below);
    } else {
      // It touches something steep from above: the edge of a step, or a face to slide off.
      addContactPlane(walls, context, below, context.position, target, probe);
      const ground = firstBelow(
        context,
        contacts,
        below,
        min(nearRange(context), dropLeft),
        context.character.walkableZ,
      );
      if (ground) setFloorPlane(ground);
      if (isPerch(context, below, probe)) {
        walls.count--;
        context.support.restOn(Stance.Ground, below.body, below);
        return finishAt(context, probe);
      }
      // At the foot of a steep face it keeps to the ground, and does not hang on the face.
      if (!ground) return finishInAir(context);
      if (!solve(context)) return false;
    }
    shift.add(correction);
  }
  return false;
}
