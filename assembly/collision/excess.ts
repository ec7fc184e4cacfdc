import { Vector } from '../math/vector';

/** Lengths are cut to this (96 m) before they are squared. Nothing so far away is ever a contact. */
const SQUARE_RANGE: i64 = 0x6000_0000;

function boundedSquare(length: i64): i64 {
  const size = min(abs(length), SQUARE_RANGE);
  return size * size;
}

/** The answer to a point query: from the nearest point of a convex piece to the given point; zero inside it. */
@unmanaged
export class Excess extends Vector {
  /** How fast the excess along the capsule's axis grows as the point moves along it: a unit value. */
  slope: i64;
  /** Whether the nearest point lies inside a flat face. */
  isFace: bool;
  /** Set by a triangle: whether the nearest point is one of its corners. */
  isCorner: bool;

  @inline static reserve(): Excess {
    return changetype<Excess>(memory.data(offsetof<Excess>(), 8));
  }

  /** For comparing near things. */
  squaredLength(): i64 {
    return boundedSquare(this.x) + boundedSquare(this.y) + boundedSquare(this.z);
  }
}
