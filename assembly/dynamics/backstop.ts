import { Body } from '../body/body';
import { findBodies } from '../body/broadphase';
import { poseAt } from '../body/delta';
import { Bounds } from '../collision/bounds';
import { Cast, castAt } from '../collision/cast';
import { Sweep } from '../collision/sweep';
import { Vector } from '../math/vector';
import { collidesWith } from './joint';
import { Prop } from './prop';
import { Step } from './step';

// Contacts stop a prop that goes the way that was foreseen. One that is struck within the step, or that a great load
// presses on, could still cross a thin wall. So its centre is kept on its own side of all that is no prop.

const cast = Cast.reserve();
const ray = Sweep.create();
const region = Bounds.scratch();
const stop = Vector.scratch();

/** Casts a point's way between two moments of the tick, as a body sees it. Valid until the next call. */
export function castWay(body: Body, start: Vector, from: i64, end: Vector, to: i64): Cast {
  poseAt(body, from).toInner(ray.start, start);
  const pose = poseAt(body, to);
  pose.toOuter(ray.start, ray.start);
  ray.direction.setDifference(end, ray.start);
  const length = ray.direction.setDirection(ray.direction);
  ray.setSphere(0);
  cast.begin(ray, length, 0, false);
  if (length > 0) castAt(cast, body.shape, pose, body.id);
  return cast;
}

/** Moves `center`, where the step ends, back in front of the first thing that it has crossed. */
export function keepInFront(center: Vector, step: Step, prop: Prop): void {
  region.setPoint(prop.axes.origin);
  region.include(center);
  const found = findBodies(region, true, null, prop.mask);
  let nearest = i64.MAX_VALUE;
  let nearestId: u32 = 0;
  for (let index = 0; index < found.count; index++) {
    const body = found.at(index);
    if (body.prop || body.policies.isOneWay || !collidesWith(prop, body)) continue;
    castWay(body, prop.axes.origin, step.from, center, step.to);
    if (!cast.owner || cast.isInside || cast.distance > nearest || (cast.distance === nearest && body.id > nearestId))
      continue;
    nearest = cast.distance;
    nearestId = body.id;
    // Back along its way, which is known to be free.
    stop.setAdvanced(ray.start, ray.direction, max<i64>(nearest - (prop.leastExtent >> 1), 0));
  }
  if (nearestId) center.copy(stop);
}
