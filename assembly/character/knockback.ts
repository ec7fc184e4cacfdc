import { pointVelocity } from '../body/delta';
import { Vector, ZERO } from '../math/vector';
import { getGroundNormal } from './anchor';
import { Character, CharacterFlag } from './character';
import { dropGround, takeOff } from './ground';
import { closeCoyoteWindow } from './leniency';
import { MAX_FLING, surfaceVelocity } from './relative';

const own = Vector.scratch();
const normal = Vector.scratch();
const carried = Vector.scratch();

function knock(character: Character, velocity: Vector): void {
  character.inherited.add(velocity);
  if (character.isGrounded) character.inheritedZ = 0;
  character.inherited.limitLength(MAX_FLING);
  if (!character.inherited.isZero()) character.flags |= CharacterFlag.Knocked;
}

/** `velocity` is in the world's axes. */
export function addVelocity(character: Character, velocity: Vector): void {
  character.basis.unrotate(own, velocity);
  if (own.z > 0) {
    takeOff(character);
    closeCoyoteWindow(character);
  }
  knock(character, own);
}

export function stop(character: Character): void {
  character.steering.clear();
  character.fall.clear();
  character.inherited.clear();
  character.flags &= ~CharacterFlag.Knocked;
}

/** `velocity` is relative to the world. */
export function setVelocity(character: Character, velocity: Vector): void {
  const frame = character.frame;
  const ground = character.ground;
  stop(character);
  own.copy(velocity);
  if (frame) {
    pointVelocity(carried, frame, character.position);
    own.subtract(carried);
    frame.pose.unrotate(own, own);
  }
  if (ground && character.isGrounded) {
    getGroundNormal(normal, character);
    surfaceVelocity(carried, character, ground, ZERO, normal);
    if (own.z > carried.z) {
      dropGround(character);
      closeCoyoteWindow(character);
    } else {
      own.subtract(carried);
    }
  }
  knock(character, own);
}
