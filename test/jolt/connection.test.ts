import { create_world } from 'surefoot';
import { connect_jolt } from 'surefoot/jolt';
import { describe, expect, test } from 'vitest';
import { bad, expectRefusal } from '../api/refusals.js';
import { STANDING } from '../support/formulas.js';
import { IDENTITY } from '../support/poses.js';
import { ZERO } from '../support/vectors.js';
import { sized } from '../tiers/size.js';
import { freeMemory, idOf, type Jolt, jolt, Lab, MOVING_LAYER, openLab } from './lab.js';
import { Yard } from './yard.js';

function addCloth(lab: Lab): Jolt.Body {
  const shared = new jolt.SoftBodySharedSettings();
  const vertex = lab.own(new jolt.SoftBodySharedSettingsVertex());
  for (const x of [0, 1, 2]) {
    vertex.mPosition = lab.own(new jolt.Float3(x, x * x, 0));
    shared.mVertices.push_back(vertex);
  }
  shared.AddFace(lab.own(new jolt.SoftBodySharedSettingsFace(0, 1, 2, 0)));
  shared.Optimize();
  const settings = new jolt.SoftBodyCreationSettings(
    shared,
    lab.point([9, 9, 9]),
    lab.rotation(IDENTITY),
    MOVING_LAYER,
  );
  const cloth = lab.bodies.CreateSoftBody(lab.own(settings));
  lab.bodies.AddBody(cloth.GetID(), jolt.EActivation_Activate);
  return cloth;
}

describe("Jolt's memory", () => {
  const TICKS = sized(1000, 10_000);

  test(`is back to the byte after ${TICKS.toLocaleString('en-US')} ticks and 100 connections`, async () => {
    const lab = await openLab();
    const yard = new Yard(lab);
    const cycle = (ticks: number): void => {
      yard.connect();
      const { save, restore, refresh, disconnect } = lab.connection;
      for (let tick = 0; tick < ticks; tick++) yard.step();
      restore(save());
      refresh();
      disconnect();
      for (const leftover of [...lab.world.get_bodies(), ...lab.world.get_characters()]) leftover.remove();
    };
    // Jolt keeps what its first steps and its first proxies make it allocate.
    cycle(200);
    const before = freeMemory();
    cycle(TICKS);
    expect(freeMemory()).toBe(before);
    for (let index = 0; index < 100; index++) cycle(3);
    expect(freeMemory()).toBe(before);
  });

  test('is all back once the game has destroyed its own, and the measure sees a single vector', async () => {
    async function live(): Promise<void> {
      const lab = await openLab();
      const yard = new Yard(lab);
      yard.connect();
      for (let tick = 0; tick < 200; tick++) yard.step();
      lab.connection.save();
      lab.close();
    }
    await live();
    const before = freeMemory();
    await live();
    expect(freeMemory()).toBe(before);
    const vector = new jolt.Vec3();
    expect(freeMemory()).toBeLessThan(before);
    jolt.destroy(vector);
  });
});

test("Jolt's debug build asserts nothing", async () => {
  const module = await (await import('jolt-physics/debug-wasm-compat')).default();
  const lab = await openLab({ module });
  const yard = new Yard(lab);
  yard.connect();
  const snapshot = lab.connection.save();
  for (let tick = 0; tick < 140; tick++) yard.step();
  const seen = yard.observe();
  lab.connection.restore(snapshot);
  for (let tick = 0; tick < 140; tick++) yard.step();
  expect(yard.observe()).toEqual(seen);
});

