import { DEBUG } from '../base/debug';
import { Block, element, List } from '../base/storage';
import { Leaf } from './bounds';
import { splitLeaves } from './tree-split';

export const LANES = 4;
export const ALL_LANES = (1 << LANES) - 1;
// A node is six rows of four cells (the low X, Y and Z, then the high), and a row of four children.
export const ROW: usize = 16;
export const CHILDREN: usize = 6 * ROW;
const NODE_BYTES: usize = 7 * ROW;
/** Marks a child that is an item, not a node. Both are aligned addresses. */
export const ITEM_TAG: usize = 1;
/** A search holds three nodes for each level, and 2^24 leaves make 12 levels. */
export const MAX_PENDING = 48;

/** A search writes a whole row of children, of which it keeps some. */
const pending = memory.data((MAX_PENDING + LANES) * sizeof<usize>(), 8);
/** For each set of lanes, the shuffle that brings them to the front of a row. */
export const PACKINGS = memory.data((<i32>ROW) << LANES, 16);

function fillPackings(): void {
  for (let lanes = 0; lanes <= ALL_LANES; lanes++) {
    let at = PACKINGS + <usize>lanes * ROW;
    for (let left = lanes; left; left &= left - 1, at += 4) store<i32>(at, 0x0302_0100 + 0x0404_0404 * ctz(left));
  }
}
fillPackings();

/** Which lanes of a node lie clear of a span of cells along one axis, given the low row for it. */
function missesBetween(row: usize, low: v128, high: v128): v128 {
  return v128.or(i32x4.gt_s(v128.load(row), high), i32x4.gt_s(low, v128.load(row, 3 * ROW)));
}

/** The same for a box, given its low cell for that axis. */
function missesAlong(row: usize, cell: usize): v128 {
  return missesBetween(row, v128.load32_splat(cell), v128.load32_splat(cell, offsetof<Leaf>('highX')));
}

/** The place of one child in a node. */
@unmanaged
export class Lane {
  @inline get child(): usize {
    return load<usize>(changetype<usize>(this), CHILDREN);
  }

  set(leaf: Leaf): void {
    const lane = changetype<usize>(this);
    store<i32>(lane, leaf.lowX);
    store<i32>(lane, leaf.lowY, ROW);
    store<i32>(lane, leaf.lowZ, 2 * ROW);
    store<i32>(lane, leaf.highX, 3 * ROW);
    store<i32>(lane, leaf.highY, 4 * ROW);
    store<i32>(lane, leaf.highZ, 5 * ROW);
  }

  /** Gives it bounds that nothing overlaps. */
  empty(): void {
    for (let row: usize = 0; row < 6; row++) {
      store<i32>(changetype<usize>(this) + row * ROW, row < 3 ? i32.MAX_VALUE : i32.MIN_VALUE);
    }
    store<usize>(changetype<usize>(this), 0, CHILDREN);
  }

  /** Gives it the bounds of all four lanes of a node. */
  enclose(node: usize): void {
    for (let row: usize = 0; row < 3 * ROW; row += ROW) {
      let low = v128.load(node + row);
      low = i32x4.min_s(low, i32x4.shuffle(low, low, 2, 3, 0, 1));
      low = i32x4.min_s(low, i32x4.shuffle(low, low, 1, 0, 3, 2));
      store<i32>(changetype<usize>(this) + row, i32x4.extract_lane(low, 0));
      let high = v128.load(node + row, 3 * ROW);
      high = i32x4.max_s(high, i32x4.shuffle(high, high, 2, 3, 0, 1));
      high = i32x4.max_s(high, i32x4.shuffle(high, high, 1, 0, 3, 2));
      store<i32>(changetype<usize>(this) + row, i32x4.extract_lane(high, 0), 3 * ROW);
    }
  }

  /** The item in this lane, or zero. */
  @inline get item(): usize {
    return this.child & ITEM_TAG ? this.child ^ ITEM_TAG : 0;
  }
}

/**
 * A bounding volume tree that tests four boxes at once. Each item has a lane of its own, so what a
 * search finds does not depend on the tree's shape; only the order does.
 */
@unmanaged
export class Tree extends Block {
  nodeCount: i32;

  @inline static create(): Tree {
    return changetype<Tree>(memory.data(offsetof<Tree>(), 8));
  }

