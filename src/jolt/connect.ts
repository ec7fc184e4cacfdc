import { Body } from '../api/body.js';
import { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import { checkBytes } from '../host/encoding/values.js';
import type { Link } from '../host/link.js';
import { highestId } from '../host/records/memory.js';
import { Bridge } from './bridge.js';
import { Callbacks } from './callbacks.js';
import { intercept } from './intercept.js';
import { bodyFor, characterFor, checkJoltId, findJoltBody, joltBodyFor, proxyFor, requireBodyFor } from './lookups.js';
import { checkSetup } from './options.js';
import { checkModule, Physics } from './physics.js';
import { checkProxyLayer } from './proxy-layer.js';
import { Recorders } from './recorders.js';
import { Snapshots } from './snapshots.js';
import { States } from './state/states.js';
import { Ticks } from './ticks.js';
import type { JoltConnection, JoltInterface, JoltModule, JoltOptions } from './types.js';
import { Change } from './watch.js';

/** Mirrors what there is, or throws with the world and Jolt as they were. */
function start(bridge: Bridge, callbacks: Callbacks): void {
  const { world, link, physics, mirrors } = bridge;
  const before = world.save();
  try {
    callbacks.shield(() => {
      mirrors.update();
      bridge.proxies.update();
    });
    callbacks.rethrow();
  } catch (error) {
    callbacks.shield(() => bridge.dispose());
    world.restore(before);
    throw error;
  }
  link.adapter = {
    bodyIdOf(value) {
      const joltId = physics.idOf(value);
      return joltId === undefined ? undefined : requireBodyFor(bridge, joltId).id;
    },
    onRestore: () => mirrors.onWorldRestored(highestId(link, 'body')),
  };
}

function drive(bridge: Bridge, body: unknown, joltBody: unknown): void {
  const { link, mirrors, proxies } = bridge;
  const joltId = checkJoltId(bridge, joltBody);
  if (!findJoltBody(bridge, joltId).IsKinematic() || proxies.ownerOf(joltId) !== undefined)
    throw new SurefootError(
      'wrong_motion',
      `drive needs a kinematic body of the game's, and Jolt body ${joltId} is not one.`,
    );
  if (bridge.physics.idOf(body) !== undefined || mirrors.joltIdOf(Body.idIn(link, body)) !== undefined)
    throw new SurefootError('conflicting_options', 'drive needs a body from add_body first, not one that Jolt moves.');
  bridge.drives.start(Body.idIn(link, body), joltId);
  mirrors.note(joltId, Change.Touched);
}

function checkFree(link: Link): void {
  link.flush();
  if (link.adapter)
    throw new SurefootError('already_connected', 'The world is already connected to Jolt; call disconnect() first.');
}

/**
 * Joins a world to a Jolt world with the same axes. Jolt's bodies are mirrored into it, its characters appear in
 * Jolt and push dynamic bodies, and `set_reference_frame` takes a Jolt body.
 */
export function connect_jolt<Module extends JoltModule>(
  world: World,
  Jolt: Module,
  jolt_interface: JoltInterface,
  options: JoltOptions<Module['Body']['prototype']> = {},
): JoltConnection<Module['Body']['prototype']> {
  const link = World.linkOf(world);
  const [jolt, runtime] = checkModule(Jolt, jolt_interface);
  const setup = checkSetup(options);
  checkProxyLayer(jolt, runtime, setup.proxyLayer);
  checkFree(link);
  const callbacks = new Callbacks(jolt);
  const bridge = new Bridge(world, link, new Physics(jolt, runtime), setup);
  start(bridge, callbacks);
  const recorders = new Recorders(bridge.physics);
  const snapshots = new Snapshots(bridge, recorders);
  let states: States | undefined;
  let isConnected = true;

  /** Jolt's memory must not be touched once it has been freed, nor stepped if the world cannot follow. */
  function open(): Bridge {
    if (!isConnected) throw new SurefootError('not_connected', 'The connection to Jolt was ended by disconnect().');
    link.flush();
    return bridge;
  }

  function between(call: string): Bridge {
    open().checkBetweenTicks(call);
    return bridge;
  }

  function statesFor(call: string): States {
    between(call);
    states ??= new States(bridge, recorders);
    return states;
  }

  /** For a call that wakes, adds or removes bodies, which Jolt tells the game's listeners. */
  function finish(work: () => void): void {
    callbacks.shield(work);
    callbacks.rethrow();
  }

  function disconnect(): void {
    if (!isConnected) return;
    isConnected = false;
    link.adapter = undefined;
    stopGuarding();
    ticks.dropCover();
    states?.dispose();
    recorders.dispose();
    callbacks.shield(() => bridge.dispose());
    if (!link.isDisposed) bridge.mirrors.removeAll();
  }

  // `Jolt.destroy` calls this. A connection that outlived it would write to freed memory.
  const stopGuarding = intercept(runtime, '__destroy__', () => {
    disconnect();
    return () => callbacks.rethrow();
  });
  const ticks = new Ticks(open, callbacks, setup.collisionSteps);

  return {
    jolt_update: () => ticks.update(),
    jolt_advance: (seconds, beforeTick) => ticks.advance(seconds, beforeTick),
    before_jolt_step: () => ticks.before(),
    after_jolt_step: () => ticks.after(),
    get_body: (joltBody) => bodyFor(bridge, checkJoltId(open(), joltBody)),
    get_jolt_body: (body) => joltBodyFor(open(), body),
    get_character: (joltBody) => characterFor(bridge, checkJoltId(open(), joltBody)),
    get_proxy: (character) => proxyFor(open(), character),
    drive: (body, joltBody) => finish(() => drive(open(), body, joltBody)),
    stop_driving: (joltBody) => finish(() => open().drives.stop(checkJoltId(bridge, joltBody))),
    refresh(joltBody) {
      const { mirrors } = between('refresh');
      if (joltBody === undefined) mirrors.noteAll(Change.Reshaped);
      else mirrors.note(checkJoltId(bridge, joltBody), Change.Reshaped);
      finish(() => mirrors.update());
    },
    save(into) {
      between('save');
      return snapshots.save(into);
    },
    restore(snapshot) {
      between('restore');
      finish(() => snapshots.restore(snapshot));
    },
    save_bytes: () => statesFor('save_bytes').save(),
    restore_bytes: (bytes) => finish(() => statesFor('restore_bytes').restore(checkBytes(bytes, 'bytes'))),
    disconnect() {
      disconnect();
      callbacks.rethrow();
    },
  };
}
