import { SurefootError } from '../error.js';

const MAX_SHOWN_LETTERS = 40;

/** A value as an error message shows it. Control characters are escaped, since messages reach terminals. */
export function describe(value: unknown): string {
  if (typeof value === 'string') {
    const shown = value.length > MAX_SHOWN_LETTERS ? `${value.slice(0, MAX_SHOWN_LETTERS)}…` : value;
    return `'${shown.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`)}'`;
  }
  if (typeof value === 'bigint') return `the BigInt ${value}`;
  if (isList(value)) return `an array of ${value.length}`;
  if (value instanceof Promise) return 'a promise (is an await missing?)';
  if (typeof value === 'object') return value === null ? 'null' : 'an object';
  return typeof value === 'function' || typeof value === 'symbol' ? `a ${typeof value}` : String(value);
}

export function wrongType(name: string, wanted: string, value: unknown): SurefootError {
  return new SurefootError('wrong_type', `${name} must be ${wanted}, not ${describe(value)}.`);
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}

export function checkList(value: unknown, name: string, wanted: string): ArrayLike<unknown> {
  if (!isList(value)) throw wrongType(name, wanted, value);
  return value;
}

export function checkNumber(value: unknown, name: string, low = -Number.MAX_VALUE, high = Number.MAX_VALUE): number {
  if (typeof value !== 'number') throw wrongType(name, 'a number', value);
  if (value >= low && value <= high) return value;
  if (!Number.isFinite(value)) throw new SurefootError('not_finite', `${name} must be a finite number, not ${value}.`);
  throw new SurefootError('out_of_range', `${name} must be from ${low} to ${high}, not ${value}.`);
}

export function checkInteger(value: unknown, name: string, low: number, high: number): number {
  const number = checkNumber(value, name, low, high);
  if (!Number.isInteger(number))
    throw new SurefootError('invalid_value', `${name} must be a whole number, not ${number}.`);
  return number;
}

export function checkId(value: unknown, name = 'id'): number {
  return checkInteger(value, name, 1, 0xffff_ffff);
}

/** Radians. Beyond this, a double no longer holds the 32 fraction bits of a turn. */
const MAX_ANGLE = 10_000_000;

export function checkAngle(value: unknown, name: string): number {
  return checkNumber(value, name, -MAX_ANGLE, MAX_ANGLE);
}

export function checkBoolean(value: unknown, name: string): boolean {
  if (typeof value !== 'boolean') throw wrongType(name, 'true or false', value);
  return value;
}

export function checkBytes(value: unknown, name: string): Uint8Array {
  if (value instanceof Uint8Array) return value;
  if (value instanceof ArrayBuffer) return value.byteLength > 0 ? new Uint8Array(value) : new Uint8Array();
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  throw wrongType(name, 'a Uint8Array', value);
}
