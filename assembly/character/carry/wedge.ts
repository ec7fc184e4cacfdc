import { Body } from '../../body/body';
import { METRE, ONE, ratio } from '../../math/fixed';
import { sine } from '../../math/trigonometry';
import { Vector } from '../../math/vector';
import { PlaneSet } from '../collide/plane-solver';

// Surfaces that close at a narrow angle would shoot a capsule out many times faster than they move, since nothing here
// has friction. Within a body's `wedgeAngle` of parallel they grip instead, and that is a crush like any other.

/** The sine of 60°. */
const NARROW: i64 = 929887697;

const wedge = PlaneSet.reserve();
const way = Vector.scratch();

/**
 * How wide a wedge stands open at one of the planes that bind a push: how far that plane can advance for each metre that
 * it drives the capsule along the others. Against one other plane, it is the sine of their angle from parallel.
 */
export function openingAt(pushers: PlaneSet, closer: i32): i64 {
  if (popcnt(pushers.binding) < 2 || !pushers.isBinding(closer)) return ONE;
  wedge.count = 0;
  for (let index = 0; index < pushers.count; index++)
    if (pushers.isBinding(index)) wedge.add(pushers.at(index), index === closer ? METRE : 0, null);
  return wedge.solve(way) ? ratio(METRE, way.length()) : 0;
}

export function gripsAt(body: Body, opening: i64): bool {
  return opening < ONE && opening < sine(<u32>body.policies.wedgeAngle);
}

/** Whether a moving surface, or its turning frame, has pushed the capsule along a wedge of under 60°. */
export function isNarrow(pushers: PlaneSet, frame: Body | null): bool {
  for (let index = 0; index < pushers.count; index++) {
    const body = pushers.at(index).body;
    if (body && (body.isMoving || (frame && frame.isTurning)) && openingAt(pushers, index) < NARROW) return true;
  }
  return false;
}
