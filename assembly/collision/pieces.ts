import { element } from '../base/storage';
import { METRE } from '../math/fixed';
import { Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { Child, Shape, ShapeKind } from './shape';

// A shape is one or more convex pieces, which are numbered in the order in which they were given.

/** Along each axis, from its origin. */
export const MAX_PROP_EXTENT: i64 = 100 * METRE;
export const MAX_PROP_PIECES: i32 = 256;

/** Why a shape cannot be a prop's. */
export enum PropShapeFault {
  None,
  /** It is or holds a mesh or a heightfield. */
  NoVolume,
  TooLarge,
  TooManyPieces,
}

function isSolid(shape: Shape): bool {
  if (shape.kind !== ShapeKind.Compound) return shape.kind <= ShapeKind.Hull;
  for (let index = 0; index < shape.itemCount; index++) {
    if (!isSolid(element<Child>(shape.items, index).shape)) return false;
  }
  return true;
}

export function propShapeFault(shape: Shape): PropShapeFault {
  if (!isSolid(shape)) return PropShapeFault.NoVolume;
  if (!shape.low.isWithin(MAX_PROP_EXTENT) || !shape.high.isWithin(MAX_PROP_EXTENT)) return PropShapeFault.TooLarge;
  return shape.pieceCount > MAX_PROP_PIECES ? PropShapeFault.TooManyPieces : PropShapeFault.None;
}

const offset = Vector.scratch();

/** Where a piece lies. */
@unmanaged
export class Placement extends Pose {
  /** Which triangle it is, if it belongs to a mesh or a heightfield. */
  triangle: i32;
  unused: i32;

  @inline static create(): Placement {
    return changetype<Placement>(memory.data(offsetof<Placement>(), 8));
  }

  /** Goes on into a space that lies at `inner` in this one. */
  enter(inner: Pose): void {
    this.rotate(offset, inner.origin);
    this.origin.add(offset);
    this.setProduct(this, inner);
  }
}

/** Finds one piece of a shape that lies at `pose`. Returns the solid that it is, or the mesh that it is in. */
export function placePiece(out: Placement, shape: Shape, pose: Pose, index: i32): Shape {
  out.copyPose(pose);
  while (shape.kind === ShapeKind.Compound) {
    let low = 0;
    for (let high = shape.itemCount; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (element<Child>(shape.items, middle).firstPiece > index) high = middle;
      else low = middle;
    }
    const child = element<Child>(shape.items, low);
    out.enter(child);
    index -= child.firstPiece;
    shape = child.shape;
  }
  out.triangle = index;
  return shape;
}
