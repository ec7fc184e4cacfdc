import { describe, expect, test } from 'vitest';
import { expectGrounded, expectNear, expectPosition } from '../support/expect.js';
import { STANDING, TICK } from '../support/formulas.js';
import { IDENTITY } from '../support/poses.js';
import { SPEED_TOLERANCE } from '../support/tolerances.js';
import { type Vec, ZERO } from '../support/vectors.js';
import { idOf, type Jolt, jolt, type Lab, MOVING_LAYER, openLab, STILL_LAYER, vecOf } from './lab.js';

/** So many that reading one on each tick would not find a change in time. */
const BYSTANDERS = 200;

/** A deck with a rider, among many other bodies. */
async function crowded(motion: 'static' | 'kinematic' = 'static', options = {}) {
  const lab = await openLab();
  const shape = lab.box([1, 1, 1]);
  const addBystanders = (y: number): void => {
    for (let index = 0; index < BYSTANDERS / 2; index++) lab.add(shape, { position: [3 * index, y, 0] });
  };
  addBystanders(500);
  const deck = lab.deck(5, { motion, fields: { mAllowDynamicOrKinematic: true } });
  addBystanders(-500);
  const connection = lab.connect(options);
  const rider = lab.world.add_character({ position: [1, 0, STANDING] });
  lab.run(1);
  return { lab, deck, rider, ...connection };
}

const heightAt = (lab: Lab, x: number, y = 0): number | undefined => lab.world.raycast([x, y, 50], [0, 0, -1])?.point.z;

