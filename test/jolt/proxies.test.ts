import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../api/refusals.js';
import { expectNear } from '../support/expect.js';
import { STANDING } from '../support/formulas.js';
import { about } from '../support/poses.js';
import { positionOf, RADIUS } from '../support/readings.js';
import { addScaled, scale, toVec, type Vec, X, Y } from '../support/vectors.js';
import { idOf, type Jolt, jolt, type Lab, MOVING_LAYER, openLab, STILL_LAYER, vecOf } from './lab.js';

/** How far from a point Jolt's ray meets something, coming from 5 m away in a direction. */
function reachOf(lab: Lab, center: Vec, direction: Vec): number {
  return 5 - 5 * (lab.castRay(addScaled(center, direction, 5), scale(direction, -5))?.fraction ?? 1);
}

async function standing(options = {}, maxBodies = 16) {
  const lab = await openLab({ maxBodies });
  const floor = lab.deck(20);
  const connection = lab.connect(options);
  return { lab, floor, player: lab.world.add_character({ position: [0, 0, STANDING] }), ...connection };
}

describe('rays', () => {
  test.each(['z', 'y'] as const)(
    'see a walking character at its place and size, in a tilted frame, %s up',
    async (up) => {
      const lab = await openLab({ up });
      const frame = lab.add(lab.box([1, 1, 1]), { position: [0, 50, 0], rotation: about(X, 0.7) });
      const { get_character, get_proxy } = lab.connect();
      const player = lab.world.add_character({ gravity: 0, air_control: Infinity });
      player.set_reference_frame(frame);
      player.set_move(1, 0);
      lab.run(10, () => {
        expectNear(reachOf(lab, positionOf(player), toVec(player.get_up())), STANDING);
        expectNear(reachOf(lab, positionOf(player), X), RADIUS);
      });
      expect(player.get_position().x).toBeGreaterThan(0.6);
      const hit = lab.castRay(addScaled(positionOf(player), X, 5), [-5, 0, 0]);
      expect(get_character(lab.own(new jolt.BodyID(hit?.joltId ?? 0)))).toBe(player);
      expect(get_proxy(player.id)?.IsSensor()).toBe(true);
      expect(lab.world.get_bodies()).toHaveLength(1);
    },
  );

  test('see it crouch, change size, die, revive and go', async () => {
    const { lab, player, get_proxy } = await standing();
    const heightAfter = (change: () => void): number => {
      change();
      lab.run(1);
      return reachOf(lab, [0, 0, 0], [0, 0, 1]);
    };
    expectNear(
      heightAfter(() => player.set_crouch(true)),
      2 * (RADIUS + 0.3),
    );
    expectNear(
      heightAfter(() => player.set_crouch(false)),
      2 * STANDING,
    );
    expectNear(
      heightAfter(() => player.configure({ radius: 0.5, half_height: 0 })),
      1,
    );
    expectNear(
      heightAfter(() => player.set_health(0)),
      0,
    );
    expect(get_proxy(player)).toBeUndefined();
    expectNear(
      heightAfter(() => player.revive([0, 0, 0.5])),
      1,
    );
    expectNear(
      heightAfter(() => player.remove()),
      0,
    );
    expect(lab.system.GetNumBodies()).toBe(1);
  });

  test('see nothing with proxies: false', async () => {
    const { lab, player, get_proxy } = await standing({ proxies: false });
    lab.run(1);
    expect([get_proxy(player), lab.system.GetNumBodies()]).toEqual([undefined, 1]);
  });
});

/** The ids of the characters that enter the sensor, and 'exit' for each contact that ends. */
function listenTo(lab: Lab, sensor: Jolt.Body): unknown[] {
  const heard: unknown[] = [];
  const listener = lab.own(new jolt.ContactListenerJS());
  listener.OnContactValidate = () => jolt.ValidateResult_AcceptAllContactsForThisBodyPair;
  listener.OnContactPersisted = () => {};
  listener.OnContactAdded = (...addresses) => {
    const pair = addresses.slice(0, 2).map((address) => jolt.wrapPointer(address, jolt.Body));
    if (pair.includes(sensor)) heard.push(pair.map(lab.connection.get_character).find(Boolean)?.id);
  };
  listener.OnContactRemoved = () => heard.push('exit');
  lab.system.SetContactListener(listener);
  return heard;
}

const addSensor = (lab: Lab, x: number): Jolt.Body =>
  lab.add(lab.box([1, 1, 1]), { position: [x, 0, 1.5], fields: { mIsSensor: true } });

describe('a static sensor', () => {
  test('hears one entry and one exit, however long the character stands in it', async () => {
    const { lab, player } = await standing();
    lab.add(lab.box([1, 1, 1]), { motion: 'dynamic', position: [0, 9, 1] });
    lab.run(40);
    const heard = listenTo(lab, addSensor(lab, 0));
    lab.run(120);
    expect(heard).toEqual([player.id]);
    player.set_move(1, 0);
    lab.run(60);
    expect(heard).toEqual([player.id, 'exit']);
  });

  test.each(['added', 'moved', 'one of many'])('hears a character in its first step: %s', async (way) => {
    const { lab, player } = await standing({ proxy_layer: MOVING_LAYER });
    const early = way === 'moved' ? addSensor(lab, 9) : undefined;
    lab.run(40);
    if (early) lab.teleport(early, [0, 0, 1.5]);
    if (way === 'one of many') for (const x of [9, 12, 15]) addSensor(lab, x);
    const heard = listenTo(lab, early ?? addSensor(lab, 0));
    lab.run(1);
    expect(heard).toEqual([player.id]);
  });

  test('keeps only the proxies near it awake, and misses none that passes', async () => {
    const { lab, player, get_proxy } = await standing({ proxy_layer: MOVING_LAYER });
    const heard = listenTo(lab, addSensor(lab, 5));
    player.teleport([0.03, 0, STANDING]);
    player.set_move(1, 0);
    let wasInside = false;
    lab.run(150, () => {
      expect(heard.length === 1).toBe(wasInside);
      const distance = Math.abs(player.get_position().x - 5);
      wasInside = distance < 1 + RADIUS;
      if (distance > 3) expect(get_proxy(player)?.IsActive()).toBe(false);
    });
    expect(heard).toEqual([player.id, 'exit']);
  });
});

