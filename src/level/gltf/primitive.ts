import type { Path } from '../json.js';
import type { Triangles } from '../part.js';
import type { GltfData } from './data.js';
import type { GltfPrimitive } from './schema.js';

/** Lower modes are points and lines. */
const TRIANGLES = 4;
const STRIP = 5;

export function countTriangles(data: GltfData, { attributes, indices, mode }: GltfPrimitive, path: Path): number {
  if (mode < TRIANGLES || attributes.POSITION === undefined) return 0;
  const { count } = data.item('accessors', indices ?? attributes.POSITION, path);
  if (mode !== TRIANGLES) return Math.max(count - 2, 0);
  if (count % 3 === 0) return count / 3;
  throw data.file.blame(...path)('damaged_data', `It has ${count} corners, which is not a multiple of three.`);
}

/** With its morph targets at their weights, as a viewer shows it. */
async function readPositions(
  data: GltfData,
  { attributes, targets }: GltfPrimitive,
  unpacked: ArrayLike<number> | undefined,
  weights: readonly number[],
  path: Path,
): Promise<ArrayLike<number>> {
  let positions = unpacked ?? (await data.read(attributes.POSITION, 'VEC3', [...path, 'attributes', 'POSITION']));
  data.spend(positions.length * weights.filter((weight) => weight !== 0).length, path);
  for (const [at, { POSITION: target }] of targets.entries()) {
    if (!weights[at] || target === undefined) continue;
    const shifts = await data.read(target, 'VEC3', [...path, 'targets', at]);
    if (shifts.length !== positions.length)
      throw data.file.blame(...path, 'targets', at)('damaged_data', 'It does not have one shift for each vertex.');
    positions = Float64Array.from(positions, (value, index) => value + weights[at] * shifts[index]);
  }
  return positions;
}

/** The place, among a primitive's corners, of one corner of one triangle. */
function findCorner(mode: number, triangle: number, corner: number): number {
  if (mode === TRIANGLES) return 3 * triangle + corner;
  // Every other triangle of a strip runs backwards.
  if (mode === STRIP) return triangle + (triangle % 2 === 1 && corner > 0 ? 3 - corner : corner);
  return corner === 2 ? 0 : triangle + corner + 1;
}

export async function readPrimitive(
  data: GltfData,
  primitive: GltfPrimitive,
  weights: readonly number[],
  path: Path,
): Promise<Triangles> {
  const triangleCount = countTriangles(data, primitive, path);
  const { bufferView } = data.item('accessors', primitive.attributes.POSITION, [...path, 'attributes', 'POSITION']);
  // A file that does not require Draco has the same data uncompressed.
  const isDraco = primitive.extensions?.KHR_draco_mesh_compression && bufferView === undefined;
  const unpacked = isDraco
    ? await (await import('./draco.js')).decodeDraco(data, primitive, triangleCount, path)
    : undefined;
  const vertices = await readPositions(data, primitive, unpacked?.vertices, weights, path);
  if (unpacked) return { vertices, indices: unpacked.indices };
  const listPath = [...path, 'indices'];
  const list = primitive.indices === undefined ? undefined : await data.read(primitive.indices, 'SCALAR', listPath);
  const count = vertices.length / 3;
  const indices = new Uint32Array(3 * triangleCount);
  for (let at = 0; at < indices.length; at++) {
    const corner = findCorner(primitive.mode, Math.floor(at / 3), at % 3);
    const vertex = list ? list[corner] : corner;
    indices[at] = vertex;
    if (indices[at] !== vertex || vertex >= count)
      throw data.file.blame(...listPath)('bad_index', `A triangle has vertex ${vertex}, but there are ${count}.`);
  }
  return { vertices, indices };
}