describe('bodies that come and go', () => {
  test('one is mirrored only while it is added', async () => {
    const { lab, get_body } = await crowded();
    const body = lab.create(lab.box([1, 1, 1]), { position: [20, 0, 0] });
    lab.run(1);
    expect([heightAt(lab, 20), get_body(body)]).toEqual([undefined, undefined]);
    lab.bodies.AddBody(body.GetID(), jolt.EActivation_DontActivate);
    lab.run(1);
    expect(heightAt(lab, 20)).toBe(1);
    lab.system.GetBodyInterfaceNoLock().RemoveBody(body.GetID());
    lab.run(1);
    expect([heightAt(lab, 20), get_body(body)]).toEqual([undefined, undefined]);
  });

  test('batches are seen', async () => {
    const { lab } = await crowded();
    const ids = lab.own(new jolt.ArrayBodyID());
    for (const x of [20, 30]) ids.push_back(lab.create(lab.box([1, 1, 1]), { position: [x, 0, 0] }).GetID());
    lab.run(1);
    lab.bodies.AddBodiesFinalize(
      ids.data(),
      2,
      lab.bodies.AddBodiesPrepare(ids.data(), 2),
      jolt.EActivation_DontActivate,
    );
    lab.run(1);
    expect([heightAt(lab, 20), heightAt(lab, 30)]).toEqual([1, 1]);
    lab.bodies.RemoveBodies(ids.data(), 2);
    lab.run(1);
    expect([heightAt(lab, 20), heightAt(lab, 30)]).toEqual([undefined, undefined]);
  });

  test.each(['slot', 'whole id'])("a body that takes a destroyed one's %s is a new body", async (reused) => {
    const { lab, deck, rider, get_body, get_jolt_body } = await crowded('kinematic');
    const [formerId, formerMirror] = [idOf(deck), get_body(deck)?.id ?? 0];
    rider.set_reference_frame(deck);
    lab.destroy(deck);
    const next = lab.deck(5, { position: [40, 0, 0], id: reused === 'slot' ? undefined : formerId });
    expect(next.GetID().GetIndex()).toBe(BYSTANDERS / 2);
    expect(get_jolt_body(formerMirror)).toBeUndefined();
    lab.run(1);
    expect([rider.get_reference_frame(), rider.get_position().x, heightAt(lab, 0)]).toEqual([undefined, 1, undefined]);
    expect(get_jolt_body(lab.world.raycast([40, 0, 5], [0, 0, -1])?.body)).toBe(next);
    expect(lab.world.get_bodies()).toHaveLength(BYSTANDERS + 1);
  });

  test("a CharacterVirtual's inner body, which is made and moved in C++, is followed", async () => {
    const { lab } = await crowded();
    const settings = lab.own(new jolt.CharacterVirtualSettings());
    settings.mShape = settings.mInnerBodyShape = new jolt.SphereShape(1);
    settings.mInnerBodyLayer = MOVING_LAYER;
    settings.mCharacterPadding = 0;
    const other = new jolt.CharacterVirtual(settings, lab.point([20, 0, 0]), lab.rotation(IDENTITY), lab.system);
    lab.run(1);
    expectNear(heightAt(lab, 20) ?? 0, 1);
    other.SetPosition(lab.point([20, 0, 2]));
    lab.run(1);
    expectNear(heightAt(lab, 20) ?? 0, 3);
    jolt.destroy(other);
    lab.run(1);
    expect(heightAt(lab, 20)).toBeUndefined();
  });

  test('a ragdoll, which is added and removed in C++, is followed', async () => {
    const { lab } = await crowded();
    const settings = new jolt.RagdollSettings();
    settings.mSkeleton = new jolt.Skeleton();
    settings.mSkeleton.AddJoint(lab.own(new jolt.JPHString('root', 4)), -1);
    settings.mParts.resize(1);
    const part = settings.mParts.at(0);
    part.SetShape(new jolt.SphereShape(1));
    Object.assign(part, { mPosition: lab.point([20, 0, 0]), mObjectLayer: MOVING_LAYER, mGravityFactor: 0 });
    const ragdoll = settings.CreateRagdoll(0, 0, lab.system);
    const heightAfter = (change: () => void): number | undefined => {
      change();
      lab.run(1);
      return heightAt(lab, 20);
    };
    expect(heightAfter(() => {})).toBeUndefined();
    expect(heightAfter(() => ragdoll.AddToPhysicsSystem(jolt.EActivation_Activate))).toBeCloseTo(1);
    expect(heightAfter(() => ragdoll.RemoveFromPhysicsSystem())).toBeUndefined();
    expect(heightAfter(() => ragdoll.AddToPhysicsSystem(jolt.EActivation_DontActivate))).toBeCloseTo(1);
    expect(heightAfter(() => ragdoll.RemoveFromPhysicsSystem())).toBeUndefined();
    jolt.destroy(ragdoll);
  });

  test('the filter chooses, and is asked again when a layer changes', async () => {
    const filter = (body: Jolt.Body): boolean => body.GetObjectLayer() === STILL_LAYER;
    const { lab, deck, rider } = await crowded('static', { filter });
    expectGrounded(rider, 1);
    lab.bodies.SetObjectLayer(deck.GetID(), MOVING_LAYER);
    lab.run(1);
    expectGrounded(rider, 2, false);
  });

  test('a mirror that the game removes stays out until its body changes', async () => {
    const { lab, deck, get_body, refresh } = await crowded('kinematic');
    lab.setVelocity(deck, [0.1, 0, 0]);
    get_body(deck)?.remove();
    lab.run(60);
    expect([get_body(deck), heightAt(lab, 0)]).toEqual([undefined, undefined]);
    refresh(deck);
    expectNear(heightAt(lab, 0) ?? 1, 0);
  });
});

