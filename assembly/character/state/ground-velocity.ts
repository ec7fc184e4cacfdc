import { assertStage, Stage } from '../../base/debug';
import { Body } from '../../body/body';
import { addCatchUpVelocity } from '../../body/catch-up';
import { setPerTick, tickRate } from '../../body/clock';
import { pointVelocity, poseAt } from '../../body/delta';
import { applyTransfer } from '../../body/transfer';
import { ONE } from '../../math/fixed';
import { UNLIMITED } from '../../math/limits';
import { UP, Vector, ZERO } from '../../math/vector';
import { fromAxesOf, toAxesOf } from './axes';
import { Character, CharacterFlag } from './character';
import { getGroundNormal } from './ground';
import { lockedPart, setLockedPart } from './locked-axis';

// Ground velocity: how much of its ground's motion reaches a rider. Loose ground, a conveyor and a floor that drops
// away all come down to a drift over the ground, which is swept as any other. Velocities and normals are in the
// character's axes.

/** A drift this short (0.25 µm) is the rounding of a motion straight into the rider. */
const NO_DRIFT: i64 = 4;

const belt = Vector.scratch();
const slip = Vector.scratch();
const point = Vector.scratch();
const normal = Vector.scratch();
const velocity = Vector.scratch();
const touched = Vector.scratch();
const ofFrame = Vector.scratch();

/** Where the lower cap, `offset` from the character's position, touches a surface. The inputs are in its axes. */
export function touchPoint(out: Vector, character: Character, offset: Vector, normal: Vector): void {
  out.setAdvanced(offset, normal, -character.radius);
  character.basis.rotate(out, out);
  out.add(character.position);
}

/** The velocity of a touched surface relative to the character's mount or frame, in the character's axes. */
export function surfaceVelocity(out: Vector, character: Character, body: Body, offset: Vector, normal: Vector): void {
  const carrier = character.airCarrier;
  out.clear();
  if (body === carrier) return;
  touchPoint(touched, character, offset, normal);
  pointVelocity(out, body, touched);
  if (!carrier) return;
  pointVelocity(ofFrame, carrier, touched);
  out.subtract(ofFrame);
  character.basis.unrotate(out, out);
}

/** Whether the body is loose, a conveyor or may drop away. A lift that contains its riders carries them whole. */
export function followsRule(character: Character, body: Body): bool {
  return body.hasCarryRule && !character.has(CharacterFlag.Contained);
}

function shareOf(character: Character, body: Body): i64 {
  return body === character.frame ? ONE : body.policies.carry;
}

/** The normal of the surface that a rider slips along. Rolling off the edge of ice must not fling it. */
function planeOf(character: Character, surfaceNormal: Vector): Vector {
  return character.has(CharacterFlag.OnEdge) ? UP : surfaceNormal;
}

/** A conveyor's velocity along the surface. */
export function beltVelocity(out: Vector, character: Character, body: Body, surfaceNormal: Vector): void {
  out.clear();
  if (!followsRule(character, body)) return;
  out.copy(body.policies.belt);
  fromAxesOf(body, out, character, ONE);
  out.flatten(planeOf(character, surfaceNormal));
}

/** The velocity, relative to its frame, that a touched surface gives a rider. On loose ground, `slip` is the rest. */
export function carriedVelocity(
  out: Vector,
  character: Character,
  body: Body,
  offset: Vector,
  surfaceNormal: Vector,
): void {
  surfaceVelocity(out, character, body, offset, surfaceNormal);
  if (followsRule(character, body)) applyCarryRule(out, character, body, surfaceNormal);
}

/** The same, less any catching up: what a rider may take away with it. */
export function lastingVelocity(
  out: Vector,
  character: Character,
  body: Body,
  offset: Vector,
  surfaceNormal: Vector,
): void {
  surfaceVelocity(out, character, body, offset, surfaceNormal);
  if (body !== character.airCarrier) {
    ofFrame.clear();
    addCatchUpVelocity(ofFrame, body, touched, 1);
    addCatchUpVelocity(ofFrame, character.airCarrier, touched, -1);
    character.basis.unrotate(ofFrame, ofFrame);
    out.subtract(ofFrame);
  }
  if (followsRule(character, body)) applyCarryRule(out, character, body, surfaceNormal);
}

