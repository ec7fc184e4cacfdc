import { ratio, scale, shiftDown } from '../math/fixed';
import { MAX_COORDINATE, MAX_TICK } from '../math/limits';
import { Matrix } from '../math/matrix';
import { Quaternion } from '../math/quaternion';
import { sine } from '../math/trigonometry';
import { Vector } from '../math/vector';
import { multiplyHigh } from '../math/wide';
import { Body, MotionKind, SPIN_BITS } from './body';
import { DURATION_BITS, perTick, tickRate } from './clock';
import { moveBody, moveBodyBack, setPose } from './delta';
import { poseOnPath } from './path';

// A scripted pose is the base pose plus a function of the clock. Nothing accumulates, so nothing drifts,
// and a body holds by leaving its clock alone. A path gives whole poses, so its base is only what
// teleports have added. A driven body's base is its target.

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
  if (body.motion < MotionKind.Path) {
    body.clock = 0;
    body.base.copy(body.center);
    body.baseRotation.copy(body.rotation);
    return;
  }
  runScript(body);
  body.base.setDifference(body.center, center);
  body.baseRotation.setIdentity();
  if (rotation.equals(body.rotation)) return;
  rotation.setInverse(rotation);
  body.baseRotation.setProduct(rotation, body.rotation);
  body.baseRotation.normalize();
}

/** Puts a new body where its phase has it, with the pose it was given as the middle of its swing. */
export function beginOscillation(body: Body): void {
  body.base.copy(body.center);
  body.baseRotation.copy(body.rotation);
  scriptedPose(body);
  body.center.copy(center);
  body.rotation.copy(rotation);
  setPose(body.pose, body, center, rotation);
}

/** Where the centre of mass is when the body's origin has this pose. */
export function centerFor(out: Vector, body: Body, position: Vector, orientation: Quaternion): void {
  arm.clear();
  if (!body.centerOfMass.isZero()) {
    matrix.setRotation(orientation);
    matrix.rotate(arm, body.centerOfMass);
  }
  out.setSum(position, arm);
}

/** Takes a body that is not static to its pose for this tick. */
export function proposePose(body: Body): void {
  body.isHeld = 0;
  if (body.motion === MotionKind.Driven) {
    moveBody(body, body.base, body.baseRotation);
  } else {
    body.clock = min(body.clock + 1, MAX_TICK);
    scriptedPose(body);
    moveBody(body, center, rotation);
  }
  body.isAtEdge = body.isMoving && !body.pose.origin.isWithin(MAX_COORDINATE);
  if (body.isAtEdge) holdBody(body);
}

/** Takes back this tick's motion. A driven body loses its target. */
export function holdBody(body: Body): void {
  moveBodyBack(body);
  body.isHeld = 1;
  if (body.motion === MotionKind.Driven) continueFromPose(body);
  else body.clock--;
}
