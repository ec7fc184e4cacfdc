import { SurefootError } from '../../error.js';
import type { Bridge } from '../bridge.js';
import type { Jolt } from '../module.js';
import { slotOf } from '../physics.js';
import { countLayers } from '../proxy-layer.js';
import type { Recorders } from '../recorders.js';
import { Change } from '../watch.js';
import { Adoption } from './adoption.js';
import { capture, gameBodyIds } from './capture.js';
import { ChosenIds } from './chosen-ids.js';
import { type Contents, isAdded, readContents, writeContents } from './contents.js';
import { damagedState } from './format.js';
import { Motion } from './motion.js';
import { SceneChange } from './scene.js';
import { layerIn } from './settings.js';

/** Metres. Far outside the sizes of any character, and well inside what Jolt can compute with. */
const [SMALLEST_RADIUS, LARGEST_SIZE] = [1e-4, 1e4];

/** Saves and restores Jolt and the adapter as bytes, which any machine with the same scene can take. */
export class States {
  private readonly bridge: Bridge;
  private readonly recorders: Recorders;
  private readonly motion: Motion;
  private readonly chosenIds: ChosenIds;
  private readonly layerCount: number;
  /** The state to return to if a restore fails half way. */
  private readonly fallback = {};

  /** From now on, nothing that Jolt does may rest on a past that the bytes do not hold. */
  constructor(bridge: Bridge, recorders: Recorders) {
    const { physics } = bridge;
    this.bridge = bridge;
    this.recorders = recorders;
    this.motion = new Motion(physics);
    this.chosenIds = new ChosenIds(physics);
    this.layerCount = countLayers(physics.jolt, physics.runtime);
    bridge.proxies.isPortable = true;
  }

  save(): Uint8Array {
    const joltIds = gameBodyIds(this.bridge);
    this.chosenIds.check(joltIds);
    return writeContents(capture(this.bridge, this.motion, joltIds));
  }

  restore(bytes: Uint8Array): void {
    const { bridge, motion, recorders } = this;
    const { physics, proxies, mirrors } = bridge;
    const contents = readContents(bytes);
    this.check(contents);
    // Ahead of any change, since a body must not be destroyed under a constraint.
    motion.checkConstraints(contents.streams);
    const adoption = new Adoption(bridge, contents);
    const drives = adoption.drives();
    const isReshaped = (joltId: number): boolean => ((contents.pending.get(joltId) ?? 0) & Change.Reshaped) !== 0;
    // Jolt distrusts a body's contacts for one step after it is reshaped, and only a new body is rid of that.
    const change = new SceneChange(physics, motion, bridge.setup.makeBody, (body, joltId) =>
      (reshaped.has(joltId) && !isReshaped(joltId)) || !adoption.hasShape(body, joltId) ? 'shape' : undefined,
    );
    const presentIds = gameBodyIds(bridge);
    const reshaped = new Set(presentIds.filter((joltId) => mirrors.isWaiting(joltId, Change.Reshaped)));
    const formerProxies = proxies.save();
    recorders.save(this.fallback);
    change.onUndo(mirrors.markPending());
    try {
      change.takeOutOthers(presentIds, contents.bodies);
      reshaped.clear();
      change.onUndo(() => proxies.restore(formerProxies));
      proxies.restore(contents.proxies);
      for (const record of contents.bodies) change.bringIn(record);
      this.checkCount(contents);
      const adopted = adoption.mirrors();
      motion.restore(contents.streams);
      mirrors.adopt(adopted);
    } catch (error) {
      change.undo();
      recorders.restore(this.fallback);
      throw error;
    }
    change.commit();
    for (const record of contents.bodies) {
      const { joltId, spareMotion } = record;
      if (!isAdded(record)) motion.restoreBody(physics.find(joltId) as Jolt.Body, spareMotion);
      if (isReshaped(joltId)) physics.bodies.InvalidateContactCache(physics.id(joltId));
    }
    bridge.drives.restore(drives);
    bridge.loads = contents.loads;
    this.chosenIds.reset(contents.bodies.map(({ joltId }) => joltId));
  }

  dispose(): void {
    this.chosenIds.dispose();
  }

  private check({ tick, bodies, entries, proxies }: Contents): void {
    const { world, physics } = this.bridge;
    if (tick !== world.tick) {
      const found = `The Jolt state is of tick ${tick}, and the world is at ${world.tick}`;
      throw new SurefootError('out_of_turn', `${found}. Restore the world first, and then call restore_bytes.`);
    }
    const standIns = [...proxies.standIns.values()];
    const slots = [...bodies, ...standIns].map(({ joltId }) => slotOf(joltId));
    if (new Set(slots).size < slots.length) throw damagedState('two of its bodies have one slot');
    if (
      standIns.some(
        ({ radius, halfHeight }) => radius < SMALLEST_RADIUS || radius + Math.abs(halfHeight) > LARGEST_SIZE,
      )
    )
      throw damagedState("a proxy's size in it is out of range");
    const maxBodies = physics.system.GetMaxBodies();
    if ([...slots, ...entries.map(({ joltId }) => slotOf(joltId))].some((slot) => slot >= maxBodies))
      throw new SurefootError(
        'jolt_differs',
        `The state has a body whose index is not below mMaxBodies, ${maxBodies}.`,
      );
    const layers = [proxies.choice, ...entries].map(({ layer }) => layer);
    if ([...layers, ...bodies.map(({ settings }) => layerIn(settings))].some((layer) => layer >= this.layerCount))
      throw new SurefootError('jolt_differs', "The state has an object layer that Jolt's layer tables lack.");
  }

  private checkCount({ bodies, proxies }: Contents): void {
    if (this.bridge.physics.system.GetNumBodies() !== bodies.length + proxies.standIns.size)
      throw new SurefootError('jolt_differs', 'make_body has made a body that it was not asked for.');
  }
}
