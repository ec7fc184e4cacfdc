import { dot, dotWide, isScalable, ONE, roundProduct, roundSize, scale, shiftDown } from './fixed';
import { inverseRoot } from './roots';

/** Three lengths or three unit values. Methods write to `this`, which may be one of their arguments. */
@unmanaged
export class Vector {
  x: i64;
  y: i64;
  z: i64;

  /** A vector in static memory: one for each place that calls this. */
  @inline static scratch(): Vector {
    return changetype<Vector>(memory.data(offsetof<Vector>(), 8));
  }

  /** The vector whose `x` lies `offset` bytes into a record. */
  @inline static inside<T>(record: T, offset: usize): Vector {
    return changetype<Vector>(changetype<usize>(record) + offset);
  }

  @inline set(x: i64, y: i64, z: i64): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  @inline copy(source: Vector): void {
    this.set(source.x, source.y, source.z);
  }

  @inline clear(): void {
    this.set(0, 0, 0);
  }

  @inline isZero(): bool {
    return (this.x | this.y | this.z) === 0;
  }

  @inline isUp(): bool {
    return (this.x | this.y | (this.z ^ ONE)) === 0;
  }

  @inline equals(other: Vector): bool {
    return ((this.x ^ other.x) | (this.y ^ other.y) | (this.z ^ other.z)) === 0;
  }

  @inline setSum(a: Vector, b: Vector): void {
    this.set(a.x + b.x, a.y + b.y, a.z + b.z);
  }

  @inline setDifference(a: Vector, b: Vector): void {
    this.set(a.x - b.x, a.y - b.y, a.z - b.z);
  }

  @inline add(other: Vector): void {
    this.setSum(this, other);
  }

  @inline subtract(other: Vector): void {
    this.setDifference(this, other);
  }

  @inline setMultiple(source: Vector, times: i64): void {
    this.set(source.x * times, source.y * times, source.z * times);
  }

  /** The sum of the parts' sizes: a cheap bound that is never below the length. */
  @inline span(): i64 {
    return abs(this.x) + abs(this.y) + abs(this.z);
  }

  /** The dot product with a vector of unit values. */
  @inline along(unit: Vector): i64 {
    return dot(this.x, this.y, this.z, unit.x, unit.y, unit.z);
  }

  isWithin(limit: i64): bool {
    const width = <u64>(2 * limit);
    return <u64>(this.x + limit) <= width && <u64>(this.y + limit) <= width && <u64>(this.z + limit) <= width;
  }

  /** Shrinks or stretches by a unit value. */
  setScaled(source: Vector, factor: i64): void {
    this.set(scale(source.x, factor), scale(source.y, factor), scale(source.z, factor));
  }

  /** A share of the way from one point to another. Exact at both ends. */
  setBetween(from: Vector, to: Vector, share: i64): void {
    this.set(
      from.x + scale(to.x - from.x, share),
      from.y + scale(to.y - from.y, share),
      from.z + scale(to.z - from.z, share),
    );
  }

  /** Takes away the part along a unit vector. */
  flatten(unit: Vector): void {
    this.advance(unit, -this.along(unit));
  }

  /** `from`, moved `distance` along a unit vector. */
  setAdvanced(from: Vector, unit: Vector, distance: i64): void {
    if (isScalable(distance)) {
      const x = from.x + roundProduct(distance * unit.x);
      this.set(x, from.y + roundProduct(distance * unit.y), from.z + roundProduct(distance * unit.z));
    } else {
      this.set(from.x + scale(distance, unit.x), from.y + scale(distance, unit.y), from.z + scale(distance, unit.z));
    }
  }

  @inline advance(unit: Vector, distance: i64): void {
    this.setAdvanced(this, unit, distance);
  }

  /** `unit × other`. */
  setCross(unit: Vector, other: Vector): void {
    const x = other.x;
    const y = other.y;
    const z = other.z;
    this.set(dot(x, y, z, 0, -unit.z, unit.y), dot(x, y, z, unit.z, 0, -unit.x), dot(x, y, z, -unit.y, unit.x, 0));
  }

  /** Becomes the direction of `source`, or zero if that is zero, and returns its length. Exact along an axis. */
  setDirection(source: Vector): i64 {
    const x = source.x;
    const y = source.y;
    const z = source.z;
    const largest = max(max(abs(x), abs(y)), abs(z));
    if (largest === source.span()) {
      this.set(signOf(x), signOf(y), signOf(z));
      return largest;
    }
    // With the largest part at 31 bits, the squares fill a u64 and no more.
    const spare = clz(largest) - 33;
    const a = toThirtyOneBits(x, spare);
    const b = toThirtyOneBits(y, spare);
    const c = toThirtyOneBits(z, spare);
    const square = <u64>(a * a) + <u64>(b * b) + <u64>(c * c);
    const isSmall = <i64>(square >> 62 === 0);
    const factor = <i64>(inverseRoot(square << (<u64>(2 * isSmall))) >> 1);
    const bits = 32 - isSmall;
    this.set(shiftDown(a * factor, bits), shiftDown(b * factor, bits), shiftDown(c * factor, bits));
    return spare >= 0 ? roundSize(x * this.x + y * this.y + z * this.z) : dotWide(x, y, z, this.x, this.y, this.z);
  }

  length(): i64 {
    return direction.setDirection(this);
  }

  /** Shortens the vector to `limit` if it is longer. */
  limitLength(limit: i64): void {
    if (this.span() > limit && direction.setDirection(this) > limit) this.setAdvanced(ZERO, direction, limit);
  }
}

function signOf(value: i64): i64 {
  return (<i64>(value > 0) - <i64>(value < 0)) * ONE;
}

function toThirtyOneBits(value: i64, spare: i64): i64 {
  return spare >= 0 ? value << spare : shiftDown(value, -spare);
}

const direction = Vector.scratch();

export const ZERO = Vector.scratch();
export const UP = changetype<Vector>(memory.data<i64>([0, 0, ONE]));
