import { DEBUG } from '../base/debug';
import { List } from '../base/storage';
import { Body, MotionKind, SPIN_BITS } from '../body/body';
import { yawOf } from '../body/delta';
import { isDescendant, listFamily } from '../body/hierarchy';
import { startLift } from '../body/lift';
import {
  centerFor,
  continueFromPose,
  isScriptInRange,
  jumpToScript,
  placeInParent,
  prepareMotion,
} from '../body/motion';
import { LiftPhase } from '../body/policies';
import { encloseCharacters, noteOccupants } from '../character/modes/enclosure';
import { Character, CharacterFlag, characters } from '../character/state/character';
import { clearGround } from '../character/state/landing';
import { setLockedPart, takePlaneAlong } from '../character/state/locked-axis';
import { dismount } from '../character/state/mount';
import { forgetBerth, locate } from '../character/state/position';
import { reseat } from '../character/state/seat';
import { propOf, props } from '../dynamics/prop';
import { findPoseOnSupport, findRestingPose } from '../dynamics/sleep';
import { setQuotient } from '../dynamics/step';
import { METRE } from '../math/fixed';
import { MAX_CHILD_OFFSET, MAX_COORDINATE, MAX_SPEED, MAX_SPIN } from '../math/limits';
import { Quaternion } from '../math/quaternion';
import { UP, Vector } from '../math/vector';
import { isValidGivenRotation } from '../snapshot/validate';
import { disturbNear, findBystanders, noteEdit } from '../step/disturbance';
import { disturbProps, forgetSupport } from '../step/prop-edits';
import { forgetCharacterTree } from '../world/character-tree';
import { beginEdits, endEdits } from '../world/level';
import { readAngularVelocity } from '../world/readings';
import { repose } from '../world/registry';
import { EditKind } from '../world/state';
import { Status } from '../world/status';
import { setPropVelocity } from './prop-commands';
import { PoseCommand, VelocityCommand } from './protocol';
import { isInReach, isNoLongerThan } from './rates';

const center = Vector.scratch();
const rotation = Quaternion.scratch();
const angular = Vector.scratch();
// What a teleport's first half leaves for its second.
const turn = Quaternion.scratch();
let bystanders = characters;
let hadRooms = false;

/** Sets `out` to the command's rotation, or else to `otherwise`. False if the pose is out of range. */
export function readPose(out: Quaternion, command: PoseCommand, otherwise: Quaternion): bool {
  command.getRotation(out);
  if (!command.vector.isWithin(MAX_COORDINATE) || !isValidGivenRotation(out)) return false;
  if (command.hasRotation) out.normalize();
  else out.copy(otherwise);
  return true;
}

export function moveTo(body: Body, command: PoseCommand): Status {
  if (body.motion !== MotionKind.Driven) return Status.WrongMotion;
  if (!readPose(rotation, command, body.baseRotation)) return Status.Malformed;
  if (!isInReach(body, command.vector)) return Status.TooFast;
  body.baseRotation.copy(rotation);
  centerFor(body.base, body, command.vector, rotation);
  return Status.Ok;
}

function isGoing(body: Body | null): bool {
  return body !== null && body.isMarked;
}

/**
 * A character framed to one body and standing on another goes with whichever is teleported. If both are, in
 * either order, it goes with its frame, from where it was before either. One who is attached stays in its seat.
 */
function prepareRider(character: Character): void {
  const frame = character.frame;
  if (!frame || isGoing(frame) === isGoing(character.carrier) || character.isAttached) return;
  const berth = character.extras.berth;
  if (!character.has(CharacterFlag.LeftBerth)) {
    frame.pose.toInner(berth, character.position);
    if (character.isInPlane) setLockedPart(berth, character, character.rare.lockedCoordinate);
  }
  character.flags |= CharacterFlag.LeftBerth;
  if (!isGoing(frame)) return;
  dismount(character);
  clearGround(character);
  character.anchor.copy(berth);
  forgetBerth(character);
  character.flags |= CharacterFlag.Placed;
  character.mark(CharacterFlag.Reshaped, false);
}

/** The first half of setting a body's own pose outside a step. Returns the family that `finishTeleport` needs. */
function beginTeleport(body: Body): List<Body> {
  const family = listFamily(body);
  beginEdits(family);
  disturbNear(family);
  hadRooms = noteOccupants(family);
  for (let index = 0; index < family.count; index++) family.at(index).isMarked = true;
  const found = findBystanders(family);
  for (let index = 0; index < found.count; index++) prepareRider(found.at(index));
  bystanders = found;
  turn.copy(body.rotation);
  return family;
}

