import { DEBUG } from '../base/debug';
import { clamp, ONE, ratio, scale, shiftDown } from '../math/fixed';
import { MAX_CHILD_OFFSET, MAX_COORDINATE, MAX_EXTENT, MAX_TICK } from '../math/limits';
import { Matrix } from '../math/matrix';
import { Quaternion } from '../math/quaternion';
import { sine } from '../math/trigonometry';
import { Vector, ZERO } from '../math/vector';
import { multiplyHigh } from '../math/wide';
import { Body, MotionKind, SPIN_BITS } from './body';
import { catchUp, endCatchUp, loseTarget } from './catch-up';
import { DURATION_BITS, perTick, tickRate } from './clock';
import { carriedBulge, moveBody, moveBodyBack } from './delta';
import { isUnderWay } from './lift';
import { poseOnPath } from './path';

// A scripted pose is the base pose plus a function of the clock. Nothing accumulates, so nothing drifts,
// and a body holds by leaving its clock alone. A path gives whole poses, so its base is only what
// teleports have added. A driven body's base is its target. All of it is in the parent's space.

/** 2^64 / π. */
const INVERSE_PI: u64 = 5871781006564002453;

const center = Vector.scratch();
const rotation = Quaternion.scratch();
const arm = Vector.scratch();
const matrix = Matrix.scratch();

/** Works out what the motion's settings imply. */
export function prepareMotion(body: Body): void {
  const spin = body.scriptAxis.setDirection(body.angular);
  body.halfTurnRate = (multiplyHigh(<u64>(spin << (58 - SPIN_BITS)), INVERSE_PI) / <u64>tickRate) << 4;
}

/** Whole seconds are taken apart, so that the product fits for as long as the body stays in the world. */
function distanceAfter(speed: i64, clock: i64): i64 {
  return speed * (clock / tickRate) + perTick(speed * (clock % tickRate));
}

/** Sets `center` and `rotation` to what the script adds to the base pose. */
function runScript(body: Body): void {
  const clock = body.clock;
  if (body.motion === MotionKind.Path) {
    poseOnPath(center, rotation, body, clock);
  } else if (body.motion === MotionKind.Velocity) {
    center.set(
      distanceAfter(body.linearX, clock),
      distanceAfter(body.linearY, clock),
      distanceAfter(body.linearZ, clock),
    );
    rotation.setAbout(body.scriptAxis, <u32>((body.halfTurnRate * <u64>clock + 0x8000_0000) >> 32));
  } else {
    const swing = sine(<u32>(4 * ratio((clock << DURATION_BITS) % body.period, body.period) + body.phase));
    center.setScaled(body.linear, swing);
    rotation.setAbout(body.scriptAxis, <u32>shiftDown(scale(body.amplitude, swing), 1));
  }
}

function scriptedPose(body: Body): void {
  runScript(body);
  center.add(body.base);
  rotation.setProduct(rotation, body.baseRotation);
  rotation.normalize();
}

/** Shifts the base pose so that the motion goes on from where the body now is. */
export function continueFromPose(body: Body): void {
  endCatchUp(body);
  if (body.motion < MotionKind.Path || body.motion === MotionKind.Dynamic) {
    body.clock = 0;
    body.base.copy(body.ownCenter);
    body.baseRotation.copy(body.ownRotation);
    return;
  }
  runScript(body);
  body.base.setDifference(body.ownCenter, center);
  body.baseRotation.setIdentity();
  if (rotation.equals(body.ownRotation)) return;
  rotation.setInverse(rotation);
  body.baseRotation.setProduct(rotation, body.ownRotation);
  body.baseRotation.normalize();
}

export function isScriptInRange(body: Body): bool {
  scriptedPose(body);
  return center.isWithin((body.parent ? MAX_CHILD_OFFSET : MAX_COORDINATE) + 2 * MAX_EXTENT);
}

/** Sets the body's own pose to the one that its script has for its clock. */
export function jumpToScript(body: Body): void {
  scriptedPose(body);
  body.ownCenter.copy(center);
  body.ownRotation.copy(rotation);
}

/** Where the centre of mass is when the body's origin has this pose. */
export function centerFor(out: Vector, body: Body, position: Vector, orientation: Quaternion): void {
  if (body.centerOfMass.isZero()) {
    out.copy(position);
    return;
  }
  matrix.setRotation(orientation);
  matrix.rotate(arm, body.centerOfMass);
  out.setSum(position, arm);
}

/** Derives a child's `ownOrigin` from its own pose. */
export function findOwnOrigin(child: Body): void {
  centerFor(arm, child, ZERO, child.ownRotation);
  child.childOrigin.setDifference(child.ownCenter, arm);
}

function compose(child: Body, parent: Body): void {
  parent.pose.toOuter(center, child.ownCenter);
  rotation.setProduct(parent.rotation, child.ownRotation);
  rotation.normalize();
}

