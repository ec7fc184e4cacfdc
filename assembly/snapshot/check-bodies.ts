import { List, Words } from '../base/storage';
import { findById } from '../base/table';
import { bodies } from '../body/bodies';
import { Body, BodyState, Filing, MotionKind } from '../body/body';
import { listFamily } from '../body/hierarchy';
import { matchesRecord, pathBytes, pathOf, policiesOf, staticRecordBytes } from '../body/record';
import { geometryNamed } from '../collision/library';
import { isValidPrimitive } from '../collision/source';
import { isWithin } from '../math/fixed';
import { MAX_BODIES, MAX_NESTING } from '../math/limits';
import { digestOfRecord, looseBodies, missingRecords, statics } from '../world/level';
import { WorldState, world } from '../world/state';
import { Status } from '../world/status';
import { LevelName, StaticsHeader } from './statics';
import { findConflict, isValidBodySettings, isValidBodyState, isValidPath, isValidPolicyState } from './validate';

// Finds and checks a snapshot's bodies. A body of the level that the world has too is sound, and is not looked at.

/** A body's state is a word with its id, then its kind (its settings and shape), then its pose and motion. */
export const POSE_START = offsetof<BodyState>('centerX');

/** What `readStatics` and `checkBodies` have found. */
@unmanaged
export class SavedBodies {
  level: LevelName | null;
  /** The records that must be copied: all but those of static bodies that are the same in the world. */
  records: List<BodyState>;
  /** For each of them, the body that has its id now. */
  owners: List<Body | null>;
  /** The records of the mobile bodies, and how many of those are dynamic. */
  mobiles: List<BodyState>;
  propCount: i32;
  /** How many of the world's bodies have a record in the snapshot. */
  foundCount: i32;
  /** Where the part that has been read ends. */
  end: usize;
  /** Of all its static bodies. */
  staticDigest: u64;
  /** Counts the snapshots that have been read. */
  number: u64;

  /** Whether the snapshot has a body with the id of this one of the world's. */
  keeps(body: Body): bool {
    const level = this.level;
    if (body.foundInRestore === this.number) return true;
    return level !== null && body.filing === Filing.InLevel && !level.removes(body.id);
  }
}

const saved = changetype<SavedBodies>(memory.data(offsetof<SavedBodies>(), 8));
saved.records = List.create<BodyState>();
saved.owners = List.create<Body | null>();
const staticRecords = List.create<BodyState>();
const mobileRecords = List.create<BodyState>();
saved.mobiles = mobileRecords;

function noteFound(body: Body): void {
  saved.foundCount += <i32>(body.foundInRestore !== saved.number);
  body.foundInRestore = saved.number;
}

function fits(record: BodyState, end: usize): bool {
  const room = end - changetype<usize>(record);
  return room >= offsetof<BodyState>() && room >= staticRecordBytes(record);
}

/** Finds the static records and sums their digests, which is all that the checksum needs. Null if they are damaged. */
export function readStatics(header: StaticsHeader, end: usize): SavedBodies | null {
  if (header.namesLevel > 1) return null;
  const level = header.level;
  if (header.namesLevel) {
    if (level.ids > end || level.removedCount > <u32>((end - level.ids) / 4)) return null;
    if (level.findChecksum() !== level.checksum) return null;
  }
  let at = header.records;
  if (header.count > <u32>((end - at) / offsetof<BodyState>())) return null;
  saved.level = header.namesLevel ? level : null;
  saved.staticDigest = header.namesLevel ? level.keptDigest : 0;
  saved.number++;
  saved.foundCount = 0;
  staticRecords.count = 0;
  staticRecords.makeRoom(header.count);
  for (let index: u32 = 0; index < header.count; index++) {
    const record = changetype<BodyState>(at);
    if (!fits(record, end)) return null;
    const body = bodies.find(record.id);
    if (body) {
      noteFound(body);
      body.keepsAll = !body.isMobile && matchesRecord(body, record);
    }
    saved.staticDigest += body && body.keepsAll ? body.digest : digestOfRecord(record);
    staticRecords.push(record);
    at = pathOf(record);
  }
  saved.end = at;
  return saved;
}

function checkShape(record: BodyState): Status {
  const name = record.shapeName;
  if (name.isPrimitive) return isValidPrimitive(name) ? Status.Ok : Status.ImpossibleState;
  const geometry = geometryNamed(name);
  if (!geometry) return Status.MissingGeometry;
  return name.kind === geometry.shape.kind ? Status.Ok : Status.ImpossibleState;
}

