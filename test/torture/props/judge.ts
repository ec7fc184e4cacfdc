// Puts the props of one world to their rules. Like the other checkers, it sees only what the public getters give.
import type { Body, Shape } from 'surefoot';
import { boundsOf } from '../../support/bounds.js';
import { passedThrough } from '../../support/passage.js';
import { upVector } from '../../support/pieces.js';
import {
  angleBetween,
  inverse,
  isSamePose,
  type Pose,
  poseWithin,
  rotate,
  toLocal,
  toPose,
  toWorld,
} from '../../support/poses.js';
import { distance, dot, toVec, type Vec } from '../../support/vectors.js';
import { type BodyView, boundsIn, type View } from '../../support/view.js';
import { remembered, type Witness } from '../../support/witness.js';
import type { Command, Failure } from '../case.js';
import { isInput } from '../commands.js';
import { type Inertia, inertiaOf, spinEnergy } from './inertia.js';
import { type JointSettings, type Strain, strainGauge } from './joints.js';
import { comesWithin, type Posed, thicknessOf } from './overlaps.js';
import { type Dynamic, isProp } from './parts.js';
import type { PropTally } from './tally.js';

/** Seconds between two looks at overlaps, joints and energy. */
const LOOK_SECONDS = 0.25;
/** Contacts and joints are soft, and give to a blow. So a fault must be seen this many times in a row. */
const LASTING_LOOKS = 3;
/** Metres of lasting overlap: more than a hundred times a prop's mass presses it in by. */
const MAX_PENETRATION = 0.06;
/** Metres and radians. */
const MAX_STRAIN: Strain = [0.05, 0.1];
/** Metres from everything at which a sleeping prop is in mid-air. */
const MAX_HOVER = 0.03;
/** Metres and radians by which a sleeper may shift on what holds it before the gap is measured again. */
const SAME_PLACE = 1e-5;
/** Energy may grow by what lifts everything this many metres, out of soft contacts, and by this share of what was kinetic. */
const [ENERGY_HEIGHT, ENERGY_SHARE] = [0.03, 0.05];
/** Heavy on light is promised up to this ratio of masses. */
const MAX_MASS_RATIO = 100;
/** Metres from a surface at which a path has met it. */
const ON_SURFACE = 1e-7;
/** Hz. A longer tick is cut into several steps. */
const LEAST_STEP_RATE = 45;
/** Metres: the thickness of a route round a solid, which is less than any prop's. */
const ROUTE_RADIUS = 1e-3;
const GRAVITY = 18;
/** Seconds by which what has been dropped or stacked is asleep. */
const BEDTIME = 4;

const GENTLE_CALLS = new Set(['set_velocity', 'add_impulse', 'add_joint', 'remove_joint', 'remove']);
const WORLD: Pose = toPose();

interface Known {
  inertia: Inertia;
  /** A point well inside one of its pieces. */
  heart: Vec;
  thickness: number;
}

interface Watched {
  body: number;
  settings: JointSettings;
  strainAt(pose: Pose, base: Pose): Strain;
}

/** What a sleeper was last found to touch, and its pose in that body's space. */
interface Bed extends Posed {
  body: number;
  ownShape: Shape;
}

export class PropJudge {
  private readonly shapes = new WeakMap<Shape, Known>();
  private readonly joints = new Map<number, Watched>();
  private readonly beds = new Map<number, Bed>();
  /** How many looks in a row have seen each fault. */
  private streaks = new Map<string, number>();
  /** Props that a call or a `report` body has put inside something. Nothing is asked of them until they are clear. */
  private readonly trapped = new Set<number>();
  /** Bodies that were added, moved or changed before this step. */
  private upset = new Set<number>();
  private lastView?: View;
  private energy?: { least: number; mostKinetic: number };
  private isStirred = false;
  /** Whether a call has moved one end of a joint, which may then drag props through anything. */
  private isTorn = false;

  constructor(
    private readonly witness: Witness,
    private readonly tally: PropTally,
    /** Whether nothing in the level can go on moving. */
    private readonly mustSleep: boolean,
  ) {}

