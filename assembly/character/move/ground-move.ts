import { Body } from '../../body/body';
import { commonAncestor, isTransportWithin } from '../../body/hierarchy';
import { clamp, dot, ONE, ratio, roundProduct, scale } from '../../math/fixed';
import { squareRoot } from '../../math/roots';
import { UP, Vector } from '../../math/vector';
import { Contact, ContactList } from '../collide/contact';
import { addContactPlane, advanceUnlessBlocked, isFloor } from '../collide/contact-planes';
import { collideCapsule } from '../collide/find-contacts';
import { MAX_EXTRA_PLANES, MAX_PLANES, Plane, PlaneSet } from '../collide/plane-solver';
import { Stance } from '../state/character';
import { MAX_ROUNDS, NOISE, OVERLAP, PLACEMENT_SNAP, TOUCH, WALL_LEAN } from '../state/tolerances';
import { addConstraintPlane } from './constraints';
import { findRimIfJuttingOut, findRimIfOffDeck, Rim } from './ledge-check';
import { MoveContext } from './move-context';
import { hasGroundBeyond, hasStepAhead, isPerch, isStep, isStepFrom } from './stair-step';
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

/** The move seen from above, and its height if it is a landing. */
const levelMove = Vector.scratch();
let fallHeight: i64 = 0;
const target = Vector.scratch();
/** From the target to the probe, which is where the capsule was last collided. */
const shift = Vector.scratch();
const probe = Vector.scratch();
const correction = Vector.scratch();
const firstFree = Vector.scratch();
const barrier = Vector.scratch();
const end = Vector.scratch();
/** What the answer stands on. It reaches the context only with the answer. */
const found = Support.reserve();
const rim = Rim.reserve();
const remeasured = Contact.reserve();

/** The height of the point that the move began on, and whether that is level ground or the edge of a step. */
let baseHeight: i64 = 0;
let isOnLevelGround = false;
let isPerched = false;
let hasClimbed = false;
/** Of the edge that it has stepped up to. */
let climbedHeight: i64 = 0;
let hasBeenFree = false;
let isStill = false;
/** How far from the probe contacts are looked for. It is short but for a search for the floor, which is mostly near. */
let range: i64 = 0;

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

/** A landing may turn its fall into a slide down to the floor, and a wall that leans back pushes out one who steps down. */
function longestMove(context: MoveContext): i64 {
  end.set(levelMove.x, levelMove.y, fallHeight);
  const length = end.length();
  if (!context.character.isGrounded) return length + PLACEMENT_SNAP;
  const mostPushedOut = clamp(context.radius >> 6, length >> 4, length >> 2);
  return length + max(min(-floorShift, mostPushedOut), OVERLAP);
}

/** Sets `correction` to the way from the probe to the floor, at a level shift from the target. */
function aimAtFloor(context: MoveContext, x: i64, y: i64): void {
  const minShift = floorShift - dot(x, y, 0, floor.x, floor.y, 0);
  const rise = (floor.z === ONE ? minShift : ratio(minShift, floor.z)) - shift.z;
  // The axis overlaps its last place, so no surface can be crossed between two rounds.
  const longestHop = (context.radius >> 1) + context.character.halfHeight;
  correction.set(x - shift.x, y - shift.y, clamp(rise, -longestHop, longestHop));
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
    const line = barriers.add(
      barrier,
      clamp(ratio(minShift, sine), -2 * context.radius, 2 * context.radius),
      wall.body,
      wall.height,
    );
    line.minSpeed = wall.minSpeed;
    line.isOverhang = wall.z < 0;
    line.wallIndex = <u16>index;
  }
  if (barriers.count > 0 && !barriers.solveMove(correction, levelMove, longestMove(context))) return false;
  aimAtFloor(context, correction.x, correction.y);
  return true;
}

/** The wall that a barrier of the last ground move was cut from. */
export function wallBehind(line: Plane): Plane {
  return walls.at(line.wallIndex);
}

/** Whether the contacts at the probe already prove that `correction` ends free, and on the floor. */
function isCorrectionProven(context: MoveContext, contacts: ContactList): bool {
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
  end.setSum(probe, correction);
  return context.constraints.crossedAt(end) === null;
}

/** How far the capsule can sink before it meets a contact's plane. Ground that it touches comes before a wall. */
function dropOnto(context: MoveContext, contact: Contact): i64 {
  if (!context.isWalkable(contact)) return max(ratio(contact.gap + TOUCH / 2, contact.z), 2 * TOUCH);
  return contact.z === ONE ? contact.rank : ratio(contact.rank, contact.z);
}

