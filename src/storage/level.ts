import { viewOf } from '../bytes/bytes.js';
import { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { LevelNameLayout, StaticsHeaderLayout } from '../generated/layout.js';
import { compareTrees, falling, IdMap, lookUp } from '../host/id-map.js';
import type { Level } from '../host/levels.js';
import type { Link } from '../host/link.js';
import { bytesOfIds, idOfRecord, type LevelName, readStatics } from '../host/records/statics.js';
import { levelHeldBy } from '../host/saves.js';
import { SnapshotIndex } from './snapshot-index.js';

// Finds the level that a snapshot names, or another that serves for it.

/** Among those that a world keeps, and those that the arrays of these snapshots hold. */
export function findLevel(key: bigint, link: Link | undefined, ...snapshots: Uint8Array[]): Level | undefined {
  const known = [link?.levels.find(key), link?.tracker.saves.firstLevel, ...snapshots.map(levelHeldBy)];
  return known.find((level) => level?.key === key);
}

/** The same state with every static body in it, given the level that it names. */
export function withLevelInside(snapshot: Uint8Array, level: Level): Uint8Array {
  const statics = readStatics(snapshot);
  const all = new IdMap(level.records);
  for (const id of statics.level?.removed ?? []) all.set(id, undefined);
  for (const record of statics.records) all.set(idOfRecord(record), record);
  const writer = new ByteWriter().append(snapshot, 0, statics.start);
  writer.extend(StaticsHeaderLayout.BYTES);
  let count = 0;
  compareTrees(all.share(), undefined, (_, record) => {
    writer.append(record as Uint8Array);
    count++;
  });
  writer.view.setUint32(statics.start + StaticsHeaderLayout.count, count, true);
  return writer.append(snapshot, statics.end).bytes;
}

type Records = Map<number, Uint8Array>;
/** Gives a static body's record as an earlier release wrote it. */
type ToPast = (record: Uint8Array) => Uint8Array;

/** Of a level's records, but for the surplus. */
function keptDigestOf(link: Link, level: Level, surplus: Records, toPast?: ToPast): bigint {
  const digest = toPast
    ? link.sumOfDigests([...falling(level.records)].flatMap(([id, record]) => (surplus.has(id) ? [] : toPast(record))))
    : level.key - link.sumOfDigests([...surplus.values()]);
  return BigInt.asUintN(64, digest);
}

/** The same state, as what differs from `level`, of which it keeps the same records as of its own. */
function renamed(link: Link, snapshot: Uint8Array, level: Level, surplus: Records): Uint8Array {
  const removed = [...surplus.keys()].sort((a, b) => a - b);
  const { start, recordsStart } = readStatics(snapshot);
  const name = start + StaticsHeaderLayout.BYTES;
  const writer = new ByteWriter().append(snapshot, 0, name + LevelNameLayout.BYTES);
  for (const id of removed) writer.addWord(id);
  writer.extend(bytesOfIds(removed.length) - 4 * removed.length);
  const view = viewOf(writer.bytes.subarray(name));
  view.setBigUint64(LevelNameLayout.key, level.key, true);
  view.setBigUint64(LevelNameLayout.keptDigest, keptDigestOf(link, level, surplus), true);
  view.setUint32(LevelNameLayout.count, level.count, true);
  view.setUint32(LevelNameLayout.removedCount, removed.length, true);
  view.setBigUint64(LevelNameLayout.checksum, link.digest(writer.bytes.subarray(name + LevelNameLayout.key)), true);
  return writer.append(snapshot, recordsStart).bytes;
}

/** What to remove from `level`, if it is to have all that a snapshot takes from its own. What else it has is taken to be newer. */
function findSurplus(level: Level, name: LevelName, ownIds: Iterable<number>): Records | undefined {
  const surplus = new Map<number, Uint8Array>();
  for (const id of [...name.removed, ...ownIds]) {
    const record = lookUp(level.records, id);
    if (record) surplus.set(id, record);
  }
  const wanted = level.count - (name.count - name.removed.length);
  for (const [id, record] of falling(level.records)) {
    if (surplus.size >= wanted) break;
    surplus.set(id, record);
  }
  return surplus.size === wanted ? surplus : undefined;
}

function describeOtherLevel(count: number, ownCount: number): string {
  const own = count === ownCount ? 'as many, but not the same ones' : ownCount;
  return `its level has ${count} static bodies, and this world's has ${own}`;
}

/**
 * For a snapshot that has passed its checksum, and names a level that the core does not have. Returns a level, and the
 * same state in a snapshot that names it.
 */
export function matchLevel(link: Link, snapshot: Uint8Array, toPast?: ToPast): [Level, Uint8Array] {
  const { levels } = link;
  const name = readStatics(snapshot).level as LevelName;
  // A world that has only been built has frozen none yet.
  levels.update();
  const known = findLevel(name.key, link, snapshot);
  if (known?.count === name.count) return [known, snapshot];
  // A world that was loaded, or that has rolled back, may have frozen the same bodies at another moment.
  const { bodies } = new SnapshotIndex(snapshot);
  const standing = levels.standing();
  for (const level of new Set([levels.present, standing, levels.built])) {
    const surplus = level.count > 0 && findSurplus(level, name, bodies.keys());
    if (surplus && keptDigestOf(link, level, surplus, toPast) === name.keptDigest)
      return [level, renamed(link, snapshot, level, surplus)];
  }
  const cause = `The snapshot's static bodies are not ones that this world has, or has kept: ${describeOtherLevel(name.count, standing.count)}`;
  const cure =
    'Keep the array that save() gave, since a copy of it holds no level; or add the same static bodies first; or use serialize() and load_world()';
  throw new SurefootError('missing_level', `${cause}. ${cure}.`);
}
