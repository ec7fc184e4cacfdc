import { Quaternion } from './quaternion';
import { Vector } from './vector';

/** A position and a rotation, as commands and files hold them. */
@unmanaged
export class StoredPose {
  positionX: i64;
  positionY: i64;
  positionZ: i64;
  rotationX: i64;
  rotationY: i64;
  rotationZ: i64;
  rotationW: i64;

  @inline get position(): Vector {
    return changetype<Vector>(this);
  }

  @inline get rotation(): Quaternion {
    return Quaternion.inside(this, offsetof<StoredPose>('rotationX'));
  }
}
