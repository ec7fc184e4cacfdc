import { Body } from '../body/body';
import { tickRate } from '../body/clock';
import { forgetDelta } from '../body/delta';
import { METRE, ONE, ratio, scale } from '../math/fixed';
import { Quaternion } from '../math/quaternion';
import { Vector } from '../math/vector';
import { PropContact } from './contact';
import { findMotionFor } from './inertia';
import { carrierOf, isBorne, isDriving, leaderOf, moveAsOne } from './islands';
import { JointState } from './joint';
import { Prop, props } from './prop';
import { Constraint, ConstraintKind, Step } from './step';

// Rest is measured against the support, not the world. A prop that sleeps has its pose stored in its support's space,
// and that is never written, so it cannot drift. It wakes before a deck has tipped or jolted enough to shift it.

/** An island sleeps once no point of it has moved by this (5 mm), or an eighth of its prop's reach, for half a second. */
const REST_DISTANCE: i64 = METRE / 200;
/** And none is moving faster than this (1 cm/s). */
const REST_SPEED: i64 = METRE / 100;
/** The share of its gravity by which that may change under a sleeper: half a degree for what could roll or swing, to 30°. */
const LEAST_TILT_ROOM: i64 = ONE >> 7;
const MOST_TILT_ROOM: i64 = ONE >> 1;
/** Per second squared (1.6 cm). The rounding of a pose gives less than this at any tick rate. */
const LEAST_WAKING_CHANGE: i64 = METRE >> 6;
const ROUNDING: i64 = 16;

const center = Vector.scratch();
const rotation = Quaternion.scratch();
const change = Quaternion.scratch();
const up = Vector.scratch();
const normal = Vector.scratch();
const pressure = Vector.scratch();
const point = Vector.scratch();
const side = Vector.scratch();

export function findPoseOnSupport(outCenter: Vector, outRotation: Quaternion, body: Body): void {
  const support = body.support;
  outCenter.copy(body.center);
  outRotation.copy(body.rotation);
  if (!support) return;
  support.pose.toInner(outCenter, outCenter);
  change.setInverse(support.rotation);
  outRotation.setProduct(change, outRotation);
  outRotation.normalize();
}

/** From its rest pose, in the world. */
export function findRestingPose(outCenter: Vector, outRotation: Quaternion, body: Body, support: Body): void {
  support.pose.toOuter(outCenter, body.base);
  outRotation.setProduct(support.rotation, body.baseRotation);
  outRotation.normalize();
}

/** Gravity less its acceleration in this tick, in its support's axes. */
export function findFeltGravity(out: Vector, prop: Prop): void {
  const support = prop.body.support;
  out.setDifference(prop.formerTravel, prop.body.travel);
  out.setMultiple(out, tickRate * tickRate);
  out.add(prop.fall);
  if (support) support.pose.unrotate(out, out);
}

function clearSleep(prop: Prop): void {
  prop.isAsleep = 0;
  prop.restTicks = 0;
  prop.restGravity.clear();
  prop.wakingChange = 0;
}

/** Between ticks. A sleeper goes on at its support's speed. */
export function wake(prop: Prop): void {
  if (prop.isAsleep) findMotionFor(prop.velocity, prop.spin, prop, prop.body.travel, prop.body.turn);
  clearSleep(prop);
}

function countRest(prop: Prop): void {
  const body = prop.body;
  const support = body.support;
  const supportId = support ? support.id : 0;
  if (prop.isAsleep) clearSleep(prop);
  if (!prop.canSleep) {
    prop.supportId = supportId;
    return;
  }
  findPoseOnSupport(center, rotation, body);
  change.setChange(body.baseRotation, rotation);
  point.setDifference(center, body.base);
  const drift = point.span() + 2 * scale(prop.reach, change.vector.span());
  const isSame = supportId === prop.supportId && prop.company === prop.nextCompany;
  prop.supportId = supportId;
  prop.company = prop.nextCompany;
  if (isSame && !prop.isBusy && drift <= min(REST_DISTANCE, prop.reach >> 3)) {
    prop.restTicks = min(prop.restTicks + 1, <u32>tickRate);
    return;
  }
  prop.restTicks = 0;
  body.base.copy(center);
  body.baseRotation.copy(rotation);
}

/** One that has lain still for long may yet have begun to move in this very tick. */
function isSettingOff(prop: Prop): bool {
  const body = prop.body;
  const support = body.support;
  if (!prop.fall.isZero() && !isBorne(leaderOf(prop))) return true;
  point.setDifference(body.center, body.travel);
  change.copy(body.turn);
  if (support && support.isMoving) {
    support.previous.toInner(point, point);
    support.pose.toOuter(point, point);
    change.setChange(support.turn, change);
  }
  point.subtract(body.center);
  return (point.span() + 2 * scale(prop.reach, change.vector.span())) * tickRate > REST_SPEED;
}

