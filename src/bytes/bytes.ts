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

/** Bytes that grow at the end. */
export class ByteWriter {
  length = 0;
  /** Growing replaces both. */
  array: Uint8Array = new Uint8Array(256);
  view: DataView = viewOf(this.array);

  get bytes(): Uint8Array {
    return this.array.subarray(0, this.length);
  }

  /** Makes room, and returns where it starts. */
  extend(bytes: number): number {
    const start = this.length;
    this.length += bytes;
    if (this.length > this.array.length) {
      const grown = new Uint8Array(Math.max(this.length, 2 * this.array.length));
      grown.set(this.array);
      this.array = grown;
      this.view = viewOf(grown);
    }
    return start;
  }

  append(bytes: Uint8Array): void {
    const start = this.extend(bytes.length);
    this.array.set(bytes, start);
  }

  addByte(value: number): void {
    const at = this.extend(1);
    this.array[at] = value;
  }

  addWord(value: number): void {
    const at = this.extend(4);
    this.view.setInt32(at, value, true);
  }

  /** Seven bits a byte, lowest first. The top bit says that more follow. */
  addVarint(value: number): void {
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.addByte(rest | 0x80);
    this.addByte(rest);
  }
}
