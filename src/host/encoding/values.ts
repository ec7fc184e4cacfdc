import { SurefootError } from '../../error.js';

const MAX_SHOWN_LETTERS = 40;

/** Control characters are escaped, since messages reach terminals. */
export function printable(text: string): string {
  return text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`);
}

function excerpt(text: string): string {
  return printable(text.length > MAX_SHOWN_LETTERS ? `${text.slice(0, MAX_SHOWN_LETTERS)}…` : text);
}

/** By its class, or else by its keys: either shows what was passed by mistake. */
function describeObject(value: object): string {
  const name: unknown = Object.getPrototypeOf(value)?.constructor?.name;
  if (typeof name === 'string' && name !== '' && name !== 'Object') return `an instance of ${excerpt(name)}`;
  const keys = Object.keys(value).slice(0, MAX_SHOWN_LETTERS);
  return keys.length === 0 ? 'an empty object' : `{ ${excerpt(keys.join(', '))} }`;
}

/** A value as an error message shows it. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return `'${excerpt(value)}'`;
  if (typeof value === 'bigint') return `the BigInt ${excerpt(String(value))}`;
  if (isList(value)) return `an array of ${value.length}`;
  if (value instanceof Promise) return 'a promise (is an await missing?)';
  if (typeof value === 'object') return value === null ? 'null' : describeObject(value);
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

function badNumber(value: unknown, name: string, low: number, high: number, unit: string): SurefootError {
  if (typeof value !== 'number') return wrongType(name, 'a number', value);
  const range = high === Number.MAX_VALUE ? '' : ` from ${low} to ${high}${unit && ` ${unit}`}`;
  if (Number.isFinite(value)) return new SurefootError('out_of_range', `${name} must be${range}, not ${value}.`);
  return new SurefootError('not_finite', `${name} must be a finite number${range}, not ${value}.`);
}

/** Kept short, so that engines inline it into the calls that a game makes on every tick. */
export function checkNumber(
  value: unknown,
  name: string,
  low = -Number.MAX_VALUE,
  high = Number.MAX_VALUE,
  unit = '',
): number {
  if (typeof value === 'number' && value >= low && value <= high) return value;
  throw badNumber(value, name, low, high, unit);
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
  return checkNumber(value, name, -MAX_ANGLE, MAX_ANGLE, 'rad');
}

export function checkBoolean(value: unknown, name: string): boolean {
  if (typeof value !== 'boolean') throw wrongType(name, 'true or false', value);
  return value;
}

/** The length of a frame. */
export function checkSeconds(value: unknown): number {
  const seconds = checkNumber(value, 'seconds');
  if (seconds < 0) throw new SurefootError('out_of_range', `seconds must be 0 or more, not ${seconds}.`);
  return seconds;
}

export function checkFunction<Callback>(value: Callback, name: string): Callback {
  if (typeof value !== 'function') throw wrongType(name, 'a function', value);
  return value;
}

/** A function that may be left out. */
export function checkCallback<Callback>(value: Callback, name: string): Callback {
  return value === undefined ? value : checkFunction(value, name);
}

/** What an async function does after its first `await` would land on some later tick. */
export function checkSynchronous(callback: unknown, name: string): void {
  if (isBuiltIn(callback, 'AsyncFunction'))
    throw new SurefootError('wrong_type', `${name} is async, but a tick cannot wait; load what it needs beforehand.`);
}

/** Unlike `instanceof`, this also knows a value from another realm, such as a frame or a test's sandbox. */
export function isBuiltIn(value: unknown, name: string): boolean {
  return Object.prototype.toString.call(value) === `[object ${name}]`;
}

export function checkBytes(value: unknown, name: string): Uint8Array {
  if (value instanceof Uint8Array) return value;
  const isView = ArrayBuffer.isView(value);
  if (!isView && !isBuiltIn(value, 'ArrayBuffer')) throw wrongType(name, 'a Uint8Array or an ArrayBuffer', value);
  const buffer = isView ? value.buffer : (value as ArrayBuffer);
  // A buffer that was transferred away is empty, and refuses a new view.
  if (buffer.byteLength === 0) return new Uint8Array();
  return isView ? new Uint8Array(buffer, value.byteOffset, value.byteLength) : new Uint8Array(buffer);
}
