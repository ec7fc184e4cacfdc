import { copyOf } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { checkOptions, orDefault } from '../host/encoding/options.js';
import { checkAngle, checkBoolean, checkBytes, checkNumber } from '../host/encoding/values.js';
import { round } from '../host/fixed.js';
import { malformed } from './packet.js';
import type { Input } from './types.js';

// A record is an input as bytes. It is never changed once made. Every machine, the sender too, acts on the record.

export const RecordLayout = { x: 0, y: 2, yaw: 4, buttons: 6, data: 7 } as const;
const Button = { Jump: 1, Crouch: 2, Drop: 4, ALL: 7 } as const;
/** A flag among the buttons, which only the host may set. */
const SILENT = 8;
/** The buttons that act as they go down. */
const PRESSES = Button.Jump | Button.Drop;
const FULL_MOVE = 0x4000;
const FULL_TURN = 0x1_0000;
const OPTIONS = ['x', 'y', 'yaw', 'jump', 'crouch', 'drop', 'data'];

/** An input that holds from `tick` until the next change. */
export interface InputChange {
  tick: number;
  record: Uint8Array;
}

function writeShort(record: Uint8Array, at: number, value: number): void {
  record[at] = value;
  record[at + 1] = value >> 8;
}

function readShort(record: Uint8Array, at: number): number {
  return ((record[at] | (record[at + 1] << 8)) << 16) >> 16;
}

export function encodeInput(input: unknown, recordBytes: number): Uint8Array {
  const given = checkOptions(input, 'set_input', OPTIONS);
  const x = checkNumber(orDefault(given.x, 0), 'x');
  const y = checkNumber(orDefault(given.y, 0), 'y');
  const yaw = checkAngle(orDefault(given.yaw, 0), 'yaw');
  const button = (name: string, bit: number): number => (checkBoolean(orDefault(given[name], false), name) ? bit : 0);
  const record = new Uint8Array(recordBytes);
  // Dividing by the larger part keeps the direction; the core then caps the length.
  const larger = Math.max(Math.abs(x), Math.abs(y), 1);
  writeShort(record, RecordLayout.x, round((x / larger) * FULL_MOVE));
  writeShort(record, RecordLayout.y, round((y / larger) * FULL_MOVE));
  writeShort(record, RecordLayout.yaw, round((yaw / (2 * Math.PI)) * FULL_TURN) % FULL_TURN);
  record[RecordLayout.buttons] =
    button('jump', Button.Jump) | button('crouch', Button.Crouch) | button('drop', Button.Drop);
  if (given.data === undefined) return record;
  const data = checkBytes(given.data, 'data');
  const wanted = recordBytes - RecordLayout.data;
  if (data.length !== wanted)
    throw new SurefootError('invalid_value', `data has ${data.length} bytes, but the game's input_bytes is ${wanted}.`);
  record.set(data, RecordLayout.data);
  return record;
}

export function decodeInput(record: Uint8Array): Input {
  const buttons = record[RecordLayout.buttons];
  return {
    x: readShort(record, RecordLayout.x) / FULL_MOVE,
    y: readShort(record, RecordLayout.y) / FULL_MOVE,
    yaw: (readShort(record, RecordLayout.yaw) / FULL_TURN) * 2 * Math.PI,
    jump: (buttons & Button.Jump) !== 0,
    crouch: (buttons & Button.Crouch) !== 0,
    drop: (buttons & Button.Drop) !== 0,
    data: copyOf(record, RecordLayout.data, record.length - RecordLayout.data),
  };
}

export function checkRecord(record: Uint8Array): void {
  const longer = Math.max(Math.abs(readShort(record, RecordLayout.x)), Math.abs(readShort(record, RecordLayout.y)));
  if (longer > FULL_MOVE) throw malformed('its move is longer than 1');
  if (record[RecordLayout.buttons] > Button.ALL) throw malformed('it holds a button that does not exist');
}

/** The buttons that go down between two records. */
export function pressesBetween(before: Uint8Array, after: Uint8Array): number {
  return after[RecordLayout.buttons] & ~before[RecordLayout.buttons] & PRESSES;
}

export function withButtons(record: Uint8Array, down: number, up: number): Uint8Array {
  const buttons = (record[RecordLayout.buttons] | down) & ~up;
  if (buttons === record[RecordLayout.buttons]) return record;
  const changed = copyOf(record);
  changed[RecordLayout.buttons] = buttons;
  return changed;
}

/** Stands still. The rest holds, since a change in it would read as a press once the player is heard again. */
export function silenced(record: Uint8Array): Uint8Array {
  const still = copyOf(record).fill(0, RecordLayout.x, RecordLayout.yaw);
  still[RecordLayout.buttons] |= SILENT;
  return still;
}

export function isSilenced(record: Uint8Array): boolean {
  return (record[RecordLayout.buttons] & SILENT) !== 0;
}