/** Sets a child's centre and rotation in the world from its own pose, outside a step. */
export function placeInParent(body: Body): void {
  const parent = body.parent;
  if (!parent) return;
  compose(body, parent);
  body.center.copy(center);
  body.rotation.copy(rotation);
}

/** Takes a child from where the tick began to where its own pose and its parent's put it. */
export function followParent(child: Body, parent: Body): void {
  compose(child, parent);
  moveBody(child, center, rotation);
  arm.setDifference(child.ownCenter, child.formerOwnCenter);
  child.stray = parent.isTurning ? carriedBulge(parent, child.ownCenter, arm.span(), ONE) : parent.stray;
}

/** Forwards, backwards while it yields, and not at all while a lift waits. */
function stepClock(body: Body): void {
  let step: i64 = 1;
  if (body.yieldLeft > 0) {
    body.yieldLeft--;
    step = -1;
  }
  if (body.lift === body && !isUnderWay(body)) step = 0;
  const next = clamp(body.clock + step, body.motion === MotionKind.Path ? 0 : -MAX_TICK, MAX_TICK);
  body.clockStep = <i8>(next - body.clock);
  body.clock = next;
}

function proposeForChild(child: Body, parent: Body, nextCenter: Vector, nextRotation: Quaternion): void {
  child.formerOwnCenter.copy(child.ownCenter);
  child.formerOwnRotation.copy(child.ownRotation);
  child.isSelfMoving = !nextCenter.equals(child.ownCenter) || !nextRotation.equals(child.ownRotation);
  child.ownCenter.copy(nextCenter);
  child.ownRotation.copy(nextRotation);
  if (child.isSelfMoving) findOwnOrigin(child);
  child.isAtEdge = child.isSelfMoving && !child.ownOrigin.isWithin(MAX_CHILD_OFFSET);
  if (child.isAtEdge) holdOwnMotion(child);
  followParent(child, parent);
}

/** Moves a prop as if it were fixed to its support. */
export function rideSupport(body: Body): void {
  const support = body.support;
  center.copy(body.center);
  rotation.copy(body.rotation);
  if (support && support.isMoving) {
    support.previous.toInner(center, center);
    support.pose.toOuter(center, center);
    rotation.setProduct(support.turn, rotation);
    rotation.normalize();
  }
  moveBody(body, center, rotation);
  body.isSelfMoving = body.isMoving;
}

/** Takes a mover that is no prop to its pose for this tick, after its parent. */
export function proposePose(body: Body): void {
  body.isHeld = 0;
  body.clockStep = 0;
  body.backUps = 0;
  if (body.motion > MotionKind.Driven) stepClock(body);
  let nextCenter = body.base;
  let nextRotation = body.baseRotation;
  if (body.clockStep !== 0) {
    scriptedPose(body);
    nextCenter = center;
    nextRotation = rotation;
  } else if (body.motion !== MotionKind.Driven) {
    nextCenter = body.ownCenter;
    nextRotation = body.ownRotation;
  } else if (body.hasPolicies && body.policies.targetStep !== 0) {
    catchUp(center, rotation, body);
    nextCenter = center;
    nextRotation = rotation;
  }
  const parent = body.parent;
  if (parent) {
    proposeForChild(body, parent, nextCenter, nextRotation);
    return;
  }
  moveBody(body, nextCenter, nextRotation);
  body.isSelfMoving = body.isMoving;
  body.isAtEdge = body.isMoving && !body.pose.origin.isWithin(MAX_COORDINATE);
  if (body.isAtEdge) holdOwnMotion(body);
}

/** Sets a scripted child's own pose to one from before the tick began, twice as far back each time. */
export function backUp(child: Body): void {
  const start = child.clock - child.clockStep;
  child.clock = max(start - ((<i64>1) << (<i64>child.backUps)), child.motion === MotionKind.Path ? 0 : -MAX_TICK);
  child.clockStep = <i8>(child.clock - start);
  child.backUps++;
  child.isSelfMoving = true;
  jumpToScript(child);
  findOwnOrigin(child);
}

/** Takes back this tick's own motion. A driven body loses its target. A child must then follow its parent again. */
export function holdOwnMotion(body: Body): void {
  if (DEBUG) assert(body.isMobile, 'Only a mover can hold');
  if (body.parent) {
    body.ownCenter.copy(body.formerOwnCenter);
    body.ownRotation.copy(body.formerOwnRotation);
    findOwnOrigin(body);
  } else {
    moveBodyBack(body);
  }
  body.isSelfMoving = false;
  body.isHeld = 1;
  body.clock -= body.clockStep;
  body.clockStep = 0;
  if (body.motion === MotionKind.Driven) loseTarget(body);
}