describe('disconnect', () => {
  test('leaves both sides as they were, and refuses further calls', async () => {
    const lab = await openLab();
    const floor = lab.deck(5);
    const own = lab.world.add_body({ shape: { type: 'sphere', radius: 1 }, position: [9, 0, 0] });
    const members = Object.getOwnPropertyNames(lab.bodies);
    const { disconnect, ...calls } = lab.connect();
    const player = lab.world.add_character({ position: [0, 0, STANDING] });
    lab.run(1);
    disconnect();
    disconnect();
    expect([lab.world.get_bodies(), lab.system.GetNumBodies()]).toEqual([[own], 1]);
    expect(Object.getOwnPropertyNames(lab.bodies)).toEqual(members);
    for (const call of Object.values(calls)) expectRefusal(() => call(bad(floor), bad(floor)), 'not_connected');
    expectRefusal(() => player.set_reference_frame(floor), 'not_connected', /connect_jolt/);
  });

  test("gives Jolt's classes their own methods back when the last connection goes", async () => {
    const labs = [await openLab(), await openLab()];
    const methods = (): unknown[] => [jolt.Body.prototype.SetIsSensor, jolt.Ragdoll.prototype.SetPose];
    const before = methods();
    const [first, second] = labs.map((lab) => lab.connect());
    first.disconnect();
    expect(methods()).not.toEqual(before);
    second.disconnect();
    expect(methods()).toEqual(before);
  });

  test('comes by itself when the JoltInterface is destroyed, so the next level can connect', async () => {
    const world = await create_world();
    const player = world.add_character({ position: [0, 0, STANDING] });
    const free = freeMemory();
    for (let level = 0; level < 3; level++) {
      const lab = new Lab(world, {});
      lab.deck(5);
      const { jolt_update, save } = connect_jolt(world, jolt, lab.runtime);
      jolt_update();
      save();
      expect(player.is_grounded()).toBe(true);
      lab.close();
      expectRefusal(jolt_update, 'not_connected');
      expect([world.get_bodies(), freeMemory()]).toEqual([[], free]);
    }
  });

  test('works after the world is disposed, which stops the ticks but not the game', async () => {
    const lab = await openLab();
    const floor = lab.deck(5);
    const { jolt_update, disconnect } = lab.connect();
    lab.world.add_character();
    jolt_update();
    lab.world.dispose();
    expectRefusal(jolt_update, 'world_disposed');
    lab.teleport(floor, [1, 0, 0]);
    disconnect();
    expect(lab.system.GetNumBodies()).toBe(1);
  });

  test('of one world leaves another on the same Jolt watching', async () => {
    const lab = await openLab();
    const other = await create_world();
    const first = connect_jolt(other, jolt, lab.runtime);
    const floor = lab.deck(5);
    const mirror = lab.connect().get_body(floor);
    first.disconnect();
    lab.teleport(floor, [7, 0, 0]);
    expect(mirror?.get_position().x).toBe(7);
  });
});

