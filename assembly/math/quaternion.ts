import { ONE, roundProduct, shiftDown } from './fixed';
import { inverseRoot } from './roots';
import { arcTangent, cosine, sine } from './trigonometry';
import { Vector } from './vector';

/** How far the squared length may be from 1 and still be the rounding of a true rotation. */
const UNIT_SLACK: i64 = 2 * ONE + 1;

/** A rotation. Methods write to `this`, which may be one of their arguments. */
@unmanaged
export class Quaternion {
  x: i64;
  y: i64;
  z: i64;
  w: i64;

  @inline static scratch(): Quaternion {
    return changetype<Quaternion>(memory.data(offsetof<Quaternion>(), 8));
  }

  @inline static inside<T>(record: T, offset: usize): Quaternion {
    return changetype<Quaternion>(changetype<usize>(record) + offset);
  }

  @inline get vector(): Vector {
    return changetype<Vector>(this);
  }

  @inline set(x: i64, y: i64, z: i64, w: i64): void {
    this.x = x;
    this.y = y;
    this.z = z;
    this.w = w;
  }

  @inline copy(source: Quaternion): void {
    this.set(source.x, source.y, source.z, source.w);
  }

  @inline setIdentity(): void {
    this.set(0, 0, 0, ONE);
  }

  @inline equals(other: Quaternion): bool {
    return this.vector.equals(other.vector) && this.w === other.w;
  }

  @inline setInverse(source: Quaternion): void {
    this.set(-source.x, -source.y, -source.z, source.w);
  }

  @inline squaredLength(): i64 {
    return this.x * this.x + this.y * this.y + this.z * this.z + this.w * this.w;
  }

  /** Whether the squared length is within `slack`, a unit value, of 1. Safe on any bits. */
  isNearUnit(slack: i64): bool {
    // With each part within ±2, the squares fit a u64, or else all are -2 and they wrap to zero.
    if (((this.x + 2 * ONE) | (this.y + 2 * ONE) | (this.z + 2 * ONE) | (this.w + 2 * ONE)) >>> 32 !== 0) return false;
    return <u64>(this.squaredLength() - (ONE - slack) * ONE) <= <u64>(2 * slack * ONE);
  }

  /** For a length between 1/2 and 2. */
  normalize(): void {
    const square = this.squaredLength();
    if (abs(square - ONE * ONE) <= UNIT_SLACK) return;
    const isShort = <i64>(square < ONE * ONE);
    const factor = <i64>(inverseRoot((<u64>square) << (<u64>(2 + 2 * isShort))) >> 1);
    const bits = 31 - isShort;
    this.set(
      shiftDown(this.x * factor, bits),
      shiftDown(this.y * factor, bits),
      shiftDown(this.z * factor, bits),
      shiftDown(this.w * factor, bits),
    );
  }

  /** First `b`, then `a`. */
  setProduct(a: Quaternion, b: Quaternion): void {
    if ((a.x | a.y | b.x | b.y) === 0) {
      this.set(0, 0, roundProduct(a.w * b.z + a.z * b.w), roundProduct(a.w * b.w - a.z * b.z));
      return;
    }
    this.set(
      roundProduct(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y),
      roundProduct(a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x),
      roundProduct(a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w),
      roundProduct(a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z),
    );
  }

  /** The shortest rotation that, applied after `from`, gives `to`. */
  setChange(from: Quaternion, to: Quaternion): void {
    inverse.setInverse(from);
    this.setProduct(to, inverse);
    if (this.w < 0) this.set(-this.x, -this.y, -this.z, -this.w);
  }

  setAbout(axis: Vector, halfAngle: u32): void {
    this.vector.setScaled(axis, sine(halfAngle));
    this.w = cosine(halfAngle);
  }

  /** Writes the axis, and returns half the angle in radians with 32 fraction bits. */
  toAxis(axis: Vector): i64 {
    return arcTangent(axis.setDirection(this.vector), this.w);
  }
}

const inverse = Quaternion.scratch();

export const NO_TURN = changetype<Quaternion>(memory.data<i64>([0, 0, 0, ONE]));
