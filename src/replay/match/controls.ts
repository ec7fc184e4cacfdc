import { areBytesEqual } from '../../bytes/bytes.js';
import type { ByteReader } from '../../bytes/reader.js';
import type { ByteWriter } from '../../bytes/writer.js';
import { malformed, type Terms } from './terms.js';

/** One player's input as a match replay stores it. It is replaced, never changed. */
export interface Controls {
  /** Signed 16-bit numbers: a move in parts of `FULL_MOVE`, and a yaw in 65,536ths of a turn. */
  readonly x: number;
  readonly y: number;
  readonly yaw: number;
  /** In parts of `FULL_RISE`. */
  readonly rise: number;
  /** Bits of `Flag`. */
  readonly flags: number;
  /** A bit for each of the game's own buttons, in the order of their names. */
  readonly buttons: number;
  readonly data: Uint8Array;
}

export const FULL_MOVE = 0x4000;
export const FULL_RISE = 0x40;
export const Flag = { Jump: 1, Crouch: 2, Drop: 4, Silent: 8 } as const;
const ALL_FLAGS = 15;
/** The bits of the number that says which fields follow. */
const Field = { X: 1, Y: 2, Yaw: 4, Flags: 8, Buttons: 16, Data: 32, Rise: 64 } as const;
const ALL_FIELDS = 127;
const MAX_SHORT_STEP = 0xffff;

export function atRest(inputBytes: number): Controls {
  return { x: 0, y: 0, yaw: 0, rise: 0, flags: 0, buttons: 0, data: new Uint8Array(inputBytes) };
}

const toShort = (value: number): number => (value << 16) >> 16;

/** Zigzag coding, so that a small turn of a stick or a mouse takes one byte in either direction. */
function writeStep(writer: ByteWriter, from: number, to: number): void {
  const step = toShort(to - from);
  writer.addVarint((step << 1) ^ (step >> 15));
}

function readStep(reader: ByteReader, from: number): number {
  const coded = reader.varint();
  if (coded > MAX_SHORT_STEP) throw malformed('an input in it changes by more than 16 bits');
  return toShort(from + ((coded >>> 1) ^ -(coded & 1)));
}

/** Writes the fields that differ from the player's last input. */
export function writeControls(writer: ByteWriter, former: Controls, next: Controls): void {
  const fields =
    (next.x === former.x ? 0 : Field.X) |
    (next.y === former.y ? 0 : Field.Y) |
    (next.yaw === former.yaw ? 0 : Field.Yaw) |
    (next.rise === former.rise ? 0 : Field.Rise) |
    (next.flags === former.flags ? 0 : Field.Flags) |
    (next.buttons === former.buttons ? 0 : Field.Buttons) |
    (areBytesEqual(next.data, former.data) ? 0 : Field.Data);
  writer.addVarint(fields);
  if (fields & Field.X) writeStep(writer, former.x, next.x);
  if (fields & Field.Y) writeStep(writer, former.y, next.y);
  if (fields & Field.Yaw) writeStep(writer, former.yaw, next.yaw);
  if (fields & Field.Flags) writer.addVarint(next.flags);
  if (fields & Field.Buttons) writer.addVarint(next.buttons);
  if (fields & Field.Data) writer.append(next.data);
  if (fields & Field.Rise) writeStep(writer, former.rise, next.rise);
}

/** Refuses what no player could have held down. */
export function readControls(reader: ByteReader, former: Controls, terms: Terms): Controls {
  const fields = reader.varint();
  if (fields > ALL_FIELDS) throw malformed('an input in it has a field that does not exist');
  const x = fields & Field.X ? readStep(reader, former.x) : former.x;
  const y = fields & Field.Y ? readStep(reader, former.y) : former.y;
  const yaw = fields & Field.Yaw ? readStep(reader, former.yaw) : former.yaw;
  const flags = fields & Field.Flags ? reader.varint() : former.flags;
  const buttons = fields & Field.Buttons ? reader.varint() : former.buttons;
  const data = fields & Field.Data ? reader.copy(terms.inputBytes) : former.data;
  const rise = fields & Field.Rise ? readStep(reader, former.rise) : former.rise;
  if (Math.abs(rise) > FULL_RISE) throw malformed('a rise in it is more than 1');
  if (Math.max(Math.abs(x), Math.abs(y)) > FULL_MOVE) throw malformed('a move in it is longer than 1');
  if (flags > ALL_FLAGS || buttons >= 1 << terms.buttons.length)
    throw malformed('an input in it holds a button that the game does not have');
  const isAsItWas =
    (fields & ~(Field.X | Field.Y | Field.Rise | Field.Flags)) === 0 && flags === (former.flags | Flag.Silent);
  if (flags & Flag.Silent && (x !== 0 || y !== 0 || rise !== 0 || !isAsItWas))
    throw malformed('a player in it acts while silent');
  return { x, y, yaw, rise, flags, buttons, data };
}