describe('refusals', () => {
  test('a soft body is named, changes nothing, and can be filtered out', async () => {
    const lab = await openLab();
    lab.deck(5);
    const cloth = addCloth(lab);
    const [hash, free] = [lab.world.hash(), freeMemory()];
    expectRefusal(
      () => lab.connect(),
      'unsupported_shape',
      new RegExp(`Jolt body ${idOf(cloth)} .* soft body.*filter`),
    );
    expect([lab.world.hash(), freeMemory()]).toEqual([hash, free]);
    lab.connect({ filter: (body) => body.IsRigidBody() });
    lab.run(1);
    expect(lab.world.get_bodies()).toHaveLength(1);
  });

  test.each([
    ['a soft body', 'unsupported_shape', addCloth],
    ['a box beyond the limit', 'out_of_range', (lab: Lab) => lab.add(lab.box([1e5, 1, 1]))],
  ] as const)('%s stops the ticks until it is gone, and no other change is lost', async (_, code, addBad) => {
    const lab = await openLab();
    const { jolt_update } = lab.connect();
    const culprit = addBad(lab);
    const crate = lab.add(lab.box([1, 1, 1]), { motion: 'dynamic', position: [0, 0, 50] });
    for (const _attempt of [1, 2]) expectRefusal(jolt_update, code, `Jolt body ${idOf(culprit)} cannot be mirrored`);
    expect([lab.world.tick, crate.GetPosition().GetZ()]).toEqual([0, 50]);
    lab.destroy(culprit);
    jolt_update();
    expect([lab.world.tick, lab.world.get_bodies().length]).toEqual([1, 1]);
  });

  test('a pose that is not a number is named on the next tick', async () => {
    const lab = await openLab();
    const deck = lab.deck(1, { motion: 'kinematic' });
    const { jolt_update } = lab.connect();
    lab.teleport(deck, [Number.NaN, 0, 0]);
    expectRefusal(jolt_update, 'not_finite', `Jolt body ${idOf(deck)}`);
    lab.teleport(deck, ZERO);
    expect(jolt_update()).toEqual([]);
  });

  test('bad arguments of connect_jolt', async () => {
    const lab = await openLab();
    lab.deck(5);
    const { world, runtime } = lab;
    const init = (await import('jolt-physics')).default;
    expectRefusal(() => connect_jolt(bad(create_world()), jolt, runtime), 'wrong_type', /await missing/);
    expectRefusal(() => connect_jolt(world, bad(init), runtime), 'wrong_type', /await initJolt\(\)/);
    expectRefusal(() => connect_jolt(world, jolt, bad(lab.system)), 'wrong_type', /^jolt_interface/);
    expectRefusal(() => lab.connect(bad({ proxyLayer: 1 })), 'unknown_option', /'proxy_layer'/);
    expectRefusal(() => lab.connect({ mass: -1 }), 'out_of_range', /^mass/);
    expectRefusal(() => lab.connect({ collision_steps: 0 }), 'out_of_range', /^collision_steps/);
    expectRefusal(() => lab.connect({ filter: bad(() => {}) }), 'wrong_type', /result of filter/);
    expectRefusal(() => lab.connect({ settings: bad({ cary: 1 }) }), 'unknown_option', /'carry'/);
    expectRefusal(() => lab.connect({ settings: { carry: 2 } }), 'out_of_range', /carry/);
    lab.connect();
    expectRefusal(() => lab.connect(), 'already_connected');
    expect(world.get_bodies().map(({ id }) => id)).toEqual([1]);
  });

  test('bodies that cannot be a frame', async () => {
    const [lab, other] = [await openLab(), await openLab()];
    const [filtered, unadded, destroyed] = [lab.deck(1), lab.create(lab.box([1, 1, 1])), lab.deck(1)];
    const { get_proxy, get_body } = lab.connect({ filter: (body) => body !== filtered });
    const player = lab.world.add_character();
    const frame = (body: unknown) => () => player.set_reference_frame(bad(body));
    expectRefusal(frame(filtered), 'not_mirrored', /filter/);
    expectRefusal(frame(unadded), 'not_mirrored', /AddBody/);
    expectRefusal(frame(get_proxy(player)), 'not_mirrored', /proxy/);
    expectRefusal(frame(other.deck(1)), 'stale_handle', /another JoltInterface/);
    const id = lab.own(new jolt.BodyID(idOf(destroyed)));
    lab.destroy(destroyed);
    expectRefusal(frame(id), 'stale_handle');
    expectRefusal(frame(destroyed), 'stale_handle');
    expectRefusal(frame(lab.system), 'wrong_type');
    expectRefusal(() => get_body(bad(5)), 'wrong_type', /^jolt_body/);
    expectRefusal(() => get_proxy(other.world.add_character()), 'foreign_handle');
    expect(get_body(id)).toBeUndefined();
  });

  test('calls out of turn', async () => {
    const lab = await openLab();
    const { before_jolt_step, after_jolt_step, jolt_update, save } = lab.connect();
    expectRefusal(after_jolt_step, 'out_of_turn');
    before_jolt_step();
    for (const call of [before_jolt_step, jolt_update, save]) expectRefusal(() => call(), 'out_of_turn');
    after_jolt_step();
    expect(lab.world.tick).toBe(1);
  });
});
