import { copyRecord } from '../base/storage';
import { ONE } from './fixed';
import { Matrix } from './matrix';
import { Vector } from './vector';

/** Where an inner space lies in an outer one: a matrix, then the inner origin. */
@unmanaged
export class Pose extends Matrix {
  originX: i64;
  originY: i64;
  originZ: i64;

  @inline static reserve(): Pose {
    return changetype<Pose>(memory.data(offsetof<Pose>(), 8));
  }

  @inline get origin(): Vector {
    return Vector.inside(this, offsetof<Pose>('originX'));
  }

  @inline copyPose(source: Pose): void {
    copyRecord(this, source);
  }

  @inline toOuter(out: Vector, point: Vector): void {
    this.rotate(out, point);
    out.add(this.origin);
  }

  @inline toInner(out: Vector, point: Vector): void {
    out.setDifference(point, this.origin);
    this.unrotate(out, out);
  }

  /** `inner` in the space of `outer`. `this` must be neither. */
  setRelative(outer: Pose, inner: Pose): void {
    if (outer.isIdentity) {
      this.copy(inner);
      this.origin.setDifference(inner.origin, outer.origin);
      return;
    }
    this.setInverse(outer);
    this.setProduct(this, inner);
    outer.toInner(this.origin, inner.origin);
  }
}

export const IDENTITY = changetype<Pose>(memory.data<i64>([ONE, 0, 0, 0, ONE, 0, 0, 0, ONE, 0, 0, 0]));
