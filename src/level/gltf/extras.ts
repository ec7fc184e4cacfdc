import { describe } from '../../host/encoding/values.js';
import type { Blame } from '../blame.js';
import { parseJson } from '../json.js';
import { MAX_JSON_DEPTH } from '../limits.js';

// Gathers `extras.surefoot`. Blender's panel has no nested properties, so one is written as `surefoot.crush.response`,
// or as JSON in a string.

type Fields = Record<string, unknown>;

const OWN_KEY = /^\s*surefoot(?:[._]|\s*$)/i;
/** The field that a lone word stands for, as in `surefoot.crush = kill`. */
const MAIN_FIELDS: Readonly<Fields> = { motion: 'type', joint: 'type', crush: 'response', animation: 'name' };
/** Groups of options that may just be turned on. */
const SWITCHES = ['surefoot', 'water', 'lift', 'character'];

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Blender has had true and false only since 3.5, and people type them as text too. */
export function toFlag(value: unknown): unknown {
  if (!['number', 'string'].includes(typeof value)) return value;
  const word = String(value).trim();
  return /^(?:1|true)$/i.test(word) ? true : /^(?:0|false)$/i.test(word) ? false : value;
}

function expand(path: readonly string[], value: unknown, blame: Blame): unknown {
  const key = path[path.length - 1];
  const isFree = path.includes('data');
  if (typeof value === 'string' && /^\s*[{[]/.test(value)) {
    try {
      return parseJson(value, (code, reason) => blame(code, `${path.join('.')}: ${reason}`));
    } catch (error) {
      if (!isFree) throw error;
    }
  }
  if (path.length > 2) return value;
  if (SWITCHES.includes(key) && typeof toFlag(value) === 'boolean') return toFlag(value) ? {} : undefined;
  return typeof value === 'string' && Object.hasOwn(MAIN_FIELDS, key) ? { [MAIN_FIELDS[key] as string]: value } : value;
}

function merge(holder: Fields, path: readonly string[], given: unknown, blame: Blame): void {
  const [key, value] = [path[path.length - 1], expand(path, given, blame)];
  if (value === undefined) return;
  if (path.length > MAX_JSON_DEPTH)
    throw blame('limit_exceeded', `Its properties nest more than ${MAX_JSON_DEPTH} deep.`);
  const isNew = !Object.hasOwn(holder, key);
  if (!isNew && !(isFields(holder[key]) && isFields(value)))
    throw blame('conflicting_options', `The property ${describe(path.join('.'))} is given twice; keep one.`);
  // Defined, since assigning to `__proto__` would not make a field.
  const field = { value: isFields(value) ? {} : value, enumerable: true, writable: true, configurable: true };
  if (isNew) Object.defineProperty(holder, key, field);
  if (isFields(value))
    for (const [name, inner] of Object.entries(value)) merge(holder[key] as Fields, [...path, name], inner, blame);
}

export type Entry = readonly [key: string, value: unknown];

/** Those of an object's `extras` that are Surefoot's. */
export function ownEntries(extras: unknown): Entry[] {
  return isFields(extras) ? Object.entries(extras).filter(([key]) => OWN_KEY.test(key)) : [];
}

/** The properties as one value, if there are any. */
export function gatherExtras(entries: readonly Entry[], blame: Blame): unknown {
  const all: Fields = {};
  for (const [key, value] of entries) {
    const steps = key.replace(OWN_KEY, '').split('.', MAX_JSON_DEPTH + 1);
    const nested = steps.reduceRight((inner, step) => (step === '' ? inner : { [step.trim()]: inner }), value);
    merge(all, ['surefoot'], nested, blame);
  }
  return all.surefoot;
}
