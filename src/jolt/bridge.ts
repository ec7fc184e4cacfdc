import type { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import type { Link } from '../host/link.js';
import type { WorldEvent } from '../types.js';
import { Drives } from './drives.js';
import { applyForce } from './forces.js';
import { Mirrors } from './mirrors.js';
import type { Setup } from './options.js';
import type { Physics } from './physics.js';
import { Proxies } from './proxies.js';
import { pushesOf } from './pushes.js';
import { Roster } from './roster.js';
import { findTouches } from './touches.js';
import { Change, watchBodies } from './watch.js';
import { type Loads, weightsOf } from './weights.js';

/** The parts of one connection, and the order in which they act in a tick. */
export class Bridge {
  readonly world: World;
  readonly link: Link;
  readonly physics: Physics;
  readonly setup: Setup;
  readonly mirrors: Mirrors;
  readonly proxies: Proxies;
  readonly drives: Drives;
  loads: Loads = new Map();
  private readonly roster: Roster;
  private readonly stopWatching: () => void;
  private isMidTick = false;

  constructor(world: World, link: Link, physics: Physics, setup: Setup) {
    this.world = world;
    this.link = link;
    this.physics = physics;
    this.setup = setup;
    this.roster = new Roster(world, link);
    this.mirrors = new Mirrors(world, link, physics, setup, {
      isProxy: (joltId) => this.proxies.ownerOf(joltId) !== undefined,
      isDriven: (joltId) => this.drives.has(joltId),
      isMidTick: () => this.isMidTick,
    });
    const touch = (joltId: number): void => this.mirrors.note(joltId, Change.Touched);
    this.proxies = new Proxies(link, physics, setup, this.roster, this.mirrors.census, touch);
    this.drives = new Drives(world, physics, link.tickRate, touch);
    this.stopWatching = watchBodies(
      physics,
      (joltId, change) => this.onGameChange(joltId, change),
      (address) => this.mirrors.noteShapeEdited(address),
    );
  }

  checkBetweenTicks(call: string): void {
    if (this.isMidTick)
      throw new SurefootError('out_of_turn', `${call} cannot come between before_jolt_step and after_jolt_step.`);
  }

  /** All that can be refused is here, and ahead of the forces, so a tick that throws can be tried again. */
  beforeStep(): void {
    const { physics, setup } = this;
    const { tickRate } = this.link;
    // The game may have teleported or removed a platform.
    this.drives.update(false);
    this.mirrors.beforeStep();
    this.proxies.update();
    const touches = findTouches(this.world, this.link, this.roster.members, this.mirrors.census, physics);
    if (touches.length > 0 || this.loads.size > 0) {
      const [weights, loads] = weightsOf(physics, touches, this.loads, setup.massOf, tickRate);
      const pushes = touches
        .filter(({ others }) => others.length > 0)
        .flatMap((each) => pushesOf(physics, each, setup.strengthOf(each.character), tickRate));
      for (const force of [...weights, ...pushes]) applyForce(physics, force);
      this.loads = loads;
    }
    this.proxies.beforeStep();
    this.isMidTick = true;
  }

  afterStep(): WorldEvent[] {
    if (!this.isMidTick)
      throw new SurefootError('out_of_turn', "after_jolt_step needs a before_jolt_step, ahead of Jolt's Step.");
    this.isMidTick = false;
    this.proxies.afterStep();
    const fallenAsleep = this.mirrors.afterStep();
    const events = this.world.step();
    for (const joltId of fallenAsleep) this.mirrors.wakeIfHeld(joltId);
    this.drives.update(true);
    this.proxies.move();
    return events;
  }

  dispose(): void {
    this.stopWatching();
    this.drives.stopAll();
    this.proxies.dispose();
    this.physics.dispose();
  }

  private onGameChange(joltId: number, change: number): void {
    if (change === Change.Moved) {
      this.mirrors.teleport(joltId);
      return;
    }
    this.mirrors.note(joltId, change);
    this.proxies.onGameChange(joltId, change === Change.Destroyed);
    if (change === Change.Destroyed) this.drives.forget(joltId);
  }
}
