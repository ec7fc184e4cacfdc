import { List } from '../base/storage';
import { METRE } from '../math/fixed';
import { Leaf } from './bounds';
import { clustersAmong, findClusters } from './clusters';
import { SHAPE_CELL_BITS } from './shape';
import { LANES, Tree } from './tree';

// A walker searches nearly the same part of a mesh on every tick. So it searches a wider box once, and until it leaves
// that, looks only at the nodes that were found. The answer is the one that a search gives.

/** In cells: 0.5 m, which is eight ticks of walking. */
const MARGIN: i64 = (METRE / 2) >> SHAPE_CELL_BITS;
/** With more nodes than this, a search is as quick. */
const MOST_NODES: i32 = 31;
const MOST_TRIANGLES: i32 = MOST_NODES * LANES;

/** Rises when geometry is freed, since another tree may then be built at the same address. */
let generation: u32 = 0;

export function forgetMemos(): void {
  generation++;
}

/** Starts with the wider box, whose `item` is the tree's start. The nodes follow its fields. All zero is empty. */
@unmanaged
export class Memo extends Leaf {
  generation: u32;
  /** Over `MOST_NODES` if they did not fit. */
  nodeCount: i32;

  @inline get nodes(): usize {
    return changetype<usize>(this) + offsetof<Memo>();
  }

  /** As `findClusters`. */
  find(tree: Tree, box: Leaf, clusters: List<usize>, mostTriangles: i32, mostNodes: i32): i32 {
    if (mostTriangles >= MOST_TRIANGLES) {
      if (this.item !== tree.start || this.generation !== generation || !this.contains(box))
        this.fill(tree, box, clusters, mostNodes);
      if (this.nodeCount <= MOST_NODES) return clustersAmong(this.nodes, this.nodeCount, box, clusters);
    }
    return findClusters(tree, box, clusters, mostTriangles, mostNodes);
  }

  /** Borrows the room at the end of `clusters`. */
  private fill(tree: Tree, box: Leaf, clusters: List<usize>, mostNodes: i32): void {
    this.setGrown(box, MARGIN);
    this.item = tree.start;
    this.generation = generation;
    const first = clusters.count;
    const isWhole = findClusters(tree, this, clusters, MOST_TRIANGLES, mostNodes) <= MOST_TRIANGLES;
    this.nodeCount = isWhole ? clusters.count - first : MOST_NODES + 1;
    clusters.count = first;
    if (this.nodeCount <= MOST_NODES) memory.copy(this.nodes, clusters.start + <usize>first * 4, this.nodeCount * 4);
  }
}

export const MEMO_BYTES: usize = (offsetof<Memo>() + <usize>MOST_NODES * 4 + 7) & ~7;