function applyCarryRule(out: Vector, character: Character, body: Body, surfaceNormal: Vector): void {
  beltVelocity(belt, character, body, surfaceNormal);
  out.add(belt);
  slip.copy(out);
  slip.flatten(planeOf(character, surfaceNormal));
  slip.setScaled(slip, shareOf(character, body) - ONE);
  out.add(slip);
}

/** How fast an idle rider slides over its ground's surface. */
export function slipVelocity(out: Vector, character: Character, ground: Body): void {
  getGroundNormal(normal, character);
  slip.clear();
  carriedVelocity(velocity, character, ground, ZERO, normal);
  out.copy(slip);
  if (!character.isInPlane) return;
  setLockedPart(out, character, lockedPart(out, character) - lockedPart(velocity, character));
  const mount = character.mount;
  if (!mount) return;
  // That velocity is relative to the mount, and the plane is fixed in the frame.
  touchPoint(point, character, ZERO, normal);
  pointVelocity(velocity, mount, point);
  setLockedPart(out, character, lockedPart(out, character) - speedAcrossPlane(character, velocity, point));
}

/** The part along its locked axis of a velocity in the world, less that of its frame at a point. */
export function speedAcrossPlane(character: Character, inWorld: Vector, at: Vector): i64 {
  const frame = character.frame;
  ofFrame.clear();
  if (frame) pointVelocity(ofFrame, frame, at);
  ofFrame.setDifference(inWorld, ofFrame);
  character.basis.unrotate(ofFrame, ofFrame);
  return lockedPart(ofFrame, character);
}

/** Notes the last tick's ground velocity, to tell whether the ground drops away in this one. */
export function rememberCarriedVelocity(character: Character): void {
  assertStage(Stage.LookAhead);
  const ground = character.ground;
  if (!ground || !character.isGrounded || !followsRule(character, ground)) return;
  character.mayDetach = ground.policies.detachAcceleration !== UNLIMITED;
  getGroundNormal(normal, character);
  lastingVelocity(character.carried, character, ground, ZERO, normal);
}

/** Below its gravity, the rider would only land again in the same tick. */
function isLeftBehind(character: Character, ground: Body): bool {
  ground.pose.toOuter(point, character.anchor);
  point.subtract(character.position);
  character.basis.unrotate(point, point);
  getGroundNormal(normal, character);
  lastingVelocity(velocity, character, ground, point, normal);
  velocity.subtract(character.carried);
  return -velocity.along(normal) > max(ground.policies.detachAcceleration, character.gravity) / tickRate;
}

/** What a rider that is left behind flies on with. */
export function detachedVelocity(out: Vector, character: Character, ground: Body): void {
  out.copy(character.carried);
  applyTransfer(out, ground);
}

/** Sets `point` to where the rider ends the tick if its ground lets go of it at a moment. */
function letGoAt(character: Character, ground: Body, time: i64): void {
  const frame = character.frame;
  poseAt(ground, time).toOuter(point, character.anchor);
  if (!frame) return;
  poseAt(frame, time).toInner(point, point);
  frame.pose.toOuter(point, point);
}

/** Sets `drift` to a rider's way over its ground in this tick, in the ground's space, and decides `isDetached`. */
export function findSlip(drift: Vector, character: Character, ground: Body): void {
  drift.clear();
  if (!followsRule(character, ground)) return;
  character.isDetached = character.mayDetach && isLeftBehind(character, ground);
  // Being carried for a share of the tick keeps a loose rider on its circle, where a share of the chord would not.
  const share = character.isDetached ? 0 : shareOf(character, ground);
  if (share !== ONE) {
    letGoAt(character, ground, share);
    if (character.isDetached) {
      detachedVelocity(velocity, character, ground);
      setPerTick(velocity, velocity);
      character.basis.rotate(velocity, velocity);
      point.add(velocity);
    }
    ground.pose.toInner(drift, point);
    // Far from a body's origin, the way out of its space and back rounds to a creep. The same way cancels it.
    letGoAt(character, ground, ONE);
    ground.pose.toInner(point, point);
    drift.subtract(point);
  }
  if (character.isDetached) return;
  belt.setScaled(ground.policies.belt, share);
  setPerTick(belt, belt);
  drift.add(belt);
  normal.copy(UP);
  if (character.has(CharacterFlag.OnEdge)) toAxesOf(ground, normal, character, ONE);
  else normal.copy(character.groundNormal);
  drift.flatten(normal);
  if (drift.span() <= NO_DRIFT) drift.clear();
}
