import { element } from '../../base/storage';
import { isWithin, METRE } from '../../math/fixed';

export enum DataOwner {
  World,
  Body,
  Character,
}

export enum DataType {
  Bool,
  U8,
  U16,
  U32,
  I32,
  /** With the fraction bits of a length. */
  Number,
  /** Three of those. */
  Vector,
}

/** Of each owner. */
export const MAX_DATA_FIELDS: i32 = 128;
export const MAX_DATA_NAME_LETTERS: i32 = 32;
export const MAX_WORLD_DATA_BYTES: i32 = 65_536;
/** Of one body or character. With the most of both, a snapshot still fits one command. */
export const MAX_OBJECT_DATA_BYTES: i32 = 256;
/** Under 2^53, so that a host's double holds every value exactly. */
export const MAX_DATA_NUMBER: i64 = 500_000_000 * METRE;

/** One field of the game's data. A declaration is a list of them, in order of owner and then of name. */
@unmanaged
export class DataField {
  owner: u8;
  type: u8;
  /** In bytes, among its owner's values, which follow each other with no padding. */
  offset: u16;
  /** The length of an array, or zero for a single value. */
  count: u32;
  /** ASCII, filled up with zeros. */
  name0: u64;
  name1: u64;
  name2: u64;
  name3: u64;

  /** The integers in one value. */
  @inline get parts(): u32 {
    return <DataType>this.type === DataType.Vector ? 3 : 1;
  }

  /** The integers in the whole field. */
  @inline get allParts(): u32 {
    return max<u32>(this.count, 1) * this.parts;
  }

  get partBytes(): u32 {
    const type = <DataType>this.type;
    if (type >= DataType.Number) return 8;
    if (type >= DataType.U32) return 4;
    return type === DataType.U16 ? 2 : 1;
  }

  @inline get end(): u32 {
    return <u32>this.offset + this.allParts * this.partBytes;
  }

  letterAt(index: i32): i32 {
    return load<u8>(changetype<usize>(this) + <usize>index, offsetof<DataField>('name0'));
  }

  allows(value: i64): bool {
    const type = <DataType>this.type;
    if (type >= DataType.Number) return isWithin(value, -MAX_DATA_NUMBER, MAX_DATA_NUMBER);
    if (type === DataType.I32) return value === <i64>(<i32>value);
    return <u64>value >> (type === DataType.Bool ? 1 : <u64>(8 * this.partBytes)) === 0;
  }

  read(values: usize, part: u32): i64 {
    const bytes = this.partBytes;
    const at = values + <usize>this.offset + part * bytes;
    if (bytes === 8) return load<i64>(at);
    if (bytes === 4) return <DataType>this.type === DataType.I32 ? <i64>load<i32>(at) : <i64>load<u32>(at);
    return bytes === 2 ? <i64>load<u16>(at) : <i64>load<u8>(at);
  }

  write(values: usize, part: u32, value: i64): void {
    const bytes = this.partBytes;
    const at = values + <usize>this.offset + part * bytes;
    if (bytes === 8) store<i64>(at, value);
    else if (bytes === 4) store<u32>(at, <u32>value);
    else if (bytes === 2) store<u16>(at, <u16>value);
    else store<u8>(at, <u8>value);
  }
}

/** A letter, and then letters, digits and underscores. */
function hasValidName(field: DataField): bool {
  let hasEnded = false;
  for (let index = 0; index < MAX_DATA_NAME_LETTERS; index++) {
    const code = field.letterAt(index);
    const isLetter = isWithin(code | 0x20, 0x61, 0x7a);
    if (index > 0 && code === 0) hasEnded = true;
    else if (hasEnded || !(isLetter || (index > 0 && (code === 0x5f || isWithin(code, 0x30, 0x39))))) return false;
  }
  return true;
}

function isNamedBefore(first: DataField, second: DataField): bool {
  for (let index = 0; index < MAX_DATA_NAME_LETTERS; index++) {
    if (first.letterAt(index) !== second.letterAt(index)) return first.letterAt(index) < second.letterAt(index);
  }
  return false;
}

/** A set of fields has only one valid list, so equal declarations have equal bytes. */
export function isValidDeclaration(fields: usize, bytes: usize): bool {
  if (bytes % offsetof<DataField>() !== 0) return false;
  let previous: DataField | null = null;
  let ofOwner = 0;
  for (let index = 0; index < <i32>(bytes / offsetof<DataField>()); index++) {
    const field = element<DataField>(fields, index);
    const owner = <DataOwner>field.owner;
    if (owner > DataOwner.Character || <DataType>field.type > DataType.Vector || !hasValidName(field)) return false;
    if (previous && previous.owner === field.owner) {
      if (++ofOwner === MAX_DATA_FIELDS || !isNamedBefore(previous, field) || <u32>field.offset !== previous.end)
        return false;
    } else {
      if (field.offset !== 0 || (previous && previous.owner > field.owner)) return false;
      ofOwner = 0;
    }
    const most = <u32>(owner === DataOwner.World ? MAX_WORLD_DATA_BYTES : MAX_OBJECT_DATA_BYTES);
    if (field.count > most || field.end > most) return false;
    previous = field;
  }
  return true;
}
