import type { Source } from '../source.js';

// glTF-Transform opens this container too, but not one that names a texture beside it, and it trusts the lengths.

const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const JSON_CHUNK = 0x4e4f_534a;
const BINARY_CHUNK = 0x004e_4942;

export function splitGlb({ bytes, blame }: Source): { json: Uint8Array; binary: Uint8Array | undefined } {
  if (bytes.length < HEADER_BYTES) throw blame('damaged_data', 'The GLB is cut short within its header.');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [version, length] = [view.getUint32(4, true), view.getUint32(8, true)];
  if (version !== 2) throw blame('unsupported_version', `The GLB is of version ${version}; export it as glTF 2.0.`);
  if (length > bytes.length)
    throw blame('damaged_data', `The GLB is cut short: it has ${bytes.length} of its ${length} bytes.`);

  let start = HEADER_BYTES;
  const takeChunk = (type: number): Uint8Array | undefined => {
    if (start + CHUNK_HEADER_BYTES > length || view.getUint32(start + 4, true) !== type) return undefined;
    const from = start + CHUNK_HEADER_BYTES;
    start = from + view.getUint32(start, true);
    if (start > length) throw blame('damaged_data', 'The GLB is damaged: a chunk runs past its end.');
    return bytes.subarray(from, start);
  };
  const json = takeChunk(JSON_CHUNK);
  if (!json) throw blame('damaged_data', 'The GLB is damaged: its first chunk is not JSON.');
  // Some exporters pad with zeros, where the standard has spaces.
  return { json: json.subarray(0, json.findLastIndex((byte) => byte !== 0) + 1), binary: takeChunk(BINARY_CHUNK) };
}
