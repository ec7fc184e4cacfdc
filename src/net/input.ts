import { copyOf, NO_BYTES } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { checkObject, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkAngle, checkBoolean, checkBytes, checkNumber, describe } from '../host/encoding/values.js';
import { round } from '../host/fixed.js';
import { type Controls, Flag, FULL_MOVE, FULL_RISE } from '../replay/match/controls.js';
import type { Input } from './types.js';

// A record is an input as bytes. It is never changed once made. Every machine, the sender too, acts on the record.

/** After `flags` come the game's buttons, eight to a byte, and then its `data`. */
const RecordLayout = { x: 0, y: 2, rise: 4, yaw: 5, flags: 7, buttons: 8 } as const;
/** Only the host may set `Silent`. */
const PLAYER_FLAGS = Flag.Jump | Flag.Crouch | Flag.Drop;
/** In a mask, the game's buttons follow the byte of flags. */
const FIRST_BUTTON = 0x100;
const FULL_TURN = 0x1_0000;
const OPTIONS = ['x', 'y', 'yaw', 'rise', 'jump', 'crouch', 'drop', 'buttons', 'data'];
const NO_BUTTONS = Object.freeze({});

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

function readRise(record: Uint8Array): number {
  return (record[RecordLayout.rise] << 24) >> 24;
}

/** How one game's inputs are laid out in records. */
export class InputFormat {
  readonly buttons: readonly string[];
  readonly dataBytes: number;
  readonly recordBytes: number;
  /** The record of a player who holds nothing. */
  readonly rest: Uint8Array;

  private readonly dataStart: number;
  private readonly buttonMask: number;

  constructor(buttons: readonly string[], dataBytes: number) {
    this.buttons = [...buttons];
    this.dataBytes = dataBytes;
    this.dataStart = RecordLayout.buttons + Math.ceil(buttons.length / 8);
    this.recordBytes = this.dataStart + dataBytes;
    this.rest = new Uint8Array(this.recordBytes);
    this.buttonMask = (FIRST_BUTTON << buttons.length) - FIRST_BUTTON;
  }

  encode(input: unknown): Uint8Array {
    this.refuseLooseButtons(input);
    const given = checkOptions(input, 'set_input', OPTIONS);
    const x = checkNumber(orDefault(given.x, 0), 'x');
    const y = checkNumber(orDefault(given.y, 0), 'y');
    const yaw = checkAngle(orDefault(given.yaw, 0), 'yaw');
    const rise = checkNumber(orDefault(given.rise, 0), 'rise');
    const flag = (name: string, bit: number): number => (checkBoolean(orDefault(given[name], false), name) ? bit : 0);
    const flags = flag('jump', Flag.Jump) | flag('crouch', Flag.Crouch) | flag('drop', Flag.Drop);
    const record = new Uint8Array(this.recordBytes);
    // Dividing by the larger part keeps the direction; the core then caps the length.
    const larger = Math.max(Math.abs(x), Math.abs(y), 1);
    writeShort(record, RecordLayout.x, round((x / larger) * FULL_MOVE));
    writeShort(record, RecordLayout.y, round((y / larger) * FULL_MOVE));
    writeShort(record, RecordLayout.yaw, round((yaw / (2 * Math.PI)) * FULL_TURN) % FULL_TURN);
    record[RecordLayout.rise] = round(Math.max(-1, Math.min(rise, 1)) * FULL_RISE);
    this.writeMask(record, flags | this.encodeButtons(given.buttons));
    record.set(this.checkData(given.data), this.dataStart);
    return record;
  }

  decode(record: Uint8Array): Input {
    const mask = this.readMask(record);
    return {
      x: readShort(record, RecordLayout.x) / FULL_MOVE,
      y: readShort(record, RecordLayout.y) / FULL_MOVE,
      yaw: (readShort(record, RecordLayout.yaw) / FULL_TURN) * 2 * Math.PI,
      rise: readRise(record) / FULL_RISE,
      jump: (mask & Flag.Jump) !== 0,
      crouch: (mask & Flag.Crouch) !== 0,
      drop: (mask & Flag.Drop) !== 0,
      buttons: this.decodeButtons(mask),
      data: copyOf(record, this.dataStart, this.dataBytes),
    };
  }

