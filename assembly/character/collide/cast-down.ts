import { Body } from '../../body/body';
import { Cast, castAt } from '../../collision/cast';
import { Sweep } from '../../collision/sweep';
import { ONE } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Character } from '../state/character';
import { TOUCH } from '../state/tolerances';

// Finds the top of a ledge or of water, along a character's own down.

const cast = Cast.reserve();
const ray = Sweep.create();

/**
 * Begins a cast from `start`, which is from the lower cap and in the character's axes. It is a touch thick, so that it
 * cannot slip down a seam. Valid until the next call.
 */
export function beginCastDown(character: Character, start: Vector, length: i64): Cast {
  const basis = character.basis;
  basis.rotate(ray.start, start);
  ray.start.add(character.position);
  ray.direction.set(0, 0, -ONE);
  basis.rotate(ray.direction, ray.direction);
  ray.setSphere(TOUCH);
  cast.begin(ray, length, 0, false);
  return cast;
}

export function castAtBody(cast: Cast, body: Body): void {
  castAt(cast, body.shape, body.pose, body.id);
}
