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

function solidOf(geometry: BufferGeometry, { x, y, z }: Vector3): Shape | undefined {
  const isUniform = isSame(x, y) && isSame(x, z);
  if (geometry instanceof BoxGeometry) {
    const { width, height, depth, widthSegments, heightSegments, depthSegments } = geometry.parameters;
    const halves = [(x * width) / 2, (y * height) / 2, (z * depth) / 2];
    const fresh = new BoxGeometry(width, height, depth, widthSegments, heightSegments, depthSegments);
    if (halves.every((half) => half > 0) && isAsMade(geometry, fresh)) return { type: 'box', half_extents: halves };
  } else if (geometry instanceof SphereGeometry && isUniform) {
    const { radius, widthSegments, heightSegments } = geometry.parameters;
    const fresh = new SphereGeometry(radius, widthSegments, heightSegments);
    if (widthSegments >= FEWEST_ROUND_SIDES && isAsMade(geometry, fresh)) return { type: 'sphere', radius: x * radius };
  } else if (geometry instanceof CapsuleGeometry && isUniform) {
    const { radius, height, capSegments, radialSegments, heightSegments } = geometry.parameters;
    if (isAsMade(geometry, new CapsuleGeometry(radius, height, capSegments, radialSegments, heightSegments)))
      return { type: 'capsule', radius: x * radius, half_height: (y * height) / 2 };
  } else if (geometry instanceof CylinderGeometry && isSame(x, z)) {
    const { radiusTop, height, radialSegments, heightSegments } = geometry.parameters;
    const fresh = new CylinderGeometry(radiusTop, radiusTop, height, radialSegments, heightSegments, false, 0, TURN);
    if (radialSegments >= FEWEST_ROUND_SIDES && height > 0 && isAsMade(geometry, fresh))
      return { type: 'cylinder', radius: x * radiusTop, half_height: (y * height) / 2 };
  }
  return undefined;
}

function isSquare(matrix: Matrix4): boolean {
  const axes = [0, 1, 2].map((column) => new Vector3().setFromMatrixColumn(matrix, column).normalize());
  return matrix.determinant() !== 0 && axes.every((axis, at) => Math.abs(axis.dot(axes[(at + 1) % 3])) <= SLACK);
}

/** The true solid that a geometry stands for under a matrix, if there is one. */
export function findSolid(geometry: BufferGeometry, matrix: Matrix4, isYUp: boolean): CompoundChild | undefined {
  if (!isSquare(matrix)) return undefined;
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(position, rotation, scale);
  // A mirrored solid is the same solid.
  const shape = solidOf(geometry, scale.setX(Math.abs(scale.x)));
  if (!shape) return undefined;
  // three.js lays these along Y, and a world along its up axis.
  if (!isYUp && 'half_height' in shape) rotation.multiply(new Quaternion(-Math.SQRT1_2, 0, 0, Math.SQRT1_2));
  return { shape, position: position.toArray(), rotation: rotation.toArray() };
}
