import { Body } from '../../body/body';
import { ONE } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { fromAxesOf, toAxesOf } from './axes';
import { Character, CharacterFlag, Stance } from './character';
import { leaveHead } from './head';
import { reanchor } from './position';
import { leavePushBehind } from './push-velocity';

// What a character stands on, or touches if it is too steep.

/** Whether the ground's normal is the same in its axes as in the character's, so that it need not be turned. */
function isSameInBoth(character: Character, ground: Body): bool {
  return !character.frame && ground.pose.isLevel && (character.groundNormal.isUp() || ground.pose.isIdentity);
}

/** `normal` is in the character's axes. */
export function setGround(character: Character, stance: Stance, body: Body | null, normal: Vector): void {
  if (character.has(CharacterFlag.Pushed) && character.ground !== body) leavePushBehind(character);
  if (character.isOnHead) leaveHead(character);
  character.stance = stance === Stance.Ground && normal.z < character.walkableZ ? Stance.Perched : stance;
  character.ground = body;
  character.groundId = body ? body.id : 0;
  character.groundNormal.copy(body ? normal : ZERO);
  if (body) {
    character.searchHint = body;
    if (!isSameInBoth(character, body)) toAxesOf(body, character.groundNormal, character, ONE);
  }
  const ended = character.isGrounded
    ? CharacterFlag.Rising | CharacterFlag.Dropping
    : CharacterFlag.Contained | CharacterFlag.Locked;
  character.mark(ended | CharacterFlag.OnEdge, false);
  if (character.expectedCarrier !== character.carrier) reanchor(character);
}

/** In the character's axes. */
export function getGroundNormal(out: Vector, character: Character): void {
  out.copy(character.groundNormal);
  const ground = character.ground;
  if (ground && !isSameInBoth(character, ground)) fromAxesOf(ground, out, character, ONE);
}
