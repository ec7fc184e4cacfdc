import { areBytesEqual, viewOf } from '../bytes/bytes.js';
import { ByteWriter } from '../bytes/writer.js';
import {
  BodyStateLayout,
  CharacterFlag,
  CharacterStateLayout,
  EXTRAS_BYTES,
  SnapshotHeaderLayout as Header,
  MAX_NESTING,
  MotionKind,
  PathPointLayout,
  PolicyStateLayout,
  RareStateLayout,
  RULES_VERSION,
  SNAPSHOT_FORMAT,
  SNAPSHOT_MAGIC,
  StaticsHeaderLayout,
  WorldStateLayout,
} from '../generated/layout.js';
import type { Link } from '../host/link.js';
import { type PastRules, pastRules, type SavedRecord } from '../host/past-rules.js';
import { namesLevel, readStatics } from '../host/records/statics.js';
import { checkHeader, cutShort, damaged } from './container.js';
import { defaultCharacterState, defaultPolicies, defaultRareState } from './defaults.js';

// The one way from an earlier release's snapshot to today's. Each record starts as a blank of today's, and takes every
// field that it had, by name. So a new setting gets its default, and any other new field is zero.

/** The formats before it have all bodies in one list, no sections, and a checksum that is one digest. */
const FIRST_FORMAT_WITH_LEVELS = 2;

let blanks: Record<SavedRecord, Uint8Array> | undefined;

function makeBlanks(): Record<SavedRecord, Uint8Array> {
  return {
    WorldState: new Uint8Array(WorldStateLayout.BYTES),
    BodyState: new Uint8Array(BodyStateLayout.BYTES),
    PolicyState: defaultPolicies(),
    PathPoint: new Uint8Array(PathPointLayout.BYTES),
    CharacterState: defaultCharacterState(),
    Extras: new Uint8Array(EXTRAS_BYTES),
    RareState: defaultRareState(),
  };
}

/** How to read a snapshot, and what to take from it. */
interface Source extends Pick<PastRules, 'format' | 'copies' | 'hasExtras' | 'hasRareState'> {
  layouts: Pick<PastRules['layouts'], SavedRecord>;
  /** Whether to leave out a `PolicyState` or `RareState` that comes out as the default, as a core does. */
  dropsDefaults?: boolean;
  /** Whether to leave out the sections that follow the characters. */
  dropsSections?: boolean;
}

/** Sorts the records of the bodies, which end what has been written, and returns how many are static. */
function putStaticsFirst(out: ByteWriter, starts: readonly number[]): number {
  const { view } = out;
  const word = (at: number): number => view.getUint32(at, true);
  const startById = new Map(starts.map((start) => [word(start + BodyStateLayout.id), start]));
  const isMobile = (start: number | undefined, depth: number): boolean => {
    if (start === undefined || depth > MAX_NESTING) return false;
    if (word(start + BodyStateLayout.motion) !== MotionKind.Static) return true;
    if (!view.getUint8(start + BodyStateLayout.hasPolicies)) return false;
    return isMobile(startById.get(word(start + BodyStateLayout.BYTES + PolicyStateLayout.parentId)), depth + 1);
  };
  const [unsorted, statics, mobiles] = [out.bytes.slice(), [] as Uint8Array[], [] as Uint8Array[]];
  for (const [index, start] of starts.entries())
    (isMobile(start, 0) ? mobiles : statics).push(unsorted.subarray(start, starts[index + 1]));
  out.length = starts[0] ?? out.length;
  for (const record of [...statics, ...mobiles]) out.append(record);
  return statics.length;
}

function copyRecords(snapshot: Uint8Array, source: Source): Uint8Array {
  const { format, copies, layouts, hasExtras, hasRareState, dropsDefaults, dropsSections } = source;
  blanks ??= makeBlanks();
  const [out, view, blankOf] = [new ByteWriter(), viewOf(snapshot), blanks];
  out.extend(Header.BYTES);
  out.view.setUint32(Header.magic, SNAPSHOT_MAGIC, true);
  out.view.setUint16(Header.format, SNAPSHOT_FORMAT, true);
  out.view.setUint16(Header.rules, RULES_VERSION, true);
  let next: number = Header.BYTES;

  /** Returns where the record was. */
  const take = (record: SavedRecord): number => {
    const [at, start] = [next, out.length];
    next += layouts[record].BYTES;
    if (next > snapshot.length) throw cutShort(snapshot, 'snapshot');
    out.append(blankOf[record]);
    for (const [from, to, bytes] of copies[record])
      out.array.set(snapshot.subarray(at + from, at + from + bytes), start + to);
    return at;
  };
  const word = (at: number): number => view.getUint32(at, true);

  const world = take('WorldState');
  const statics = format >= FIRST_FORMAT_WITH_LEVELS ? readStatics(snapshot, layouts) : undefined;
  const header = out.length;
  if (statics) out.append(snapshot, statics.start, statics.recordsStart);
  else out.extend(StaticsHeaderLayout.BYTES);
  next = statics?.recordsStart ?? next;
  const inLevel = statics?.level ? statics.level.count - statics.level.removed.length : 0;
  const starts: number[] = [];
  for (let left = word(world + layouts.WorldState.bodyCount) - inLevel; left > 0; left--) {
    starts.push(out.length);
    const body = take('BodyState');
    const end = out.length;
    if (snapshot[body + layouts.BodyState.hasPolicies]) take('PolicyState');
    if (dropsDefaults && areBytesEqual(out.bytes.subarray(end), blankOf.PolicyState)) {
      out.length = end;
      out.array[end - BodyStateLayout.BYTES + BodyStateLayout.hasPolicies] = 0;
    }
    for (let points = word(body + layouts.BodyState.pointCount); points > 0; points--) take('PathPoint');
  }
  if (!statics) out.view.setUint32(header + StaticsHeaderLayout.count, putStaticsFirst(out, starts), true);
  for (let left = word(world + layouts.WorldState.characterCount); left > 0; left--) {
    const start = out.length;
    const flags = word(take('CharacterState') + layouts.CharacterState.flags);
    if (flags & hasExtras) take('Extras');
    const end = out.length;
    if (flags & hasRareState) take('RareState');
    if (dropsDefaults && areBytesEqual(out.bytes.subarray(end), blankOf.RareState)) {
      out.length = end;
      out.view.setUint32(start + CharacterStateLayout.flags, flags & ~hasRareState, true);
    }
  }
  // The build checks that their records are as they were.
  if (statics && !dropsSections) out.append(snapshot, next, snapshot.length);
  if (!statics && next !== snapshot.length)
    throw damaged('snapshot', `it should end after ${next} bytes, but has ${snapshot.length}`);
  return out.bytes;
}