  /** A bit for each lane of a node that overlaps a box. */
  @inline static hitLanes(node: usize, box: Leaf): i32 {
    const cells = changetype<usize>(box);
    const across = v128.or(missesAlong(node, cells), missesAlong(node + ROW, cells + 4));
    return i32x4.bitmask(v128.or(across, missesAlong(node + 2 * ROW, cells + 8))) ^ ALL_LANES;
  }

  @inline get laneCount(): i32 {
    return this.nodeCount * LANES;
  }

  @inline lane(index: i32): Lane {
    return changetype<Lane>(this.start + <usize>(index >> 2) * NODE_BYTES + <usize>(index & 3) * 4);
  }

  /** Subtrees are filled one after another, so only one node of each level has lanes to spare. */
  makeRoom(leafCount: i32): void {
    this.ensure(<usize>(leafCount / 3 + min(leafCount, MAX_PENDING / 3)) * NODE_BYTES);
  }

  /** Reorders the leaves. */
  build(leaves: usize, count: i32): void {
    this.nodeCount = 0;
    if (count > 0) this.buildNode(leaves, count);
    this.refit();
  }

  private buildNode(leaves: usize, count: i32): usize {
    const first = this.laneCount;
    this.nodeCount++;
    if (DEBUG) assert(<usize>this.nodeCount * NODE_BYTES <= this.capacity, 'No room was made in this tree');
    let share = 1;
    while (share * LANES < count) share *= LANES;
    const half = min(count, 2 * share);
    splitLeaves(leaves, count, half);
    splitLeaves(leaves, half, share);
    splitLeaves(changetype<usize>(element<Leaf>(leaves, half)), count - half, share);
    for (let index = 0; index < LANES; index++) {
      const lane = this.lane(first + index);
      const leaf = element<Leaf>(leaves, index * share);
      const size = min(count - index * share, share);
      lane.empty();
      if (size <= 0) continue;
      if (size === 1) lane.set(leaf);
      const child = size === 1 ? leaf.item | ITEM_TAG : this.buildNode(changetype<usize>(leaf), size);
      store<usize>(changetype<usize>(lane), child, CHILDREN);
    }
    return changetype<usize>(this.lane(first));
  }

  /** Brings the inner lanes up to date with the items' lanes. Children come after their parents. */
  refit(): void {
    for (let index = this.laneCount - 1; index >= 0; index--) {
      const lane = this.lane(index);
      const child = lane.child;
      if (child && !(child & ITEM_TAG)) lane.enclose(child);
    }
  }

  /** Appends the items that overlap `box`. False if there were more than the list's `limit`. */
  search<T>(box: Leaf, found: List<T>, limit: i32): bool {
    if (this.nodeCount === 0) return true;
    const lowX = i32x4.splat(box.lowX);
    const lowY = i32x4.splat(box.lowY);
    const lowZ = i32x4.splat(box.lowZ);
    const highX = i32x4.splat(box.highX);
    const highY = i32x4.splat(box.highY);
    const highZ = i32x4.splat(box.highZ);
    let node = this.start;
    let top = pending;
    while (true) {
      const across = v128.or(missesBetween(node, lowX, highX), missesBetween(node + ROW, lowY, highY));
      const hits = i32x4.bitmask(v128.or(across, missesBetween(node + 2 * ROW, lowZ, highZ))) ^ ALL_LANES;
      const children = v128.load(node, CHILDREN);
      const items = hits & i32x4.bitmask(i32x4.shl(children, 31));
      // Which children are hit cannot be foreseen, so they are stacked with no branch.
      v128.store(top, i8x16.swizzle(children, v128.load(PACKINGS + <usize>(hits ^ items) * ROW)));
      top += <usize>popcnt(hits ^ items) * sizeof<usize>();
      if (DEBUG) assert(top <= pending + <usize>MAX_PENDING * sizeof<usize>(), 'A tree is too deep');
      for (let left = items; left; left &= left - 1) {
        if (found.count >= limit) return false;
        found.push(changetype<T>(load<usize>(node + <usize>ctz(left) * 4, CHILDREN) ^ ITEM_TAG));
      }
      if (top === pending) return true;
      top -= sizeof<usize>();
      node = load<usize>(top);
    }
  }
}
