// In WebAssembly, opcodes, indices and constants take turns, and gzip sees only noise in the mixture. Sorted into a
// stream for each kind, the same bytes come out a fifth smaller. The build sorts them, and the facade puts them back.

/** Where there are two streams, a number's first byte goes in the first. */
export const OPCODE = 0;
const WIDE_CONSTANT = 1;
const LOCAL = 2;
const OFFSET = 3;
const CONSTANT = 5;
const CALLEE = 7;
const GLOBAL = 9;
const SIMD_OPCODE = 10;
/** There is one for each load and store, since each has nearly always the same alignment. The last is for SIMD. */
const ALIGNMENT = 11;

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
  if (stream === SIMD_OPCODE && byte <= LAST_SIMD_ACCESS) return STREAM_COUNT - 1;
  if (byte < MORE) return OPCODE;
  return stream === OFFSET || stream === CONSTANT || stream === CALLEE ? stream + 1 : stream;
}

/**
 * At `256 * stream + byte`: the stream of the byte that follows. Both directions go by this alone, so any bytes at all
 * come back exactly. It takes a whole module for instructions, and what is none only compresses less.
 */
export function transitions(): Uint8Array {
  return new Uint8Array(256 * STREAM_COUNT).map((_, index) => streamAfter(index >> 8, index & 0xff));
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
  for (let at = 0, stream = OPCODE; at < module.length; at++) {
    const byte = streams[cursors[stream]++];
    module[at] = byte;
    stream = next[256 * stream + byte];
  }
  return module;
}
