import { Body } from '../body/body';
import { pointVelocity } from '../body/delta';
import { UpField } from '../body/policies';
import { Cast, castAt } from '../collision/cast';
import { Sweep } from '../collision/sweep';
import { clamp, METRE, ONE, ratio, scale } from '../math/fixed';
import { MAX_MASS } from '../math/limits';
import { Pose } from '../math/pose';
import { UP, Vector, ZERO } from '../math/vector';
import { divideByRadii, isRound } from './inertia';
import { dynamics, Prop } from './prop';
import { poseOf, Step } from './step';

// Gravity, damping and buoyancy. Each is an acceleration that holds for the whole step.

/** For buoyancy a prop is the box that has its radii of gyration, cut into this many cells along each axis. */
const CELLS: i32 = 4;
/** A cast at water is this thick (61 µm), so that it cannot slip down a seam. */
const CAST_RADIUS: i64 = METRE >> 14;

const cast = Cast.reserve();
const ray = Sweep.create();
const up = Vector.scratch();
const rise = Vector.scratch();
const moment = Vector.scratch();
const velocity = Vector.scratch();
const upward = Vector.scratch();

/** Sets its `fall`, for its centre of mass at a point at a moment of the tick. */
export function findFall(prop: Prop, center: Vector, time: i64): void {
  const frame = prop.frame;
  up.copy(UP);
  if (frame) {
    const pose = poseOf(frame, time);
    if (frame.policies.upField !== UpField.None) {
      pose.toInner(up, center);
      up.subtract(frame.centerOfMass);
      if (frame.policies.upField === UpField.Axial) up.set(-up.x, -up.y, 0);
      up.setDirection(up);
    }
    pose.rotate(up, up);
  }
  prop.fall.setAdvanced(ZERO, up, -scale(dynamics.gravity << 6, prop.gravityScale));
}

/** Takes a velocity away at a rate a second, but never more than half of it in a step. */
function damp(acceleration: Vector, step: Step, speeds: Vector, rate: i64): void {
  const factor = min(rate, (step.rate * METRE) >> 1);
  acceleration.set(
    acceleration.x - scale(speeds.x << 6, factor),
    acceleration.y - scale(speeds.y << 6, factor),
    acceleration.z - scale(speeds.z << 6, factor),
  );
}

export function applyForces(step: Step, prop: Prop): void {
  const acceleration = prop.speeds.acceleration;
  const frame = prop.frame;
  findFall(prop, prop.axes.origin, step.from);
  prop.stepKilograms = prop.kilograms;
  acceleration.linear.copy(prop.fall);
  damp(acceleration.spin, step, prop.stepSpin, prop.angularDamping);
  if (prop.linearDamping === 0) return;
  velocity.clear();
  if (frame) pointVelocity(velocity, frame, prop.axes.origin);
  velocity.setDifference(prop.stepVelocity, velocity);
  damp(acceleration.linear, step, velocity, prop.linearDamping);
}

/** How far a prop's centre is under a water's surface, up to its reach. With none above it, it is minus that. */
export function depthIn(water: Body, waterPose: Pose, prop: Prop, center: Vector): i64 {
  if (ray.direction.setDirection(prop.fall) === 0) ray.direction.set(0, 0, -ONE);
  ray.start.setAdvanced(center, ray.direction, -prop.reach);
  ray.setSphere(CAST_RADIUS);
  cast.begin(ray, 2 * prop.reach, 0, false);
  castAt(cast, water.shape, waterPose, water.id);
  return cast.owner ? prop.reach - cast.distance : -prop.reach;
}

function cellOffset(index: i32): i64 {
  return 2 * (index % CELLS) + 1 - CELLS;
}

/** Returns the share of the prop that is under, and sets `moment` to the lever of that share. `up` is in its axes. */
function measureImmersion(prop: Prop, depth: i64): i64 {
  const half = prop.halfExtents;
  rise.set(scale(half.x, up.x) / CELLS, scale(half.y, up.y) / CELLS, scale(half.z, up.z) / CELLS);
  const cell = max<i64>(rise.span(), 1);
  let total: i64 = 0;
  moment.clear();
  for (let index = 0; index < CELLS * CELLS * CELLS; index++) {
    const x = cellOffset(index);
    const y = cellOffset(index / CELLS);
    const z = cellOffset(index / (CELLS * CELLS));
    const under = clamp(depth + cell - x * rise.x - y * rise.y - z * rise.z, 0, 2 * cell);
    total += under;
    moment.set(moment.x + x * under, moment.y + y * under, moment.z + z * under);
  }
  const whole = 2 * cell * (CELLS * CELLS * CELLS);
  moment.set(
    scale(half.x, ratio(moment.x, whole * CELLS)),
    scale(half.y, ratio(moment.y, whole * CELLS)),
    scale(half.z, ratio(moment.z, whole * CELLS)),
  );
  return ratio(total, whole);
}

/** Lifts a prop by the weight of the water that it displaces, and drags it with that water. */
export function float(step: Step, prop: Prop, water: Body, depth: i64): void {
  const acceleration = prop.speeds.acceleration;
  const gravity = upward.setDirection(prop.fall);
  upward.setMultiple(upward, -1);
  pointVelocity(velocity, water, prop.axes.origin);
  velocity.setDifference(prop.stepVelocity, velocity);
  up.copy(UP);
  // The lift is that of the pose which the step is heading for. That of the present one would feed a rocking.
  if (!isRound(prop) && gravity > 0) {
    prop.axes.unrotate(up, upward);
    divideByRadii(rise, prop.stepSpin, prop);
    rise.setCross(up, rise);
    step.setTravel(rise, rise);
    up.set(up.x + (rise.x << 6), up.y + (rise.y << 6), up.z + (rise.z << 6));
    up.setDirection(up);
  }
  const share = measureImmersion(prop, depth - velocity.along(upward) / step.rate);
  if (share === 0) return;
  prop.water = water;
  const buoyancy = prop.buoyancy;
  const wholeDrag = scale(scale(buoyancy, share) >> 4, water.policies.waterDrag >> 2) << 6;
  // Something very light would bob, or be braked, faster than a step can follow. As in an implicit step, the excess
  // counts as mass. All forces are cut alike, so it still rises at the right speed and bears the right load.
  const steadiest = ratio(2 * CELLS * rise.span() * step.rate * step.rate, max<i64>(gravity, 1));
  const bobbing = steadiest < buoyancy ? ratio(steadiest, buoyancy) : ONE;
  const cut = min(ratio((step.rate * METRE) >> 1, max<i64>(wholeDrag, 1)), bobbing);
  const drag = scale(wholeDrag, cut);
  prop.stepKilograms = min(ratio(prop.kilograms, max<i64>(cut, 1)), MAX_MASS);
  const lift = scale(scale(buoyancy >> 2, min(gravity >> 4, 4 * ONE)) << 6, cut);
  acceleration.linear.advance(upward, scale(lift, share) + scale(gravity, ONE - cut));
  moment.setCross(up, moment);
  divideByRadii(moment, moment, prop);
  if (!isRound(prop)) acceleration.spin.advance(moment, -lift << 6);
  water.pose.rotate(rise, water.policies.flow);
  velocity.subtract(rise);
  damp(acceleration.linear, step, velocity, drag);
  damp(acceleration.spin, step, prop.stepSpin, drag);
}
