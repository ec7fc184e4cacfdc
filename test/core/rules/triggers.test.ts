import { create_world, load_world, type Shape } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { findDifference } from '../../../src/storage/difference.js';
import { expectPosition } from '../../support/expect.js';
import {
  block,
  blockShape,
  deck,
  floor,
  moving,
  PIVOT,
  pairs,
  range,
  ride,
  standingAt,
  wallAt,
} from '../../support/fixtures.js';
import { STANDING, TICK } from '../../support/formulas.js';
import { Ledger } from '../../support/ledger.js';
import { RADIUS } from '../../support/readings.js';
import type { Scene } from '../../support/scene.js';
import { ZERO } from '../../support/vectors.js';

/** Each is a metre across. */
const SHAPES: Record<string, Shape> = {
  box: blockShape('box', [0.5, 0.5, 0.5]),
  hull: blockShape('hull', [0.5, 0.5, 0.5]),
  compound: blockShape('compound', [0.5, 0.5, 0.5]),
  sphere: { type: 'sphere', radius: 0.5 },
  cylinder: { type: 'cylinder', radius: 0.5, half_height: 0.5 },
};
const AROUND_START = { ...deck('box', 1, [0, 0, 1]), trigger: true };
const typesOf = (scene: Scene) => scene.events.map((event) => event.type).filter((type) => type.startsWith('trigger'));

/** The capsule starts 4.13 m from the trigger, and is clear of it 1.8 m later. */
function expectOneCrossing(scene: Scene, speed: number, character: number, body: number): void {
  const tickAt = (metres: number) => Math.ceil(metres / (speed * TICK));
  expect(scene.events).toEqual([
    { type: 'trigger_enter', tick: tickAt(4.13), character, body },
    { type: 'trigger_exit', tick: tickAt(4.13 + 1 + 2 * RADIUS), character, body },
  ]);
}

describe.each(pairs(Object.keys(SHAPES), [4, 120, 600]))('a %s crossed at %d m/s', (name, speed) => {
  const trigger = { shape: SHAPES[name], position: [5.03, 0, STANDING], trigger: true };
  const ticks = Math.ceil(7 / (speed * TICK));

  test('W9 leaves the path unchanged, with one enter and one exit', async () => {
    const { scene, rider } = await ride(floor(), standingAt(0, 0, { walk_speed: speed }));
    const { id } = scene.add_body(trigger);
    rider.set_move(1, 0);
    scene.step(ticks, (tick) => expectPosition(rider, [speed * tick * TICK, 0, STANDING], tick));
    expectOneCrossing(scene, speed, rider.id, id);
  });

  test('gives the same when it is the trigger that moves', async () => {
    const { scene, rider } = await ride(floor());
    const { id } = scene.add_body({ ...trigger, motion: moving([-speed, 0, 0]) });
    scene.step(ticks, (tick) => expectPosition(rider, [0, 0, STANDING], tick));
    expectOneCrossing(scene, speed, rider.id, id);
  });

  test('gives the same to a rider that is carried through', async () => {
    const { scene, rider } = await ride({ ...deck('box', 2), motion: moving([speed, 0, 0]) });
    const { id } = scene.add_body(trigger);
    scene.step(ticks);
    expectOneCrossing(scene, speed, rider.id, id);
  });
});

test('a thin beam that turns past a character within a tick is caught on each pass', async () => {
  const { scene } = await ride(floor(), standingAt(0, 8));
  const beam = { ...block('box', [0, -0.01, 0], [10, 0.01, 2]), center_of_mass: [-5, 0, 0], trigger: true };
  scene.add_body({ ...beam, motion: moving(ZERO, [0, 0, 25]) });
  // 25 rad take it past a quarter turn four times.
  scene.step(60);
  expect(typesOf(scene)).toEqual(range(4).flatMap(() => ['trigger_enter', 'trigger_exit']));
});