  /** Call once a tick's commands are made, with the view from then. */
  notice(commands: readonly Command[], view: View): void {
    const calls = commands.filter((command) => command[1] === 'body' && !isInput(command));
    this.isStirred ||= calls.length > 0;
    for (const [, , id, call] of calls) if (!GENTLE_CALLS.has(call)) this.upset.add(id);
    for (const [, , body, call, given] of calls) {
      const settings = given as JointSettings;
      if (call !== 'add_joint' || !this.witness.world.get_joint(settings.id)) continue;
      const strainAt = strainGauge(settings, remembered(view.bodies, body).pose, this.baseOf(settings, view));
      this.joints.set(settings.id, { body, settings, strainAt });
    }
  }

  judge(before: View, after: View): Failure[] {
    const { world } = this.witness;
    const props = world.get_bodies().filter(({ id }) => isProp(this.settingsOf(id)));
    if (props.length === 0) return [];
    const failures: Omit<Failure, 'tick'>[] = [];
    this.noteTraps(props, before, after);
    this.isStirred ||= after.characters.size > 0;
    const solids = [...after.bodies].filter(([id, { kind }]) => kind === 'solid' && !isProp(this.settingsOf(id)));
    this.isStirred ||= solids.some(([id, view]) => before.bodies.get(id) !== view);
    for (const prop of props) {
      this.tally.ticks++;
      if (prop.is_asleep()) this.tally.asleep++;
      else if (this.mustSleep && world.tick > BEDTIME * world.tick_rate)
        failures.push({ rule: 'restless', body: prop.id });
      if (this.trapped.has(prop.id)) this.tally.trapped++;
      else failures.push(...this.judgeEscape(prop.id, solids, before, after));
    }
    if (world.tick % Math.ceil(LOOK_SECONDS * world.tick_rate) === 0) failures.push(...this.look(props, after));
    return failures.map((failure) => ({ ...failure, tick: world.tick }));
  }

  private settingsOf(id: number) {
    return remembered(this.witness.bodySettings, id);
  }

  private baseOf({ to }: JointSettings, view: View): Pose {
    return to === undefined ? WORLD : remembered(view.bodies, to).pose;
  }

  private posed(id: number, view: View): Posed {
    return { shape: this.settingsOf(id).shape as Shape, pose: remembered(view.bodies, id).pose };
  }

  private known(id: number): Known {
    const [shape, { up }] = [this.settingsOf(id).shape as Shape, this.witness.world];
    let known = this.shapes.get(shape);
    if (!known) {
      const inertia = inertiaOf(shape, up);
      const [child] = shape.type === 'compound' ? shape.children : [];
      const heart = child
        ? toWorld(toPose(child.position, child.rotation), inertiaOf(child.shape, up).centre)
        : inertia.centre;
      known = { inertia, heart, thickness: thicknessOf(shape, up) };
      this.shapes.set(shape, known);
    }
    return known;
  }

  private massOf(id: number): number {
    const { mass, density = 500 } = this.settingsOf(id).motion as Dynamic;
    return mass ?? density * this.known(id).inertia.volume;
  }

  private areJoined(first: number, second: number): boolean {
    return [...this.joints.values()].some(
      ({ body, settings: { to } }) => (body === first && to === second) || (body === second && to === first),
    );
  }

  /** The bodies that a prop must keep out of, and whose bounds are within `margin` of its own. */
  private neighbours(id: number, view: View, margin: number): number[] {
    const own = remembered(view.bodies, id);
    const isSolid = ({ kind, layers }: BodyView) => (kind === 'solid' || kind === 'report') && layers !== 0;
    if (!isSolid(own)) return [];
    const near: number[] = [];
    for (const [other, body] of view.bodies) {
      if (other !== id && isSolid(body) && boundsIn(own).isNear(boundsIn(body), margin)) near.push(other);
    }
    return near;
  }

  private isIn(id: number, other: number, view: View, depth: number): boolean {
    return comesWithin(this.posed(id, view), this.posed(other, view), -depth, this.witness.world.up);
  }

  /** No deeper than is allowed of any prop, or one would be let off its trap only to be reported for it. */
  private trapDepthOf(id: number): number {
    return Math.min(this.known(id).thickness / 4, MAX_PENETRATION / 2);
  }

