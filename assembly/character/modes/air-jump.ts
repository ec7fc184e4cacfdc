import { assertStage, Stage } from '../../base/debug';
import { clamp } from '../../math/fixed';
import { Character, CharacterFlag } from '../state/character';
import { Mode } from '../state/mode';
import { JumpOption } from '../state/rare';
import { MAX_CHARACTER_SPEED } from '../state/tolerances';

// Jumps with no ground, once coyote time is over.

function isForced(character: Character): bool {
  return (character.rare.jumpOptions & JumpOption.Force) !== 0;
}

function hasAirJump(character: Character): bool {
  const rare = character.rare;
  return character.has(CharacterFlag.HasRareState) && (isForced(character) || rare.airJumpsMade < rare.airJumps);
}

/** Uses one up, if any is left. A jump that is forced needs none. */
export function takeAirJump(character: Character): bool {
  if (!hasAirJump(character)) return false;
  if (!isForced(character)) character.rare.airJumpsMade++;
  return true;
}

function foldKnock(character: Character): void {
  character.inherited.subtract(character.knock);
  character.inherited.limitLength(MAX_CHARACTER_SPEED);
  character.fall.add(character.knock);
  character.knock.clear();
}

/** As much of an inherited rise as gravity has left. */
export function riseLeftOf(character: Character, rise: i64): i64 {
  return clamp(rise + character.fallZ, 0, rise);
}

/**
 * Moves into `fall`, which a jump replaces, what the jump must end: as much of an inherited rise as gravity has undone,
 * a knock downwards, and any knock if the jump has a velocity. It comes before the carry, in which the inherited velocity
 * moves the character.
 */
export function prepareAirJump(character: Character): void {
  assertStage(Stage.Settle);
  if (character.pressLeft === 0 || character.isGrounded || character.mode !== Mode.Walk) return;
  const hasVelocity = (character.rare.jumpOptions & JumpOption.Velocity) !== 0;
  if (!(character.coyoteLeft > 0 ? hasVelocity : hasAirJump(character))) return;
  if (hasVelocity) foldKnock(character);
  const rise = character.inheritedZ;
  const kept = rise > 0 ? riseLeftOf(character, rise) : clamp(rise - character.knockZ, rise, 0);
  character.fallZ += rise - kept;
  character.fall.limitLength(MAX_CHARACTER_SPEED);
  character.inheritedZ = kept;
  character.knockZ = clamp(character.knockZ, 0, max<i64>(kept, 0));
}