describe('teleports', () => {
  test.each(['static', 'kinematic'] as const)(
    'a %s body takes its rider along, and gives it no speed',
    async (motion) => {
      const { lab, deck, rider } = await crowded(motion);
      const bystander = lab.world.add_character({ position: [50, 0, 0], gravity: 0 });
      lab.run(60);
      expect(deck.IsActive()).toBe(false);
      lab.teleport(deck, [100, 0, 2.9]);
      lab.run(1);
      expectPosition(rider, [101, 0, 3 + STANDING], 1);
      expectNear(rider.get_velocity(), ZERO, SPEED_TOLERANCE);
      expectPosition(bystander, [50, 0, 0], 1);
    },
  );

  test('a moving body goes on from its new place in the same tick', async () => {
    const { lab, deck, rider } = await crowded('kinematic');
    lab.setVelocity(deck, [6, 0, 0]);
    lab.teleport(deck, [10, 0, -0.1]);
    lab.run(1);
    expectPosition(rider, [11.1, 0, STANDING], 1);
    expectNear(rider.get_velocity(), [6, 0, 0], SPEED_TOLERANCE);
  });

  test('a framed character that is teleported after its frame is not moved twice', async () => {
    const { lab, deck, rider } = await crowded();
    rider.set_reference_frame(deck);
    lab.teleport(deck, [100, 0, -0.1]);
    rider.teleport([102, 0, STANDING]);
    lab.run(1);
    expectPosition(rider, [102, 0, STANDING], 1);
  });

  test.each(['system', 'body'])("the game's own RestoreState of the %s flings no rider", async (scope) => {
    const { lab, deck, rider } = await crowded('kinematic');
    const saved = scope === 'system' ? lab.system : deck;
    const recorder = lab.own(new jolt.StateRecorderImpl());
    lab.setVelocity(deck, [3, 0, 0]);
    saved.SaveState(recorder);
    lab.run(60);
    saved.RestoreState(recorder);
    lab.run(1);
    expectNear(rider.get_position(), [1 + 3 * TICK, 0, STANDING]);
    expectNear(rider.get_velocity(), [3, 0, 0], SPEED_TOLERANCE);
  });

  test("a MoveKinematic beyond the world's speed limit is a teleport", async () => {
    const { lab, deck, rider } = await crowded('kinematic');
    lab.moveKinematic(deck, [100, 0, -0.1]);
    lab.run(1);
    expectPosition(rider, [101, 0, STANDING], 1);
    expectNear(rider.get_velocity(), ZERO, SPEED_TOLERANCE);
  });
});

describe('changes of shape and kind', () => {
  test('a new shape with another centre of mass does not move a framed rider', async () => {
    const { lab, deck, rider, get_body } = await crowded('kinematic');
    const mirror = get_body(deck);
    rider.set_reference_frame(deck);
    const longer = lab.compound([
      [[5, 5, 0.1], ZERO],
      [
        [5, 5, 1],
        [10, 0, 0],
      ],
    ]);
    lab.bodies.SetShape(deck.GetID(), longer, true, jolt.EActivation_Activate);
    lab.run(2, (tick) => expectPosition(rider, [1, 0, STANDING], tick));
    expectNear(heightAt(lab, 12) ?? 0, 0.9);
    expect(get_body(deck)).toBe(mirror);
  });

  test.each(['NotifyShapeChanged', 'refresh', 'no other call'])('an edit in place is seen after %s', async (call) => {
    const { lab, refresh } = await crowded();
    const shape = jolt.castObject(lab.build(new jolt.MutableCompoundShapeSettings()), jolt.MutableCompoundShape);
    const body = lab.add(shape, { position: [20, 0, 0] });
    lab.run(1);
    expect(heightAt(lab, 20)).toBeUndefined();
    shape.AddShape(lab.vector([0, 0, 3]), lab.rotation(IDENTITY), lab.box([1, 1, 1]), 0);
    if (call === 'refresh') refresh();
    if (call === 'NotifyShapeChanged')
      lab.bodies.NotifyShapeChanged(body.GetID(), lab.vector(ZERO), false, jolt.EActivation_DontActivate);
    lab.run(1);
    expect(heightAt(lab, 20)).toBe(4);
  });

  test('a static body that turns kinematic carries its rider', async () => {
    const { lab, deck, rider } = await crowded();
    lab.bodies.SetMotionType(deck.GetID(), jolt.EMotionType_Kinematic, jolt.EActivation_Activate);
    lab.setVelocity(deck, [3, 0, 0]);
    lab.run(20, (tick) => expectPosition(rider, [1 + 3 * tick * TICK, 0, STANDING], tick));
  });

  test('a change made on the Body itself is seen in the next tick', async () => {
    const filter = (body: Jolt.Body): boolean => body.GetUserData() === 0;
    const { lab, deck, rider, get_body } = await crowded('static', { filter });
    deck.SetIsSensor(true);
    lab.run(1);
    expectGrounded(rider, 0, false);
    deck.SetUserData(7);
    expect(get_body(deck)).toBeUndefined();
  });

  test('a change that no wrapped method saw is found within a tick for each body', async () => {
    const { lab, deck, rider } = await crowded();
    jolt.BodyInterface.prototype.SetIsSensor.call(lab.bodies, deck.GetID(), true);
    lab.run(BYSTANDERS + 2);
    expectGrounded(rider, 0, false);
  });

  test('a body of another Jolt world with the same id is not taken for ours', async () => {
    const [ours, theirs] = [await openLab(), await openLab()];
    const [deck, twin] = [ours.deck(1), theirs.deck(1)];
    ours.connect().get_body(deck)?.remove();
    theirs.connect();
    twin.SetIsSensor(true);
    ours.run(1);
    expect(ours.world.get_bodies()).toEqual([]);
  });

  test('a body that is changed and asked for between the halves still carries its rider at its speed', async () => {
    const { lab, deck, rider, get_body, before_jolt_step, after_jolt_step } = await crowded('kinematic');
    lab.setVelocity(deck, [3, 0, 0]);
    lab.run(2);
    before_jolt_step();
    lab.runtime.Step(TICK, 1);
    lab.bodies.SetUserData(deck.GetID(), 7);
    get_body(deck);
    after_jolt_step();
    expectNear(rider.get_velocity(), [3, 0, 0], SPEED_TOLERANCE);
  });

  test('a sensor is a trigger, and its events lead back to it', async () => {
    const { lab, rider, get_jolt_body } = await crowded();
    const sensor = lab.add(lab.box([0.25, 1, 1]), { position: [2.5, 0, 1], fields: { mIsSensor: true } });
    rider.set_move(1, 0);
    lab.run(45, (tick) => expectPosition(rider, [1 + 4 * tick * TICK, 0, STANDING], tick));
    expect(lab.events.map(({ type, body }) => [type, get_jolt_body(body ?? 0)])).toEqual([
      ['trigger_enter', sensor],
      ['trigger_exit', sensor],
    ]);
  });
});

