import { element } from '../base/storage';
import { Body, BodySettings, MotionKind, Repeat, SPIN_BITS } from '../body/body';
import { DURATION_BITS, tickRate } from '../body/clock';
import { PathPoint } from '../body/path';
import { METRE } from '../math/fixed';
import { MAX_SPEED, MAX_SPIN } from '../math/limits';
import { Matrix } from '../math/matrix';
import { Quaternion } from '../math/quaternion';
import { StoredPose } from '../math/stored-pose';
import { Vector } from '../math/vector';

// How fast a command may make anything go. A host checks these before it rounds, so each is met with a little to spare.

/** Of a path or a period. */
export const MAX_SECONDS: i64 = 1_000_000;
/** A period is at least a millisecond. */
export const MAX_FREQUENCY: i64 = 1000;

/** What is spared: a 65,536th of the limit, and 4 µm or µrad. */
const SPARE_BITS: i64 = 16;
const SPARE_LENGTH: i64 = 64;
/** Each end of a duration is rounded. */
const SPARE_DURATION: i64 = 2;
/** 2π with 16 fraction bits; and 4π² / 256 with 22, which takes a turn's 32 fraction bits to a length's 24. */
const FULL_TURN: i64 = 411_775;
const FULL_TURN_SQUARED: i64 = 646_814;

const travel = Vector.scratch();
const arm = Vector.scratch();
const axes = Matrix.scratch();
const change = Quaternion.scratch();
const from = changetype<StoredPose>(memory.data(offsetof<StoredPose>(), 8));
const lapStart = changetype<StoredPose>(memory.data(offsetof<StoredPose>(), 8));
const to = changetype<StoredPose>(memory.data(offsetof<StoredPose>(), 8));

function withSpare(limit: i64): i64 {
  return limit + (limit >> SPARE_BITS) + SPARE_LENGTH;
}

export function isNoLongerThan(vector: Vector, limit: i64): bool {
  return vector.isWithin(limit) && vector.length() <= withSpare(limit);
}

/** The furthest that a rate per second goes in a duration. */
function reach(rate: i64, duration: i64): i64 {
  const time = duration + SPARE_DURATION;
  const perTick = rate / tickRate + 1;
  const ticks = time >> DURATION_BITS;
  return withSpare(perTick * ticks + ((perTick * (time - (ticks << DURATION_BITS))) >> DURATION_BITS));
}

/** Whether a driven body's origin can get to `target` in a tick. */
export function isInReach(body: Body, target: Vector): bool {
  travel.setDifference(target, body.ownOrigin);
  // Up to here it is slow enough at any tick rate.
  return travel.isWithin(3 * METRE) || isFarTargetInReach(body, target);
}

/** A body that was held is behind, and its target counts from the last one. */
function isFarTargetInReach(body: Body, target: Vector): bool {
  const most = reach(MAX_SPEED, 1 << DURATION_BITS);
  if (travel.length() <= most) return true;
  const state = body.policies;
  axes.setRotation(state.lastTargetRotation);
  axes.rotate(arm, body.centerOfMass);
  travel.setDifference(target, state.lastTarget);
  travel.add(arm);
  return state.targetStep !== 0 && travel.length() <= most + (arm.span() >> SPARE_BITS);
}

/** Goes on from `to` to a point, in which a rotation of zeros stands for the one before. */
function isLegSlowEnough(point: StoredPose, duration: i64): bool {
  from.position.copy(to.position);
  from.rotation.copy(to.rotation);
  to.position.copy(point.position);
  if (point.rotation.squaredLength() !== 0) to.rotation.copy(point.rotation);
  to.rotation.normalize();
  travel.setDifference(to.position, from.position);
  change.setChange(from.rotation, to.rotation);
  const angle = change.toAxis(arm) >> 7;
  return travel.length() <= reach(MAX_SPEED, duration) && angle <= reach(MAX_SPIN * METRE, duration);
}

function isPathSlowEnough(settings: BodySettings, points: usize, start: StoredPose): bool {
  to.position.copy(start.position);
  to.rotation.copy(start.rotation);
  let time: i64 = 0;
  for (let index = 1; index < settings.pointCount; index++) {
    const point = element<PathPoint>(points, index);
    if (!isLegSlowEnough(point, point.arrival - time)) return false;
    time = point.departure;
  }
  if (time > (MAX_SECONDS * tickRate) << DURATION_BITS) return false;
  if (settings.repeat !== Repeat.Loop) return true;
  // Later laps go from the last point to the first, and turn back to the rotation that it had on the first lap.
  const first = element<PathPoint>(points, 1);
  lapStart.position.copy(first.position);
  lapStart.rotation.copy(first.rotation.squaredLength() === 0 ? start.rotation : first.rotation);
  return isLegSlowEnough(lapStart, first.arrival);
}

function isOscillationSlowEnough(settings: BodySettings): bool {
  const period = settings.period;
  const second = tickRate << DURATION_BITS;
  return (
    (period + SPARE_DURATION) * MAX_FREQUENCY >= second &&
    period <= MAX_SECONDS * second &&
    (settings.linear.length() * FULL_TURN) >> 16 <= reach(MAX_SPEED, period) &&
    (abs(settings.amplitude) * FULL_TURN_SQUARED) >> 22 <= reach(MAX_SPIN * METRE, period)
  );
}

/** For settings and points that are each in range. A path leads on from `start`. */
export function isMotionSlowEnough(settings: BodySettings, points: usize, start: StoredPose): bool {
  if (settings.motion === MotionKind.Path) return isPathSlowEnough(settings, points, start);
  if (settings.motion === MotionKind.Oscillate) return isOscillationSlowEnough(settings);
  return isNoLongerThan(settings.linear, MAX_SPEED) && isNoLongerThan(settings.angular, MAX_SPIN << SPIN_BITS);
}
