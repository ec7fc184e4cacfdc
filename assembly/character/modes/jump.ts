import { perTick } from '../../body/clock';
import { scale } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Character, CharacterFlag } from '../state/character';
import { takeOff } from '../state/landing';
import { MAX_FLING, skyward } from '../state/gravity';

// The arc of a jump. When one may start is decided in `leniency.ts`.

/** From the air, it keeps what it inherited when it lost its ground, and gains no more. */
export function jump(character: Character): void {
  takeOff(character);
  character.fall.set(0, 0, character.jumpSpeed);
  character.mark(CharacterFlag.Rising, true);
}

/** Works once for each jump, and only on the character's own rise. */
export function cutJump(character: Character): void {
  if (character.has(CharacterFlag.Rising) && character.fallZ > 0)
    character.fallZ = scale(character.fallZ, character.jumpCut);
  character.mark(CharacterFlag.Rising, false);
}

/** The speed that this tick's gravity adds against `sky`. */
export function gravityGain(character: Character, sky: Vector): i64 {
  // It stops speeding up at the limit, and its own fall is slowed to it. An inherited fall is left alone.
  const ownRoom = character.maxFallSpeed + character.fall.along(sky);
  const inheritedRise = character.inherited.along(sky);
  const room = inheritedRise > 0 ? ownRoom + inheritedRise : min(ownRoom, max<i64>(ownRoom + inheritedRise, 0));
  return min(perTick(character.gravity), room);
}

export function applyGravity(character: Character): void {
  const sky = skyward(character);
  character.fall.advance(sky, -gravityGain(character, sky));
  character.fall.limitLength(MAX_FLING);
}
