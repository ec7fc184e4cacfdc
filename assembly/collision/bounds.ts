import { areNarrow, clamp, roundSize } from '../math/fixed';
import { Pose } from '../math/pose';
import { Vector } from '../math/vector';

/** Covers the rounding of a rotation at the far end of the largest shape: a quarter of a millimetre. */
export const ROTATION_MARGIN: i64 = 4096;

const middle = Vector.scratch();
const half = Vector.scratch();

/** A box along the axes. */
@unmanaged
export class Bounds {
  lowX: i64;
  lowY: i64;
  lowZ: i64;
  highX: i64;
  highY: i64;
  highZ: i64;

  @inline static scratch(): Bounds {
    return changetype<Bounds>(memory.data(offsetof<Bounds>(), 8));
  }

  @inline get low(): Vector {
    return changetype<Vector>(this);
  }

  @inline get high(): Vector {
    return Vector.inside(this, offsetof<Bounds>('highX'));
  }

  @inline copy(source: Bounds): void {
    this.low.copy(source.low);
    this.high.copy(source.high);
  }

  @inline setPoint(point: Vector): void {
    this.low.copy(point);
    this.high.copy(point);
  }

  @inline setAround(center: Vector, halfExtents: Vector): void {
    this.low.setDifference(center, halfExtents);
    this.high.setSum(center, halfExtents);
  }

  @inline private stretch(low: Vector, high: Vector): void {
    this.low.set(min(this.lowX, low.x), min(this.lowY, low.y), min(this.lowZ, low.z));
    this.high.set(max(this.highX, high.x), max(this.highY, high.y), max(this.highZ, high.z));
  }

  include(point: Vector): void {
    this.stretch(point, point);
  }

  merge(other: Bounds): void {
    this.stretch(other.low, other.high);
  }

  /** Takes in `other`, and then a margin. */
  @inline mergeAndGrow(other: Bounds, margin: i64): void {
    this.low.set(
      min(this.lowX, other.lowX) - margin,
      min(this.lowY, other.lowY) - margin,
      min(this.lowZ, other.lowZ) - margin,
    );
    this.high.set(
      max(this.highX, other.highX) + margin,
      max(this.highY, other.highY) + margin,
      max(this.highZ, other.highZ) + margin,
    );
  }

  @inline grow(margin: i64): void {
    this.low.set(this.lowX - margin, this.lowY - margin, this.lowZ - margin);
    this.high.set(this.highX + margin, this.highY + margin, this.highZ + margin);
  }

  /** Whether `low` reaches no lower and `high` no higher than these bounds. */
  @inline private spans(low: Vector, high: Vector): bool {
    const below = (low.x - this.lowX) | (low.y - this.lowY) | (low.z - this.lowZ);
    return (below | (this.highX - high.x) | (this.highY - high.y) | (this.highZ - high.z)) >= 0;
  }

  contains(other: Bounds): bool {
    return this.spans(other.low, other.high);
  }

  overlaps(other: Bounds): bool {
    return this.spans(other.high, other.low);
  }

  /** Bounds, in the pose's outer space, of a box in its inner space. */
  setOuter(pose: Pose, inner: Bounds): void {
    let x = (inner.highX - inner.lowX) >> 1;
    let y = (inner.highY - inner.lowY) >> 1;
    let z = (inner.highZ - inner.lowZ) >> 1;
    if (pose.isLevel && areNarrow(x, y, 0)) {
      const turnedX = roundSize(x * abs(pose.xx) + y * abs(pose.xy));
      y = roundSize(x * abs(pose.yx) + y * abs(pose.yy));
      x = turnedX;
    } else {
      half.set(x, y, z);
      pose.rotateExtents(half, half);
      x = half.x;
      y = half.y;
      z = half.z;
    }
    half.set(x + ROTATION_MARGIN, y + ROTATION_MARGIN, z + ROTATION_MARGIN);
    middle.setSum(inner.low, inner.high);
    if (middle.isZero()) {
      this.setAround(pose.origin, half);
      return;
    }
    middle.set(middle.x / 2, middle.y / 2, middle.z / 2);
    pose.toOuter(middle, middle);
    this.setAround(middle, half);
  }
}

/** The largest cell number. One more marks an empty lane of a tree. */
const MAX_CELL: i64 = 0x7fff_fffe;
/** Cells within this of zero are told from the rest by one test, and need no clamping. */
const INNER_CELLS: i64 = 0x4000_0000;

function toCell(cell: i64): i64 {
  return clamp(cell, -MAX_CELL, MAX_CELL);
}