/** Settings and a shape that the body has now are sound, and most are never changed. */
function checkKind(record: BodyState, body: Body | null): Status {
  if (body) {
    body.keepsKind = Words.inside(body, 8).equals(Words.inside(record, 8), POSE_START - 8);
    if (body.keepsKind) return Status.Ok;
  }
  return isValidBodySettings(record) ? checkShape(record) : Status.ImpossibleState;
}

/** All but its path and its relatives. `body` is the one that has its id now. */
function admit(record: BodyState, body: Body | null): Status {
  if (!isValidBodyState(record)) return Status.ImpossibleState;
  const status = checkKind(record, body);
  if (status !== Status.Ok) return status;
  const policies = policiesOf(record);
  if (
    record.hasPolicies &&
    !(isValidPolicyState(policies, record.motion) && findConflict(record, policies) === Status.Ok)
  )
    return Status.ImpossibleState;
  const isFixed = record.motion === MotionKind.Static && policies.parentId === 0;
  if (isFixed && !(record.travel.isZero() && record.turn.vector.isZero())) return Status.ImpossibleState;
  if (body) noteFound(body);
  saved.records.push(record);
  saved.owners.push(body);
  return Status.Ok;
}

function admitStatic(record: BodyState, body: Body | null): Status {
  return record.motion === MotionKind.Static ? admit(record, body) : Status.ImpossibleState;
}

/** Whether the snapshot takes a body with this id from its level. `body` is the one that has the id now. */
function isFromLevel(id: u32, body: Body | null): bool {
  const level = saved.level;
  if (!level) return false;
  return ((body !== null && body.filing === Filing.InLevel) || missingRecords.find(id) !== null) && !level.removes(id);
}

/** The removed ids must be the level's. The other records that the world lacks come back. */
function checkLevel(level: LevelName, highestId: u32): Status {
  if (level.key !== statics.levelDigest || level.count !== <u32>statics.levelCount) return Status.MissingLevel;
  let kept = level.key;
  let lastId: u32 = 0;
  for (let index: u32 = 0; index < level.removedCount; index++) {
    const id = level.removedAt(index);
    const missing = missingRecords.find(id);
    const body = bodies.find(id);
    if (id <= lastId) return Status.ImpossibleState;
    if (missing) kept -= missing.digest;
    else if (body && body.filing === Filing.InLevel) kept -= body.digest;
    else return Status.ImpossibleState;
    lastId = id;
  }
  if (kept !== level.keptDigest || level.count === 0) return Status.ImpossibleState;
  if (level.removedCount & 1 && level.removedAt(level.removedCount) !== 0) return Status.ImpossibleState;
  if (highestId < world.highestBodyId) {
    const later = bodies.listFrom(highestId + 1);
    for (let index = 0; index < later.count; index++) {
      if (isFromLevel(later.at(index).id, later.at(index))) return Status.ImpossibleState;
    }
  }
  const missing = missingRecords.list();
  for (let index = 0; index < missing.count; index++) {
    const record = missing.at(index).record;
    if (level.removes(record.id)) continue;
    const status = isWithin(record.id, 1, highestId)
      ? admitStatic(record, bodies.find(record.id))
      : Status.ImpossibleState;
    if (status !== Status.Ok) return status;
  }
  return Status.Ok;
}

function checkStatics(highestId: u32): Status {
  let lastId: u32 = 0;
  for (let index = 0; index < staticRecords.count; index++) {
    const record = staticRecords.at(index);
    const body = bodies.find(record.id);
    if (record.id <= lastId || record.id > highestId || isFromLevel(record.id, body)) return Status.ImpossibleState;
    const status = body && body.keepsAll ? Status.Ok : admitStatic(record, body);
    if (status !== Status.Ok) return status;
    lastId = record.id;
  }
  return Status.Ok;
}

function checkMobiles(count: i32, highestId: u32, end: usize): Status {
  let lastId: u32 = 0;
  for (let index = 0; index < count; index++) {
    const record = changetype<BodyState>(saved.end);
    if (!fits(record, end) || record.id <= lastId || record.id > highestId) return Status.ImpossibleState;
    const body = bodies.find(record.id);
    const isTaken = body ? body.foundInRestore === saved.number : findById(staticRecords, record.id) !== null;
    if (isTaken || isFromLevel(record.id, body)) return Status.ImpossibleState;
    if (record.motion === MotionKind.Static && policiesOf(record).parentId === 0) return Status.ImpossibleState;
    const status = admit(record, body);
    if (status !== Status.Ok) return status;
    if (end - pathOf(record) < pathBytes(record)) return Status.ImpossibleState;
    if (record.pointCount > 0 && !isValidPath(pathOf(record), record.pointCount, true)) return Status.ImpossibleState;
    mobileRecords.push(record);
    saved.propCount += <i32>(record.motion === MotionKind.Dynamic);
    lastId = record.id;
    saved.end = pathOf(record) + pathBytes(record);
  }
  return Status.Ok;
}

