import { copyRecord, element } from '../base/storage';
import { ONE } from '../math/fixed';
import { MAX_COMPOUND_DEPTH } from '../math/limits';
import { Matrix } from '../math/matrix';
import { IDENTITY, Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { Bounds, Leaf } from './bounds';
import { PiecePair, Touch } from './piece-pair';
import { Placement, placePiece } from './pieces';
import { Child, SHAPE_CELL_BITS, Shape, ShapeKind } from './shape';
import { findTouch } from './touch';
import { CHILDREN, ITEM_TAG, Tree } from './tree';
import { Triangle } from './triangle';

// The mid phase of props: which pieces of two shapes are within the margin of each other.

/** Past this many, the deepest are kept, and an even scatter of those that are about as deep. */
export const MAX_CANDIDATES: i32 = 128;
/** About as deep: within this many bits less than the prop's size. */
const RANK_BITS: i64 = 9;
/** A face's lead is this many bits less than the slop: a few times what the search can be off by. */
const FACE_LEAD_BITS: i64 = 5;
/** A key has the number of the second shape's piece below this bit, and that of the first above. */
export const FIRST_PIECE_BIT: u32 = 24;
/** Spreads neighbouring keys over all 32 bits: 2^32 over the golden ratio. */
export const SCATTER: u32 = 0x9e37_79b1;

/** A pair of pieces that touch, in the space of the second shape. */
@unmanaged
export class Candidate extends Touch {
  /** The normal that its points are taken along, once that is decided. */
  takenX: i64;
  takenY: i64;
  takenZ: i64;
  /** Its distance, less a lead for a face, whose normal is exact where that of an edge beside it is not. */
  order: i64;
  key: u32;
  isOwn: bool;
  isInCrack: bool;
  unusedByCrack: u16;

  @inline get taken(): Vector {
    return Vector.inside(this, offsetof<Candidate>('takenX'));
  }
}

const ownPlace = Placement.create();
const trianglePose = Pose.reserve();
const inverse = Matrix.scratch();
const bounds = Bounds.scratch();
/** For each depth of the second shape: where the first piece lies in it, and the cells that are near that. */
const poses = memory.data((MAX_COMPOUND_DEPTH + 1) * offsetof<Pose>(), 8);
const regions = memory.data((MAX_COMPOUND_DEPTH + 1) * offsetof<Leaf>(), 8);

/** Two shapes, and their candidates, which follow it with room for one more. It starts with where `pair`'s space lies. */
@unmanaged
export class Candidates extends Placement {
  margin: i64;
  first: Shape;
  second: Shape;
  pose: Pose;
  pair: PiecePair;
  count: i32;
  unusedToo: i32;

  @inline static reserveList(): Candidates {
    const bytes = offsetof<Candidates>() + (MAX_CANDIDATES + 1) * offsetof<Candidate>();
    return changetype<Candidates>(memory.data(<i32>bytes, 8));
  }

  @inline at(index: i32): Candidate {
    return element<Candidate>(changetype<usize>(this) + offsetof<Candidates>(), index);
  }

  /** Sets `pair` to the pieces that a key names. */
  load(key: u32): void {
    const pair = this.pair;
    pair.own.setPiece(placePiece(ownPlace, this.first, this.pose, key >> FIRST_PIECE_BIT), null);
    const shape = placePiece(this, this.second, IDENTITY, key & ((1 << FIRST_PIECE_BIT) - 1));
    const triangle = shape.kind > ShapeKind.Hull ? element<Triangle>(shape.items, this.triangle) : null;
    if (triangle) {
      triangle.getAxes(inverse);
      trianglePose.setInverse(inverse);
      triangle.getCorner(trianglePose.origin, 0);
      this.enter(trianglePose);
    }
    pair.other.setPiece(shape, triangle);
    pair.setRelative(this, ownPlace);
    pair.prepare();
  }

  /** Finds the same ones whatever the shape of a tree, though not in the same order. */
  gather(): void {
    this.count = 0;
    for (let index = 0; index < this.first.pieceCount; index++) {
      const piece = placePiece(ownPlace, this.first, this.pose, index);
      element<Pose>(poses, 0).copyPose(ownPlace);
      this.visit(piece, this.second, (<u32>index) << FIRST_PIECE_BIT, 0);
    }
  }

  /** Moves to `index` the deepest of the candidates from there on. */
  bringDeepest(index: i32): Candidate {
    const place = this.at(index);
    let deepest = place;
    for (let later = index + 1; later < this.count; later++) {
      const other = this.at(later);
      if (other.order === deepest.order ? other.key < deepest.key : other.order < deepest.order) {
        deepest = other;
      }
    }
    const spare = this.at(MAX_CANDIDATES);
    copyRecord(spare, deepest);
    copyRecord(deepest, place);
    copyRecord(place, spare);
    return place;
  }

  private visit(piece: Shape, shape: Shape, key: u32, depth: i32): void {
    bounds.setOuter(element<Pose>(poses, depth), piece);
    bounds.grow(this.margin);
    if (!shape.overlaps(bounds)) return;
    if (shape.kind <= ShapeKind.Hull) {
      this.consider(key);
      return;
    }
    element<Leaf>(regions, depth).setBounds(bounds, SHAPE_CELL_BITS);
    this.visitNode(piece, shape, key, depth, shape.tree.start);
  }

  private visitNode(piece: Shape, shape: Shape, key: u32, depth: i32, node: usize): void {
    for (let hits = Tree.hitLanes(node, element<Leaf>(regions, depth)); hits; hits &= hits - 1) {
      const below = load<usize>(node + <usize>ctz(hits) * 4, CHILDREN);
      const item = below ^ ITEM_TAG;
      if (item & ITEM_TAG) {
        this.visitNode(piece, shape, key, depth, below);
      } else if (shape.kind === ShapeKind.Compound) {
        const child = changetype<Child>(item);
        element<Pose>(poses, depth + 1).setRelative(child, element<Pose>(poses, depth));
        this.visit(piece, child.shape, key + child.firstPiece, depth + 1);
      } else {
        this.consider(key + <u32>((item - shape.items) / offsetof<Triangle>()));
      }
    }
  }

  private consider(key: u32): void {
    const candidate = this.at(this.count);
    this.load(key);
    if (!findTouch(candidate, this.pair, this.margin)) return;
    candidate.order = candidate.distance - (candidate.normal.span() === ONE ? this.pair.slop >> FACE_LEAD_BITS : 0);
    this.rotate(candidate.normal, candidate.normal);
    this.toOuter(candidate.witness, candidate.witness);
    candidate.key = key;
    if (this.count < MAX_CANDIDATES) {
      this.count++;
      return;
    }
    let worst = candidate;
    for (let index = 0; index < MAX_CANDIDATES; index++) {
      if (this.rankOf(this.at(index)) > this.rankOf(worst)) worst = this.at(index);
    }
    copyRecord(worst, candidate);
  }

  /** Lower is better, and no two are equal. */
  private rankOf(candidate: Candidate): i64 {
    const bits = max<i64>(64 - RANK_BITS - clz(this.first.reach), 12);
    return ((((candidate.distance >> (bits - 1)) + 1) >> 1) << 32) + <i64>(candidate.key * SCATTER);
  }
}