/** Bounds rounded outwards to a grid of 32-bit cells, and what they stand for. */
@unmanaged
export class Leaf {
  lowX: i32;
  lowY: i32;
  lowZ: i32;
  highX: i32;
  highY: i32;
  highZ: i32;
  item: usize;
  unused: u32;

  @inline static scratch(): Leaf {
    return changetype<Leaf>(memory.data(offsetof<Leaf>(), 8));
  }

  /** A cell is 2^bits units of length. */
  setBounds(bounds: Bounds, bits: i64): void {
    const lowX = bounds.lowX >> bits;
    const lowY = bounds.lowY >> bits;
    const lowZ = bounds.lowZ >> bits;
    const highX = -(-bounds.highX >> bits);
    const highY = -(-bounds.highY >> bits);
    const highZ = -(-bounds.highZ >> bits);
    const lows = (lowX + INNER_CELLS) | (lowY + INNER_CELLS) | (lowZ + INNER_CELLS);
    if ((lows | (highX + INNER_CELLS) | (highY + INNER_CELLS) | (highZ + INNER_CELLS)) >>> 31 === 0)
      this.set(lowX, lowY, lowZ, highX, highY, highZ);
    else this.setClamped(lowX, lowY, lowZ, highX, highY, highZ);
  }

  /** The same, and returns the most cells by which any side has gone outwards. */
  moveTo(bounds: Bounds, bits: i64): i64 {
    const lowX = <i64>this.lowX;
    const lowY = <i64>this.lowY;
    const lowZ = <i64>this.lowZ;
    const highX = <i64>this.highX;
    const highY = <i64>this.highY;
    const highZ = <i64>this.highZ;
    this.setBounds(bounds, bits);
    const down = max(max(lowX - this.lowX, lowY - this.lowY), lowZ - this.lowZ);
    return max(down, max(max(<i64>this.highX - highX, <i64>this.highY - highY), <i64>this.highZ - highZ));
  }

  @inline private set(lowX: i64, lowY: i64, lowZ: i64, highX: i64, highY: i64, highZ: i64): void {
    this.lowX = <i32>lowX;
    this.lowY = <i32>lowY;
    this.lowZ = <i32>lowZ;
    this.highX = <i32>highX;
    this.highY = <i32>highY;
    this.highZ = <i32>highZ;
  }

  private setClamped(lowX: i64, lowY: i64, lowZ: i64, highX: i64, highY: i64, highZ: i64): void {
    this.set(toCell(lowX), toCell(lowY), toCell(lowZ), toCell(highX), toCell(highY), toCell(highZ));
  }

  /** Whether `low` reaches no lower and `high` no higher than these bounds. Each has a fourth word, which is ignored. */
  @inline private spans(low: usize, high: usize): bool {
    const own = changetype<usize>(this);
    const isBelow = i32x4.lt_s(v128.load(low), v128.load(own));
    const isAbove = i32x4.gt_s(v128.load(high), v128.load(own, offsetof<Leaf>('highX')));
    return (i32x4.bitmask(v128.or(isBelow, isAbove)) & 7) === 0;
  }

  @inline contains(other: Leaf): bool {
    return this.spans(changetype<usize>(other), changetype<usize>(other) + offsetof<Leaf>('highX'));
  }

  @inline overlaps(other: Leaf): bool {
    return this.spans(changetype<usize>(other) + offsetof<Leaf>('highX'), changetype<usize>(other));
  }

  /** Whether the two are over so many cells apart along some axis. */
  isFurtherFrom(other: Leaf, cells: i64): bool {
    const alongX = max(<i64>this.lowX - other.highX, <i64>other.lowX - this.highX);
    const alongY = max(<i64>this.lowY - other.highY, <i64>other.lowY - this.highY);
    return max(max(alongX, alongY), max(<i64>this.lowZ - other.highZ, <i64>other.lowZ - this.highZ)) > cells;
  }

  setGrown(other: Leaf, cells: i64): void {
    this.setClamped(
      <i64>other.lowX - cells,
      other.lowY - cells,
      other.lowZ - cells,
      other.highX + cells,
      other.highY + cells,
      other.highZ + cells,
    );
  }

  /** The middle along axis 0, 1 or 2. */
  @inline middle(axis: usize): i32 {
    const at = changetype<usize>(this) + axis * 4;
    return (load<i32>(at) >> 1) + (load<i32>(at, offsetof<Leaf>('highX')) >> 1);
  }
}
