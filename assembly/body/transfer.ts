import { scale } from '../math/fixed';
import { Vector } from '../math/vector';
import { BodySettings } from './body';

/** Cuts a carried velocity, in axes whose Z is up, to the share that a rider keeps on leaving the body. */
export function applyTransfer(velocity: Vector, body: BodySettings): void {
  velocity.set(
    scale(velocity.x, body.transferHorizontal),
    scale(velocity.y, body.transferHorizontal),
    scale(velocity.z, velocity.z > 0 ? body.transferUpward : body.transferDownward),
  );
  velocity.limitLength(body.transferMaxSpeed);
}
