import { areWordsEqual } from '../base/storage';
import { clamp, METRE, ONE, ratio, scale } from '../math/fixed';
import { MAX_COUNTDOWN, MAX_SPEED } from '../math/limits';
import { Quaternion } from '../math/quaternion';
import { toTurn } from '../math/trigonometry';
import { Vector } from '../math/vector';
import { Body } from './body';
import { perTick, tickRate } from './clock';
import { pointVelocity } from './delta';
import { DEFAULT_POLICIES, PolicyState } from './policies';

// A driven body that was held is behind the game's targets, which have gone on. It rejoins them at twice their pace, and
// not in one tick. Its base pose is the target that it is going to. All is in the parent's space.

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

function isAtBase(body: Body, center: Vector, rotation: Quaternion): bool {
  return body.base.equals(center) && body.baseRotation.equals(rotation);
}

/** Takes the target as the last one. Sets `step`, and returns half the turn, that it made in each tick since the one before. */
function followTarget(body: Body): i64 {
  const state = body.policies;
  const ticks = <i64>state.targetAge + 1;
  const halfTurn = measureWayFrom(body, state.lastTarget, state.lastTargetRotation) / ticks;
  step.set(step.x / ticks, step.y / ticks, step.z / ticks);
  state.targetStep = max(max(state.targetStep, LEAST_STEP), step.length());
  state.targetTurn = max(max(state.targetTurn, LEAST_TURN), halfTurn);
  state.lastTarget.copy(body.base);
  state.lastTargetRotation.copy(body.baseRotation);
  state.targetAge = 0;
  return halfTurn;
}

export function endCatchUp(body: Body): void {
  const state = body.policies;
  if (state.targetStep === 0) return;
  const start = offsetof<PolicyState>('lastTargetX');
  memory.fill(changetype<usize>(state) + start, 0, offsetof<PolicyState>() - start);
  notePolicies(body);
}

/** For a driven body that has been put back where the tick began. */
export function loseTarget(body: Body): void {
  const state = body.policies;
  state.catchUpShare = 0;
  if (state.targetStep === 0 && !isAtBase(body, body.ownCenter, body.ownRotation)) {
    state.lastTarget.copy(body.ownCenter);
    state.lastTargetRotation.copy(body.ownRotation);
    followTarget(body);
    body.hasPolicies = 1;
  }
  body.base.copy(body.ownCenter);
  body.baseRotation.copy(body.ownRotation);
}

/** For a driven body that may be behind: writes the pose that it goes to in this tick. */
export function catchUp(center: Vector, rotation: Quaternion, body: Body): void {
  const state = body.policies;
  state.catchUpShare = 0;
  center.copy(body.ownCenter);
  rotation.copy(body.ownRotation);
  const isStaying = isAtBase(body, center, rotation);
  // After a second with no target, the next one starts a new move.
  if (isStaying && (state.targetAge >= tickRate || isAtBase(body, state.lastTarget, state.lastTargetRotation)))
    endCatchUp(body);
  const isNew = !isStaying && !isAtBase(body, state.lastTarget, state.lastTargetRotation);
  if (!isNew && state.targetStep !== 0) state.targetAge = min(state.targetAge + 1, MAX_COUNTDOWN);
  if (isStaying) return;
  const lastTurn = isNew ? followTarget(body) : 0;
  const lastStep = isNew ? step.length() : 0;
  const halfTurn = measureWayFrom(body, center, rotation);
  const length = step.length();
  // Shares of the way: what the targets cover in a tick at their fastest, what it covers now, and what they have just covered.
  const pace = min(shareOf(state.targetStep, length), shareOf(state.targetTurn, halfTurn));
  const share = clamp(shareOf(perTick(MAX_SPEED), length), pace, 2 * pace);
  const isMostlyTurning = scale(body.radius, halfTurn >> 1) > length;
  const lasting = isMostlyTurning ? shareOf(lastTurn, halfTurn) : shareOf(lastStep, length);
  state.catchUpShare = <i32>(ONE - shareOf(lasting, share));
  if (share === ONE) {
    center.copy(body.base);
    rotation.copy(body.baseRotation);
    if (pace === ONE) endCatchUp(body);
    return;
  }
  step.setScaled(step, share);
  center.add(step);
  if (halfTurn === 0) return;
  turn.setAbout(axis, toTurn(scale(halfTurn, share)));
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