/** Null if the snapshot has no such body, or if that is a body of the level which the world has too. */
function findRecord(id: u32): BodyState | null {
  let record = findById(mobileRecords, id);
  if (!record) record = findById(staticRecords, id);
  if (record) return record;
  const missing = missingRecords.find(id);
  return missing && isFromLevel(id, null) ? missing.record : null;
}

/** After `checkBodies`. */
export function hasSavedBody(id: u32): bool {
  const body = bodies.find(id);
  return body ? saved.keeps(body) : findRecord(id) !== null;
}

/** Whether a body's ancestors exist, are few enough, and leave it in the right list. A cycle is an endless line of them. */
function hasSoundAncestry(id: u32): bool {
  const isListedAsMobile = findById(mobileRecords, id) !== null;
  let isMobile = false;
  for (let depth = 0; depth <= MAX_NESTING; depth++) {
    const record = findRecord(id);
    const body = bodies.find(id);
    if (record) id = <u32>policiesOf(record).parentId;
    else if (body && saved.keeps(body)) id = <u32>body.policies.parentId;
    else return false;
    isMobile = isMobile || (record !== null && record.motion !== MotionKind.Static);
    if (id === 0) return isMobile === isListedAsMobile;
  }
  return false;
}

/** For a body that goes, or gets another parent or a motion: its descendants that stay as they are must still fit. */
function areDescendantsSound(body: Body): bool {
  if (!body.firstChild) return true;
  const record = findRecord(body.id);
  if (record && record.motion === body.motion && policiesOf(record).parentId === body.policies.parentId) return true;
  const family = listFamily(body);
  for (let index = 1; index < family.count; index++) {
    const member = family.at(index);
    if (member.foundInRestore !== saved.number && saved.keeps(member) && !hasSoundAncestry(member.id)) return false;
  }
  return true;
}

function areChildrenSound(records: List<BodyState>): bool {
  for (let index = 0; index < records.count; index++) {
    const record = records.at(index);
    if (record.hasPolicies && policiesOf(record).parentId !== 0 && !hasSoundAncestry(record.id)) return false;
  }
  return true;
}

/** A body of the level has only static ancestors, which are either loose or in the level. */
function areLevelFamiliesSound(level: LevelName): bool {
  const loose = looseBodies.list();
  for (let index = 0; index < loose.count; index++) if (!areDescendantsSound(loose.at(index))) return false;
  for (let index: u32 = 0; index < level.removedCount; index++) {
    const body = bodies.find(level.removedAt(index));
    if (body && body.filing === Filing.InLevel && !areDescendantsSound(body)) return false;
  }
  return true;
}

/** After `readStatics`, for a snapshot whose checksum holds. Moves `end` past the mobile bodies. */
export function checkBodies(state: WorldState, end: usize): Status {
  const level = saved.level;
  const keptCount = level ? <i64>level.count - <i64>level.removedCount : 0;
  const mobileCount = <i64>state.bodyCount - keptCount - staticRecords.count;
  if (state.bodyCount > MAX_BODIES || !isWithin(mobileCount, 0, <i64>((end - saved.end) / offsetof<BodyState>())))
    return Status.ImpossibleState;
  mobileRecords.count = 0;
  saved.propCount = 0;
  mobileRecords.makeRoom(<i32>mobileCount);
  saved.records.count = 0;
  saved.owners.count = 0;
  const mostRecords = <i32>mobileCount + staticRecords.count + missingRecords.count;
  saved.records.makeRoom(mostRecords);
  saved.owners.makeRoom(mostRecords);
  let status = level ? checkLevel(level, state.highestBodyId) : Status.Ok;
  if (status === Status.Ok) status = checkStatics(state.highestBodyId);
  if (status === Status.Ok) status = checkMobiles(<i32>mobileCount, state.highestBodyId, end);
  if (status !== Status.Ok) return status;
  const isSound = areChildrenSound(saved.records) && areChildrenSound(staticRecords);
  return isSound && (!level || areLevelFamiliesSound(level)) ? Status.Ok : Status.ImpossibleState;
}
