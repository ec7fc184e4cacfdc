import { areBytesEqual, NO_BYTES, viewOf } from '../bytes/bytes.js';
import { ByteWriter } from '../bytes/writer.js';
import { Scope, StaticsLayout } from '../generated/layout.js';
import { compareTrees, IdMap, type IdTree } from './id-map.js';
import type { CoreExports } from './instance.js';
import type { CoreMemory } from './records/memory.js';
import { bytesOfIds, idOfRecord, readStatics } from './records/statics.js';

// A level is the static bodies as they were at some moment. A snapshot names one, and holds only what differs from it.
// Levels share the records that they have in common, and each lives for as long as a snapshot or a world holds it.

/** A snapshot holds at most this many static bodies, or changes to its level. Past that, a new level is frozen. */
const MAX_LOOSE_BODIES = 256;
/** A world that is built with more freezes them at once, so that a few additions do not make a level that its twins lack. */
const MAX_BUILT_LOOSE_BODIES = MAX_LOOSE_BODIES / 2;
/** A game that moves the same many bodies on every step gains nothing by a new level, and gets one only this often. */
const RESTLESS_STEPS = 60;
/** For levels that the world has left, since the game may hold a copy of a snapshot that names one. */
const SHELF_BYTES = 16 * 2 ** 20;
/** What keeping a record, or a level, costs besides its bytes. */
const OVERHEAD_BYTES = 256;

export interface Level {
  /** The sum of its records' digests. */
  readonly key: bigint;
  readonly count: number;
  readonly records: IdTree<Uint8Array>;
}

export const NO_LEVEL: Level = { key: 0n, count: 0, records: undefined };

/** What turns one level into another, in order of id. A changed record is in both lists. */
interface LevelChanges {
  leaving: Uint8Array[];
  coming: Uint8Array[];
}

export function changesBetween(from: Level, to: Level): LevelChanges {
  const changes: LevelChanges = { leaving: [], coming: [] };
  compareTrees(from.records, to.records, (_, former, next) => {
    if (former && next && areBytesEqual(former, next)) return;
    if (former) changes.leaving.push(former);
    if (next) changes.coming.push(next);
  });
  return changes;
}

/** The part of a link that levels need. */
interface LevelLink extends CoreMemory {
  readonly steps: number;
  readonly bytes: Uint8Array;
  saveScope(scope: number): Uint8Array;
  /** Puts bytes at the start of the core's inbox, and calls `use`. */
  lend(bytes: Uint8Array, use: (core: CoreExports) => void): void;
}

/** The level that a world's core has, and those that the world keeps for snapshots. */
export class Levels {
  present: Level = NO_LEVEL;
  /** The level that the game has built its world with: the last before the first step, or else the first of all. */
  built: Level = NO_LEVEL;
  private readonly link: LevelLink;
  /** The address of the core's `Statics`. */
  private readonly statics: number;
  /** Oldest first, each with what it holds that the level after it does not. */
  private readonly shelf = new Map<bigint, { level: Level; bytes: number }>();
  private shelfBytes = 0;
  /** The step count at the last freeze, and the changes that it took in if they were all of one step. */
  private frozenAt = -Infinity;
  private changesPerStep = 0;

  constructor(link: LevelLink) {
    this.link = link;
    this.statics = link.core.staticsAddress() >>> 0;
  }

  /** What a snapshot of this moment holds. With few static bodies it names no level, and so restores anywhere. */
  get scope(): number {
    return this.link.field(this.statics, StaticsLayout.count) > MAX_LOOSE_BODIES ? Scope.Changes : Scope.Whole;
  }

  /** Freezes a level if one is due. No command may be queued. */
  update(): void {
    const changes = this.link.field(this.statics, StaticsLayout.changeCount);
    if (changes <= MAX_LOOSE_BODIES) return;
    const age = this.link.steps - this.frozenAt;
    if (age < RESTLESS_STEPS && changes <= 2 * this.changesPerStep) return;
    this.freeze();
    this.changesPerStep = age === 1 ? changes : 0;
  }