test('a mirror has the pose of its body on every tick, as that falls, sleeps, and is woken by another', async () => {
  const { lab, get_body } = await crowded();
  const drop = (position: Vec): Jolt.Body => lab.add(lab.box([0.3, 0.3, 0.3]), { motion: 'dynamic', position });
  const crate = drop([-3, 0, 1]);
  const states = [true];
  const watch = (tick: number): void => {
    expectNear(get_body(crate)?.get_position() ?? ZERO, vecOf(crate.GetPosition()), 1e-6, `tick ${tick}`);
    if (crate.IsActive() !== states.at(-1)) states.push(crate.IsActive());
  };
  lab.run(90, watch);
  lab.setVelocity(drop([-4.5, 0, 0.3]), [4, 0, 0]);
  lab.run(200, watch);
  expect(states).toEqual([true, false, true, false]);
  expect(crate.GetPosition().GetX()).toBeGreaterThan(-2.9);
});

test("a tick's calls into Jolt do not grow with static or sleeping bodies", async () => {
  async function callsWith(count: number): Promise<number> {
    const lab = await openLab({ maxBodies: 2048 });
    const shape = lab.box([1, 1, 1]);
    for (let index = 0; index < count; index++)
      lab.add(shape, { position: [3 * index, 0, 0], motion: index % 2 ? 'static' : 'kinematic' });
    lab.connect();
    lab.run(40);
    // Every reading of a body starts by finding it.
    const table = lab.system.GetBodyLockInterfaceNoLock();
    const find = table.TryGetBody;
    let calls = 0;
    table.TryGetBody = (id) => {
      calls++;
      return find.call(table, id);
    };
    lab.run(10);
    Reflect.deleteProperty(table, 'TryGetBody');
    return calls;
  }
  const few = await callsWith(10);
  expect(few).toBeGreaterThan(0);
  expect(await callsWith(2000)).toBe(few);
});
