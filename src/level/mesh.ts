import { EXTENT_LIMIT } from '../host/encoding/vectors.js';
import { compose, IDENTITY, isMirror, type Matrix, multiply } from '../math/matrix.js';
import type { Blame } from './blame.js';
import { pairColliders } from './collider-names.js';
import { MAX_TRIANGLES } from './limits.js';
import type { Note } from './notes.js';
import type { Model, Part, Triangles } from './part.js';
import type { PartList } from './selection.js';
import type { MeshOptions, MeshShape } from './types.js';

/** Quarter turns about X, by the up of the file. They are exact, and undo what Blender does on export. */
const TO_OTHER_UP: Readonly<Record<'y' | 'z', Matrix>> = {
  y: [1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 0, 0],
  z: [1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0, 0],
};

export const NO_FACES: string = 'The file has no faces. Was anything selected for export?';

export function turnUp(from: 'y' | 'z', to: 'y' | 'z'): Matrix {
  return from === to ? IDENTITY : TO_OTHER_UP[from];
}

/** A model, ready for picking from. */
export interface MeshFile extends Pick<Model, 'sift'> {
  parts: PartList<Part>;
  note: Note;
}

/** Joins parts, keeping only the vertices that they use, in the order of first use. */
class MeshBuilder {
  readonly #vertices: Float64Array;
  readonly #indices: Uint32Array;
  #vertexCount = 0;
  #indexCount = 0;
  /** For each vertex of a part, one more than its place in the mesh. What an earlier part left is too low to count. */
  #places = new Uint32Array();

  constructor(parts: readonly Triangles[]) {
    const sum = (size: (part: Triangles) => number): number => parts.reduce((total, part) => total + size(part), 0);
    this.#vertices = new Float64Array(sum(({ vertices, indices }) => Math.min(vertices.length, 3 * indices.length)));
    this.#indices = new Uint32Array(sum(({ indices }) => indices.length));
  }

  add({ vertices, indices }: Triangles, matrix: Matrix): void {
    if (this.#places.length < vertices.length / 3) this.#places = new Uint32Array(vertices.length / 3);
    const first = this.#vertexCount;
    const order = isMirror(matrix) ? [0, 2, 1] : [0, 1, 2];
    for (let at = 0; at < indices.length; at++) {
      const vertex = indices[at - (at % 3) + order[at % 3]];
      if (this.#places[vertex] <= first) {
        const [x, y, z] = [vertices[3 * vertex], vertices[3 * vertex + 1], vertices[3 * vertex + 2]];
        for (let row = 0; row < 3; row++) {
          // Adding zero turns -0 into 0.
          this.#vertices[3 * this.#vertexCount + row] =
            matrix[row] * x + matrix[3 + row] * y + matrix[6 + row] * z + matrix[9 + row] + 0;
        }
        this.#places[vertex] = ++this.#vertexCount;
      }
      this.#indices[this.#indexCount++] = this.#places[vertex] - 1;
    }
  }

  finish(): MeshShape {
    return { type: 'mesh', vertices: this.#vertices.slice(0, 3 * this.#vertexCount), indices: this.#indices };
  }
}

/** From the file's space to the world's. */
export function toWorldMatrix({ up = 'y', scale = 1 }: MeshOptions, worldUp: 'y' | 'z', blameScale: Blame): Matrix {
  const scales = typeof scale === 'number' ? [scale, scale, scale] : scale;
  if (scales.includes(0)) throw blameScale('out_of_range', 'A scale of 0 would flatten the mesh.');
  return multiply(compose(undefined, undefined, scales), turnUp(up, worldUp));
}

/** One shape from parts. `fromFile` takes the file's space to the shape's. */
export async function joinParts(parts: readonly Part[], fromFile: Matrix, blame: Blame): Promise<MeshShape> {
  const count = parts.reduce((total, part) => total + part.triangleCount, 0);
  if (count > MAX_TRIANGLES)
    throw blame('limit_exceeded', `The mesh has ${count} triangles, over the limit of ${MAX_TRIANGLES}.`);
  const triangles: Triangles[] = [];
  for (const part of parts) triangles.push(await part.read());
  const builder = new MeshBuilder(triangles);
  for (const [at, { matrix }] of parts.entries()) builder.add(triangles[at], multiply(fromFile, matrix));
  const mesh = builder.finish();

  const reach = mesh.vertices.reduce((most, coordinate) => Math.max(most, Math.abs(coordinate)), 0);
  if (reach <= EXTENT_LIMIT) return mesh;
  if (!Number.isFinite(reach)) throw blame('not_finite', 'The mesh has a vertex that is not finite.');
  const reason = `The mesh reaches ${reach} m from its origin, over the limit of ${EXTENT_LIMIT} m`;
  throw blame('out_of_range', `${reason}. If it is in millimetres, give it a scale of 0.001.`);
}

/** One shape from the parts of a file, in the axes of the world. `blameOption` says where an option was given. */
export async function assembleMesh(
  { parts, sift, note }: MeshFile,
  options: MeshOptions,
  worldUp: 'y' | 'z',
  blameOption: (option: keyof MeshOptions | 'file') => Blame,
): Promise<MeshShape> {
  const toWorld = toWorldMatrix(options, worldUp, blameOption('scale'));
  const chosen = parts.select(options, blameOption);
  const solid = sift?.(chosen, options.include !== undefined) ?? chosen;
  if (solid.length === 0) throw blameOption('file')('bad_shape', 'Every face is of a skinned mesh, or is not solid.');
  const replaced = new Set(pairColliders(new Set(solid.map(({ object }) => object)), note).values());
  const kept = solid.filter(({ object }) => !replaced.has(object));
  return joinParts(kept, toWorld, blameOption('file'));
}

/** Exporters repeat a vertex for each face that meets there. It stops at `most` points. */
export function distinctPoints({ vertices }: MeshShape, most: number): number[][] {
  const points = new Map<string, number[]>();
  for (let at = 0; at < vertices.length && points.size < most; at += 3) {
    const point = [...vertices.subarray(at, at + 3)];
    points.set(point.join(), point);
  }
  return [...points.values()];
}