  private noteTraps(props: readonly Body[], before: View, after: View): void {
    const { upset, trapped } = this;
    // A call also moves the children of its body.
    for (const body of upset.size > 0 ? this.witness.world.get_bodies() : []) {
      for (let link = body.get_parent(); link; link = link.get_parent()) if (upset.has(link.id)) upset.add(body.id);
    }
    // And a teleport takes its cargo along.
    for (const { id } of upset.size > 0 ? props : []) {
      const former = this.lastView?.bodies.get(id);
      if (former && !isSamePose(former.pose, remembered(before.bodies, id).pose)) upset.add(id);
    }
    this.lastView = after;
    const unstoppable = [...after.bodies].flatMap(([id, { kind }]) => (kind === 'report' ? id : []));
    for (const { id } of upset.size + unstoppable.length + trapped.size > 0 ? props : []) {
      if (trapped.has(id)) continue;
      const view = upset.size > 0 ? before : after;
      const isCause = (other: number) =>
        upset.has(id) || upset.has(other) || trapped.has(other) || unstoppable.includes(other);
      const depth = this.trapDepthOf(id);
      if (this.neighbours(id, view, 0).some((other) => isCause(other) && this.isIn(id, other, view, depth)))
        trapped.add(id);
    }
    for (const [id, { body, settings }] of this.joints) {
      this.isTorn ||= this.witness.world.tick > 1 && (upset.has(body) || upset.has(settings.to ?? 0));
      if (!this.witness.world.get_joint(id)) this.joints.delete(id);
    }
    upset.clear();
  }

  /** No solid may be met by the path of a point well inside a prop, as that solid sees it. */
  private judgeEscape(id: number, solids: [number, BodyView][], before: View, after: View): Omit<Failure, 'tick'>[] {
    const [was, is] = [remembered(before.bodies, id), remembered(after.bodies, id)];
    if (is.kind !== 'solid' || this.isTorn) return [];
    const [from, to] = [was, is].map(({ pose }) => toWorld(pose, this.known(id).heart));
    const path = boundsOf([from, to]);
    for (const [other, solid] of solids) {
      const former = remembered(before.bodies, other);
      if ((former === solid && was === is) || solid.layers === 0) continue;
      if (!path.isNear(boundsIn(solid), 0) && !path.isNear(boundsIn(former), 0) && former === solid) continue;
      const [first, last] = [toLocal(former.pose, from), toLocal(solid.pose, to)];
      if (solid.solid.distance([first, last], 2 * ON_SURFACE) > ON_SURFACE || this.areJoined(id, other)) continue;
      // In a tick of several steps it may have bounced, and so gone round.
      const mayBend = this.witness.world.tick_rate < LEAST_STEP_RATE;
      if (mayBend && !passedThrough(solid.solid, [first, first], [last, last], ROUTE_RADIUS)) continue;
      this.trapped.add(id);
      if (this.isOverloaded(after)) return [];
      return [{ rule: 'escape', body: id, detail: `into body ${other}, after ${distance(from, to).toFixed(3)} m` }];
    }
    return [];
  }

  /** Whether a prop that is over `MAX_MASS_RATIO` times as heavy as another is anywhere in the level. */
  private isOverloaded(view: View): boolean {
    const masses = [...view.bodies.keys()].filter((id) => isProp(this.settingsOf(id))).map((id) => this.massOf(id));
    return Math.max(...masses) > MAX_MASS_RATIO * Math.min(...masses);
  }

  private look(props: readonly Body[], view: View): Omit<Failure, 'tick'>[] {
    const seen: Omit<Failure, 'tick'>[] = [];
    const isOverloaded = this.isOverloaded(view);
    for (const prop of props) {
      const { id } = prop;
      const near = this.neighbours(id, view, MAX_HOVER).filter((other) => !this.areJoined(id, other));
      if (this.trapped.has(id)) {
        if (!near.some((other) => this.isIn(id, other, view, this.trapDepthOf(id)))) this.trapped.delete(id);
        continue;
      }
      if (prop.is_asleep() && this.isInMidAir(id, near, view)) seen.push({ rule: 'floating', body: id });
      for (const other of isOverloaded || this.isTorn ? [] : near) {
        if (this.trapped.has(other) || remembered(view.bodies, other).kind === 'report') continue;
        if (other < id && isProp(this.settingsOf(other))) continue;
        this.tally.pairs++;
        if (this.isIn(id, other, view, MAX_PENETRATION))
          seen.push({ rule: 'penetration', body: id, detail: `in body ${other}` });
      }
    }
    for (const [id, { body, settings, strainAt }] of this.trapped.size > 0 || this.isTorn ? [] : this.joints) {
      this.tally.joints++;
      const strain = strainAt(remembered(view.bodies, body).pose, this.baseOf(settings, view));
      if (strain.some((part, index) => part > MAX_STRAIN[index]))
        seen.push({ rule: 'joint', body, detail: `${settings.type} ${id}` });
    }
    const counted = seen.map(
      (fault) => [JSON.stringify(fault), (this.streaks.get(JSON.stringify(fault)) ?? 0) + 1] as const,
    );
    this.streaks = new Map(counted);
    return [...seen.filter((_, index) => counted[index][1] >= LASTING_LOOKS), ...this.judgeEnergy(props, view)];
  }