/** Of the contacts whose normal has at least this Z, the one that the capsule would sink onto first within `furthest`. */
function firstBelow(
  context: MoveContext,
  contacts: ContactList,
  deepest: Contact,
  furthest: i64,
  leastZ: i64,
): Contact | null {
  let first: Contact | null = null;
  let least = furthest;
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

/** A body that moves within `ancestor`, or a conveyor, comes before still ground. Otherwise it keeps the ground that it has. */
function supportPriority(support: Support, contact: Contact, ancestor: Body | null): i32 {
  const isTransport = isTransportWithin(contact.body, ancestor);
  if (contact.body === support.body) return isTransport ? 3 : 1;
  return isTransport && contact.isFace ? 2 : 0;
}

function isUnderfoot(context: MoveContext, contact: Contact): bool {
  return context.isWalkable(contact) && contact.gap + correction.along(contact) <= TOUCH;
}

function isEdge(context: MoveContext, contact: Contact): bool {
  return !contact.isFace && !context.partOf(contact).shape.isSmooth;
}

/** Of several bodies that hold the character up, exactly one carries it. */
function chooseSupport(context: MoveContext, contacts: ContactList, contact: Contact): void {
  const support = context.support;
  let chosen = contact;
  let ancestor: Body | null = contact.body;
  let hasRival = false;
  for (let index = 0; index < contacts.count; index++) {
    const other = contacts.at(index);
    if (other.body === contact.body || !isUnderfoot(context, other)) continue;
    ancestor = commonAncestor(ancestor, other.body);
    hasRival = true;
  }
  for (let index = 0; hasRival && index < contacts.count; index++) {
    const other = contacts.at(index);
    if (other === chosen || !isUnderfoot(context, other)) continue;
    const priority = supportPriority(support, other, ancestor);
    const lead = priority - supportPriority(support, chosen, ancestor);
    const isAhead = lead > 0 || (lead === 0 && priority > 0 && other.body.id < chosen.body.id);
    // An edge falls away behind its plane, so the correction may have taken the capsule off it.
    if (isAhead && context.measureFrom(remeasured, other, probe, 2 * TOUCH)) chosen = other;
  }
  found.restOn(Stance.Ground, chosen.body, contact);
  found.isOnEdge = isEdge(context, contact);
}

/** What a round has come to. */
enum Round {
  /** It has taken in a plane, and `correction` leads to the next probe. */
  Again,
  /** The answer is `probe`, on `found`. */
  Found,
  Failed,
}

function again(context: MoveContext): Round {
  return solve(context) ? Round.Again : Round.Failed;
}

function endOn(context: MoveContext, contacts: ContactList, contact: Contact): Round {
  probe.add(correction);
  chooseSupport(context, contacts, contact);
  return Round.Found;
}

function endInAir(): Round {
  // A climb that ends on nothing would be height for free, and a hop on every tick that it is tried.
  if (hasClimbed) return Round.Failed;
  found.lose();
  probe.copy(firstFree);
  return Round.Found;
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
    if (line.isOverhang && barriers.isBinding(index))
      walls.add(line, line.minShift, line.body, line.height).minSpeed = line.minSpeed;
  }
}

function hasOverhang(): bool {
  for (let index = 0; index < walls.count; index++) if (walls.at(index).z < 0) return true;
  return false;
}

function canStepUp(context: MoveContext, steep: Contact): bool {
  // Pressing against a wall from level ground is common, and needs no search for footing.
  if (isOnLevelGround && shift.z <= 0) return isStepFrom(context, steep, probe, baseHeight);
  // Nor does going up from one stair to the next. And one who has gone half over the edge of a drop can turn back.
  const isOnWayUp = context.support.stance === Stance.Ground && !hasClimbed && levelMove.along(context.support) <= 0;
  if ((isPerched || isOnWayUp) && !steep.isFace && isStepFrom(context, steep, probe, baseHeight)) return true;
  return isStep(context, steep, probe);
}

