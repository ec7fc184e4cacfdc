import { viewOf } from '../bytes/bytes.js';
import { crc32 } from '../bytes/checksums.js';
import { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { RULES_VERSION, SNAPSHOT_FORMAT, SNAPSHOT_MAGIC } from '../generated/layout.js';
import { pastRules } from '../host/past-rules.js';

// The envelope of serialized worlds and replays; `docs/internals/formats.md` has the bytes. It is read outside
// the core, so that a file can be checked, and its rules version learnt, before any core is chosen for it.

export type FileKind = 'world' | 'replay' | 'match';
type StoredKind = FileKind | 'snapshot';

const FORMAT_VERSION = 1;
const MATCH_FORMAT = 1;
const HEADER_BYTES = 8;
/** A chunk's kind and length come before its contents, and its checksum after. */
const CHUNK_HEAD_BYTES = 8;
const CHECKSUM_BYTES = 4;

/** "SFWD", "SFRP", "SFMR" and "SFSS", as they read in a file. */
const KINDS = {
  world: { magic: 0x4457_4653, format: FORMAT_VERSION, noun: 'serialized world', reader: 'load_world()' },
  replay: { magic: 0x5052_4653, format: FORMAT_VERSION, noun: 'replay', reader: 'verify_replay()' },
  match: { magic: 0x524d_4653, format: MATCH_FORMAT, noun: 'match replay', reader: 'verify_match()' },
  snapshot: { magic: SNAPSHOT_MAGIC, format: SNAPSHOT_FORMAT, noun: 'snapshot', reader: 'world.restore()' },
} as const;

export const ChunkKind = { World: 1, Steps: 2, End: 3, PackedSteps: 4, Keyframe: 5, Terms: 6, Ticks: 7 } as const;

/** The chunk that each kind of file starts with, those that may follow it, and the one that ends it. */
const CHUNK_ORDER: Readonly<Record<FileKind, { first: number; later: readonly number[]; last: number }>> = {
  world: { first: ChunkKind.World, later: [], last: ChunkKind.World },
  replay: {
    first: ChunkKind.World,
    later: [ChunkKind.Steps, ChunkKind.PackedSteps, ChunkKind.Keyframe, ChunkKind.End],
    last: ChunkKind.End,
  },
  match: { first: ChunkKind.Terms, later: [ChunkKind.Ticks, ChunkKind.End], last: ChunkKind.End },
};

/** Where a file has got to. Writing can go on from there. */
interface FileEnd {
  bytes: Uint8Array;
  checksum: number;
}

export class FileWriter {
  private writer = new ByteWriter();
  private checksum: number;

  constructor(start: FileKind | FileEnd) {
    const { writer } = this;
    if (typeof start === 'string') {
      writer.addWord(KINDS[start].magic);
      writer.addWord(KINDS[start].format | (RULES_VERSION << 16));
      this.checksum = crc32(writer.bytes, 0);
    } else {
      writer.append(start.bytes);
      this.checksum = start.checksum;
    }
  }

  /** Each checksum covers all that came before, so no chunk can be dropped, moved or swapped unnoticed. */
  addChunk(kind: number, contents: Uint8Array): void {
    const { writer } = this;
    const start = writer.length;
    writer.addWord(kind);
    writer.addWord(contents.length);
    writer.append(contents);
    this.checksum = crc32(writer.bytes.subarray(start), this.checksum);
    writer.addWord(this.checksum);
  }

  /** What has been written since the last call. */
  take(): Uint8Array {
    const bytes = this.writer.bytes.slice();
    this.writer = new ByteWriter();
    return bytes;
  }
}

function checkMagic(bytes: Uint8Array, kind: StoredKind): void {
  const claimed = kindOf(bytes);
  if (claimed === kind) return;
  const actual = claimed && KINDS[claimed];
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
export function applyingStored(kind: FileKind, place: string | (() => string), apply: () => void): void {
  try {
    apply();
  } catch (error) {
    if (!(error instanceof SurefootError) || error.code === 'unsupported_version') throw error;
    const where = typeof place === 'string' ? place : place();
    throw damaged(kind, `its checksums hold, but a command ${where} is malformed or does not fit the world`);
  }
}

/** Which of the formats the bytes claim to be, if any. */
export function kindOf(bytes: Uint8Array): StoredKind | undefined {
  const magic = bytes.length < 4 ? 0 : viewOf(bytes).getUint32(0, true);
  return (Object.keys(KINDS) as StoredKind[]).find((kind) => KINDS[kind].magic === magic);
}

/** All formats start with a magic number and two versions. Returns the rules version: today's, or a past one. */
export function checkHeader(bytes: Uint8Array, kind: StoredKind): number {
  checkMagic(bytes, kind);
  if (bytes.length < HEADER_BYTES) throw cutShort(bytes, kind);
  const view = viewOf(bytes);
  const format = view.getUint16(4, true);
  const rules = view.getUint16(6, true);
  const past = pastRules[rules];
  const known = past && kind === 'snapshot' ? past.format : KINDS[kind].format;
  if (format === known && (past || rules === RULES_VERSION)) return rules;
  const found = `The ${KINDS[kind].noun} has format ${format} and rules ${rules}`;
  const own = `this release reads up to format ${KINDS[kind].format} and rules ${RULES_VERSION}`;
  const cure = rules > RULES_VERSION ? ' Open it with a later release.' : '';
  throw new SurefootError('unsupported_version', `${found}; ${own}.${cure}`);
}

export interface Chunk {
  kind: number;
  /** A view of the file. */
  contents: Uint8Array;
  /** Where it ends in the file, and the checksum there. */
  end: number;
  checksum: number;
}

/** The chunks after a header that has been checked. It throws on coming to a fault, so all that it has given is sound. */
export function* chunksOf(bytes: Uint8Array, kind: FileKind): Generator<Chunk> {
  const view = viewOf(bytes);
  const { first, later, last } = CHUNK_ORDER[kind];
  let checksum = crc32(bytes.subarray(0, HEADER_BYTES), 0);
  let at = HEADER_BYTES;
  for (let chunkKind = 0; chunkKind !== last; ) {
    if (at + CHUNK_HEAD_BYTES > bytes.length) throw cutShort(bytes, kind);
    const end = at + CHUNK_HEAD_BYTES + view.getUint32(at + 4, true);
    if (end + CHECKSUM_BYTES > bytes.length) throw cutShort(bytes, kind);
    checksum = crc32(bytes.subarray(at, end), checksum);
    if (checksum !== view.getUint32(end, true)) throw damaged(kind, `the chunk at byte ${at} fails its checksum`);
    chunkKind = view.getUint32(at, true);
    const isInPlace = at === HEADER_BYTES ? chunkKind === first : later.includes(chunkKind);
    if (!isInPlace) throw damaged(kind, `the chunk at byte ${at} is of a kind that does not belong there`);
    yield {
      kind: chunkKind,
      contents: bytes.subarray(at + CHUNK_HEAD_BYTES, end),
      end: end + CHECKSUM_BYTES,
      checksum,
    };
    at = end + CHECKSUM_BYTES;
  }
  if (at !== bytes.length) throw damaged(kind, `it should end after ${at} bytes, but has ${bytes.length}`);
}

/** Goes over chunks that `chunksOf` has given before. */
export function* checkedChunksIn(bytes: Uint8Array): Generator<Omit<Chunk, 'checksum'>> {
  const view = viewOf(bytes);
  for (let at = 0; at < bytes.length; ) {
    const end = at + CHUNK_HEAD_BYTES + view.getUint32(at + 4, true);
    const contents = bytes.subarray(at + CHUNK_HEAD_BYTES, end);
    yield { kind: view.getUint32(at, true), contents, end: end + CHECKSUM_BYTES };
    at = end + CHECKSUM_BYTES;
  }
}
