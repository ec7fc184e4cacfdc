import { areRecordsEqual, copyRecord } from '../base/storage';
import { findById, placeOf } from '../base/table';
import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { poseOrIdentity } from '../character/state/character';
import {
  freeJoint,
  isValidJointSettings,
  JointEnd,
  JointKind,
  JointSettings,
  JointState,
  joints,
  MAX_JOINT_LENGTH,
  MAX_JOINTS,
  newJoint,
} from '../dynamics/joint';
import { dynamics, propOf } from '../dynamics/prop';
import { METRE, ONE } from '../math/fixed';
import { MAX_COORDINATE, MAX_SPIN, UNLIMITED } from '../math/limits';
import { Vector } from '../math/vector';
import { makeRoomForStep } from '../step/capacity';
import { wakeBody } from '../step/prop-edits';
import { checkNewId } from '../world/registry';
import { Status } from '../world/status';
import { CommandKind, JointCommand } from './protocol';

/** A hundredth of a hertz. */
const MIN_SPRING_FREQUENCY: i64 = METRE / 100;

const axis = Vector.scratch();
const spoke = Vector.scratch();
const offset = Vector.scratch();
const settings = changetype<JointSettings>(memory.data(offsetof<JointSettings>(), 8));

/** Copies a command's settings to `settings`. A spring that is not there has no damping. */
function takeSettings(command: JointCommand): void {
  copyRecord<JointSettings>(settings, command.settings);
  if (settings.springFrequency === 0) settings.springDamping = 0;
}

function anchorOf(given: Vector, body: Body | null): Vector {
  return body && given.x === UNLIMITED ? body.pose.origin : given;
}

function areSettingsInRange(kind: i64): bool {
  return (
    isValidJointSettings(settings, kind) &&
    (kind !== JointKind.Hinge || abs(settings.motorSpeed) <= MAX_SPIN * METRE) &&
    (settings.springFrequency === 0 || settings.springFrequency >= MIN_SPRING_FREQUENCY)
  );
}

function isTooFar(anchor: Vector, body: Body | null): bool {
  if (!body || !body.prop) return false;
  offset.setDifference(anchor, body.center);
  return offset.length() > MAX_JOINT_LENGTH;
}

function setEnd(end: JointEnd, body: Body | null, anchor: Vector): void {
  const pose = poseOrIdentity(body);
  pose.toInner(end.anchor, anchor);
  pose.unrotate(end.axis, axis);
  pose.unrotate(end.spoke, spoke);
}

function wakeBodies(joint: JointState): void {
  wakeBody(joint.bodyId);
  wakeBody(joint.toId);
}

export function addJoint(command: JointCommand): Status {
  const body = bodies.find(command.bodyId);
  const to = bodies.find(command.toId);
  if (!body || (command.toId && !to)) return Status.NoSuchObject;
  const isRope = command.jointKind === JointKind.Rope;
  const anchor = anchorOf(command.vector, body);
  const toAnchor = isRope ? anchorOf(command.toAnchor, to) : anchor;
  if (!anchor.isWithin(MAX_COORDINATE) || !toAnchor.isWithin(MAX_COORDINATE)) return Status.Malformed;
  takeSettings(command);
  if (isRope && settings.upperLimit === UNLIMITED) {
    offset.setDifference(anchor, toAnchor);
    settings.upperLimit = offset.length();
    if (settings.upperLimit > MAX_JOINT_LENGTH) return Status.AnchorTooFar;
  }
  if (!areSettingsInRange(command.jointKind) || !command.axis.isWithin(ONE)) return Status.Malformed;
  if (axis.setDirection(command.axis) === 0) return Status.Malformed;
  if (body === to || !(propOf(body) || propOf(to))) return Status.JointWithoutProp;
  if (body.isOnProp || (to && to.isOnProp)) return Status.JointOnChild;
  if (isTooFar(anchor, body) || isTooFar(toAnchor, to)) return Status.AnchorTooFar;
  if (joints.count >= MAX_JOINTS) return Status.TooManyJoints;
  const status = checkNewId(command.id, findById(joints, command.id) !== null, dynamics.highestJointId);
  if (status !== Status.Ok) return status;

  const joint = newJoint();
  copyRecord<JointSettings>(joint, settings);
  joint.id = command.id ? command.id : dynamics.highestJointId + 1;
  dynamics.highestJointId = max(dynamics.highestJointId, joint.id);
  joint.kind = command.jointKind;
  joint.bodyId = command.bodyId;
  joint.toId = command.toId;
  if (abs(axis.x) > ONE >> 1) spoke.set(axis.y, -axis.x, 0);
  else spoke.set(0, axis.z, -axis.y);
  spoke.setDirection(spoke);
  setEnd(joint.endAt(0), body, anchor);
  setEnd(joint.endAt(1), to, toAnchor);
  joints.insert(placeOf(joints, joint.id), joint);
  wakeBodies(joint);
  makeRoomForStep();
  return Status.Ok;
}

/** Configures or removes one. Only the first has more than a header. */
export function applyToJoint(command: JointCommand): Status {
  const joint = findById(joints, command.id);
  if (!joint) return Status.NoSuchObject;
  if (command.kind === CommandKind.RemoveJoint) {
    wakeBodies(joint);
    freeJoint(joint);
    return Status.Ok;
  }
  takeSettings(command);
  if (settings.id !== joint.id || !areSettingsInRange(joint.kind)) return Status.Malformed;
  if (areRecordsEqual<JointSettings>(joint, settings)) return Status.Ok;
  copyRecord<JointSettings>(joint, settings);
  wakeBodies(joint);
  return Status.Ok;
}
