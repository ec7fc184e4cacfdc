import { IDENTITY, Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { Cast, castAt } from './cast';
import { Convex } from './convex';
import { placePiece } from './pieces';
import { Shape } from './shape';
import { Sweep } from './sweep';

const cast = Cast.reserve();
const sweep = Sweep.create();
const convex = Convex.reserve();
const placed = Pose.reserve();

/**
 * How far a prop's shape can go along a unit vector, without turning, until it touches another shape that it would go on
 * to enter by more than `graze`. The answer is `length` if there is none. A piece that is that deep already is not
 * stopped. `pose` and `direction` are in the space of the second shape.
 */
export function travelUntilBlocked(
  first: Shape,
  second: Shape,
  pose: Pose,
  direction: Vector,
  length: i64,
  graze: i64,
): i64 {
  for (let index = 0; index < first.pieceCount; index++) {
    convex.setSolid(placePiece(placed, first, pose, index));
    sweep.start.copy(placed.origin);
    sweep.direction.copy(direction);
    sweep.skipped = 0;
    sweep.rotation.copy(placed);
    sweep.setConvex(convex);
    cast.begin(sweep, length, graze, false);
    castAt(cast, second, IDENTITY, 1);
    if (cast.owner !== 0 && !cast.isInside) length = cast.distance;
  }
  return length;
}
