import { assertStage, DEBUG, Stage } from '../../base/debug';
import { bitOf } from '../../body/bodies';
import { Body } from '../../body/body';
import { isAlone, VICINITY } from '../../body/broadphase';
import { setPerTick } from '../../body/clock';
import { carriedBulge, worldYaw, yawOf } from '../../body/delta';
import { Bounds } from '../../collision/bounds';
import { ONE, scale } from '../../math/fixed';
import { UP, Vector, ZERO } from '../../math/vector';
import { addLockPlanes } from '../collide/contact-planes';
import { findBodiesNear } from '../collide/near-bodies';
import { PlaneSet } from '../collide/plane-solver';
import { clipInheritedVelocity } from '../move/clip-velocity';
import { fromAxesOf, toAxesOf } from '../state/axes';
import { Character, CharacterFlag, CrushOutcome, poseOrIdentity, Stance } from '../state/character';
import { isPressedOn } from '../state/gravity';
import { getGroundNormal, setGround } from '../state/ground';
import { detachedVelocity, findSlip, followsRule } from '../state/ground-velocity';
import { measureImpact } from '../state/impacts';
import { clearGround, isRisingPast, land } from '../state/landing';
import { slipBackToPlane } from '../state/locked-axis';
import { locate } from '../state/position';
import { notePush } from '../state/push-velocity';
import { getSeatAnchor } from '../state/seat';
import { MAX_CHARACTER_SPEED, PLACEMENT_SNAP, TOUCH } from '../state/tolerances';
import { sweep } from './sweep';

// Carry: what the platforms do to a character in a tick. A rider is stored in its platform's space, so plain carry is
// only `locate`. `planCarry` writes nothing that is saved, so it can run again after a body holds; the crushers that
// it finds add up over those runs. `commitCarry` makes the last plan come true.

const drift = Vector.scratch();
const end = Vector.scratch();
const push = Vector.scratch();
const flown = Vector.scratch();
const up = Vector.scratch();
const region = Bounds.scratch();
const pushes = PlaneSet.reserve();

/** Whether the capsule keeps its place and its tilt in the carrier's space, and so cannot run into it. */
function isRigidOn(carrier: Body, frame: Body | null): bool {
  if (frame) return frame === carrier || (!frame.isTurning && !carrier.isTurning);
  return !carrier.isTurning || carrier.pose.rowZ.equals(carrier.previous.rowZ);
}

/** Bounds all that the capsule sweeps if nothing pushes it. */
function boundWay(character: Character, carrier: Body | null): void {
  let margin = character.radius + TOUCH;
  poseOrIdentity(carrier).toOuter(end, character.displaced);
  region.setPoint(character.position);
  region.include(end);
  if (carrier && carrier.isTurning) margin += carriedBulge(carrier, character.anchor, drift.span(), ONE);
  else if (carrier) margin += carrier.stray;
  if (character.frame) margin += 2 * character.halfHeight;
  else region.highZ += 2 * character.halfHeight;
  region.grow(margin);
}

/** A capsule that touches a body stays within its own length of it, so what is far from one is far from both. */
function isOutOfReach(character: Character, ground: Body): bool {
  // After a change of shape, or a way out of something, it may not be touching.
  if (character.needsGroundCheck || character.isOnHead) return false;
  return 2 * (character.radius + character.halfHeight) + PLACEMENT_SNAP < VICINITY && isAlone(ground);
}

/** Sets `drift` to the way that a character with no ground goes in its carrier's space. */
function findAirDrift(character: Character): void {
  if (character.isAttached) {
    getSeatAnchor(drift, character);
    drift.subtract(character.anchor);
    return;
  }
  setPerTick(drift, character.inherited);
  if (character.carrier) toAxesOf(character.carrier, drift, character, ONE);
}

/**
 * Works out where the platforms, and its inherited velocity, take a character in this tick. True if it blocks a body,
 * which must then hold. In a forecast, every crush warning counts as having run.
 */
export function planCarry(character: Character, isForecast: bool): bool {
  assertStage(isForecast ? Stage.LookAhead : Stage.PlanCarry);
  const carrier = character.carrier;
  const frame = character.frame;
  character.dependencies = (carrier ? bitOf(carrier) : 0) | (frame ? bitOf(frame) : 0);
  if (DEBUG) character.hasPlan = !isForecast;
  character.pushCount = 0;
  character.impactCount = 0;
  character.hitCount = 0;
  character.isStalled = false;
  character.crushOutcome = CrushOutcome.None;
  drift.clear();
  if (!character.isGrounded) {
    findAirDrift(character);
  } else if (carrier && carrier.hasCarryRule && !character.has(CharacterFlag.Embedded)) {
    findSlip(drift, character, carrier);
  }
  if (character.isInPlane) {
    getGroundNormal(up, character);
    slipBackToPlane(drift, character, up);
  }
  character.isDisplaced = !drift.isZero();
  character.displaced.setSum(character.anchor, drift);
  character.isPushed = false;
  if (character.has(CharacterFlag.Embedded | CharacterFlag.Dead)) return false;

  const isRigid = carrier !== null && drift.isZero() && isRigidOn(carrier, frame);
  if (carrier && isRigid && character.isGrounded && isOutOfReach(character, carrier)) return false;
  const moves = character.isDisplaced || (carrier !== null && carrier.isMoving) || (frame !== null && frame.isTurning);
  boundWay(character, carrier);
  const nearby = findBodiesNear(character, region, moves, character.mask);
  for (let index = 0; index < nearby.count; index++) {
    const body = nearby.at(index);
    if (body === carrier ? isRigid : !moves && !body.isMoving) continue;
    return sweep(character, drift, isForecast);
  }
  return false;
}

