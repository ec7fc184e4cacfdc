import { Writer } from '../core/writer.js';
import { SurefootError } from '../error.js';
import { RULES_VERSION, SNAPSHOT_FORMAT, SNAPSHOT_MAGIC } from '../generated/layout.js';

// The envelope of serialized worlds and replays; `docs/formats.md` has the bytes. It is read outside the core,
// so that a file can be checked, and its rules version learnt, before any core is chosen for it.

export type FileKind = 'world' | 'replay';
type StoredKind = FileKind | 'snapshot';

const FORMAT_VERSION = 1;
const HEADER_BYTES = 8;
/** A chunk's kind and length come before its contents, and its checksum after. */
const CHUNK_HEAD_BYTES = 8;
const CHECKSUM_BYTES = 4;

/** "SFWD", "SFRP" and "SFSS", as they read in a file. */
const KINDS = {
  world: { magic: 0x4457_4653, format: FORMAT_VERSION, noun: 'serialized world', reader: 'load_world()' },
  replay: { magic: 0x5052_4653, format: FORMAT_VERSION, noun: 'replay', reader: 'verify_replay()' },
  snapshot: { magic: SNAPSHOT_MAGIC, format: SNAPSHOT_FORMAT, noun: 'snapshot', reader: 'world.restore()' },
} as const;

export const ChunkKind = { World: 1, Steps: 2, End: 3 } as const;

let crcTable: Int32Array | undefined;

/** CRC-32 as in zlib, carried on from an earlier value. */
function crc32(bytes: Uint8Array, earlier: number): number {
  crcTable ??= Int32Array.from({ length: 256 }, (_, byte) => {
    let value = byte;
    for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb8_8320 ^ (value >>> 1) : value >>> 1;
    return value;
  });
  const table = crcTable;
  let crc = ~earlier;
  for (let index = 0; index < bytes.length; index++) crc = table[(crc ^ bytes[index]) & 0xff] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export class FileWriter {
  private readonly writer = new Writer();
  private checksum: number;

  constructor(kind: FileKind) {
    const { writer } = this;
    writer.setWord(writer.extend(4), KINDS[kind].magic);
    writer.setWord(writer.extend(4), FORMAT_VERSION | (RULES_VERSION << 16));
    this.checksum = crc32(writer.bytes, 0);
  }

  /** Each checksum covers all that came before, so no chunk can be dropped, moved or swapped unnoticed. */
  addChunk(kind: number, contents: Uint8Array): void {
    const { writer } = this;
    const start = writer.extend(CHUNK_HEAD_BYTES);
    writer.setWord(start, kind);
    writer.setWord(start + 4, contents.length);
    writer.append(contents);
    this.checksum = crc32(writer.bytes.subarray(start), this.checksum);
    writer.setWord(writer.extend(CHECKSUM_BYTES), this.checksum);
  }

  finish(): Uint8Array {
    return this.writer.bytes.slice();
  }
}

function checkMagic(bytes: Uint8Array, kind: StoredKind): void {
  const magic = bytes.length < 4 ? 0 : bytes[0] | (bytes[1] << 8) | (bytes[2] << 16) | (bytes[3] << 24);
  if (magic === KINDS[kind].magic) return;
  const actual = Object.values(KINDS).find((other) => other.magic === magic);
  const found = bytes.length === 0 ? 'it is empty' : "it does not start with Surefoot's magic number";
  const cause = actual ? `it is a ${actual.noun}, which ${actual.reader} reads` : found;
  throw new SurefootError('wrong_format', `This is not a ${KINDS[kind].noun}: ${cause}.`);
}

export function damaged(kind: StoredKind, cause: string): SurefootError {
  return new SurefootError('damaged_data', `The ${KINDS[kind].noun} is damaged: ${cause}.`);
}

export function cutShort(bytes: Uint8Array, kind: StoredKind): SurefootError {
  return damaged(kind, `it is cut short at ${bytes.length} bytes`);
}

/** Runs commands from a file. The core's reason for refusing one is about a call that the user never made. */
export function applyingStored(kind: FileKind, place: string, apply: () => void): void {
  try {
    apply();
  } catch (error) {
    if (!(error instanceof SurefootError) || error.code === 'unsupported_version') throw error;
    throw damaged(kind, `its checksums hold, but a command ${place} is malformed or does not fit the world`);
  }
}

/** All three formats start with a magic number and two versions. */
export function checkHeader(bytes: Uint8Array, kind: StoredKind): void {
  checkMagic(bytes, kind);
  if (bytes.length < HEADER_BYTES) throw cutShort(bytes, kind);
  const view = viewOf(bytes);
  const format = view.getUint16(4, true);
  const rules = view.getUint16(6, true);
  if (format === KINDS[kind].format && rules === RULES_VERSION) return;
  const found = `The ${KINDS[kind].noun} has format ${format} and rules ${rules}`;
  throw new SurefootError(
    'unsupported_version',
    `${found}; this release reads format ${KINDS[kind].format} and rules ${RULES_VERSION}.`,
  );
}

/**
 * Checks a whole file, and returns a copy of each chunk's contents. A serialized world is one `World` chunk;
 * a replay is that, any number of `Steps`, and an `End`.
 */
export function readChunks(bytes: Uint8Array, kind: FileKind): Uint8Array[] {
  checkHeader(bytes, kind);
  const view = viewOf(bytes);
  const lastKind = kind === 'world' ? ChunkKind.World : ChunkKind.End;
  const chunks: Uint8Array[] = [];
  let checksum = crc32(bytes.subarray(0, HEADER_BYTES), 0);
  let at = HEADER_BYTES;
  for (let chunkKind = 0; chunkKind !== lastKind; ) {
    if (at + CHUNK_HEAD_BYTES > bytes.length) throw cutShort(bytes, kind);
    const end = at + CHUNK_HEAD_BYTES + view.getUint32(at + 4, true);
    if (end + CHECKSUM_BYTES > bytes.length) throw cutShort(bytes, kind);
    checksum = crc32(bytes.subarray(at, end), checksum);
    if (checksum !== view.getUint32(end, true)) throw damaged(kind, `the chunk at byte ${at} fails its checksum`);
    chunkKind = view.getUint32(at, true);
    const isInPlace =
      chunks.length === 0
        ? chunkKind === ChunkKind.World
        : chunkKind === ChunkKind.Steps || chunkKind === ChunkKind.End;
    if (!isInPlace) throw damaged(kind, `the chunk at byte ${at} is of a kind that does not belong there`);
    // The caller's bytes may change while the core is being started.
    chunks.push(new Uint8Array(bytes.subarray(at + CHUNK_HEAD_BYTES, end)));
    at = end + CHECKSUM_BYTES;
  }
  if (at !== bytes.length) throw damaged(kind, `it should end after ${at} bytes, but has ${bytes.length}`);
  return chunks;
}
