import { create_world, load_world, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { body_of, character_of, fairground, give_input, input_at, populate, SHIP_ID } from '../support/fairground.js';
import { block, moving, range, standing_at } from '../support/fixtures.js';
import { position_of } from '../support/readings.js';

const TICKS = 240;
const REWIND = 7;

/** What the game does besides input, by tick. Ids that are left out test that the counters roll back too. */
const SCRIPT: Record<number, (world: World) => void> = {
  10: (world) => character_of(world, 3).set_reference_frame(body_of(world, SHIP_ID), true),
  25: (world) => world.add_character(standing_at(12, 0)),
  28: (world) => character_of(world, 11).remove(),
  30: (world) => world.add_character(standing_at(12, 2)),
  45: (world) => world.add_body({ ...block('box', [14, -3, 0], [15, 6, 3]), motion: moving([-2, 0, 0]) }),
  50: (world) => world.add_body({ ...block('hull', [-14, -1, 0], [-12, 1, 0.3]), id: 40, motion: { type: 'driven' } }),
  53: (world) => body_of(world, 40).move_to([-13, 0.2, 0.2]),
  60: (world) => character_of(world, 5).configure({ walk_speed: 7, radius: 0.3 }),
  70: (world) => character_of(world, 3).clear_reference_frame(),
  75: (world) => character_of(world, 2).set_reference_frame(body_of(world, 2)),
  90: (world) => body_of(world, 2).set_velocity([0.5, 0, 0], [0, 0, -1]),
  100: (world) => character_of(world, 6).add_velocity([3, 0, 4]),
  110: (world) =>
    body_of(world, 4).configure({ transfer: 0, shape: { type: 'cylinder', radius: 2, half_height: 0.1 } }),
  120: (world) => body_of(world, 2).remove(),
  130: (world) => body_of(world, SHIP_ID).teleport([-20, 5, 2]),
  140: (world) => body_of(world, 40).remove(),
  150: (world) => character_of(world, 7).teleport([0, 20, 5]),
  160: (world) => character_of(world, 8).remove(),
  163: (world) => world.add_character(standing_at(-12, -8, { id: 8 })),
};

/** Plays the world's next tick, and returns all that the game could see of it. */
function play_tick(world: World, seed: number) {
  const tick = world.tick;
  SCRIPT[tick]?.(world);
  for (const { id } of world.get_characters()) give_input(world, id, input_at(seed, tick, id));
  return { events: world.step(), hash: world.hash(), positions: world.get_characters().map(position_of) };
}

function play_until(world: World, seed: number, end: number) {
  return range(end - world.tick).map(() => play_tick(world, seed));
}

async function start(seed: number, only_boxes = false): Promise<World> {
  const world = await create_world();
  populate(world, fairground(seed, { only_boxes }));
  return world;
}

test.each(range(3))(
  'R1 rewinding on every tick gives the hashes and events of the straight run, draw %d',
  async (seed) => {
    const straight = play_until(await start(seed), seed, TICKS);
    const types = new Set(straight.flatMap(({ events }) => events.map((event) => event.type)));
    expect([...types]).toEqual(expect.arrayContaining(['crush', 'jumped', 'landed']));
    expect(new Set(straight.map(({ hash }) => hash)).size).toBe(TICKS);

    const world = await start(seed);
    const saves = [world.save()];
    for (let end = 1; end <= TICKS; end++) {
      play_tick(world, seed);
      const from = Math.max(0, end - REWIND);
      world.restore(saves[from]);
      expect(world.tick).toBe(from);
      while (world.tick < end) {
        const tick = world.tick;
        expect(play_tick(world, seed), `tick ${tick + 1}`).toEqual(straight[tick]);
        saves[tick + 1] = world.save();
      }
    }
  },
);

describe.each([0, 27, 76, 125])('a state saved on tick %d', (saved_tick) => {
  const seed = 5;

  async function saved_run(only_boxes = false) {
    const world = await start(seed, only_boxes);
    play_until(world, seed, saved_tick);
    const [saved, serialized, hash] = [world.save(), world.serialize(), world.hash()];
    const future = play_until(world, seed, TICKS);
    const expect_same_future = (other: World) => {
      expect(other.hash()).toBe(hash);
      expect(play_until(other, seed, TICKS)).toEqual(future);
    };
    return { world, saved, serialized, expect_same_future };
  }

  test('R2 has the same future in the world it came from', async () => {
    const { world, saved, expect_same_future } = await saved_run();
    world.restore(saved);
    expect_same_future(world);
  });

  test('R2 has the same future in a world that was built in another order and played differently', async () => {
    const { saved, expect_same_future } = await saved_run();
    const [used, { bodies, characters }] = [await create_world(), fairground(seed)];
    populate(used, { bodies: bodies.toReversed(), characters: characters.toReversed() });
    play_until(used, seed + 1, TICKS);
    used.restore(saved);
    expect_same_future(used);
  });

  test('R2 has the same future in a fresh world', async () => {
    const { saved, expect_same_future } = await saved_run(true);
    const fresh = await create_world();
    // A snapshot only names a hull, so the world must have met the script's.
    fresh.add_body(block('hull', [-14, -1, 0], [-12, 1, 0.3])).remove();
    fresh.restore(saved);
    expect_same_future(fresh);
  });

  test('R2 has the same future in a world loaded from it', async () => {
    const { serialized, expect_same_future } = await saved_run();
    expect_same_future(await load_world(serialized));
  });
});

test('a restore brings back removed objects under their old handles, and takes away newer ones', async () => {
  const world = await start(1);
  const [body, character] = [body_of(world, 2), character_of(world, 2)];
  const [saved, places] = [world.save(), [position_of(body), position_of(character)]];
  body.remove();
  character.remove();
  const newer = world.add_character();
  world.restore(saved);
  expect([position_of(body), position_of(character)]).toEqual(places);
  expect(() => newer.get_position()).toThrow(expect.objectContaining({ code: 'stale_handle' }));
});

test('input given before a save is part of it, and input given after is undone', async () => {
  const world = await start(1);
  world.step();
  character_of(world, 2).jump();
  const saved = world.save();
  character_of(world, 3).jump();
  world.restore(saved);
  expect(world.step().filter((event) => event.type === 'jumped')).toMatchObject([{ character: 2 }]);
});

test('reading, saving and recording do not change the future', async () => {
  const straight = play_until(await start(2), 2, TICKS);
  const world = await start(2);
  const recorder = world.record();
  for (const expected of straight) {
    world.save();
    world.serialize();
    for (const character of world.get_characters()) character.get_contacts();
    for (const body of world.get_bodies()) body.get_point_velocity([1, 2, 3]);
    expect(play_tick(world, 2)).toEqual(expected);
  }
  recorder.finish();
  expect(world.hash()).toBe(straight[TICKS - 1].hash);
});
