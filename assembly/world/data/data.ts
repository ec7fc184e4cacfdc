import { Block, copyWords, element } from '../../base/storage';
import { Vector } from '../../math/vector';
import { DataField, DataOwner } from './field';
import { DataRows, rowBytesFor } from './rows';

// What the world keeps for the game. No rule reads it, and it lies apart from the records of bodies and characters.

@unmanaged
export class Declaration extends Block {
  count: i32;
  /** A new core takes its declaration from a command or from its first snapshot, and then keeps it. */
  isMade: i32;

  @inline get bytes(): usize {
    return <usize>this.count * offsetof<DataField>();
  }

  fieldAt(index: u32): DataField | null {
    return index < <u32>this.count ? element<DataField>(this.start, index) : null;
  }
}

export const declaration = changetype<Declaration>(memory.data(offsetof<Declaration>(), 8));

const allRows = memory.data(3 * <i32>offsetof<DataRows>(), 8);

export function rowsOf(owner: DataOwner): DataRows {
  return element<DataRows>(allRows, owner);
}

/** Takes a valid list of fields. */
export function declare(fields: usize, bytes: usize): void {
  copyWords(declaration.ensure(bytes), fields, bytes);
  declaration.count = <i32>(bytes / offsetof<DataField>());
  declaration.isMade = 1;
  for (let index = 0; index < declaration.count; index++) {
    const field = element<DataField>(fields, index);
    rowsOf(<DataOwner>field.owner).rowBytes = rowBytesFor(field.end);
  }
}

/** One value of a field, in as many parts of `out` as it has. */
export function readValue(out: Vector, field: DataField, id: u32, index: u32): void {
  const row = rowsOf(<DataOwner>field.owner).find(id);
  if (!row) out.set(0, 0, 0);
  else if (field.parts === 1) out.x = field.read(row.values, index);
  else {
    const first = 3 * index;
    out.set(field.read(row.values, first), field.read(row.values, first + 1), field.read(row.values, first + 2));
  }
}

/** `parts` is the address of an i64 for each part of the value. */
export function writeValue(field: DataField, id: u32, index: u32, parts: usize): void {
  const rows = rowsOf(<DataOwner>field.owner);
  let isZero = true;
  for (let part: u32 = 0; part < field.parts; part++) isZero = isZero && load<i64>(parts + 8 * part) === 0;
  let row = rows.find(id);
  if (!row) {
    if (isZero) return;
    row = rows.add(id);
  }
  for (let part: u32 = 0; part < field.parts; part++)
    field.write(row.values, index * field.parts + part, load<i64>(parts + 8 * part));
  if (isZero) rows.mayHaveBlanks = 1;
}
