import { Box3, type InstancedMesh, Matrix4, type Mesh, type Object3D, Quaternion, Vector3 } from 'three';
import { ConvexHull } from 'three/addons/math/ConvexHull.js';
import { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import { MAX_HULL_POINTS } from '../generated/layout.js';
import { checkChoice, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkCallback, describe } from '../host/encoding/values.js';
import type { CompoundChild, Shape } from '../types.js';
import { checkObject3D } from './arguments.js';
import { findPrimitive, placePrimitive } from './solids.js';
import type { Collider, ColliderOptions } from './types.js';

/** Metres. A box around something flat still needs a thickness. */
const THINNEST_HALF = 0.001;
/** Metres. Anything thinner is only the rounding of its vertices. */
const FLAT = 1e-5;
/** Metres, or parts of a quaternion: the rounding of a matrix times its inverse, and less than the core's last bit. */
const NO_OFFSET = 1e-9;

/** A mesh, or one instance of it, with the matrix from its space to the body's. */
interface Piece {
  mesh: Mesh;
  matrix: Matrix4;
}

function nameOf(object: Object3D): string {
  return object.name ? `${object.type} ${describe(object.name)}` : `an unnamed ${object.type}`;
}

function findPieces(root: Object3D, toBody: Matrix4, filter: ColliderOptions['filter']): Piece[] {
  const pieces: Piece[] = [];
  root.traverse((object) => {
    const mesh = object as InstancedMesh;
    if (!mesh.isMesh || (filter && !filter(mesh))) return;
    if ('isBatchedMesh' in mesh)
      throw new SurefootError('bad_shape', `A collider cannot be made of a BatchedMesh: filter out ${nameOf(mesh)}.`);
    if (!mesh.geometry.hasAttribute('position')) return;
    const matrix = toBody.clone().multiply(mesh.matrixWorld);
    if (!mesh.isInstancedMesh) pieces.push({ mesh, matrix });
    for (let index = 0; mesh.isInstancedMesh && index < mesh.count; index++) {
      const own = new Matrix4();
      mesh.getMatrixAt(index, own);
      pieces.push({ mesh, matrix: own.premultiply(matrix) });
    }
  });
  // A scale of zero is how an instance or a part is hidden.
  return pieces.filter(({ matrix }) => matrix.getMaxScaleOnAxis() !== 0);
}

/** The triangles that are drawn, with only the vertices that they use. */
function gatherTriangles(pieces: readonly Piece[]): { vertices: number[]; indices: number[] } {
  const vertices: number[] = [];
  const indices: number[] = [];
  const point = new Vector3();
  for (const { mesh, matrix } of pieces) {
    const { index, drawRange, attributes } = mesh.geometry;
    const end = Math.min(drawRange.start + drawRange.count, (index ?? attributes.position).count);
    const places = new Int32Array(attributes.position.count).fill(-1);
    for (let at = drawRange.start; at < end - ((end - drawRange.start) % 3); at++) {
      const vertex = index ? index.getX(at) : at;
      if (!(places[vertex] >= 0)) {
        mesh.getVertexPosition(vertex, point).applyMatrix4(matrix);
        if (!Number.isFinite(point.lengthSq()))
          throw new SurefootError('not_finite', `Vertex ${vertex} of ${nameOf(mesh)} is missing or not finite.`);
        places[vertex] = vertices.push(point.x, point.y, point.z) / 3 - 1;
      }
      indices.push(places[vertex]);
    }
  }
  return { vertices, indices };
}

function fitMesh(pieces: readonly Piece[]): CompoundChild[] {
  const triangles = gatherTriangles(pieces);
  return triangles.indices.length === 0 ? [] : [{ shape: { type: 'mesh', ...triangles } }];
}

function fitAuto(pieces: readonly Piece[], isYUp: boolean): CompoundChild[] {
  const geometries = new Set(pieces.map(({ mesh }) => mesh.geometry));
  const primitives = new Map(Array.from(geometries, (geometry) => [geometry, findPrimitive(geometry)]));
  const solids = pieces.map(({ mesh, matrix }) => placePrimitive(primitives.get(mesh.geometry), matrix, isYUp));
  return [...solids.filter((solid) => solid !== undefined), ...fitMesh(pieces.filter((_, at) => !solids[at]))];
}

function isFlat(points: readonly Vector3[]): boolean {
  const offsets = points.map((point) => point.clone().sub(points[0]));
  // Each round takes away the direction in which they spread most.
  for (let round = 0; round < 3; round++) {
    const longest = offsets.reduce((a, b) => (b.lengthSq() > a.lengthSq() ? b : a)).clone();
    if (longest.length() < FLAT) return true;
    for (const offset of offsets) offset.projectOnPlane(longest);
  }
  return false;
}

/** Only the corners are handed on, since a hull takes far fewer points than a model has. */
function fitHull(pieces: readonly Piece[]): CompoundChild[] {
  const { vertices } = gatherTriangles(pieces);
  if (vertices.length === 0) return [];
  const points = Array.from({ length: vertices.length / 3 }, (_, at) => new Vector3().fromArray(vertices, 3 * at));
  if (isFlat(points))
    throw new SurefootError('bad_shape', "The object is flat, so it has no hull. Use the fit 'mesh' or 'box'.");
  const corners = new Set<Vector3>();
  for (const { edge } of new ConvexHull().setFromPoints(points).faces) {
    for (const each of [edge, edge.next, edge.prev]) corners.add(each.head().point);
  }
  if (corners.size > MAX_HULL_POINTS) {
    const excess = `The object's hull has ${corners.size} corners, over the limit of ${MAX_HULL_POINTS}.`;
    throw new SurefootError('limit_exceeded', `${excess} Use a coarser model, or the fit 'mesh'.`);
  }
  return [{ shape: { type: 'hull', points: [...corners].flatMap((corner) => corner.toArray()) } }];
}

function fitBox(pieces: readonly Piece[]): CompoundChild[] {
  const box = new Box3().setFromArray(gatherTriangles(pieces).vertices);
  if (box.isEmpty()) return [];
  const halves = box.getSize(new Vector3()).divideScalar(2).clampScalar(THINNEST_HALF, Infinity);
  return [{ shape: { type: 'box', half_extents: halves.toArray() }, position: box.getCenter(new Vector3()).toArray() }];
}

const FITS = { auto: fitAuto, mesh: fitMesh, hull: fitHull, box: fitBox };

function combine(children: CompoundChild[]): Shape {
  const [{ shape, position = [], rotation = [] }] = children;
  const offsets = [...(position as number[]), ...(rotation as number[]).slice(0, 3)];
  const isPlain = children.length === 1 && offsets.every((part) => Math.abs(part) <= NO_OFFSET);
  return isPlain ? shape : { type: 'compound', children };
}

/** The `shape`, `position` and `rotation` for a body of `world` that matches an object and the meshes below it. */
export function collider_from_object(world: World, object: Object3D, options: ColliderOptions = {}): Collider {
  const { isYUp } = World.linkOf(world);
  checkObject3D(object, 'object');
  const fitPieces = checkChoice(
    orDefault(checkOptions(options, 'collider_from_object', ['fit', 'filter']).fit, 'auto'),
    'fit',
    FITS,
  );
  const filter = checkCallback(options.filter, 'filter');

  object.updateWorldMatrix(true, true);
  // Only this one tells a skinned mesh that it has moved.
  object.updateMatrixWorld(true);
  const determinant = object.matrixWorld.determinant();
  if (determinant === 0 || !object.matrixWorld.elements.every(Number.isFinite))
    throw new SurefootError('bad_shape', `The transform of ${nameOf(object)} has a scale of zero, or is not finite.`);
  const [position, rotation] = [new Vector3(), new Quaternion()];
  object.matrixWorld.decompose(position, rotation, new Vector3());
  const toBody = new Matrix4().compose(position, rotation.normalize(), new Vector3(1, 1, 1)).invert();

  const children = fitPieces(findPieces(object, toBody, filter), isYUp);
  if (children.length === 0) {
    const which = filter ? 'that passes the filter' : 'with triangles';
    throw new SurefootError('bad_shape', `There is no mesh ${which} in or below ${nameOf(object)}.`);
  }
  const { x, y, z, w } = rotation;
  return { shape: combine(children), position: { ...position }, rotation: { x, y, z, w } };
}
