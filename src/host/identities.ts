import { compareTrees, IdMap, type IdTree } from './id-map.js';

// The core knows an object by its id alone, and an id can pass to another object: after a rollback, or when a game
// gives it again. These tables say which object has each id. They are no part of the world's state.

/** How many objects that have gone are remembered, besides as many as ever went at once. */
const REMEMBERED_OBJECTS = 1024;

/** One object, through every restore and resimulation. */
export interface Identity {
  readonly id: number;
  /** Equal for the same thing added on the same tick. An object that came in a stranger's snapshot has none. */
  birth: string | undefined;
  /** The tick on which it was added, or 0 if that is not known. */
  firstTick: number;
  /** It was in the world at no later tick. */
  lastTick: number;
  /** Whether it went by a removal, and not by a restore. */
  wasRemoved: boolean;
  /** Up to this tick, an object that is no longer remembered may have had its id. */
  doubtedUntil: number;
}

export function isSameObject(first: Identity, second: Identity | undefined): boolean {
  return first === second || (first.birth !== undefined && first.birth === second?.birth);
}

/** The identities of one world's bodies, or of its characters. */
export class Identities {
  /** How often an object has gone. */
  departures = 0;
  private readonly present = new IdMap<Identity>();
  /** The present ids that another object has had, or may have had. */
  private readonly contested = new Set<number>();
  /** Oldest first. They are held strongly, since a weak reference keeps its target until the task ends. */
  private readonly gone = new Set<Identity>();
  private readonly goneById = new Map<number, Identity[]>();
  private mostGoneAtOnce = 0;
  private readonly forgotten = { highestId: 0, lastTick: -1 };

  /** Grows with the memory that the results of `share` take. */
  get nodeCount(): number {
    return this.present.nodeCount;
  }

  find(id: number): Identity | undefined {
    return this.present.get(id);
  }

  /** Of those in the world now. */
  ids(): number[] {
    const ids: number[] = [];
    compareTrees(undefined, this.present.share(), (id) => ids.push(id));
    return ids;
  }

  /** Those in the world now. It never changes. */
  share(): IdTree<Identity> {
    return this.present.share();
  }

  /** With `isOnlyOwner`, no other object ever has the id, so one that came in a snapshot must be this one. */
  add(id: number, birth: string, tick: number, isOnlyOwner: boolean): void {
    const identity =
      this.goneById.get(id)?.find((other) => (other.birth === undefined ? isOnlyOwner : other.birth === birth)) ??
      this.make(id);
    identity.birth = birth;
    identity.firstTick = tick;
    this.arrive(identity);
    this.present.set(id, identity);
  }

  /** `highestTick` is the highest that the world has had. */
  remove(id: number, highestTick: number): Identity {
    const identity = this.present.get(id) as Identity;
    this.present.set(id, undefined);
    this.depart([identity], highestTick, true);
    return identity;
  }

  /** Goes to what `share` or `infer` gave. */
  restore(tree: IdTree<Identity>, highestTick: number): void {
    const former = this.present.share();
    if (tree === former) return;
    const undone: Identity[] = [];
    compareTrees(former, tree, (_, leaving, coming) => {
      if (leaving) undone.push(leaving);
      if (coming) this.arrive(coming);
    });
    this.present.adopt(tree);
    this.depart(undone, highestTick, false);
  }

  /** For a snapshot of which only the ids and the tick are known. `changed` has at least those that came or went. */
  infer(changed: readonly number[], exists: (id: number) => boolean, tick: number): IdTree<Identity> {
    const inferred = new IdMap(this.present.share());
    for (const id of new Set([...changed, ...this.contested])) {
      const owner = exists(id) ? this.ownerAt(id, tick) : undefined;
      if (owner !== inferred.get(id)) inferred.set(id, owner);
    }
    return inferred.share();
  }

  /** An id that could be either of two objects is neither. */
  private ownerAt(id: number, tick: number): Identity {
    let owners = this.ownersOf(id).filter((owner) => !owner.wasRemoved || tick <= owner.lastTick);
    if (owners.length > 1) owners = owners.filter((owner) => owner.firstTick <= tick && tick <= owner.lastTick);
    return owners.length === 1 && tick > owners[0].doubtedUntil ? owners[0] : this.make(id);
  }

  private ownersOf(id: number): Identity[] {
    const present = this.find(id);
    const gone = this.goneById.get(id) ?? [];
    return present ? [...gone, present] : gone;
  }

  private make(id: number): Identity {
    return { id, birth: undefined, firstTick: 0, lastTick: 0, wasRemoved: false, doubtedUntil: -1 };
  }

  private arrive(identity: Identity): void {
    const isRemembered = this.leaveGone(identity);
    if (!isRemembered && identity.id <= this.forgotten.highestId) identity.doubtedUntil = this.forgotten.lastTick;
    if (identity.doubtedUntil >= 0 || this.goneById.has(identity.id)) this.contested.add(identity.id);
    identity.lastTick = Infinity;
    identity.wasRemoved = false;
  }

  private depart(identities: readonly Identity[], highestTick: number, wasRemoved: boolean): void {
    for (const identity of identities) {
      identity.lastTick = highestTick;
      identity.wasRemoved = wasRemoved;
      if (this.find(identity.id)) this.contested.add(identity.id);
      else this.contested.delete(identity.id);
      this.gone.add(identity);
      this.goneById.set(identity.id, [...(this.goneById.get(identity.id) ?? []), identity]);
    }
    this.departures += identities.length;
    this.mostGoneAtOnce = Math.max(this.mostGoneAtOnce, identities.length);
    for (const oldest of this.gone) {
      if (this.gone.size <= REMEMBERED_OBJECTS + this.mostGoneAtOnce) break;
      this.forget(oldest);
    }
  }

  private forget(identity: Identity): void {
    this.leaveGone(identity);
    this.forgotten.highestId = Math.max(this.forgotten.highestId, identity.id);
    this.forgotten.lastTick = identity.lastTick;
    for (const owner of this.ownersOf(identity.id)) owner.doubtedUntil = identity.lastTick;
  }

  private leaveGone(identity: Identity): boolean {
    if (!this.gone.delete(identity)) return false;
    const others = this.goneById.get(identity.id)?.filter((other) => other !== identity) ?? [];
    if (others.length > 0) this.goneById.set(identity.id, others);
    else this.goneById.delete(identity.id);
    return true;
  }
}
