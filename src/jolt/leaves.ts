import { cos, sin } from '../math/trigonometry.js';
import {
  add,
  compose,
  IDENTITY,
  multiplyParts,
  normalizeRotation,
  rotate,
  scale,
  vector,
  ZERO,
} from '../math/vectors.js';
import type { Rotation, Shape, Vector } from '../types.js';
import { copyVector } from './copies.js';
import { cornersOfHull, cornersOfSurface } from './corners.js';
import type { Jolt } from './module.js';
import type { Physics } from './physics.js';
import { weld } from './triangles.js';

/** A shape of ours, posed in the space of a Jolt leaf's centre of mass, or of a body. */
export interface Piece {
  shape: Shape;
  position: Vector;
  rotation: Rotation;
}

/** Sides of the hull that stands for a cone. It is up to 0.12% of the radius too small. */
const CONE_SIDES = 64;
/** Metres: the smallest size that a world takes. Jolt allows zero. */
export const SMALLEST = 1e-6;
/** Cubic metres. Jolt allows a flat hull, whose volume is only rounding. */
const FLAT_VOLUME = 1e-6;
/** Lays our round shapes, in a Z-up world, along Jolt's Y. */
const Z_TO_Y: Rotation = { x: -Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 };
const HALF_TURN: Rotation = { x: 1, y: 0, z: 0, w: 0 };

const size = (length: number): number => Math.max(Math.abs(length), SMALLEST);
const piece = (shape: Shape, position: Vector = ZERO, rotation: Rotation = IDENTITY): Piece => ({
  shape,
  position,
  rotation,
});

function box(half: Vector): Shape {
  return { type: 'box', half_extents: [size(half.x), size(half.y), size(half.z)] };
}

/** The hull of circles about Y. */
function cone(circles: readonly (readonly [y: number, radius: number])[], stretch: Vector): Piece {
  const points = circles.flatMap(([y, radius]) =>
    Array.from({ length: radius > 0 ? CONE_SIDES : 1 }, (_, side) => {
      const angle = (2 * Math.PI * side) / CONE_SIDES;
      return multiplyParts(vector(radius * cos(angle), y, radius * sin(angle)), stretch);
    }),
  );
  return piece({ type: 'hull', points });
}

function endsOf(shape: Jolt.TaperedCapsuleShape | Jolt.TaperedCylinderShape): [y: number, radius: number][] {
  const middle = -shape.GetCenterOfMass().GetY();
  return [
    [middle + shape.GetHalfHeight(), shape.GetTopRadius()],
    [middle - shape.GetHalfHeight(), shape.GetBottomRadius()],
  ];
}

/** Two true spheres, and the cone that touches both. */
function taperedCapsule(shape: Jolt.TaperedCapsuleShape, stretch: Vector): Piece[] {
  const ends = endsOf(shape);
  const sine = (shape.GetBottomRadius() - shape.GetTopRadius()) / (2 * shape.GetHalfHeight());
  const cosine = Math.sqrt(1 - sine * sine);
  const spheres = ends.map(([y, radius]) =>
    piece({ type: 'sphere', radius: size(radius * stretch.x) }, vector(0, y * stretch.y, 0)),
  );
  const circles = ends.map(([y, radius]) => [y + radius * sine, radius * cosine] as const);
  return cosine > 0 ? [...spheres, cone(circles, stretch)] : spheres;
}

/** Solid, as in Jolt, for its half extent behind the surface. */
function plane(physics: Physics, shape: Jolt.PlaneShape, stretch: Vector): Piece {
  const scaled = shape.GetPlane().Scaled(physics.vector(stretch));
  const normal = copyVector(scaled.GetNormal());
  const reach = shape.GetHalfExtent();
  // The shortest arc from Y is only accurate for a normal that points up.
  const { x, y, z } = normal.y < 0 ? scale(normal, -1) : normal;
  const arc = normalizeRotation({ x: z, y: 0, z: -x, w: 1 + y });
  const rotation = normal.y < 0 ? compose(arc, HALF_TURN) : arc;
  const center = rotate(rotation, vector(0, -scaled.GetConstant() - reach / 2, 0));
  return piece(box(vector(reach, reach / 2, reach)), center, rotation);
}

function surface(corners: Float32Array, isSolid: boolean): Piece[] {
  const { vertices, indices } = weld(corners);
  if (indices.length === 0) return [];
  return [piece(isSolid ? { type: 'hull', points: vertices } : { type: 'mesh', vertices, indices })];
}

/** What stands for a shape that has no shape inside it, or `undefined` if nothing can. */
export function piecesOfLeaf(
  physics: Physics,
  shape: Jolt.Shape,
  stretch: Vector,
  isYUp: boolean,
): Piece[] | undefined {
  const { jolt } = physics;
  const round = (
    type: 'capsule' | 'cylinder',
    source: Jolt.CapsuleShape | Jolt.CylinderShape,
    half: number,
  ): Piece[] => [
    piece(
      { type, radius: size(source.GetRadius() * stretch.x), half_height: size(half * stretch.y) },
      ZERO,
      isYUp ? IDENTITY : Z_TO_Y,
    ),
  ];
  switch (shape.GetSubType()) {
    case jolt.EShapeSubType_Box:
      return [piece(box(multiplyParts(copyVector(jolt.castObject(shape, jolt.BoxShape).GetHalfExtent()), stretch)))];
    case jolt.EShapeSubType_Sphere:
      return [
        piece({ type: 'sphere', radius: size(jolt.castObject(shape, jolt.SphereShape).GetRadius() * stretch.x) }),
      ];
    case jolt.EShapeSubType_Capsule: {
      const capsule = jolt.castObject(shape, jolt.CapsuleShape);
      return round('capsule', capsule, capsule.GetHalfHeightOfCylinder());
    }
    case jolt.EShapeSubType_Cylinder: {
      const cylinder = jolt.castObject(shape, jolt.CylinderShape);
      return round('cylinder', cylinder, cylinder.GetHalfHeight());
    }
    case jolt.EShapeSubType_TaperedCapsule:
      return taperedCapsule(jolt.castObject(shape, jolt.TaperedCapsuleShape), stretch);
    case jolt.EShapeSubType_TaperedCylinder:
      return [cone(endsOf(jolt.castObject(shape, jolt.TaperedCylinderShape)), stretch)];
    case jolt.EShapeSubType_Plane:
      return [plane(physics, jolt.castObject(shape, jolt.PlaneShape), stretch)];
    case jolt.EShapeSubType_ConvexHull:
      return surface(cornersOfHull(physics, shape, stretch), shape.GetVolume() > FLAT_VOLUME);
    // Jolt's holes take single triangles out of a height field, where ours take whole cells.
    case jolt.EShapeSubType_HeightField:
    case jolt.EShapeSubType_Mesh:
      return surface(cornersOfSurface(physics, shape, stretch), false);
    case jolt.EShapeSubType_Empty:
      return [];
    default:
      return undefined;
  }
}

/** The piece, in the space that has its own at this pose. */
export function placePiece(inner: Piece, position: Vector, rotation: Rotation): Piece {
  return piece(inner.shape, add(position, rotate(rotation, inner.position)), compose(rotation, inner.rotation));
}
