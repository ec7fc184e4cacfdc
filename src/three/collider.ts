import { Box3, Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import { ConvexHull } from 'three/addons/math/ConvexHull.js';
import { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import { MAX_HULL_POINTS } from '../generated/layout.js';
import { checkChoice, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkCallback } from '../host/encoding/values.js';
import type { CompoundChild, Shape } from '../types.js';
import { checkObject3D, nameOf } from './arguments.js';
import { findPieces, type Piece } from './pieces.js';
import { decomposedObjects } from './placement.js';
import { findPrimitive, placePrimitive } from './solids.js';
import { gatherTriangles, isDrawnAsSolid } from './triangles.js';
import type { Collider, ColliderOptions } from './types.js';

/** Metres. A box around something flat still needs a thickness. */
const THINNEST_HALF = 0.001;
/** Metres. Anything thinner is only the rounding of its vertices. */
const FLAT = 1e-5;
/** Metres, or parts of a quaternion: the rounding of a matrix times its inverse, and less than the core's last bit. */
const NO_OFFSET = 1e-9;

function fitMesh(pieces: readonly Piece[]): CompoundChild[] {
  const triangles = gatherTriangles(pieces);
  return triangles.indices.length === 0 ? [] : [{ shape: { type: 'mesh', ...triangles } }];
}

function fitAuto(pieces: readonly Piece[], isYUp: boolean): CompoundChild[] {
  const geometries = new Set(pieces.map(({ mesh }) => mesh.geometry));
  const primitives = new Map(Array.from(geometries, (geometry) => [geometry, findPrimitive(geometry)]));
  const solids = pieces.map((piece) => {
    const primitive = primitives.get(piece.mesh.geometry);
    return primitive && isDrawnAsSolid(piece) ? placePrimitive(primitive, piece.matrix, isYUp) : undefined;
  });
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
  decomposedObjects.add(object);
  const { x, y, z, w } = rotation;
  return { shape: combine(children), position: { ...position }, rotation: { x, y, z, w } };
}