describe('nothing is given for', () => {
  test('a fast pass that misses by a centimetre', async () => {
    const { scene, rider } = await ride(floor(), standingAt(0, 0.51 + RADIUS, { walk_speed: 120 }));
    scene.add_body({ shape: SHAPES.sphere, position: [5, 0, STANDING], trigger: true });
    rider.set_move(1, 0);
    expect(scene.step(6)).toEqual([]);
  });

  test('a trigger that travels just behind a rider on a fast train', async () => {
    const { scene } = await ride({ ...deck('box', 3), motion: moving([200, 0, 0]) });
    const parent = scene.add_body({ ...PIVOT, motion: moving([200, 0, 0]) });
    for (const x of [-1.05 - RADIUS, 0.05 + RADIUS]) scene.add_body({ ...wallAt(x), parent, trigger: true });
    expect(scene.step(20)).toEqual([]);
  });

  test('a teleport across, by either', async () => {
    const { scene, rider } = await ride(floor());
    const trigger = scene.add_body({ ...wallAt(2), trigger: true });
    scene.step();
    rider.teleport([5, 0, STANDING]);
    scene.step();
    trigger.teleport([9, 0, 2]);
    scene.step();
    expect(scene.events).toEqual([]);
  });

  test('the inside of a mesh, or a trigger on another layer', async () => {
    const { scene } = await ride(floor(), standingAt(0, 0, { mask: 1 }));
    scene.add_body({ shape: blockShape('mesh', [5, 5, 5]), trigger: true });
    scene.add_body({ ...AROUND_START, layers: 2 });
    expect(scene.step(3)).toEqual([]);
  });
});

test('a trigger is not ground, and is not among the contacts', async () => {
  const { scene, platform, rider } = await ride(floor(), { position: [0, 0, 3] });
  scene.add_body(AROUND_START);
  scene.step(40);
  expectPosition(rider, [0, 0, STANDING], 40);
  expect([rider.get_contacts().map(({ body }) => body), typesOf(scene)]).toEqual([[platform.id], ['trigger_enter']]);
});

type Inside = Awaited<ReturnType<typeof startInside>>;

async function startInside() {
  const { scene, rider } = await ride(floor());
  const trigger = scene.add_body(AROUND_START);
  expect(scene.step(3)).toMatchObject([{ type: 'trigger_enter', tick: 1 }]);
  return { scene, rider, trigger };
}

test.each<[string, (inside: Inside) => void]>([
  ['teleporting', ({ rider }) => rider.teleport([9, 0, STANDING])],
  ['dying', ({ rider }) => rider.set_health(0)],
  ['being removed', ({ rider }) => rider.remove()],
  ['a change of mask', ({ scene, rider }) => scene.configureCharacter(rider, { mask: 0 })],
  ['removing the trigger', ({ trigger }) => trigger.remove()],
  ['teleporting the trigger', ({ trigger }) => trigger.teleport([9, 0, 0])],
  [
    'reshaping the trigger',
    ({ scene, trigger }) =>
      scene.configureBody(trigger, { shape: { type: 'hull', points: [5, 0, 0, 6, 0, 0, 5, 1, 0, 5, 0, 1] } }),
  ],
  ['a change of its layers', ({ scene, trigger }) => scene.configureBody(trigger, { layers: 0 })],
  ['making it no trigger', ({ scene, trigger }) => scene.configureBody(trigger, { trigger: false, one_way: true })],
])('%s gives one exit', async (_, act) => {
  const inside = await startInside();
  act(inside);
  inside.scene.step(3);
  expect(inside.scene.eventsOf('trigger_exit')).toEqual([
    { type: 'trigger_exit', tick: 4, character: inside.rider.id, body: inside.trigger.id },
  ]);
  if (inside.scene.world.get_body(inside.trigger.id)?.get_settings().trigger)
    expect(inside.trigger.get_occupants().characters).toEqual([]);
});

