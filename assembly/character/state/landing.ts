import { Body } from '../../body/body';
import { applyTransfer } from '../../body/transfer';
import { clamp } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { Character, CharacterFlag, Stance } from './character';
import { getGroundNormal, setGround } from './ground';
import { carriedVelocity, lastingVelocity } from './ground-velocity';
import { addFloorImpact } from './impacts';
import { LEAST_RISE, MAX_CHARACTER_SPEED } from './tolerances';

// A platform's motion reaches a rider exactly once: as carry from `land` on, as velocity from `takeOff` on.

const normal = Vector.scratch();
const surface = Vector.scratch();

/** Drops the ground and takes nothing from it. */
export function clearGround(character: Character): void {
  setGround(character, Stance.Air, null, ZERO);
}

/** Leaves the ground with the share of its velocity that its transfer rule gives. */
export function takeOff(character: Character): void {
  const ground = character.ground;
  if (character.isOnHead) {
    character.inherited.add(character.rare.bearerVelocity);
    character.inherited.limitLength(MAX_CHARACTER_SPEED);
  }
  if (ground && character.isGrounded) {
    getGroundNormal(normal, character);
    lastingVelocity(surface, character, ground, ZERO, normal);
    applyTransfer(surface, ground);
    character.inherited.add(surface);
    character.inherited.limitLength(MAX_CHARACTER_SPEED);
  }
  clearGround(character);
}

/** The velocity of a character in the air, relative to a surface that it touches `offset` from its position. */
function approachVelocity(out: Vector, character: Character, body: Body, offset: Vector, surfaceNormal: Vector): void {
  carriedVelocity(surface, character, body, offset, surfaceNormal);
  out.setSum(character.steering, character.fall);
  out.add(character.inherited);
  out.subtract(surface);
}

const approach = Vector.scratch();

/** Whether the character is on its way up past a surface, and so must not land on it. */
export function isRisingPast(character: Character, body: Body, offset: Vector, surfaceNormal: Vector): bool {
  if (character.isGrounded) return false;
  approachVelocity(approach, character, body, offset, surfaceNormal);
  return approach.z > LEAST_RISE;
}

export function restoreAirJumps(character: Character): void {
  if (!character.has(CharacterFlag.HasRareState)) return;
  character.rare.airJumpsMade = 0;
  character.noteRareChange();
}

/** Ends a flight's velocity. The caller sets the ground. */
export function land(character: Character, body: Body, offset: Vector, surfaceNormal: Vector): void {
  approachVelocity(approach, character, body, offset, surfaceNormal);
  character.landingSpeed = max<i64>(-approach.along(surfaceNormal), 0);
  character.fall.clear();
  restoreAirJumps(character);
  if (body.policies.bounces) addFloorImpact(character, body, offset, surfaceNormal, character.landingSpeed);
  // A knock goes on along the ground, as far as walls and the ground's own motion have left any of it.
  const knock = character.knock;
  knock.z = 0;
  const knockSpeed = normal.setDirection(knock);
  approach.setDifference(character.inherited, surface);
  knock.setAdvanced(ZERO, normal, clamp(approach.along(normal), 0, knockSpeed));
  character.inherited.copy(knock);
}
