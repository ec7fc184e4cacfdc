import { Body } from '../body/body';
import { pointVelocity } from '../body/delta';
import { commonAncestor, responseOf } from '../body/hierarchy';
import { Response } from '../body/policies';
import { METRE, ONE } from '../math/fixed';
import { Vector } from '../math/vector';
import { leaderOf, NOMINAL_GRAVITY } from './islands';
import { activePropOf, props } from './prop';
import { CONTACT_MARGIN, Constraint, ConstraintKind, latestStep, Step } from './step';

// A mover pinches props when it drives them against something else that cannot give way. Depth alone does not show
// that, since a heavy stack sags too. So the force that strains the island must also come in at the mover, and leave at
// a body that faces it.

/** A constraint that is forced in by more than this (4 mm), or a quarter of a prop's least extent, is strained. */
export const STRAIN: i64 = METRE >> 8;
/** Normals face each other if their dot product is below minus this. */
const FACING: i64 = ONE >> 2;
/** A surface that advances slower than this (0.25 mm/s) is at rest. */
const LEAST_ADVANCE: i64 = METRE >> 12;

const velocity = Vector.scratch();
const observed = Vector.scratch();

/** Whether the constraint's other body advances on its prop, seen from `observer`. Null stands for the world. */
function isAdvancing(constraint: Constraint, observer: Body | null): bool {
  const body = constraint.other;
  if (!body || !body.isMoving || body.prop || body === observer) return false;
  pointVelocity(velocity, body, constraint.point);
  if (observer) {
    pointVelocity(observed, observer, constraint.point);
    velocity.subtract(observed);
  }
  return velocity.along(constraint.normal) > LEAST_ADVANCE;
}

function isFixed(constraint: Constraint): bool {
  return !constraint.otherProp && constraint.kind <= ConstraintKind.Joint && constraint.force > 0;
}

function isStrong(constraint: Constraint): bool {
  return isFixed(constraint) && constraint.force >= leaderOf(constraint.prop).pinchForce;
}

/** Sets each leader's `pinchForce` to what a pinch takes. False if nothing is strained. */
function measureStrain(step: Step): bool {
  let isStrained = false;
  for (let index = 0; index < step.constraints.count; index++) {
    const constraint = step.constraints.at(index);
    const prop = constraint.prop;
    const otherProp = constraint.otherProp;
    const crushing = min(prop.leastExtent, otherProp ? otherProp.leastExtent : prop.leastExtent) >> 2;
    if (constraint.kind > ConstraintKind.Joint || constraint.depth <= min(STRAIN, crushing)) continue;
    isStrained = true;
    const leader = leaderOf(prop);
    // Until a prop is a quarter crushed, a pinch must outweigh its island, so that a heap can be stirred.
    const weight = (leader.islandKilograms / step.substepRate) * NOMINAL_GRAVITY;
    const needed = max(constraint.force >> 2, constraint.depth > crushing ? 0 : weight);
    leader.pinchForce = min(leader.pinchForce, needed);
  }
  return isStrained;
}

function isOpposed(step: Step, pusher: Constraint, mover: Body): bool {
  for (let index = 0; index < step.constraints.count; index++) {
    const stop = step.constraints.at(index);
    if (!isStrong(stop) || leaderOf(stop.prop) !== leaderOf(pusher.prop)) continue;
    if (stop.kind === ConstraintKind.Contact && stop.normal.along(pusher.normal) > -FACING) continue;
    // What both are part of takes no room, so a ship sails on while its press holds.
    const other = stop.other;
    const ancestor = commonAncestor(other && other.prop ? other.support : other, mover);
    if (isAdvancing(pusher, other) && isAdvancing(pusher, ancestor)) return true;
  }
  return false;
}

/** How far a mover drives a prop in the step, beyond where that was going. */
function shoveOf(step: Step, pusher: Constraint): i64 {
  const mover = pusher.other;
  if (!mover || !mover.isMoving || !isFixed(pusher)) return 0;
  pointVelocity(velocity, mover, pusher.point);
  const advance = velocity.along(pusher.normal);
  return min(advance, advance - pusher.prop.stepVelocity.along(pusher.normal)) / step.rate;
}

/**
 * A blow can drive props into a wall that they had no contact with, and so hide a pinch. True if an island has been struck
 * that hard. The tick must then begin again, and its props look that much further.
 */
export function noteShoves(step: Step): bool {
  let isAnyStruck = false;
  for (let index = 0; index < step.fixedContacts.count; index++) {
    const pusher = step.fixedContacts.at(index);
    const shove = shoveOf(step, pusher);
    if (shove <= 2 * CONTACT_MARGIN) continue;
    leaderOf(pusher.prop).islandShove = max(leaderOf(pusher.prop).islandShove, shove);
    isAnyStruck = true;
  }
  let hasWidened = false;
  for (let index = 0; isAnyStruck && index < props.count; index++) {
    const prop = props.at(index);
    if (!prop.isActive || prop.shove > 0) continue;
    prop.shove = leaderOf(prop).islandShove;
    hasWidened = hasWidened || prop.shove > 0;
  }
  return hasWidened;
}

/** After `findSupports`: blocks the movers that pinch a prop. False if there is none. */
export function blockPinchers(step: Step): bool {
  if (!measureStrain(step)) return false;
  let hasBlocked = false;
  for (let index = 0; index < step.constraints.count; index++) {
    const pusher = step.constraints.at(index);
    const mover = pusher.other;
    if (!mover || !mover.isMoving || mover.isBlocked || !isStrong(pusher)) continue;
    if (responseOf(mover) === Response.Report || !isOpposed(step, pusher, mover)) continue;
    mover.isBlocked = true;
    hasBlocked = true;
  }
  return hasBlocked;
}

/** The mover that drives a prop's island hardest along a direction of the world, seen from `observer`. */
export function findDriver(body: Body, direction: Vector, observer: Body | null): Body | null {
  const prop = activePropOf(body);
  const constraints = latestStep().constraints;
  let strongest: Constraint | null = null;
  for (let index = 0; prop && index < constraints.count; index++) {
    const pusher = constraints.at(index);
    if (!isFixed(pusher) || leaderOf(pusher.prop) !== leaderOf(prop) || pusher.normal.along(direction) < FACING)
      continue;
    if (isAdvancing(pusher, observer) && (!strongest || pusher.force > strongest.force)) strongest = pusher;
  }
  return strongest ? strongest.other : null;
}
