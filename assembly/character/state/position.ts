import { Body } from '../../body/body';
import { ONE } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { fromAxesOf, toAxesOf } from './axes';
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
  const carrier = character.dueCarrier;
  character.carrier = carrier;
  if (carrier) carrier.pose.toInner(character.anchor, character.position);
  else character.anchor.copy(character.position);
  locate(character);
}

export function forgetBerth(character: Character): void {
  if (character.has(CharacterFlag.LeftBerth)) character.extras.berth.clear();
  character.mark(CharacterFlag.LeftBerth, false);
}

/** Moves the character by an offset in its own axes. */
export function displace(character: Character, by: Vector): void {
  if (by.isZero()) return;
  offset.copy(by);
  toAxesOf(character.carrier, offset, character, ONE);
  character.anchor.add(offset);
  locate(character);
}

/** Whether the ground's normal is straight up in both its axes and the character's, so that turning it changes nothing. */
function isUpInBoth(character: Character, ground: Body): bool {
  return !character.frame && character.groundNormal.isUp() && ground.pose.isLevel;
}

/** `normal` is in the character's axes. */
export function setGround(character: Character, stance: Stance, body: Body | null, normal: Vector): void {
  character.stance = stance === Stance.Ground && normal.z < character.walkableZ ? Stance.Perched : stance;
  character.ground = body;
  character.groundId = body ? body.id : 0;
  character.groundNormal.copy(body ? normal : ZERO);
  if (body) {
    character.landmark = body;
    if (!isUpInBoth(character, body)) toAxesOf(body, character.groundNormal, character, ONE);
  }
  const ended = character.isGrounded
    ? CharacterFlag.Rising | CharacterFlag.Dropping
    : CharacterFlag.Contained | CharacterFlag.Locked;
  character.mark(ended | CharacterFlag.OnEdge, false);
  if (character.dueCarrier !== character.carrier) reanchor(character);
}

/** In the character's axes. */
export function getGroundNormal(out: Vector, character: Character): void {
  out.copy(character.groundNormal);
  const ground = character.ground;
  if (ground && !isUpInBoth(character, ground)) fromAxesOf(ground, out, character, ONE);
}
