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
  const speedToGain = character.maxFallSpeed + fall.along(sky);
  fall.advance(sky, -min(perTick(character.gravity), speedToGain));
  fall.limitLength(MAX_FLING);
}
