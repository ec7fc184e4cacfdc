import { SurefootError } from '../error.js';
import { PacketKind, PROTOCOL_VERSION } from './protocol.js';

/** Seven bits each: 49 bits, which a double holds exactly. */
const MAX_NUMBER_BYTES = 7;
/** Bytes. Up to here a loop copies faster than a view can be made. */
const SHORT_COPY = 64;

export const NO_BYTES: Uint8Array = new Uint8Array();

export function malformed(cause: string): SurefootError {
  return new SurefootError('malformed_packet', `A packet is malformed: ${cause}.`);
}

/** Whether `source` has all of `bytes` at `start`. */
export function hasBytesAt(source: Uint8Array, start: number, bytes: Uint8Array): boolean {
  for (let index = 0; index < bytes.length; index++) if (source[start + index] !== bytes[index]) return false;
  return true;
}

function copy(from: Uint8Array, start: number, length: number, to: Uint8Array, at: number): void {
  if (length > SHORT_COPY) to.set(from.subarray(start, start + length), at);
  else for (let index = 0; index < length; index++) to[at + index] = from[start + index];
}

/** 32-bit FNV-1a, carried on from `seed`. */
export function hashBytes(bytes: Uint8Array, seed = 0x811c_9dc5): number {
  let hash = seed;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ bytes[index], 0x0100_0193);
  return hash >>> 0;
}

export class ByteWriter {
  buffer = new Uint8Array(256);
  length = 0;

  byte(value: number): this {
    this.reserve(1);
    this.buffer[this.length++] = value;
    return this;
  }

  /** A whole number from 0 up, seven bits to a byte, the lowest first. */
  number(value: number): this {
    this.reserve(MAX_NUMBER_BYTES + 1);
    let rest = value;
    for (; rest >= 0x80; rest = Math.floor(rest / 0x80)) this.buffer[this.length++] = rest | 0x80;
    this.buffer[this.length++] = rest;
    return this;
  }

  word(value: number): this {
    for (let shift = 0; shift < 32; shift += 8) this.byte(value >>> shift);
    return this;
  }

  bytes(source: Uint8Array, start = 0, end = source.length): this {
    this.reserve(end - start);
    copy(source, start, end - start, this.buffer, this.length);
    this.length += end - start;
    return this;
  }

  /** Bytes after their length. */
  sized(source: Uint8Array): this {
    return this.number(source.length).bytes(source);
  }

  /** A copy of what was written. The writer is then empty. */
  take(): Uint8Array {
    if (this.length === 0) return NO_BYTES;
    const taken = new Uint8Array(this.length);
    copy(this.buffer, 0, this.length, taken, 0);
    this.length = 0;
    return taken;
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.buffer);
    this.buffer = larger;
  }
}

let packetWriter: ByteWriter | undefined;

/** All matches share one writer, so a packet must be taken before any of the caller's code runs. */
export function startPacket(kind: number): ByteWriter {
  packetWriter ??= new ByteWriter();
  packetWriter.length = 0;
  return packetWriter.byte(PROTOCOL_VERSION).byte(kind);
}

/** Throws `malformed_packet` where the bytes run out. */
export class ByteReader {
  readonly source: Uint8Array;
  private at = 0;

  constructor(source: Uint8Array) {
    this.source = source;
  }

  get left(): number {
    return this.source.length - this.at;
  }

  /** Passes over bytes, and returns where they start. */
  skip(count: number): number {
    if (count > this.left) throw malformed(`it is cut short at ${this.source.length} bytes`);
    this.at += count;
    return this.at - count;
  }

  byte(): number {
    return this.source[this.skip(1)];
  }

  number(): number {
    let value = 0;
    for (let index = 0, scale = 1; index < MAX_NUMBER_BYTES; index++, scale *= 0x80) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw malformed(`a number in it is longer than ${MAX_NUMBER_BYTES} bytes`);
  }

  word(): number {
    return wordAt(this.source, this.skip(4));
  }

  /** A copy, since a transport may use its buffer again. */
  bytes(count: number): Uint8Array {
    return copyOf(this.source, this.skip(count), count);
  }

  sized(): Uint8Array {
    return this.bytes(this.number());
  }

  end(): void {
    if (this.left > 0) throw malformed(`${this.left} bytes follow its end`);
  }
}

export function copyOf(source: Uint8Array, start = 0, count = source.length): Uint8Array {
  if (count === 0) return NO_BYTES;
  const bytes = new Uint8Array(count);
  copy(source, start, count, bytes, 0);
  return bytes;
}

export function wordAt(bytes: Uint8Array, at: number): number {
  return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
}

/** Reads the two bytes that start every packet, and returns its kind. */
export function readKind(reader: ByteReader): number {
  const version = reader.byte();
  const kind = reader.byte();
  if (version === PROTOCOL_VERSION || kind === PacketKind.Close) return kind;
  throw new SurefootError(
    'unsupported_version',
    `A packet is of protocol ${version}, but its receiver speaks protocol ${PROTOCOL_VERSION}.`,
  );
}
