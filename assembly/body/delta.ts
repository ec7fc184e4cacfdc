import { ONE, roundSize, scale, shiftDown } from '../math/fixed';
import { Matrix } from '../math/matrix';
import { Pose } from '../math/pose';
import { Quaternion } from '../math/quaternion';
import { arcTangent, toTurn } from '../math/trigonometry';
import { UP, Vector, ZERO } from '../math/vector';
import { Body } from './body';
import { tickRate } from './clock';

// What follows from a body's change of pose over one tick. Within a tick, time runs from 0 to ONE; the
// centre of mass moves in a straight line in its parent's space, and the body turns about it at a constant rate.

/** π, rounded up, with 30 fraction bits. */
const HALF_TURN: i64 = 3373259427;

/** 65 km from the centre of mass: beyond any shape. */
const FAR_ARM: i64 = 0x100_0000_0000;
/** A point so far out that it would go further in a tick (67,000 km) is given this, so that nothing overflows. */
const LONGEST_ARC: i64 = 0x4_0000_0000_0000;

const center = Vector.scratch();
const arm = Vector.scratch();
const rotation = Quaternion.scratch();
const turnMatrix = Matrix.scratch();

export function setPose(pose: Pose, body: Body, centerOfMass: Vector, orientation: Quaternion): void {
  pose.setRotation(orientation);
  pose.origin.copy(centerOfMass);
  if (body.centerOfMass.isZero()) return;
  pose.rotate(arm, body.centerOfMass);
  pose.origin.subtract(arm);
}

/** Drops what was derived from `travel` and `turn`. */
export function forgetDelta(body: Body): void {
  body.hasSpin = false;
  body.hasYaw = false;
  body.betweenTime = -1;
}

export function clearDelta(body: Body): void {
  body.travel.clear();
  body.turn.setIdentity();
  body.isMoving = false;
  body.isTurning = false;
  body.angleBound = 0;
  body.stray = 0;
  forgetDelta(body);
}

/** An angle is at most π times the sine of its half. */
export function boundAngle(halfSine: i64): i64 {
  return roundSize(min(halfSine, ONE) * HALF_TURN);
}

/** Takes the body to a new pose, and keeps the old one and the change between them. */
export function moveBody(body: Body, nextCenter: Vector, nextRotation: Quaternion): void {
  if (nextRotation.equals(body.rotation)) {
    clearDelta(body);
    if (nextCenter.equals(body.center)) return;
  } else {
    forgetDelta(body);
    body.stray = 0;
    body.isTurning = true;
    body.turn.setChange(body.rotation, nextRotation);
    body.angleBound = boundAngle(body.turn.vector.span());
  }
  body.isMoving = true;
  body.travel.setDifference(nextCenter, body.center);
  body.previous.copyPose(body.pose);
  body.previousRotation.copy(body.rotation);
  body.center.copy(nextCenter);
  body.rotation.copy(nextRotation);
  setPose(body.pose, body, nextCenter, nextRotation);
}

/** Undoes `moveBody`. */
export function moveBodyBack(body: Body): void {
  if (!body.isMoving) return;
  body.center.subtract(body.travel);
  body.rotation.copy(body.previousRotation);
  body.pose.copyPose(body.previous);
  body.bounds.setOuter(body.pose, body.shape);
  clearDelta(body);
}

export function findSpin(body: Body): void {
  if (body.hasSpin) return;
  body.spinAngle = body.turn.toAxis(body.spinAxis);
  body.hasSpin = true;
}

/** Valid until the next call for this body. */
export function poseAt(body: Body, time: i64): Pose {
  return time === ONE ? body.pose : earlierPose(body, time);
}

function earlierPose(body: Body, time: i64): Pose {
  if (!body.isMoving) return body.pose;
  if (time === 0) return body.previous;
  if (time !== body.betweenTime) interpolate(body, time);
  return body.between;
}

/** Takes a direction from one body's axes to another's, at a moment of the tick. Null stands for the world. */
export function changeAxes(vector: Vector, from: Body | null, to: Body | null, time: i64): void {
  if (from === to) return;
  if (from) poseAt(from, time).rotate(vector, vector);
  if (to) poseAt(to, time).unrotate(vector, vector);
}

function interpolate(body: Body, time: i64): void {
  const parent = body.parent;
  if (parent) {
    // A child keeps to its parent's arc.
    const outer = poseAt(parent, time);
    center.setBetween(body.formerOwnCenter, body.ownCenter, time);
    outer.toOuter(center, center);
  } else {
    center.setScaled(body.travel, time - ONE);
    center.add(body.center);
  }
  findSpin(body);
  rotation.setAbout(body.spinAxis, toTurn(scale(body.spinAngle, time)));
  rotation.setProduct(rotation, body.previousRotation);
  setPose(body.between, body, center, rotation);
  body.betweenTime = time;
}

/** How far a point `distance` from the centre strays from its chord while turning by `angle`: ρθ²/8. */
export function bulge(distance: i64, angle: i64): i64 {
  return scale(scale(distance, angle >> 2) >> 1, angle);
}

/** How far a point that a turning body carries, and that moves `drift` across it meanwhile, strays from its chord. */
export function carriedBulge(body: Body, point: Vector, drift: i64, span: i64): i64 {
  const angle = scale(body.angleBound, span);
  arm.setDifference(point, body.centerOfMass);
  return bulge(arm.span() + drift, angle) + scale(drift, angle >> 2) + body.stray;
}

/** In radians a second, as lengths are. */
export function angularVelocity(out: Vector, body: Body): void {
  findSpin(body);
  out.setAdvanced(ZERO, body.spinAxis, shiftDown(body.spinAngle * tickRate, 7));
}

/** A turning parent takes a child along a chord in each tick, but its velocity is along the tangent, as the parent's own is. */
function centerVelocity(out: Vector, child: Body, parent: Body): void {
  pointVelocity(out, parent, child.center);
  arm.setDifference(child.center, parent.center);
  turnMatrix.setRotation(parent.turn);
  turnMatrix.unrotate(center, arm);
  center.subtract(arm);
  center.subtract(parent.travel);
  center.add(child.travel);
  center.setMultiple(center, tickRate);
  out.add(center);
}

/** v + ω × r, at the present pose, from the last tick's change. */
export function pointVelocity(out: Vector, body: Body, point: Vector): void {
  const parent = body.parent;
  if (parent && !parent.turn.vector.isZero()) centerVelocity(out, body, parent);
  else out.setMultiple(body.travel, tickRate);
  arm.setDifference(point, body.center);
  if (body.turn.vector.isZero()) return;
  findSpin(body);
  // A few more bits are kept for the product with the tick rate, unless the point is so far that they would not fit.
  const bits: i64 = arm.isWithin(FAR_ARM) ? 8 : 0;
  arm.setMultiple(arm, (<i64>1) << bits);
  arm.setCross(body.spinAxis, arm);
  arm.setScaled(arm, shiftDown(body.spinAngle, 1));
  arm.limitLength(LONGEST_ARC);
  arm.setMultiple(arm, tickRate);
  out.set(out.x + shiftDown(arm.x, bits), out.y + shiftDown(arm.y, bits), out.z + shiftDown(arm.z, bits));
}

/** The part of a rotation that is about `up`. */
export function yawOf(turn: Quaternion, up: Vector): u32 {
  return toTurn(2 * arcTangent(turn.vector.along(up), turn.w));
}

/** How far the last tick turned the body about the world's up. */
export function worldYaw(body: Body): u32 {
  if (!body.hasYaw) body.yaw = yawOf(body.turn, UP);
  body.hasYaw = true;
  return body.yaw;
}
