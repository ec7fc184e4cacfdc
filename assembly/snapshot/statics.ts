import { DEBUG } from '../base/debug';
import { digest } from '../base/digest';
import { List } from '../base/storage';
import { bodies } from '../body/bodies';
import { Body, BodyState } from '../body/body';
import { pathOf, staticRecordBytes, writeRecord } from '../body/record';
import { digestOfBody, looseBodies, missingRecords, putInLevel, statics, takeFromLevel } from '../world/level';

// The static bodies in a snapshot: all of them, or the name of a level and what differs from it.

/** What a snapshot has of the static bodies. The hash is the same for each. */
export enum Scope {
  Whole,
  /** Nothing, so it cannot be restored. It serves for its hash and its tick. */
  Hash,
  /** What differs from the level. */
  Changes,
}

/** Then a `LevelName`, if it names one; then the records, in order of id. */
@unmanaged
export class StaticsHeader {
  count: u32;
  namesLevel: u32;

  @inline get level(): LevelName {
    return changetype<LevelName>(changetype<usize>(this) + offsetof<StaticsHeader>());
  }

  @inline get records(): usize {
    return this.namesLevel ? this.level.end : changetype<usize>(this.level);
  }
}

/** Then the rising u32 ids of the level's records that the world lacks or has changed, and zeros up to a whole word. */
@unmanaged
export class LevelName {
  /** The digest of all that follows, up to the end of the ids. */
  checksum: u64;
  key: u64;
  /** Of the records that are not removed. With it, the hash can be checked by one who lacks the level. */
  keptDigest: u64;
  count: u32;
  removedCount: u32;

  @inline get ids(): usize {
    return changetype<usize>(this) + offsetof<LevelName>();
  }

  @inline get end(): usize {
    return this.ids + idBytes(this.removedCount);
  }

  @inline removedAt(index: u32): u32 {
    return load<u32>(this.ids + <usize>index * 4);
  }

  removes(id: u32): bool {
    let low: u32 = 0;
    for (let high = this.removedCount; low < high; ) {
      const middle = (low + high) >> 1;
      if (this.removedAt(middle) < id) low = middle + 1;
      else high = middle;
    }
    return low < this.removedCount && this.removedAt(low) === id;
  }

  findChecksum(): u64 {
    const start = changetype<usize>(this) + offsetof<LevelName>('key');
    return digest(start, this.end - start);
  }
}

function idBytes(count: u32): usize {
  return <usize>((count + 1) >> 1) * 8;
}

function namesLevel(scope: Scope): bool {
  return scope === Scope.Changes && statics.levelCount > 0;
}

/** It may have mobile bodies too. */
function candidatesFor(scope: Scope): List<Body> {
  return scope === Scope.Changes || statics.levelCount === 0 ? looseBodies.list() : bodies.list();
}

export function staticsBytes(scope: Scope): usize {
  let bytes = offsetof<StaticsHeader>();
  if (scope === Scope.Hash) return bytes;
  if (namesLevel(scope)) bytes += offsetof<LevelName>() + idBytes(missingRecords.count);
  const listed = candidatesFor(scope);
  for (let index = 0; index < listed.count; index++) {
    if (!listed.at(index).isMobile) bytes += staticRecordBytes(listed.at(index));
  }
  return bytes;
}

function writeLevelName(level: LevelName): void {
  const missing = missingRecords.list();
  level.key = statics.levelDigest;
  level.keptDigest = statics.keptDigest;
  level.count = statics.levelCount;
  level.removedCount = missing.count;
  if (missing.count & 1) store<u32>(level.end - 4, 0);
  for (let index = 0; index < missing.count; index++) store<u32>(level.ids + <usize>index * 4, missing.at(index).id);
  level.checksum = level.findChecksum();
}

/** Returns where they end. */
export function writeStatics(header: StaticsHeader, scope: Scope): usize {
  header.count = 0;
  header.namesLevel = <u32>namesLevel(scope);
  if (header.namesLevel) writeLevelName(header.level);
  let at = header.records;
  if (scope === Scope.Hash) return at;
  const listed = candidatesFor(scope);
  for (let index = 0; index < listed.count; index++) {
    const body = listed.at(index);
    if (body.isMobile) continue;
    if (DEBUG) assert(digestOfBody(body) === body.digest, 'A static body has changed unnoticed');
    at = writeRecord(at, body);
    header.count++;
  }
  return at;
}

/** Goes to another level. The host gives the ids that leave the present one, padded as above, and the records that come. */
export function changeLevel(start: usize, idCount: u32, end: usize): void {
  for (let index: u32 = 0; index < idCount; index++) takeFromLevel(load<u32>(start + <usize>index * 4));
  for (let at = start + idBytes(idCount); at < end; at = pathOf(changetype<BodyState>(at)))
    putInLevel(changetype<BodyState>(at));
}