function keepsAwake(constraint: Constraint): bool {
  const other = constraint.other;
  if (constraint.kind === ConstraintKind.Joint && isDriving(changetype<JointState>(constraint.source))) return true;
  if (constraint.kind === ConstraintKind.Contact && other && !other.policies.belt.isZero()) return true;
  if (constraint.otherProp || constraint.kind === ConstraintKind.Rider) return false;
  const isHeldProp = other !== null && other.prop !== 0;
  return isHeldProp || !moveAsOne(carrierOf(other), constraint.prop.body.support);
}

/** How far the centre of pressure is from the edge of a contact's points, which is the least way to a line through two. */
function measureFooting(contact: PropContact, load: i64): i64 {
  const count = <i32>contact.pointCount;
  let footing: i64 = count < 3 ? 0 : i64.MAX_VALUE;
  pressure.clear();
  for (let index = 0; index < count; index++) {
    contact.pointAt(index).position.read(point);
    point.setScaled(point, ratio(contact.pointAt(index).impulse, load));
    pressure.add(point);
  }
  for (let line = 0; line < count * count; line++) {
    contact.pointAt(line / count).position.read(side);
    contact.pointAt(line % count).position.read(point);
    side.subtract(point);
    side.setCross(normal, side);
    if (side.setDirection(side) === 0) continue;
    let furthest: i64 = 0;
    for (let index = 0; index < count; index++) {
      contact.pointAt(index).position.read(point);
      point.subtract(pressure);
      furthest = max(furthest, point.along(side));
    }
    footing = min(footing, furthest);
  }
  return footing;
}

/** The tangent of the tilt that a constraint can take before it slips or its load topples. */
function tiltRoomOf(constraint: Constraint, leader: Prop): i64 {
  if (constraint.kind !== ConstraintKind.Contact) return constraint.kind === ConstraintKind.Joint ? 0 : ONE;
  const contact = changetype<PropContact>(constraint.source);
  let load: i64 = 0;
  for (let index = 0; index < constraint.count; index++) load += contact.pointAt(index).impulse;
  up.setDirection(leader.fall);
  // What only touches from the side holds nothing up.
  if (load === 0 || abs(up.along(constraint.normal)) < ONE >> 1) return ONE;
  contact.friction.read(point);
  const lean = min(ratio(point.length(), load), constraint.friction);
  point.setDifference(leader.body.center, constraint.point);
  const height = max<i64>(leader.top - point.along(up), 1);
  constraint.prop.axes.unrotate(normal, constraint.normal);
  const room = min(constraint.friction - lean, ratio(min(measureFooting(contact, load), height), height));
  // The tangent of a difference of angles.
  return ratio(room, ONE + scale(lean + room, lean));
}

function fallAsleep(prop: Prop, tiltRoom: i64): void {
  const body = prop.body;
  const support = body.support;
  findPoseOnSupport(body.base, body.baseRotation, body);
  if (!support || !support.isMoving) prop.formerTravel.copy(body.travel);
  findFeltGravity(prop.restGravity, prop);
  const room = max(min((3 * tiltRoom) >> 2, MOST_TILT_ROOM), LEAST_TILT_ROOM);
  prop.wakingChange = scale(prop.restGravity.length(), room) + LEAST_WAKING_CHANGE + ROUNDING * tickRate * tickRate;
  prop.isAsleep = 1;
  prop.velocity.clear();
  prop.spin.clear();
  // What was left of its own motion must not pass for a jolt in the next tick.
  body.travel.clear();
  body.turn.setIdentity();
  forgetDelta(body);
  if (!support || !support.isMoving) return;
  support.previous.toOuter(point, body.base);
  body.travel.setDifference(body.center, point);
  body.turn.copy(support.turn);
}

/** At the end of a tick, for the islands of its last step: puts those to sleep that have been at rest for long enough. */
export function updateSleep(step: Step): void {
  const constraints = step.constraints;
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    if (!prop.isActive && prop.holds === 0) continue;
    countRest(prop);
    const isAdrift = prop.water !== null && !moveAsOne(carrierOf(prop.water), prop.body.support);
    prop.isBusy = isAdrift || prop.body.isHeld !== 0 || 2 * <i64>prop.restTicks < tickRate;
    prop.isBusy = prop.isBusy || isSettingOff(prop);
    prop.tiltRoom = ONE;
    prop.top = 0;
    // A leader has the lowest id, so it has been cleared by now.
    const leader = leaderOf(prop);
    leader.isBusy = leader.isBusy || prop.isBusy;
    if (leader.isBusy) continue;
    if (prop.water) leader.tiltRoom = 0;
    up.setDirection(leader.fall);
    point.setDifference(leader.body.center, prop.body.center);
    leader.top = max(leader.top, point.along(up));
  }
  for (let index = 0; index < constraints.count; index++) {
    const leader = leaderOf(constraints.at(index).prop);
    leader.isBusy = leader.isBusy || keepsAwake(constraints.at(index));
  }
  for (let index = 0; index < constraints.count; index++) {
    const leader = leaderOf(constraints.at(index).prop);
    if (!leader.isBusy) leader.tiltRoom = min(leader.tiltRoom, tiltRoomOf(constraints.at(index), leader));
  }
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    if (prop.isActive && !leaderOf(prop).isBusy) fallAsleep(prop, leaderOf(prop).tiltRoom);
  }
}
