import { fingerprint as fingerprintBytes } from '../bytes/checksums.js';
import { SurefootError } from '../error.js';
import { MAX_PIECES } from '../generated/layout.js';
import { writeShape } from '../host/encoding/shape.js';
import { FixedWriter } from '../host/writer.js';
import {
  add,
  compose,
  dot,
  IDENTITY,
  multiplyParts,
  normalizeRotation,
  rotate,
  subtract,
  vector,
  ZERO,
} from '../math/vectors.js';
import type { Rotation, Shape, Vector } from '../types.js';
import { copyRotation, copyVector } from './copies.js';
import { tooManyTriangles } from './corners.js';
import { type Piece, piecesOfLeaf, placePiece, SMALLEST } from './leaves.js';
import type { Jolt } from './module.js';
import type { Physics } from './physics.js';

/** A Jolt shape in our terms, in the space of its body. */
export interface Translation {
  shape: Shape;
  centerOfMass: Vector;
  /** Nothing is solid, and `shape` is a speck that stands in. */
  isEmpty: boolean;
  /** Equal for equal shapes, so that one that has not really changed can be left alone. */
  fingerprint: string;
  /** The addresses of the shapes in it that can be edited in place. */
  editableShapes: readonly number[];
}

/** One walk through a shape and those inside it. */
interface Walk {
  readonly physics: Physics;
  readonly isYUp: boolean;
  readonly editableShapes: number[];
  triangleCount: number;
}

/** Where a shape's centre of mass is in its body, and the scale of the shape, in its own axes. */
interface Placement {
  position: Vector;
  rotation: Rotation;
  stretch: Vector;
}

const AXES = [vector(1, 0, 0), vector(0, 1, 0), vector(0, 0, 1)];

/** Jolt passes a scale down through a rotation by keeping the diagonal of the turned scale. */
function descend({ position, rotation, stretch }: Placement, offset: Vector, turn: Rotation): Placement {
  const isUniform = stretch.x === stretch.y && stretch.x === stretch.z;
  const [x, y, z] = AXES.map((axis) => rotate(turn, axis)).map((axis) => dot(axis, multiplyParts(axis, stretch)));
  return {
    position: add(position, rotate(rotation, multiplyParts(offset, stretch))),
    rotation: compose(rotation, turn),
    stretch: isUniform ? stretch : vector(x, y, z),
  };
}

function collect(walk: Walk, shape: Jolt.Shape, place: Placement): Piece[] {
  const { physics, isYUp } = walk;
  const { jolt } = physics;
  const subType = shape.GetSubType();
  if (subType === jolt.EShapeSubType_HeightField || subType === jolt.EShapeSubType_MutableCompound)
    walk.editableShapes.push(jolt.getPointer(shape));
  const inside = (inner: Placement): Piece[] =>
    collect(walk, jolt.castObject(shape, jolt.DecoratedShape).GetInnerShape(), inner);
  const turnOf = (holder: { GetRotation(): Jolt.Quat }): Rotation =>
    normalizeRotation(copyRotation(holder.GetRotation()));
  switch (subType) {
    case jolt.EShapeSubType_Scaled: {
      const scale = copyVector(jolt.castObject(shape, jolt.ScaledShape).GetScale());
      return inside({ ...place, stretch: multiplyParts(place.stretch, scale) });
    }
    // Its translation has already moved the centre of mass.
    case jolt.EShapeSubType_RotatedTranslated:
      return inside(descend(place, ZERO, turnOf(jolt.castObject(shape, jolt.RotatedTranslatedShape))));
    case jolt.EShapeSubType_OffsetCenterOfMass: {
      const inner = copyVector(jolt.castObject(shape, jolt.DecoratedShape).GetInnerShape().GetCenterOfMass());
      return inside(descend(place, subtract(inner, copyVector(shape.GetCenterOfMass())), IDENTITY));
    }
    case jolt.EShapeSubType_StaticCompound:
    case jolt.EShapeSubType_MutableCompound: {
      const compound = jolt.castObject(shape, jolt.CompoundShape);
      return Array.from({ length: compound.GetNumSubShapes() }, (_, index) => {
        const child = compound.GetSubShape(index);
        return collect(walk, child.mShape, descend(place, copyVector(child.GetPositionCOM()), turnOf(child)));
      }).flat();
    }
    default: {
      const pieces = piecesOfLeaf(physics, shape, place.stretch, isYUp);
      if (!pieces) throw new SurefootError('unsupported_shape', `its shape has the unknown EShapeSubType ${subType}.`);
      // Jolt shares a mesh among a compound's children, so a small shape there can be endless here.
      for (const piece of pieces) if (piece.shape.type === 'mesh') walk.triangleCount += piece.shape.indices.length / 3;
      if (walk.triangleCount > MAX_PIECES) throw tooManyTriangles();
      return pieces.map((piece) => placePiece(piece, place.position, place.rotation));
    }
  }
}

function join(pieces: Piece[]): Shape {
  if (pieces.length === 0) return { type: 'sphere', radius: SMALLEST };
  const [{ shape, position, rotation }] = pieces;
  // A rotation's vector part is zero only if it turns nothing.
  const isPlain = pieces.length === 1 && dot(position, position) === 0 && dot(rotation, rotation) === 0;
  return isPlain ? shape : { type: 'compound', children: pieces };
}

function fingerprintOf(shape: Shape, { x, y, z }: Vector): string {
  const writer = new FixedWriter();
  writeShape(writer, shape, false);
  return [fingerprintBytes(writer.bytes), x, y, z].join();
}

export function translateShape(physics: Physics, source: Jolt.Shape, isYUp: boolean): Translation {
  const centerOfMass = copyVector(source.GetCenterOfMass());
  const place = { position: centerOfMass, rotation: IDENTITY, stretch: vector(1, 1, 1) };
  const walk: Walk = { physics, isYUp, editableShapes: [], triangleCount: 0 };
  const pieces = collect(walk, source, place);
  const shape = join(pieces);
  const fingerprint = fingerprintOf(shape, centerOfMass);
  return { shape, centerOfMass, isEmpty: pieces.length === 0, fingerprint, editableShapes: walk.editableShapes };
}
