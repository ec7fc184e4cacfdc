import { Body } from '../body/body';
import { angularVelocity } from '../body/delta';
import { clamp, divide, METRE, ONE, ratio, scale } from '../math/fixed';
import { UNLIMITED } from '../math/limits';
import { roughRoot, squareRoot } from '../math/roots';
import { Vector, ZERO } from '../math/vector';
import { PropContact, toShort } from './contact';
import { divideByRadii, INVERSE_BITS } from './inertia';
import { Pair } from './pair';
import { Prop } from './prop';
import { gainFor, limitArm, MAX_ENTRY, Row, responseOf, speedOf } from './row';
import { CONTACT_MARGIN, Constraint, ConstraintKind, Step } from './step';

// A contact has a row for each point. Friction is two rows at the middle of those, and one that twists about the normal.

/** Points that are this much (5 mm) further off than touching, or than the nearest, have hardly a say in where friction acts. */
const BEARING_GAP: i64 = CONTACT_MARGIN >> 2;
const FULL_WEIGHT: i64 = 64;
/** Surfaces that close slower than this (10 cm/s) give no `hit` and no bounce, whatever the settings. */
const LEAST_APPROACH: i64 = METRE / 10;

/**
 * Friction fades where a contact is pressed in by more than this (1 cm), or half a prop's least extent. Else a belt or a
 * paddle would drag a prop into a corner ever harder, the harder that it is wedged there.
 */
const FIRM_DEPTH: i64 = METRE / 100;

/** A direction in the world, in the prop's space and in the other body's. */
const inWorld = Vector.scratch();
const inProp = Vector.scratch();
const inOther = Vector.scratch();
/** A point in the prop's space and in the other's, and the prop's velocity less that of the other's surface there. */
const lever = Vector.scratch();
const otherLever = Vector.scratch();
const velocity = Vector.scratch();
const normal = Vector.scratch();
const middle = Vector.scratch();
const scratch = Vector.scratch();
const gaps = memory.data(4 * 8, 8);

function aim(pair: Pair): void {
  pair.unrotate(inProp, inOther);
  pair.space.rotate(inWorld, inOther);
}

/**
 * Sets `otherLever` and `velocity` for `lever`. A mover's point goes along the chord to its place in the next pose. Along
 * the tangent, a crate on a turning deck would spiral outwards.
 */
function reach(step: Step, pair: Pair, gap: i64): void {
  const otherProp = pair.otherProp;
  velocity.copy(pair.prop.stepVelocity);
  if (!otherProp && !pair.other.isMoving) return;
  pair.toOuter(otherLever, lever);
  if (!pair.lead.isZero()) {
    otherLever.add(pair.lead);
    gap += pair.lead.along(normal);
  }
  otherLever.advance(normal, -gap);
  if (otherProp) {
    velocity.subtract(otherProp.stepVelocity);
    return;
  }
  pair.nextSpace.toOuter(scratch, otherLever);
  pair.space.toOuter(otherLever, otherLever);
  scratch.subtract(otherLever);
  scratch.setMultiple(scratch, step.rate);
  velocity.subtract(scratch);
}

/** `a × b`, over a prop's radii of gyration. One is a direction and the other a point of the prop, so the products fit. */
function setArm(arm: Vector, a: Vector, b: Vector, prop: Prop): void {
  const inverse = prop.inverseRadii;
  const x = (((a.y * b.z - a.z * b.y) >> 30) * inverse.x) >> INVERSE_BITS;
  const y = (((a.z * b.x - a.x * b.z) >> 30) * inverse.y) >> INVERSE_BITS;
  const z = (((a.x * b.y - a.y * b.x) >> 30) * inverse.z) >> INVERSE_BITS;
  arm.set(x, y, z);
  if (<u64>((x + MAX_ENTRY) | (y + MAX_ENTRY) | (z + MAX_ENTRY)) >= <u64>(2 * MAX_ENTRY)) limitArm(arm);
}

function fillRow(pair: Pair, row: Row): void {
  const otherProp = pair.otherProp;
  row.set((inWorld.x + 32) >> 6, (inWorld.y + 32) >> 6, (inWorld.z + 32) >> 6);
  setArm(row.firstArm, lever, inProp, pair.prop);
  if (otherProp) setArm(row.secondArm, inOther, otherLever, otherProp);
  row.drive = velocity.along(inWorld);
  row.hasPushed = false;
}

