import { perTick } from '../../body/clock';
import { scale } from '../../math/fixed';
import { UNLIMITED } from '../../math/limits';
import { Vector } from '../../math/vector';
import { clipSteeringOnSlope } from '../move/clip-velocity';
import { Character, CharacterFlag, Stance } from '../state/character';
import { setLockedPart } from '../state/locked-axis';
import { Mode } from '../state/mode';
import { withTraction } from '../state/traction';

// Steering is the part of a velocity that input controls.

const wish = Vector.scratch();

/** What full input asks for in a mode other than `walk`. */
export function speedInMode(character: Character): i64 {
  if (character.mode === Mode.Swim) return character.rare.swimSpeed;
  if (character.mode === Mode.Climb) return character.rare.climbSpeed;
  return character.mode === Mode.Fly ? character.rare.flySpeed : 0;
}

/** The velocity that the input asks for, in the character's axes. */
export function getWishVelocity(out: Vector, character: Character): void {
  let speed = character.walkSpeed;
  if (character.has(CharacterFlag.Crouching)) speed = character.crouchSpeed;
  if (character.mode !== Mode.Walk) speed = speedInMode(character);
  if (character.has(CharacterFlag.Locked | CharacterFlag.Dead)) speed = 0;
  out.set(scale(speed, character.moveX), scale(speed, character.moveY), 0);
  if (character.isInPlane) setLockedPart(out, character, 0);
}

/** Turns the input into steering: as fast as its acceleration on the ground, or its air control, allows. */
export function steer(character: Character): void {
  const steering = character.steering;
  const rate = character.isGrounded ? withTraction(character, character.acceleration) : character.airControl;
  if (rate === UNLIMITED || character.has(CharacterFlag.Locked)) {
    getWishVelocity(steering, character);
  } else if (rate > 0) {
    getWishVelocity(wish, character);
    wish.subtract(steering);
    wish.limitLength(perTick(rate));
    steering.add(wish);
  }
  if (character.stance === Stance.Steep) clipSteeringOnSlope(character);
}
