import { ONE, ratio } from '../../math/fixed';
import { Contact, ContactList } from '../collide/contact';
import { addContactPlane } from '../collide/contact-planes';
import { collideCapsule } from '../collide/find-contacts';
import { Stance } from '../state/character';
import { NOISE, TOUCH, WALL_LEAN } from '../state/tolerances';
import { chooseSupport } from './choose-support';
import {
  GroundSolve,
  isCorrectionProven,
  nearRange,
  Round,
  setFloorPlane,
  setLevelFloorPlane,
  solveOnFloor,
} from './ground-solve';
import { MoveContext } from './move-context';
import { hasGroundBeyond, hasStepAhead, hasTread, isPerch } from './stair-step';
import { isAtCrease, slideToCrease, standInWedge } from './wedge-snap';

// The floor snap: the round of a ground move whose probe is free. It sinks onto what is below, or leaves the ground.

function sinkOnto(state: GroundSolve, context: MoveContext, contact: Contact): void {
  state.correction.set(0, 0, contact.z === ONE ? -contact.gap : -ratio(contact.gap, contact.z));
  if (context.isWalkable(contact)) setFloorPlane(state, contact);
  else setLevelFloorPlane(state, state.correction.z);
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
    // No drop is shorter than a gap.
    if (contact.gap > max<i64>(least, 0)) continue;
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

export function endInAir(state: GroundSolve, context: MoveContext): Round {
  // A climb that ends on nothing would be height for free, and a hop on every tick that it is tried.
  if (state.hasClimbed) return Round.Failed;
  state.found.lose();
  state.probe.copy(state.firstFree);
  // What it met on the way down to a floor that it did not find has not stopped it.
  const barriers = context.barriers;
  while (barriers.count > 0 && <i32>barriers.at(barriers.count - 1).wallIndex >= state.firstFreeWalls) barriers.count--;
  return Round.Found;
}

/** Whether following an edge or a bevel would take the capsule down faster than it would fall, with nothing beyond to walk on. */
function fliesOff(state: GroundSolve, context: MoveContext, contacts: ContactList, below: Contact, snap: i64): bool {
  if (state.hasClimbed || state.levelMove.along(below) <= 0) return false;
  // The side of a wedge is not what it walks on.
  if (state.isWedged && !context.isWalkable(below)) return false;
  // From a perch the move is tried level, though the capsule is already on its way down.
  const descent = state.isPerched
    ? max<i64>(ratio(state.levelMove.along(context.support), max(context.support.z, WALL_LEAN)), 0)
    : 0;
  const excess = dropOnto(context, below) + state.firstFree.z - state.probe.z - descent - 2 * TOUCH;
  if (excess <= 0 || excess <= context.freeFall) return false;
  return (
    !hasGroundBeyond(context, contacts, below, state.probe, snap) &&
    !hasStepAhead(context, state.probe, state.levelMove)
  );
}

/** The edge that it has just climbed, while it leans on a wall to its side. That edge may be the steeper of the two. */
function edgeAhead(state: GroundSolve, contacts: ContactList, wall: Contact): Contact | null {
  for (let contact = state.hasClimbed ? contacts.after(null) : null; contact; contact = contacts.after(contact))
    if (!contact.isFace && contact.z > 0 && state.levelMove.along(contact) < 0 && contact.along(wall) < ONE >> 1)
      return contact;
  return null;
}

/** Whether a contact is on the edge that it has stepped up to. On one that slopes, the point has risen with it. */
function isJustClimbed(state: GroundSolve, context: MoveContext, edge: Contact): bool {
  const over = state.probe.z + edge.pointHeight - state.climbedHeight;
  if (edge.isFace || over < -TOUCH) return false;
  // Only the edge of a tread is sure to slope no more than a floor.
  return over <= TOUCH || (over <= state.climbedRise && hasTread(context, edge, state.probe));
}

/** For a probe that touches something steep from above: the edge of a step to perch on, or a wall to slide down to the floor. */
function leanOn(state: GroundSolve, context: MoveContext, contacts: ContactList, steep: Contact, dropLeft: i64): Round {
  addContactPlane(state.walls, context, steep, state.probe, state.target, state.probe);
  if (isJustClimbed(state, context, steep) || isPerch(context, steep, state.probe)) {
    state.walls.count--;
    state.found.restOn(Stance.Ground, steep.body, steep);
    return Round.Found;
  }
  if (state.isWedged)
    return slideToCrease(state, context, contacts, steep, dropLeft) ? Round.Again : endInAir(state, context);
  const leastZ = min(steep.z + WALL_LEAN, context.character.walkableZ);
  let ground = firstBelow(context, contacts, steep, min(state.range, dropLeft), leastZ);
  if (!ground) ground = edgeAhead(state, contacts, steep);
  if (!ground && state.range < dropLeft) {
    // This search replaces `steep`.
    const wider = collideCapsule(context, state.probe, dropLeft);
    const deepest = wider.deepest();
    ground = deepest ? firstBelow(context, wider, deepest, dropLeft, leastZ) : null;
  }
  state.range = nearRange(context);
  if (!ground) return endInAir(state, context);
  if (!context.isWalkable(ground) && ground.gap <= TOUCH) {
    if (!isPerch(context, ground, state.probe)) return endInAir(state, context);
    state.found.restOn(Stance.Ground, ground.body, ground);
    return Round.Found;
  }
  sinkOnto(state, context, ground);
  // The plane of an edge that it has just climbed holds only here. Back at the start, it would cut the wall elsewhere.
  if (state.hasClimbed && !ground.isFace) setLevelFloorPlane(state, state.correction.z);
  return solveOnFloor(state, context) ? Round.Again : endInAir(state, context);
}

export function snapToFloor(
  state: GroundSolve,
  context: MoveContext,
  contacts: ContactList,
  deepest: Contact | null,
  snap: i64,
): Round {
  if (!state.hasBeenFree) {
    state.firstFree.copy(state.probe);
    state.firstFreeWalls = state.walls.count;
  }
  // A wall that turns a climb aside takes its rise away, which is no part of a snap.
  const dropLeft = max<i64>(snap + max(state.shift.z, state.probe.z - state.firstFree.z), 0) + 2 * TOUCH;
  const below = deepest ? firstBelow(context, contacts, deepest, min(state.range, dropLeft), 1) : null;
  state.correction.clear();
  state.hasBeenFree = true;
  if (!below) {
    if (state.range >= dropLeft) return endInAir(state, context);
    state.range = dropLeft;
    return Round.Again;
  }
  if (state.hasCrease && isAtCrease(context, below)) return standInWedge(state, context, below);
  if (below.gap <= TOUCH && !context.isWalkable(below)) return leanOn(state, context, contacts, below, dropLeft);
  // Straight down. Following the walls down as well could lead back into what it has just left.
  sinkOnto(state, context, below);
  // A character that is asked to stay, or has no room to spare, is not moved by less than a touch.
  const isTouching = below.gap <= TOUCH;
  if (isTouching && state.isStill) state.correction.clear();
  const isProven = state.correction.isZero() || isCorrectionProven(state, context, contacts);
  if (isTouching && !isProven) state.correction.clear();
  const isThere = context.isWalkable(below) && (isTouching || isProven);
  if (isThere) chooseSupport(state, context, contacts, below);
  if (context.character.isGrounded && fliesOff(state, context, contacts, below, snap)) return endInAir(state, context);
  state.range = nearRange(context);
  if (!isThere) return Round.Again;
  state.probe.add(state.correction);
  return Round.Found;
}
