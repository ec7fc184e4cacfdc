// The stored formats, written from docs/formats.md and sharing no code with the product.

export const SNAPSHOT_HEADER_BYTES = 16;
const FILE_HEADER_BYTES = 8;
export const ENTRY_HEADER_BYTES = 12;

export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function crc32(bytes: Uint8Array, earlier: number): number {
  let crc = ~earlier;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
  }
  return ~crc >>> 0;
}

function absorb(lane: bigint, word: bigint): bigint {
  const product = BigInt.asUintN(64, (lane ^ word) * 0x9e3779b97f4a7c15n);
  return product ^ (product >> 29n);
}

export function digest(bytes: Uint8Array): bigint {
  const view = viewOf(bytes);
  const lanes = [1n, 2n, 3n, 4n];
  const count = Math.floor(bytes.length / 8);
  for (let index = 0; index < count; index++) {
    const lane = index < count - (count % 4) ? index % 4 : 0;
    lanes[lane] = absorb(lanes[lane], view.getBigUint64(8 * index, true));
  }
  return [BigInt(bytes.length), ...lanes, 0n, 0n].reduce(absorb, 0n);
}

/** Makes a snapshot's checksum right, in place. */
export function sealSnapshot(snapshot: Uint8Array): Uint8Array {
  viewOf(snapshot).setBigUint64(8, digest(snapshot.subarray(SNAPSHOT_HEADER_BYTES)), true);
  return snapshot;
}

export interface Chunk {
  kind: number;
  contents: Uint8Array;
}

/** Copies, so they can be changed. */
export function chunksOf(file: Uint8Array): Chunk[] {
  const view = viewOf(file);
  const chunks: Chunk[] = [];
  for (let at = FILE_HEADER_BYTES; at < file.length; ) {
    const end = at + 8 + view.getUint32(at + 4, true);
    chunks.push({ kind: view.getUint32(at, true), contents: file.slice(at + 8, end) });
    at = end + 4;
  }
  return chunks;
}

/** A file with the header of `model`, these chunks, and right checksums. */
export function fileOf(model: Uint8Array, chunks: readonly Chunk[]): Uint8Array {
  const file = new Uint8Array(chunks.reduce((sum, { contents }) => sum + contents.length + 12, FILE_HEADER_BYTES));
  const view = viewOf(file);
  file.set(model.subarray(0, FILE_HEADER_BYTES));
  let checksum = crc32(file.subarray(0, FILE_HEADER_BYTES), 0);
  let at = FILE_HEADER_BYTES;
  for (const { kind, contents } of chunks) {
    const end = at + 8 + contents.length;
    view.setUint32(at, kind, true);
    view.setUint32(at + 4, contents.length, true);
    file.set(contents, at + 8);
    checksum = crc32(file.subarray(at, end), checksum);
    view.setUint32(end, checksum, true);
    at = end + 4;
  }
  return file;
}

/** Views of each command, header included. */
export function commandsOf(bytes: Uint8Array): Uint8Array[] {
  const commands: Uint8Array[] = [];
  for (let at = 0; at < bytes.length; ) {
    const length = 8 * (viewOf(bytes).getUint32(at, true) >>> 6);
    commands.push(bytes.subarray(at, at + length));
    at += length;
  }
  return commands;
}

/** Views of each entry of a replay, header included. */
export function entriesOf(chunks: readonly Chunk[]): Uint8Array[] {
  const entries: Uint8Array[] = [];
  for (const { contents } of chunks.slice(1)) {
    for (let at = 0; at < contents.length; ) {
      const length = ENTRY_HEADER_BYTES + viewOf(contents).getUint32(at + 8, true);
      entries.push(contents.subarray(at, at + length));
      at += length;
    }
  }
  return entries;
}

/** A replay with right checksums, in which one entry's first command, a `set_move`, goes the other way along X. */
export function withMoveReversed(replay: Uint8Array, entry: number): Uint8Array {
  const chunks = chunksOf(replay);
  const move = viewOf(entriesOf(chunks)[entry].subarray(ENTRY_HEADER_BYTES));
  move.setInt32(8, -move.getInt32(8, true), true);
  return fileOf(replay, chunks);
}
