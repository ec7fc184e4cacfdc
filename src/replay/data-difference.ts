import { describe } from '../host/encoding/values.js';
import type { Difference, FieldValue } from '../storage/types.js';

type Data = Record<string, unknown>;

function isData(value: unknown): value is Data {
  return typeof value === 'object' && value !== null;
}

/** What keys alone would not show. The order of a map or a set counts, since a game's loops follow it. */
function contentsOf(value: object): Data {
  let contents: object = value;
  if (value instanceof Map || value instanceof Set) contents = [...value];
  else if (value instanceof ArrayBuffer) contents = new Uint8Array(value);
  else if (value instanceof DataView) contents = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  else if (value instanceof Date) contents = { time: value.getTime() };
  return contents as Data;
}

function toFieldValue(value: unknown): FieldValue {
  return value === null || ['number', 'string', 'boolean'].includes(typeof value)
    ? (value as FieldValue)
    : describe(value);
}

/** Where two copies of plain data first part. The field is a path, such as `players[2].score`. */
export function findDataDifference(
  object: Difference['object'],
  first: unknown,
  second: unknown,
): Difference | undefined {
  // Data may hold cycles, and be deeper than the stack.
  const seen = new Map<Data, Set<Data>>();
  const waiting: [path: string, first: unknown, second: unknown][] = [['', first, second]];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [path, a, b] = next;
    if (Object.is(a, b)) continue;
    if (!isData(a) || !isData(b) || Object.getPrototypeOf(a) !== Object.getPrototypeOf(b))
      return { object, field: path.replace(/^\./, '') || 'state', first: toFieldValue(a), second: toFieldValue(b) };
    if (seen.get(a)?.has(b)) continue;
    seen.set(a, (seen.get(a) ?? new Set<Data>()).add(b));
    const [one, other] = [contentsOf(a), contentsOf(b)];
    for (const key of [...new Set([...Object.keys(one), ...Object.keys(other)])].reverse()) {
      if (Object.is(one[key], other[key])) continue;
      waiting.push([/^\d+$/.test(key) ? `${path}[${key}]` : `${path}.${key}`, one[key], other[key]]);
    }
  }
  return undefined;
}