function turnWithGround(character: Character, ground: Body): void {
  const frame = character.frame;
  let yaw: u32 = 0;
  if (!frame) {
    if (ground.isTurning) yaw = worldYaw(ground);
  } else if (frame !== ground) {
    character.basis.rotate(up, UP);
    yaw = yawOf(ground.turn, up) - yawOf(frame.turn, up);
  }
  if (yaw === 0) return;
  if (ground.hasCarryRule && character.isGrounded && followsRule(character, ground))
    yaw = <u32>scale(<i32>yaw, ground.policies.carry);
  character.groundYaw = <i32>yaw;
  character.facing += yaw;
}

/** A character in the air lands on a floor that has caught it, or loses the velocity that ran into a wall. */
function answerPushes(character: Character): void {
  pushes.count = 0;
  for (let index = 0; index < <i32>character.pushCount; index++) {
    const push = character.pushAt(index);
    const isFloor = push.z >= character.walkableZ && isPressedOn(character, push) && !character.isHeldAloft;
    if (isFloor && !isRisingPast(character, push.body, ZERO, push)) {
      land(character, push.body, ZERO, push);
      setGround(character, Stance.Ground, push.body, push);
      character.hasFlown = true;
      return;
    }
    pushes.add(push, 0, push.body);
  }
  if (character.isInPlane) addLockPlanes(pushes, character);
  clipInheritedVelocity(character, pushes, ZERO);
}

function detach(character: Character, ground: Body): void {
  character.isDetached = false;
  detachedVelocity(drift, character, ground);
  character.inherited.add(drift);
  character.inherited.limitLength(MAX_CHARACTER_SPEED);
  clearGround(character);
}

/** In the air, running into a wall is no push: only what takes it along faster than it flies counts. */
function noteFlightPush(character: Character): void {
  if (up.setDirection(push) === 0) return;
  setPerTick(drift, character.inherited);
  push.setAdvanced(ZERO, up, max<i64>(flown.along(up) - drift.along(up), 0));
  notePush(character, push);
}

function measurePushers(character: Character): void {
  const ground = character.isGrounded ? character.ground : null;
  for (let index = 0; index < <i32>character.impactCount; index++)
    measureImpact(character, character.impactAt(index), ground);
}

export function commitCarry(character: Character): void {
  assertStage(Stage.MoveCharacters);
  if (DEBUG) {
    assert(character.hasPlan, 'A carry is committed once, after it was planned');
    character.hasPlan = false;
  }
  const carrier = character.carrier;
  if (character.isPushed) {
    push.copy(character.pushed);
    fromAxesOf(carrier, push, character, ONE);
    flown.setDifference(character.displaced, character.anchor);
    fromAxesOf(carrier, flown, character, ONE);
  }
  if (character.isDisplaced) {
    character.anchor.copy(character.displaced);
    character.needsGroundCheck = true;
  }
  if (character.isDisplaced || (carrier && carrier.isMoving)) locate(character);
  // Only the plane of a locked axis moves one that is embedded, which makes no move of its own to check its ground by.
  if (character.isDisplaced && character.isGrounded && character.has(CharacterFlag.Embedded)) clearGround(character);
  character.mayDetach = false;
  character.sweepWork = 0;
  if (carrier && character.isDetached) detach(character, carrier);
  if (character.impactCount > 0) measurePushers(character);
  if (character.crushOutcome === CrushOutcome.Pinned) character.mark(CharacterFlag.Pinned, true);
  if (!character.isGrounded) {
    if (character.isStalled) character.inherited.clear();
    if (character.pushCount > 0) answerPushes(character);
    if (character.isPushed && !character.isGrounded) noteFlightPush(character);
    if (character.mount && character.turnWithGround) turnWithGround(character, changetype<Body>(character.mount));
  } else if (carrier) {
    if (character.isPushed) notePush(character, push);
    if (!isRigidOn(carrier, character.frame)) character.needsGroundCheck = true;
    if (character.turnWithGround) turnWithGround(character, carrier);
  }
}
