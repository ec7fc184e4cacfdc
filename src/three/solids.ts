import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  type Matrix4,
  Quaternion,
  SphereGeometry,
  Vector3,
} from 'three';
import type { CompoundChild, Shape } from '../types.js';

/** Scales and right angles count as equal within this, which covers matrices kept in single precision. */
const SLACK = 1e-5;
/** A round geometry with fewer sides than this is meant as a prism or a gem. */
const FEWEST_ROUND_SIDES = 12;
const TURN = 2 * Math.PI;

function isSame(a: number, b: number): boolean {
  return Math.abs(a - b) <= SLACK * Math.max(a, b);
}

/** `parameters` outlive `translate`, `rotateX` and edits, so the vertices have the last word. */
function isAsMade(geometry: BufferGeometry, fresh: BufferGeometry): boolean {
  const [actual, expected] = [geometry, fresh].map((each) => each.getAttribute('position').array);
  const isWhole = geometry.drawRange.start === 0 && geometry.drawRange.count >= (fresh.index?.count ?? 0);
  const isRigid = !geometry.morphAttributes.position && !geometry.hasAttribute('skinIndex');
  return isWhole && isRigid && actual.length === expected.length && expected.every((part, at) => part === actual[at]);
}

/** Gives the solid at a scale, or nothing if that scale bends it out of its kind. */
type Primitive = (scale: Vector3) => Shape | undefined;

function isUniform({ x, y, z }: Vector3): boolean {
  return isSame(x, y) && isSame(x, z);
}

/** The true solid that a geometry stands for, if there is one. It reads every vertex, so instances share the answer. */
export function findPrimitive(geometry: BufferGeometry): Primitive | undefined {
  if (geometry instanceof BoxGeometry) {
    const { width, height, depth, widthSegments, heightSegments, depthSegments } = geometry.parameters;
    const fresh = new BoxGeometry(width, height, depth, widthSegments, heightSegments, depthSegments);
    if (Math.min(width, height, depth) > 0 && isAsMade(geometry, fresh))
      return ({ x, y, z }) => ({ type: 'box', half_extents: [(x * width) / 2, (y * height) / 2, (z * depth) / 2] });
  } else if (geometry instanceof SphereGeometry) {
    const { radius, widthSegments, heightSegments } = geometry.parameters;
    const isRound = Math.min(widthSegments, 2 * heightSegments) >= FEWEST_ROUND_SIDES;
    if (isRound && isAsMade(geometry, new SphereGeometry(radius, widthSegments, heightSegments)))
      return (scale) => (isUniform(scale) ? { type: 'sphere', radius: scale.x * radius } : undefined);
  } else if (geometry instanceof CapsuleGeometry) {
    const { radius, height, capSegments, radialSegments, heightSegments } = geometry.parameters;
    if (isAsMade(geometry, new CapsuleGeometry(radius, height, capSegments, radialSegments, heightSegments)))
      return (scale) =>
        isUniform(scale)
          ? { type: 'capsule', radius: scale.x * radius, half_height: (scale.y * height) / 2 }
          : undefined;
  } else if (geometry instanceof CylinderGeometry) {
    const { radiusTop, height, radialSegments, heightSegments } = geometry.parameters;
    const fresh = new CylinderGeometry(radiusTop, radiusTop, height, radialSegments, heightSegments, false, 0, TURN);
    if (radialSegments >= FEWEST_ROUND_SIDES && height > 0 && isAsMade(geometry, fresh))
      return ({ x, y, z }) =>
        isSame(x, z) ? { type: 'cylinder', radius: x * radiusTop, half_height: (y * height) / 2 } : undefined;
  }
  return undefined;
}

function isSquare(matrix: Matrix4): boolean {
  const axes = [0, 1, 2].map((column) => new Vector3().setFromMatrixColumn(matrix, column).normalize());
  return matrix.determinant() !== 0 && axes.every((axis, at) => Math.abs(axis.dot(axes[(at + 1) % 3])) <= SLACK);
}

/** The solid under a matrix, if it is still one there. */
export function placePrimitive(
  primitive: Primitive | undefined,
  matrix: Matrix4,
  isYUp: boolean,
): CompoundChild | undefined {
  if (!primitive || !isSquare(matrix)) return undefined;
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(position, rotation, scale);
  // A mirrored solid is the same solid.
  const shape = primitive(scale.setX(Math.abs(scale.x)));
  if (!shape) return undefined;
  // three.js lays these along Y, and a world along its up axis.
  if (!isYUp && 'half_height' in shape) rotation.multiply(new Quaternion(-Math.SQRT1_2, 0, 0, Math.SQRT1_2));
  return { shape, position: position.toArray(), rotation: rotation.toArray() };
}
