import { perTick, setPerTick } from '../body/clock';
import { scale } from '../math/fixed';
import { Vector } from '../math/vector';
import { getGroundNormal } from './anchor';
import { Character, Stance } from './character';
import { takeOff } from './ground';
import { applyGravity } from './jump';
import { fadeKnockback } from './knockback';
import { isPressedOn } from './relative';
import { support } from './support';
import { travel } from './travel';

const move = Vector.scratch();
const wish = Vector.scratch();
const downhill = Vector.scratch();

/** The velocity that the input asks for, in the character's axes. */
export function getWish(out: Vector, character: Character): void {
  out.set(scale(character.walkSpeed, character.moveX), scale(character.walkSpeed, character.moveY), 0);
}

/** Turns the input into steering: at once on the ground, and as air control allows in the air. */
export function takeInput(character: Character): void {
  const steering = character.steering;
  if (character.isGrounded) {
    getWish(steering, character);
    return;
  }
  if (character.airControl > 0) {
    getWish(wish, character);
    wish.subtract(steering);
    wish.limitLength(perTick(character.airControl));
    steering.add(wish);
  }
  if (character.stance !== Stance.Steep) return;
  // Pressing into a steep face must not slow the slide down it.
  getGroundNormal(downhill, character);
  downhill.z = 0;
  downhill.setDirection(downhill);
  steering.advance(downhill, max<i64>(-steering.along(downhill), 0));
}

/** Whether it has nowhere to go, and stands on plain ground that has not shifted under it. */
function isAtRest(character: Character): bool {
  const isStill = character.steering.isZero() && character.inherited.isZero();
  return isStill && !character.isUnsure && character.stance === Stance.Ground;
}

/** False if gravity does not hold the character to its ground, which it has then left. */
function walk(character: Character): bool {
  // Without a frame, only a change of settings can stop gravity pressing, and that makes it unsure.
  if (isAtRest(character) && !character.frame) return true;
  support.stance = character.stance === Stance.Perched ? Stance.Ground : character.stance;
  support.body = character.ground;
  getGroundNormal(support, character);
  if (!isPressedOn(character, support)) {
    takeOff(character);
    return false;
  }
  if (isAtRest(character)) return true;
  move.setSum(character.steering, character.inherited);
  setPerTick(move, move);
  travel(character, move);
  if (character.isGrounded && !(character.inherited.isZero() && character.knock.isZero())) fadeKnockback(character);
  return true;
}

/** Moves the character by its own velocity, and finds its ground. */
export function moveOnItsOwn(character: Character): void {
  if (character.isGrounded && walk(character)) return;
  applyGravity(character);
  move.setSum(character.steering, character.fall);
  setPerTick(move, move);
  support.lose();
  travel(character, move);
}
