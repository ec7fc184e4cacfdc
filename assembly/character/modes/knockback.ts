import { assertStage, Stage } from '../../base/debug';
import { perTick } from '../../body/clock';
import { pointVelocity } from '../../body/delta';
import { clamp } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { Character, CharacterFlag } from '../state/character';
import { getGroundNormal } from '../state/ground';
import { carriedVelocity } from '../state/ground-velocity';
import { clearGround, takeOff } from '../state/landing';
import { Mode } from '../state/mode';
import { forgetPush } from '../state/push-velocity';
import { LEAST_RISE, MAX_CHARACTER_SPEED } from '../state/tolerances';
import { withTraction } from '../state/traction';
import { closeCoyoteWindow, shortenCoyoteWindow } from './coyote-time';
import { getWishVelocity } from './steering';

// Velocity that the game gives a character. It lasts through a flight, and fades on the ground.

const own = Vector.scratch();
const normal = Vector.scratch();
const carried = Vector.scratch();
const heading = Vector.scratch();

/** Changes `velocity`, which is in its axes. */
export function knock(character: Character, velocity: Vector): void {
  if (character.isGrounded) velocity.z = 0;
  character.inherited.add(velocity);
  character.inherited.limitLength(MAX_CHARACTER_SPEED);
  character.knock.add(velocity);
  character.knock.limitLength(MAX_CHARACTER_SPEED);
}

export function liftsOff(character: Character, velocity: Vector): bool {
  // On a head in the air, its inherited velocity is its bearer's, and has no room for a knock.
  if (!character.isGrounded) return character.isOnHead;
  return velocity.z > LEAST_RISE && !character.has(CharacterFlag.Contained);
}

/** Knocks a rider with a velocity relative to its ground, which goes on with `onward`. Both are in its axes. */
export function launch(character: Character, velocity: Vector, onward: Vector): void {
  if (liftsOff(character, velocity)) {
    clearGround(character);
    closeCoyoteWindow(character);
    character.inherited.add(onward);
  }
  knock(character, velocity);
}

/** `velocity` is in the world's axes. */
export function addVelocity(character: Character, velocity: Vector): void {
  character.basis.unrotate(own, velocity);
  if (liftsOff(character, own)) {
    takeOff(character);
    shortenCoyoteWindow(character);
  }
  knock(character, own);
}

/** On the ground, all of the inherited velocity is a knock. */
export function fadeKnockback(character: Character): void {
  const inherited = character.inherited;
  inherited.limitLength(
    max<i64>(inherited.length() - perTick(withTraction(character, character.knockbackFriction)), 0),
  );
  character.knock.copy(inherited);
}

export function clearVelocity(character: Character): void {
  character.steering.clear();
  character.fall.clear();
  character.inherited.clear();
  character.knock.clear();
  character.mark(CharacterFlag.VelocityGiven, false);
  if (character.has(CharacterFlag.Pushed)) forgetPush(character);
}

/** `velocity` is relative to the world. One that `isSteerable` becomes the character's own, and otherwise a knock. */
export function setVelocity(character: Character, velocity: Vector, isSteerable: bool = false): void {
  const frame = character.airCarrier;
  const ground = character.ground;
  clearVelocity(character);
  own.copy(velocity);
  if (frame) {
    pointVelocity(carried, frame, character.position);
    own.subtract(carried);
    character.basis.unrotate(own, own);
  }
  carried.clear();
  if (ground && character.isGrounded) {
    getGroundNormal(normal, character);
    carriedVelocity(carried, character, ground, ZERO, normal);
  }
  if (character.isOnHead && character.isGrounded) carried.add(character.rare.bearerVelocity);
  own.subtract(carried);
  character.mark(CharacterFlag.VelocityGiven, !isSteerable);
  if (liftsOff(character, own)) {
    clearGround(character);
    shortenCoyoteWindow(character);
    character.inherited.copy(carried);
  }
  giveVelocity(character, isSteerable);
}

/** Clears all but the motion of the ground that it has left. On ground or a mount, it is carried instead. */
export function stopOverGround(character: Character): void {
  carried.setDifference(character.inherited, character.knock);
  carried.limitLength(MAX_CHARACTER_SPEED);
  clearVelocity(character);
  if (!character.isGrounded && !character.mount) character.inherited.copy(carried);
}

/** As `setVelocity`, relative to what carries the character, or in the air to the ground that it left. It is in its axes. */
export function setVelocityOverGround(character: Character, velocity: Vector, isSteerable: bool): void {
  stopOverGround(character);
  own.copy(velocity);
  character.mark(CharacterFlag.VelocityGiven, !isSteerable);
  if (liftsOff(character, own)) {
    takeOff(character);
    shortenCoyoteWindow(character);
  }
  giveVelocity(character, isSteerable);
}

function giveVelocity(character: Character, isSteerable: bool): void {
  if (!isSteerable) {
    knock(character, own);
    return;
  }
  own.limitLength(MAX_CHARACTER_SPEED);
  character.steering.set(own.x, own.y, 0);
  if (!character.isGrounded) character.fallZ = own.z;
  character.mark(CharacterFlag.Rising, false);
}

/** As much of a velocity that the game has set as the input accounts for is steering, or the step would add it again. */
export function shareGivenVelocity(character: Character): void {
  assertStage(Stage.Settle);
  character.mark(CharacterFlag.VelocityGiven, false);
  // It must knock a climber off whole.
  if (character.mode === Mode.Climb) return;
  getWishVelocity(heading, character);
  const wishSpeed = heading.setDirection(heading);
  own.setAdvanced(ZERO, heading, clamp(character.knock.along(heading), 0, wishSpeed));
  character.steering.add(own);
  character.inherited.subtract(own);
  character.knock.subtract(own);
}