/** For a torque about a direction in a prop's axes. */
function setTwistArm(arm: Vector, direction: Vector, spread: i64, prop: Prop): void {
  arm.setAdvanced(ZERO, direction, spread);
  divideByRadii(arm, arm, prop);
  limitArm(arm);
}

export function restitutionOf(first: Body, second: Body): i64 {
  return max(first.policies.restitution, second.policies.restitution);
}

/** How fast a point will close when it arrives, which may be later in the step. */
function approachOf(step: Step, constraint: Constraint, row: Row): i64 {
  const closing = -speedOf(constraint, row, 0);
  if (closing < LEAST_APPROACH) return 0;
  if (constraint.otherProp || row.gap <= 0) return closing;
  const share = min(ratio(row.gap, closing * step.substeps), ONE);
  return max<i64>(closing - scale(constraint.prop.fall.along(inWorld), share) / step.rate, 0);
}

/** Within 1%, which is better than the spread of the pressure is known. */
function roughLengthOf(offset: Vector): i64 {
  const square =
    (offset.x >> 2) * (offset.x >> 2) + (offset.y >> 2) * (offset.y >> 2) + (offset.z >> 2) * (offset.z >> 2);
  return roughRoot(square) << 2;
}

/** Sets `lever` to the middle of the points that bear, and returns their mean distance from it. */
function findMiddle(contact: PropContact, leastGap: i64): i64 {
  const count = <i32>contact.pointCount;
  if (count === 1) return 0;
  let total: i64 = 0;
  middle.clear();
  for (let index = 0; index < count; index++) {
    const excess = clamp(load<i64>(gaps + <usize>index * 8) - max<i64>(leastGap, 0), 0, BEARING_GAP);
    const weight = clamp(2 * FULL_WEIGHT - (2 * FULL_WEIGHT * excess) / BEARING_GAP, 1, FULL_WEIGHT);
    store<i64>(gaps + <usize>index * 8, weight);
    contact.pointAt(index).position.read(scratch);
    scratch.setMultiple(scratch, weight);
    middle.add(scratch);
    total += weight;
  }
  lever.setScaled(middle, ONE / total);
  let spread: i64 = 0;
  for (let index = 0; index < count; index++) {
    contact.pointAt(index).position.read(scratch);
    scratch.subtract(lever);
    spread += roughLengthOf(scratch) * load<i64>(gaps + <usize>index * 8);
  }
  return divide(spread, total);
}

/** Its impulse is a force at the points' mean distance, so that it has the same bound as the other two. */
function fillTwist(pair: Pair, constraint: Constraint, row: Row, spread: i64): void {
  const otherProp = pair.otherProp;
  row.clear();
  setTwistArm(row.firstArm, inProp, spread, pair.prop);
  if (otherProp) setTwistArm(row.secondArm, inOther, -spread, otherProp);
  row.gain = gainFor(responseOf(constraint, row, row));
  row.drive = 0;
  if (otherProp || !pair.other.isTurning) return;
  angularVelocity(scratch, pair.other);
  row.drive = -scale(scratch.along(inWorld) << 6, spread);
}

/** Sets `inOther` to a direction across `normal`. */
function findTangent(): void {
  if (abs(normal.x) > ONE >> 1) inOther.set(normal.y, -normal.x, 0);
  else inOther.set(0, normal.z, -normal.y);
  inOther.setDirection(inOther);
}

/** Takes a point of the prop to where it will meet the surface. */
function findPlaceOfHit(point: Vector, pair: Pair, gap: i64): void {
  scratch.setAdvanced(pair.lead, normal, -gap - pair.lead.along(normal));
  pair.space.rotate(scratch, scratch);
  point.add(scratch);
}

function addFriction(step: Step, pair: Pair, constraint: Constraint, contact: PropContact, leastGap: i64): void {
  const count = constraint.count;
  const spread = findMiddle(contact, leastGap);
  constraint.spread = spread;
  pair.prop.axes.toOuter(constraint.point, lever);
  if (leastGap > 0) findPlaceOfHit(constraint.point, pair, leastGap);
  if (count > 1) {
    fillTwist(pair, constraint, constraint.rowAt(count + 2), spread);
    constraint.rowAt(count + 2).impulse = contact.twist;
    reach(step, pair, leastGap);
  }
  const belt = pair.other.policies.belt;
  let response: i64 = 0;
  findTangent();
  for (let index = 0; index < 2; index++) {
    const row = constraint.rowAt(count + index);
    if (index) inOther.setCross(normal, inOther);
    aim(pair);
    fillRow(pair, row);
    if (!belt.isZero()) row.drive -= beltAlong(pair);
    contact.friction.read(scratch);
    row.impulse = scratch.along(inOther);
    response = max(response, responseOf(constraint, row, row));
  }
  // With two gains, a sliding plank would veer.
  constraint.rowAt(count).gain = constraint.rowAt(count + 1).gain = gainFor(response);
}

