import { Body } from '../body/body';
import { findBodies } from '../body/broadphase';
import { poseAt } from '../body/delta';
import { responseOf } from '../body/hierarchy';
import { Response } from '../body/policies';
import { Bounds } from '../collision/bounds';
import { Manifolds } from '../collision/manifold';
import { findManifolds, MAX_MARGIN } from '../collision/narrow-phase';
import { METRE, ONE, scale } from '../math/fixed';
import { Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { collidesWith } from './joint';
import { STRAIN } from './pinch';
import { Prop, propOf } from './prop';

// A prop that holds for a character is out of the solver's hands, and cannot give way. So what would enter it holds too.

/** A surface that comes nearer by less than this (15 µm) in a tick is only rounding. */
const LEAST_CLOSING: i64 = METRE >> 16;

const manifolds = Manifolds.reserve();
/** The prop in the other body's space, where the tick begins and where it ends. */
const before = Pose.reserve();
const after = Pose.reserve();
const region = Bounds.scratch();
const point = Vector.scratch();

function isEntering(prop: Prop, other: Body): bool {
  const body = prop.body;
  before.setRelative(poseAt(other, 0), poseAt(body, 0));
  after.setRelative(other.pose, body.pose);
  point.setDifference(after.origin, before.origin);
  const margin = point.span() + scale(body.radius, min(body.angleBound + other.angleBound, ONE));
  findManifolds(manifolds, body.shape, other.shape, before, min(margin, MAX_MARGIN));
  for (let index = 0; index < manifolds.count; index++) {
    const manifold = manifolds.at(index);
    for (let at = 0; at < manifold.count; at++) {
      const found = manifold.pointAt(at);
      point.setAdvanced(found, manifold.normal, found.gap);
      before.toInner(point, point);
      after.toOuter(point, point);
      point.subtract(found);
      if (point.along(manifold.normal) < min(found.gap - LEAST_CLOSING, -STRAIN)) return true;
    }
  }
  return false;
}

/** Once all bodies have moved: blocks what enters a prop that holds, or else the prop, if its support takes it there. */
export function blockIntruders(prop: Prop): bool {
  const body = prop.body;
  let hasBlocked = false;
  region.copy(body.bounds);
  region.grow(body.travel.span());
  const found = findBodies(region, true, null, prop.mask);
  for (let index = 0; index < found.count; index++) {
    const other = found.at(index);
    const otherProp = propOf(other);
    const culprit = other.isMoving ? other : body;
    if ((otherProp && otherProp.holds === 0) || other.policies.isOneWay || !collidesWith(prop, other)) continue;
    if (!culprit.isMoving || responseOf(culprit) === Response.Report || !isEntering(prop, other)) continue;
    culprit.isBlocked = hasBlocked = true;
  }
  return hasBlocked;
}
