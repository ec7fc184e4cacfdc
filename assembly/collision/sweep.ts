import { Matrix } from '../math/matrix';
import { Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { Convex } from './convex';
import { Ray } from './ray';

const inverse = Matrix.scratch();

/** A ray, and whatever goes along it, in one space. The rotation of a convex shape follows its fields. */
@unmanaged
export class Sweep extends Ray {
  /** Half the size of what goes along it, on the axes of this space. */
  extentX: i64;
  extentY: i64;
  extentZ: i64;
  /** Null for a point or a sphere. Otherwise the ray is the path of this shape's origin, and `radius` is its reach. */
  convex: Convex | null;
  unused: u32;

  @inline static create(): Sweep {
    return changetype<Sweep>(memory.data(offsetof<Sweep>() + offsetof<Matrix>(), 8));
  }

  @inline get extents(): Vector {
    return Vector.inside(this, offsetof<Sweep>('extentX'));
  }

  @inline get rotation(): Matrix {
    return changetype<Matrix>(changetype<usize>(this) + offsetof<Sweep>());
  }

  setSphere(radius: i64): void {
    this.convex = null;
    this.radius = radius;
    this.extents.set(radius, radius, radius);
  }

  /** `rotation` must have been set. */
  setConvex(convex: Convex): void {
    this.convex = convex;
    this.radius = convex.reach;
    this.rotation.rotateExtents(this.extents, convex.extents);
    this.extents.set(this.extentX + convex.radius, this.extentY + convex.radius, this.extentZ + convex.radius);
  }

  /** Becomes what is left of `outer` after a distance, in the inner space of a pose. */
  setInner(outer: Sweep, distance: i64, pose: Pose): void {
    this.setRest(outer, distance);
    pose.toInner(this.start, this.start);
    pose.unrotate(this.direction, this.direction);
    const convex = outer.convex;
    if (!convex) {
      this.setSphere(outer.radius);
      return;
    }
    inverse.setInverse(pose);
    this.rotation.setProduct(inverse, outer.rotation);
    this.setConvex(convex);
  }
}

export const SWEEP_BYTES: usize = offsetof<Sweep>() + offsetof<Matrix>();