/** A snapshot of any release in today's format, to be read. If it had to be converted, its checksum is zero. */
export function inPresentFormat(snapshot: Uint8Array): Uint8Array {
  const past = pastRules[checkHeader(snapshot, 'snapshot')];
  return past ? copyRecords(snapshot, past) : snapshot;
}

/** For comparing with a snapshot of these rules. In one of today's, each field that they lacked is made blank. */
export function withFieldsOfRules(snapshot: Uint8Array, rules: number): Uint8Array {
  const past = pastRules[rules];
  if (!past || checkHeader(snapshot, 'snapshot') !== RULES_VERSION) return snapshot;
  const copies = { ...past.copies };
  for (const record of Object.keys(copies) as SavedRecord[])
    copies[record] = copies[record].map(([, to, bytes]) => [to, to, bytes]);
  const layouts = {
    WorldState: WorldStateLayout,
    BodyState: BodyStateLayout,
    PolicyState: PolicyStateLayout,
    PathPoint: PathPointLayout,
    CharacterState: CharacterStateLayout,
    Extras: { BYTES: EXTRAS_BYTES },
    RareState: RareStateLayout,
  };
  return copyRecords(snapshot, {
    format: SNAPSHOT_FORMAT,
    copies,
    layouts,
    hasExtras: CharacterFlag.HasExtras,
    hasRareState: CharacterFlag.HasRareState,
    dropsDefaults: true,
    dropsSections: past.format < FIRST_FORMAT_WITH_LEVELS,
  });
}

/** As the core finds it, for a snapshot with today's layouts or with these. */
function findChecksum(snapshot: Uint8Array, link: Link, layouts?: PastRules['layouts']): bigint {
  const { level, records, start, end } = readStatics(snapshot, layouts);
  const parts = [snapshot.subarray(Header.BYTES, start), ...records, snapshot.subarray(end)];
  return BigInt.asUintN(64, link.sumOfDigests(parts) + (level?.keptDigest ?? 0n));
}

/** The reverse of the migration, for a static body. A level is named by a digest of such records. */
function toPastRecord(record: Uint8Array, { copies, layouts }: PastRules): Uint8Array {
  const out = new ByteWriter();
  let at = 0;
  for (const name of ['BodyState', 'PolicyState'] as const) {
    if (at === record.length) break;
    const start = out.extend(layouts[name].BYTES);
    for (const [from, to, bytes] of copies[name])
      out.array.set(record.subarray(at + to, at + to + bytes), start + from);
    at += BodyStateLayout.BYTES;
  }
  return out.bytes;
}

/** Gives a snapshot that names a level by its past records the name that the level has today. */
type Renamer = (snapshot: Uint8Array, toPast: (record: Uint8Array) => Uint8Array) => Uint8Array;

/** A snapshot of any release as today's core restores it. The checksum is tested before it is replaced. */
export function migrate(snapshot: Uint8Array, link: Link, rename?: Renamer): Uint8Array {
  const past = pastRules[checkHeader(snapshot, 'snapshot')];
  if (!past) return snapshot;
  let migrated = copyRecords(snapshot, past);
  const checksum =
    past.format >= FIRST_FORMAT_WITH_LEVELS
      ? findChecksum(snapshot, link, past.layouts)
      : link.digest(snapshot.subarray(Header.BYTES));
  if (checksum !== viewOf(snapshot).getBigUint64(Header.checksum, true))
    throw damaged('snapshot', 'its checksum is wrong');
  if (rename && namesLevel(migrated)) migrated = rename(migrated, (record) => toPastRecord(record, past));
  viewOf(migrated).setBigUint64(Header.checksum, findChecksum(migrated, link), true);
  return migrated;
}
