import { DEBUG } from '../base/debug';
import { digest } from '../base/digest';
import { allocate, copyWords, List } from '../base/storage';
import { Identified, Table } from '../base/table';
import { bodies, mobileBodies } from '../body/bodies';
import { Body, BodyState, Filing } from '../body/body';
import { PolicyState } from '../body/policies';
import { matchesRecord, staticRecordBytes, writeRecord } from '../body/record';

// The level is a set of records of static bodies, which a snapshot names in place of holding them. It is no state:
// neither the hash nor any result depends on it. The host says what it is, and it starts empty. The core keeps no
// copy of it, only the ways in which the world differs: the loose bodies, and the level's records that no body matches.

/** A digest of a set of records is the sum of theirs, so one that comes or goes is added or taken away. */
@unmanaged
export class Statics {
  /** Of the static bodies, of those among them that are in the level, and of the whole level. */
  digest: u64;
  keptDigest: u64;
  levelDigest: u64;
  count: i32;
  levelCount: i32;
  /** The loose bodies and the missing records. */
  changeCount: i32;
  unused: i32;
}

/** A record of the level that no body matches. It follows these fields. */
@unmanaged
export class MissingRecord extends Identified {
  unused: u32;
  digest: u64;

  @inline get record(): BodyState {
    return changetype<BodyState>(changetype<usize>(this) + offsetof<MissingRecord>());
  }
}

export const statics = changetype<Statics>(memory.data(offsetof<Statics>(), 8));
export const looseBodies = Table.create<Body>();
export const missingRecords = Table.create<MissingRecord>();

const scratch = memory.data(offsetof<BodyState>() + offsetof<PolicyState>(), 8);

export function digestOfRecord(record: BodyState): u64 {
  return digest(changetype<usize>(record), staticRecordBytes(record));
}

export function digestOfBody(body: Body): u64 {
  return digest(scratch, writeRecord(scratch, body) - scratch);
}

function countChanges(): void {
  statics.changeCount = looseBodies.count + missingRecords.count;
}

function countStatic(body: Body, times: i32): void {
  if (body.filing < Filing.Loose) return;
  statics.count += times;
  statics.digest += <u64>times * body.digest;
  if (body.filing === Filing.InLevel) statics.keptDigest += <u64>times * body.digest;
}

function file(body: Body, filing: Filing, bodyDigest: u64): void {
  countStatic(body, -1);
  if (filing !== body.filing) {
    if (body.filing === Filing.Mobile) mobileBodies.remove(body);
    if (body.filing === Filing.Loose) looseBodies.remove(body);
    if (filing === Filing.Mobile) mobileBodies.add(body);
    if (filing === Filing.Loose) looseBodies.add(body);
  }
  body.filing = filing;
  body.digest = bodyDigest;
  countStatic(body, 1);
  countChanges();
}

function addMissing(record: BodyState, recordDigest: u64): void {
  const missing = allocate<MissingRecord>(offsetof<MissingRecord>() + staticRecordBytes(record));
  missing.id = record.id;
  missing.digest = recordDigest;
  copyWords(changetype<usize>(missing.record), changetype<usize>(record), staticRecordBytes(record));
  missingRecords.add(missing);
}

function dropMissing(missing: MissingRecord): void {
  missingRecords.remove(missing);
  heap.free(changetype<usize>(missing));
}

/** Call before any of a body's record is changed. */
export function beginEdit(body: Body): void {
  if (body.filing !== Filing.InLevel) return;
  if (DEBUG) assert(digestOfBody(body) === body.digest, 'A body of the level has changed unnoticed');
  writeRecord(scratch, body);
  addMissing(changetype<BodyState>(scratch), body.digest);
  file(body, Filing.Loose, body.digest);
}

/** Call once the body is as it will stay, and linked. */
export function endEdit(body: Body): void {
  if (body.filing === Filing.InLevel) return;
  if (body.isMobile) {
    file(body, Filing.Mobile, 0);
    return;
  }
  const missing = missingRecords.find(body.id);
  const isBack = missing !== null && matchesRecord(body, missing.record);
  if (missing && isBack) dropMissing(missing);
  file(body, isBack ? Filing.InLevel : Filing.Loose, digestOfBody(body));
}

export function beginEdits(family: List<Body>): void {
  for (let index = 0; index < family.count; index++) beginEdit(family.at(index));
}

export function endEdits(family: List<Body>): void {
  for (let index = 0; index < family.count; index++) endEdit(family.at(index));
}

/** For a body that is going. */
export function unfile(body: Body): void {
  beginEdit(body);
  file(body, Filing.None, 0);
}

/** Makes the static bodies, as they are now, the level. */
export function makeLevelOfStatics(): void {
  const missing = missingRecords.list();
  for (let index = 0; index < missing.count; index++) dropMissing(missing.at(index));
  const loose = looseBodies.list();
  for (let index = 0; index < loose.count; index++) file(loose.at(index), Filing.InLevel, loose.at(index).digest);
  statics.levelDigest = statics.digest;
  statics.levelCount = statics.count;
  countChanges();
}

/** Takes the record with this id out of the level, which must have one. No body changes. */
export function takeFromLevel(id: u32): void {
  const missing = missingRecords.find(id);
  const body = changetype<Body>(bodies.find(id));
  statics.levelDigest -= missing ? missing.digest : body.digest;
  statics.levelCount--;
  if (missing) dropMissing(missing);
  else file(body, Filing.Loose, body.digest);
  countChanges();
}

/** Puts a record into the level, which must have none with its id. It is checked when a restore makes a body of it. */
export function putInLevel(record: BodyState): void {
  const recordDigest = digestOfRecord(record);
  statics.levelDigest += recordDigest;
  statics.levelCount++;
  const body = looseBodies.find(record.id);
  if (body && matchesRecord(body, record)) file(body, Filing.InLevel, recordDigest);
  else addMissing(record, recordDigest);
  countChanges();
}
