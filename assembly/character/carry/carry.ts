import { bitOf } from '../../body/bodies';
import { Body } from '../../body/body';
import { findBodies, isAlone, neighbours, VICINITY } from '../../body/broadphase';
import { setPerTick } from '../../body/clock';
import { carriedBulge, worldYaw, yawOf } from '../../body/delta';
import { Bounds } from '../../collision/bounds';
import { ONE, scale } from '../../math/fixed';
import { UP, Vector, ZERO } from '../../math/vector';
import { locate, setGround } from '../state/position';
import { toAxesOf } from '../state/axes';
import { Character, CharacterFlag, Fate, poseOrIdentity, Stance } from '../state/character';
import { clipInherited } from '../move/clip-velocity';
import { detachedVelocity, findSlip, followsRule } from '../state/ground-velocity';
import { dropGround, isRisingPast, land } from '../state/landing';
import { PlaneSet } from '../collide/plane-solver';
import { isPressedOn, MAX_FLING } from '../state/gravity';
import { sweep } from './sweep';
import { PLACEMENT_SNAP, TOUCH } from '../state/tolerances';

// The platforms' part of a tick. `planCarry` changes no state, so it can be run again after a body holds.

const drift = Vector.scratch();
const end = Vector.scratch();
const up = Vector.scratch();
const region = Bounds.scratch();
const pushes = PlaneSet.reserve();

/** Whether the capsule keeps its place and its tilt in the carrier's space, and so cannot run into it. */
function isRigidOn(carrier: Body, frame: Body | null): bool {
  if (frame) return frame === carrier || (!frame.isTurning && !carrier.isTurning);
  return !carrier.isTurning || carrier.pose.rowZ.equals(carrier.previous.rowZ);
}

/** Bounds all that the capsule sweeps if nothing pushes it. */
function boundCourse(character: Character, carrier: Body | null): void {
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
  if (character.isUnsure) return false;
  return 2 * (character.radius + character.halfHeight) + PLACEMENT_SNAP < VICINITY && isAlone(ground);
}

/** Works out where the platforms, and its inherited velocity, take a character in this tick. */
export function planCarry(character: Character): void {
  const carrier = character.carrier;
  const frame = character.frame;
  character.dependencies = (carrier ? bitOf(carrier) : 0) | (frame ? bitOf(frame) : 0);
  character.pushCount = 0;
  character.isStalled = false;
  character.fate = Fate.None;
  drift.clear();
  if (!character.isGrounded) {
    setPerTick(drift, character.inherited);
    if (frame) toAxesOf(frame, drift, character, ONE);
  } else if (carrier && carrier.hasCarryRule && !character.has(CharacterFlag.Embedded)) {
    findSlip(drift, character, carrier);
  }
  character.isDisplaced = !drift.isZero();
  character.displaced.setSum(character.anchor, drift);
  if (character.has(CharacterFlag.Embedded | CharacterFlag.Dead)) return;

  const isRigid = carrier !== null && drift.isZero() && isRigidOn(carrier, frame);
  if (carrier && isRigid && character.isGrounded && isOutOfReach(character, carrier)) return;
  const moves = character.isDisplaced || (carrier !== null && carrier.isMoving) || (frame !== null && frame.isTurning);
  boundCourse(character, carrier);
  findBodies(region, moves, character.landmark, character.mask);
  for (let index = 0; index < neighbours.count; index++) {
    const body = neighbours.at(index);
    if (body === carrier ? isRigid : !moves && !body.isMoving) continue;
    sweep(character, drift);
    return;
  }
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
  if (ground.hasCarryRule && followsRule(character, ground)) yaw = <u32>scale(<i32>yaw, ground.policies.carry);
  character.groundYaw = <i32>yaw;
  character.facing += yaw;
}

/** A character in the air lands on a floor that has caught it, or loses the velocity that ran into a wall. */
function answerPushes(character: Character): void {
  pushes.count = 0;
  for (let index = 0; index < <i32>character.pushCount; index++) {
    const push = character.pushAt(index);
    const isFloor = push.z >= character.walkableZ && isPressedOn(character, push);
    if (isFloor && !isRisingPast(character, push.body, ZERO, push)) {
      land(character, push.body, ZERO, push);
      setGround(character, Stance.Ground, push.body, push);
      return;
    }
    pushes.add(push, 0, push.body);
  }
  clipInherited(character, pushes, ZERO);
}

function detach(character: Character, ground: Body): void {
  character.isDetached = false;
  detachedVelocity(drift, character, ground);
  character.inherited.add(drift);
  character.inherited.limitLength(MAX_FLING);
  dropGround(character);
}

/** Makes the last plan come true. */
export function commitCarry(character: Character): void {
  const carrier = character.carrier;
  if (character.isDisplaced) {
    character.anchor.copy(character.displaced);
    character.isUnsure = true;
  }
  if (character.isDisplaced || (carrier && carrier.isMoving)) locate(character);
  character.mayDetach = false;
  if (carrier && character.isDetached) detach(character, carrier);
  if (character.fate === Fate.Pinned) character.mark(CharacterFlag.Pinned, true);
  if (!character.isGrounded) {
    if (character.isStalled) character.inherited.clear();
    if (character.pushCount > 0) answerPushes(character);
  } else if (carrier) {
    if (!isRigidOn(carrier, character.frame)) character.isUnsure = true;
    if (character.turnWithGround) turnWithGround(character, carrier);
  }
}
