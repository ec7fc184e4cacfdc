// A game whose callbacks throw, and which carries on, ends as one whose callbacks do not.
import type { WorldEvent } from 'surefoot';
import { expect, test } from 'vitest';
import { STANDING, TICK } from '../support/formulas.js';
import { freeMemory, jolt, joltPoseOf, type Lab, openLab } from './lab.js';

const TICKS = 60;
const MISTAKE = new Error('a mistake in the game');

function listen(lab: Lab, call: (name: string) => void): void {
  const hooks = (...names: string[]) => Object.fromEntries(names.map((name) => [name, () => call(name)]));
  const contacts = hooks('OnContactValidate', 'OnContactAdded', 'OnContactPersisted', 'OnContactRemoved');
  const activations = hooks('OnBodyActivated', 'OnBodyDeactivated');
  lab.system.SetContactListener(lab.own(Object.assign(new jolt.ContactListenerJS(), contacts)));
  lab.system.SetBodyActivationListener(lab.own(Object.assign(new jolt.BodyActivationListenerJS(), activations)));
  lab.system.AddStepListener(lab.own(Object.assign(new jolt.PhysicsStepListenerJS(), hooks('OnStep'))));
}

/** A player jumps and walks into a crate, while bodies and characters arrive. `faulty` throws the first three times. */
async function play(faulty: string | undefined, run: (lab: Lab) => WorldEvent[]) {
  const lab = await openLab();
  let [isArmed, thrown, caught] = [false, 0, 0];
  function call<Result>(name: string, result?: Result): Result {
    if (!isArmed || name !== faulty || thrown === 3) return result as Result;
    thrown++;
    throw MISTAKE;
  }
  listen(lab, call);
  lab.deck(20);
  const crate = lab.add(lab.box([0.5, 0.5, 0.5]), { position: [1.5, 0, 0.5], motion: 'dynamic', mass: 10 });
  lab.bodies.DeactivateBody(crate.GetID());
  lab.connect({
    filter: () => call('filter', true),
    settings: () => call('settings', {}),
    proxy_id: ({ id }) => call('proxy_id', 100 + id),
    mass: () => call('mass', 70),
    strength: () => call('strength', 500),
  });
  lab.add(lab.box([2, 2, 0.1]), { position: [0, 9, 0.1], motion: 'dynamic', mass: 200 });
  lab.world.add_character({ position: [0, 0, STANDING] }).set_move(1, 0);
  lab.world.add_character({ position: [0, 9, STANDING + 0.5] });
  const events: WorldEvent[] = [];
  while (lab.world.tick < TICKS) {
    isArmed = true;
    try {
      events.push(...run(lab));
    } catch (error) {
      if (error !== MISTAKE) throw error;
      caught++;
    }
    isArmed = false;
  }
  const outcome = { events, hash: lab.world.hash(), crate: joltPoseOf(crate) };
  lab.close();
  return { outcome, caught };
}

const update = (lab: Lab) => lab.connection.jolt_update();
const LISTENERS = ['OnContactValidate', 'OnContactAdded', 'OnBodyActivated', 'OnStep'];

test.each([...LISTENERS, 'filter', 'settings', 'proxy_id', 'mass', 'strength'])('%s in jolt_update', async (name) => {
  const [clean, faulty] = [await play(undefined, update), await play(name, update)];
  expect(clean.outcome.events.length).toBeGreaterThan(0);
  expect(faulty.caught).toBeGreaterThan(0);
  expect(faulty.outcome).toEqual(clean.outcome);
});

test.each(LISTENERS)('%s in jolt_advance, which neither gains nor loses a tick', async (name) => {
  let frames = 0;
  const faulty = await play(name, (lab) => {
    frames++;
    return lab.connection.jolt_advance(4 * TICK).events;
  });
  expect([faulty.caught > 0, frames]).toEqual([true, TICKS / 4]);
  expect(faulty.outcome).toEqual((await play(undefined, update)).outcome);
});

test.each(LISTENERS)("%s in the halves of a tick, or in the game's own Step between them", async (name) => {
  const faulty = await play(name, ({ connection, runtime }) => {
    connection.before_jolt_step();
    runtime.Step(TICK, 1);
    return connection.after_jolt_step();
  });
  expect(faulty.caught).toBeGreaterThan(0);
  expect(faulty.outcome).toEqual((await play(undefined, update)).outcome);
});

test('disconnect frees everything before it throws', async () => {
  const lab = await openLab();
  let isArmed = false;
  listen(lab, () => {
    if (isArmed) throw MISTAKE;
  });
  lab.add(lab.box([2, 2, 2]), { fields: { mIsSensor: true } });
  lab.world.add_character();
  const cycle = () => {
    lab.connect();
    lab.run(1);
    isArmed = true;
    expect(lab.connection.disconnect).toThrow(MISTAKE);
    isArmed = false;
    return freeMemory();
  };
  expect(cycle()).toBe(cycle());
  expect([lab.world.get_bodies(), lab.system.GetNumBodies()]).toEqual([[], 1]);
});

test('a listener has its own methods again after a tick, and after a disconnect in the middle of one', async () => {
  const lab = await openLab();
  const OnStep = () => {};
  const listener = lab.own(Object.assign(new jolt.PhysicsStepListenerJS(), { OnStep }));
  const { jolt_update, before_jolt_step, disconnect } = lab.connect();
  jolt_update();
  expect(listener.OnStep).toBe(OnStep);
  before_jolt_step();
  disconnect();
  expect(listener.OnStep).toBe(OnStep);
});
