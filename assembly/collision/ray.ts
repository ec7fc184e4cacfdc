import { METRE } from '../math/fixed';
import { Vector } from '../math/vector';

/** Bounds are grown by this (1 mm) before a ray is tested against them: more than any piece's rounding. */
export const CAST_MARGIN: i64 = METRE >> 10;

/** How far `distanceToPass` can be out after a distance: a direction's length is 1 only within its rounding. */
export function slackAfter(distance: i64): i64 {
  return 2 * CAST_MARGIN + (abs(distance) >> 27);
}

/** The path of a point or of a sphere's centre, in one space. It begins with its start. */
@unmanaged
export class Ray extends Vector {
  directionX: i64;
  directionY: i64;
  directionZ: i64;
  radius: i64;
  /** From the origin of the whole cast to `start`. Starting near each shape keeps the rounding small. */
  skipped: i64;

  @inline static reserve(): Ray {
    return changetype<Ray>(memory.data(offsetof<Ray>(), 8));
  }

  @inline get start(): Vector {
    return this;
  }

  @inline get direction(): Vector {
    return Vector.inside(this, offsetof<Ray>('directionX'));
  }

  /** Becomes what is left of `source` after a distance. */
  setRest(source: Ray, distance: i64): void {
    this.start.setAdvanced(source.start, source.direction, distance);
    this.direction.copy(source.direction);
    this.radius = source.radius;
    this.skipped = source.skipped + distance;
  }

  /** How far along its line it comes nearest to a point. Negative if that is behind the start. */
  distanceToPass(point: Vector): i64 {
    offset.setDifference(point, this.start);
    return offset.along(this.direction);
  }
}

const offset = Vector.scratch();
