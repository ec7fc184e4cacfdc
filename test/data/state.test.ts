import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Body, create_world, load_replay, load_world, sync_test, verify_replay, type World } from 'surefoot';
import { load_level } from 'surefoot/level';
import { describe, expect, test } from 'vitest';
import { CommandKind } from '../../src/generated/layout.js';
import { describeDifference, findDifference } from '../../src/storage/difference.js';
import type { Difference } from '../../src/storage/types.js';
import { expectRefusal, expectRejection, unlessRefused } from '../api/refusals.js';
import { callCommand } from '../cli/command.js';
import { chunksOf, commandsOf, ENTRY_HEADER_BYTES, entriesOf, fileOf, sealSnapshot, viewOf } from '../storage/files.js';
import { Random } from '../support/random.js';
import { BALL, createGame, DATA } from './support.js';

type Game = Awaited<ReturnType<typeof createGame>>;

const bodyOf = (world: World, id: number) => world.get_body(id) as Body;

describe('a snapshot', () => {
  test('agrees with a plain table through writes in any order, removals and restores', async () => {
    const data = { body: { a: 'u8', b: 'u32' } } as const;
    const create = async () => {
      const world = await create_world({ data });
      for (let id = 1; id <= 1500; id++) world.add_body({ shape: BALL, position: [3 * id, 0, 0] });
      return world;
    };
    const [world, random] = [await create(), new Random(1)];
    let table = new Map<number, { a: number; b: number }>();
    let saved = { bytes: world.save(), table: structuredClone(table) };
    const expectTable = () => {
      const found = world.get_bodies().map(({ id, data }) => [id, data.a, data.b].join());
      expect(found).toEqual(
        world.get_bodies().map(({ id }) => [id, table.get(id)?.a ?? 0, table.get(id)?.b ?? 0].join()),
      );
    };
    for (let round = 0; round < 8; round++) {
      for (let write = 0; write < 1500; write++) {
        const [id, field] = [1 + Math.floor(random.between(0, 1500)), random.chance(0.5) ? 'a' : 'b'] as const;
        const value = random.chance(0.3) ? 0 : write % 256;
        bodyOf(world, id).data[field] = value;
        table.set(id, { a: 0, b: 0, ...table.get(id), [field]: value });
        if (write % 50 !== 0) continue;
        bodyOf(world, id).remove();
        world.add_body({ id, shape: BALL, position: [3 * id, 0, 0] });
        table.delete(id);
      }
      expectTable();
      if (round % 3 === 2) {
        world.restore(saved.bytes);
        table = structuredClone(saved.table);
      } else saved = { bytes: world.save(), table: structuredClone(table) };
      expectTable();
    }
    const direct = await create();
    for (const [id, values] of table) Object.assign(bodyOf(direct, id).data, values);
    expect(direct.hash()).toBe(world.hash());
  });

  test('grows only by the objects whose data is not zero', async () => {
    const extraBytes = async (count: number) => {
      const worlds: World[] = [await create_world({ data: { body: { hits: 'u8' } } }), await create_world()];
      for (const world of worlds) for (let at = 0; at < count; at++) world.add_body({ shape: BALL });
      const hash = worlds[0].hash();
      for (const hits of [1, 0]) for (const body of worlds[0].get_bodies()) body.data.hits = hits;
      expect(worlds[0].hash()).toBe(hash);
      return worlds[0].save().length - worlds[1].save().length;
    };
    expect(await extraBytes(100)).toBe(await extraBytes(0));
  });

  test('does not depend on the order of the keys in the declaration', async () => {
    const first = await create_world({ data: { world: { a: 'u8', B: 'i32' }, body: {} } });
    expect((await create_world({ data: { world: { B: 'i32', a: 'u8' } } })).save()).toEqual(first.save());
  });

  test.each([
    [{}, "data.body.a is 'u8', but in this one it is not declared"],
    [{ body: { a: ['u8', 1] } }, "data.body.a is 'u8', but in this one it is ['u8', 1]"],
    [{ body: { a: 'u8', b: 'bool' } }, "data.body.b is not declared, but in this one it is 'bool'"],
  ] as const)('is refused by a world that declares %j', async (data, message) => {
    const [world, other] = [await create_world({ data }), await create_world({ data: { body: { a: 'u8' } } })];
    for (const each of [world, await load_world(world.serialize())])
      expectRefusal(() => each.restore(other.save()), 'world_options_differ', message);
    expectRefusal(() => other.restore(world.save()), 'world_options_differ', 'data.body');
  });

  test('with any byte of its data changed is refused, or else saves as it came', async () => {
    const { world, body, player } = await createGame();
    world.data.open = true;
    body.data.hits = player.data.coins = 1;
    const sound = world.save();
    const plain = await create_world();
    plain.add_body({ shape: BALL });
    plain.add_character();
    const outcomes = { taken: 0, refused: 0 };
    for (let at = plain.save().length; at < sound.length; at++) {
      for (const change of [1, 0x80]) {
        const bytes = sound.slice();
        bytes[at] ^= change;
        sealSnapshot(bytes);
        await unlessRefused(() => findDifference(bytes, sound));
        const isTaken = await unlessRefused(() => world.restore(bytes) ?? true);
        expect(Buffer.compare(world.save(), isTaken ? bytes : sound)).toBe(0);
        if (isTaken) {
          // Whatever is taken must be something that a game can write.
          for (const { data } of [world, body, player]) Object.assign(data, JSON.parse(JSON.stringify(data)));
          expect(Buffer.compare(world.save(), bytes)).toBe(0);
        }
        outcomes[isTaken ? 'taken' : 'refused']++;
        world.restore(sound);
      }
    }
    expect(Math.min(outcomes.taken, outcomes.refused)).toBeGreaterThan(100);
  });
});

