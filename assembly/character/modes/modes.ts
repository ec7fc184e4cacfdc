import { perTick, setPerTick } from '../../body/clock';
import { scale } from '../../math/fixed';
import { UNLIMITED } from '../../math/limits';
import { Vector } from '../../math/vector';
import { getGroundNormal } from '../state/position';
import { Character, CharacterFlag, Stance } from '../state/character';
import { travelConfined } from '../move/constrained-move';
import { takeOff } from '../state/landing';
import { applyGravity } from './jump';
import { fadeKnockback } from './knockback';
import { isPressedOn } from '../state/gravity';
import { support } from '../move/mover';

const move = Vector.scratch();
const wish = Vector.scratch();
const downhill = Vector.scratch();

/** The velocity that the input asks for, in the character's axes. */
export function getWish(out: Vector, character: Character): void {
  let speed = character.walkSpeed;
  if (character.has(CharacterFlag.Crouching)) speed = character.crouchSpeed;
  if (character.has(CharacterFlag.Locked | CharacterFlag.Dead)) speed = 0;
  out.set(scale(speed, character.moveX), scale(speed, character.moveY), 0);
}

/** Turns the input into steering: as fast as its acceleration on the ground, or its air control, allows. */
export function takeInput(character: Character): void {
  const steering = character.steering;
  const rate = character.isGrounded ? character.acceleration : character.airControl;
  if (rate === UNLIMITED || character.has(CharacterFlag.Locked)) {
    getWish(steering, character);
  } else if (rate > 0) {
    getWish(wish, character);
    wish.subtract(steering);
    wish.limitLength(perTick(rate));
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
export function isAtRest(character: Character): bool {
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
  travelConfined(character, move);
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
  travelConfined(character, move);
}
