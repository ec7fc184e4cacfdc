import { viewOf } from '../bytes/bytes.js';
import { fingerprint } from '../bytes/checksums.js';
import { CommandLayout } from '../generated/layout.js';
import { type IdTree, NODE_BYTES } from './id-map.js';
import { Identities, type Identity } from './identities.js';
import { type CoreMemory, findRecord, idsOf, type Kind, turnoverIds } from './records/memory.js';

/** Which objects a world held at some moment. It never changes. */
export interface Roster {
  readonly body: IdTree<Identity>;
  readonly character: IdTree<Identity>;
  readonly joint: IdTree<Identity>;
  readonly repeats: Repeats;
  /** About how much memory it takes beyond the roster before it, with the objects that went in between. */
  readonly bytes: number;
}

/** How often each thing has been added and removed again on one tick. The next of its kind is another object. */
interface Repeats {
  readonly tick: number;
  readonly counts: Map<string, number>;
}

/** A world, and where it is in time. */
interface History extends CoreMemory {
  readonly tick: number;
  /** The highest tick that a restore has left. */
  readonly highestTick: number;
}

const NOUNS = ['body', 'character', 'joint'] as const;
/** An identity, with its birth and its handle. */
const IDENTITY_BYTES = 400;

/** Follows the additions, removals and restores that the core has made, to know which object has each id. */
export class Registry {
  readonly body: Identities = new Identities();
  readonly character: Identities = new Identities();
  readonly joint: Identities = new Identities();
  /** For a world that follows a replay, in which a default id never passes to another object. */
  hasOneHistory = false;
  private readonly world: History;
  private repeats: Repeats = { tick: -1, counts: new Map() };
  private areRepeatsShared = false;
  /** Absent after a change. */
  private cached: Roster | undefined;
  private bytesBefore = 0;

  constructor(world: History) {
    this.world = world;
  }

  get roster(): Roster {
    if (this.cached) return this.cached;
    const [body, character, joint] = NOUNS.map((noun) => this[noun].share());
    const bytesOf = ({ nodeCount, departures }: Identities): number =>
      NODE_BYTES * nodeCount + IDENTITY_BYTES * departures;
    const allBytes = bytesOf(this.body) + bytesOf(this.character) + bytesOf(this.joint);
    const bytes = allBytes - this.bytesBefore;
    this.bytesBefore = allBytes;
    this.areRepeatsShared = true;
    this.cached = { body, character, joint, repeats: this.repeats, bytes };
    return this.cached;
  }

  /** `highestId` is the world's after the command. Returns the id of what it has added. */
  onAdd(noun: Kind, command: Uint8Array, tick: number, highestId: number): number {
    const { repeats } = this;
    const given = viewOf(command).getUint32(CommandLayout.id, true);
    const id = given || highestId;
    // The same thing, whether or not the command gives its id.
    const thing = `${noun} ${id} ${tick} ${fingerprint(command, CommandLayout.BYTES)}`;
    const count = repeats.tick === tick ? (repeats.counts.get(thing) ?? 0) : 0;
    this[noun].add(id, `${thing}#${count}`, tick, this.hasOneHistory && given === 0);
    this.cached = undefined;
    return id;
  }

  onRemove(noun: Kind, id: number, tick: number): void {
    const { birth, firstTick } = this[noun].remove(id, Math.max(tick, this.world.highestTick));
    this.cached = undefined;
    if (birth === undefined || firstTick !== tick) return;
    if (this.repeats.tick !== tick) this.repeats = { tick, counts: new Map() };
    else if (this.areRepeatsShared) this.repeats = { tick, counts: new Map(this.repeats.counts) };
    this.areRepeatsShared = false;
    const [thing, count] = birth.split('#');
    this.repeats.counts.set(thing, Number(count) + 1);
  }

  /** `roster` is absent if nothing is known of the snapshot but its bytes. With `isPartial`, those name a level. */
  onRestore(roster: Roster | undefined, isPartial: boolean): void {
    if (roster && roster === this.cached) return;
    const { highestTick } = this.world;
    for (const noun of NOUNS) this[noun].restore(roster ? roster[noun] : this.infer(noun, isPartial), highestTick);
    this.repeats = roster?.repeats ?? this.repeats;
    this.areRepeatsShared = true;
    this.cached = roster;
  }

  private infer(noun: Kind, isPartial: boolean): IdTree<Identity> {
    const { world } = this;
    const changed = noun === 'body' && isPartial ? turnoverIds(world) : [...this[noun].ids(), ...idsOf(world, noun)];
    return this[noun].infer(changed, (id) => findRecord(world, noun, id) !== 0, world.tick);
  }
}
