import { viewOf } from '../bytes/bytes.js';
import { type ByteFormat, ByteReader } from '../bytes/reader.js';
import { ByteWriter } from '../bytes/writer.js';
import { commandBytes } from '../host/writer.js';
import { damaged } from '../storage/container.js';

// Players repeat themselves, so a command is stored as its change from the last one of its kind for the same
// object. Nothing here knows what a command means, so it serves every rules version.
// `docs/internals/formats.md` has the bytes.

/** An entry is a hash, the length of the commands that led to it, and those commands. */
export const EntryLayout = { hash: 0, length: 8, BYTES: 12 } as const;
/** A packed chunk starts with the number of its entries and their plain length. */
const PackedLayout = { count: 0, length: 4, BYTES: 8 } as const;

const Operation = { End: 0, Repeat: 1, Change: 2, Add: 3 } as const;
const OPERATION_BITS = 2;
const COMMAND_HEAD_BYTES = 8;
/** Input is no longer than this. Longer commands are stored whole, so they cannot be used to swell a file. */
const MAX_SLOT_BYTES = 64;
/** Bytes that the repeats of one chunk may give. Every other byte gives at most `MAX_GROWTH`. */
export const MAX_REPEATED_BYTES: number = 2 ** 20;
export const MAX_GROWTH = 32;
/** A patch has one byte of flags for each group of eight words. */
const GROUP_BYTES = 32;

export function malformed(): Error {
  return damaged('replay', 'its checksums hold, but a chunk does not unpack to what it declares');
}

/** Its numbers have 32 bits. */
const PACKED: ByteFormat = { maxVarintBytes: 5, malformed };

export function packedReader(bytes: Uint8Array): ByteReader {
  return new ByteReader(bytes, PACKED);
}

/** Changes the words of `target` from `start` up to `end`, as `writePatch` has told. */
export function readPatch(reader: ByteReader, target: DataView, start: number, end: number): void {
  for (let group = start; group < end; group += GROUP_BYTES) {
    let flags = reader.byte();
    if (flags === 0) group += GROUP_BYTES * reader.varint();
    if (group >= end) throw malformed();
    for (let at = group; flags !== 0; at += 4, flags >>= 1) {
      if (at + 4 > end) throw malformed();
      if (flags & 1) target.setUint32(at, reader.word(), true);
    }
  }
}

/** Writes the words of `source` that differ from those of `base`, which counts as zeros past `baseEnd`. */
export function writePatch(
  out: ByteWriter,
  source: DataView,
  start: number,
  end: number,
  base: DataView,
  baseStart: number,
  baseEnd: number,
): void {
  let sameGroups = 0;
  for (let group = start; group < end; group += GROUP_BYTES) {
    let flags = 0;
    for (let at = group, flag = 1; at < end && flag < 0x100; at += 4, flag <<= 1) {
      const from = baseStart + at - start;
      if (source.getInt32(at, true) !== (from < baseEnd ? base.getInt32(from, true) : 0)) flags |= flag;
    }
    if (flags === 0) sameGroups++;
    if (sameGroups > 0 && (flags !== 0 || group + GROUP_BYTES >= end)) {
      out.addByte(0);
      out.addVarint(sameGroups - 1);
      sameGroups = 0;
    }
    if (flags !== 0) out.addByte(flags);
    for (let at = group; flags !== 0; at += 4, flags >>= 1) if (flags & 1) out.addWord(source.getInt32(at, true));
  }
}

class Packer {
  readonly out = new ByteWriter();
  private readonly plain: Uint8Array;
  private readonly view: DataView;
  /** For each slot, where its newest command is. A slot is for one tag and id. */
  private readonly places: number[] = [];
  private readonly slots = new Map<number, number>();
  private repeatedBytes = 0;
  /** The slot that a repeat would give next, and the repeats that are not written yet. */
  private cursor = 0;
  private repeats = 0;

  constructor(plain: Uint8Array) {
    this.plain = plain;
    this.view = viewOf(plain);
  }

  /** Returns where the next entry starts. */
  addEntry(entry: number): number {
    const { view, out } = this;
    out.addWord(view.getInt32(entry + EntryLayout.hash, true));
    out.addWord(view.getInt32(entry + EntryLayout.hash + 4, true));
    const end = entry + EntryLayout.BYTES + view.getUint32(entry + EntryLayout.length, true);
    for (let at = entry + EntryLayout.BYTES; at < end; ) at += this.addCommand(at);
    out.addVarint((this.repeats << OPERATION_BITS) | Operation.End);
    this.cursor = 0;
    this.repeats = 0;
    return end;
  }

