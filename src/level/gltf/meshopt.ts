import { MeshoptDecoder } from 'meshoptimizer/decoder';
import type { Blame } from '../blame.js';
import type { MeshoptView } from './schema.js';

/** The bytes of one element that a filter works on, where it does not take any multiple of four. */
const FILTER_STRIDES: Readonly<Record<string, number[]>> = { OCTAHEDRAL: [4, 8], QUATERNION: [8], COLOR: [4, 8] };

/** The decoder takes this on trust. */
function isConsistent({ mode, filter, count, byteStride }: MeshoptView): boolean {
  if (mode === 'ATTRIBUTES') return FILTER_STRIDES[filter]?.includes(byteStride) ?? byteStride % 4 === 0;
  return filter === 'NONE' && [2, 4].includes(byteStride) && (mode === 'INDICES' || count % 3 === 0);
}

export async function decodeMeshopt(packed: Uint8Array, view: MeshoptView, blame: Blame): Promise<Uint8Array> {
  if (!isConsistent(view)) throw blame('damaged_data', 'Its mode, filter, count and byteStride do not go together.');
  await MeshoptDecoder.ready.catch((error) => {
    throw blame('wasm_unavailable', `The meshopt decoder cannot run here; export with no compression. ${error}`);
  });
  const { count, byteStride, mode, filter } = view;
  const bytes = new Uint8Array(count * byteStride);
  try {
    MeshoptDecoder.decodeGltfBuffer(bytes, count, byteStride, packed, mode, filter);
  } catch {
    throw blame('damaged_data', 'The compressed data is damaged.');
  }
  return bytes;
}
