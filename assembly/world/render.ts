import { Body } from '../body/body';
import { findSpin, setPose } from '../body/delta';
import { Character, CharacterFlag } from '../character/state/character';
import { snapToPlane } from '../character/state/locked-axis';
import { ONE, scale } from '../math/fixed';
import { Pose } from '../math/pose';
import { Quaternion } from '../math/quaternion';
import { StoredPose } from '../math/stored-pose';
import { toTurn } from '../math/trigonometry';
import { UP, Vector } from '../math/vector';

// Poses between the last tick, at an alpha of zero, and this one, at ONE. None of this is state. A body's come
// from its state alone, so they are right straight after a restore.

const pose = Pose.reserve();
const outer = Pose.reserve();
const center = Vector.scratch();
const rotation = Quaternion.scratch();
const tilt = Quaternion.scratch();
const offset = Vector.scratch();

/** Keeps the pose that a character begins a tick with. */
export function rememberPose(character: Character): void {
  if (character.wasNudgedFromRim) character.wasNudgedFromRim = false;
  else character.former.copy(character.position);
  character.formerStepLag = character.stepLag;
  character.groundYaw = 0;
  character.hasHistory = true;
  if (character.has(CharacterFlag.Tilted)) character.formerTilt.copy(character.extras.tilt);
}

/** Sets `rotation`. */
function turnBack(body: Body, alpha: i64): void {
  rotation.copy(body.rotation);
  if (alpha === ONE || body.turn.vector.isZero()) return;
  findSpin(body);
  rotation.setAbout(body.spinAxis, toTurn(scale(body.spinAngle, alpha - ONE)));
  rotation.setProduct(rotation, body.rotation);
}

/** Takes a point of the world as it was a tick ago into a body's space. */
function toFormerSpace(point: Vector, body: Body): void {
  turnBack(body, 0);
  offset.setDifference(body.center, body.travel);
  setPose(pose, body, offset, rotation);
  pose.toInner(point, point);
}

/** Sets `pose` and `rotation`. A child is glued to its parent as a rider is. */
function findPose(body: Body, alpha: i64): void {
  const parent = body.parent;
  if (parent) findPose(parent, alpha);
  center.setDifference(body.center, body.travel);
  if (parent) {
    outer.copyPose(pose);
    toFormerSpace(center, parent);
  }
  center.setBetween(center, body.ownCenter, alpha);
  if (parent) outer.toOuter(center, center);
  turnBack(body, alpha);
  setPose(pose, body, center, rotation);
}

export function renderBody(out: StoredPose, body: Body, alpha: i64): void {
  findPose(body, alpha);
  out.position.copy(pose.origin);
  out.rotation.copy(rotation);
}

/** Sets `rotation` to the character's axes. One tick's tilt is so small that a straight blend is as good as an arc. */
function findAxes(character: Character, alpha: i64): void {
  const frame = character.frame;
  if (frame) turnBack(frame, alpha);
  else rotation.setIdentity();
  if (!character.has(CharacterFlag.Tilted)) return;
  const present = character.extras.tilt;
  const former = character.hasHistory ? character.formerTilt : present;
  tilt.vector.setBetween(former.vector, present.vector, alpha);
  tilt.w = former.w + scale(present.w - former.w, alpha);
  tilt.normalize();
  rotation.setProduct(rotation, tilt);
}

/** The capsule's centre, less the height that steps have just given it. It moves straight in its carrier's space. */
export function renderCharacter(out: StoredPose, character: Character, alpha: i64): void {
  const carrier = character.carrier;
  const position = out.position;
  let height = character.halfHeight - character.stepLag;
  let facing = character.facing;
  position.copy(character.anchor);
  if (character.hasHistory) {
    position.copy(character.former);
    if (carrier) toFormerSpace(position, carrier);
    position.setBetween(position, character.anchor, alpha);
    height += scale(character.stepLag - character.formerStepLag, ONE - alpha);
    facing -= <u32>scale(character.groundYaw, ONE - alpha);
  }
  if (carrier) {
    findPose(carrier, alpha);
    pose.toOuter(position, position);
  }
  findAxes(character, alpha);
  pose.setRotation(rotation);
  offset.set(0, 0, height);
  pose.rotate(offset, offset);
  position.add(offset);
  snapToPlane(position, character);
  out.rotation.setAbout(UP, <u32>(<i32>facing / 2));
  out.rotation.setProduct(rotation, out.rotation);
}
