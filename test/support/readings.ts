// The public getters, as tuples that the vector functions take.
import type { Body, Character } from 'surefoot';
import { type Pose, rotate, to_local, to_pose, to_quaternion } from './poses.js';
import { add_scaled, to_vec, type Vec, X } from './vectors.js';

/** The default capsule, in metres. */
export const RADIUS = 0.4;
export const HALF_HEIGHT = 0.8;

export const position_of = (object: Body | Character): Vec => to_vec(object.get_position());
export const pose_of = (object: Body | Character): Pose => to_pose(object.get_position(), object.get_rotation());
export const facing_of = (character: Character): Vec => rotate(to_quaternion(character.get_rotation()), X);

/** The centre of a default capsule's lower cap. */
export function lower_cap_of(character: Character): Vec {
  return add_scaled(position_of(character), to_vec(character.get_up()), -HALF_HEIGHT);
}

/** Where the lower cap is in the body's own space: the point that a rider keeps. */
export function spot_on(body: Body, character: Character): Vec {
  return to_local(pose_of(body), lower_cap_of(character));
}
