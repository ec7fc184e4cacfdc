import { areNarrow, dotWide, ONE, roundProduct, roundSize } from './fixed';
import { Quaternion } from './quaternion';
import { Vector } from './vector';

/** A rotation as three rows of unit values. */
@unmanaged
export class Matrix {
  xx: i64;
  xy: i64;
  xz: i64;
  yx: i64;
  yy: i64;
  yz: i64;
  zx: i64;
  zy: i64;
  zz: i64;

  @inline static scratch(): Matrix {
    return changetype<Matrix>(memory.data(offsetof<Matrix>(), 8));
  }

  @inline get rowX(): Vector {
    return changetype<Vector>(this);
  }

  @inline get rowY(): Vector {
    return Vector.inside(this, offsetof<Matrix>('yx'));
  }

  /** The outer space's up, seen from the inner space. */
  @inline get rowZ(): Vector {
    return Vector.inside(this, offsetof<Matrix>('zx'));
  }

  /** Whether it only turns about up. */
  @inline get isLevel(): bool {
    return (this.xz | this.yz | this.zx | this.zy | (this.zz ^ ONE)) === 0;
  }

  @inline get isIdentity(): bool {
    return (this.xy | this.yx | (this.xx ^ ONE) | (this.yy ^ ONE)) === 0 && this.isLevel;
  }

  @inline copy(source: Matrix): void {
    this.rowX.copy(source.rowX);
    this.rowY.copy(source.rowY);
    this.rowZ.copy(source.rowZ);
  }

  setRotation(rotation: Quaternion): void {
    const x = rotation.x;
    const y = rotation.y;
    const z = rotation.z;
    const w = rotation.w;
    // Most platforms, and most props, only turn about up.
    if ((x | y) === 0) {
      const cosine = ONE - roundSize(2 * z * z);
      const sine = roundProduct(2 * z * w);
      this.rowX.set(cosine, -sine, 0);
      this.rowY.set(sine, cosine, 0);
      this.rowZ.set(0, 0, ONE);
      return;
    }
    this.xx = ONE - roundProduct(2 * (y * y + z * z));
    this.xy = roundProduct(2 * (x * y - z * w));
    this.xz = roundProduct(2 * (x * z + y * w));
    this.yx = roundProduct(2 * (x * y + z * w));
    this.yy = ONE - roundProduct(2 * (x * x + z * z));
    this.yz = roundProduct(2 * (y * z - x * w));
    this.zx = roundProduct(2 * (x * z - y * w));
    this.zy = roundProduct(2 * (y * z + x * w));
    this.zz = ONE - roundProduct(2 * (x * x + y * y));
  }

  /** First `b`, then `a`. `this` must not be `b`. */
  setProduct(a: Matrix, b: Matrix): void {
    b.unrotate(this.rowX, a.rowX);
    b.unrotate(this.rowY, a.rowY);
    b.unrotate(this.rowZ, a.rowZ);
  }

  setInverse(source: Matrix): void {
    this.rowX.set(source.xx, source.yx, source.zx);
    this.rowY.set(source.xy, source.yy, source.zy);
    this.rowZ.set(source.xz, source.yz, source.zz);
  }

  rotate(out: Vector, vector: Vector): void {
    const x = vector.x;
    const y = vector.y;
    const z = vector.z;
    if (areNarrow(x, y, z)) {
      out.x = roundProduct(x * this.xx + y * this.xy + z * this.xz);
      out.y = roundProduct(x * this.yx + y * this.yy + z * this.yz);
      out.z = roundProduct(x * this.zx + y * this.zy + z * this.zz);
    } else {
      out.x = dotWide(x, y, z, this.xx, this.xy, this.xz);
      out.y = dotWide(x, y, z, this.yx, this.yy, this.yz);
      out.z = dotWide(x, y, z, this.zx, this.zy, this.zz);
    }
  }

  unrotate(out: Vector, vector: Vector): void {
    const x = vector.x;
    const y = vector.y;
    const z = vector.z;
    if (areNarrow(x, y, z)) {
      out.x = roundProduct(x * this.xx + y * this.yx + z * this.zx);
      out.y = roundProduct(x * this.xy + y * this.yy + z * this.zy);
      out.z = roundProduct(x * this.xz + y * this.yz + z * this.zz);
    } else {
      out.x = dotWide(x, y, z, this.xx, this.yx, this.zx);
      out.y = dotWide(x, y, z, this.xy, this.yy, this.zy);
      out.z = dotWide(x, y, z, this.xz, this.yz, this.zz);
    }
  }

  /** The half extents, along the outer axes, of a box with the given inner ones. */
  rotateExtents(out: Vector, half: Vector): void {
    const x = half.x;
    const y = half.y;
    const z = half.z;
    if (areNarrow(x, y, z)) {
      out.x = roundSize(x * abs(this.xx) + y * abs(this.xy) + z * abs(this.xz));
      out.y = roundSize(x * abs(this.yx) + y * abs(this.yy) + z * abs(this.yz));
      out.z = roundSize(x * abs(this.zx) + y * abs(this.zy) + z * abs(this.zz));
      return;
    }
    sizes.rowX.set(abs(this.xx), abs(this.xy), abs(this.xz));
    sizes.rowY.set(abs(this.yx), abs(this.yy), abs(this.yz));
    sizes.rowZ.set(abs(this.zx), abs(this.zy), abs(this.zz));
    sizes.rotate(out, half);
  }

  unrotateExtents(out: Vector, half: Vector): void {
    sizes.setInverse(this);
    sizes.rotateExtents(out, half);
  }
}

const sizes = Matrix.scratch();
