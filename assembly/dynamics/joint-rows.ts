import { copyRecord } from '../base/storage';
import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { angularVelocity, pointVelocity, setPose } from '../body/delta';
import { clamp, METRE, ONE, ratio, scale, shiftDown } from '../math/fixed';
import { UNLIMITED } from '../math/limits';
import { IDENTITY, Pose } from '../math/pose';
import { Quaternion } from '../math/quaternion';
import { arcTangent } from '../math/trigonometry';
import { Vector, ZERO } from '../math/vector';
import { forceOf } from './contact-rows';
import { divideByRadii } from './inertia';
import { findPoseAfter } from './integrate';
import { JointEnd, JointKind, JointState, joints, MAX_HINGE_LIMIT, MAX_JOINT_IMPULSE, MAX_JOINT_LENGTH } from './joint';
import { activePropOf } from './prop';
import { BoundedRow, ENTRY_BYTES, gainFor, push, Row, responseOf, Softness, zoomed } from './row';
import { BEFORE, MAX_GAIN } from './speeds';
import { Constraint, ConstraintKind, MAX_JOINT_ROWS, poseOf, Step } from './step';

// A joint's rows are made again after each substep, so that a swing keeps its energy. They are made orthogonal, so that
// solving them in turn solves them together, with no matrix to invert. The locked ones come first. The free direction of a
// hinge or a slider then gives a row each to the spring, the motor and the two limits, of which a rope has only the last.

/** Where each of those four keeps its impulse. */
enum Slot {
  Spring = 5,
  Motor,
  Lower,
  Upper,
}

/** A row is zoomed until its largest entry has this many bits, and so is from 2 to 4. */
const ENTRY_BITS: i64 = 26;
const MOST_ZOOM: i64 = 12;
/** A gap or a drive stays under this, so that it can be added to five others and zoomed. */
const MOST_ERROR: i64 = 0x1000_0000_0000;
/** A joint that is torn further apart than this (2 km) is pulled as if it were not. */
const WIDEST_GAP: i64 = 2 * MAX_JOINT_LENGTH;

/** Both ends in the world, and the centres of mass: first those of `body`, and then those of `to`. */
const near = JointEnd.reserve();
const far = JointEnd.reserve();
const nearCenter = Vector.scratch();
const farCenter = Vector.scratch();
const apart = Vector.scratch();
const across = Vector.scratch();
const tilt = Vector.scratch();
const direction = Vector.scratch();
const torque = Vector.scratch();
const scratch = Vector.scratch();
const pose = Pose.reserve();
const rotation = Quaternion.scratch();
const free = changetype<BoundedRow>(memory.data(offsetof<BoundedRow>(), 8));

function placeEnd(out: JointEnd, end: JointEnd, space: Pose): void {
  space.toOuter(out.anchor, end.anchor);
  space.rotate(out.axis, end.axis);
  space.rotate(out.spoke, end.spoke);
}

/** A hinge's angle, a slider's travel or the distance between the anchors, for ends in the world. It sets `apart` and `across`. */
function measureOffset(joint: JointState, own: JointEnd, to: JointEnd): i64 {
  apart.setDifference(own.anchor, to.anchor);
  across.setCross(to.axis, to.spoke);
  if (joint.kind === JointKind.Slider) return apart.along(to.axis);
  if (joint.kind !== JointKind.Hinge) return apart.length();
  const angle = angleBetween(own, to);
  // It wraps opposite the middle of its limits, so that it cannot get from one to the other that way round.
  const fromMiddle = angle - ((joint.lowerLimit + joint.upperLimit) >> 1);
  if (abs(fromMiddle) <= MAX_HINGE_LIMIT) return angle;
  return fromMiddle > 0 ? angle - 2 * MAX_HINGE_LIMIT : angle + 2 * MAX_HINGE_LIMIT;
}

function angleBetween(own: JointEnd, to: JointEnd): i64 {
  return shiftDown(arcTangent(own.spoke.along(across), own.spoke.along(to.spoke)), 8);
}

/** Between ticks: writes one of its anchors in the world, and returns its offset. */
export function readJointEnd(out: Vector, joint: JointState, index: i32): i64 {
  const to = bodies.find(joint.toId);
  placeEnd(near, joint.endAt(0), changetype<Body>(bodies.find(joint.bodyId)).pose);
  placeEnd(far, joint.endAt(1), to ? to.pose : IDENTITY);
  out.copy(index ? far : near);
  return measureOffset(joint, near, far);
}

function findEnd(out: JointEnd, center: Vector, step: Step, end: JointEnd, body: Body | null, substeps: i64): void {
  const prop = activePropOf(body);
  if (!prop) {
    placeEnd(out, end, poseOf(body, step.from + ((step.to - step.from) * substeps) / step.substeps));
    return;
  }
  findPoseAfter(center, rotation, step, prop, substeps);
  setPose(pose, prop.body, center, rotation);
  placeEnd(out, end, pose);
}

