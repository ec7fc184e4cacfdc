// In WebAssembly, opcodes, indices and constants take turns, and gzip sees only noise in the mixture. Sorted into a
// stream for each kind, the same bytes come out a quarter smaller. The build sorts them, and the facade puts them back.

/** Where there are two streams, a number's first byte goes in the first. */
export const OPCODE = 0;
/** These two hold ranks among the `RecentLocals`. */
const READ_LOCAL = 1;
const WRITTEN_LOCAL = 2;
const OFFSET = 3;
const CONSTANT = 5;
const CALLEE = 7;
const GLOBAL = 9;
const WIDE_CONSTANT = 10;
const SIMD_OPCODE = 11;
/** What is no instruction: the size of each function, its locals, and the other sections. */
const SIZE = 12;
const DECLARATION = 13;
const OTHER = 14;
/** There is one for each load and store, since each has nearly always the same alignment. The last is for SIMD. */
const ALIGNMENT = 15;

const PREAMBLE_BYTES = 8;
const CODE_SECTION = 10;
const FIRST_ACCESS = 0x28;
const LAST_ACCESS = 0x3e;
const LAST_SIMD_ACCESS = 0x0b;
/** In a number, this bit of a byte says that another follows. */
const MORE = 0x80;

export const STREAM_COUNT: number = ALIGNMENT + LAST_ACCESS - FIRST_ACCESS + 2;

function streamOfOperand(opcode: number): number {
  if (opcode === 0x20) return READ_LOCAL; // local.get
  if (opcode === 0x21 || opcode === 0x22) return WRITTEN_LOCAL; // local.set and local.tee
  if (opcode >= FIRST_ACCESS && opcode <= LAST_ACCESS) return ALIGNMENT + opcode - FIRST_ACCESS;
  if (opcode === 0x41) return CONSTANT; // i32.const
  if (opcode === 0x42) return WIDE_CONSTANT; // i64.const
  if (opcode === 0x10) return CALLEE; // call
  if (opcode === 0xfd) return SIMD_OPCODE;
  return opcode === 0x23 || opcode === 0x24 ? GLOBAL : OPCODE; // global.get and global.set
}

function streamAfter(stream: number, byte: number): number {
  if (stream === OPCODE) return streamOfOperand(byte);
  if (stream >= ALIGNMENT) return OFFSET;
  if (stream >= SIZE) return stream;
  if (stream === SIMD_OPCODE && byte <= LAST_SIMD_ACCESS) return STREAM_COUNT - 1;
  if (byte < MORE) return OPCODE;
  return stream === OFFSET || stream === CONSTANT || stream === CALLEE ? stream + 1 : stream;
}

/** At `256 * stream + byte`: the stream of the byte that follows. An instruction that it misreads only compresses less. */
export function transitions(): Uint8Array {
  return new Uint8Array(256 * STREAM_COUNT).map((_, index) => streamAfter(index >> 8, index & 0xff));
}

export function isLocal(stream: number): boolean {
  return stream === READ_LOCAL || stream === WRITTEN_LOCAL;
}

const EVERY_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => byte);

/**
 * A function's locals, the last used first. Code that is inlined twice has other locals each time, but they have the same
 * ranks here.
 */
export class RecentLocals {
  readonly locals: Uint8Array = new Uint8Array(256);

  reset(): void {
    this.locals.set(EVERY_BYTE);
  }

  /** Gives the local of a rank, and moves it to the front. */
  use(rank: number): number {
    const { locals } = this;
    const local = locals[rank];
    for (let at = rank; at > 0; at--) locals[at] = locals[at - 1];
    locals[0] = local;
    return local;
  }
}

/** Moves the module's bytes from `start` up to `end`. The first is of `stream`, and the rest follow the transitions. */
type Move = (start: number, end: number, stream: number) => void;

/**
 * Goes through a module in runs. Both directions share this, and it looks only at bytes that have been moved, so any
 * bytes at all come back exactly.
 */
export function walk(module: Uint8Array, move: Move): void {
  let at = 0;

  function runTo(end: number, stream: number): void {
    const start = at;
    at = Math.max(start, Math.min(end, module.length));
    move(start, at, stream);
  }

  function varint(stream: number): number {
    let value = 0;
    for (let shift = 0, byte = MORE; byte >= MORE && at < module.length; shift += 7) {
      runTo(at + 1, stream);
      byte = module[at - 1];
      value |= (byte % MORE) << shift;
    }
    return value >>> 0;
  }

  runTo(PREAMBLE_BYTES, OTHER);
  while (at < module.length) {
    const isCode = varint(OTHER) === CODE_SECTION;
    const sectionEnd = Math.min(varint(OTHER) + at, module.length);
    if (isCode) varint(OTHER);
    while (isCode && at < sectionEnd) {
      const end = varint(SIZE) + at;
      // Each group of locals is a count and a type.
      for (let left = 2 * varint(DECLARATION); left > 0 && at < sectionEnd; left--) varint(DECLARATION);
      runTo(end, OPCODE);
    }
    runTo(sectionEnd, OTHER);
  }
}

/** A module from its streams, which lie end to end after a 32-bit length for each. */
export function joinStreams(streams: Uint8Array): Uint8Array<ArrayBuffer> {
  const lengths = new DataView(streams.buffer, streams.byteOffset);
  const cursors = new Int32Array(STREAM_COUNT);
  let start = 4 * STREAM_COUNT;
  const module = new Uint8Array(streams.length - start);
  for (let stream = 0; stream < STREAM_COUNT; stream++) {
    cursors[stream] = start;
    start += lengths.getUint32(4 * stream, true);
  }
  const next = transitions();
  const recent = new RecentLocals();
  walk(module, (from, end, first) => {
    if (first === OPCODE) recent.reset();
    for (let at = from, stream = first; at < end; at++) {
      const stored = streams[cursors[stream]++];
      const byte = isLocal(stream) ? recent.use(stored) : stored;
      module[at] = byte;
      stream = next[256 * stream + byte];
    }
  });
  return module;
}
