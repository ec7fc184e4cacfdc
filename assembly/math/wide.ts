import { ratio } from './fixed';
import { Vector } from './vector';

const LOW_WORD: u64 = 0xffff_ffff;

/** The top 64 bits of a 128-bit product. */
export function multiplyHigh(a: u64, b: u64): u64 {
  const middle = (a >> 32) * (b & LOW_WORD) + (((a & LOW_WORD) * (b & LOW_WORD)) >> 32);
  const other = (a & LOW_WORD) * (b >> 32) + (middle & LOW_WORD);
  return (a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32);
}

/** A signed 128-bit sum, for exact predicates. */
@unmanaged
class Wide {
  low: u64;
  high: i64;

  clear(): void {
    this.low = 0;
    this.high = 0;
  }

  /** Adds `(high, low) * factor`. */
  addWideProduct(low: u64, high: i64, factor: i64): void {
    const productLow = low * <u64>factor;
    const productHigh = <i64>multiplyHigh(low, <u64>factor) + high * factor + <i64>low * (factor >> 63);
    this.low += productLow;
    this.high += productHigh + <i64>(this.low < productLow);
  }

  /** `a * b - c * d`. */
  setDeterminant(a: i64, b: i64, c: i64, d: i64): void {
    this.clear();
    this.addWideProduct(<u64>a, a >> 63, b);
    this.addWideProduct(<u64>c, c >> 63, -d);
  }

  /** How many bits must go for the size to fit in 60. */
  excessBits(): i64 {
    const sign = this.high >> 63;
    const high = this.high ^ sign;
    return max<i64>(high !== 0 ? 68 - clz(high) : 4 - clz(<i64>this.low ^ sign), 0);
  }

  /** Rounded towards zero. */
  shifted(bits: i64): i64 {
    if (bits === 0) return <i64>this.low;
    const floor = <i64>(this.low >> <u64>bits) | (this.high << (64 - bits));
    return floor + <i64>(this.high < 0 && this.low << (<u64>(64 - bits)) !== 0);
  }
}

const sum = changetype<Wide>(memory.data(offsetof<Wide>(), 8));

const direction = Vector.scratch();
const cut = Vector.scratch();

/** The exact cross product of two vectors whose parts are below 2^40. */
@unmanaged
export class ExactCross {
  xLow: u64;
  xHigh: i64;
  yLow: u64;
  yHigh: i64;
  zLow: u64;
  zHigh: i64;

  @inline static reserve(): ExactCross {
    return changetype<ExactCross>(memory.data(offsetof<ExactCross>(), 8));
  }

  @inline private part(index: usize): Wide {
    return changetype<Wide>(changetype<usize>(this) + index * offsetof<Wide>());
  }

  set(a: Vector, b: Vector): void {
    this.part(0).setDeterminant(a.y, b.z, a.z, b.y);
    this.part(1).setDeterminant(a.z, b.x, a.x, b.z);
    this.part(2).setDeterminant(a.x, b.y, a.y, b.x);
  }

  /** The sign of the dot product with a vector whose parts are below 2^40. */
  side(vector: Vector): i32 {
    sum.clear();
    sum.addWideProduct(this.xLow, this.xHigh, vector.x);
    sum.addWideProduct(this.yLow, this.yHigh, vector.y);
    sum.addWideProduct(this.zLow, this.zHigh, vector.z);
    return sum.high < 0 ? -1 : <i32>((<u64>sum.high | sum.low) !== 0);
  }

  /** Writes the unit direction; false if the product is zero. */
  toDirection(out: Vector): bool {
    this.shiftInto(out, this.excessBits());
    return out.setDirection(out) !== 0;
  }

  /** Its part along another, as a share of that one's length. */
  shareOf(whole: ExactCross): i64 {
    const bits = max(this.excessBits(), whole.excessBits());
    whole.shiftInto(cut, bits);
    const length = direction.setDirection(cut);
    this.shiftInto(cut, bits);
    return ratio(cut.along(direction), length);
  }

  private excessBits(): i64 {
    return max(max(this.part(0).excessBits(), this.part(1).excessBits()), this.part(2).excessBits());
  }

  private shiftInto(out: Vector, bits: i64): void {
    out.set(this.part(0).shifted(bits), this.part(1).shifted(bits), this.part(2).shifted(bits));
  }
}
