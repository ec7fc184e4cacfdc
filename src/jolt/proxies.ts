import type { Character } from '../api/character.js';
import { SurefootError } from '../error.js';
import type { Link } from '../host/link.js';
import { type Capsule, capsuleOf, hasCapsule, isAlive } from '../host/records/character.js';
import { IDENTITY, ZERO } from '../math/vectors.js';
import { CapsulePoses, shapeFor } from './capsules.js';
import type { Census } from './census.js';
import { Footings } from './footings.js';
import type { Setup } from './options.js';
import { idInSlot, type Physics } from './physics.js';
import { firstChoice, improveChoice, type LayerChoice } from './proxy-layer.js';
import type { Member, Roster } from './roster.js';
import { SensorZones } from './sensor-zones.js';

/** Replaced, never changed, so snapshots share them. */
interface StandIn extends Capsule {
  readonly joltId: number;
}

export interface ProxiesState {
  /** By character id. */
  standIns: ReadonlyMap<number, StandIn>;
  choice: LayerChoice;
}

/** A kinematic capsule in Jolt for each living character. It is a sensor: a solid one would have unlimited strength. */
export class Proxies {
  /** Whether they must be the same on a machine that has only the present state, and not the past that led to it. */
  isPortable = false;
  private readonly link: Link;
  private readonly physics: Physics;
  private readonly setup: Setup;
  private readonly roster: Roster;
  private readonly census: Census;
  /** Told of each Jolt body that is made or destroyed here. */
  private readonly onChange: (joltId: number) => void;
  private readonly standIns = new Map<number, StandIn>();
  private readonly owners = new Map<number, number>();
  private readonly poses: CapsulePoses;
  private readonly footings: Footings;
  private readonly zones = new SensorZones();
  private choice: LayerChoice;
  /** The roster for which every living character has a proxy. */
  private served: readonly Member[] | undefined;
  /** `standIns` in the order of a roster, which spares a search for each on every tick. */
  private lineup: { members: readonly Member[]; standIns: (StandIn | undefined)[] } | undefined;
  private rankedVersion = -1;

  constructor(
    link: Link,
    physics: Physics,
    setup: Setup,
    roster: Roster,
    census: Census,
    onChange: (joltId: number) => void,
  ) {
    this.link = link;
    this.physics = physics;
    this.setup = setup;
    this.roster = roster;
    this.census = census;
    this.onChange = onChange;
    this.poses = new CapsulePoses(link, physics);
    this.footings = new Footings(link, physics, census);
    this.choice = firstChoice(setup.proxyLayer);
  }

  ownerOf(joltId: number): number | undefined {
    return this.owners.get(joltId);
  }

  joltIdOf(characterId: number): number | undefined {
    return this.standIns.get(characterId)?.joltId;
  }

  /** The game has touched a proxy, as when it clears a level of all bodies. The next `update` makes that good. */
  onGameChange(joltId: number, isDestroyed: boolean): void {
    const owner = this.owners.get(joltId);
    if (owner === undefined) return;
    this.served = undefined;
    if (isDestroyed) this.forget(owner, joltId);
  }

  /** Makes and destroys proxies to match the characters. */
  update(): void {
    if (!this.setup.hasProxies) return;
    if (this.rankedVersion !== this.census.version) this.setLayer(improveChoice(this.choice, this.census));
    this.rankedVersion = this.census.version;
    const { members } = this.roster;
    if (members === this.served) {
      if (this.standIns.size === members.length) return;
    } else {
      const present = new Set(members.map(({ character }) => character.id));
      for (const [owner, { joltId }] of this.standIns) {
        if (!present.has(owner) || !this.physics.find(joltId)?.IsInBroadPhase()) this.destroy(owner, joltId);
      }
    }
    let hasPoses = false;
    const freeSlots = this.physics.freeSlots();
    for (const [index, { character, record }] of members.entries()) {
      if (this.standIns.has(character.id) || !isAlive(this.link, record)) continue;
      if (!hasPoses) this.poses.read(members.length);
      hasPoses = true;
      this.create(character.id, capsuleOf(this.link, record), this.chooseId(character, freeSlots), index);
    }
    this.served = members;
  }

  beforeStep(): void {
    if (this.standIns.size === 0) return;
    const { members } = this.roster;
    this.wakeNearSensors();
    this.dropContactCaches();
    this.footings.beforeStep(members, this.lineUp(members), this.choice.layer, this.isPortable);
  }

  afterStep(): void {
    this.footings.afterStep();
  }

  /**
   * A static sensor sees only what is awake, but an awake proxy has Jolt search for all that it touches. So only
   * those near a sensor are. Which those were is asked of Jolt, so a snapshot needs nothing more.
   */
  private wakeNearSensors(): void {
    const { physics, poses, zones } = this;
    const idle = new Set<number>();
    for (const joltId of physics.activeIds()) if (this.owners.has(joltId)) idle.add(joltId);
    if (this.census.sensorIds.size > 0) {
      const standIns = this.lineUp(this.roster.members);
      zones.read(physics, this.census.sensorIds, standIns.length);
      poses.read(standIns.length);
      for (let index = 0; index < standIns.length; index++) {
        const standIn = standIns[index];
        if (!standIn || !zones.isNear(poses.positions, index, standIn.radius + standIn.halfHeight)) continue;
        physics.bodies.ActivateBody(physics.id(standIn.joltId));
        idle.delete(standIn.joltId);
      }
    }
    for (const joltId of idle) physics.bodies.DeactivateBody(physics.id(joltId));
  }

