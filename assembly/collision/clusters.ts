import { DEBUG } from '../base/debug';
import { List } from '../base/storage';
import { Vector } from '../math/vector';
import { Leaf } from './bounds';
import { SHAPE_CELL_BITS } from './shape';
import { ALL_LANES, CHILDREN, ITEM_TAG, LANES, PACKINGS, ROW, Tree } from './tree';
import { Triangle } from './triangle';

// A mesh is searched once for a whole move, and each test then sifts what was found, four triangles at a time.
// A cluster is the address of a node, with a bit in its low four for each lane whose triangle was found.
// Which lanes are hit cannot be predicted, so nothing here branches on it.

/** Covers the rounding of a segment's end and of a distance to the largest triangle, twice over: 0.12 mm. */
const SIFT_SLACK: i64 = 2048;
/** Gaps are cut to this many bits, so that three squares add up in 31. */
const GAP_BITS: i64 = 14;

/** Writes four words whatever the lanes, and returns where those that count end. */
function append(at: usize, words: v128, lanes: i32): usize {
  v128.store(at, i8x16.swizzle(words, v128.load(PACKINGS + <usize>lanes * 16)));
  return at + <usize>popcnt(lanes) * 4;
}

/** A bit for each of four children that is an item: its tag is moved up to the sign. */
function itemLanes(children: v128): i32 {
  return i32x4.bitmask(i32x4.shl(children, clz(<i32>ITEM_TAG)));
}

/** The nodes of one search, in the order of their visits. */
const queue = List.create<usize>();
const sifted = List.create<Triangle>();

/** A list is written past its end by the lanes of one node, and a search stops a node after its limit. */
export const SPARE_ROOM: i32 = 2 * LANES;

export function makeRoomForClusters(mostTriangles: i32): void {
  queue.makeRoom(mostTriangles + SPARE_ROOM);
  sifted.makeRoom(mostTriangles + SPARE_ROOM);
}

/**
 * Appends the clusters that overlap `box`, and returns how many triangles they hold. It gives up, and returns more than
 * `mostTriangles`, once it has passed that many or `mostNodes`.
 */
export function findClusters(tree: Tree, box: Leaf, clusters: List<usize>, mostTriangles: i32, mostNodes: i32): i32 {
  const last = queue.start + <usize>mostNodes * 4;
  let kept = clusters.start + <usize>clusters.count * 4;
  let end = queue.start + 4;
  let triangles = 0;
  queue.put(0, tree.start);
  for (let next = queue.start; next < end; next += 4) {
    if (end > last || triangles > mostTriangles) return mostTriangles + 1;
    if (DEBUG) assert(end + <usize>LANES * 4 <= queue.start + queue.capacity, 'No room was made to search in');
    if (DEBUG) assert(kept < clusters.start + clusters.capacity, 'No room was made for the clusters');
    const node = load<usize>(next);
    const hits = Tree.hitLanes(node, box);
    const children = v128.load(node, CHILDREN);
    const items = hits & itemLanes(children);
    end = append(end, children, hits ^ items);
    store<usize>(kept, node | <usize>items);
    kept += <usize>(items !== 0) * 4;
    triangles += popcnt(items);
  }
  clusters.count = <i32>((kept - clusters.start) >> 2);
  return triangles;
}

/** As `findClusters`, given the `count` clusters at `first` that were found for a box around this one. */
export function clustersAmong(first: usize, count: i32, box: Leaf, clusters: List<usize>): i32 {
  let kept = clusters.start + <usize>clusters.count * 4;
  let triangles = 0;
  for (let index = 0; index < count; index++) {
    const cluster = load<usize>(first + <usize>index * 4);
    const node = cluster & ~ALL_LANES;
    const items = Tree.hitLanes(node, box) & <i32>(cluster - node);
    store<usize>(kept, node | <usize>items);
    kept += <usize>(items !== 0) * 4;
    triangles += popcnt(items);
  }
  clusters.count = <i32>((kept - clusters.start) >> 2);
  return triangles;
}

function lowCell(a: i64, b: i64): v128 {
  return i32x4.splat(<i32>(min(a, b) >> SHAPE_CELL_BITS));
}

function highCell(a: i64, b: i64): v128 {
  return i32x4.splat(<i32>(max(a, b) >> SHAPE_CELL_BITS) + 1);
}

function squaredGaps(row: usize, low: v128, high: v128, shift: i32): v128 {
  const apart = i32x4.max_s(i32x4.sub(v128.load(row), high), i32x4.sub(low, v128.load(row, 3 * ROW)));
  const gap = i32x4.min_s(i32x4.shr_s(i32x4.max_s(apart, i32x4.splat(0)), shift), i32x4.splat(1 << (<i32>GAP_BITS)));
  return i32x4.mul(gap, gap);
}

/** Those triangles of some clusters whose bounds come within `reach` of a segment's. Valid until the next call. */
export function sift(first: usize, count: i32, from: Vector, to: Vector, reach: i64): List<Triangle> {
  const lowX = lowCell(from.x, to.x);
  const lowY = lowCell(from.y, to.y);
  const lowZ = lowCell(from.z, to.z);
  const highX = highCell(from.x, to.x);
  const highY = highCell(from.y, to.y);
  const highZ = highCell(from.z, to.z);
  const cells = (reach + SIFT_SLACK) >> SHAPE_CELL_BITS;
  const shift = <i32>max<i64>(64 - GAP_BITS - clz(cells), 0);
  const coarse = <i32>(cells >> <i64>shift) + 1;
  const limit = i32x4.splat(coarse * coarse);
  let end = sifted.start;
  for (let index = 0; index < count; index++) {
    const cluster = load<usize>(first + <usize>index * 4);
    const node = cluster & ~ALL_LANES;
    const across = i32x4.add(squaredGaps(node, lowX, highX, shift), squaredGaps(node + ROW, lowY, highY, shift));
    const isNear = i32x4.lt_s(i32x4.add(across, squaredGaps(node + 2 * ROW, lowZ, highZ, shift)), limit);
    const triangles = v128.xor(v128.load(node, CHILDREN), i32x4.splat(<i32>ITEM_TAG));
    end = append(end, triangles, i32x4.bitmask(isNear) & <i32>(cluster - node));
  }
  sifted.count = <i32>((end - sifted.start) >> 2);
  if (DEBUG) assert(end + <usize>LANES * 4 <= sifted.start + sifted.capacity, 'No room was made to sift in');
  return sifted;
}

/** Keeps those triangles whose normal has at least a cosine with an axis, either way. */
export function siftByFlatness(triangles: List<Triangle>, axis: Vector, leastFlatness: i64): void {
  const count = triangles.count;
  let kept = 0;
  for (let index = 0; index < count; index++) {
    const triangle = triangles.at(index);
    triangles.put(kept, triangle);
    kept += <i32>(abs(triangle.tiltOf(axis)) >= leastFlatness);
  }
  triangles.count = kept;
}
