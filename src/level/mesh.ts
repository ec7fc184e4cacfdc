import { EXTENT_LIMIT } from '../host/encoding/vectors.js';
import { compose, IDENTITY, isMirror, type Matrix, multiply } from '../math/matrix.js';
import type { Blame } from './blame.js';
import type { Format } from './format.js';
import { JsonFile } from './json.js';
import { MAX_TRIANGLES } from './limits.js';
import { readObj } from './obj.js';
import type { Part, Triangles } from './part.js';
import { PartList } from './selection.js';
import type { Source } from './source.js';
import type { MeshOptions, MeshShape } from './types.js';

/** Quarter turns about X, by the up of the file. They are exact, and undo what Blender does on export. */
const TO_OTHER_UP: Readonly<Record<'y' | 'z', Matrix>> = {
  y: [1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 0, 0],
  z: [1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0, 0],
};

export async function readParts(source: Source, format: Format): Promise<PartList> {
  let parts: Part[];
  if (format === 'obj') parts = readObj(source);
  else {
    // Loaded on demand: it brings glTF-Transform, which many levels never need.
    const { readGlb, readGltf } = await import('./gltf/scene.js');
    parts = await (format === 'glb' ? readGlb(source) : readGltf(new JsonFile(source)));
  }
  if (parts.length === 0) throw source.blame('bad_shape', 'The file has no faces. Was anything selected for export?');
  return new PartList(parts);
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

/** One shape from the parts of a file, in the axes of the world. `blameOption` says where an option was given. */
export async function assembleMesh(
  parts: PartList,
  options: MeshOptions,
  worldUp: 'y' | 'z',
  blameOption: (option: keyof MeshOptions | 'file') => Blame,
): Promise<MeshShape> {
  const { up = 'y', scale = 1 } = options;
  const scales = typeof scale === 'number' ? [scale, scale, scale] : scale;
  if (scales.includes(0)) throw blameOption('scale')('out_of_range', 'A scale of 0 would flatten the mesh.');
  const toWorld = multiply(compose(undefined, undefined, scales), up === worldUp ? IDENTITY : TO_OTHER_UP[up]);

  const selected = parts.select(options, blameOption);
  const count = selected.reduce((total, part) => total + part.triangleCount, 0);
  if (count > MAX_TRIANGLES)
    throw blameOption('file')('limit_exceeded', `The mesh has ${count} triangles, over the limit of ${MAX_TRIANGLES}.`);
  const triangles: Triangles[] = [];
  for (const part of selected) triangles.push(await part.read());
  const builder = new MeshBuilder(triangles);
  for (const [at, { matrix }] of selected.entries()) builder.add(triangles[at], multiply(toWorld, matrix));
  const mesh = builder.finish();

  const reach = mesh.vertices.reduce((most, coordinate) => Math.max(most, Math.abs(coordinate)), 0);
  if (reach <= EXTENT_LIMIT) return mesh;
  if (!Number.isFinite(reach)) throw blameOption('file')('not_finite', 'The mesh has a vertex that is not finite.');
  const reason = `The mesh reaches ${reach} m from its origin, over the limit of ${EXTENT_LIMIT} m`;
  throw blameOption('file')('out_of_range', `${reason}. If it is in millimetres, give it a scale of 0.001.`);
}
