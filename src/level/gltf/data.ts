import { Accessor, BufferUtils, type GLTF, MathUtils, WebIO } from '@gltf-transform/core';
import type { Blame } from '../blame.js';
import type { JsonFile, Path } from '../json.js';
import { MAX_VERTICES } from '../limits.js';
import { resolvePath } from '../paths.js';
import { readNamed, type Source } from '../source.js';
import type { Gltf, MeshoptView } from './schema.js';

type AccessorType = 'SCALAR' | 'VEC3' | 'VEC4';
type Span = Pick<MeshoptView, 'buffer' | 'byteOffset' | 'byteLength'>;

/** Numbers decoded from one file: the vertices and indices of the largest mesh, twice. Accessors may share bytes. */
const MAX_DECODED_NUMBERS = 8 * MAX_VERTICES;

/** Blender escapes a space in a file's name. Other exporters write it as it is, and a `%` too. */
function unescapeUri(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

async function readBufferFile(source: Source, uri: string, blame: Blame): Promise<Uint8Array> {
  const path = resolvePath(source, unescapeUri(uri), blame);
  // Any bytes pass for vertices, so a stranger's model could otherwise copy a private file into a replay.
  if (!/\.(?:bin|glbin|glbuf)$/i.test(path))
    throw blame('wrong_format', `'${path}' must end in .bin; rename it, or export a GLB.`);
  return (await readNamed(source, path, blame)).bytes;
}

export function denormalize(array: ArrayLike<number>, componentType: GLTF.AccessorComponentType): Float64Array {
  return Float64Array.from(array, (value) => MathUtils.decodeNormalizedInt(value, componentType));
}

/** The numbers of a glTF file. glTF-Transform decodes them, and checks no index or length, so that is done here. */
export class GltfData {
  readonly file: JsonFile;
  readonly gltf: Gltf;
  readonly #binary: Uint8Array | undefined;
  readonly #buffers = new Map<number, Uint8Array>();
  readonly #unpacked = new Map<number, Uint8Array>();
  readonly #arrays = new Map<number, ArrayLike<number>>();
  #decodedNumbers = 0;

  constructor(file: JsonFile, gltf: Gltf, binary: Uint8Array | undefined) {
    this.file = file;
    this.gltf = gltf;
    this.#binary = binary;
  }

  /** The item that the field at `path` refers to. */
  item<List extends Exclude<keyof Gltf, 'scene'>>(list: List, index: number, path: Path): Gltf[List][number] {
    return this.pick<Gltf[List][number]>(this.gltf[list], list, index, path);
  }

  /** The same, from any list of the file. */
  pick<Item>(items: readonly Item[], list: string, index: number, path: Path): Item {
    if (index < items.length) return items[index];
    throw this.file.blame(...path)('bad_index', `There is no ${list}[${index}]; the file has ${items.length}.`);
  }

  /** Counts the numbers about to be made for the field at `path`: a small file can ask for very many. */
  spend(numbers: number, path: Path): void {
    this.#decodedNumbers += numbers;
    if (this.#decodedNumbers > MAX_DECODED_NUMBERS)
      throw this.file.blame(...path)('limit_exceeded', `The file unpacks to more than ${MAX_DECODED_NUMBERS} numbers.`);
  }

  /** The accessor that the field at `path` refers to, as a flat array. */
  async read(index: number, type: AccessorType, path: Path): Promise<ArrayLike<number>> {
    const { type: actual } = this.item('accessors', index, path);
    if (actual !== type) throw this.file.blame(...path)('damaged_data', `accessors[${index}] must be of type ${type}.`);
    const array = this.#arrays.get(index) ?? (await this.#decode(index, type));
    this.#arrays.set(index, array);
    return array;
  }

  async #decode(index: number, type: AccessorType): Promise<ArrayLike<number>> {
    const path = ['accessors', index];
    const blame = this.file.blame(...path);
    const { bufferView, byteOffset, componentType, normalized, count, sparse } = this.gltf.accessors[index];
    const width = Accessor.getElementSize(type);
    if (count > MAX_VERTICES)
      throw blame('limit_exceeded', `It has ${count} elements, over the limit of ${MAX_VERTICES}.`);
    this.spend(count * width, path);
    if (normalized && componentType >= 5125) throw blame('damaged_data', 'Only bytes and shorts can be normalized.');
    if (sparse && sparse.count > count) throw blame('damaged_data', 'It has more sparse values than elements.');

    // A document of this one accessor, with its bytes in hand, leaves the library nothing to fetch.
    const json = { asset: { version: '2.0' }, buffers: [] as GLTF.IBuffer[], bufferViews: [] as GLTF.IBufferView[] };
    const resources: Record<string, Uint8Array<ArrayBuffer>> = {};
    const lend = async (view: number, start: number, elements: number, elementBytes: number): Promise<number> => {
      const { byteStride } = this.item('bufferViews', view, path);
      const bytes = await this.readView(view, path);
      if (start + (elements - 1) * (byteStride ?? elementBytes) + elementBytes > bytes.length)
        throw blame('damaged_data', `It reaches past the end of bufferViews[${view}].`);
      const buffer = json.buffers.length;
      resources[`${buffer}.bin`] = bytes as Uint8Array<ArrayBuffer>;
      json.buffers.push({ uri: `${buffer}.bin`, byteLength: bytes.length });
      json.bufferViews.push({ buffer, byteLength: bytes.length, byteStride });
      return buffer;
    };
    const elementBytes = width * Accessor.getComponentSize(componentType);
    const accessor: GLTF.IAccessor = { type, componentType, count, byteOffset };
    if (bufferView !== undefined) accessor.bufferView = await lend(bufferView, byteOffset, count, elementBytes);
    if (sparse) {
      const { count, indices, values } = sparse;
      const indexBytes = Accessor.getComponentSize(indices.componentType);
      accessor.sparse = {
        count,
        indices: { ...indices, bufferView: await lend(indices.bufferView, indices.byteOffset, count, indexBytes) },
        values: { ...values, bufferView: await lend(values.bufferView, values.byteOffset, count, elementBytes) },
      };
    }
    const document = await new WebIO().readJSON({ json: { ...json, accessors: [accessor] }, resources });
    const array = document.getRoot().listAccessors()[0].getArray() as ArrayLike<number>;
    return normalized ? denormalize(array, componentType) : array;
  }

  /** The bytes of the buffer view that the field at `from` refers to, unpacked. */
  async readView(index: number, from: Path): Promise<Uint8Array> {
    const view = this.item('bufferViews', index, from);
    const path = ['bufferViews', index];
    const name = view.extensions?.KHR_meshopt_compression ? 'KHR_meshopt_compression' : 'EXT_meshopt_compression';
    const packed = view.extensions?.[name];
    // A file that does not require the extension has the same data uncompressed.
    if (!packed || (!this.gltf.extensionsRequired.includes(name) && this.#hasBytes(view.buffer)))
      return this.#slice(view, path);
    const bytes = this.#unpacked.get(index) ?? (await this.#unpack(packed, [...path, 'extensions', name]));
    this.#unpacked.set(index, bytes);
    return bytes;
  }

  #hasBytes(buffer: number): boolean {
    return this.gltf.buffers[buffer]?.uri !== undefined || (buffer === 0 && this.#binary !== undefined);
  }

  async #unpack(view: MeshoptView, path: Path): Promise<Uint8Array> {
    this.spend((view.count * view.byteStride) / Float32Array.BYTES_PER_ELEMENT, path);
    const bytes = await this.#slice(view, path);
    const { decodeMeshopt } = await import('./meshopt.js');
    return decodeMeshopt(bytes, view, this.file.blame(...path));
  }

  async #slice({ buffer, byteOffset, byteLength }: Span, path: Path): Promise<Uint8Array> {
    const { uri, byteLength: expected } = this.item('buffers', buffer, [...path, 'buffer']);
    const bytes = this.#buffers.get(buffer) ?? (await this.#readBuffer(buffer, uri));
    this.#buffers.set(buffer, bytes);
    if (bytes.length < expected) {
      const reason = `It has ${bytes.length} of its ${expected} bytes: it is cut short, or from another export.`;
      throw this.file.blame('buffers', buffer)('damaged_data', reason);
    }
    if (byteOffset + byteLength > bytes.length)
      throw this.file.blame(...path)('damaged_data', `It reaches past the end of buffers[${buffer}].`);
    return bytes.subarray(byteOffset, byteOffset + byteLength);
  }

  async #readBuffer(index: number, uri: string | undefined): Promise<Uint8Array> {
    const blame = this.file.blame('buffers', index, 'uri');
    if (uri === undefined) {
      if (index === 0 && this.#binary) return this.#binary;
      throw blame('damaged_data', 'There is none, and no binary chunk of a GLB in its place.');
    }
    if (!/^data:/i.test(uri)) return readBufferFile(this.file.source, uri, blame);
    // Node would skip a stray letter that a browser refuses.
    const [, letters] = /^data:[^,]*;base64,([A-Za-z\d+/]*)={0,2}$/i.exec(uri) ?? [];
    if (letters === undefined || letters.length % 4 === 1) throw blame('damaged_data', 'The data is not base64.');
    return BufferUtils.createBufferFromDataURI(`data:;base64,${letters}`);
  }
}
