// In WebAssembly, opcodes, indices and constants take turns, and gzip sees only noise in the mixture. Sorted into a
// stream for each kind, the same bytes come out a fifth smaller. The build sorts them, and the facade puts them back.

/** Where there are two streams, a number's first byte goes in the first. */
const OPCODE = 0;
const WIDE_CONSTANT = 1;
const LOCAL = 2;
const OFFSET = 3;
const CONSTANT = 5;
const CALLEE = 7;
const GLOBAL = 9;
const SIMD_OPCODE = 10;
/** What is no instruction: the size of each function, its locals, and the other sections. */
const SIZE = 11;
const DECLARATION = 12;
const OTHER = 13;
/** There is one for each load and store, since each has nearly always the same alignment. The last is for SIMD. */
const ALIGNMENT = 14;

const PREAMBLE_BYTES = 8;
const CODE_SECTION = 10;
const FIRST_ACCESS = 0x28;
const LAST_ACCESS = 0x3e;
const LAST_SIMD_ACCESS = 0x0b;
/** In a number, this bit of a byte says that another follows. */
const MORE = 0x80;

export const STREAM_COUNT: number = ALIGNMENT + LAST_ACCESS - FIRST_ACCESS + 2;

function streamOfOperand(opcode: number): number {
  if (opcode >= 0x20 && opcode <= 0x22) return LOCAL; // local.get, local.set and local.tee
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
  walk(module, (from, end, first) => {
    for (let at = from, stream = first; at < end; at++) {
      const byte = streams[cursors[stream]++];
      module[at] = byte;
      stream = next[256 * stream + byte];
    }
  });
  return module;
}