function beltAlong(pair: Pair): i64 {
  const otherProp = pair.otherProp;
  (otherProp ? otherProp.pose : pair.space).rotate(scratch, pair.other.policies.belt);
  return scratch.along(inWorld);
}

export function addContactRows(step: Step, pair: Pair, contact: PropContact): Constraint {
  const count = <i32>contact.pointCount;
  const own = pair.prop.body.policies;
  const others = pair.other.policies;
  const rowBytes = <usize>(count + (count > 1 ? 3 : 2)) * offsetof<Row>();
  const constraint = step.newConstraint(ConstraintKind.Contact, pair.prop, pair.other, rowBytes);
  (pair.otherProp ? step.constraints : step.fixedContacts).push(constraint);
  constraint.count = count;
  constraint.source = changetype<usize>(contact);
  constraint.friction =
    own.friction === others.friction ? own.friction : squareRoot((own.friction >> 1) * (others.friction >> 1)) << 1;
  const isWatched = restitutionOf(pair.prop.body, pair.other) > 0 || min(own.hitSpeed, others.hitSpeed) !== UNLIMITED;
  step.hasBounces = step.hasBounces || isWatched;
  contact.normal.read(normal);
  inOther.copy(normal);
  aim(pair);
  constraint.normal.copy(inWorld);
  const otherProp = pair.otherProp;
  if (otherProp) pair.prop.touchesProp = otherProp.touchesProp = true;
  else pair.space.rotate(constraint.lead, pair.lead);
  contact.getShift(scratch, pair.origin);
  const shift = scratch.along(normal);
  let leastGap = i64.MAX_VALUE;
  for (let index = 0; index < count; index++) {
    const point = contact.pointAt(index);
    const row = constraint.rowAt(index);
    point.position.read(lever);
    const gap = point.height + lever.along(inProp) + shift;
    store<i64>(gaps + <usize>index * 8, gap);
    leastGap = min(leastGap, gap);
    reach(step, pair, gap);
    fillRow(pair, row);
    row.gain = gainFor(responseOf(constraint, row, row));
    row.gap = gap * step.substepRate;
    row.impulse = point.impulse;
    row.total = 0;
    constraint.setApproach(index, isWatched ? approachOf(step, constraint, row) : 0);
  }
  addFriction(step, pair, constraint, contact, leastGap);
  const firmDepth = min(min(pair.prop.leastExtent, (otherProp ? otherProp : pair.prop).leastExtent) >> 1, FIRM_DEPTH);
  if (-leastGap > firmDepth) {
    const share = ratio(firmDepth, -leastGap);
    constraint.friction = scale(scale(constraint.friction, share), share);
  }
  return constraint;
}

/** Once it is solved: writes its impulses back, and sums it up. */
export function storeContact(step: Step, constraint: Constraint): void {
  const contact = changetype<PropContact>(constraint.source);
  const count = constraint.count;
  let load: i64 = 0;
  let leastGap: i64 = 0;
  for (let index = 0; index < count; index++) {
    const row = constraint.rowAt(index);
    contact.pointAt(index).impulse = toShort(row.impulse);
    load += row.impulse;
    leastGap = min(leastGap, row.gap);
  }
  constraint.force = forceOf(step, constraint, load);
  constraint.depth = -leastGap / step.substepRate;
  contact.twist = count > 1 ? toShort(constraint.rowAt(count + 2).impulse) : 0;
  middle.clear();
  if (load > 0) {
    contact.normal.read(normal);
    findTangent();
    middle.advance(inOther, constraint.rowAt(count).impulse);
    inOther.setCross(normal, inOther);
    middle.advance(inOther, constraint.rowAt(count + 1).impulse);
  }
  contact.friction.write(middle);
}

/** An impulse of a row, in newton-seconds for an unhalved substep. */
export function forceOf(step: Step, constraint: Constraint, impulse: i64): i64 {
  return scale(constraint.kilograms << 6, min(impulse, 4 * ONE)) << step.halvings;
}