/** Adds one body's part to a row: at a point, or with none about `direction`. */
function addSide(
  row: Row,
  constraint: Constraint,
  body: Body | null,
  center: Vector,
  point: Vector | null,
  sign: i64,
): void {
  const prop = activePropOf(body);
  if (!prop) {
    if (!body) return;
    if (point) pointVelocity(scratch, body, point);
    else angularVelocity(scratch, body);
    row.drive += sign * scratch.along(direction);
    return;
  }
  if (point) {
    row.drive += sign * prop.stepVelocity.along(direction);
    torque.setDifference(center, point);
    torque.limitLength(WIDEST_GAP);
    torque.setCross(direction, torque);
  } else {
    torque.setAdvanced(ZERO, direction, METRE);
  }
  const arm = prop === constraint.prop ? row.firstArm : row.secondArm;
  prop.axes.unrotate(torque, torque);
  torque.setMultiple(torque, sign);
  divideByRadii(arm, torque, prop);
}

/** The drive and the gap follow the entries, and change as they do. */
const LINEAR_BYTES: usize = ENTRY_BYTES + 16;

function normalize(row: BoundedRow): void {
  const start = changetype<usize>(row);
  let largest: i64 = 0;
  for (let at = start; at < start + ENTRY_BYTES; at += 8) largest |= abs(load<i64>(at));
  const bits = min(clz(largest) - (64 - ENTRY_BITS), MOST_ZOOM - row.zoom);
  for (let at = start; at < start + LINEAR_BYTES; at += 8) store<i64>(at, zoomed(load<i64>(at), bits));
  row.zoom += <i32>bits;
  row.drive = clamp(row.drive, -MOST_ERROR, MOST_ERROR);
  row.gap = clamp(row.gap, -MOST_ERROR, MOST_ERROR);
}

/** Fills a row along or about a direction, at right angles to the constraint's rows so far. */
function fillRow(step: Step, constraint: Constraint, row: BoundedRow, along: Vector, isLinear: bool, gap: i64): void {
  const work = changetype<JointState>(constraint.source).work;
  const isSlider = changetype<JointState>(constraint.source).kind === JointKind.Slider;
  memory.fill(changetype<usize>(row), 0, offsetof<BoundedRow>());
  direction.copy(along);
  if (isLinear) row.setAdvanced(ZERO, direction, work.body === constraint.prop.body ? METRE : -METRE);
  addSide(row, constraint, work.body, nearCenter, isLinear ? near : null, 1);
  addSide(row, constraint, work.to, farCenter, isLinear ? (isSlider ? near : far) : null, -1);
  row.drive = clamp(row.drive, -MAX_GAIN << 4, MAX_GAIN << 4);
  row.gap = clamp(gap, -WIDEST_GAP, WIDEST_GAP) * step.substepRate;
  normalize(row);
  for (let index = 0; index < constraint.count; index++) {
    const earlier = constraint.boundedRowAt(index);
    const share = clamp(-((responseOf(constraint, row, earlier) * <i64>earlier.gain) >> 18), -8 * ONE + 1, 8 * ONE - 1);
    for (let at: usize = 0; share !== 0 && at < LINEAR_BYTES; at += 8) {
      const part = scale(load<i64>(changetype<usize>(earlier) + at), share);
      store<i64>(changetype<usize>(row) + at, load<i64>(changetype<usize>(row) + at) + part);
    }
  }
  normalize(row);
  row.gain = gainFor(responseOf(constraint, row, row));
}

/** Takes the next row into the constraint, with the impulse of its slot. */
function takeRow(constraint: Constraint, slot: i32, softness: Softness | null, low: i64, high: i64): void {
  const row = constraint.boundedRowAt(constraint.count++);
  const stored = load<i64>(changetype<JointState>(constraint.source).work.impulses + <usize>slot * 8);
  row.slot = <u16>slot;
  row.softness = softness;
  row.low = low;
  row.high = high;
  row.impulse = clamp(zoomed(stored, -row.zoom), low, high);
}

function lock(step: Step, constraint: Constraint, along: Vector, isLinear: bool, gap: i64): void {
  fillRow(step, constraint, constraint.boundedRowAt(constraint.count), along, isLinear, gap);
  takeRow(constraint, constraint.count, step.jointSoftness, -MAX_GAIN, MAX_GAIN);
}

/** A copy of the free row, or its opposite, with a gap. */
function copyFree(step: Step, constraint: Constraint, gap: i64, sign: i64): BoundedRow {
  const row = constraint.boundedRowAt(constraint.count);
  copyRecord(row, free);
  row.gap += zoomed(clamp(gap, -WIDEST_GAP, WIDEST_GAP) * step.substepRate, row.zoom);
  for (let at = changetype<usize>(row), end = at + LINEAR_BYTES; at < end; at += 8)
    store<i64>(at, sign * load<i64>(at));
  return row;
}