  private addCommand(at: number): number {
    const { view, out, places } = this;
    const tag = view.getUint32(at, true);
    const id = view.getUint32(at + 4, true);
    const bytes = commandBytes(tag);
    if (this.isRepeat(at, bytes)) {
      this.cursor++;
      this.repeats++;
      this.repeatedBytes += bytes;
      return bytes;
    }
    if (this.repeats > 0) out.addVarint((this.repeats << OPERATION_BITS) | Operation.Repeat);
    this.repeats = 0;
    // The tag of a command that has a slot is less than the factor.
    const key = bytes > MAX_SLOT_BYTES ? -1 : id * 1024 + tag;
    const slot = this.slots.get(key);
    const [start, end] = [at + COMMAND_HEAD_BYTES, at + bytes];
    if (slot !== undefined) {
      out.addVarint((slot << OPERATION_BITS) | Operation.Change);
      writePatch(out, view, start, end, view, places[slot] + COMMAND_HEAD_BYTES, places[slot] + bytes);
      places[slot] = at;
      this.cursor = slot + 1;
      return bytes;
    }
    out.addVarint(Operation.Add);
    out.addVarint(tag);
    out.addVarint(id);
    if (key < 0) out.append(this.plain.subarray(start, end));
    else {
      writePatch(out, view, start, end, view, 0, 0);
      this.slots.set(key, places.length);
      this.cursor = places.push(at);
    }
    return bytes;
  }

  private isRepeat(at: number, bytes: number): boolean {
    if (this.cursor >= this.places.length || this.repeatedBytes + bytes > MAX_REPEATED_BYTES) return false;
    const last = this.places[this.cursor];
    for (let offset = 0; offset < bytes; offset += 4) {
      if (this.view.getInt32(at + offset, true) !== this.view.getInt32(last + offset, true)) return false;
    }
    return true;
  }
}

/** The contents of a packed chunk, from whole entries of commands that a core has accepted. */
export function packEntries(plain: Uint8Array): Uint8Array {
  const packer = new Packer(plain);
  packer.out.extend(PackedLayout.BYTES);
  let count = 0;
  for (let at = 0; at < plain.length; count++) at = packer.addEntry(at);
  packer.out.view.setUint32(PackedLayout.count, count, true);
  packer.out.view.setUint32(PackedLayout.length, plain.length, true);
  return packer.out.bytes;
}

class Unpacker {
  readonly plain: Uint8Array;
  length = 0;
  private readonly view: DataView;
  private readonly reader: ByteReader;
  private readonly places: number[] = [];
  private repeatedBytes = 0;
  private cursor = 0;

  constructor(reader: ByteReader, length: number) {
    this.reader = reader;
    this.plain = new Uint8Array(length);
    this.view = viewOf(this.plain);
  }

  readEntry(): void {
    const { reader, view } = this;
    const entry = this.extend(EntryLayout.BYTES);
    view.setUint32(entry + EntryLayout.hash, reader.word(), true);
    view.setUint32(entry + EntryLayout.hash + 4, reader.word(), true);
    this.cursor = 0;
    for (let operation = -1; operation !== Operation.End; ) {
      const code = reader.varint();
      const number = code >>> OPERATION_BITS;
      operation = code % (1 << OPERATION_BITS);
      if (operation === Operation.Change) readPatch(reader, view, this.copy(number) + COMMAND_HEAD_BYTES, this.length);
      else if (operation !== Operation.Add) this.repeat(number);
      else if (number === 0) this.add();
      else throw malformed();
    }
    view.setUint32(entry + EntryLayout.length, this.length - entry - EntryLayout.BYTES, true);
  }

  private add(): void {
    const { reader, view } = this;
    const tag = reader.varint();
    const bytes = commandBytes(tag);
    if (bytes === 0) throw malformed();
    const at = this.extend(bytes);
    view.setUint32(at, tag, true);
    view.setUint32(at + 4, reader.varint(), true);
    if (bytes > MAX_SLOT_BYTES) this.plain.set(reader.view(bytes - COMMAND_HEAD_BYTES), at + COMMAND_HEAD_BYTES);
    else {
      readPatch(reader, view, at + COMMAND_HEAD_BYTES, at + bytes);
      this.cursor = this.places.push(at);
    }
  }

  private repeat(count: number): void {
    const start = this.length;
    for (let left = count; left > 0; left--) this.copy(this.cursor);
    this.repeatedBytes += this.length - start;
    if (this.repeatedBytes > MAX_REPEATED_BYTES) throw malformed();
  }

  private copy(slot: number): number {
    if (slot >= this.places.length) throw malformed();
    const { view } = this;
    const last = this.places[slot];
    const bytes = commandBytes(view.getUint32(last, true));
    const at = this.extend(bytes);
    for (let offset = 0; offset < bytes; offset += 4)
      view.setInt32(at + offset, view.getInt32(last + offset, true), true);
    this.places[slot] = at;
    this.cursor = slot + 1;
    return at;
  }

  private extend(bytes: number): number {
    if (bytes > this.plain.length - this.length) throw malformed();
    this.length += bytes;
    return this.length - bytes;
  }
}

/** The caller has checked the declared length, which is allocated. */
export function unpackEntries(packed: Uint8Array): Uint8Array {
  const reader = packedReader(packed);
  const count = reader.word();
  const unpacker = new Unpacker(reader, reader.word());
  for (let index = 0; index < count; index++) unpacker.readEntry();
  if (reader.left > 0 || unpacker.length !== unpacker.plain.length) throw malformed();
  return unpacker.plain;
}
