/** Bytes. Up to here a loop copies faster than a view can be made. */
const SHORT_COPY = 64;

export const NO_BYTES: Uint8Array = new Uint8Array();

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A little-endian i32 at any offset. For one word this is quicker than making a view. */
export function readWord(bytes: Uint8Array, at: number): number {
  return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
}

export function areBytesEqual(first: Uint8Array, second: Uint8Array): boolean {
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
  return true;
}

/** Whether `source` has all of `bytes` at `start`. */
export function hasBytesAt(source: Uint8Array, start: number, bytes: Uint8Array): boolean {
  for (let index = 0; index < bytes.length; index++) if (source[start + index] !== bytes[index]) return false;
  return true;
}

export function copyBytes(from: Uint8Array, start: number, length: number, to: Uint8Array, at: number): void {
  if (length > SHORT_COPY) to.set(from.subarray(start, start + length), at);
  else for (let index = 0; index < length; index++) to[at + index] = from[start + index];
}

export function copyOf(source: Uint8Array, start = 0, count = source.length): Uint8Array {
  if (count === 0) return NO_BYTES;
  const bytes = new Uint8Array(count);
  copyBytes(source, start, count, bytes, 0);
  return bytes;
}