  /** Jolt does this to one that is resized, and no state says whether it has. So it is done to all, on every tick. */
  private dropContactCaches(): void {
    if (!this.isPortable) return;
    const { physics } = this;
    for (const { joltId } of this.standIns.values()) physics.bodies.InvalidateContactCache(physics.id(joltId));
  }

  /** Puts each proxy where its character is. It is set there, not swept, and has no velocity. */
  move(): void {
    if (this.standIns.size === 0) return;
    const { link, physics, poses } = this;
    const { members } = this.roster;
    const standIns = this.lineUp(members);
    const activation = physics.jolt.EActivation_DontActivate;
    poses.read(members.length);
    for (let index = 0; index < members.length; index++) {
      const standIn = standIns[index];
      if (!standIn) continue;
      const { character, record } = members[index];
      const { joltId } = standIn;
      if (!isAlive(link, record)) {
        this.destroy(character.id, joltId);
        continue;
      }
      if (!hasCapsule(link, record, standIn)) this.resize(character.id, { ...capsuleOf(link, record), joltId });
      // Jolt rebuilds each part of its tree in which a body was set, even to where it was.
      physics.bodies.SetPositionAndRotationWhenChanged(
        physics.id(joltId),
        poses.position(index),
        poses.rotation(index),
        activation,
      );
    }
  }

  save(): ProxiesState {
    return { standIns: new Map(this.standIns), choice: this.choice };
  }

  /** Gives Jolt the proxies that it had, under the same ids. Their poses are part of Jolt's own state. */
  restore({ standIns, choice }: ProxiesState): void {
    for (const [owner, { joltId }] of this.standIns) {
      if (standIns.get(owner)?.joltId !== joltId || !this.physics.find(joltId)?.IsInBroadPhase())
        this.destroy(owner, joltId);
    }
    this.setLayer(choice);
    for (const [owner, standIn] of standIns) {
      const present = this.standIns.get(owner);
      if (!present) this.create(owner, standIn, standIn.joltId);
      else if (present.radius !== standIn.radius || present.halfHeight !== standIn.halfHeight)
        this.resize(owner, standIn);
    }
    this.served = undefined;
    this.rankedVersion = -1;
  }

  dispose(): void {
    for (const [owner, { joltId }] of this.standIns) this.destroy(owner, joltId);
    this.footings.dispose();
  }

  /** `undefined` leaves it to Jolt. */
  private chooseId(character: Character, freeSlots: Iterator<number, undefined>): number | undefined {
    if (this.setup.proxyIdOf || !this.isPortable) return this.setup.proxyIdOf?.(character);
    const slot = freeSlots.next().value;
    if (slot === undefined) throw this.noRoom(character.id, undefined);
    return idInSlot(slot, character.id);
  }

  private lineUp(members: readonly Member[]): readonly (StandIn | undefined)[] {
    if (this.lineup?.members !== members)
      this.lineup = { members, standIns: members.map(({ character }) => this.standIns.get(character.id)) };
    return this.lineup.standIns;
  }

  private setLayer(choice: LayerChoice): void {
    const { physics } = this;
    if (choice.layer !== this.choice.layer) {
      for (const { joltId } of this.standIns.values()) physics.bodies.SetObjectLayer(physics.id(joltId), choice.layer);
    }
    this.choice = choice;
  }

  private resize(owner: number, standIn: StandIn): void {
    const { physics } = this;
    physics.bodies.SetShape(
      physics.id(standIn.joltId),
      shapeFor(physics, standIn),
      false,
      physics.jolt.EActivation_DontActivate,
    );
    this.standIns.set(owner, standIn);
    this.lineup = undefined;
  }

  /** `index` is its place among the poses that were read last. Without one, it starts at the origin. */
  private create(owner: number, size: Capsule, wantedId: number | undefined, index?: number): void {
    const { physics } = this;
    const { jolt, bodies } = physics;
    const settings = new jolt.BodyCreationSettings(
      shapeFor(physics, size),
      index === undefined ? physics.position(ZERO) : this.poses.position(index),
      index === undefined ? physics.rotation(IDENTITY) : this.poses.rotation(index),
      jolt.EMotionType_Kinematic,
      this.choice.layer,
    );
    settings.mIsSensor = true;
    const body = physics.orNone(
      wantedId === undefined ? bodies.CreateBody(settings) : bodies.CreateBodyWithID(physics.id(wantedId), settings),
    );
    jolt.destroy(settings);
    if (!body) throw this.noRoom(owner, wantedId);
    const joltId = body.GetID().GetIndexAndSequenceNumber();
    bodies.AddBody(body.GetID(), jolt.EActivation_DontActivate);
    this.standIns.set(owner, { joltId, radius: size.radius, halfHeight: size.halfHeight });
    this.owners.set(joltId, owner);
    this.lineup = undefined;
    this.onChange(joltId);
  }

  private noRoom(owner: number, wantedId: number | undefined): SurefootError {
    const limit = `mMaxBodies, ${this.physics.system.GetMaxBodies()}`;
    if (wantedId === undefined) {
      const cause = `Jolt has no room for the proxy of character ${owner}`;
      return new SurefootError('limit_exceeded', `${cause}; raise ${limit}, or set proxies: false.`);
    }
    const cause = `The proxy of character ${owner} cannot have the Jolt id ${wantedId}`;
    return new SurefootError('duplicate_id', `${cause}: its index is in use, or not below ${limit}.`);
  }

  private destroy(owner: number, joltId: number): void {
    this.physics.destroy(joltId);
    this.forget(owner, joltId);
    this.onChange(joltId);
  }

  private forget(owner: number, joltId: number): void {
    this.standIns.delete(owner);
    this.owners.delete(joltId);
    this.lineup = undefined;
  }
}
