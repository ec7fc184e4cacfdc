import { DEBUG } from '../base/debug';
import { Block, List } from '../base/storage';
import { Matrix } from '../math/matrix';
import { IDENTITY } from '../math/pose';
import { Vector } from '../math/vector';
import { Bounds, Leaf } from './bounds';
import { findClusters, makeRoomForClusters, SPARE_ROOM, sift } from './clusters';
import { Memo } from './memo';
import { Child, SHAPE_CELL_BITS, Shape, ShapeKind } from './shape';
import { Triangle } from './triangle';

/** The most pieces and parts that one gathering holds. */
export const MAX_GATHERED: i32 = 65_536;
/** Covers the rounding of a region's change of space: 15 µm. */
const REGION_SLACK: i64 = 256;

/** A shape as seen from the query's space, with those of its pieces that lie in the gathered region. */
@unmanaged
export class Part extends Matrix {
  /** The query's origin in the shape's space. */
  originX: i64;
  originY: i64;
  originZ: i64;
  /** From the shape's axes to the query's: often a body's own matrix, otherwise the one this starts with. */
  rotation: Matrix;
  shape: Shape;
  owner: usize;
  /** Its clusters in `found`. A convex shape has none, and is the piece itself. */
  first: i32;
  end: i32;
  /** In the debug core, this changes whenever its gathering begins again. */
  version: u16;
  unused: u16;

  @inline get origin(): Vector {
    return Vector.inside(this, offsetof<Part>('originX'));
  }

  @inline toShapeSpace(out: Vector, point: Vector): void {
    if (this.rotation === IDENTITY) out.copy(point);
    else this.rotation.unrotate(out, point);
    out.add(this.origin);
  }
}

const shapeMiddle = Vector.scratch();
const shapeHalf = Vector.scratch();
const shapeRegion = Bounds.scratch();
const cells = Leaf.scratch();

/** The mid phase: the parts and convex pieces in a region, found once for all the tests that follow in it. */
@unmanaged
export class Gathering extends Bounds {
  parts: Block;
  /** Clusters of triangles, and the children of compounds on the way to them. */
  found: List<usize>;
  partCount: i32;
  /** Triangles and children. The bound is on their sum, so the order of the bodies does not decide it. */
  pieceCount: i32;
  /** Whether the region held more than there is room for. What was gathered is then of no use. */
  hasOverflowed: bool;

  @inline static reserve(): Gathering {
    const gathering = changetype<Gathering>(memory.data(offsetof<Gathering>(), 8));
    gathering.parts = Block.reserve();
    gathering.found = List.create<usize>();
    return gathering;
  }

  /** For all the parts, and all the pieces and parts, in the world, or else for `MAX_GATHERED`. */
  makeRoom(mostParts: i32, mostFound: i32): void {
    this.parts.ensure(<usize>(mostParts + 1) * offsetof<Part>());
    this.found.makeRoom(mostFound + SPARE_ROOM);
    makeRoomForClusters(mostFound);
  }

  @inline partAt(index: i32): Part {
    return this.parts.recordAt<Part>(index);
  }

  @inline begin(region: Bounds): void {
    if (DEBUG) for (let index = 0; index < this.partCount; index++) this.partAt(index).version++;
    this.copy(region);
    this.partCount = 0;
    this.found.count = 0;
    this.pieceCount = 0;
    this.hasOverflowed = false;
  }

  /** The record for the next part, which needs a rotation and an origin before it is added. */
  @inline nextPart(): Part {
    return this.partAt(this.partCount);
  }

  /** A `memo` speeds up the search of a mesh that is searched again and again. */
  add(part: Part, shape: Shape, owner: usize, memo: Memo | null): void {
    if (DEBUG) assert(part === this.nextPart(), 'Only the next part can be added');
    if (this.hasOverflowed || this.partCount >= MAX_GATHERED) {
      this.hasOverflowed = true;
      return;
    }
    part.shape = shape;
    part.owner = owner;
    part.first = this.found.count;
    part.end = part.first;
    this.partCount++;
    if (shape.kind >= ShapeKind.Hull) this.search(part, shape, memo);
  }

  /** Sets `shapeRegion` to the region as it lies in a part's space. */
  @inline private boundIn(part: Part): void {
    shapeMiddle.set((this.lowX + this.highX) / 2, (this.lowY + this.highY) / 2, (this.lowZ + this.highZ) / 2);
    shapeHalf.setDifference(this.high, shapeMiddle);
    part.toShapeSpace(shapeMiddle, shapeMiddle);
    if (part.rotation !== IDENTITY) part.rotation.unrotateExtents(shapeHalf, shapeHalf);
    shapeRegion.setAround(shapeMiddle, shapeHalf);
    shapeRegion.grow(REGION_SLACK);
  }

  private search(part: Part, shape: Shape, memo: Memo | null): void {
    this.boundIn(part);
    if (shape.kind === ShapeKind.Hull) {
      if (!shape.overlaps(shapeRegion)) this.partCount--;
      return;
    }
    cells.setBounds(shapeRegion, SHAPE_CELL_BITS);
    const found = this.found;
    const room = MAX_GATHERED - this.pieceCount;
    if (shape.kind !== ShapeKind.Compound) {
      this.pieceCount += memo
        ? memo.find(shape.tree, cells, found, room, MAX_GATHERED)
        : findClusters(shape.tree, cells, found, room, MAX_GATHERED);
      this.hasOverflowed = this.pieceCount > MAX_GATHERED;
      part.end = found.count;
      return;
    }
    this.hasOverflowed = !shape.tree.search(cells, found, found.count + room);
    const end = found.count;
    this.pieceCount += end - part.first;
    for (let index = part.first; index < end && !this.hasOverflowed; index++) {
      const child = changetype<Child>(found.at(index));
      const inner = this.nextPart();
      inner.setProduct(part.rotation, child);
      inner.rotation = inner;
      child.toInner(inner.origin, part.origin);
      this.add(inner, child.shape, part.owner, null);
    }
  }

  /** The part's gathered triangles that may be within `reach` of a segment in its space. Valid until the next call. */
  @inline trianglesNear(part: Part, from: Vector, to: Vector, reach: i64): List<Triangle> {
    return sift(this.found.start + <usize>part.first * sizeof<usize>(), part.end - part.first, from, to, reach);
  }
}

const noRoom = List.create<usize>();

/** Whether a shape may have anything in a region of its own space. */
export function mayOccupy(shape: Shape, region: Bounds): bool {
  if (!shape.overlaps(region)) return false;
  if (shape.kind <= ShapeKind.Hull) return true;
  cells.setBounds(region, SHAPE_CELL_BITS);
  return !shape.tree.search(cells, noRoom, 0);
}
