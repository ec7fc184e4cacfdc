import type { DataValue } from '../../data-types.js';
import { SurefootError } from '../../error.js';
import {
  CommandKind,
  CommandLayout,
  DataCommandLayout,
  DataType,
  MAX_DATA_NUMBER,
  METRE,
  RANDOM_BITS,
} from '../../generated/layout.js';
import type { Vector } from '../../types.js';
import { checkObject, suggest } from '../encoding/options.js';
import { checkBoolean, checkInteger, checkList, checkNumber, describe } from '../encoding/values.js';
import { checkVector, giveVector } from '../encoding/vectors.js';
import { readLong, writeLong, writeVector } from '../fixed.js';
import type { Link } from '../link.js';
import { type DataField, declarationOf, type Owner } from './declaration.js';

const NUMBER_LIMIT = MAX_DATA_NUMBER / METRE;
const LONG_BYTES = 8;

/** A value that has been checked: a number in the core's unit, or a vector in its axes. */
type Checked = number | Vector;

/** The world, or one of its objects. */
export interface Holder {
  readonly link: Link;
  readonly id: number;
  /** Throws if it is gone. */
  find(): unknown;
}

export function worldHolder(link: Link): Holder {
  return { link, id: 0, find: () => link.core };
}

export function unknownField(link: Link, owner: Owner, name: string): SurefootError {
  const names = [...declarationOf(link)[owner].keys()];
  const cure = names.length > 0 ? suggest(name, names) : `Declare it with create_world({ data: { ${owner}: … } }).`;
  return new SurefootError('unknown_field', `${owner}.data has no field ${describe(name)}. ${cure}`);
}

export function checkValue({ type }: DataField, value: unknown, label: string, isYUp: boolean): Checked {
  switch (type.code) {
    case DataType.Bool:
      return Number(checkBoolean(value, label));
    case DataType.Number:
      return checkNumber(value, label, -NUMBER_LIMIT, NUMBER_LIMIT) * METRE;
    case DataType.Vector:
      return checkVector(value, label, NUMBER_LIMIT, isYUp);
    case DataType.I32:
      return checkInteger(value, label, -0x8000_0000, 0x7fff_ffff);
    default:
      return checkInteger(value, label, 0, 0xffff_ffff >>> (32 - 8 * type.bytes));
  }
}

/** Every value of a field, so that a bad one is found before any is written. */
export function checkField(field: DataField, value: unknown, isYUp: boolean): Checked[] {
  const { label, count } = field;
  if (count === 0) return [checkValue(field, value, label, isYUp)];
  const list = checkList(value, label, `an array of ${count}`);
  if (list.length !== count)
    throw new SurefootError('invalid_value', `${label} is declared with ${count} elements, not ${list.length}.`);
  return Array.from(list, (element, index) => checkValue(field, element, `${label}[${index}]`, isYUp));
}

/** The object must exist. */
export function queueValue(link: Link, field: DataField, id: number, index: number, value: Checked): void {
  const parts = typeof value === 'number' ? 1 : 3;
  const command = link.queue(CommandKind.SetData, DataCommandLayout.BYTES + parts * LONG_BYTES, id);
  const { words } = link;
  words[command + DataCommandLayout.field / 4] = field.place;
  words[command + DataCommandLayout.index / 4] = index;
  if (typeof value === 'number') writeLong(words, command + DataCommandLayout.BYTES / 4, value);
  else writeVector(words, command + DataCommandLayout.BYTES / 4, value, METRE);
}

export function queueField(link: Link, field: DataField, id: number, values: readonly Checked[]): void {
  for (const [index, value] of values.entries()) queueValue(link, field, id, index, value);
}

export function readValue(link: Link, field: DataField, id: number, index: number): DataValue {
  link.flush().readData(field.place, id, index);
  const { code } = field.type;
  if (code === DataType.Vector) return giveVector(undefined, link.words, link.answer, METRE, link.isYUp);
  const stored = readLong(link.words, link.answer);
  if (code === DataType.Bool) return stored !== 0;
  return code === DataType.Number ? stored / METRE : stored;
}

/** Checks the first values of an owner's fields, and returns what writes them once it has an id. */
export function prepareData(link: Link, owner: Owner, data: unknown): (id: number) => void {
  const writes = Object.entries(checkObject(data, 'data')).flatMap(([name, value]) => {
    const field = declarationOf(link)[owner].get(name);
    if (!field) throw unknownField(link, owner, name);
    return value === undefined ? [] : [{ field, values: checkField(field, value, link.isYUp) }];
  });
  // In the core's order, so that the order of the keys does not reach a replay.
  writes.sort((a, b) => a.field.place - b.field.place);
  return (id) => {
    for (const { field, values } of writes) queueField(link, field, id, values);
  };
}

export function drawRandom(link: Link): number {
  link.flush();
  link.queue(CommandKind.Random, CommandLayout.BYTES, 0);
  link.flush().readRandom();
  return readLong(link.words, link.answer) / 2 ** RANDOM_BITS;
}
