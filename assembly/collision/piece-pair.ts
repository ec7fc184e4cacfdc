import { element } from '../base/storage';
import { areNarrow, METRE } from '../math/fixed';
import { Vector } from '../math/vector';
import { Convex, ConvexPair } from './convex';
import { Gap } from './convex-gap';
import { Shape, ShapeKind } from './shape';
import { Triangle } from './triangle';

/** A pair's slop is this many bits below its thickness, */
const SLOP_BITS: i64 = 10;
/** and at most a quarter of a millimetre, before rounding is allowed for. */
const MAX_SLOP: i64 = METRE >> 12;

const corners = memory.data(3 * offsetof<Vector>(), 8);

/** One convex piece of a shape, in its own space. */
@unmanaged
export class Piece extends Convex {
  /** Of its bounds. */
  middleX: i64;
  middleY: i64;
  middleZ: i64;
  halfX: i64;
  halfY: i64;
  halfZ: i64;
  /** The solid that it is, or the mesh that it is in. */
  shape: Shape;
  triangle: Triangle | null;

  @inline static create(): Piece {
    return changetype<Piece>(memory.data(offsetof<Piece>(), 8));
  }

  @inline get middle(): Vector {
    return Vector.inside(this, offsetof<Piece>('middleX'));
  }

  @inline get half(): Vector {
    return Vector.inside(this, offsetof<Piece>('halfX'));
  }

  /** Only one piece at a time can be a triangle. */
  setPiece(shape: Shape, triangle: Triangle | null): void {
    this.shape = shape;
    this.triangle = triangle;
    if (triangle) {
      this.setTriangle(triangle, corners);
      this.half.set(this.x >> 1, this.y >> 1, 0);
      this.middle.copy(this.half);
    } else {
      this.setSolid(shape);
      this.half.set((shape.highX - shape.lowX) >> 1, (shape.highY - shape.lowY) >> 1, (shape.highZ - shape.lowZ) >> 1);
      this.middle.setSum(shape.low, this.half);
    }
  }

  /** As `findSupport`, but it rounds nothing among the points of a hull or triangle that is short enough. */
  findCorner(out: Vector, direction: Vector): void {
    if (this.shape.kind < ShapeKind.Hull || !areNarrow(this.x, this.y, this.z)) {
      this.findSupport(out, direction);
      return;
    }
    const x = direction.x;
    const y = direction.y;
    const z = direction.z;
    let best = this.points;
    let furthest = i64.MIN_VALUE;
    const end = changetype<usize>(element<Vector>(best, this.pointCount));
    for (let at = best; at < end; at += offsetof<Vector>()) {
      const point = changetype<Vector>(at);
      const height = point.x * x + point.y * y + point.z * z;
      best = select(at, best, height > furthest);
      furthest = max(furthest, height);
    }
    out.copy(changetype<Vector>(best));
  }

  get thickness(): i64 {
    return this.triangle ? i64.MAX_VALUE : min(min(this.halfX, this.halfY), this.halfZ);
  }
}

/** A piece of a prop, and one of any shape, in the space of the second. */
@unmanaged
export class PiecePair extends ConvexPair {
  /** The least half extent of either solid. */
  thickness: i64;
  /** A distance that is too small to matter to a contact, and well above rounding. */
  slop: i64;
  /** `tolerance`, worked out once. */
  rounding: i64;

  @inline static reservePair(): PiecePair {
    return changetype<PiecePair>(memory.data(offsetof<PiecePair>(), 8));
  }

  @inline get own(): Piece {
    return changetype<Piece>(this.first);
  }

  @inline get other(): Piece {
    return changetype<Piece>(this.second);
  }

  /** Whether a search can only come near the normal, and never hit it. */
  get hasRim(): bool {
    return this.own.shape.kind === ShapeKind.Cylinder || this.other.shape.kind === ShapeKind.Cylinder;
  }

  /** Once both pieces and the pose are set. */
  prepare(): void {
    this.thickness = min(this.own.thickness, this.other.thickness);
    this.rounding = this.tolerance;
    this.slop = min(this.thickness >> SLOP_BITS, MAX_SLOP) + 4 * this.rounding;
  }
}

/** The widest gap between two pieces, and the witness: a point of the second that is that far from the first. */
@unmanaged
export class Touch extends Gap {
  witnessX: i64;
  witnessY: i64;
  witnessZ: i64;

  @inline static create(): Touch {
    return changetype<Touch>(memory.data(offsetof<Touch>(), 8));
  }

  @inline get witness(): Vector {
    return Vector.inside(this, offsetof<Touch>('witnessX'));
  }
}
