import { perTick } from '../body/clock';
import { Character } from './character';
import { takeOff } from './ground';
import { MAX_FLING, skyward } from './relative';

// The arc of a jump. When one may start is decided in `leniency.ts`.

/** From the air, it keeps what it inherited when it lost its ground, and gains no more. */
export function jump(character: Character): void {
  takeOff(character);
  character.fall.set(0, 0, character.jumpSpeed);
}

export function applyGravity(character: Character): void {
  const sky = skyward(character);
  const fall = character.fall;
  // It stops speeding up at the limit, and its own fall is slowed to it. An inherited fall is left alone.
  const ownRoom = character.maxFallSpeed + fall.along(sky);
  const inheritedRise = character.inherited.along(sky);
  const room = inheritedRise > 0 ? ownRoom + inheritedRise : min(ownRoom, max<i64>(ownRoom + inheritedRise, 0));
  fall.advance(sky, -min(perTick(character.gravity), room));
  fall.limitLength(MAX_FLING);
}
