import { setPerTick } from '../../body/clock';
import { Vector } from '../../math/vector';
import { MoveIntent } from '../move/move-intent';
import { Character, Stance } from '../state/character';
import { isPressedOn } from '../state/gravity';
import { getGroundNormal } from '../state/ground';
import { fadeKnockback } from './knockback';

// The mode of a character on the ground: it moves by its steering and by what is left of any knockback.

const normal = Vector.scratch();

/** Whether it has nowhere to go, and stands on plain ground that has not shifted under it. */
export function isAtRest(character: Character): bool {
  const isStill = character.steering.isZero() && character.inherited.isZero();
  return isStill && !character.needsGroundCheck && character.stance === Stance.Ground;
}

/** Whether gravity still holds a grounded character to its ground. */
export function canWalk(character: Character): bool {
  // Without a frame, only a change of settings can stop gravity pressing, and that asks for a ground check.
  if (!character.frame && isAtRest(character)) return true;
  getGroundNormal(normal, character);
  return isPressedOn(character, normal);
}

export function proposeWalk(intent: MoveIntent, character: Character): void {
  intent.fall.copy(character.fall);
  intent.displacement.setSum(character.steering, character.inherited);
  setPerTick(intent.displacement, intent.displacement);
  intent.snapDistance = character.snapDistance;
  intent.mayStep = true;
}

export function finishWalk(character: Character): void {
  if (character.isGrounded && !(character.inherited.isZero() && character.knock.isZero())) fadeKnockback(character);
}
