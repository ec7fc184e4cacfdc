import { SurefootError } from '../error.js';
import { wrongType } from '../host/encoding/values.js';
import type { Bridge } from './bridge.js';
import type { DrivesState } from './drives.js';
import type { MirrorsState } from './mirrors.js';
import type { ProxiesState } from './proxies.js';
import type { Recorders } from './recorders.js';
import type { JoltSnapshot } from './types.js';
import type { Loads } from './weights.js';

/** All but Jolt's own state, which `Recorders` has. */
interface Contents {
  world: Uint8Array;
  gameBodies: Uint32Array;
  mirrors: MirrorsState;
  proxies: ProxiesState;
  drives: DrivesState;
  loads: Loads;
}

/** Joins a body's id in `gameBodies`. No id has this bit. */
const NOT_ADDED = 0x8000_0000;

function describeDifference(saved: Uint32Array, present: Uint32Array): string | undefined {
  if (saved.length === present.length && saved.every((body, index) => body === present[index])) return undefined;
  const [before, now] = [new Set(saved), new Set(present)];
  const lost = saved.find((body) => !now.has(body));
  if (lost === undefined) return `Jolt body ${(present.find((body) => !before.has(body)) ?? 0) & ~NOT_ADDED} is newer`;
  if (!now.has((lost ^ NOT_ADDED) >>> 0)) return `Jolt body ${lost & ~NOT_ADDED} has been destroyed`;
  return `Jolt body ${lost & ~NOT_ADDED} has been ${lost & NOT_ADDED ? 'added' : 'removed'}`;
}

/** Saves and restores the world, Jolt and the adapter together. */
export class Snapshots {
  private readonly bridge: Bridge;
  private readonly recorders: Recorders;
  private readonly contents = new WeakMap<object, Contents>();
  /** The state to return to if Jolt fails half way through a restore. */
  private readonly fallback = {};

  constructor(bridge: Bridge, recorders: Recorders) {
    this.bridge = bridge;
    this.recorders = recorders;
  }

  save(into: JoltSnapshot | undefined): JoltSnapshot {
    const { world, mirrors, proxies, drives, loads } = this.bridge;
    const bytes = world.save(into === undefined ? undefined : this.open(into, 'into').world);
    const snapshot = Object.assign(into ?? {}, { tick: world.tick });
    this.recorders.save(snapshot);
    this.contents.set(snapshot, {
      world: bytes,
      gameBodies: this.gameBodies(),
      mirrors: mirrors.save(),
      proxies: proxies.save(),
      drives: drives.save(),
      loads,
    });
    return snapshot;
  }

  restore(snapshot: JoltSnapshot): void {
    const { bridge } = this;
    const saved = this.open(snapshot, 'snapshot');
    const difference = describeDifference(saved.gameBodies, this.gameBodies());
    if (difference) {
      const advice = 'Jolt restores only motion, so first give it the bodies that it had, with CreateBodyWithID.';
      throw new SurefootError('jolt_differs', `${difference} since the snapshot of tick ${snapshot.tick}. ${advice}`);
    }
    const proxies = bridge.proxies.save();
    this.recorders.save(this.fallback);
    try {
      bridge.proxies.restore(saved.proxies);
      if (!this.recorders.restore(snapshot)) {
        const cause = `Jolt refused the snapshot of tick ${snapshot.tick}`;
        throw new SurefootError('jolt_differs', `${cause}; first give it the constraints that it had.`);
      }
      this.restoreWorld(saved.world);
    } catch (error) {
      bridge.proxies.restore(proxies);
      this.recorders.restore(this.fallback);
      throw error;
    }
    bridge.drives.restore(saved.drives);
    bridge.mirrors.restore(saved.mirrors);
    bridge.loads = saved.loads;
  }

  /** The adapter must not take this for a restore of the world alone. */
  private restoreWorld(bytes: Uint8Array): void {
    const { link, world } = this.bridge;
    const { adapter } = link;
    link.adapter = undefined;
    try {
      world.restore(bytes);
    } finally {
      link.adapter = adapter;
    }
  }

  private open(snapshot: JoltSnapshot, name: string): Contents {
    const contents = this.contents.get(snapshot);
    if (!contents) throw wrongType(name, 'what save() of this connection gave', snapshot);
    return contents;
  }

  private gameBodies(): Uint32Array {
    const { physics, proxies } = this.bridge;
    return physics
      .allIds()
      .filter((joltId) => proxies.ownerOf(joltId) === undefined)
      .map((joltId) => (physics.bodies.IsAdded(physics.id(joltId)) ? joltId : joltId | NOT_ADDED));
  }
}
