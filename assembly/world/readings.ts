import { Body } from '../body/body';
import { refreshTrees } from '../body/broadphase';
import { tickRate } from '../body/clock';
import { angularVelocity, pointVelocity } from '../body/delta';
import { getCenter, getGroundNormal } from '../character/state/position';
import { Character, CharacterFlag, Limit } from '../character/state/character';
import { beltVelocity, slipVelocity } from '../character/state/ground-velocity';
import { getWish } from '../character/modes/modes';
import { touchPoint } from '../character/state/gravity';
import { contactAt, contactCount, enter, scan } from '../character/collide/find-contacts';
import { PLACEMENT_SNAP } from '../character/state/tolerances';
import { dot, ratio } from '../math/fixed';
import { Quaternion } from '../math/quaternion';
import { StoredPose } from '../math/stored-pose';
import { UP, Vector, ZERO } from '../math/vector';

// What the facade's getters ask. Nothing here changes state.

export enum Reading {
  Position,
  Rotation,
  Velocity,
  RelativeVelocity,
  GroundNormal,
  GroundVelocity,
  FrameVelocity,
  FrameAngularVelocity,
  Up,
  MoveVelocity,
}

/** A vector or a rotation, in the world's axes; or a whole pose. */
export const answerPose = changetype<StoredPose>(memory.data(offsetof<StoredPose>(), 8));
export const answer = changetype<Quaternion>(answerPose);

const normal = Vector.scratch();
const point = Vector.scratch();
const carried = Vector.scratch();
const extra = Vector.scratch();

function relativeVelocity(out: Vector, character: Character): void {
  out.setSum(character.steering, character.fall);
  out.add(character.inherited);
  getGroundNormal(normal, character);
  if (character.isGrounded && normal.z >= character.walkableZ)
    out.z = ratio(-dot(out.x, out.y, 0, normal.x, normal.y, 0), normal.z);
  const ground = character.ground;
  if (ground && character.isGrounded) {
    slipVelocity(extra, character, ground);
    out.add(extra);
  }
  character.basis.rotate(out, out);
}

function groundVelocity(out: Vector, character: Character): void {
  const ground = character.ground;
  out.clear();
  if (!ground) return;
  getGroundNormal(normal, character);
  touchPoint(point, character, ZERO, normal);
  pointVelocity(out, ground, point);
  beltVelocity(extra, character, ground, normal);
  character.basis.rotate(extra, extra);
  out.add(extra);
}

function worldVelocity(out: Vector, character: Character): void {
  const frame = character.frame;
  carried.clear();
  if (character.isGrounded) groundVelocity(carried, character);
  else if (frame) pointVelocity(carried, frame, character.position);
  relativeVelocity(out, character);
  out.add(carried);
}

export function readCharacter(character: Character, reading: Reading): void {
  const out = answer.vector;
  const frame = character.frame;
  out.clear();
  switch (reading) {
    case Reading.Position:
      getCenter(out, character);
      break;
    case Reading.Rotation:
      answer.setAbout(UP, <u32>(<i32>character.facing / 2));
      if (character.has(CharacterFlag.Tilted)) answer.setProduct(character.extras.tilt, answer);
      if (frame) answer.setProduct(frame.rotation, answer);
      break;
    case Reading.Velocity:
      worldVelocity(out, character);
      break;
    case Reading.RelativeVelocity:
      relativeVelocity(out, character);
      break;
    case Reading.GroundNormal:
      getGroundNormal(out, character);
      character.basis.rotate(out, out);
      break;
    case Reading.GroundVelocity:
      groundVelocity(out, character);
      break;
    case Reading.FrameVelocity:
      if (frame) out.setMultiple(frame.travel, tickRate);
      break;
    case Reading.FrameAngularVelocity:
      if (frame) angularVelocity(out, frame);
      break;
    case Reading.Up:
      character.basis.rotate(out, UP);
      break;
    case Reading.MoveVelocity:
      getWish(out, character);
      character.basis.rotate(out, out);
      break;
  }
}

/** The point is taken from `answer`. */
export function readPointVelocity(body: Body): void {
  point.copy(answer.vector);
  pointVelocity(answer.vector, body, point);
}

/** Lists what the character touches, and returns how many. */
export function readContacts(character: Character): i32 {
  refreshTrees();
  if (!character.isAlive) return 0;
  const flags = character.flags;
  // A reported body shows how deep it truly is.
  character.mark(CharacterFlag.Pinned, false);
  enter(character);
  scan(ZERO, PLACEMENT_SNAP);
  character.flags = flags;
  character.limit = Limit.None;
  return contactCount;
}

/** Puts the point, or the normal, of a contact that `readContacts` listed in `answer`. Returns the contact. */
export function readContact(character: Character, index: i32, isPoint: bool): usize {
  const contact = contactAt(index);
  const out = answer.vector;
  if (isPoint) contact.getPoint(out);
  else out.copy(contact);
  character.basis.rotate(out, out);
  if (isPoint) out.add(character.position);
  return changetype<usize>(contact);
}
