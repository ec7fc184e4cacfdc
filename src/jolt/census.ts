import type { Body } from '../api/body.js';
import { slotOf } from './physics.js';
import type { MirrorSettings } from './types.js';

/** What decides whether and how a Jolt body is mirrored. */
export interface Traits {
  readonly isAdded: boolean;
  readonly isStatic: boolean;
  readonly isDynamic: boolean;
  readonly isSensor: boolean;
  readonly layer: number;
  readonly shapeAddress: number;
}

export interface Mirror {
  readonly body: Body;
  readonly policies: MirrorSettings;
  readonly fingerprint: string;
  readonly isEmpty: boolean;
  /** The addresses of the shapes in it that can be edited in place. */
  readonly editableShapes: readonly number[];
  /** The world's tick when its shape or kind was last set. */
  readonly configuredAt: number;
}

/** A Jolt body as it was last seen. Entries are replaced, never changed, so snapshots share them. */
export interface Entry extends Traits {
  readonly joltId: number;
  readonly isProxy: boolean;
  readonly mirror: Mirror | undefined;
}

export type Entries = readonly (Entry | undefined)[];

/** A count of zero is left out. */
export function addToCount(counts: Map<number, number>, key: number, step: 1 | -1): void {
  const count = (counts.get(key) ?? 0) + step;
  if (count > 0) counts.set(key, count);
  else counts.delete(key);
}

/** Every body of a Jolt world, mirrored or not, by its slot in Jolt's table. */
export class Census {
  /** Changes whenever an entry does. */
  version = 0;
  count = 0;
  /** The game's own that are added. */
  readonly sensorIds: Set<number> = new Set();
  /** Of those that are mirrored. */
  dynamicCount = 0;
  /** How many kinematic bodies are mirrored in each object layer that has any. */
  readonly platformLayers: Map<number, number> = new Map();
  /** The mirrored bodies that have a shape which can be edited in place. */
  readonly editable: Set<Entry> = new Set();
  private readonly slots: (Entry | undefined)[] = [];
  private readonly byMirror = new Map<number, Entry>();
  private span = { version: 0, slots: 0 };

  get entries(): Entries {
    return this.slots;
  }

  /** The slots up to the last of the game's bodies. Proxies may lie far above them. */
  get gameSlots(): number {
    if (this.span.version !== this.version)
      this.span = { version: this.version, slots: this.slots.findLastIndex((entry) => entry && !entry.isProxy) + 1 };
    return this.span.slots;
  }

  get(joltId: number): Entry | undefined {
    const entry = this.slots[slotOf(joltId)];
    return entry?.joltId === joltId ? entry : undefined;
  }

  withMirror(bodyId: number): Entry | undefined {
    return this.byMirror.get(bodyId);
  }

  put(slot: number, entry: Entry | undefined): void {
    while (this.slots.length <= slot) this.slots.push(undefined);
    const former = this.slots[slot];
    this.slots[slot] = entry;
    this.version++;
    if (former) this.tally(former, -1);
    if (entry) this.tally(entry, 1);
  }

  /** Returns the entries that this brings back. */
  restore(saved: Entries): Entry[] {
    const restored: Entry[] = [];
    for (let slot = 0; slot < Math.max(saved.length, this.slots.length); slot++) {
      const entry = saved[slot];
      if (entry === this.slots[slot]) continue;
      this.put(slot, entry);
      if (entry) restored.push(entry);
    }
    while (this.slots.length < saved.length) this.slots.push(undefined);
    this.slots.length = saved.length;
    return restored;
  }

  private tally(entry: Entry, step: 1 | -1): void {
    this.count += step;
    if (step < 0) this.sensorIds.delete(entry.joltId);
    else if (entry.isSensor && entry.isAdded && !entry.isProxy) this.sensorIds.add(entry.joltId);
    if (!entry.mirror) return;
    if (entry.isDynamic) this.dynamicCount += step;
    else if (!entry.isStatic) addToCount(this.platformLayers, entry.layer, step);
    if (step < 0) this.editable.delete(entry);
    else if (entry.mirror.editableShapes.length > 0) this.editable.add(entry);
    const { id } = entry.mirror.body;
    if (step > 0) this.byMirror.set(id, entry);
    else if (this.byMirror.get(id) === entry) this.byMirror.delete(id);
  }
}