/** For a probe that is inside something: it stands on that, steps up it, or slides along it. */
function resolveOverlap(context: MoveContext, contacts: ContactList, contact: Contact, mayStep: bool): Round {
  if (context.isTooDeep(contact)) return Round.Failed;
  if (isFloor(context, contact, context.position)) {
    keepHeadroom(context.barriers);
    setFloorPlane(contact);
    // Rising leaves it clear of the other walls. A new floor may cut one that leans where the start is behind it.
    if (!hasOverhang()) aimAtFloor(context, shift.x, shift.y);
    else if (!solve(context)) return Round.Failed;
    return isCorrectionProven(context, contacts) ? endOn(context, contacts, contact) : Round.Again;
  }
  // On its way down, the riser behind it pushes it on. It is no corner that the start is clear of, and no step to go back up.
  addContactPlane(walls, context, contact, hasBeenFree ? probe : context.position, target, probe);
  if (mayStep && !hasBeenFree && canStepUp(context, contact)) {
    walls.count--;
    setLevelFloorPlane(stepUpHeight(context, contact));
    hasClimbed = true;
    if (!contact.isFace) climbedHeight = probe.z + contact.pointHeight;
  }
  return again(context);
}

/** Whether following an edge or a bevel would take the capsule down faster than it would fall, with nothing beyond to walk on. */
function fliesOff(context: MoveContext, contacts: ContactList, below: Contact, snap: i64): bool {
  if (hasClimbed || levelMove.along(below) <= 0) return false;
  // From a perch the move is tried level, though the capsule is already on its way down.
  const descent = isPerched
    ? max<i64>(ratio(levelMove.along(context.support), max(context.support.z, WALL_LEAN)), 0)
    : 0;
  if (dropOnto(context, below) + firstFree.z - probe.z <= descent + context.freeFall + 2 * TOUCH) return false;
  return !hasGroundBeyond(context, contacts, below, probe, snap) && !hasStepAhead(context, probe, levelMove);
}

/** The floor snap, for a probe that is free: it sinks onto what is below, or leaves the ground. */
function snapToFloor(context: MoveContext, contacts: ContactList, deepest: Contact | null, snap: i64): Round {
  if (!hasBeenFree) firstFree.copy(probe);
  // A wall that turns a climb aside takes its rise away, which is no part of a snap.
  const dropLeft = max<i64>(snap + max(shift.z, probe.z - firstFree.z), 0) + 2 * TOUCH;
  const below = deepest ? firstBelow(context, contacts, deepest, min(range, dropLeft), 1) : null;
  correction.clear();
  hasBeenFree = true;
  if (!below) {
    if (range >= dropLeft) return endInAir();
    range = dropLeft;
    return Round.Again;
  }
  if (below.gap <= TOUCH && !context.isWalkable(below)) return leanOn(context, contacts, below, dropLeft);
  // Straight down. Following the walls down as well could lead back into what it has just left.
  sinkOnto(context, below);
  // A character that is asked to stay, or has no room to spare, is not moved by less than a touch.
  if (below.gap <= TOUCH && (isStill || !isCorrectionProven(context, contacts))) correction.clear();
  const isThere = context.isWalkable(below) && isCorrectionProven(context, contacts);
  if (isThere) chooseSupport(context, contacts, below);
  if (context.character.isGrounded && fliesOff(context, contacts, below, snap)) return endInAir();
  range = nearRange(context);
  if (!isThere) return Round.Again;
  probe.add(correction);
  return Round.Found;
}

/** The edge that it has just climbed, while it leans on a wall to its side. That edge may be the steeper of the two. */
function edgeAhead(contacts: ContactList, wall: Contact): Contact | null {
  for (let contact = hasClimbed ? contacts.after(null) : null; contact; contact = contacts.after(contact))
    if (!contact.isFace && contact.z > 0 && levelMove.along(contact) < 0 && contact.along(wall) < ONE >> 1)
      return contact;
  return null;
}