test('a world of the first release declares nothing, and has drawn nothing from the default seed', async () => {
  const old = await load_world(readFileSync(new URL('../fixtures/rules-1-format-1/yard.world', import.meta.url)));
  expect([old.data, old.random()]).toEqual([{}, (await create_world()).random()]);
  const world = await create_world({ tick_rate: old.tick_rate, up: old.up, data: DATA });
  // Its geometry would be missed first.
  for (const body of old.get_bodies()) body.remove();
  expectRefusal(() => world.restore(old.save()), 'world_options_differ', 'data.world.grid is not declared');
});

test('load_world restores the declaration and the values', async () => {
  const { world, player } = await createGame({ up: 'y' });
  world.data.spots[1] = { x: 1, y: 2, z: 3 };
  player.data.debt = -4;
  const loaded = await load_world(world.serialize());
  expect([loaded.data, loaded.get_character(1)?.data, loaded.hash()]).toEqual([world.data, player.data, world.hash()]);
});

describe('a difference', () => {
  test.each<[(game: Game) => unknown, string]>([
    [({ world }) => (world.data.round = 4e9), 'world: data.round is 4000000000, not 0'],
    [({ world }) => (world.data.open = true), 'world: data.open is true, not false'],
    [({ world }) => (world.data.spots[1] = { x: 1, y: 2, z: 3 }), 'world: data.spots[1] is (1, 2, 3), not (0, 0, 0)'],
    [({ body }) => (body.data.hits = 200), 'body 1: data.hits is 200, not 0'],
    [({ player }) => (player.data.debt = -1), 'character 1: data.debt is -1, not 0'],
    [({ player }) => (player.data.stamina = 0.25), 'character 1: data.stamina is 0.25, not 0'],
    [({ world }) => world.add_character({ data: { coins: 1 } }), 'character 2: exists is true, not false'],
    [({ world }) => world.random(), 'world: random_state is 9e3779b97f4a7c15, not 0000000000000000'],
  ])('is named: %$', async (change, message) => {
    const game = await createGame({ up: 'y' });
    const before = game.world.save();
    change(game);
    expect(describeDifference(findDifference(game.world.save(), before) as Difference)).toBe(message);
  });

  test('is found by sync_test only where the state lies outside the world', async () => {
    const { world, player } = await createGame();
    const earn = () => (player.data.coins += Math.floor(3 * world.random()));
    expect(sync_test(world, { ticks: 20, before_tick: earn }).ok).toBe(true);
    let coins = 0;
    const { mismatch } = sync_test(world, { ticks: 20, before_tick: () => (player.data.coins = ++coins) });
    expect(mismatch).toMatchObject({ object: 'character', id: 1, field: 'data.coins' });
  });
});

