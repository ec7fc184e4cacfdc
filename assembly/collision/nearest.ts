import { Vector } from '../math/vector';

/** How a segment and a convex piece lie to each other. It starts with the normal, from piece to segment. */
@unmanaged
export class Nearest extends Vector {
  /** Between them along the normal. Zero or less when the segment reaches into the piece. */
  distance: i64;
  /** From the segment's start to its nearest point. */
  height: i64;
  /** Whether the nearest point lies inside a flat face, so that the normal holds nearby too. */
  isFace: bool;

  @inline get normal(): Vector {
    return this;
  }
}
