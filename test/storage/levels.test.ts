// Worlds with more static bodies than a snapshot holds.
import { create_world, load_replay, load_world, sync_test, verify_replay, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { BodyStateLayout, LevelNameLayout } from '../../src/generated/layout.js';
import { readStatics } from '../../src/host/records/statics.js';
import { findDifference } from '../../src/storage/difference.js';
import { builtLevelOf } from '../../src/storage/supplies.js';
import { expectRefusal } from '../api/refusals.js';
import { blockShape, range } from '../support/fixtures.js';
import { CHUNK, hashOfSnapshot, storedChunksOf } from './files.js';
import { addHouses, createTown, house, linkOf, MOST_INSIDE } from './town.js';

const HOUSES = 300;
const [RECORD, LEVEL_NAME] = [BodyStateLayout.BYTES, LevelNameLayout.BYTES];

function play(world: World, ticks: number): void {
  world.get_character(1)?.set_move(1, 0);
  for (let tick = 0; tick < ticks; tick++) world.step();
}

function expectRestores(world: World, snapshot: Uint8Array): void {
  world.restore(snapshot);
  expect(BigInt(`0x${world.hash()}`)).toBe(hashOfSnapshot(snapshot));
}

describe('a snapshot', () => {
  test('holds up to 256 static bodies, and so restores into an empty world', async () => {
    const [bare, town] = [await createTown(0), await createTown(MOST_INSIDE - 1)];
    const snapshot = town.save();
    expect(snapshot.length).toBe(bare.save().length + (MOST_INSIDE - 1) * RECORD);
    expectRestores(await create_world(), snapshot.slice());
  });

  test('names more, and holds only what differs from them', async () => {
    const [bare, town] = [await createTown(0), await createTown(MOST_INSIDE)];
    const least = bare.save().length - RECORD + LEVEL_NAME;
    expect(town.save().length).toBe(least);
    const moved = town.get_body(2);
    moved?.teleport([0, 9, 9]);
    town.get_body(3)?.remove();
    const added = town.add_body(house(999));
    expect(town.save().length).toBe(least + 8 + 2 * RECORD);
    moved?.teleport(house(0).position);
    added.remove();
    town.add_body({ ...house(1), id: 3 });
    expect(town.save().length).toBe(least);
  });

  test('holds them all again once they are few', async () => {
    const town = await createTown(HOUSES);
    town.step();
    for (const id of range(100)) town.get_body(id + 2)?.remove();
    expectRestores(await create_world(), town.save().slice());
  });

  test('stays small while bodies come and go for long', async () => {
    const town = await createTown(HOUSES);
    const least = town.save().length;
    for (let room = 0; room < 12; room++) {
      addHouses(town, HOUSES + 50 * room, 50);
      for (const id of range(50)) town.get_body(2 + 50 * room + id)?.remove();
      expect(town.save().length).toBeLessThanOrEqual(least + MOST_INSIDE * RECORD);
    }
  });

  test('keeps its level while the same many bodies move on every step, and shrinks when they stop', async () => {
    const town = await createTown(HOUSES);
    const [least, keys] = [town.save().length, new Set<bigint | undefined>()];
    const restless = town.get_bodies().slice(1, 140);
    for (let tick = 0; tick < 20; tick++) {
      for (const body of restless) body.teleport([body.id, 50, tick]);
      town.step();
      keys.add(readStatics(town.save()).level?.key);
    }
    expect(keys.size).toBeLessThanOrEqual(3);
    play(town, 60);
    expect(town.save().length).toBe(least);
  });

  test('with any byte changed is refused as damaged', async () => {
    const town = await createTown(HOUSES);
    town.step();
    town.get_body(2)?.teleport([0, 9, 9]);
    const snapshot = town.save();
    for (let at = 8; at < snapshot.length; at++)
      expectRefusal(() => town.restore(snapshot.with(at, snapshot[at] ^ (1 << (at % 8)))), 'damaged_data');
    expect(town.save()).toEqual(snapshot);
  });
});

describe('a copy of a snapshot restores', () => {
  async function createPlayed(): Promise<World> {
    const town = await createTown(HOUSES);
    play(town, 5);
    addHouses(town, HOUSES, 3);
    town.get_body(5)?.remove();
    town.get_body(6)?.teleport([0, 9, 9]);
    play(town, 5);
    return town;
  }

  const twins: Record<string, (twin: World) => unknown> = {
    'has only been built': () => {},
    'has stepped': (twin) => play(twin, 2),
    'has more bodies': (twin) => addHouses(twin, 900, 5),
    'has removed other bodies': (twin) => [twin.step(), twin.get_body(9)?.remove()],
    'has gone on to another level': (twin) => [twin.step(), addHouses(twin, 900, HOUSES), twin.step()],
  };

  test.each(Object.keys(twins))('in a twin that %s, and its handles go on working', async (name) => {
    const [town, twin] = [await createPlayed(), await createTown(HOUSES)];
    const kept = twin.get_body(7);
    twins[name](twin);
    expectRestores(twin, town.save().slice());
    expect(twin.get_body(7)).toBe(kept);
    expect(twin.get_bodies().map(({ id }) => id)).toEqual(town.get_bodies().map(({ id }) => id));
    for (const world of [town, twin]) play(world, 5);
    expect(Buffer.compare(twin.serialize(), town.serialize())).toBe(0);
  });

  test.each([100, 130, 250])('in a twin of %i static bodies that lacks 128 later ones', async (count) => {
    const [town, twin] = [await createTown(count - 1), await createTown(count - 1)];
    town.step();
    addHouses(town, count, MOST_INSIDE / 2);
    town.step();
    expectRestores(twin, town.save().slice());
  });

  test('in a world that was loaded in mid-game, and the other way round', async () => {
    const town = await createPlayed();
    const loaded = await load_world(town.serialize());
    town.get_body(8)?.remove();
    town.get_body(HOUSES + 2)?.remove();
    play(town, 5);
    expectRestores(loaded, town.save().slice());
    play(loaded, 5);
    expectRestores(town, loaded.save().slice());
  });

  test('after the world has left its level, and has swept its geometry', async () => {
    const town = await createTown(HOUSES);
    play(town, 700);
    const rock = town.add_body({ shape: blockShape('hull', [1, 2, 3]), position: [0, 9, 0] });
    const rooms = addHouses(town, HOUSES, HOUSES);
    const snapshot = town.save().slice();
    for (const body of [rock, ...rooms]) body.remove();
    town.step();
    expect(linkOf(town).library.sweep()).toBe(true);
    expectRestores(town, snapshot);
    expect(town.raycast([0, 9, 10], [0, 0, -1])?.body).toBe(rock.id);
  });
});

describe('a world that lacks the level', () => {
  test.each([
    ['is empty', create_world, "its level has 301 static bodies, and this world's has 0"],
    ['lacks a body', () => createTown(HOUSES - 1), "its level has 301 static bodies, and this world's has 300"],
    [
      'has one elsewhere',
      () => createTown(HOUSES - 1).then((world) => [world, world.add_body(house(999))][0] as World),
      'as many, but not the same ones',
    ],
  ])('and %s refuses a copy by name, and takes the array', async (_, create, message) => {
    const [snapshot, world] = [(await createTown(HOUSES)).save(), await create()];
    const before = world.serialize();
    expectRefusal(() => world.restore(snapshot.slice()), 'missing_level', message);
    expect(Buffer.compare(world.serialize(), before)).toBe(0);
    expectRestores(world, snapshot);
  });

  test('or its geometry is left as it was', async () => {
    const [town, other] = [await createTown(HOUSES), await createTown(HOUSES)];
    town.add_body({ shape: blockShape('hull', [1, 2, 3]) });
    const before = other.save();
    expectRefusal(() => other.restore(town.save()), 'missing_geometry');
    expect(other.save()).toEqual(before);
  });
});

test('two worlds with the same bodies have built the same level, whenever they saved', async () => {
  const [early, late] = [await createTown(HOUSES), await createTown(HOUSES)];
  early.save();
  for (const world of [early, late]) addHouses(world, HOUSES, 2);
  expect(builtLevelOf(linkOf(early))).toEqual(builtLevelOf(linkOf(late)));
  expect(builtLevelOf(linkOf(await createTown(3))).count).toBe(0);
});

test('sync_test passes a game whose rollbacks cross from level to level', async () => {
  const town = await createTown(HOUSES);
  const before_tick = (tick: number) => {
    for (const id of range(50)) town.get_body(2 + ((50 * tick + id) % HOUSES))?.teleport([id, 50, tick]);
  };
  expect(sync_test(town, { ticks: 10, rollback_ticks: 3, before_tick })).toEqual({ ok: true, ticks: 10 });
});

describe('the difference between two states', () => {
  async function createPair(): Promise<[World, World]> {
    const pair: [World, World] = [await createTown(HOUSES), await createTown(HOUSES)];
    for (const world of pair) play(world, 2);
    return pair;
  }

  test('names a field of a body in the level, or only the body if no array holds that', async () => {
    const [first, second] = await createPair();
    second.get_body(7)?.teleport([0, 9, 9]);
    expect(findDifference(first.save(), second.save().slice())).toMatchObject({ id: 7, field: 'position' });
    const copies = findDifference(first.save().slice(), second.save().slice());
    expect(copies).toEqual({ object: 'body', id: 7, field: 'is_as_in_level', first: true, second: false });
  });

  test('is none for one state that names two levels', async () => {
    const [world] = await createPair();
    world.get_body(7)?.remove();
    const loaded = await load_world(world.serialize());
    expect(loaded.save()).not.toEqual(world.save());
    expect(findDifference(world.save().slice(), loaded.save().slice())).toBeUndefined();
  });

  test('gives no place in the world for one who stands on a level that is not at hand', async () => {
    const [first, second] = await createPair();
    first.get_character(1)?.set_move(0, 0);
    for (const world of [first, second]) world.step();
    first.get_character(1)?.set_move(1, 0);
    expect(findDifference(first.save(), second.save())).toMatchObject({ object: 'character', field: 'position' });
    expect(findDifference(first.save().slice(), second.save().slice())?.field).not.toBe('position');
  });

  test('is the level, if nothing else can be told', async () => {
    const [first, second] = [await createTown(HOUSES), await createTown(HOUSES - 1)];
    second.add_body(house(999));
    expect(findDifference(first.save().slice(), second.save().slice())).toMatchObject({ field: 'level' });
  });
});

describe('a replay', () => {
  /** Moves houses on every tick, so that the world goes through several levels, and jumps back once. */
  async function record(houses: number, movesPerTick: number) {
    const town = await createTown(houses);
    const recorders = [0, 1].map(() => town.record({ keyframe_ticks: 4, rollback_ticks: 0 }));
    const hashes = [town.hash()];
    let checkpoint = town.save();
    for (let tick = 0; tick < 16; tick++) {
      for (const id of range(movesPerTick)) town.get_body(2 + id + 30 * tick)?.teleport([id, -50, tick]);
      if (tick === 6) checkpoint = town.save();
      if (tick === 13) town.restore(checkpoint);
      play(town, 1);
      hashes.push(town.hash());
    }
    const [replay, same] = recorders.map((recorder) => recorder.finish());
    expect(Buffer.compare(same, replay)).toBe(0);
    return { replay, hashes };
  }

  test.each([1, 30])('of %i moves a tick verifies, and seeks both ways', async (moves) => {
    const { replay, hashes } = await record(700, moves);
    expect(await verify_replay(replay)).toMatchObject({ ok: true, hash: hashes[16] });
    const playback = await load_replay(replay);
    for (const position of [16, 3, 12, 14, 0, 9]) {
      playback.seek(position);
      expect(playback.world.hash()).toBe(hashes[position]);
    }
  });

  test('holds the static bodies once, and not in its keyframes or its jumps', async () => {
    const sizes = [];
    for (const houses of [500, 1000]) {
      const later = storedChunksOf((await record(houses, 1)).replay).filter(({ kind }) => kind !== CHUNK.world);
      sizes.push(later.reduce((sum, { contents }) => sum + contents.length, 0));
    }
    expect(sizes[1]).toBeLessThan(1.05 * sizes[0]);
    expect(sizes[0]).toBeLessThan(100 * RECORD);
  });
});
