import { SnapshotHeaderLayout } from '../generated/layout.js';
import type { Level } from './levels.js';
import type { Roster } from './registry.js';
import type { Geometry } from './shelf.js';

// A snapshot's bytes say neither which object had each id, nor what its geometry and its level are made of. A note
// on its buffer says that. No note leads to a world, so a snapshot keeps no core alive.

/** A copy of a snapshot's bytes is known by its hash if it is among this many of the latest. A power of two. */
const RECENT_SAVES = 4096;
const RECENT_ROSTER_BYTES = 8 * 2 ** 20;
/** A buffer that holds many snapshots is searched for overwritten ones when their number has doubled, from this on. */
const FIRST_SEARCH = 64;

const HASH = SnapshotHeaderLayout.checksum;

/** What a world held at some moment, beyond its snapshot. */
export interface Contents {
  readonly roster: Roster;
  /** The library's. */
  readonly version: number;
}

/** Contents, with the geometry and the level that they keep alive. */
export interface Holding {
  /** Stands for the world that saved them. */
  readonly author: symbol;
  readonly contents: Contents;
  readonly geometry: readonly Geometry[];
  readonly level: Level;
}

class Note {
  /** The two words of the snapshot's hash. */
  low = 0;
  high = 0;
  holding: Holding | undefined;
  /** Those on snapshots further into the same buffer, by offset. */
  further: Map<number, Note> | undefined;
  nextSearch = FIRST_SEARCH;

  /** The note for a place further into this note's buffer. */
  at(buffer: ArrayBufferLike, offset: number): Note {
    this.further ??= new Map();
    if (this.further.size >= this.nextSearch) {
      const whole = new DataView(buffer);
      for (const [start, note] of this.further)
        if (note.low !== whole.getInt32(start + HASH, true)) this.further.delete(start);
      this.nextSearch = Math.max(FIRST_SEARCH, 2 * this.further.size);
    }
    const note = this.further.get(offset) ?? new Note();
    this.further.set(offset, note);
    return note;
  }
}

class Carrier {
  constructor(object: object) {
    // biome-ignore lint/correctness/noConstructorReturn: this is what puts a subclass's fields on the object.
    return object;
  }
}

/** A private field is as unseen and as weak as an entry in a `WeakMap`, which would slow a small save by a third. */
class Noted extends Carrier {
  readonly #note: Note;

  private constructor(object: object, note: Note) {
    super(object);
    this.#note = note;
  }

  static find(object: object): Note | undefined {
    return #note in object ? object.#note : undefined;
  }

  static attach(object: object, note: Note): Note {
    return new Noted(object, note).#note;
  }
}

/** An array at the start of its buffer gets the buffer's note too, since asking for `buffer` is slow. */
function openNote(snapshot: Uint8Array): Note {
  const { buffer, byteOffset } = snapshot;
  const note = Noted.find(buffer) ?? Noted.attach(buffer, new Note());
  return byteOffset === 0 ? Noted.attach(snapshot, note) : note.at(buffer, byteOffset);
}

function findNote({ buffer, byteOffset }: Uint8Array): Note | undefined {
  const note = Noted.find(buffer);
  return byteOffset === 0 ? note : note?.further?.get(byteOffset);
}

/** The level that is held for a snapshot, whichever world saved it. It may not be the one that the snapshot names. */
export function levelHeldBy(snapshot: Uint8Array): Level | undefined {
  return (Noted.find(snapshot) ?? findNote(snapshot))?.holding?.level;
}

/** What one world knows of its snapshots. Each is given with the two words of its hash. */
export class Saves {
  readonly author: symbol = Symbol();
  /** The way back to the start of a level is kept for good, even for a copy. */
  private first: { low: number; high: number; holding: Holding } | undefined;
  /** A ring of the latest hashes, of which `count` have been added in all. */
  private hashes = new Int32Array(2);
  private count = 0;
  /** Their contents, oldest first, each with the `count` from which on it holds. */
  private readonly runs: { from: number; contents: Contents }[] = [];
  private latest: Contents | undefined;
  private rosterBytes = 0;

  /** `snapshot` is the array that the game gets. Its note lasts until its buffer is collected, or saved into again. */
  keep(snapshot: Uint8Array, low: number, high: number, holding: Holding): void {
    const note = Noted.find(snapshot) ?? openNote(snapshot);
    note.low = low;
    note.high = high;
    note.holding = holding;
    this.first ??= { low, high, holding };
    this.remember(low, high, holding.contents);
  }

  /** For any bytes with this hash, for a while. */
  remember(low: number, high: number, contents: Contents): void {
    if (contents !== this.latest) this.startRun(contents);
    const at = 2 * (this.count++ & (RECENT_SAVES - 1));
    if (at === this.hashes.length) this.grow();
    this.hashes[at] = low;
    this.hashes[at + 1] = high;
  }

  contentsOf(snapshot: Uint8Array, low: number, high: number): Contents | undefined {
    const own = this.noteOn(snapshot);
    return own?.low === low && own.high === high ? own.holding?.contents : this.contentsOfCopy(low, high);
  }

  get firstLevel(): Level | undefined {
    return this.first?.holding.level;
  }

  /** Geometry that is held for a snapshot. It may be more or less than the snapshot names. */
  geometryFor(snapshot: Uint8Array): Geometry[] {
    return [this.first, this.noteOn(snapshot)].flatMap((note) => note?.holding?.geometry ?? []);
  }

  private noteOn(snapshot: Uint8Array): Note | undefined {
    const note = Noted.find(snapshot) ?? findNote(snapshot);
    return note?.holding?.author === this.author ? note : undefined;
  }

  private contentsOfCopy(low: number, high: number): Contents | undefined {
    const { hashes, runs, first } = this;
    const oldest = Math.max(this.count - RECENT_SAVES, runs[0]?.from ?? 0);
    for (let index = this.count - 1, run = runs.length - 1; index >= oldest; index--) {
      if (index < runs[run].from) run--;
      const at = 2 * (index & (RECENT_SAVES - 1));
      if (hashes[at] === low && hashes[at + 1] === high) return runs[run].contents;
    }
    return first?.low === low && first.high === high ? first.holding.contents : undefined;
  }

  private startRun(contents: Contents): void {
    const { runs } = this;
    this.latest = contents;
    runs.push({ from: this.count, contents });
    this.rosterBytes += contents.roster.bytes;
    while (runs.length > 1 && (this.rosterBytes > RECENT_ROSTER_BYTES || runs[1].from < this.count - RECENT_SAVES))
      this.rosterBytes -= runs.shift()?.contents.roster.bytes ?? 0;
  }

  private grow(): void {
    const grown = new Int32Array(2 * this.hashes.length);
    grown.set(this.hashes);
    this.hashes = grown;
  }
}