/** For a probe that touches something steep from above: the edge of a step to perch on, or a wall to slide down to the floor. */
function leanOn(context: MoveContext, contacts: ContactList, steep: Contact, dropLeft: i64): Round {
  addContactPlane(walls, context, steep, context.position, target, probe);
  const isJustClimbed = !steep.isFace && abs(probe.z + steep.pointHeight - climbedHeight) <= TOUCH;
  if (isJustClimbed || isPerch(context, steep, probe)) {
    walls.count--;
    found.restOn(Stance.Ground, steep.body, steep);
    return Round.Found;
  }
  const leastZ = min(steep.z + WALL_LEAN, context.character.walkableZ);
  let ground = firstBelow(context, contacts, steep, min(range, dropLeft), leastZ);
  if (!ground) ground = edgeAhead(contacts, steep);
  if (!ground && range < dropLeft) {
    // This search replaces `steep`.
    const wider = collideCapsule(context, probe, dropLeft);
    const deepest = wider.deepest();
    ground = deepest ? firstBelow(context, wider, deepest, dropLeft, leastZ) : null;
  }
  range = nearRange(context);
  if (!ground) return endInAir();
  if (!context.isWalkable(ground) && ground.gap <= TOUCH) {
    if (!isPerch(context, ground, probe)) return endInAir();
    found.restOn(Stance.Ground, ground.body, ground);
    return Round.Found;
  }
  sinkOnto(context, ground);
  // The plane of an edge that it has just climbed holds only here. Back at the start, it would cut the wall elsewhere.
  if (hasClimbed && !ground.isFace) setLevelFloorPlane(correction.z);
  return solve(context) ? Round.Again : endInAir();
}

/** For an answer that may be off the deck of the lift that contains the character. The rim becomes a wall. */
function keepAboard(context: MoveContext, lift: Body): Round {
  const character = context.character;
  const body = found.body;
  end.setDifference(probe, context.position);
  if (findRimIfOffDeck(rim, character, lift, probe)) {
    if (rim.outward.isZero()) return Round.Failed;
    rim.overhang += character.radius;
  } else if (!findRimIfJuttingOut(rim, character, lift, probe, found) || end.along(rim.outward) <= TOUCH) {
    return body && body.lift === lift ? Round.Found : Round.Failed;
  }
  // It need never go back behind where it started.
  const back = min(rim.overhang, max<i64>(end.along(rim.outward), 0));
  shift.setDifference(probe, target);
  barrier.setMultiple(rim.outward, -1);
  walls.add(barrier, shift.along(barrier) + back, null).minSpeed = 0;
  return again(context);
}

function begin(context: MoveContext, move: Vector): void {
  const support = context.support;
  target.setSum(context.position, move);
  levelMove.set(move.x, move.y, 0);
  fallHeight = context.character.isGrounded ? 0 : move.z;
  isStill = move.isZero();
  shift.clear();
  walls.count = 0;
  context.barriers.count = 0;
  isOnLevelGround = support.isGround && support.z > LEVEL;
  isPerched = support.stance === Stance.Ground && !context.isWalkable(support);
  baseHeight =
    context.positionZ - (support.stance === Stance.Ground ? scale(context.radius, support.z) : context.radius);
  floor.copy(support.isGround && context.isWalkable(support) ? support.normal : UP);
  floorShift = 0;
  hasClimbed = false;
  climbedHeight = i64.MAX_VALUE >> 1;
  hasBeenFree = false;
  range = nearRange(context);
}

function runRound(context: MoveContext, snap: i64, mayStep: bool): Round {
  probe.setSum(target, shift);
  const crossed = context.constraints.crossedAt(probe);
  if (crossed) {
    addConstraintPlane(walls, crossed, target);
    return again(context);
  }
  const contacts = collideCapsule(context, probe, range);
  if (contacts.hasOverflowed) return Round.Failed;
  const deepest = contacts.deepest();
  if (deepest && deepest.gap < -TOUCH) return resolveOverlap(context, contacts, deepest, mayStep);
  return snapToFloor(context, contacts, deepest, snap);
}

/**
 * Moves by about `move`, which is at most half a radius long and lies along the present support, and updates the
 * context's position, support and barriers. The ground is followed down by at most `snap`. False, with the position and
 * the support as they were, if no way was found.
 */
export function groundMove(context: MoveContext, move: Vector, snap: i64, mayStep: bool): bool {
  const lift = context.lift;
  begin(context, move);
  // A round adds up to two planes: a wall that it leans on, and a rim.
  for (let count = 0; count < MAX_ROUNDS && walls.count + 2 <= MAX_PLANES; count++) {
    let round = runRound(context, snap, mayStep);
    if (round === Round.Found && lift && !isStill) round = keepAboard(context, lift);
    if (round === Round.Failed) return false;
    if (round === Round.Found) {
      context.support.restOn(found.stance, found.body, found);
      context.support.isOnEdge = found.isOnEdge;
      if (walls.count > 0) advanceUnlessBlocked(context.position, probe);
      else context.position.copy(probe);
      return true;
    }
    shift.add(correction);
  }
  return false;
}
