import { clamp } from '../math/fixed';
import { Pose } from '../math/pose';
import { Vector } from '../math/vector';

/** Covers the rounding of a rotation at the far end of the largest shape: a quarter of a millimetre. */
const ROTATION_MARGIN: i64 = 4096;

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

  private split(): void {
    middle.set((this.lowX + this.highX) / 2, (this.lowY + this.highY) / 2, (this.lowZ + this.highZ) / 2);
    half.set((this.highX - this.lowX) / 2, (this.highY - this.lowY) / 2, (this.highZ - this.lowZ) / 2);
  }

  /** Bounds, in the pose's outer space, of a box in its inner space. */
  setOuter(pose: Pose, inner: Bounds): void {
    inner.split();
    if (!middle.isZero()) pose.rotate(middle, middle);
    middle.add(pose.origin);
    pose.rotateExtents(half, half);
    half.set(half.x + ROTATION_MARGIN, half.y + ROTATION_MARGIN, half.z + ROTATION_MARGIN);
    this.setAround(middle, half);
  }
}

/** The largest cell number. One more marks an empty lane of a tree. */
const MAX_CELL: i64 = 0x7fff_fffe;

function toCell(length: i64, bits: i64): i32 {
  return <i32>clamp(length >> bits, -MAX_CELL, MAX_CELL);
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
    this.lowX = toCell(bounds.lowX, bits);
    this.lowY = toCell(bounds.lowY, bits);
    this.lowZ = toCell(bounds.lowZ, bits);
    this.highX = -toCell(-bounds.highX, bits);
    this.highY = -toCell(-bounds.highY, bits);
    this.highZ = -toCell(-bounds.highZ, bits);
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

  setGrown(other: Leaf, cells: i64): void {
    this.lowX = toCell(<i64>other.lowX - cells, 0);
    this.lowY = toCell(other.lowY - cells, 0);
    this.lowZ = toCell(other.lowZ - cells, 0);
    this.highX = toCell(other.highX + cells, 0);
    this.highY = toCell(other.highY + cells, 0);
    this.highZ = toCell(other.highZ + cells, 0);
  }

  /** The middle along axis 0, 1 or 2. */
  @inline middle(axis: usize): i32 {
    const at = changetype<usize>(this) + axis * 4;
    return (load<i32>(at) >> 1) + (load<i32>(at, offsetof<Leaf>('highX')) >> 1);
  }
}
