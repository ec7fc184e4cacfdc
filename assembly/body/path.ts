import { DEBUG } from '../base/debug';
import { element } from '../base/storage';
import { ONE, ratio, roundProduct, scale } from '../math/fixed';
import { Matrix } from '../math/matrix';
import { Quaternion } from '../math/quaternion';
import { StoredPose } from '../math/stored-pose';
import { toTurn } from '../math/trigonometry';
import { Vector } from '../math/vector';
import { Body, Ease, Repeat } from './body';
import { DURATION_BITS, MAX_DURATION } from './clock';

/** A pose of the body's origin, and when the body gets there and leaves, from the start of the path. */
@unmanaged
export class PathPoint extends StoredPose {
  arrival: i64;
  departure: i64;
}

const matrix = Matrix.scratch();
const goal = Vector.scratch();
const axis = Vector.scratch();
const change = Quaternion.scratch();

function pointAt(body: Body, index: i32): PathPoint {
  if (DEBUG) assert(<u32>index < <u32>body.pointCount, 'Past the end of a path');
  return element<PathPoint>(body.path, index);
}

/** Starts the path at the body's pose, and gives each point with a rotation of zeros the one before it. */
export function completePath(body: Body): void {
  pointAt(body, 0).position.copy(body.ownOrigin);
  pointAt(body, 0).rotation.copy(body.ownRotation);
  for (let index = 1; index < body.pointCount; index++) {
    const rotation = pointAt(body, index).rotation;
    if (rotation.squaredLength() === 0) rotation.copy(pointAt(body, index - 1).rotation);
    else rotation.normalize();
  }
}

/** The tick in which a path that is run once gets to its last point. */
export function arrivalTick(body: Body): i64 {
  return (pointAt(body, body.pointCount - 1).arrival + (1 << DURATION_BITS) - 1) >> DURATION_BITS;
}

/** A lift hands its riders the velocity of its last tick, so that must not be a sliver of one. */
export function arriveOnWholeTick(body: Body): void {
  const last = pointAt(body, body.pointCount - 1);
  last.arrival = min(arrivalTick(body) << DURATION_BITS, pointAt(body, body.pointCount - 2).departure + MAX_DURATION);
  last.departure = max(last.departure, last.arrival);
}

function centerAt(out: Vector, body: Body, point: PathPoint): void {
  out.copy(point.position);
  if (body.centerOfMass.isZero()) return;
  matrix.setRotation(point.rotation);
  matrix.rotate(out, body.centerOfMass);
  out.add(point.position);
}

/** Folds the clock into the first run of the path. Later laps of a loop start from its last point. */
function timeOnPath(body: Body, time: i64): i64 {
  const last = pointAt(body, body.pointCount - 1);
  if (body.repeat === Repeat.Once || last.departure === 0) return min(time, last.departure);
  if (body.repeat === Repeat.Loop) return time % last.departure;
  const period = last.departure + last.arrival;
  const phase = time % period;
  return phase <= last.departure ? phase : period - phase;
}

export function poseOnPath(center: Vector, rotation: Quaternion, body: Body, clock: i64): void {
  const elapsed = clock << DURATION_BITS;
  const time = timeOnPath(body, elapsed);
  let low = 1;
  let high = body.pointCount - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (pointAt(body, middle).departure < time) low = middle + 1;
    else high = middle;
  }
  const to = pointAt(body, low);
  centerAt(center, body, to);
  rotation.copy(to.rotation);
  if (time >= to.arrival) return;

  const isLaterLap = low === 1 && body.repeat === Repeat.Loop && elapsed > time;
  const from = pointAt(body, isLaterLap ? body.pointCount - 1 : low - 1);
  const start = pointAt(body, low - 1).departure;
  let share = ratio(time - start, to.arrival - start);
  if (body.ease === Ease.Smooth) share = roundProduct(roundProduct(share * share) * (3 * ONE - 2 * share));
  goal.copy(center);
  centerAt(center, body, from);
  goal.subtract(center);
  goal.setScaled(goal, share);
  center.add(goal);
  if (from.rotation.equals(to.rotation)) return;
  change.setChange(from.rotation, to.rotation);
  change.setAbout(axis, toTurn(scale(change.toAxis(axis), share)));
  rotation.setProduct(change, from.rotation);
}
