// The whole core, and loops over its kernels. Each loop returns a sum of its results, so that none can be dropped.
import { Body } from '../../assembly/body/body';
import { moveBody, pointVelocity } from '../../assembly/body/delta';
import { applyTransfer } from '../../assembly/body/transfer';
import { closestToSolid, closestToTriangle } from '../../assembly/collision/closest';
import { Nearest } from '../../assembly/collision/nearest';
import { Triangle } from '../../assembly/collision/triangle';
import { METRE } from '../../assembly/math/fixed';
import { Vector } from '../../assembly/math/vector';
import { tick } from '../../assembly/step/tick';
import { axisAt, pointAt, rotationAt } from './inputs';

export * from '../../assembly/abi/exports';

const AXIS_LENGTH: i64 = METRE;
/** Beyond every input, so that no query leaves early. */
const REACH: i64 = 8 * METRE;

const velocity = Vector.scratch();
const nearest = changetype<Nearest>(memory.data(offsetof<Nearest>(), 8));

export function loopDelta(body: Body, count: i32): i64 {
  let sum: i64 = 0;
  for (let index = 0; index < count; index++) {
    moveBody(body, pointAt(index), rotationAt(index));
    sum += body.angleBound;
  }
  return sum;
}

/** The body's spin is worked out once and kept, as it is for all the riders of one tick. */
export function loopPointVelocity(body: Body, count: i32): i64 {
  moveBody(body, pointAt(0), rotationAt(0));
  moveBody(body, pointAt(1), rotationAt(1));
  let sum: i64 = 0;
  for (let index = 0; index < count; index++) {
    pointVelocity(velocity, body, pointAt(index));
    sum += velocity.span();
  }
  return sum;
}

export function loopTransfer(body: Body, count: i32): i64 {
  let sum: i64 = 0;
  for (let index = 0; index < count; index++) {
    velocity.copy(pointAt(index));
    applyTransfer(velocity, body);
    sum += velocity.span();
  }
  return sum;
}

/** Returns the number of ticks in which the body held. */
export function loopCrush(press: Body, count: i32): i64 {
  let held: i64 = 0;
  for (let index = 0; index < count; index++) {
    tick();
    held += press.isHeld;
  }
  return held;
}

export function loopSolid(body: Body, count: i32): i64 {
  let sum: i64 = 0;
  for (let index = 0; index < count; index++) {
    if (closestToSolid(nearest, body.shape, pointAt(index), axisAt(index), AXIS_LENGTH, REACH)) sum += nearest.distance;
  }
  return sum;
}

/** For the first triangle of a mesh. */
export function loopTriangle(body: Body, count: i32): i64 {
  const triangle = changetype<Triangle>(body.shape.items);
  let sum: i64 = 0;
  for (let index = 0; index < count; index++) {
    if (closestToTriangle(nearest, triangle, pointAt(index), axisAt(index), AXIS_LENGTH, REACH)) {
      sum += nearest.distance;
    }
  }
  return sum;
}
