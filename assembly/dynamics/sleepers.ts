import { movers } from '../body/bodies';
import { Body } from '../body/body';
import { findBodies, VICINITY } from '../body/broadphase';
import { moveBody, poseAt } from '../body/delta';
import { Bounds, Leaf } from '../collision/bounds';
import { Manifolds } from '../collision/manifold';
import { findManifolds, MAX_MARGIN } from '../collision/narrow-phase';
import { ONE, scale } from '../math/fixed';
import { Pose } from '../math/pose';
import { Quaternion } from '../math/quaternion';
import { Vector } from '../math/vector';
import { depthIn, findFall } from './forces';
import { carrierOf, moveAsOne } from './islands';
import { collidesWith, joints } from './joint';
import { Prop, propOf, props } from './prop';
import { findFeltGravity, findRestingPose } from './sleep';
import { CONTACT_MARGIN, Step } from './step';

// A sleeper's tick: it follows its support, and is stirred if its gravity changes, or if something passes it. Props that
// are awake, and characters, stir what they meet themselves.

const manifolds = Manifolds.reserve();
const pose = Pose.reserve();
const cells = Leaf.scratch();
const region = Bounds.scratch();
const center = Vector.scratch();
const rotation = Quaternion.scratch();

export function sleeperOf(body: Body | null): Prop | null {
  const prop = propOf(body);
  return prop && !prop.isActive && prop.holds === 0 ? prop : null;
}

export function followSupport(step: Step, prop: Prop): void {
  const body = prop.body;
  const support = body.support;
  if (support && support.isMoving) {
    findRestingPose(center, rotation, body, support);
    moveBody(body, center, rotation);
  } else if (!prop.frame && prop.formerTravel.isZero()) {
    return;
  }
  findFall(prop, body.center, ONE);
  findFeltGravity(center, prop);
  center.subtract(prop.restGravity);
  if (center.span() > prop.wakingChange && center.length() > prop.wakingChange) step.stir(prop);
}

function isActive(body: Body): bool {
  return body.prop !== 0 && changetype<Prop>(body.prop).isActive;
}

/** Whether a body could change anything for what sleeps on a support. */
function passes(body: Body, support: Body | null): bool {
  if (isActive(body) || body.isOnProp || !(body.isSolid || body.policies.isWater)) return false;
  return (body.prop !== 0 && !sleeperOf(body)) || !moveAsOne(carrierOf(body), support);
}

/** Whether they touch at the end of the tick, or are no further apart than they have moved. */
function mayTouch(prop: Prop, other: Body): bool {
  const body = prop.body;
  if (other.policies.isWater) {
    findFall(prop, body.center, ONE);
    return ((other.presence >> 32) & prop.mask) !== 0 && depthIn(other, other.pose, prop, body.center) > -prop.reach;
  }
  if (!collidesWith(prop, other)) return false;
  center.setDifference(body.center, body.travel);
  poseAt(other, 0).toInner(center, center);
  other.pose.toOuter(center, center);
  center.subtract(body.center);
  const margin = CONTACT_MARGIN + center.span() + scale(prop.reach, min(body.angleBound + other.angleBound, 2 * ONE));
  if (margin > MAX_MARGIN) return true;
  pose.setRelative(other.pose, body.pose);
  findManifolds(manifolds, body.shape, other.shape, pose, margin);
  return manifolds.count > 0;
}

/** One search serves for all that sleep near a mover, and mostly shows that its own cargo need make none. */
function lookAround(step: Step, mover: Body): void {
  region.copy(mover.bounds);
  region.grow(VICINITY + mover.travel.span() + scale(mover.radius, mover.angleBound));
  const found = findBodies(region, true, null, u64.MAX_VALUE);
  let isAlone = true;
  for (let index = 0; index < found.count && isAlone; index++) isAlone = !passes(found.at(index), mover);
  for (let index = 0; index < found.count; index++) {
    const body = found.at(index);
    const prop = sleeperOf(body);
    if (!prop) continue;
    if (body.support === mover) prop.isSheltered = isAlone && region.contains(body.bounds);
    else if (!body.isMoving && passes(mover, body.support) && isNear(mover, body) && mayTouch(prop, mover))
      step.stir(prop);
  }
}

function isNear(mover: Body, body: Body): bool {
  cells.setGrown(body.leaf, 1);
  return cells.overlaps(mover.leaf);
}

function lookFrom(step: Step, prop: Prop): void {
  const body = prop.body;
  region.copy(body.bounds);
  region.grow(CONTACT_MARGIN + body.travel.span());
  const found = findBodies(region, true, null, u64.MAX_VALUE);
  for (let index = 0; index < found.count; index++) {
    const other = found.at(index);
    if (passes(other, body.support) && mayTouch(prop, other)) step.stir(prop);
  }
}

function pullAlong(step: Step, body: Body | null, other: Body | null): void {
  const prop = sleeperOf(body);
  if (prop && (other ? isActive(other) || !moveAsOne(carrierOf(other), prop.body.support) : prop.body.isMoving))
    step.stir(prop);
}

/** Once the sleepers have followed their supports, and the trees know it. */
export function stirSleepers(step: Step): void {
  for (let index = 0; index < movers.count; index++) {
    const mover = movers.at(index);
    if (mover.isMoving && !sleeperOf(mover) && !isActive(mover)) lookAround(step, mover);
  }
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    if (sleeperOf(prop.body) && prop.body.isMoving && !prop.isSheltered) lookFrom(step, prop);
  }
  for (let index = 0; index < joints.count; index++) {
    const work = joints.at(index).work;
    pullAlong(step, work.body, work.to);
    pullAlong(step, work.to, work.body);
  }
}
