import { assertStage, Stage } from '../../base/debug';
import { clamp } from '../../math/fixed';
import { Character, CharacterFlag } from '../state/character';

// Jumps with no ground, once coyote time is over.

function hasAirJump(character: Character): bool {
  return character.has(CharacterFlag.HasRareState) && character.rare.airJumpsMade < character.rare.airJumps;
}

/** Uses one up, if any is left. */
export function takeAirJump(character: Character): bool {
  if (!hasAirJump(character)) return false;
  character.rare.airJumpsMade++;
  return true;
}

/**
 * Moves into `fall`, which a jump replaces, what the jump must end: as much of an inherited rise as gravity has undone,
 * or a knock downwards. It comes before the carry, in which the inherited velocity moves the character.
 */
export function prepareAirJump(character: Character): void {
  assertStage(Stage.Settle);
  if (character.pressLeft === 0 || character.isGrounded || character.coyoteLeft > 0 || !hasAirJump(character)) return;
  const rise = character.inheritedZ;
  const kept = rise > 0 ? clamp(rise + character.fallZ, 0, rise) : clamp(rise - character.knockZ, rise, 0);
  character.fallZ += rise - kept;
  character.inheritedZ = kept;
  character.knockZ = clamp(character.knockZ, 0, max<i64>(kept, 0));
}
