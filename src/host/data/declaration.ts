import { viewOf } from '../../bytes/bytes.js';
import type { DataValueType, GameData } from '../../data-types.js';
import { SurefootError } from '../../error.js';
import {
  CommandKind,
  DataType,
  DeclareCommandLayout,
  DataFieldLayout as Layout,
  MAX_DATA_FIELDS,
  MAX_DATA_NAME_LETTERS,
  MAX_OBJECT_DATA_BYTES,
  MAX_WORLD_DATA_BYTES,
} from '../../generated/layout.js';
import { checkChoice, checkObject, checkOptions, orDefault } from '../encoding/options.js';
import { checkInteger, describe, printable, wrongType } from '../encoding/values.js';
import type { CoreMemory } from '../records/memory.js';
import { CommandWriter } from '../writer.js';

export type Owner = keyof GameData;

/** In the order of the core's `DataOwner`. */
export const OWNERS: readonly Owner[] = ['world', 'body', 'character'];

interface ValueType {
  name: DataValueType;
  code: number;
  /** Of one value. */
  bytes: number;
}

export const VALUE_TYPES: Readonly<Record<DataValueType, ValueType>> = {
  bool: { name: 'bool', code: DataType.Bool, bytes: 1 },
  u8: { name: 'u8', code: DataType.U8, bytes: 1 },
  u16: { name: 'u16', code: DataType.U16, bytes: 2 },
  u32: { name: 'u32', code: DataType.U32, bytes: 4 },
  i32: { name: 'i32', code: DataType.I32, bytes: 4 },
  number: { name: 'number', code: DataType.Number, bytes: 8 },
  vector: { name: 'vector', code: DataType.Vector, bytes: 24 },
};

export interface DataField {
  owner: Owner;
  name: string;
  /** As messages name it: `data.coins`. */
  label: string;
  type: ValueType;
  /** The length of an array, or zero for a single value. */
  count: number;
  /** In bytes, among its owner's values. */
  offset: number;
  /** Its place in the whole declaration. */
  place: number;
}

/** Each owner's fields by name, in the core's order. */
export type Declaration = Readonly<Record<Owner, ReadonlyMap<string, DataField>>>;

export function endOf({ offset, type, count }: Pick<DataField, 'offset' | 'type' | 'count'>): number {
  return offset + type.bytes * (count || 1);
}

/** As it is declared: `'u8'`, or `['u8', 4]`. */
export function describeType({ type, count }: DataField): string {
  return count ? `['${type.name}', ${count}]` : `'${type.name}'`;
}

function checkName(name: string, label: string): void {
  const refuse = (rule: string): SurefootError =>
    new SurefootError('invalid_value', `${label} cannot have a field named ${describe(name)}: ${rule}.`);
  if (name in Object.prototype) throw refuse('every JavaScript object has that name already');
  if (name.length > MAX_DATA_NAME_LETTERS) throw refuse(`a name has at most ${MAX_DATA_NAME_LETTERS} letters`);
  if (!/^[a-z]\w*$/i.test(name)) throw refuse('a name is a letter from a to z, and then letters, digits or _');
}

function checkType(value: unknown, label: string, mostBytes: number): Pick<DataField, 'type' | 'count'> {
  if (!Array.isArray(value)) return { type: checkChoice(value, label, VALUE_TYPES), count: 0 };
  if (value.length !== 2) throw wrongType(label, "a type, or [type, count] such as ['u8', 4]", value);
  return {
    type: checkChoice(value[0], `${label}[0]`, VALUE_TYPES),
    count: checkInteger(value[1], `${label}[1]`, 1, mostBytes),
  };
}