describe('a kinematic platform', () => {
  const NO_GROUP = -1;
  const groupOf = (body: Jolt.Body | undefined) => (body?.GetCollisionGroup().GetGroupID() ?? 0) | 0;

  /** A walker on a deck that sails and heaves. */
  async function riding() {
    const lab = await openLab();
    const deck = lab.deck(8, { motion: 'kinematic' });
    lab.setVelocity(deck, [0.7, 0, 0.3], [0, 0, 0.2]);
    const connection = lab.connect();
    const player = lab.world.add_character({ position: [1, 0, STANDING] });
    player.set_move(0.1, 0.1);
    lab.run(2);
    return { lab, deck, player, ...connection };
  }

  test('begins no contacts with the proxy of its rider, and has no group between ticks', async () => {
    const { lab, deck } = await riding();
    const heard = listenTo(lab, deck);
    lab.run(120, () => expect(groupOf(deck)).toBe(NO_GROUP));
    expect(heard.filter((each) => each !== 'exit')).toEqual([]);
  });

  test('still carries a crate, and one that passes through the rider is heard', async () => {
    const { lab, deck, player } = await riding();
    const crate = lab.add(lab.box([0.5, 0.5, 0.5]), { motion: 'dynamic', position: [-3, 0, 0.6] });
    const ghost = lab.add(lab.box([1, 1, 1]), {
      motion: 'kinematic',
      position: [1, 0, 2],
      fields: { mIsSensor: true },
    });
    const heard = listenTo(lab, ghost);
    lab.run(60);
    expect(heard).toContain(player.id);
    expect(crate.GetPosition().GetZ() - deck.GetPosition().GetZ()).toBeCloseTo(0.6, 1);
  });

  test("keeps the game's own group, and so does a proxy", async () => {
    const { lab, deck, player, get_proxy, before_jolt_step, after_jolt_step } = await riding();
    deck.GetCollisionGroup().SetGroupID(5);
    get_proxy(player)?.GetCollisionGroup().SetGroupFilter(new jolt.GroupFilterTable(1));
    get_proxy(player)?.GetCollisionGroup().SetGroupID(6);
    player.jump();
    lab.run(60);
    before_jolt_step();
    expect([groupOf(deck), groupOf(get_proxy(player))]).toEqual([5, 6]);
    after_jolt_step();
  });

  test("shows no group to a filter of the game's own", async () => {
    const { lab, deck, player, get_proxy, before_jolt_step, after_jolt_step } = await riding();
    expect(groupOf(get_proxy(player))).not.toBe(NO_GROUP);
    lab.own(new jolt.GroupFilterJS());
    before_jolt_step();
    expect([groupOf(deck), groupOf(get_proxy(player))]).toEqual([NO_GROUP, NO_GROUP]);
    after_jolt_step();
  });
});

test('the layer is the one given, or else that of the bodies most like a character', async () => {
  const guessed = await standing();
  const given = await standing({ proxy_layer: STILL_LAYER });
  for (const { lab, player, get_proxy } of [guessed, given]) {
    expect(get_proxy(player)?.GetObjectLayer()).toBe(STILL_LAYER);
    lab.add(lab.box([1, 1, 1]), { motion: 'dynamic', position: scale(Y, 9) });
    lab.run(1);
  }
  expect(guessed.get_proxy(guessed.player)?.GetObjectLayer()).toBe(MOVING_LAYER);
  expect(given.get_proxy(given.player)?.GetObjectLayer()).toBe(STILL_LAYER);
});

test('a game can choose the ids', async () => {
  const { lab, player, get_proxy, jolt_update } = await standing({ proxy_id: ({ id }) => 14 + id });
  expect(idOf(get_proxy(player) ?? lab.deck(1))).toBe(15);
  lab.world.add_character({ position: [5, 0, STANDING] });
  expectRefusal(jolt_update, 'duplicate_id', /character 2 cannot have the Jolt id 16.*mMaxBodies, 16/);
});

test('a proxy that the game destroys comes back', async () => {
  const { lab, player, get_proxy } = await standing();
  lab.destroy(get_proxy(player) ?? lab.deck(1));
  const other = lab.deck(1, { position: [9, 9, 9] });
  lab.run(1);
  expectNear(reachOf(lab, positionOf(player), X), RADIUS);
  expectNear(vecOf(other.GetPosition()), [9, 9, 8.9]);
});

test('a full Jolt refuses the tick by name, which runs once there is room', async () => {
  const { lab, jolt_update } = await standing({}, 2);
  const extra = lab.world.add_character({ position: [5, 0, STANDING] });
  expectRefusal(jolt_update, 'limit_exceeded', /no room for the proxy of character 2; raise mMaxBodies, 2/);
  extra.remove();
  jolt_update();
  expect(lab.world.tick).toBe(1);
});