/** Takes the body's descendants, and all that they carry, along. */
function finishTeleport(family: List<Body>): void {
  const body = family.at(0);
  if (DEBUG) assert(body.isMarked, 'The teleport has not begun');
  for (let index = 0; index < family.count; index++) {
    placeInParent(family.at(index));
    repose(family.at(index));
  }
  turn.setChange(turn, body.rotation);
  for (let index = 0; index < bystanders.count; index++) {
    const character = bystanders.at(index);
    if (isGoing(character.frame) || isGoing(character.carrier)) forgetCharacterTree();
    if (character.isAttached && (isGoing(character.carrier) || isGoing(character.frame))) reseat(character);
    if (!isGoing(character.carrier)) continue;
    locate(character);
    takePlaneAlong(character);
    character.hasHistory = false;
    if (!character.frame && character.turnWithGround) character.facing += yawOf(turn, UP);
  }
  for (let index = 0; index < family.count; index++) family.at(index).isMarked = false;
  encloseCharacters(family, hadRooms);
  disturbNear(family);
}

/** Another parent or centre rounds the pose, and what the body carries must follow that. */
export function followRounding(body: Body): void {
  finishTeleport(beginTeleport(body));
}

/** The props that rest on a family that is about to be teleported take their poses there as their rest poses. */
function noteCargo(body: Body): void {
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    prop.isCargo = isDescendant(prop.body.support, body);
    if (prop.isCargo) findPoseOnSupport(prop.body.base, prop.body.baseRotation, prop.body);
  }
  disturbProps(listFamily(body), false);
}

/** Puts a body's own pose at `center` and `rotation`. */
function jump(body: Body): void {
  noteEdit(body, EditKind.Teleport);
  const family = beginTeleport(body);
  body.ownRotation.copy(rotation);
  body.ownCenter.copy(center);
  finishTeleport(family);
  continueFromPose(body);
  disturbProps(family, true);
  endEdits(family);
}

function bringCargo(): void {
  for (let index = 0; index < props.count; index++) {
    const body = props.at(index).body;
    if (!props.at(index).isCargo) continue;
    findRestingPose(center, rotation, body, changetype<Body>(body.support));
    jump(body);
  }
}

export function teleportBody(body: Body, command: PoseCommand): Status {
  if (!readPose(rotation, command, body.ownRotation)) return Status.Malformed;
  if (body.parent && !command.vector.isWithin(MAX_CHILD_OFFSET)) return Status.TooFarFromParent;
  const prop = propOf(body);
  noteCargo(body);
  if (prop) forgetSupport(prop);
  readAngularVelocity(angular, body);
  centerFor(center, body, command.vector, rotation);
  jump(body);
  // Its spin is kept in its own axes, and must not turn with it.
  if (prop) setPropVelocity(prop, prop.velocity, angular);
  bringCargo();
  return Status.Ok;
}

export function setBodyVelocity(body: Body, command: VelocityCommand): Status {
  if (!isNoLongerThan(command.vector, MAX_SPEED) || !isNoLongerThan(command.angular, MAX_SPIN << SPIN_BITS))
    return Status.Malformed;
  const prop = propOf(body);
  if (prop) {
    setQuotient(angular, command.angular, ((<i64>1) << SPIN_BITS) / METRE);
    setPropVelocity(prop, command.vector, angular);
    return Status.Ok;
  }
  if (body.motion !== MotionKind.Velocity) return Status.WrongMotion;
  // Setting the same velocity on every tick must not make the pose accumulate.
  if (body.linear.equals(command.vector) && body.angular.equals(command.angular)) return Status.Ok;
  body.linear.copy(command.vector);
  body.angular.copy(command.angular);
  prepareMotion(body);
  continueFromPose(body);
  return Status.Ok;
}

/** A lift that was teleported during its run may have its start out of range. It then waits where it is. */
function resetLift(lift: Body): void {
  const clock = lift.clock;
  lift.policies.liftPhase = LiftPhase.Waiting;
  lift.yieldLeft = 0;
  if (clock === 0) return;
  lift.clock = 0;
  if (!isScriptInRange(lift)) {
    continueFromPose(lift);
    return;
  }
  noteCargo(lift);
  noteEdit(lift, EditKind.Teleport);
  const family = beginTeleport(lift);
  jumpToScript(lift);
  finishTeleport(family);
  disturbProps(family, true);
  bringCargo();
}

export function applyToLift(body: Body, isStart: bool): Status {
  if (body.lift !== body) return Status.WrongMotion;
  if (isStart) startLift(body);
  else resetLift(body);
  return Status.Ok;
}
