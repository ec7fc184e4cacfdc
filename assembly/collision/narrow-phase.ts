import { METRE } from '../math/fixed';
import { Pose } from '../math/pose';
import { Manifolds } from './manifold';
import { Shape } from './shape';

export const MAX_MARGIN: i64 = 16 * METRE;

/**
 * Finds where a prop's shape comes within `margin` of any other. `pose` is that of the first in the space of the second,
 * and the manifolds are in that space too.
 */
export function findManifolds(out: Manifolds, first: Shape, second: Shape, pose: Pose, margin: i64): void {
  out.count = 0;
}
