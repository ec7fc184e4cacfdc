import { SurefootError } from '../error.js';
import { CommandKind, CommandLayout, MAX_PIECES } from '../generated/layout.js';
import { sourcesIn, usedKeys } from './records/geometry.js';
import type { CoreMemory } from './records/memory.js';
import { type Geometry, newGeometry, OVERHEAD_BYTES, Shelf, weightOf } from './shelf.js';
import { CommandWriter } from './writer.js';

// Geometry that no body has is swept out of the core, and only its source is kept: by each snapshot that names it,
// and for a while on a shelf. When that happens depends on the calls alone, and never on the garbage collector.

/** A sweep costs a look at every geometry, so one waits for this much new source. */
const SWEEP_BYTES = 262_144;
/** For geometry that the game has built its world with: a full world of triangles that share no vertex, at 84 bytes each. */
const PRELOADED_SHELF_BYTES = 84 * MAX_PIECES;
/** A game may let its level settle for this many steps, and still be building it. */
const BUILDING_STEPS = 600;
/** For geometry that a snapshot has named, since the game may hold a copy of that snapshot's bytes. */
const NAMED_SHELF_BYTES = 16 * 2 ** 20;
/** For the rest, which only a snapshot from another world can name. */
const UNNAMED_SHELF_BYTES = 2 * 2 ** 20;

/** The part of a link that the library needs. */
interface LibraryLink extends CoreMemory {
  readonly steps: number;
  flush(): void;
  submitUnheard(command: Uint8Array): void;
}

export function pruneCommand(): Uint8Array {
  return new CommandWriter(CommandLayout.BYTES).finish(CommandKind.PruneGeometry, 0);
}

/** Keeps the core's geometry near to what its bodies have, and brings back what a snapshot needs. */
export class Library {
  /** Equal at two moments only if bodies had the same geometry at both. */
  version = 0;
  /** How often the core has let go of geometry. */
  sweeps = 0;
  private readonly link: LibraryLink;
  private readonly resident = new Map<number, Geometry>();
  private readonly preloaded = new Shelf(PRELOADED_SHELF_BYTES);
  private readonly named = new Shelf(NAMED_SHELF_BYTES);
  private readonly unnamed = new Shelf(UNNAMED_SHELF_BYTES);
  private readonly shelves = [this.preloaded, this.named, this.unnamed];
  private used: readonly Geometry[] | undefined;
  private lastVersion = 0;
  /** Source that has gone into the core since the last sweep, and that which the sweep left there. */
  private grownBytes = 0;
  private keptBytes = 0;

  constructor(link: LibraryLink) {
    this.link = link;
  }

  /** What a snapshot of this moment names. Whoever holds the list keeps the sources alive. */
  name(): readonly Geometry[] {
    if (this.used) return this.used;
    const used = Array.from(usedKeys(this.link), (key) => this.admit(key));
    for (const geometry of used) geometry.isNamed = true;
    this.used = used;
    return used;
  }

  /** A body has come, gone or been configured, by a command of so many bytes. `isShared` says that others have both shapes. */
  onShape(formerKey: number | undefined, key: number | undefined, bytes: number, isShared: boolean): void {
    if (key === formerKey) return;
    if (!isShared) this.onRestore(undefined);
    if (key === undefined || this.resident.has(key)) return;
    this.admit(key);
    this.grownBytes += bytes + OVERHEAD_BYTES;
  }

  /** Call after `onShape`. All that is added before the first step is part of the level. */
  onAddBody(key: number): void {
    const geometry = this.admit(key);
    geometry.addedAt = this.link.steps;
    geometry.isPreloaded ||= this.link.steps === 0;
  }

  /** Adding a body and removing it at once is how a client gets geometry that the host's world will have later. */
  onRemoveBody(key: number): void {
    const { steps } = this.link;
    const geometry = this.resident.get(key);
    if (geometry?.addedAt === steps && steps <= BUILDING_STEPS) geometry.isPreloaded = true;
  }

  /** A world that is loaded from a file is built with all the geometry in it. */
  onLoad(): void {
    for (const [key] of sourcesIn(this.link)) this.admit(key).isPreloaded = true;
  }

  /** `version` is that of the snapshot, if it is known. */
  onRestore(version: number | undefined): void {
    if (version === this.version) return;
    this.version = version ?? ++this.lastVersion;
    this.used = undefined;
  }

  /** Submits a command that may give a body a shape. */
  submitShape(submit: () => void): void {
    const { grownBytes } = this;
    this.withRoom(submit);
    // Only after new geometry: a resimulation adds what is there already, and must not make it be built again.
    if (this.grownBytes > grownBytes && this.grownBytes > Math.max(SWEEP_BYTES, this.keptBytes / 4)) this.sweep();
  }