  /** To show that two shapes touch takes the whole search, so it is not shown twice for the same poses. */
  private hasBed(id: number, near: readonly number[], view: View): boolean {
    const own = this.posed(id, view);
    const bedOn = (body: number): Bed => {
      const { shape, pose } = this.posed(body, view);
      return { body, shape, ownShape: own.shape, pose: poseWithin(pose, own.pose) };
    };
    const former = this.beds.get(id);
    if (former && near.includes(former.body)) {
      const { shape, pose } = bedOn(former.body);
      const shift = distance(pose.position, former.pose.position) + angleBetween(pose.rotation, former.pose.rotation);
      if (shape === former.shape && own.shape === former.ownShape && shift < SAME_PLACE) return true;
    }
    const body = near.find((other) => this.isIn(id, other, view, -MAX_HOVER));
    if (body !== undefined) this.beds.set(id, bedOn(body));
    return body !== undefined;
  }

  private isInMidAir(id: number, near: readonly number[], view: View): boolean {
    const own = remembered(view.bodies, id);
    const isHung = [...this.joints.values()].some(({ body, settings }) => body === id || settings.to === id);
    const mayBeHeld = [...view.bodies.values()].some(
      (body) => (body.isSilent || body.kind === 'one_way') && boundsIn(own).isNear(boundsIn(body), MAX_HOVER),
    );
    if (isHung || mayBeHeld || own.kind !== 'solid' || this.hasBed(id, near, view)) return false;
    return ![...view.characters.values()].some(({ axis, radius }) =>
      boundsIn(own).isNear(boundsOf(axis), radius + MAX_HOVER),
    );
  }

  private judgeEnergy(props: readonly Body[], view: View): Omit<Failure, 'tick'>[] {
    const isDriven = [...this.joints.values()].some(({ settings }) => settings.motor || settings.spring);
    const hasSource = [...this.witness.bodySettings.values()].some((body) => body.water || body.surface_velocity);
    if (this.isStirred || isDriven || hasSource || this.trapped.size > 0) this.energy = undefined;
    this.isStirred = false;
    if (view.characters.size > 0) return [];
    let [mass, kinetic, potential] = [0, 0, 0];
    for (const prop of props) {
      const [{ inertia }, { pose }, own] = [
        this.known(prop.id),
        remembered(view.bodies, prop.id),
        this.massOf(prop.id),
      ];
      const centre = toWorld(pose, inertia.centre);
      // A point's velocity is the mean of the last tick, which is next to nothing in the tick of a bounce.
      const velocity = toVec(prop.get_velocity());
      const spin = rotate(inverse(pose.rotation), toVec(prop.get_angular_velocity()));
      mass += own;
      kinetic += own * (dot(velocity, velocity) / 2 + spinEnergy(inertia, spin));
      potential += own * GRAVITY * dot(centre, upVector(this.witness.world.up));
    }
    if (this.energy) this.tally.energies++;
    const { least, mostKinetic } = this.energy ?? { least: Infinity, mostKinetic: 0 };
    const total = kinetic + potential;
    this.energy =
      total < least ? { least: total, mostKinetic: kinetic } : { least, mostKinetic: Math.max(mostKinetic, kinetic) };
    if (total - least <= mass * GRAVITY * ENERGY_HEIGHT + ENERGY_SHARE * mostKinetic) return [];
    return [
      { rule: 'energy', detail: `enough to lift everything by ${((total - least) / mass / GRAVITY).toFixed(3)} m` },
    ];
  }
}