describe('a replay', () => {
  async function record(play: (game: Game) => unknown) {
    const game = await createGame({ seed: 3 });
    const [start, recorder] = [game.world.serialize(), game.world.record({ keyframe_ticks: 4 })];
    for (let tick = 0; tick < 10; tick++) {
      play(game);
      game.world.step();
    }
    return { start, replay: recorder.finish(), hash: game.world.hash() };
  }

  test('holds every write and draw, and shows the data wherever it is sought', async () => {
    const { replay, hash } = await record(({ world, player }) => {
      player.data.coins += 2;
      world.data.spots[0] = { x: world.random(), y: 0, z: 0 };
    });
    expect(await verify_replay(replay)).toMatchObject({ ok: true, hash });
    const playback = await load_replay(replay);
    for (const position of [9, 2, 5]) {
      playback.seek(position);
      expect(playback.world.get_character(1)?.data.coins).toBe(2 * position);
    }
  });

  test('is summed up by inspect, and told from another by diff', async ({ onTestFinished }) => {
    const folder = mkdtempSync(join(tmpdir(), 'surefoot-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const coins of [1, 2]) {
      const { replay } = await record(
        ({ world, player }) => (player.data.coins = ++world.data.round === 4 ? coins : 0),
      );
      writeFileSync(join(folder, `${coins}`), replay);
    }
    expect((await callCommand(folder, ['inspect', '1'])).stdout).toContain(
      'world.round: u32 (10 at the end), world.spots: [vector, 2]',
    );
    expect((await callCommand(folder, ['diff', '1', '2'])).stdout).toContain(
      "tick 4: character 1: data.coins is 1 in '1' and 2 in '2'",
    );
  });

  test('that is judged by its inputs may read data, but neither write nor draw', async () => {
    const judge = async (play: (game: Game) => unknown) => {
      const { start, replay } = await record(play);
      return verify_replay(replay, { world: start });
    };
    expect(await judge(({ player }) => player.set_move(player.data.stamina, 1))).toMatchObject({
      ok: true,
      judged: 'inputs',
    });
    await expectRejection(
      judge(({ player }) => player.data.coins++),
      'not_an_input',
      'a write to data for id 1',
    );
    await expectRejection(
      judge(({ world }) => world.random()),
      'not_an_input',
      'world.random()',
    );
  });

  test.each([
    ['another id', 4, 2],
    ['a field that is not declared', 8, 9],
    ['an index past the end', 12, 1],
    ['a value out of range', 16, 65_536],
    ['a negative value', 20, -1],
    ['a second declaration', 0, CommandKind.DeclareData | (3 << 6)],
  ])('is refused if a write has %s', async (_, offset, word) => {
    const { replay } = await record(({ player }) => player.data.coins++);
    const chunks = chunksOf(replay);
    viewOf(commandsOf(entriesOf(chunks)[0].subarray(ENTRY_HEADER_BYTES))[0]).setInt32(offset, word, true);
    await expectRejection(verify_replay(fileOf(replay, chunks)), 'damaged_data');
  });
});

describe('a level', () => {
  const load = (rest: object) =>
    load_level(JSON.stringify({ version: 1, world: { data: DATA, seed: 9, up: 'y' }, ...rest }));

  test('gives the world that the same calls give, and still passes its own data on', async () => {
    const level = await load({
      initial_data: { grid: [1, 2, 3, 4, 5] },
      bodies: [{ shape: BALL, initial_data: { home: [1, 2, 3] }, data: { colour: 'red' } }],
      characters: [{ initial_data: { coins: 4 } }],
    });
    const world = await create_world({ data: DATA, seed: 9, up: 'y' });
    world.data.grid = [1, 2, 3, 4, 5];
    world.add_body({ shape: BALL, data: { home: [1, 2, 3] } });
    world.add_character({ data: { coins: 4 } });
    expect([level.world.hash(), level.bodies[0].data]).toEqual([world.hash(), { colour: 'red' }]);
  });

  test("takes the caller's declaration in place of its own, and is not blamed for a fault in that", async () => {
    const text = JSON.stringify({ version: 1, world: { data: DATA }, initial_data: { laps: 3 } });
    const { world } = await load_level(text, { world: { data: { world: { laps: 'u8' } } } });
    expect({ ...world.data }).toEqual({ laps: 3 });
    const loading = load_level(text, { world: { data: { world: { laps: 'u7' } } } });
    await expect(loading).rejects.toMatchObject({ name: 'SurefootError', message: expect.stringContaining('laps') });
  });

  test.each([
    [{ characters: [{ initial_data: { coins: -1 } }] }, 'characters[0].initial_data.coins must be from 0 to 65535'],
    [{ characters: [{ initial_data: { coin: 1 } }] }, "Did you mean 'coins'?"],
    [{ characters: [{ data: { coins: 1 } }] }, 'belongs in "initial_data"'],
    [{ initial_data: { grid: [1, 2, 3, 4, 'a'] } }, 'initial_data.grid[4] must be a number'],
    [{ world: {}, initial_data: { a: 1 } }, 'Declare it in world.data.world.'],
    [{ world: { data: { body: { a: 'u64' } } } }, 'world.data.body.a'],
    [{ world: { data: { body: { a: ['u8', 0] } } } }, 'world.data.body.a[1] must be from 1'],
    [{ world: { data: { body: JSON.parse('{ "__proto__": "u8" }') } } }, '__proto__'],
  ])('with %j is refused', (rest, message) => expectRejection(load(rest), undefined, message));
});