function addFreeRows(step: Step, constraint: Constraint, joint: JointState, offset: i64): void {
  if (joint.springFrequency) {
    copyFree(step, constraint, offset, 1);
    takeRow(constraint, Slot.Spring, joint.work, -MAX_GAIN, MAX_GAIN);
  }
  if (joint.motorForce) {
    const row = copyFree(step, constraint, 0, 1);
    const impulse = ratio(joint.motorForce, constraint.kilograms * step.substepRate) >> 6;
    const most = clamp(zoomed(min(impulse, MAX_JOINT_IMPULSE), -row.zoom), 1, MAX_GAIN);
    row.drive -= zoomed(joint.motorSpeed, row.zoom);
    takeRow(constraint, Slot.Motor, null, -most, most);
  }
  if (joint.lowerLimit !== -UNLIMITED) {
    copyFree(step, constraint, offset - joint.lowerLimit, 1);
    takeRow(constraint, Slot.Lower, step.jointSoftness, 0, MAX_GAIN);
  }
  if (joint.upperLimit !== UNLIMITED) {
    copyFree(step, constraint, offset - joint.upperLimit, -1);
    takeRow(constraint, Slot.Upper, step.jointSoftness, 0, MAX_GAIN);
  }
}

function fillRows(step: Step, constraint: Constraint, substeps: i64): void {
  const joint = changetype<JointState>(constraint.source);
  const kind = <JointKind>joint.kind;
  findEnd(near, nearCenter, step, joint.endAt(0), joint.work.body, substeps);
  findEnd(far, farCenter, step, joint.endAt(1), joint.work.to, substeps);
  const offset = measureOffset(joint, near, far);
  constraint.count = 0;
  constraint.point.copy(near.anchor);
  if (kind === JointKind.Rope) {
    constraint.depth = offset - joint.upperLimit;
    apart.setDirection(apart);
    fillRow(step, constraint, free, apart, true, 0);
    addFreeRows(step, constraint, joint, offset);
    return;
  }
  const isSlider = kind === JointKind.Slider;
  if (isSlider) apart.advance(far.axis, -offset);
  constraint.depth = apart.span();
  lock(step, constraint, far.spoke, true, apart.along(far.spoke));
  lock(step, constraint, across, true, apart.along(across));
  lock(step, constraint, far.axis, !isSlider, isSlider ? angleBetween(near, far) : apart.along(far.axis));
  if (kind === JointKind.Ball) return;
  tilt.setCross(far.axis, near.axis);
  lock(step, constraint, far.spoke, false, tilt.along(far.spoke) >> 6);
  lock(step, constraint, across, false, tilt.along(across) >> 6);
  if ((joint.springFrequency | joint.motorForce) === 0 && joint.upperLimit === UNLIMITED) return;
  fillRow(step, constraint, free, far.axis, isSlider, 0);
  addFreeRows(step, constraint, joint, offset);
}

/** Before any other constraint. Their rows wait until it is known how short their substeps are. */
export function addJoints(step: Step): void {
  for (let index = 0; index < joints.count; index++) {
    const joint = joints.at(index);
    const work = joint.work;
    const own = activePropOf(work.body);
    const prop = own ? own : activePropOf(work.to);
    if (!prop) continue;
    const rowBytes = <usize>MAX_JOINT_ROWS * offsetof<BoundedRow>();
    const constraint = step.newConstraint(ConstraintKind.Joint, prop, own ? work.to : work.body, rowBytes);
    constraint.source = changetype<usize>(joint);
    step.constraints.push(constraint);
  }
}

/** For the first substep. */
export function addJointRows(step: Step, constraint: Constraint): void {
  const joint = changetype<JointState>(constraint.source);
  joint.work.isSpring = true;
  if (joint.springFrequency) joint.work.set(joint.springFrequency, joint.springDamping, MAX_GAIN, step.substepRate);
  fillRows(step, constraint, 0);
}

function keepImpulses(constraint: Constraint): void {
  const impulses = changetype<JointState>(constraint.source).work.impulses;
  for (let index = 0; index < constraint.count; index++) {
    const row = constraint.boundedRowAt(index);
    const impulse = clamp(zoomed(row.impulse, row.zoom), -MAX_JOINT_IMPULSE, MAX_JOINT_IMPULSE);
    store<i64>(impulses + <usize>row.slot * 8, impulse);
  }
}

function pushBefore(constraint: Constraint, sign: i64): void {
  for (let index = 0; index < constraint.count; index++)
    push(constraint, constraint.boundedRowAt(index), sign * constraint.boundedRowAt(index).impulse, BEFORE);
}

/** After a substep's move. The next warm start repeats what has been added since `BEFORE`, so that is put right too. */
export function renewJointRows(step: Step, constraint: Constraint, substeps: i64): void {
  keepImpulses(constraint);
  pushBefore(constraint, 1);
  fillRows(step, constraint, substeps);
  pushBefore(constraint, -1);
}

/** Once it is solved: keeps its impulses, and sums it up. */
export function storeJoint(step: Step, constraint: Constraint): void {
  keepImpulses(constraint);
  torque.clear();
  for (let index = 0; index < constraint.count; index++) {
    const row = constraint.boundedRowAt(index);
    scratch.setMultiple(row.direction, 64);
    torque.advance(scratch, row.impulse);
  }
  constraint.force = forceOf(step, constraint, constraint.normal.setDirection(torque));
}
