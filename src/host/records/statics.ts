import { readWord, viewOf } from '../../bytes/bytes.js';
import { SurefootError } from '../../error.js';
import {
  BodyStateLayout,
  LevelNameLayout,
  PolicyStateLayout,
  SnapshotHeaderLayout,
  StaticsHeaderLayout,
  WorldStateLayout,
} from '../../generated/layout.js';

/** How a snapshot names its level. */
export interface LevelName {
  readonly key: bigint;
  readonly count: number;
  /** The ids of the level's records that the snapshot does not take, and the digest of the others. */
  readonly removed: readonly number[];
  readonly keptDigest: bigint;
}

/** The part of a snapshot that has its static bodies. */
interface StaticsPart {
  readonly level: LevelName | undefined;
  /** Views of the snapshot. */
  readonly records: readonly Uint8Array[];
  /** Where it lies in the snapshot, and where the first record does. */
  readonly start: number;
  readonly recordsStart: number;
  readonly end: number;
}

interface Layouts {
  readonly WorldState: { readonly BYTES: number };
  readonly BodyState: { readonly BYTES: number; readonly hasPolicies: number };
  readonly PolicyState: { readonly BYTES: number };
}

const LAYOUTS: Layouts = { WorldState: WorldStateLayout, BodyState: BodyStateLayout, PolicyState: PolicyStateLayout };
const START = SnapshotHeaderLayout.BYTES + WorldStateLayout.BYTES;

export function idOfRecord(record: Uint8Array): number {
  return readWord(record, BodyStateLayout.id) >>> 0;
}

export function namesLevel(snapshot: Uint8Array): boolean {
  return snapshot[START + StaticsHeaderLayout.namesLevel] === 1;
}

/** Ids take whole 8-byte words. */
export function bytesOfIds(count: number): number {
  return 8 * Math.ceil(count / 2);
}

/** The snapshot may be a stranger's: only its length is checked. `layouts` are those of its release. */
export function readStatics(snapshot: Uint8Array, layouts: Layouts = LAYOUTS): StaticsPart {
  const view = viewOf(snapshot);
  let at: number = SnapshotHeaderLayout.BYTES + layouts.WorldState.BYTES;
  const pass = (bytes: number): number => {
    at += bytes;
    if (at > snapshot.length)
      throw new SurefootError('damaged_data', `The snapshot is damaged: it is cut short at ${snapshot.length} bytes.`);
    return at - bytes;
  };
  const start = pass(StaticsHeaderLayout.BYTES);
  let level: LevelName | undefined;
  if (view.getUint32(start + StaticsHeaderLayout.namesLevel, true) !== 0) {
    const name = pass(LevelNameLayout.BYTES);
    const length = view.getUint32(name + LevelNameLayout.removedCount, true);
    const ids = pass(bytesOfIds(length));
    level = {
      key: view.getBigUint64(name + LevelNameLayout.key, true),
      count: view.getUint32(name + LevelNameLayout.count, true),
      removed: Array.from({ length }, (_, index) => view.getUint32(ids + 4 * index, true)),
      keptDigest: view.getBigUint64(name + LevelNameLayout.keptDigest, true),
    };
  }
  const recordsStart = at;
  const records: Uint8Array[] = [];
  for (let left = view.getUint32(start + StaticsHeaderLayout.count, true); left > 0; left--) {
    const record = pass(layouts.BodyState.BYTES);
    if (snapshot[record + layouts.BodyState.hasPolicies]) pass(layouts.PolicyState.BYTES);
    records.push(snapshot.subarray(record, at));
  }
  return { level, records, start, recordsStart, end: at };
}