  /** As a match replay stores it. */
  toControls(record: Uint8Array): Controls {
    const mask = this.readMask(record);
    return {
      x: readShort(record, RecordLayout.x),
      y: readShort(record, RecordLayout.y),
      yaw: readShort(record, RecordLayout.yaw),
      rise: readRise(record),
      flags: mask % FIRST_BUTTON,
      buttons: Math.floor(mask / FIRST_BUTTON),
      data: copyOf(record, this.dataStart, this.dataBytes),
    };
  }

  fromControls({ x, y, yaw, rise, flags, buttons, data }: Controls): Uint8Array {
    const record = new Uint8Array(this.recordBytes);
    writeShort(record, RecordLayout.x, x);
    writeShort(record, RecordLayout.y, y);
    writeShort(record, RecordLayout.yaw, yaw);
    record[RecordLayout.rise] = rise;
    this.writeMask(record, flags + buttons * FIRST_BUTTON);
    record.set(data, this.dataStart);
    return record;
  }

  /** Why `set_input` cannot have made a record, or nothing if it can. */
  faultIn(record: Uint8Array): string | undefined {
    const longer = Math.max(Math.abs(readShort(record, RecordLayout.x)), Math.abs(readShort(record, RecordLayout.y)));
    if (longer > FULL_MOVE) return 'its move is longer than 1';
    if (Math.abs(readRise(record)) > FULL_RISE) return 'its rise is more than 1';
    if (this.readMask(record) & ~(PLAYER_FLAGS | this.buttonMask)) return 'it holds a button that does not exist';
    return undefined;
  }

  /** The mask of those that are down, among the buttons whose presses count: `jump`, `drop` and the game's. */
  downIn(record: Uint8Array): number {
    return this.readMask(record) & (Flag.Jump | Flag.Drop | this.buttonMask);
  }

  /** The record with the buttons of two masks changed, or the record itself if they are so already. */
  withButtons(record: Uint8Array, down: number, up: number): Uint8Array {
    const mask = this.readMask(record);
    const wanted = (mask | down) & ~up;
    if (wanted === mask) return record;
    const changed = copyOf(record);
    this.writeMask(changed, wanted);
    return changed;
  }

  private readMask(record: Uint8Array): number {
    let mask = 0;
    for (let at = this.dataStart - 1; at >= RecordLayout.flags; at--) mask = (mask << 8) | record[at];
    return mask;
  }

  private writeMask(record: Uint8Array, mask: number): void {
    for (let at = RecordLayout.flags, rest = mask; at < this.dataStart; at++, rest >>= 8) record[at] = rest;
  }

  private refuseLooseButtons(input: unknown): void {
    const given = checkObject(input, 'set_input');
    const name = this.buttons.find((name) => Object.hasOwn(given, name) && !OPTIONS.includes(name));
    if (name) throw new SurefootError('unknown_option', `set_input has no option '${name}'. Put it under 'buttons'.`);
  }

  private encodeButtons(value: unknown): number {
    if (value === undefined) return 0;
    const names = Object.keys(checkObject(value, 'buttons'));
    if (names.length > 0 && this.buttons.length === 0)
      throw new SurefootError('unknown_option', `buttons has ${describe(names[0])}, but the game declares no buttons.`);
    const given = checkOptions(value, 'buttons', this.buttons);
    let mask = 0;
    for (const name of names)
      if (checkBoolean(orDefault(given[name], false), `buttons.${name}`))
        mask |= FIRST_BUTTON << this.buttons.indexOf(name);
    return mask;
  }

  private decodeButtons(mask: number): Input['buttons'] {
    if (this.buttons.length === 0) return NO_BUTTONS;
    const buttons: Record<string, boolean> = {};
    for (const [index, name] of this.buttons.entries()) buttons[name] = (mask & (FIRST_BUTTON << index)) !== 0;
    return buttons;
  }

  private checkData(value: unknown): Uint8Array {
    if (value === undefined) return NO_BYTES;
    const data = checkBytes(value, 'data');
    if (data.length === this.dataBytes) return data;
    const message = `data has ${data.length} bytes, but the game's input_bytes is ${this.dataBytes}.`;
    throw new SurefootError('invalid_value', message);
  }
}

/** Stands still. The rest holds, since a change in it would read as a press once the player is heard again. */
export function silenced(record: Uint8Array): Uint8Array {
  const still = copyOf(record).fill(0, RecordLayout.x, RecordLayout.yaw);
  still[RecordLayout.flags] |= Flag.Silent;
  return still;
}

export function isSilenced(record: Uint8Array): boolean {
  return (record[RecordLayout.flags] & Flag.Silent) !== 0;
}
