// The stored formats, written from docs/internals/formats.md and sharing no code with the product, only its records' sizes.
import { BodyStateLayout, PolicyStateLayout, WorldStateLayout } from '../../src/generated/layout.js';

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

function foldLane(bytes: Uint8Array, stripes: number, number: number): bigint {
  const [view, lane, product] = [viewOf(bytes), new Uint8Array(16), new Uint8Array(16)];
  const [laneView, productView] = [viewOf(lane), viewOf(product)];
  const halves = () => [0, 8].map((at) => laneView.getBigUint64(at, true));
  let sums = [0n, 0n];
  for (let at = 0; at < 16; at += 4) laneView.setUint32(at, number, true);
  for (let stripe = 0; stripe < stripes; stripe++) {
    for (let at = 0; at < 16; at += 4) {
      const word = view.getUint32(64 * stripe + 16 * (number - 1) + at, true);
      productView.setInt32(at, Math.imul(laneView.getUint32(at, true) ^ word, 0x9e3779b9), true);
    }
    for (let at = 0; at < 16; at++) lane[at] = product[(at + 2) % 16];
    sums = halves().map((half, index) => BigInt.asUintN(64, sums[index] + half));
  }
  return [...halves(), ...sums].reduce(absorb, BigInt(number));
}

export function digest(bytes: Uint8Array): bigint {
  const stripes = Math.floor(bytes.length / 64);
  const words = [BigInt(bytes.length)];
  for (let at = 64 * stripes; at + 8 <= bytes.length; at += 8) words.push(viewOf(bytes).getBigUint64(at, true));
  return [...words, ...[1, 2, 3, 4].map((number) => foldLane(bytes, stripes, number)), 0n, 0n].reduce(absorb, 0n);
}

/** The parts of a snapshot whose digests add up to its hash, and where the name of any level lies. */
function partsOf(snapshot: Uint8Array) {
  const view = viewOf(snapshot);
  const word = (at: number) => (at + 4 <= snapshot.length ? view.getUint32(at, true) : 0);
  const statics = SNAPSHOT_HEADER_BYTES + WorldStateLayout.BYTES;
  const parts = [snapshot.subarray(SNAPSHOT_HEADER_BYTES, statics)];
  const nameEnd = statics + 40 + 8 * Math.ceil(word(statics + 36) / 2);
  const name = word(statics + 4) && nameEnd <= snapshot.length ? snapshot.subarray(statics + 8, nameEnd) : undefined;
  let at = name ? nameEnd : statics + 8;
  for (let left = word(statics); left > 0 && at < snapshot.length; left--) {
    const start = at;
    at += BodyStateLayout.BYTES + (snapshot[at + BodyStateLayout.hasPolicies] ? PolicyStateLayout.BYTES : 0);
    parts.push(snapshot.subarray(start, at));
  }
  return { name, parts: [...parts, snapshot.subarray(at)] };
}

export function hashOfSnapshot(snapshot: Uint8Array): bigint {
  if (snapshot[4] === 1) return digest(snapshot.subarray(SNAPSHOT_HEADER_BYTES));
  const { name, parts } = partsOf(snapshot);
  const kept = name ? viewOf(name).getBigUint64(16, true) : 0n;
  return BigInt.asUintN(
    64,
    parts.reduce((sum, part) => sum + digest(part), kept),
  );
}

/** Makes a snapshot's checksums right, in place. */
export function sealSnapshot(snapshot: Uint8Array): Uint8Array {
  const name = snapshot[4] === 1 ? undefined : partsOf(snapshot).name;
  if (name) viewOf(name).setBigUint64(0, digest(name.subarray(8)), true);
  viewOf(snapshot).setBigUint64(8, hashOfSnapshot(snapshot), true);
  return snapshot;
}

export interface Chunk {
  kind: number;
  contents: Uint8Array;
}

export const CHUNK = { world: 1, steps: 2, end: 3, packed: 4, keyframe: 5 };

function readerOf(bytes: Uint8Array) {
  let at = 0;
  const take = (count: number) => Array.from({ length: count }, () => bytes[at++]);
  const varint = (): number => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * varint());
  const patched = (base: number[]) => {
    const result = [...base];
    for (let group = 0; 32 * group < base.length; group++) {
      const [flags] = take(1);
      if (flags === 0) group += varint();
      for (let word = 0; word < 8; word++) if (flags & (1 << word)) result.splice(32 * group + 4 * word, 4, ...take(4));
    }
    return result;
  };
  return { take, varint, patched };
}

export const wordBytes = (...words: number[]) => [...new Uint8Array(Uint32Array.from(words).buffer)];

function unpack(packed: Uint8Array): Uint8Array {
  const { take, varint, patched } = readerOf(packed.subarray(8));
  const slots: { head: number[]; body: number[] }[] = [];
  const entries = Array.from({ length: viewOf(packed).getUint32(0, true) }, () => {
    const hash = take(8);
    const commands: number[][] = [];
    let cursor = 0;
    const give = (slot: number) => {
      commands.push(slots[slot].head, slots[slot].body);
      cursor = slot + 1;
    };
    for (let operation = -1; operation !== 0; ) {
      const code = varint();
      const number = code >>> 2;
      operation = code % 4;
      if (operation < 2) for (let count = 0; count < number; count++) give(cursor);
      else if (operation === 2) {
        slots[number].body = patched(slots[number].body);
        give(number);
      } else {
        const tag = varint();
        const [head, length] = [wordBytes(tag, varint()), 8 * (tag >>> 6) - 8];
        if (length > 56) commands.push(head, take(length));
        else give(slots.push({ head, body: patched(new Array(length).fill(0)) }) - 1);
      }
    }
    const bytes = commands.flat();
    return [hash, wordBytes(bytes.length), bytes].flat();
  });
  return Uint8Array.from(entries.flat());
}

/** The snapshot in a keyframe, given the one that the replay starts with. */
export function snapshotOf(keyframe: Uint8Array, first: Uint8Array): Uint8Array {
  const base = Array.from({ length: viewOf(keyframe).getUint32(0, true) }, (_, at) => first[at] ?? 0);
  return Uint8Array.from(readerOf(keyframe.subarray(8 + viewOf(keyframe).getUint32(4, true))).patched(base));
}

/** The same replay in its plainest form: steps unpacked, and no keyframes. */
export function chunksOf(file: Uint8Array): Chunk[] {
  return storedChunksOf(file)
    .filter(({ kind }) => kind !== CHUNK.keyframe)
    .map((chunk) => (chunk.kind === CHUNK.packed ? { kind: CHUNK.steps, contents: unpack(chunk.contents) } : chunk));
}

/** Copies, so they can be changed. */
export function storedChunksOf(file: Uint8Array): Chunk[] {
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
