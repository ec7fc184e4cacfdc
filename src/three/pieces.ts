import {
  type BatchedMesh,
  type InstancedBufferGeometry,
  type InstancedMesh,
  type LOD,
  Matrix4,
  Mesh,
  type MeshStandardMaterial,
  type Object3D,
  type SkinnedMesh,
} from 'three';
import { SurefootError } from '../error.js';
import { nameOf } from './arguments.js';
import type { ColliderOptions } from './types.js';

// Finds what a scene graph draws. Classes are told by their marks, so a second copy of three.js gives the same.

/** A run of a geometry's index, or of its vertices if it has none. */
interface Range {
  start: number;
  count: number;
}

/** A mesh, or one instance of it, with the matrix from its space to the body's. */
export interface Piece {
  mesh: Mesh;
  matrix: Matrix4;
  range: Range;
}

/** Metres. A displacement map that moves the surface further is the shape of the ground, and not its texture. */
const MAX_DISPLACEMENT = 0.1;

/** three.js's aids that are or hold meshes. All below them is theirs. */
const HELPER_TYPES: ReadonlySet<string> = new Set([
  'ArrowHelper',
  'HemisphereLightHelper',
  'LightProbeGridHelper',
  'LightProbeGridHelperWebGL',
  'LightProbeHelper',
  'PlaneHelper',
  'PointLightHelper',
  'RectAreaLightHelper',
  'TextureHelper',
]);
const HELPER_MARKS = ['isTransformControlsRoot', 'isViewHelper'];
/** Meshes that draw light or a picture, and no surface. */
const EFFECT_MARKS = ['isImpostor', 'isLensflare', 'isLensflareMesh', 'isShadowMesh', 'isSky', 'isSkyMesh'];

const hasMark = (object: Object3D, marks: readonly string[]): boolean => marks.some((mark) => mark in object);

function isSurface(object: Object3D): object is Mesh {
  const { isMesh, geometry } = object as Mesh;
  // A wide line is a mesh whose vertices are a template for one segment.
  return isMesh === true && !hasMark(object, EFFECT_MARKS) && !('isLineSegmentsGeometry' in geometry);
}

function refuseShaderWork(mesh: Mesh, cause: string): never {
  const advice = 'Leave it out with the filter, or give a mesh whose vertices are where it is drawn.';
  throw new SurefootError('bad_shape', `A collider cannot be made of ${nameOf(mesh)}: ${cause}. ${advice}`);
}

function checkDisplacement({ mesh, matrix }: Piece): void {
  for (const material of [mesh.material].flat() as (MeshStandardMaterial | undefined)[]) {
    if (!material?.displacementMap) continue;
    const { displacementBias: bias, displacementScale: scale } = material;
    if (Math.max(Math.abs(bias), Math.abs(bias + scale)) * matrix.getMaxScaleOnAxis() > MAX_DISPLACEMENT)
      refuseShaderWork(mesh, `its displacementMap moves it by over ${MAX_DISPLACEMENT} m`);
  }
}

function instancesOf(instances: InstancedMesh, matrix: Matrix4): Piece[] {
  return Array.from({ length: instances.count }, (_, index) => {
    const own = new Matrix4();
    instances.getMatrixAt(index, own);
    let mesh: Mesh = instances;
    if (instances.morphTexture && instances.geometry.morphAttributes.position) {
      mesh = Object.assign(new Mesh(instances.geometry, instances.material), { name: instances.name });
      instances.getMorphAt(index, mesh);
    }
    return { mesh, matrix: own.premultiply(matrix), range: mesh.geometry.drawRange };
  });
}

/** Deleted instances leave gaps among the ids, which show only by a throw. */
function isInBatch(batch: BatchedMesh, id: number): boolean {
  try {
    batch.getGeometryIdAt(id);
    return true;
  } catch {
    return false;
  }
}

function batchOf(batch: BatchedMesh, matrix: Matrix4): Piece[] {
  const pieces: Piece[] = [];
  for (let id = 0; id < batch.maxInstanceCount && pieces.length < batch.instanceCount; id++) {
    if (!isInBatch(batch, id)) continue;
    const range = batch.getGeometryRangeAt(batch.getGeometryIdAt(id)) as Range;
    pieces.push({ mesh: batch, matrix: batch.getMatrixAt(id, new Matrix4()).premultiply(matrix), range });
  }
  return pieces;
}

function copiesOf(mesh: Mesh, matrix: Matrix4): Piece[] {
  if ((mesh as InstancedMesh).isInstancedMesh) return instancesOf(mesh as InstancedMesh, matrix);
  if ((mesh as BatchedMesh).isBatchedMesh) return batchOf(mesh as BatchedMesh, matrix);
  if ((mesh.geometry as InstancedBufferGeometry).isInstancedBufferGeometry || mesh.count > 1)
    refuseShaderWork(mesh, 'only its shader knows where its copies are, unlike those of an InstancedMesh');
  return [{ mesh, matrix, range: mesh.geometry.drawRange }];
}

function piecesOfMesh(mesh: Mesh, toBody: Matrix4): Piece[] {
  if (!mesh.geometry.hasAttribute('position')) return [];
  // Bones are often beside their mesh, and not below it.
  for (const bone of (mesh as SkinnedMesh).skeleton?.bones ?? []) bone.updateWorldMatrix(true, false);
  const copies = copiesOf(mesh, toBody.clone().multiply(mesh.matrixWorld));
  // A scale of zero is how an instance or a part is hidden.
  const pieces = copies.filter(({ matrix }) => matrix.getMaxScaleOnAxis() !== 0);
  pieces.forEach(checkDisplacement);
  return pieces;
}

/** The pieces in and below an object whose world matrices are up to date, parents first. */
export function findPieces(object: Object3D, toBody: Matrix4, filter: ColliderOptions['filter']): Piece[] {
  if (HELPER_TYPES.has(object.type) || hasMark(object, HELPER_MARKS)) return [];
  const below = (child: Object3D): Piece[] => findPieces(child, toBody, filter);
  const own = isSurface(object) && (!filter || filter(object)) ? piecesOfMesh(object, toBody) : [];
  const levels = (object as LOD).isLOD ? (object as LOD).levels.map((level) => level.object) : [];
  // The finest that has any, wherever the camera is. So a filter can choose a coarser one.
  let finest: [level: Object3D, pieces: Piece[]] | undefined;
  for (const level of levels) {
    const pieces = finest || level.parent !== object ? [] : below(level);
    if (pieces.length > 0) finest = [level, pieces];
  }
  return own.concat(
    object.children.flatMap((child) =>
      child === finest?.[0] ? finest[1] : levels.includes(child) ? [] : below(child),
    ),
  );
}
