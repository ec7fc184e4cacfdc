import { Pose } from '../math/pose';
import { StoredPose } from '../math/stored-pose';
import { Vector, ZERO } from '../math/vector';
import { Bounds } from './bounds';
import { Tree } from './tree';
import { Triangle } from './triangle';

export enum ShapeKind {
  Box,
  Sphere,
  Capsule,
  Cylinder,
  Hull,
  Mesh,
  Heightfield,
  Compound,
}

/** Trees inside a shape have cells of 15 µm. */
export const SHAPE_CELL_BITS: i64 = 8;

/**
 * A shape as commands and files give it. What follows the header depends on the kind:
 *
 * | Kind | first, second, third | Then |
 * | box | half extents | |
 * | sphere, capsule, cylinder | radius, 0, half height | |
 * | hull | points | the points |
 * | mesh | vertices, triangles | the vertices; u32 indices, padded to 8 bytes |
 * | heightfield | columns, rows, holes | two signed spacings; the heights; the holes' cells, rising |
 * | compound | children | for each, a `ChildSource` and a `ShapeSource` |
 *
 * A body's state holds the header alone. For a hull and the kinds after it, `first` is then the content hash.
 */
@unmanaged
export class ShapeSource {
  kind: i64;
  first: i64;
  second: i64;
  third: i64;

  @inline get size(): Vector {
    return Vector.inside(this, offsetof<ShapeSource>('first'));
  }

  @inline get payload(): usize {
    return changetype<usize>(this) + offsetof<ShapeSource>();
  }

  @inline get isPrimitive(): bool {
    return <u64>this.kind < <u64>ShapeKind.Hull;
  }
}

@unmanaged
export class ChildSource extends StoredPose {
  @inline get shape(): ShapeSource {
    return changetype<ShapeSource>(changetype<usize>(this) + offsetof<ChildSource>());
  }
}

const extents = Vector.scratch();

/** A shape ready for collision. It starts with its bounds. */
@unmanaged
export class Shape extends Bounds {
  /** A box's half extents; for a round shape its radius, zero and its half height. */
  sizeX: i64;
  sizeY: i64;
  sizeZ: i64;
  kind: ShapeKind;
  /** Triangles of a hull, mesh or heightfield, or `Child` records of a compound. */
  items: usize;
  itemCount: i32;
  /** The most convex pieces, and the most placed shapes, that one search can find in it. */
  pieceCount: i32;
  partCount: i32;
  treeStart: usize;
  treeCapacity: usize;
  treeNodeCount: i32;
  /** Of a hull. */
  cornerCount: i32;
  unused: i32;

  @inline get size(): Vector {
    return Vector.inside(this, offsetof<Shape>('sizeX'));
  }

  @inline get tree(): Tree {
    return changetype<Tree>(changetype<usize>(this) + offsetof<Shape>('treeStart'));
  }

  /** A hull's corners follow its triangles. */
  @inline get corners(): usize {
    return this.items + <usize>this.itemCount * offsetof<Triangle>();
  }

  /** At least the distance of any of its points from its origin. Its rounding grows with this. */
  @inline get reach(): i64 {
    return max(-this.lowX, this.highX) + max(-this.lowY, this.highY) + max(-this.lowZ, this.highZ);
  }

  /** A sphere or a capsule: all that lies within its radius of a point or a segment. */
  @inline get isSmooth(): bool {
    return this.kind === ShapeKind.Sphere || this.kind === ShapeKind.Capsule;
  }

  setPrimitive(source: ShapeSource): void {
    this.kind = <ShapeKind>source.kind;
    this.size.copy(source.size);
    this.pieceCount = 1;
    this.partCount = 1;
    extents.copy(source.size);
    if (this.kind !== ShapeKind.Box) extents.y = extents.x;
    if (this.isSmooth) extents.z += extents.x;
    this.setAround(ZERO, extents);
  }
}

/** One child of a compound: its pose in the compound, and its shape. */
@unmanaged
export class Child extends Pose {
  shape: Shape;
  /** How many convex pieces the children before it have. */
  firstPiece: i32;
}
