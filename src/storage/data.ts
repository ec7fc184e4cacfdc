import { areBytesEqual, viewOf } from '../bytes/bytes.js';
import { DataRowLayout, DataType, METRE, SectionKind } from '../generated/layout.js';
import {
  compareDeclarations,
  type DataField,
  type Declaration,
  decodeDeclaration,
  endOf,
  OWNERS,
  type Owner,
} from '../host/data/declaration.js';
import { damaged } from './container.js';
import { readStored } from './fields.js';
import type { SnapshotIndex } from './snapshot-index.js';
import type { Difference, FieldValue } from './types.js';

// The game's data, as a snapshot's sections hold it.

type Pair = [SnapshotIndex, SnapshotIndex];

export function declarationIn(index: SnapshotIndex): Declaration {
  const declaration = decodeDeclaration(index.section(SectionKind.DataFields));
  if (!declaration) throw damaged('snapshot', 'its declaration of data is malformed');
  return declaration;
}

/** The values of each object that has any, by id. */
function valuesIn(rows: Uint8Array, valueBytes: number): Map<number, Uint8Array> {
  const rowBytes = 8 * Math.ceil((DataRowLayout.BYTES + valueBytes) / 8);
  if (rows.length % rowBytes !== 0) throw damaged('snapshot', 'its data does not fit its declaration');
  const [view, values] = [viewOf(rows), new Map<number, Uint8Array>()];
  for (let at = 0; at < rows.length; at += rowBytes)
    values.set(view.getUint32(at + DataRowLayout.id, true), rows.subarray(at + DataRowLayout.BYTES, at + rowBytes));
  return values;
}

/** Vectors are in the core's axes. */
function valueAt(values: Uint8Array, { type }: DataField, at: number): FieldValue {
  const view = viewOf(values);
  const number = (offset: number): number => readStored(view, at + offset, 8) / METRE;
  if (type.code === DataType.Vector) return { x: number(0), y: number(8), z: number(16) };
  if (type.code === DataType.Number) return number(0);
  const stored = readStored(view, at, type.bytes);
  if (type.code === DataType.Bool) return [false, true][stored] ?? stored;
  return type.code === DataType.U32 ? stored >>> 0 : stored;
}

function compareValues(fields: DataField[], a: Uint8Array, b: Uint8Array): Omit<Difference, 'object'> | undefined {
  const at = Array.from(a.length > 0 ? a : b).findIndex((_, index) => (a[index] ?? 0) !== (b[index] ?? 0));
  const field = fields.find((other) => other.offset <= at && at < endOf(other));
  if (!field) return undefined;
  const { label, type, count, offset } = field;
  const index = Math.floor((at - offset) / type.bytes);
  const [first, second] = [a, b].map((values) =>
    values.length > 0
      ? valueAt(values, field, offset + index * type.bytes)
      : valueAt(new Uint8Array(type.bytes), field, 0),
  );
  return { field: count ? `${label}[${index}]` : label, first, second };
}

function compareOwners(pair: Pair, object: Owner, fields: DataField[]): Difference | undefined {
  const [a, b] = pair.map((index) => index.section(SectionKind.WorldData + OWNERS.indexOf(object)));
  if (areBytesEqual(a, b)) return undefined;
  const [first, second] = [a, b].map((rows) => valuesIn(rows, Math.max(0, ...fields.map(endOf))));
  const exists = (id: number): boolean =>
    object === 'world' || pair.every((index) => (object === 'body' ? index.mayHaveBody(id) : index.characters.has(id)));
  const none = new Uint8Array();
  for (const id of [...new Set([...first.keys(), ...second.keys()])].filter(exists).sort((x, y) => x - y)) {
    const found = compareValues(fields, first.get(id) ?? none, second.get(id) ?? none);
    if (found) return { object, ...(object !== 'world' && { id }), ...found };
  }
  return undefined;
}

/** The first field that is declared otherwise, or else that has another value in an object which both snapshots have. */
export function compareData(pair: Pair): Difference | undefined {
  const [own, other] = pair.map(declarationIn);
  const declared = compareDeclarations(own, other);
  if (declared) return { object: 'world', ...declared, field: `the type of ${declared.field}` };
  for (const owner of OWNERS) {
    const found = compareOwners(pair, owner, [...own[owner].values()]);
    if (found) return found;
  }
  return undefined;
}
