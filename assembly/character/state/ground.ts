import { Body } from '../../body/body';
import { ONE } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { fromAxesOf, toAxesOf } from './axes';
import { Character, CharacterFlag, Stance } from './character';
import { reanchor } from './position';

// What a character stands on, or touches if it is too steep.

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
    character.searchHint = body;
    if (!isUpInBoth(character, body)) toAxesOf(body, character.groundNormal, character, ONE);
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
  if (ground && !isUpInBoth(character, ground)) fromAxesOf(ground, out, character, ONE);
}
