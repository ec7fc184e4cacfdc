import { SurefootError } from '../error.js';
import { MAX_PIECES } from '../generated/layout.js';
import { IDENTITY, ZERO } from '../math/vectors.js';
import type { Vector } from '../types.js';
import type { Jolt } from './module.js';
import type { Physics } from './physics.js';

// Reads a leaf shape's triangles about its centre of mass, as nine numbers each.

/** Metres: a sphere that holds any shape, and whose square is still a float. */
const ALL_AROUND = 1e9;
/** Of a height field: those that meet in one sample. */
const TRIANGLES_PER_SAMPLE = 6;
/** Jolt's `Vec3` is padded to four floats. */
const VEC3_FLOATS = 4;

export function tooManyTriangles(): SurefootError {
  return new SurefootError('limit_exceeded', `its shape has more than the limit of ${MAX_PIECES} triangles.`);
}

/** `ShapeGetTriangles` holds all of them in Jolt's fixed heap at once, so it serves only for a hull, which has few. */
export function cornersOfHull(physics: Physics, shape: Jolt.Shape, scale: Vector): Float32Array {
  const { jolt } = physics;
  const source = new jolt.ShapeGetTriangles(
    shape,
    jolt.AABox.prototype.sBiggest(),
    physics.vector(ZERO),
    physics.rotation(IDENTITY),
    physics.vector(scale, 1),
  );
  const start = source.GetVerticesData() >>> 2;
  const corners = jolt.HEAPF32.slice(start, start + source.GetVerticesSize() / 4);
  jolt.destroy(source);
  return corners;
}

/** Whether it has too many triangles even if each hole takes as many as it can. This is far quicker than reading them. */
function isSurelyTooLarge(field: Jolt.HeightFieldShape): boolean {
  const side = field.GetSampleCount();
  let fewest = 2 * (side - 1) * (side - 1);
  for (let row = 0; row < side && fewest > MAX_PIECES; row++) {
    for (let column = 0; column < side; column++) if (field.IsNoCollision(column, row)) fewest -= TRIANGLES_PER_SAMPLE;
  }
  return fewest > MAX_PIECES;
}

/**
 * Collides the shape with a sphere around it. Jolt then hands over each triangle in turn, in the order of
 * `ShapeGetTriangles`, and stores none. `visit` gets where the corners are among the heap's floats, and returns whether to go on.
 */
function visitTriangles(physics: Physics, shape: Jolt.Shape, scale: Vector, visit: (at: number) => boolean): void {
  const { jolt } = physics;
  const target = new jolt.TransformedShape();
  target.mShape = shape;
  target.mShapePositionCOM = physics.position(ZERO);
  target.mShapeRotation = physics.rotation(IDENTITY);
  target.SetShapeScale(physics.vector(scale));
  const settings = new jolt.CollideShapeSettings();
  settings.mActiveEdgeMode = jolt.EActiveEdgeMode_CollideWithAll;
  settings.mBackFaceMode = jolt.EBackFaceMode_CollideWithBackFaces;
  settings.mCollectFacesMode = jolt.ECollectFacesMode_CollectFaces;
  const collector = new jolt.CollideShapeCollectorJS();
  let faceOffset: number | undefined;
  collector.Reset = collector.OnBody = () => {};
  collector.AddHit = (result) => {
    faceOffset ??= jolt.getPointer(jolt.wrapPointer(result, jolt.CollideShapeResult).mShape2Face.at(0)) - result;
    if (!visit((result + faceOffset) >>> 2)) collector.ForceEarlyOut();
  };
  const [sphere, filter] = [new jolt.SphereShape(ALL_AROUND), new jolt.ShapeFilter()];
  try {
    const [unit, pose] = [physics.vector({ x: 1, y: 1, z: 1 }), jolt.RMat44.prototype.sIdentity()];
    target.CollideShape(sphere, unit, pose, settings, physics.position(ZERO), collector, filter);
  } finally {
    for (const object of [target, settings, collector, sphere, filter]) jolt.destroy(object);
  }
}

/** For a mesh or a height field, of any size that a world takes. */
export function cornersOfSurface(physics: Physics, shape: Jolt.Shape, scale: Vector): Float32Array {
  const { jolt } = physics;
  const isField = shape.GetSubType() === jolt.EShapeSubType_HeightField;
  if (isField && isSurelyTooLarge(jolt.castObject(shape, jolt.HeightFieldShape))) throw tooManyTriangles();
  let corners = new Float32Array(9);
  let length = 0;
  visitTriangles(physics, shape, scale, (at) => {
    if (length === corners.length) {
      const full = corners;
      corners = new Float32Array(2 * length);
      corners.set(full);
    }
    const heap = jolt.HEAPF32;
    for (let corner = 0; corner < 3; corner++) {
      for (let axis = 0; axis < 3; axis++) corners[length++] = heap[at + VEC3_FLOATS * corner + axis];
    }
    return length <= 9 * MAX_PIECES;
  });
  if (length > 9 * MAX_PIECES) throw tooManyTriangles();
  return corners.subarray(0, length);
}
