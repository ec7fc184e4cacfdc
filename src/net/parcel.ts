import { viewOf } from '../bytes/bytes.js';
import { malformed, packetReader } from './packet.js';
import { MAX_STATE_BYTES } from './protocol.js';

// What a transfer carries: a byte that says what it is, and then its contents. Most bytes of a snapshot are zeros, so
// they go packed where that is shorter: each eight as a bit for every one that is not zero, and then those.

export const ParcelKind = { State: 0, Supplies: 1 } as const;
const PACKED = 0x80;
/** The kind, and a u32 length. */
const PACKED_HEADER_BYTES = 5;

export function wrap(kind: number, contents: Uint8Array): Uint8Array {
  const { length } = contents;
  const parcel = new Uint8Array(PACKED_HEADER_BYTES + length + Math.ceil(length / 8));
  let end = PACKED_HEADER_BYTES;
  for (let index = 0, mask = 0; index < length; index++) {
    if (index % 8 === 0) mask = end++;
    if (contents[index] === 0) continue;
    parcel[mask] |= 1 << (index % 8);
    parcel[end++] = contents[index];
  }
  if (end > length) {
    parcel[0] = kind;
    parcel.set(contents, 1);
    return parcel.subarray(0, 1 + length);
  }
  parcel[0] = kind | PACKED;
  viewOf(parcel).setUint32(1, length, true);
  return parcel.slice(0, end);
}

export function unwrap(parcel: Uint8Array): { kind: number; contents: Uint8Array } {
  const kind = parcel[0] & ~PACKED;
  if (kind === parcel[0]) return { kind, contents: parcel.subarray(1) };
  const length = packetReader(parcel.subarray(1)).word();
  if (length > MAX_STATE_BYTES) throw malformed(`a state in it has ${length} bytes`);
  const contents = new Uint8Array(length);
  let at = PACKED_HEADER_BYTES;
  for (let index = 0, mask = 0; index < length; index++, mask >>= 1) {
    if (index % 8 === 0) mask = parcel[at++];
    if (mask & 1) contents[index] = parcel[at++];
  }
  if (at !== parcel.length) throw malformed('a state in it is not as long as it says');
  return { kind, contents };
}