function writeFields(writer: CommandWriter, owner: Owner, value: unknown): void {
  const label = `data.${owner}`;
  const fields = checkObject(value, label);
  const names = Object.keys(fields);
  if (names.length > MAX_DATA_FIELDS) {
    const found = `${label} has ${names.length} fields, over the limit of ${MAX_DATA_FIELDS}`;
    throw new SurefootError('limit_exceeded', `${found}; an array counts as one.`);
  }
  const mostBytes = owner === 'world' ? MAX_WORLD_DATA_BYTES : MAX_OBJECT_DATA_BYTES;
  let offset = 0;
  for (const name of names.sort()) {
    checkName(name, label);
    const { type, count } = checkType(fields[name], `${label}.${name}`, mostBytes);
    const at = writer.extend(Layout.BYTES);
    writer.array[at + Layout.owner] = OWNERS.indexOf(owner);
    writer.array[at + Layout.type] = type.code;
    writer.view.setUint16(at + Layout.offset, offset, true);
    writer.setWord(at + Layout.count, count);
    for (let index = 0; index < name.length; index++) writer.array[at + Layout.name0 + index] = name.charCodeAt(index);
    offset = endOf({ offset, type, count });
  }
  if (offset > mostBytes)
    throw new SurefootError('limit_exceeded', `${label} takes ${offset} bytes, over the limit of ${mostBytes}.`);
}

/** The first command of a new world, from the options `data` and `seed`. */
export function encodeDeclaration(data: unknown, seed: unknown): Uint8Array {
  const writer = new CommandWriter(DeclareCommandLayout.BYTES);
  const state = checkInteger(orDefault(seed, 0), 'seed', Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
  writer.setBits(DeclareCommandLayout.seed, BigInt(state));
  const owners = checkOptions(orDefault(data, {}), 'data', OWNERS);
  for (const owner of OWNERS) writeFields(writer, owner, orDefault(owners[owner], {}));
  return writer.finish(CommandKind.DeclareData, 0);
}

/** From the core's `DataField` records, or `undefined` if one is of no known owner or type. They may be a stranger's. */
export function decodeDeclaration(records: Uint8Array): Declaration | undefined {
  const declaration: Record<Owner, Map<string, DataField>> = {
    world: new Map(),
    body: new Map(),
    character: new Map(),
  };
  if (records.length % Layout.BYTES !== 0 || records.length > OWNERS.length * MAX_DATA_FIELDS * Layout.BYTES)
    return undefined;
  const view = viewOf(records);
  for (let at = 0; at < records.length; at += Layout.BYTES) {
    const owner = OWNERS[records[at + Layout.owner]];
    const type = Object.values(VALUE_TYPES).find(({ code }) => code === records[at + Layout.type]);
    if (!owner || !type) return undefined;
    const letters = records.subarray(at + Layout.name0, at + Layout.BYTES).filter((code) => code !== 0);
    const name = printable(String.fromCharCode(...letters));
    const [count, offset] = [view.getUint32(at + Layout.count, true), view.getUint16(at + Layout.offset, true)];
    declaration[owner].set(name, { owner, name, label: `data.${name}`, type, count, offset, place: at / Layout.BYTES });
  }
  return declaration;
}

const known = new WeakMap<CoreMemory, Declaration>();

/** Of a world that has been made or loaded. It never changes after that. */
export function declarationOf(memory: CoreMemory): Declaration {
  let declaration = known.get(memory);
  if (!declaration) {
    const { core } = memory;
    let count = 0;
    while (core.dataFieldAt(count) !== 0) count++;
    const records = new Uint8Array(core.memory.buffer, core.dataFieldAt(0) >>> 0, count * Layout.BYTES);
    declaration = decodeDeclaration(records) as Declaration;
    known.set(memory, declaration);
  }
  return declaration;
}

interface DeclarationDifference {
  /** As in the options of `create_world`: `data.character.coins`. */
  field: string;
  /** The declared types, or `null` where there is no such field. */
  first: string | null;
  second: string | null;
}

export function compareDeclarations(...pair: [Declaration, Declaration]): DeclarationDifference | undefined {
  for (const owner of OWNERS) {
    for (const name of pair.flatMap((declaration) => [...declaration[owner].keys()])) {
      const [first, second] = pair.map((declaration) => {
        const field = declaration[owner].get(name);
        return field ? describeType(field) : null;
      });
      if (first !== second) return { field: `data.${owner}.${name}`, first, second };
    }
  }
  return undefined;
}
