import { Matrix } from '../math/matrix';
import { IDENTITY } from '../math/pose';
import { Block, element, List } from '../base/storage';
import { Vector } from '../math/vector';
import { Bounds, Leaf } from './bounds';
import { findClusters, makeRoomForClusters, SPARE_ROOM, sift } from './clusters';
import { Memo } from './memo';
import { Child, SHAPE_CELL_BITS, Shape, ShapeKind } from './shape';

/** The most pieces and parts that one gathering holds. */
export const MAX_GATHERED: i32 = 65_536;
/** Covers the rounding of a region's change of space: 15 µm. */
const REGION_SLACK: i64 = 256;

/** A shape as seen from the working space, with those of its pieces that lie in the gathered region. */
@unmanaged
export class Part extends Matrix {
  /** The working space's origin in the shape's space. */
  originX: i64;
  originY: i64;
  originZ: i64;
  /** From the shape's axes to the working ones: often a body's own matrix, otherwise the one this starts with. */
  rotation: Matrix;
  shape: Shape;
  owner: usize;
  /** Its clusters in `found`. A convex shape has none, and is the piece itself. */
  first: i32;
  end: i32;
  unused: i32;

  @inline get origin(): Vector {
    return Vector.inside(this, offsetof<Part>('originX'));
  }

  @inline toShapeSpace(out: Vector, point: Vector): void {
    if (this.rotation === IDENTITY) out.copy(point);
    else this.rotation.unrotate(out, point);
    out.add(this.origin);
  }
}

const parts = Block.reserve();
export let partCount = 0;
/** Clusters of triangles, and the children of compounds on the way to them. */
const found = List.create<usize>();
/** Triangles and children. The bound is on their sum, so the order of the bodies does not decide it. */
let pieceCount = 0;
/** Whether the region held more than there is room for. What was gathered is then of no use. */
export let hasOverflowed = false;

const middle = Vector.scratch();
const half = Vector.scratch();
const shapeMiddle = Vector.scratch();
const shapeHalf = Vector.scratch();
const shapeRegion = Bounds.scratch();
const cells = Leaf.scratch();

/** For all the parts, and all the pieces and parts, in the world, or else for `MAX_GATHERED`. */
export function makeRoomForPieces(mostParts: i32, mostFound: i32): void {
  parts.ensure(<usize>(mostParts + 1) * offsetof<Part>());
  found.makeRoom(mostFound + SPARE_ROOM);
  makeRoomForClusters(mostFound);
}

export function partAt(index: i32): Part {
  return element<Part>(parts.start, index);
}

export function beginGathering(region: Bounds): void {
  partCount = 0;
  found.count = 0;
  pieceCount = 0;
  hasOverflowed = false;
  middle.set((region.lowX + region.highX) / 2, (region.lowY + region.highY) / 2, (region.lowZ + region.highZ) / 2);
  half.setDifference(region.high, middle);
}

/** The record for the next part. Give it a rotation and an origin, then call `gatherPart`. */
export function nextPart(): Part {
  return partAt(partCount);
}

/** A `memo` speeds up the search of a mesh that is searched again and again. */
export function gatherPart(part: Part, shape: Shape, owner: usize, memo: Memo | null): void {
  if (hasOverflowed || partCount >= MAX_GATHERED) {
    hasOverflowed = true;
    return;
  }
  part.shape = shape;
  part.owner = owner;
  part.first = found.count;
  part.end = found.count;
  partCount++;
  if (shape.kind >= ShapeKind.Hull) searchPart(part, shape, memo);
}

function searchPart(part: Part, shape: Shape, memo: Memo | null): void {
  part.toShapeSpace(shapeMiddle, middle);
  if (part.rotation === IDENTITY) shapeHalf.copy(half);
  else part.rotation.unrotateExtents(shapeHalf, half);
  shapeRegion.setAround(shapeMiddle, shapeHalf);
  shapeRegion.grow(REGION_SLACK);
  if (shape.kind === ShapeKind.Hull) {
    if (!shape.overlaps(shapeRegion)) partCount--;
    return;
  }
  cells.setBounds(shapeRegion, SHAPE_CELL_BITS);
  const room = MAX_GATHERED - pieceCount;
  if (shape.kind !== ShapeKind.Compound) {
    pieceCount += memo
      ? memo.find(shape.tree, cells, found, room, MAX_GATHERED)
      : findClusters(shape.tree, cells, found, room, MAX_GATHERED);
    hasOverflowed = pieceCount > MAX_GATHERED;
    part.end = found.count;
    return;
  }
  hasOverflowed = !shape.tree.search(cells, found, found.count + room);
  const end = found.count;
  pieceCount += end - part.first;
  for (let index = part.first; index < end && !hasOverflowed; index++) {
    const child = changetype<Child>(found.at(index));
    const inner = nextPart();
    inner.setProduct(part.rotation, child);
    inner.rotation = inner;
    child.toInner(inner.origin, part.origin);
    gatherPart(inner, child.shape, part.owner, null);
  }
}

/** Fills `sifted` with the part's gathered triangles that may be within `reach` of a segment in its space. */
export function siftPart(part: Part, from: Vector, to: Vector, reach: i64): void {
  sift(found.start + <usize>part.first * sizeof<usize>(), part.end - part.first, from, to, reach);
}

const noRoom = List.create<usize>();

/** Whether a shape may have anything in a region of its own space. */
export function mayOccupy(shape: Shape, region: Bounds): bool {
  if (!shape.overlaps(region)) return false;
  if (shape.kind <= ShapeKind.Hull) return true;
  cells.setBounds(region, SHAPE_CELL_BITS);
  return !shape.tree.search(cells, noRoom, 0);
}
