import { List } from '../base/storage';
import { ONE } from '../math/fixed';
import { UNLIMITED } from '../math/limits';
import { StoredPose } from '../math/stored-pose';
import { bodies } from './bodies';
import { Body, MotionKind } from './body';
import { LiftStart, Response } from './policies';

const family = List.create<Body>();

/** A body and its descendants, parents first and otherwise in no set order. The list is valid until the next call. It may allocate. */
export function listFamily(head: Body): List<Body> {
  family.makeRoom(bodies.count);
  family.count = 0;
  family.push(head);
  for (let index = 0; index < family.count; index++) {
    let child = family.at(index).firstChild;
    while (child) {
      family.push(child);
      child = child.nextSibling;
    }
  }
  return family;
}

export function isDescendant(body: Body | null, ancestor: Body): bool {
  return body !== null && (body === ancestor || isDescendant(body.parent, ancestor));
}

/** The nearest body that is, or is an ancestor of, both. Null stands for the world. */
export function commonAncestor(first: Body | null, second: Body): Body | null {
  return first && !isDescendant(second, first) ? commonAncestor(first.parent, second) : first;
}

/** The highest body that this one is fixed to: itself, or the ancestor that it reaches through static children alone. */
export function fixedRootOf(body: Body): Body {
  const parent = body.parent;
  return parent && body.motion === MotionKind.Static ? fixedRootOf(parent) : body;
}

/** Whether a body is a conveyor, or has a motion between it and an ancestor. Null stands for the world. */
export function isTransportWithin(body: Body, ancestor: Body | null): bool {
  if (!ancestor || !body.isTransport) return body.isTransport;
  for (let link: Body | null = body; link; link = link.parent) {
    if (link === ancestor) break;
    if (link.motion !== MotionKind.Static) return true;
  }
  return !body.policies.belt.isZero();
}

/** The body whose own motion must hold if this one is to: itself, or its nearest ancestor that still moves. */
export function holderOf(body: Body): Body {
  for (let link: Body | null = body; link; link = link.parent) if (link.isSelfMoving) return link;
  return body;
}

export function responseOf(body: Body): Response {
  const isUnstoppable = body.isReported && holderOf(body).policies.response === Response.Report;
  return isUnstoppable ? Response.Report : body.policies.response;
}

/** Works out what the policies of a body and of its ancestors imply. */
export function inherit(body: Body): void {
  const policies = body.policies;
  body.isMobile = false;
  body.isScripted = false;
  body.isReported = false;
  body.isOnProp = false;
  body.lift = null;
  body.depth = 0;
  for (let link: Body | null = body; link; link = link.parent) {
    body.isMobile = body.isMobile || link.motion !== MotionKind.Static;
    body.isScripted = body.isScripted || link.hasScript;
    body.isOnProp = body.isOnProp || (link !== body && link.motion === MotionKind.Dynamic);
    body.isReported = body.isReported || link.policies.response === Response.Report;
    if (!body.lift && link.policies.liftStart !== LiftStart.None) body.lift = link;
    if (link !== body) body.depth++;
  }
  body.ownOrigin = body.parent ? body.childOrigin : body.pose.origin;
  body.presence = body.isSolid ? body.layers : body.layers << 32;
  body.isPenetrable = body.isReported || policies.isOneWay !== 0;
  body.isTransport = body.isMobile || !policies.belt.isZero();
  body.hasCarryRule = policies.carry !== ONE || policies.detachAcceleration !== UNLIMITED || !policies.belt.isZero();
}

/** The pose of a body's origin in the space of another, or of the world. */
export function findPoseIn(out: StoredPose, body: Body, space: Body | null): void {
  if (space === body.parent) {
    out.position.copy(body.ownOrigin);
    out.rotation.copy(body.ownRotation);
  } else if (space) {
    space.pose.toInner(out.position, body.pose.origin);
    out.rotation.setInverse(space.rotation);
    out.rotation.setProduct(out.rotation, body.rotation);
    out.rotation.normalize();
  } else {
    out.position.copy(body.pose.origin);
    out.rotation.copy(body.rotation);
  }
}

export function setParent(body: Body, parent: Body | null): void {
  const former = body.parent;
  if (parent === former) return;
  const previous = body.previousSibling;
  const next = body.nextSibling;
  if (previous) previous.nextSibling = next;
  else if (former) former.firstChild = next;
  if (next) next.previousSibling = previous;
  const first = parent ? parent.firstChild : null;
  if (first) first.previousSibling = body;
  if (parent) parent.firstChild = body;
  body.previousSibling = null;
  body.nextSibling = first;
  body.parent = parent;
}
