import { create_world, load_world, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { bodyOf, characterOf, fairground, giveInput, inputAt, populate, SHIP_ID } from '../../support/fairground.js';
import { block, moving, range, standingAt } from '../../support/fixtures.js';
import { positionOf } from '../../support/readings.js';

const TICKS = 240;
const REWIND = 7;

/** What the game does besides input, by tick. Ids that are left out test that the counters roll back too. */
const SCRIPT: Record<number, (world: World) => void> = {
  10: (world) => characterOf(world, 3).set_reference_frame(bodyOf(world, SHIP_ID), true),
  25: (world) => world.add_character(standingAt(12, 0)),
  28: (world) => characterOf(world, 11).remove(),
  30: (world) => world.add_character(standingAt(12, 2)),
  45: (world) => world.add_body({ ...block('box', [14, -3, 0], [15, 6, 3]), motion: moving([-2, 0, 0]) }),
  50: (world) => world.add_body({ ...block('hull', [-14, -1, 0], [-12, 1, 0.3]), id: 40, motion: { type: 'driven' } }),
  53: (world) => bodyOf(world, 40).move_to([-13, 0.2, 0.2]),
  60: (world) => characterOf(world, 5).configure({ walk_speed: 7, radius: 0.3 }),
  70: (world) => characterOf(world, 3).clear_reference_frame(),
  75: (world) => characterOf(world, 2).set_reference_frame(bodyOf(world, 2)),
  90: (world) => bodyOf(world, 2).set_velocity([0.5, 0, 0], [0, 0, -1]),
  100: (world) => characterOf(world, 6).add_velocity([3, 0, 4]),
  110: (world) => bodyOf(world, 4).configure({ transfer: 0, shape: { type: 'cylinder', radius: 2, half_height: 0.1 } }),
  120: (world) => bodyOf(world, 2).remove(),
  130: (world) => bodyOf(world, SHIP_ID).teleport([-20, 5, 2]),
  140: (world) => bodyOf(world, 40).remove(),
  150: (world) => characterOf(world, 7).teleport([0, 20, 5]),
  160: (world) => characterOf(world, 8).remove(),
  163: (world) => world.add_character(standingAt(-12, -8, { id: 8 })),
};

/** Plays the world's next tick, and returns all that the game could see of it. */
function playTick(world: World, seed: number) {
  const tick = world.tick;
  SCRIPT[tick]?.(world);
  for (const { id } of world.get_characters()) giveInput(world, id, inputAt(seed, tick, id));
  return { events: world.step(), hash: world.hash(), positions: world.get_characters().map(positionOf) };
}

function playUntil(world: World, seed: number, end: number) {
  return range(end - world.tick).map(() => playTick(world, seed));
}

async function start(seed: number, onlyBoxes = false): Promise<World> {
  const world = await create_world();
  populate(world, fairground(seed, { onlyBoxes }));
  return world;
}

test.each(range(3))(
  'R1 rewinding on every tick gives the hashes and events of the straight run, draw %d',
  async (seed) => {
    const straight = playUntil(await start(seed), seed, TICKS);
    const types = new Set(straight.flatMap(({ events }) => events.map((event) => event.type)));
    expect([...types]).toEqual(expect.arrayContaining(['crush', 'jumped', 'landed']));
    expect(new Set(straight.map(({ hash }) => hash)).size).toBe(TICKS);

    const world = await start(seed);
    const saves = [world.save()];
    for (let end = 1; end <= TICKS; end++) {
      playTick(world, seed);
      const from = Math.max(0, end - REWIND);
      world.restore(saves[from]);
      expect(world.tick).toBe(from);
      while (world.tick < end) {
        const tick = world.tick;
        expect(playTick(world, seed), `tick ${tick + 1}`).toEqual(straight[tick]);
        saves[tick + 1] = world.save();
      }
    }
  },
);

describe.each([0, 27, 76, 125])('a state saved on tick %d', (savedTick) => {
  const seed = 5;

  async function savedRun(onlyBoxes = false) {
    const world = await start(seed, onlyBoxes);
    playUntil(world, seed, savedTick);
    const [saved, serialized, hash] = [world.save(), world.serialize(), world.hash()];
    const future = playUntil(world, seed, TICKS);
    const expectSameFuture = (other: World) => {
      expect(other.hash()).toBe(hash);
      expect(playUntil(other, seed, TICKS)).toEqual(future);
    };
    return { world, saved, serialized, expectSameFuture };
  }

  test('R2 has the same future in the world it came from', async () => {
    const { world, saved, expectSameFuture } = await savedRun();
    world.restore(saved);
    expectSameFuture(world);
  });

  test('R2 has the same future in a world that was built in another order and played differently', async () => {
    const { saved, expectSameFuture } = await savedRun();
    const [used, { bodies, characters }] = [await create_world(), fairground(seed)];
    populate(used, { bodies: bodies.toReversed(), characters: characters.toReversed() });
    playUntil(used, seed + 1, TICKS);
    used.restore(saved);
    expectSameFuture(used);
  });

  test('R2 has the same future in a fresh world', async () => {
    const { saved, expectSameFuture } = await savedRun(true);
    const fresh = await create_world();
    // A snapshot only names a hull, so the world must have met the script's.
    fresh.add_body(block('hull', [-14, -1, 0], [-12, 1, 0.3])).remove();
    fresh.restore(saved);
    expectSameFuture(fresh);
  });

  test('R2 has the same future in a world loaded from it', async () => {
    const { serialized, expectSameFuture } = await savedRun();
    expectSameFuture(await load_world(serialized));
  });
});

test('a restore brings back removed objects under their old handles, and takes away newer ones', async () => {
  const world = await start(1);
  const [body, character] = [bodyOf(world, 2), characterOf(world, 2)];
  const [saved, places] = [world.save(), [positionOf(body), positionOf(character)]];
  body.remove();
  character.remove();
  const newer = world.add_character();
  world.restore(saved);
  expect([positionOf(body), positionOf(character)]).toEqual(places);
  expect(() => newer.get_position()).toThrow(expect.objectContaining({ code: 'stale_handle' }));
});

test('input given before a save is part of it, and input given after is undone', async () => {
  const world = await start(1);
  world.step();
  characterOf(world, 2).jump();
  const saved = world.save();
  characterOf(world, 3).jump();
  world.restore(saved);
  expect(world.step().filter((event) => event.type === 'jumped')).toMatchObject([{ character: 2 }]);
});

test('reading, saving and recording do not change the future', async () => {
  const straight = playUntil(await start(2), 2, TICKS);
  const world = await start(2);
  const recorder = world.record();
  for (const expected of straight) {
    world.save();
    world.serialize();
    for (const character of world.get_characters()) character.get_contacts();
    for (const body of world.get_bodies()) body.get_point_velocity([1, 2, 3]);
    expect(playTick(world, 2)).toEqual(expected);
  }
  recorder.finish();
  expect(world.hash()).toBe(straight[TICKS - 1].hash);
});