  /** Brings back the geometry with these keys for `restore`, from `held` or the shelves, if all of it can be had. */
  revive(keys: ReadonlySet<number>, held: readonly Geometry[], restore: () => void): void {
    const kept = new Map(held.filter(({ source }) => source).map((geometry) => [geometry.key, geometry]));
    const inCore = (): Set<number> => new Set(Array.from(sourcesIn(this.link), ([key]) => key));
    const present = inCore();
    const needed = Array.from(keys, (key) =>
      present.has(key) ? this.admit(key) : (kept.get(key) ?? this.shelfWith(key)?.items.get(key)),
    );
    if (needed.every((geometry) => geometry !== undefined)) {
      this.withRoom(() => {
        const there = inCore();
        for (const geometry of needed) if (!there.has(geometry.key)) this.build(geometry);
      });
    }
    restore();
    // Later than after an addition, since a rollback is about to need again what it has just undone.
    if (this.grownBytes > SWEEP_BYTES + 2 * this.keptBytes) this.sweep();
  }

  /** In the core or on a shelf. */
  find(key: number): Geometry | undefined {
    return this.resident.get(key) ?? this.shelfWith(key)?.items.get(key);
  }

  /** Those that can be had from the core, `held` or the shelves. The views are valid until the next command. */
  sourcesOf(keys: ReadonlySet<number>, held: readonly Geometry[]): Uint8Array[] {
    const sources = new Map(sourcesIn(this.link));
    for (const { key, source } of held) if (source) sources.set(key, source);
    return [...keys].flatMap((key) => sources.get(key) ?? this.find(key)?.source ?? []);
  }

  /** Builds the geometry that another world's snapshot names. The core checks it. */
  receive(key: number, source: Uint8Array): void {
    if (!this.resident.has(key)) this.withRoom(() => this.build(newGeometry(key, new Uint8Array(source))));
    this.admit(key).isNamed = true;
  }

  /** Takes the geometry that no body has out of the core, and returns whether there was any. */
  sweep(): boolean {
    const { link } = this;
    link.flush();
    const used = usedKeys(link);
    let hasUnused = false;
    this.grownBytes = 0;
    this.keptBytes = 0;
    for (const [key, source] of sourcesIn(link)) {
      // What no body here has had came in a file, for the sake of a snapshot.
      const isFromFile = !this.resident.has(key);
      const geometry = this.admit(key);
      geometry.isNamed ||= isFromFile;
      if (used.has(key)) {
        this.keptBytes += source.length + OVERHEAD_BYTES;
        continue;
      }
      geometry.source ??= source.slice();
      this.resident.delete(key);
      this.shelfFor(geometry).put(geometry);
      hasUnused = true;
    }
    if (!hasUnused) return false;
    link.submitUnheard(pruneCommand());
    this.sweeps++;
    return true;
  }

  /** The game has pruned, and wants no source kept. */
  onPrune(): void {
    const used = usedKeys(this.link);
    for (const key of this.resident.keys()) if (!used.has(key)) this.resident.delete(key);
    for (const shelf of this.shelves) shelf.clear();
    this.sweeps++;
  }

  dispose(): void {
    this.resident.clear();
    for (const shelf of this.shelves) shelf.clear();
    this.used = undefined;
  }

  /** Only the geometry that bodies have counts against the world's limit. */
  private withRoom(add: () => void): void {
    try {
      add();
    } catch (error) {
      if (!(error instanceof SurefootError && error.code === 'limit_exceeded' && this.sweep())) throw error;
      add();
    }
  }

  private build(geometry: Geometry): void {
    const writer = new CommandWriter(CommandLayout.BYTES);
    writer.append(geometry.source as Uint8Array);
    this.link.submitUnheard(writer.finish(CommandKind.AddGeometry, 0));
    this.admit(geometry.key, geometry);
    this.grownBytes += weightOf(geometry);
  }

  private shelfFor({ isPreloaded, isNamed }: Geometry): Shelf {
    if (isPreloaded) return this.preloaded;
    return isNamed ? this.named : this.unnamed;
  }

  private shelfWith(key: number): Shelf | undefined {
    return this.shelves.find(({ items }) => items.has(key));
  }

  /** The entry for a geometry that is in the core. */
  private admit(key: number, known?: Geometry): Geometry {
    let geometry = this.resident.get(key);
    if (geometry) return geometry;
    const shelved = this.shelfWith(key)?.take(key);
    geometry = known ?? shelved ?? newGeometry(key);
    geometry.isPreloaded ||= shelved?.isPreloaded === true;
    this.resident.set(key, geometry);
    return geometry;
  }
}
