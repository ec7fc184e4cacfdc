import { areWordsEqual } from '../base/storage';
import { METRE, ONE, ratio, scale } from '../math/fixed';
import { Quaternion } from '../math/quaternion';
import { toTurn } from '../math/trigonometry';
import { Vector } from '../math/vector';
import { Body } from './body';
import { pointVelocity } from './delta';
import { DEFAULT_POLICIES, PolicyState } from './policies';

// A driven body that was held is behind the game's targets, which have gone on. It rejoins them at twice their pace, and
// not in one tick. Its base pose stays the last target, so that the next one shows that pace. All is in the parent's space.

/** In a tick: 15 µm, and a half angle of a microradian. Targets are never taken to be slower, so that it always arrives. */
const LEAST_STEP: i64 = METRE >> 16;
const LEAST_TURN: i64 = 1 << 12;
/** A half angle of π/2 in radians with 32 fraction bits, rounded up: no turn is wider. */
export const WIDEST_TURN: i64 = 6746518853;

const step = Vector.scratch();
const axis = Vector.scratch();
const turn = Quaternion.scratch();
const velocity = Vector.scratch();
const ofParent = Vector.scratch();

/** Decides whether snapshots hold the body's `PolicyState`. */
export function notePolicies(body: Body): void {
  const policies = changetype<usize>(body.policies);
  body.hasPolicies = <u8>!areWordsEqual(policies, changetype<usize>(DEFAULT_POLICIES), offsetof<PolicyState>());
}

/** Sets `step` and `axis` to the way from a pose to the body's target, and returns half its angle. */
function measureWayFrom(body: Body, center: Vector, rotation: Quaternion): i64 {
  step.setDifference(body.base, center);
  turn.setChange(rotation, body.baseRotation);
  return rotation.equals(body.baseRotation) ? 0 : turn.toAxis(axis);
}

function notePace(body: Body, center: Vector, rotation: Quaternion): void {
  const state = body.policies;
  state.targetTurn = max(max(state.targetTurn, LEAST_TURN), measureWayFrom(body, center, rotation));
  state.targetStep = max(max(state.targetStep, LEAST_STEP), step.length());
}

function isAtTarget(body: Body): bool {
  return body.base.equals(body.ownCenter) && body.baseRotation.equals(body.ownRotation);
}

/** Forgets that it was behind, and any target that it has lost. */
export function endCatchUp(body: Body): void {
  const state = body.policies;
  if (state.targetStep === 0) return;
  if (state.hasLostTarget) {
    body.base.copy(body.ownCenter);
    body.baseRotation.copy(body.ownRotation);
  }
  state.targetStep = 0;
  state.targetTurn = 0;
  state.catchUpShare = 0;
  state.hasLostTarget = 0;
  notePolicies(body);
}

/** For a driven body that has been put back where the tick began. */
export function loseTarget(body: Body): void {
  const state = body.policies;
  state.catchUpShare = 0;
  if (isAtTarget(body)) return;
  if (state.targetStep === 0) notePace(body, body.ownCenter, body.ownRotation);
  state.hasLostTarget = 1;
  body.hasPolicies = 1;
}

export function setTarget(body: Body, center: Vector, rotation: Quaternion): void {
  const state = body.policies;
  if (state.targetStep !== 0) notePace(body, center, rotation);
  state.hasLostTarget = 0;
  body.base.copy(center);
  body.baseRotation.copy(rotation);
}

/** For a driven body that may be behind: writes the pose that it goes to in this tick. */
export function catchUp(center: Vector, rotation: Quaternion, body: Body): void {
  const state = body.policies;
  state.catchUpShare = 0;
  center.copy(body.ownCenter);
  rotation.copy(body.ownRotation);
  if (state.hasLostTarget) return;
  const halfAngle = measureWayFrom(body, center, rotation);
  // The share of the way that the targets cover in a tick.
  const pace = min(shareOf(state.targetStep, step.length()), shareOf(state.targetTurn, halfAngle));
  state.catchUpShare = <i32>(ONE - max(pace, ONE >> 1));
  if (pace >= ONE >> 1) {
    center.copy(body.base);
    rotation.copy(body.baseRotation);
    if (pace === ONE) endCatchUp(body);
    return;
  }
  step.setScaled(step, 2 * pace);
  center.add(step);
  if (halfAngle === 0) return;
  turn.setAbout(axis, toTurn(scale(halfAngle, 2 * pace)));
  rotation.setProduct(turn, rotation);
  rotation.normalize();
}

function shareOf(part: i64, whole: i64): i64 {
  return part >= whole ? ONE : max<i64>(ratio(part, whole), 1);
}

/** Adds to `out` the part of a point's velocity, in the world, that comes from the catching up of a body or its ancestors. */
export function addCatchUpVelocity(out: Vector, body: Body | null, point: Vector, sign: i64): void {
  if (!body) return;
  const parent = body.parent;
  addCatchUpVelocity(out, parent, point, sign);
  if (body.policies.catchUpShare === 0) return;
  pointVelocity(velocity, body, point);
  if (parent) {
    pointVelocity(ofParent, parent, point);
    velocity.subtract(ofParent);
  }
  velocity.setScaled(velocity, sign * body.policies.catchUpShare);
  out.add(velocity);
}
