// A capsule rests exactly on its ground. Jolt would test each proxy against an awake platform on every tick, which is
// most of what a proxy costs, and rounding would then begin and end a contact at random. Jolt's only filter for one
// pair that calls no JavaScript is a collision group: bodies with the same group id but other filters never meet.
import type { Link } from '../host/link.js';
import { groundIdOf } from '../host/records/character.js';
import { objectsOf } from './callbacks.js';
import { addToCount, type Census } from './census.js';
import type { Jolt } from './module.js';
import type { Physics } from './physics.js';
import type { Member } from './roster.js';

/** Jolt's id for no group, as the bindings give it. */
const NO_GROUP = -1;
/** Far from the ids that a game counts up to or makes of flags. */
const FIRST_GROUP = 0xb3c5_0000;
const NO_GROUND = 0;
const UNKNOWN = -1;

const groupOf = (groundId: number): number => (FIRST_GROUP + groundId) | 0;

type Lineup = readonly ({ readonly joltId: number } | undefined)[];

/** Keeps each proxy from meeting the kinematic body that its character stands on. A game's own groups come first. */
export class Footings {
  private readonly link: Link;
  private readonly physics: Physics;
  private readonly census: Census;
  private readonly filter: Jolt.GroupFilterTable;
  private lineup: Lineup = [];
  /** For each proxy of the lineup, the id of the ground whose group it is in. */
  private grounds: number[] = [];
  /** How many stand on each of those. */
  private readonly riderCounts = new Map<number, number>();
  /** The platforms that are in a group for the present step, by Jolt id. */
  private lent: [joltId: number, group: number][] = [];

  constructor(link: Link, physics: Physics, census: Census) {
    this.link = link;
    this.physics = physics;
    this.census = census;
    this.filter = new physics.jolt.GroupFilterTable(1);
    this.filter.AddRef();
  }

  /**
   * `lineup` has the proxies of `members`, and is the same list for as long as it is right. A filter of the game's in
   * JavaScript could make anything of an id, so with one, nobody is put in a group. Whether there is one may differ
   * from machine to machine, so the same goes for a state that `isPortable`.
   */
  beforeStep(members: readonly Member[], lineup: Lineup, layer: number, isPortable: boolean): void {
    const { link, riderCounts } = this;
    if (lineup !== this.lineup) {
      this.lineup = lineup;
      this.grounds = lineup.map(() => UNKNOWN);
      riderCounts.clear();
    }
    const isOff = isPortable || this.hasScriptedFilter || !this.meetsPlatforms(layer);
    for (let index = 0; index < lineup.length; index++) {
      const ground = isOff ? NO_GROUND : groundIdOf(link, members[index].record);
      if (ground !== this.grounds[index]) this.regroup(index, ground);
    }
    for (const ground of riderCounts.keys()) this.lend(ground);
  }

  afterStep(): void {
    for (const [joltId, id] of this.lent) {
      const group = this.physics.find(joltId)?.GetCollisionGroup();
      if (group && (group.GetGroupID() | 0) === id) group.SetGroupID(NO_GROUP);
    }
    this.lent = [];
  }

  dispose(): void {
    this.afterStep();
    this.filter.Release();
  }

  private get hasScriptedFilter(): boolean {
    return Object.keys(objectsOf(this.physics.jolt, 'GroupFilterJS')).length > 0;
  }

  private meetsPlatforms(layer: number): boolean {
    const pairs = this.physics.runtime.GetObjectLayerPairFilter();
    return [...this.census.platformLayers.keys()].some((other) => pairs.ShouldCollide(other, layer));
  }

  private count(ground: number, step: 1 | -1): void {
    if (ground !== NO_GROUND && ground !== UNKNOWN) addToCount(this.riderCounts, ground, step);
  }

  private regroup(index: number, ground: number): void {
    const { physics, filter } = this;
    this.count(this.grounds[index], -1);
    this.count(ground, 1);
    this.grounds[index] = ground;
    const proxy = this.lineup[index];
    const group = proxy && physics.find(proxy.joltId)?.GetCollisionGroup();
    if (!group) return;
    const isOurs = physics.jolt.getPointer(group.GetGroupFilter()) === physics.jolt.getPointer(filter);
    if (!isOurs && !this.isUnused(group)) return;
    group.SetGroupFilter(ground === NO_GROUND ? (0 as unknown as Jolt.GroupFilter) : filter);
    group.SetGroupID(ground === NO_GROUND ? NO_GROUP : groupOf(ground));
  }

  private lend(ground: number): void {
    const entry = this.census.withMirror(ground);
    if (!entry || entry.isStatic || entry.isDynamic) return;
    const group = this.physics.find(entry.joltId)?.GetCollisionGroup();
    if (!group || !this.isUnused(group)) return;
    group.SetGroupID(groupOf(ground));
    this.lent.push([entry.joltId, groupOf(ground)]);
  }

  private isUnused(group: Jolt.CollisionGroup): boolean {
    return (group.GetGroupID() | 0) === NO_GROUP && this.physics.jolt.getPointer(group.GetGroupFilter()) === 0;
  }
}
