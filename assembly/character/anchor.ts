import { Body } from '../body/body';
import { Vector } from '../math/vector';
import { Character, CharacterFlag, Stance } from './character';

const offset = Vector.scratch();

/** Derives the world position from the anchor. */
export function locate(character: Character): void {
  const carrier = character.carrier;
  if (carrier) carrier.pose.toOuter(character.position, character.anchor);
  else character.position.copy(character.anchor);
}

/** The centre of the capsule, in the world. */
export function getCenter(out: Vector, character: Character): void {
  out.set(0, 0, character.halfHeight);
  character.basis.rotate(out, out);
  out.add(character.position);
}

/** Derives the anchor from the world position. This rounds, so it is for hand-overs only. */
export function reanchor(character: Character): void {
  const carrier = character.isGrounded ? character.ground : character.frame;
  character.carrier = carrier;
  if (carrier) carrier.pose.toInner(character.anchor, character.position);
  else character.anchor.copy(character.position);
  locate(character);
}

export function forgetBerth(character: Character): void {
  character.flags &= ~CharacterFlag.LeftBerth;
  character.berth.clear();
}

/** Moves the character by an offset in its own axes. */
export function displace(character: Character, by: Vector): void {
  if (by.isZero()) return;
  const carrier = character.carrier;
  const frame = character.frame;
  offset.copy(by);
  if (carrier !== frame) {
    if (frame) frame.pose.rotate(offset, offset);
    if (carrier) carrier.pose.unrotate(offset, offset);
  }
  character.anchor.add(offset);
  locate(character);
}

/** `normal` is in the character's axes. */
export function setGround(character: Character, stance: Stance, body: Body | null, normal: Vector): void {
  const frame = character.frame;
  const stored = character.groundNormal;
  character.stance = stance === Stance.Ground && normal.z < character.walkableZ ? Stance.Perched : stance;
  character.ground = body;
  character.groundId = body ? body.id : 0;
  if (body) character.landmark = body;
  stored.copy(normal);
  if (!body) {
    stored.clear();
  } else if (body !== frame) {
    if (frame) frame.pose.rotate(stored, stored);
    body.pose.unrotate(stored, stored);
  }
  if ((character.isGrounded ? body : frame) !== character.carrier) reanchor(character);
}

/** In the character's axes. */
export function getGroundNormal(out: Vector, character: Character): void {
  const ground = character.ground;
  const frame = character.frame;
  out.copy(character.groundNormal);
  if (!ground || ground === frame) return;
  ground.pose.rotate(out, out);
  if (frame) frame.pose.unrotate(out, out);
}