describe('removing an occupant', () => {
  test('gives its exit before a new one with its id enters', async () => {
    const { scene, rider } = await startInside();
    rider.remove();
    scene.add_character(standingAt(0, 0, { id: rider.id }));
    expect(
      scene
        .step(3)
        .filter(({ type }) => type.startsWith('trigger'))
        .map(({ type }) => type),
    ).toEqual(['trigger_exit', 'trigger_enter']);
  });

  test('gives one exit though the trigger goes too, also after a restore and in a loaded world', async () => {
    const { scene, rider, trigger } = await startInside();
    const { world } = scene;
    const before = world.save();
    rider.remove();
    trigger.remove();
    const [saved, loaded] = [world.save(), await load_world(world.serialize())];
    const exits = [{ type: 'trigger_exit', tick: 4, character: rider.id, body: trigger.id }];
    expect([world.step(), world.step(), loaded.step()]).toEqual([exits, [], exits]);
    world.restore(saved);
    expect(world.step()).toEqual(exits);
    world.restore(saved);
    world.restore(before);
    expect(world.step()).toEqual([]);
  });

  test('gives all the exits of a crowd in order of id, and one hash, in whatever order they go', async () => {
    const results = [];
    for (const order of [range(40), range(40).reverse()]) {
      const world = await create_world();
      for (const _ of range(16)) world.add_body(AROUND_START);
      const crowd = range(40).map(() => world.add_character(standingAt(0, 0, { collide_with_characters: false })));
      world.step();
      for (const index of order) crowd[index].remove();
      // A new world has made no room for the events of those that are gone.
      results.push({ hash: world.hash(), events: (await load_world(world.serialize())).step() });
    }
    expect(results[0]).toEqual(results[1]);
    expect(results[0].events.map(({ character, body }) => [character, body])).toEqual(
      pairs(range(40), range(16)).map((pair) => pair.map((index) => index + 1)),
    );
  });

  test('shows in a comparison of snapshots', async () => {
    const [inside, outside] = [await startInside(), await startInside()];
    outside.rider.teleport([9, 0, STANDING]);
    for (const { scene, rider } of [inside, outside]) {
      scene.step();
      rider.remove();
    }
    expect(findDifference(inside.scene.world.save(), outside.scene.world.save())).toEqual({
      object: 'world',
      field: 'owed_trigger_exits[0]',
      first: `character 1 from body ${inside.trigger.id}`,
      second: null,
    });
  });

  test('without an exit is a fault to the checker', async () => {
    const { scene, rider, trigger } = await startInside();
    const [ledger, ids] = [new Ledger(), { tick: 1, character: rider.id, body: trigger.id }];
    const before = scene.view();
    expect(ledger.judge(before, before, [{ type: 'trigger_enter', ...ids }])).toEqual([]);
    rider.remove();
    expect(ledger.judge(before, scene.view(), [])).toEqual([
      { kind: 'trigger', character: rider.id, body: trigger.id },
    ]);
  });
});

test('the occupants are those that have entered and not left, less any that were removed', async () => {
  const { scene, rider, trigger } = await startInside();
  const other = scene.add_character(standingAt(0, 0, { id: 7, collide_with_characters: false }));
  const occupants = () => trigger.get_occupants().characters;
  expect(trigger.get_occupants()).toEqual({ bodies: [], characters: [rider.id] });
  scene.step();
  const saved = scene.world.save();
  rider.teleport([9, 0, STANDING]);
  expect(occupants()).toEqual([rider.id, 7]);
  scene.step();
  expect(occupants()).toEqual([7]);
  other.remove();
  expect(occupants()).toEqual([]);
  scene.world.restore(saved);
  expect(occupants()).toEqual([rider.id, 7]);
});

test('a character is in 16 triggers at once, and is told of the limit beyond that', async () => {
  const { scene, rider } = await ride(floor());
  for (const _ of range(16)) scene.add_body(AROUND_START);
  expect(scene.step(2)).toHaveLength(16);
  scene.add_body(AROUND_START);
  expect(scene.step()).toMatchObject([{ type: 'limit_reached', character: rider.id, limit: 'triggers' }]);
  rider.teleport([9, 0, STANDING]);
  expect(scene.step().map((event) => event.type)).toEqual(range(16).map(() => 'trigger_exit'));
});
