import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { refreshTrees } from '../body/broadphase';
import { tickRate } from '../body/clock';
import { angularVelocity, pointVelocity } from '../body/delta';
import { Contact, ContactList } from '../character/collide/contact';
import { ContactQuery } from '../character/collide/contact-query';
import { collideCapsule } from '../character/collide/find-contacts';
import { getWishVelocity } from '../character/modes/steering';
import { Character, CharacterFlag, Stance } from '../character/state/character';
import { getGroundNormal } from '../character/state/ground';
import { beltVelocity, slipVelocity, speedAcrossPlane, touchPoint } from '../character/state/ground-velocity';
import { getHeadNormal } from '../character/state/head';
import { lockedAxisOf } from '../character/state/locked-axis';
import { getCarriedPoint } from '../character/state/mount';
import { getCenter } from '../character/state/position';
import { PLACEMENT_SNAP } from '../character/state/tolerances';
import { PropContact } from '../dynamics/contact';
import { getAngularVelocity, restingAxesOf } from '../dynamics/inertia';
import { Prop, propOf } from '../dynamics/prop';
import { dot, ratio } from '../math/fixed';
import { Quaternion } from '../math/quaternion';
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

const query = ContactQuery.create();
const normal = Vector.scratch();
const point = Vector.scratch();
const carried = Vector.scratch();
const extra = Vector.scratch();

function relativeVelocity(out: Vector, character: Character, push: Vector): void {
  out.setSum(character.steering, character.fall);
  if (character.isGrounded || !character.isOnHead) out.add(character.inherited);
  out.add(push);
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

/** That of the head that it stands on, less that of any ground under their tower. */
function headVelocity(out: Vector, character: Character): void {
  const frame = character.frame;
  out.setSum(character.rare.bearerVelocity, character.isGrounded ? ZERO : character.inherited);
  character.basis.rotate(out, out);
  if (character.isGrounded || !frame) return;
  pointVelocity(extra, frame, character.position);
  out.add(extra);
}

function groundVelocity(out: Vector, character: Character): void {
  const ground = character.ground;
  out.clear();
  if (character.isOnHead) headVelocity(out, character);
  if (!ground) return;
  getGroundNormal(normal, character);
  touchPoint(point, character, ZERO, normal);
  pointVelocity(extra, ground, point);
  out.add(extra);
  beltVelocity(extra, character, ground, normal);
  character.basis.rotate(extra, extra);
  out.add(extra);
}

function worldVelocity(out: Vector, character: Character): void {
  const carrier = character.airCarrier;
  carried.clear();
  getCarriedPoint(point, character);
  if (character.isGrounded || character.isOnHead) groundVelocity(carried, character);
  else if (carrier) pointVelocity(carried, carrier, point);
  relativeVelocity(out, character, character.extras.push);
  out.add(carried);
  if (!character.isInPlane || (character.isGrounded && !character.isOnHead)) return;
  // A mount or a head that goes across the plane does not take it along.
  character.basis.rotate(extra, lockedAxisOf(character));
  out.advance(extra, -speedAcrossPlane(character, out, character.position));
}

export function readRotation(out: Quaternion, character: Character): void {
  const frame = character.frame;
  out.setAbout(UP, <u32>(<i32>character.facing / 2));
  if (character.has(CharacterFlag.Tilted)) out.setProduct(character.extras.tilt, out);
  if (frame) out.setProduct(frame.rotation, out);
}

/** Sets `answer` to a rotation, or its first three parts to a vector, in the world's axes. */
export function readCharacter(answer: Quaternion, character: Character, reading: Reading): void {
  const out = answer.vector;
  const frame = character.frame;
  out.clear();
  switch (reading) {
    case Reading.Position:
      getCenter(out, character);
      break;
    case Reading.Rotation:
      readRotation(answer, character);
      break;
    case Reading.Velocity:
      worldVelocity(out, character);
      break;
    case Reading.RelativeVelocity:
      relativeVelocity(out, character, ZERO);
      break;
    case Reading.GroundNormal:
      // The capsule meets the edge of a step at any angle, but stands on it as on the level.
      if (character.stance === Stance.Perched) out.copy(UP);
      else if (character.isOnHead) getHeadNormal(out, character);
      else getGroundNormal(out, character);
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
      getWishVelocity(out, character);
      character.basis.rotate(out, out);
      break;
  }
}

function awakePropOf(body: Body): Prop | null {
  const prop = propOf(body);
  return prop && !prop.isAsleep ? prop : null;
}

/** Of its centre of mass. A prop that is awake has one of its own, and any other body has that of the last tick's move. */
export function readVelocity(out: Vector, body: Body): void {
  const prop = awakePropOf(body);
  if (prop) out.copy(prop.velocity);
  else pointVelocity(out, body, body.center);
}

export function readAngularVelocity(out: Vector, body: Body): void {
  const prop = awakePropOf(body);
  if (prop) getAngularVelocity(out, prop);
  else angularVelocity(out, body);
}

/** One of a contact's points in the world, or for an index below zero its normal. */
export function readPropContact(out: Vector, contact: PropContact, index: i32): void {
  const body = bodies.find(index < 0 ? contact.otherId : contact.propId);
  const prop = propOf(body);
  (index < 0 ? contact.normal : contact.pointAt(index).position).read(out);
  if (prop) restingAxesOf(prop).rotate(out, out);
  else if (body) body.pose.rotate(out, out);
  if (body && index >= 0) out.add(body.center);
}

export function readPointVelocity(out: Vector, body: Body, at: Vector): void {
  point.copy(at);
  pointVelocity(out, body, point);
}

/** What the character touches. Null if it is dead. */
export function readContacts(character: Character): ContactList | null {
  refreshTrees();
  if (!character.isAlive) return null;
  const limit = character.limit;
  query.begin(character);
  // A reported body shows how deep it truly is.
  query.isPinned = false;
  const contacts = collideCapsule(query, ZERO, PLACEMENT_SNAP);
  character.limit = limit;
  return contacts;
}

/** The point, or else the normal, of one of a character's contacts, in the world. */
export function readContact(out: Vector, character: Character, contact: Contact, isPoint: bool): void {
  if (isPoint) contact.getPoint(out);
  else out.copy(contact);
  character.basis.rotate(out, out);
  if (isPoint) out.add(character.position);
}
