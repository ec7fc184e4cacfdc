// The public getters, as tuples that the vector functions take.
import type { Body, Character } from 'surefoot';
import { type Pose, rotate, toLocal, toPose, toQuaternion } from './poses.js';
import { addScaled, toVec, type Vec, X } from './vectors.js';

/** The default capsule, in metres. */
export const RADIUS = 0.4;
export const HALF_HEIGHT = 0.8;
export const CROUCH_HALF_HEIGHT = 0.3;
/** The default of a body's `crush`. */
export const WARNING_TICKS = 30;

export const positionOf = (object: Body | Character): Vec => toVec(object.get_position());
export const poseOf = (object: Body | Character): Pose => toPose(object.get_position(), object.get_rotation());
export const facingOf = (character: Character): Vec => rotate(toQuaternion(character.get_rotation()), X);

/** The centre of a default capsule's lower cap. */
export function lowerCapOf(character: Character): Vec {
  return addScaled(positionOf(character), toVec(character.get_up()), -HALF_HEIGHT);
}

/** Where the lower cap is in the body's own space: the point that a rider keeps. */
export function spotOn(body: Body, character: Character): Vec {
  return toLocal(poseOf(body), lowerCapOf(character));
}
