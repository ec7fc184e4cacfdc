import { createDraco, PACKED_DRACO } from '../../generated/draco.js';
import { unpack } from '../../host/packed.js';
import type { Path } from '../json.js';
import { MAX_VERTICES } from '../limits.js';
import type { Triangles } from '../part.js';
import { denormalize, type GltfData } from './data.js';
import type { GltfPrimitive } from './schema.js';

/** What is used here of the decoder, which has no types of its own. */
interface Draco extends Record<`DT_${string}`, number> {
  Mesh: new () => { num_faces(): number; num_points(): number };
  Decoder: new () => {
    DecodeArrayToMesh(bytes: number, length: number, mesh: object): { ok(): boolean };
    GetAttributeByUniqueId(mesh: object, id: number): { ptr: number; num_components(): number };
    GetAttributeDataArrayForAllPoints(mesh: object, attribute: object, type: number, size: number, to: number): boolean;
    GetTrianglesUInt32Array(mesh: object, size: number, to: number): boolean;
  };
  _malloc(size: number): number;
  _free(address: number): void;
  destroy(object: object): void;
}

const COMPONENTS = {
  5120: ['DT_INT8', Int8Array],
  5121: ['DT_UINT8', Uint8Array],
  5122: ['DT_INT16', Int16Array],
  5123: ['DT_UINT16', Uint16Array],
  5125: ['DT_UINT32', Uint32Array],
  5126: ['DT_FLOAT32', Float32Array],
} as const;

const PAGE_BYTES = 65_536;
/** Memory that the decoder may take for any primitive, and for each corner that its accessors declare. */
const [BASE_BYTES, CORNER_BYTES] = [64_000_000, 400];

let compiled: Promise<WebAssembly.Module> | undefined;
/** Each file has its own, so that a damaged one cannot spoil another's result, and its memory goes with the file. */
const decoders = new WeakMap<GltfData, Decoder>();

interface Decoder {
  draco: Draco;
  memory: WebAssembly.Memory;
}

async function createDecoder(): Promise<Decoder> {
  compiled ??= unpack(PACKED_DRACO).then((bytes) => WebAssembly.compile(bytes));
  const module = await compiled;
  let memory: unknown;
  const draco = await createDraco({
    printErr() {},
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) {
      const instance = new WebAssembly.Instance(module, imports);
      memory = Object.values(instance.exports).find((item) => item instanceof WebAssembly.Memory);
      receive(instance);
    },
  });
  return { draco, memory } as Decoder;
}

/** A few bytes can claim millions of faces, and the decoder would make room for them before it finds none. */
function limitMemory(memory: WebAssembly.Memory, mostBytes: number): void {
  memory.grow = (pages) => {
    if (memory.buffer.byteLength + pages * PAGE_BYTES > mostBytes) throw new RangeError('Out of memory');
    return WebAssembly.Memory.prototype.grow.call(memory, pages);
  };
}

/** The faces and the attribute `id`, as bytes. It throws whatever the decoder does, or gives nothing. */
function decode(
  { draco, memory }: Decoder,
  packed: Uint8Array,
  id: number,
  [type, { BYTES_PER_ELEMENT }]: (typeof COMPONENTS)[keyof typeof COMPONENTS],
): { vertices: ArrayBuffer; indices: ArrayBuffer } | undefined {
  const borrow = (size: number, use: (address: number) => boolean): ArrayBuffer | undefined => {
    const address = draco._malloc(size);
    const bytes = address !== 0 && use(address) ? memory.buffer.slice(address, address + size) : undefined;
    draco._free(address);
    return bytes;
  };
  const [decoder, mesh] = [new draco.Decoder(), new draco.Mesh()];
  const isDecoded = borrow(packed.length, (address) => {
    new Uint8Array(memory.buffer).set(packed, address);
    return decoder.DecodeArrayToMesh(address, packed.length, mesh).ok();
  });
  const attribute = isDecoded && decoder.GetAttributeByUniqueId(mesh, id);
  if (!attribute?.ptr || attribute.num_components() !== 3) return undefined;
  const [vertexBytes, indexBytes] = [3 * BYTES_PER_ELEMENT * mesh.num_points(), 12 * mesh.num_faces()];
  const vertices = borrow(vertexBytes, (to) =>
    decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco[type], vertexBytes, to),
  );
  const indices = borrow(indexBytes, (to) => decoder.GetTrianglesUInt32Array(mesh, indexBytes, to));
  for (const object of [mesh, decoder]) draco.destroy(object);
  return vertices && indices && { vertices, indices };
}

/** `triangleCount` is what the primitive's accessors declare, and so what the limits were held against. */
export async function decodeDraco(
  data: GltfData,
  { attributes, extensions }: GltfPrimitive,
  triangleCount: number,
  primitivePath: Path,
): Promise<Triangles> {
  const path = [...primitivePath, 'extensions', 'KHR_draco_mesh_compression'];
  const blame = data.file.blame(...path);
  const { bufferView = 0, attributes: ids = {} } = extensions?.KHR_draco_mesh_compression ?? {};
  const { count, componentType, normalized } = data.item('accessors', attributes.POSITION, path);
  if (count > MAX_VERTICES)
    throw blame('limit_exceeded', `It has ${count} vertices, over the limit of ${MAX_VERTICES}.`);
  const packed = await data.readView(bufferView, path);
  // Primitives may share their bytes.
  data.spend(packed.length / 4 + 3 * triangleCount, path);
  const decoder =
    decoders.get(data) ??
    (await createDecoder().catch((error) => {
      throw blame('wasm_unavailable', `The Draco decoder cannot run here; export with no compression. ${error}`);
    }));
  decoders.set(data, decoder);
  limitMemory(decoder.memory, BASE_BYTES + CORNER_BYTES * 3 * triangleCount);

  let bytes: ReturnType<typeof decode>;
  try {
    if (ids.POSITION !== undefined) bytes = decode(decoder, packed, ids.POSITION, COMPONENTS[componentType]);
  } catch {
    // It traps or throws on some damage, and returns on the rest.
  }
  if (!bytes) throw blame('damaged_data', 'The compressed data is damaged, or larger than its accessors say.');
  const [vertices, indices] = [new COMPONENTS[componentType][1](bytes.vertices), new Uint32Array(bytes.indices)];
  // An encoder may drop faces with no area, and split vertices, after the accessors were written.
  if (indices.length > 3 * triangleCount)
    throw blame(
      'damaged_data',
      `It unpacks to ${indices.length / 3} triangles, and its accessors say ${triangleCount}.`,
    );
  data.spend(vertices.length, path);
  if (indices.some((index) => 3 * index >= vertices.length))
    throw blame('bad_index', 'A compressed triangle has a vertex that is not there.');
  return { vertices: normalized ? denormalize(vertices, componentType) : vertices, indices };
}
