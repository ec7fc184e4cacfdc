import { element } from '../base/storage';
import { METRE } from '../math/fixed';
import { Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { Child, Shape, ShapeKind } from './shape';

// A prop's shape is one or more convex pieces, which are numbered in the order in which they were given.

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

/** Returns one piece of a shape that lies at `pose`, and writes where that piece lies. */
export function placePiece(out: Pose, shape: Shape, pose: Pose, index: i32): Shape {
  out.copyPose(pose);
  while (shape.kind === ShapeKind.Compound) {
    let at = 0;
    if (shape.pieceCount === shape.itemCount) {
      at = index;
      index = 0;
    }
    while (index >= element<Child>(shape.items, at).shape.pieceCount) {
      index -= element<Child>(shape.items, at++).shape.pieceCount;
    }
    const child = element<Child>(shape.items, at);
    out.rotate(offset, child.origin);
    out.origin.add(offset);
    out.setProduct(out, child);
    shape = child.shape;
  }
  return shape;
}
