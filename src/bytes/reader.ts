import { copyOf, readWord } from './bytes.js';

/** What differs between the formats that are read. */
export interface ByteFormat {
  /** At most 7, whose 49 bits a double holds exactly. */
  readonly maxVarintBytes: number;
  readonly malformed: (cause: string) => Error;
}

/** Reads what a `ByteWriter` wrote, and throws the format's error where the bytes run out. */
export class ByteReader {
  readonly source: Uint8Array;
  private readonly format: ByteFormat;
  private at = 0;

  constructor(source: Uint8Array, format: ByteFormat) {
    this.source = source;
    this.format = format;
  }

  get left(): number {
    return this.source.length - this.at;
  }

  /** Passes over bytes, and returns where they start. */
  skip(count: number): number {
    if (count > this.left) throw this.format.malformed(`it is cut short at ${this.source.length} bytes`);
    this.at += count;
    return this.at - count;
  }

  byte(): number {
    return this.source[this.skip(1)];
  }

  /** Unsigned. */
  word(): number {
    return readWord(this.source, this.skip(4)) >>> 0;
  }

  varint(): number {
    const { maxVarintBytes, malformed } = this.format;
    let value = 0;
    for (let index = 0, scale = 1; index < maxVarintBytes; index++, scale *= 0x80) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw malformed(`a number in it is longer than ${maxVarintBytes} bytes`);
  }

  view(count: number): Uint8Array {
    return this.source.subarray(this.skip(count), this.at);
  }

  /** For bytes that outlive their source: a transport may use its buffer again. */
  copy(count: number): Uint8Array {
    return copyOf(this.source, this.skip(count), count);
  }

  /** A copy of bytes that follow their length. */
  sized(): Uint8Array {
    return this.copy(this.varint());
  }

  end(): void {
    if (this.left > 0) throw this.format.malformed(`${this.left} bytes follow its end`);
  }
}
