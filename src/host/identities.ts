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
  /** In no order, so that an addition or a removal moves no others. */
  private present: Identity[] = [];
  private readonly placeById = new Map<number, number>();
  private isShared = false;
  /** Oldest first. They are held strongly, since a weak reference keeps its target until the task ends. */
  private readonly gone = new Set<Identity>();
  private readonly goneById = new Map<number, Identity[]>();
  private mostGoneAtOnce = 0;
  private readonly forgotten = { highestId: 0, lastTick: -1 };

  find(id: number): Identity | undefined {
    const place = this.placeById.get(id);
    return place === undefined ? undefined : this.present[place];
  }

  /** Those in the world now, as a list that never changes. */
  share(): readonly Identity[] {
    this.isShared = true;
    return this.present;
  }

  /** With `isOnlyOwner`, no other object ever has the id, so one that came in a snapshot must be this one. */
  add(id: number, birth: string, tick: number, isOnlyOwner: boolean): void {
    const identity =
      this.goneById.get(id)?.find((other) => (other.birth === undefined ? isOnlyOwner : other.birth === birth)) ??
      this.make(id);
    identity.birth = birth;
    identity.firstTick = tick;
    this.arrive(identity);
    this.placeById.set(id, this.own().push(identity) - 1);
  }

  /** `highestTick` is the highest that the world has had. */
  remove(id: number, highestTick: number): Identity {
    const present = this.own();
    const place = this.placeById.get(id) as number;
    const identity = present[place];
    present[place] = present[present.length - 1];
    this.placeById.set(present[place].id, place);
    this.placeById.delete(id);
    present.pop();
    this.depart([identity], highestTick, true);
    return identity;
  }

  /** Goes to a list that `share` or `infer` gave. */
  restore(list: readonly Identity[], highestTick: number): void {
    if (list === this.present) return;
    const { present, placeById } = this;
    const undone = new Set(present.filter((identity, place) => identity !== list[place]));
    for (const { id } of undone) placeById.delete(id);
    list.forEach((identity, place) => {
      if (identity === present[place]) return;
      placeById.set(identity.id, place);
      if (!undone.delete(identity)) this.arrive(identity);
    });
    this.present = list as Identity[];
    this.isShared = true;
    this.depart([...undone], highestTick, false);
  }

  /** For a snapshot of which only the ids and the tick are known. An id that could be either of two objects is neither. */
  infer(ids: readonly number[], tick: number): Identity[] {
    return ids.map((id) => {
      let owners = this.ownersOf(id).filter((owner) => !owner.wasRemoved || tick <= owner.lastTick);
      if (owners.length > 1) owners = owners.filter((owner) => owner.firstTick <= tick && tick <= owner.lastTick);
      return owners.length === 1 && tick > owners[0].doubtedUntil ? owners[0] : this.make(id);
    });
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
    identity.lastTick = Infinity;
    identity.wasRemoved = false;
  }

  private depart(identities: readonly Identity[], highestTick: number, wasRemoved: boolean): void {
    for (const identity of identities) {
      identity.lastTick = highestTick;
      identity.wasRemoved = wasRemoved;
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

  private own(): Identity[] {
    if (this.isShared) this.present = this.present.slice();
    this.isShared = false;
    return this.present;
  }
}
