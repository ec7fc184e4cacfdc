import { copyBytes, copyOf, viewOf } from './bytes.js';

/** Bytes that grow at the end. Numbers are little-endian. */
export class ByteWriter {
  length = 0;
  /** Growing replaces both. */
  array: Uint8Array = new Uint8Array(256);
  view: DataView = viewOf(this.array);

  /** A view of what has been written. */
  get bytes(): Uint8Array {
    return this.array.subarray(0, this.length);
  }

  /** Makes room, and returns where it starts. It holds zeros, unless the writer has been emptied or cut back. */
  extend(bytes: number): number {
    const start = this.length;
    this.length += bytes;
    if (this.length > this.array.length) this.grow();
    return start;
  }

  append(source: Uint8Array, start = 0, end: number = source.length): this {
    const at = this.extend(end - start);
    copyBytes(source, start, end - start, this.array, at);
    return this;
  }

  addByte(value: number): this {
    const at = this.extend(1);
    this.array[at] = value;
    return this;
  }

  addWord(value: number): this {
    const at = this.extend(4);
    this.view.setInt32(at, value, true);
    return this;
  }

  /** A whole number from 0 up: seven bits a byte, lowest first. The top bit says that more follow. */
  addVarint(value: number): this {
    let rest = value;
    for (; rest >= 0x80; rest = Math.floor(rest / 0x80)) this.addByte(rest | 0x80);
    return this.addByte(rest);
  }

  /** Bytes after their length. */
  addSized(source: Uint8Array): this {
    return this.addVarint(source.length).append(source);
  }

  /** A copy of what has been written. The writer is then empty, and keeps its room. */
  take(): Uint8Array {
    const taken = copyOf(this.array, 0, this.length);
    this.length = 0;
    return taken;
  }

  protected grow(): void {
    const grown = new Uint8Array(Math.max(this.length, 2 * this.array.length));
    grown.set(this.array);
    this.array = grown;
    this.view = viewOf(grown);
  }
}
