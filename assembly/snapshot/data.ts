import { areWordsEqual } from '../base/storage';
import { declaration, declare, rowsOf } from '../world/data/data';
import { DataField, DataOwner, DataType, isValidDeclaration } from '../world/data/field';
import { DataRow, rowBytesFor } from '../world/data/rows';
import { Status } from '../world/status';
import { findSection, Section, SectionKind, sectionBytes, writeSection } from './sections';

// The game's data in a snapshot. The declaration goes with it, so that a snapshot alone can name its fields.
// `start` and `end` are those of a snapshot's sections.

function kindOf(owner: DataOwner): SectionKind {
  return SectionKind.WorldData + owner;
}

/** Readies the data for `writeData`, and returns the bytes that it will take. */
export function settleData(): usize {
  let bytes = sectionBytes(declaration.bytes);
  for (let owner = DataOwner.World; owner <= DataOwner.Character; owner++) {
    rowsOf(owner).settle();
    bytes += sectionBytes(rowsOf(owner).bytes);
  }
  return bytes;
}

export function writeData(at: usize): usize {
  at = writeSection(at, SectionKind.DataFields, declaration.start, declaration.bytes);
  for (let owner = DataOwner.World; owner <= DataOwner.Character; owner++)
    at = writeSection(at, kindOf(owner), rowsOf(owner).start, rowsOf(owner).bytes);
  return at;
}

function valueBytesOf(fields: Section, owner: DataOwner): usize {
  let bytes: usize = 0;
  for (let at = fields.contents; at < fields.end; at += offsetof<DataField>()) {
    if (<DataOwner>changetype<DataField>(at).owner === owner) bytes = changetype<DataField>(at).end;
  }
  return bytes;
}

function areValuesAllowed(field: DataField, rows: Section, rowBytes: usize): bool {
  // Any bits are a value of an integer type.
  if (<DataType>field.type !== DataType.Bool && <DataType>field.type < DataType.Number) return true;
  for (let row = rows.contents; row < rows.end; row += rowBytes) {
    for (let part: u32 = 0; part < field.allParts; part++)
      if (!field.allows(field.read(changetype<DataRow>(row).values, part))) return false;
  }
  return true;
}

function areValidRows(fields: Section, rows: Section, owner: DataOwner, exists: (id: u32) => bool): bool {
  if (rows.bytes === 0) return true;
  const valueBytes = valueBytesOf(fields, owner);
  const rowBytes = rowBytesFor(valueBytes);
  if (valueBytes === 0 || <usize>rows.bytes % rowBytes !== 0) return false;
  let lastId: i64 = -1;
  for (let at = rows.contents; at < rows.end; at += rowBytes) {
    const row = changetype<DataRow>(at);
    if (<i64>row.id <= lastId || !exists(row.id) || row.isBlank(rowBytes)) return false;
    for (let padding = row.values + valueBytes; padding < at + rowBytes; padding++) if (load<u8>(padding)) return false;
    lastId = row.id;
  }
  for (let at = fields.contents; at < fields.end; at += offsetof<DataField>()) {
    const field = changetype<DataField>(at);
    if (<DataOwner>field.owner === owner && !areValuesAllowed(field, rows, rowBytes)) return false;
  }
  return true;
}

function isWorld(id: u32): bool {
  return id === 0;
}

/** The two functions say whether the snapshot has an object. Each is asked about ids in rising order. */
export function checkData(start: usize, end: usize, isBody: (id: u32) => bool, isCharacter: (id: u32) => bool): Status {
  const fields = findSection(start, end, SectionKind.DataFields);
  if (<usize>fields.bytes !== declaration.bytes || !areWordsEqual(fields.contents, declaration.start, fields.bytes)) {
    if (!isValidDeclaration(fields.contents, fields.bytes)) return Status.ImpossibleState;
    if (declaration.isMade) return Status.OptionsDiffer;
  }
  const isValid =
    areValidRows(fields, findSection(start, end, SectionKind.WorldData), DataOwner.World, isWorld) &&
    areValidRows(fields, findSection(start, end, SectionKind.BodyData), DataOwner.Body, isBody) &&
    areValidRows(fields, findSection(start, end, SectionKind.CharacterData), DataOwner.Character, isCharacter);
  return isValid ? Status.Ok : Status.ImpossibleState;
}

export function restoreData(start: usize, end: usize): void {
  if (!declaration.isMade) {
    const fields = findSection(start, end, SectionKind.DataFields);
    declare(fields.contents, fields.bytes);
  }
  if (declaration.count === 0) return;
  for (let owner = DataOwner.World; owner <= DataOwner.Character; owner++) {
    const rows = findSection(start, end, kindOf(owner));
    rowsOf(owner).replace(rows.contents, rows.bytes);
  }
}