  /** As `update`, after a step that `steps` does not count yet. */
  onStep(): void {
    const isFirst = this.link.steps === 0 && this.present === NO_LEVEL;
    if (isFirst && this.link.field(this.statics, StaticsLayout.count) > MAX_BUILT_LOOSE_BODIES) this.freeze();
    else this.update();
  }

  /** For a moment at which two worlds must agree on their level, though they may have frozen it at others. */
  finishBuilding(): Level {
    if (this.scope === Scope.Whole) return NO_LEVEL;
    this.freeze();
    this.built = this.present;
    return this.built;
  }

  /** The static bodies as they are now. No command may be queued. */
  standing(): Level {
    const { link, statics } = this;
    if (link.field(statics, StaticsLayout.changeCount) === 0) return this.present;
    const { level, records } = readStatics(link.saveScope(Scope.Changes));
    const map = new IdMap(this.present.records);
    for (const id of level?.removed ?? []) map.set(id, undefined);
    for (const record of records) map.set(idOfRecord(record), record.slice());
    const key = viewOf(link.bytes).getBigUint64(statics + StaticsLayout.digest, true);
    return { key, count: link.field(statics, StaticsLayout.count), records: map.share() };
  }

  find(key: bigint): Level | undefined {
    return [this.present, this.built, this.shelf.get(key)?.level].find((level) => level?.key === key);
  }

  /** Gives the core another level for `restore`, and takes it back if that throws. No body changes by it. */
  tryOut(level: Level, restore: () => void): void {
    const former = this.present;
    this.switchTo(level);
    try {
      restore();
    } catch (error) {
      this.switchTo(former);
      throw error;
    }
  }

  /** Whether less than half of another level differs from the present one. */
  sharesMostWith(level: Level): boolean {
    return 2 * changesBetween(this.present, level).coming.length < level.count;
  }

  /** A snapshot of this moment that names a given level, for a reader who has no other. */
  saveAgainst(level: Level): Uint8Array {
    const { leaving, coming } = changesBetween(this.present, level);
    this.giveCore({ leaving, coming });
    const snapshot = this.link.saveScope(Scope.Changes).slice();
    this.giveCore({ leaving: coming, coming: leaving });
    return snapshot;
  }

  /** Keeps a level for a while. The newest stays, however large it is. `other` is one that is kept for longer. */
  shelve(level: Level, other: Level): void {
    let bytes = OVERHEAD_BYTES;
    compareTrees(level.records, other.records, (_, record) => {
      bytes += (record?.length ?? 0) + OVERHEAD_BYTES;
    });
    this.unshelve(level.key);
    this.shelf.set(level.key, { level, bytes });
    this.shelfBytes += bytes;
    for (const oldest of this.shelf.keys()) {
      if (this.shelfBytes <= SHELF_BYTES || oldest === level.key) break;
      this.unshelve(oldest);
    }
  }

  dispose(): void {
    this.present = NO_LEVEL;
    this.built = NO_LEVEL;
    this.shelf.clear();
  }

  private freeze(): void {
    const level = this.standing();
    this.link.lend(NO_BYTES, (core) => core.freezeLevel());
    this.frozenAt = this.link.steps;
    if (this.link.steps === 0 || this.built === NO_LEVEL) this.built = level;
    this.moveOn(level);
  }

  private switchTo(level: Level): void {
    if (level === this.present) return;
    this.giveCore(changesBetween(this.present, level));
    this.moveOn(level);
  }

  private giveCore({ leaving, coming }: LevelChanges): void {
    const writer = new ByteWriter();
    for (const record of leaving) writer.addWord(idOfRecord(record));
    writer.extend(bytesOfIds(leaving.length) - writer.length);
    for (const record of coming) writer.append(record);
    this.link.lend(writer.bytes, (core) => core.switchLevel(leaving.length, writer.length));
  }

  private moveOn(level: Level): void {
    this.unshelve(level.key);
    if (this.present.count > 0 && this.present !== level) this.shelve(this.present, level);
    this.present = level;
  }

  private unshelve(key: bigint): void {
    this.shelfBytes -= this.shelf.get(key)?.bytes ?? 0;
    this.shelf.delete(key);
  }
}
