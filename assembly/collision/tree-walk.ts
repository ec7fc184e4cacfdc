import { DEBUG } from '../base/debug';
import { element } from '../base/storage';
import { scale } from '../math/fixed';
import { CAST_MARGIN } from './ray';
import { Sweep } from './sweep';
import { CHILDREN, ITEM_TAG, LANES, MAX_PENDING, ROW, Tree } from './tree';

/** Distances along the ray are in cells, with this many fraction bits. A ray spans at most 2^33 cells. */
const DISTANCE_BITS: i64 = 28;
const BEYOND_ANY_RAY: i64 = 0x4000_0000_0000_0000;

/** A ray as one axis of a tree sees it, in cells, mirrored if need be so that it runs forwards. */
@unmanaged
class Axis {
  sign: i64;
  /** Where the ray starts, with its extent added and taken away. */
  front: i64;
  back: i64;
  /** More than it moves along this axis. Cutting gaps to this keeps their products in range. */
  travel: i64;
  /** The distance along the ray for one cell along this axis, rounded down and up. */
  leastStride: i64;
  mostStride: i64;
  /** Where in a node the sides are that the ray meets first and last. */
  nearRow: usize;
  farRow: usize;
}

/** A node or an item that the ray enters, and has yet to visit. */
@unmanaged
class Stop {
  distance: i64;
  child: usize;
  unused: u32;
}

/** Lists the items of a tree that a ray may meet, nearer branches first. Its axes and stops follow its fields. */
@unmanaged
export class TreeWalk {
  cellBits: i64;
  skipped: i64;
  stopCount: i32;
  unused: i32;

  @inline private axis(index: i32): Axis {
    return element<Axis>(changetype<usize>(this) + offsetof<TreeWalk>(), index);
  }

  @inline private stop(index: i32): Stop {
    if (DEBUG) assert(index < MAX_PENDING, 'A tree is too deep');
    return element<Stop>(changetype<usize>(this.axis(3)), index);
  }

  /** A cell of the tree is 2^cellBits units of length. */
  begin(tree: Tree, cellBits: i64, ray: Sweep, length: i64): void {
    this.cellBits = cellBits;
    this.skipped = ray.skipped;
    this.stopCount = <i32>(tree.nodeCount > 0);
    this.stop(0).distance = 0;
    this.stop(0).child = tree.start;
    for (let index = 0; index < 3; index++) {
      // Twice the margin holds the corners of a turned box that was grown by it.
      const reach = load<i64>(changetype<usize>(ray.extents) + <usize>index * 8) + 2 * CAST_MARGIN;
      const axis = this.axis(index);
      const part = load<i64>(changetype<usize>(ray.direction) + <usize>index * 8);
      axis.sign = part < 0 ? -1 : 1;
      const start = axis.sign * load<i64>(changetype<usize>(ray.start) + <usize>index * 8);
      axis.front = ((start + reach) >> cellBits) + 1;
      axis.back = (start - reach) >> cellBits;
      axis.travel = (scale(length, abs(part)) >> cellBits) + 1;
      axis.leastStride = ((<i64>1) << (30 + DISTANCE_BITS)) / max<i64>(abs(part), 1);
      axis.mostStride = part === 0 ? BEYOND_ANY_RAY : axis.leastStride + 1;
      axis.nearRow = <usize>(part < 0 ? index + 3 : index) * ROW;
      axis.farRow = <usize>(part < 0 ? index : index + 3) * ROW;
    }
  }

  /** The next item that may be met within `limit` of the cast's origin, or zero when there are no more. */
  next(limit: i64): usize {
    const last = (((limit - this.skipped) >> this.cellBits) + 1) << DISTANCE_BITS;
    while (this.stopCount > 0) {
      const stop = this.stop(--this.stopCount);
      if (stop.distance >= last) continue;
      if (stop.child & ITEM_TAG) return stop.child ^ ITEM_TAG;
      this.open(stop.child, last);
    }
    return 0;
  }

  /** Stacks the children that the ray enters, with the nearest on top. */
  private open(node: usize, last: i64): void {
    const first = this.stopCount;
    for (let lane = node; lane < node + <usize>LANES * 4; lane += 4) {
      const child = load<usize>(lane, CHILDREN);
      const distance = child ? this.distanceTo(lane, last) : -1;
      if (distance < 0) continue;
      let place = this.stopCount++;
      for (; place > first && this.stop(place - 1).distance < distance; place--) {
        v128.store(changetype<usize>(this.stop(place)), v128.load(changetype<usize>(this.stop(place - 1))));
      }
      this.stop(place).distance = distance;
      this.stop(place).child = child;
    }
  }

  /** At most the distance at which the ray enters a lane's box, or -1 if it surely misses. */
  private distanceTo(lane: usize, last: i64): i64 {
    let enter: i64 = 0;
    let exit = last;
    for (let index = 0; index < 3; index++) {
      const axis = this.axis(index);
      const near = axis.sign * load<i32>(lane + axis.nearRow) - axis.front;
      const far = axis.sign * load<i32>(lane + axis.farRow) - axis.back;
      if (far < 0 || near > axis.travel) return -1;
      enter = max(enter, max<i64>(near, 0) * axis.leastStride);
      exit = min(exit, min(far, axis.travel) * axis.mostStride);
    }
    return enter <= exit ? enter : -1;
  }
}

export const TREE_WALK_BYTES: usize =
  offsetof<TreeWalk>() + 3 * offsetof<Axis>() + <usize>MAX_PENDING * offsetof<Stop>();
