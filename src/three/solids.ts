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

/** Each starts at its lowest vertex, and keeps its winding. */
function triangleSet({ index }: BufferGeometry): Set<string> {
  const triangles = new Set<string>();
  for (let at = 0; index && at + 3 <= index.count; at += 3) {
    const corners = [index.getX(at), index.getX(at + 1), index.getX(at + 2)];
    const first = corners.indexOf(Math.min(...corners));
    triangles.add([...corners.slice(first), ...corners.slice(0, first)].join());
  }
  return triangles;
}

const haveSameItems = (first: ArrayLike<number>, second: ArrayLike<number>): boolean =>
  first.length === second.length && Array.from(first).every((item, at) => item === second[at]);

/** In any order, since tools that speed up ray casts sort the index in place. */
function haveSameTriangles(geometry: BufferGeometry, fresh: BufferGeometry): boolean {
  if (haveSameItems(geometry.index?.array ?? [], fresh.index?.array ?? [])) return true;
  const [actual, expected] = [triangleSet(geometry), triangleSet(fresh)];
  return actual.size === expected.size && [...expected].every((triangle) => actual.has(triangle));
}

/** `parameters` outlive `translate`, `rotateX` and edits, so the vertices and the index have the last word. */
function isAsMade(geometry: BufferGeometry, fresh: BufferGeometry): boolean {
  const [actual, expected] = [geometry, fresh].map((each) => each.getAttribute('position').array);
  const isWhole = geometry.drawRange.start === 0 && geometry.drawRange.count >= (geometry.index?.count ?? 0);
  const isRigid = !geometry.morphAttributes.position && !geometry.hasAttribute('skinIndex');
  return isWhole && isRigid && haveSameItems(actual, expected) && haveSameTriangles(geometry, fresh);
}

/** By the parameters that mark the kind: a second copy of three.js has other classes, and a subclass another `type`. */
function isKind<Kind extends BufferGeometry & { parameters: object }>(
  geometry: BufferGeometry,
  ...names: (keyof Kind['parameters'])[]
): geometry is Kind {
  const { parameters } = geometry as Partial<Kind>;
  return names.every((name) => name in (parameters ?? {}));
}

/** Gives the solid at a scale, or nothing if that scale bends it out of its kind. */
type Primitive = (scale: Vector3) => Shape | undefined;

function isUniform({ x, y, z }: Vector3): boolean {
  return isSame(x, y) && isSame(x, z);
}

/** The true solid that a geometry stands for, if there is one. It reads every vertex, so instances share the answer. */
export function findPrimitive(geometry: BufferGeometry): Primitive | undefined {
  if (isKind<BoxGeometry>(geometry, 'depthSegments')) {
    const { width, height, depth, widthSegments, heightSegments, depthSegments } = geometry.parameters;
    const fresh = new BoxGeometry(width, height, depth, widthSegments, heightSegments, depthSegments);
    if (Math.min(width, height, depth) > 0 && isAsMade(geometry, fresh))
      return ({ x, y, z }) => ({ type: 'box', half_extents: [(x * width) / 2, (y * height) / 2, (z * depth) / 2] });
  } else if (isKind<SphereGeometry>(geometry, 'radius', 'widthSegments')) {
    const { radius, widthSegments, heightSegments } = geometry.parameters;
    const isRound = Math.min(widthSegments, 2 * heightSegments) >= FEWEST_ROUND_SIDES;
    if (isRound && radius > 0 && isAsMade(geometry, new SphereGeometry(radius, widthSegments, heightSegments)))
      return (scale) => (isUniform(scale) ? { type: 'sphere', radius: scale.x * radius } : undefined);
  } else if (isKind<CapsuleGeometry>(geometry, 'capSegments')) {
    const { radius, height, capSegments, radialSegments, heightSegments } = geometry.parameters;
    const fresh = new CapsuleGeometry(radius, height, capSegments, radialSegments, heightSegments);
    if (radius > 0 && isAsMade(geometry, fresh))
      return (scale) =>
        isUniform(scale)
          ? { type: 'capsule', radius: scale.x * radius, half_height: (scale.y * height) / 2 }
          : undefined;
  } else if (isKind<CylinderGeometry>(geometry, 'radiusTop')) {
    const { radiusTop, height, radialSegments, heightSegments } = geometry.parameters;
    const fresh = new CylinderGeometry(radiusTop, radiusTop, height, radialSegments, heightSegments, false, 0, TURN);
    if (radialSegments >= FEWEST_ROUND_SIDES && Math.min(radiusTop, height) > 0 && isAsMade(geometry, fresh))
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
export function placePrimitive(primitive: Primitive, matrix: Matrix4, isYUp: boolean): CompoundChild | undefined {
  if (!isSquare(matrix)) return undefined;
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(position, rotation, scale);
  // A mirrored solid is the same solid.
  const shape = primitive(scale.setX(Math.abs(scale.x)));
  if (!shape) return undefined;
  // three.js lays these along Y, and a world along its up axis.
  if (!isYUp && 'half_height' in shape) rotation.multiply(new Quaternion(-Math.SQRT1_2, 0, 0, Math.SQRT1_2));
  return { shape, position: position.toArray(), rotation: rotation.toArray() };
}
