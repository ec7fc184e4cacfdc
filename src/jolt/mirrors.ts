import type { Body } from '../api/body.js';
import type { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import type { Link } from '../host/link.js';
import { Census, type Entries, type Entry, type Mirror, type Traits } from './census.js';
import { IdRuns } from './id-runs.js';
import { MirrorMaker } from './mirror-maker.js';
import type { Jolt } from './module.js';
import type { Setup } from './options.js';
import { bySlot, type Physics, slotOf } from './physics.js';
import { sweepTo, teleportTo } from './poses.js';
import { Change } from './watch.js';

/** The world's shape or kind for a mirror is unknown. It joins the bits of `Change`. */
const UNKNOWN = 16;

/** What the rest of the connection knows. Proxies and driven bodies stand for the world's own, so have no mirror. */
interface Context {
  isProxy(joltId: number): boolean;
  isDriven(joltId: number): boolean;
  isMidTick(): boolean;
}

export interface MirrorsState {
  entries: Entries;
  pending: ReadonlyMap<number, number>;
  issued: IdRuns;
}

/** All that shapes the ticks to come, for a state that goes to another machine. */
export interface SharedMirrors {
  /** In order of slot. */
  entries: readonly Entry[];
  pending: Map<number, number>;
  awake: number[];
  orphans: Body[];
}

function haveSameTraits(first: Traits, second: Traits): boolean {
  return (
    first.isAdded === second.isAdded &&
    first.isStatic === second.isStatic &&
    first.isDynamic === second.isDynamic &&
    first.isSensor === second.isSensor &&
    first.layer === second.layer &&
    first.shapeAddress === second.shapeAddress
  );
}

function explain(error: unknown, joltId: number): unknown {
  if (!(error instanceof SurefootError)) return error;
  const advice = 'Mend it, remove it, or leave it out with the filter option.';
  return new SurefootError(error.code, `Jolt body ${joltId} cannot be mirrored: ${error.message} ${advice}`);
}

/** Keeps a body in the world for each body in Jolt. A tick's work is only for those that are awake or have changed. */
export class Mirrors {
  readonly census = new Census();
  private readonly world: World;
  private readonly link: Link;
  private readonly physics: Physics;
  private readonly setup: Setup;
  private readonly context: Context;
  /** The changes not yet taken in, by Jolt id. */
  private pending = new Map<number, number>();
  /** The id of every mirror that there has been. */
  private issued = new IdRuns();
  /** Bodies that a `restore` of the world alone brought back, and that mirror nothing. */
  private orphans: Body[] = [];
  private readonly made = new WeakSet<Body>();
  /** The mirrored bodies that were awake when last asked. */
  private awake: number[] = [];

  constructor(world: World, link: Link, physics: Physics, setup: Setup, context: Context) {
    this.world = world;
    this.link = link;
    this.physics = physics;
    this.setup = setup;
    this.context = context;
  }

  note(joltId: number, change: number): void {
    this.pending.set(joltId, (this.pending.get(joltId) ?? 0) | change);
  }

  /** Whether any of these changes to a body has yet to be taken in. */
  isWaiting(joltId: number, changes: number): boolean {
    return ((this.pending.get(joltId) ?? 0) & changes) !== 0;
  }

  noteAll(change: number): void {
    for (const joltId of this.physics.allIds()) this.note(joltId, change);
    this.noteUnseen();
  }

  noteShapeEdited(address: number): void {
    for (const { joltId, mirror } of this.census.editable)
      if (mirror?.editableShapes.includes(address)) this.note(joltId, Change.Reshaped);
  }

  /** At once, so that characters that the game teleports next are not taken along a second time. */
  teleport(joltId: number): void {
    const isReplaced = this.isWaiting(joltId, Change.Destroyed);
    if (isReplaced || !this.follow(joltId, teleportTo)) this.note(joltId, Change.Touched);
  }

  /** The mirror as it should be now, which may first have to be made. */
  bodyOf(joltId: number): Body | undefined {
    if (!this.census.get(joltId) && this.physics.find(joltId)) this.note(joltId, Change.Touched);
    if (this.pending.has(joltId)) this.update();
    const mirror = this.census.get(joltId)?.mirror;
    return mirror && this.present(mirror.body);
  }

  joltIdOf(bodyId: number): number | undefined {
    const joltId = this.census.withMirror(bodyId)?.joltId;
    return joltId === undefined || this.isWaiting(joltId, Change.Destroyed) ? undefined : joltId;
  }

  /** Takes in every change, in order of slot. A body that is refused stays pending, with those after it. */
  update(): void {
    for (const orphan of this.orphans.splice(0)) this.present(orphan)?.remove();
    this.inspectPending();
    // Ragdolls and Jolt's own characters make and destroy their bodies in C++.
    if (this.census.count === this.physics.system.GetNumBodies()) return;
    this.noteUnseen();
    this.inspectPending();
  }

  beforeStep(): void {
    this.update();
    const wereAwake = this.awake;
    this.findAwake();
    // What C++ takes out, or the game puts to sleep, shows only by being awake no longer.
    if (wereAwake.some((joltId, index) => joltId !== this.awake[index])) {
      const stillAwake = new Set(this.awake);
      for (const joltId of wereAwake) if (!stillAwake.has(joltId)) this.note(joltId, Change.Possible);
    }
    // One body is read on each tick, in turn, for changes that no wrapped method saw.
    const { entries, gameSlots } = this.census;
    const audited = entries[this.link.tick % Math.max(gameSlots, 1)];
    if (audited && !audited.isProxy) this.note(audited.joltId, Change.Possible);
    if (this.inspectPending()) this.findAwake();
  }

  /**
   * Gives each mirror the pose that Jolt's step led to, and returns the bodies that fell asleep in it. It cannot
   * fail: what is wrong is left for the next tick.
   */
  afterStep(): number[] {
    // A body can move and fall asleep, or wake and move, in one step.
    const wereAwake = this.awake;
    this.findAwake();
    const { awake } = this;
    const fallenAsleep: number[] = [];
    let next = 0;
    for (const joltId of wereAwake) {
      while (next < awake.length && awake[next] < joltId) this.sweep(awake[next++]);
      if (awake[next] === joltId) next++;
      else fallenAsleep.push(joltId);
      this.sweep(joltId);
    }
    while (next < awake.length) this.sweep(awake[next++]);
    return fallenAsleep;
  }

  /** A mirror that holds lags its body. Only while that is awake is it swept, and so catches up when there is room. */
  wakeIfHeld(joltId: number): boolean {
    const mirror = this.census.get(joltId)?.mirror;
    if (!mirror || !this.present(mirror.body)?.is_held()) return false;
    const { physics } = this;
    if (physics.find(joltId)?.IsInBroadPhase()) physics.bodies.ActivateBody(physics.id(joltId));
    return true;
  }

  save(): MirrorsState {
    return { entries: this.census.entries.slice(), pending: new Map(this.pending), issued: this.issued.copy() };
  }

  /** Call when the world and Jolt are back. Jolt's restore leaves shapes and kinds, so those are compared. */
  restore({ entries, pending, issued }: MirrorsState): void {
    const suspects = [...this.pending.keys(), ...this.census.restore(entries).map(({ joltId }) => joltId)];
    this.pending = new Map(pending);
    for (const joltId of suspects) this.note(joltId, Change.Reshaped);
    this.issued = issued.copy();
    this.orphans = [];
    this.awake = [];
  }

  /** Valid until the next call. No other machine could know a mirror that the game has removed, so those are let go. */
  share(): SharedMirrors {
    const { census, pending, awake } = this;
    for (const entry of census.entries)
      if (entry?.mirror && !this.present(entry.mirror.body)) this.forgetMirror(entry, Change.Possible);
    const orphans = this.orphans.filter((orphan) => this.present(orphan));
    return { entries: census.entries.filter((entry) => entry !== undefined), pending, awake, orphans };
  }

  /** The result forgets the changes that are noted from now on, for a caller that has undone them. */
  markPending(): () => void {
    const pending = new Map(this.pending);
    return () => {
      this.pending = pending;
    };
  }

  /** Call when the world and Jolt are in the state that these were shared in. */
  adopt({ entries, pending, awake, orphans }: SharedMirrors): void {
    const slots: Entry[] = [];
    for (const entry of entries) slots[slotOf(entry.joltId)] = entry;
    this.census.restore(slots);
    const bodies = entries.flatMap(({ mirror }) => mirror?.body ?? []).sort((first, second) => first.id - second.id);
    for (const body of bodies) {
      this.issued.add(body.id);
      this.made.add(body);
    }
    [this.pending, this.awake, this.orphans] = [pending, awake, orphans];
  }

  /** The game restored the world alone. It is left as it is for now, and brought in line with Jolt by `update`. */
  onWorldRestored(highestBodyId: number): void {
    const { census, link, world } = this;
    for (const entry of census.entries) {
      if (!entry?.mirror) continue;
      if (!this.present(entry.mirror.body)) this.forgetMirror(entry, Change.Touched);
      else this.note(entry.joltId, entry.mirror.configuredAt >= link.tick ? UNKNOWN : Change.Possible);
    }
    this.issued.cutAbove(highestBodyId);
    // In another past, the game's own body may have had an id that a mirror has had since.
    const isGames = (body: Body): boolean => !this.made.has(body) && !!link.registry.body.find(body.id)?.birth;
    this.orphans = world
      .get_bodies()
      .filter((body) => this.issued.has(body.id) && !census.withMirror(body.id) && !isGames(body));
  }

  removeAll(): void {
    const mirrors = this.census.entries.flatMap((entry) => entry?.mirror?.body ?? []);
    // Last first, so that the world has less to close up.
    for (const body of [...mirrors, ...this.orphans].reverse()) this.present(body)?.remove();
  }

  private noteUnseen(): void {
    const joltIds = this.physics.allIds();
    let known = 0;
    for (const joltId of joltIds) {
      if (this.census.get(joltId)) known++;
      else this.note(joltId, Change.Touched);
    }
    if (known === this.census.count) return;
    const present = new Set(joltIds);
    for (const entry of this.census.entries)
      if (entry && !present.has(entry.joltId)) this.note(entry.joltId, Change.Possible);
  }

  private findAwake(): void {
    const awake: number[] = [];
    for (const joltId of this.physics.activeIds()) {
      const entry = this.census.get(joltId);
      if (entry?.mirror) awake.push(joltId);
      else if (!entry?.isAdded) this.note(joltId, Change.Touched);
    }
    this.awake = awake;
  }

  private sweep(joltId: number): void {
    if (this.pending.size > 0 && this.isWaiting(joltId, Change.Destroyed)) return;
    if (!this.follow(joltId, sweepTo)) this.note(joltId, UNKNOWN);
  }

  /** False if the world refused the pose. */
  private follow(joltId: number, move: (mirror: Body, source: Jolt.Body) => void): boolean {
    const entry = this.census.get(joltId);
    const source = entry?.mirror && this.physics.find(joltId);
    if (!entry?.mirror || !source) return true;
    try {
      move(entry.mirror.body, source);
    } catch (error) {
      if (!(error instanceof SurefootError)) throw error;
      if (error.code !== 'stale_handle') return false;
      this.forgetMirror(entry, Change.Possible);
    }
    return true;
  }

  /** Nothing if it has gone, even if another body has its id now. */
  private present(body: Body): Body | undefined {
    return this.world.get_body(body.id) === body ? body : undefined;
  }

  private forgetMirror(entry: Entry, change: number): void {
    this.census.put(slotOf(entry.joltId), { ...entry, mirror: undefined });
    this.note(entry.joltId, change);
  }

  /** Returns whether any entry changed. */
  private inspectPending(): boolean {
    if (this.pending.size === 0) return false;
    const maker = new MirrorMaker(this.world, this.physics, this.link.isYUp);
    let hasNews = false;
    for (const joltId of [...this.pending.keys()].sort(bySlot)) {
      const before = this.census.get(joltId);
      try {
        this.inspect(joltId, this.pending.get(joltId) ?? 0, maker);
      } catch (error) {
        throw explain(error, joltId);
      }
      this.pending.delete(joltId);
      hasNews ||= before !== this.census.get(joltId);
    }
    return hasNews;
  }

  private inspect(joltId: number, change: number, maker: MirrorMaker): void {
    const slot = slotOf(joltId);
    const source = this.physics.find(joltId);
    const occupant = this.census.entries[slot];
    const isOccupantGone = occupant?.joltId === joltId ? !source || change & Change.Destroyed : source;
    if (occupant && isOccupantGone) {
      if (occupant.mirror) this.present(occupant.mirror.body)?.remove();
      this.census.put(slot, undefined);
    }
    if (!source) return;

    const former = this.census.get(joltId);
    const traits = this.traitsOf(source);
    const isChanged = change !== Change.Possible || !former || !haveSameTraits(traits, former);
    // The game may have removed a mirror itself. It stays out until its body changes.
    let mirror: Mirror | undefined = former?.mirror && this.present(former.mirror.body) && former.mirror;
    if (isChanged || mirror !== former.mirror) {
      const isProxy = this.context.isProxy(joltId);
      if (!isChanged || !traits.isAdded || isProxy || this.context.isDriven(joltId) || !this.setup.isMirrored(source)) {
        mirror?.body.remove();
        mirror = undefined;
      } else if (mirror) {
        const isReshaped = (change & Change.Reshaped) !== 0;
        mirror = maker.update(mirror, source, traits, change & UNKNOWN ? undefined : former, isReshaped);
      } else {
        mirror = maker.make(source, traits, this.setup);
        this.issued.add(mirror.body.id);
        this.made.add(mirror.body);
      }
      this.census.put(slot, { ...traits, joltId, isProxy, mirror });
    }
    // In the middle of a tick, what Jolt's step has done is still to be swept.
    const isStepping = this.context.isMidTick() && source.IsActive();
    if (mirror && !isStepping && !this.wakeIfHeld(joltId)) teleportTo(mirror.body, source);
  }

  private traitsOf(source: Jolt.Body): Traits {
    return {
      isAdded: source.IsInBroadPhase(),
      isStatic: source.IsStatic(),
      isDynamic: source.IsDynamic(),
      isSensor: source.IsSensor(),
      layer: source.GetObjectLayer(),
      shapeAddress: this.physics.jolt.getPointer(source.GetShape()),
    };
  }
}
