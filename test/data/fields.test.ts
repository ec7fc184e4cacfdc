import { inspect } from 'node:util';
import { create_world } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { bad, expectRefusal, expectRejection } from '../api/refusals.js';
import { BALL, createGame } from './support.js';

const ZERO = { x: 0, y: 0, z: 0 };

describe('values', () => {
  test('are zero at first', async () => {
    const { world, body, player } = await createGame();
    expect(world.data).toEqual({ round: 0, open: false, grid: [0, 0, 0, 0, 0], spots: [ZERO, ZERO] });
    expect([body.data, player.data]).toEqual([
      { hits: 0, home: ZERO },
      { coins: 0, debt: 0, stamina: 0 },
    ]);
  });

  test.each([
    ['u8', 0, 255],
    ['u16', 0, 65_535],
    ['u32', 0, 2 ** 32 - 1],
    ['i32', -(2 ** 31), 2 ** 31 - 1],
    ['number', -5e8, 5e8],
  ] as const)('of %s go from %d to %d, and leave their neighbours alone', async (type, low, high) => {
    const { data } = await create_world({ data: { world: { a: 'bool', b: [type, 3], c: type, d: 'bool' } } });
    for (const value of [low, high, 1]) {
      data.b[1] = data.c = value;
      expect(data).toEqual({ a: false, b: [0, value, 0], c: value, d: false });
    }
    for (const value of [low - 1, high + 1])
      expectRefusal(() => (data.c = value), 'out_of_range', `data.c must be from ${low} to ${high}`);
    for (const value of [Number.NaN, Infinity]) expectRefusal(() => (data.b[2] = value), 'not_finite', 'data.b[2]');
    for (const value of ['1', true, null, undefined, 1n]) expectRefusal(() => (data.c = bad(value)), 'wrong_type');
    if (type !== 'number') expectRefusal(() => (data.c = 0.5), 'invalid_value', 'whole number');
    expect(data).toEqual({ a: false, b: [0, 1, 0], c: 1, d: false });
  });

  test('of number are rounded to 2⁻²⁴, alike on either side of zero', async () => {
    const { player } = await createGame();
    for (const sign of [1, -1]) {
      player.data.stamina = sign * 0.1;
      expect(player.data.stamina).toBe((sign * Math.round(0.1 * 2 ** 24)) / 2 ** 24);
    }
  });

  test.each(['z', 'y'] as const)('of vector come back as given with up %s, and are copies', async (up) => {
    const { body } = await createGame({ up });
    body.data.home = bad([1, -2, 3.5]);
    const before = body.data.home;
    body.data.home = { ...before, y: 0 };
    expect([structuredClone(before), body.data.home]).toStrictEqual([
      { x: 1, y: -2, z: 3.5 },
      { x: 1, y: 0, z: 3.5 },
    ]);
    body.teleport(before);
    expect(body.get_position()).toEqual(before);
  });

  test('can be given to add_body and add_character, where a bad one adds nothing', async () => {
    const { world } = await createGame();
    expect(world.add_body({ shape: BALL, data: { home: [1, 2, 3] } }).data).toEqual({
      hits: 0,
      home: { x: 1, y: 2, z: 3 },
    });
    expect(world.add_character({ data: { coins: 7, debt: undefined } }).data).toMatchObject({ coins: 7, debt: 0 });
    const hash = world.hash();
    expectRefusal(() => world.add_character({ data: { debt: 1, coins: -1 } }), 'out_of_range', 'data.coins');
    expectRefusal(() => world.add_body({ shape: BALL, data: bad({ coins: 1 }) }), 'unknown_field', 'body.data');
    expect(world.hash()).toBe(hash);
  });

  test('go with their object, and are not inherited by the next with its id', async () => {
    const { world, body, player } = await createGame();
    const { data } = player;
    data.coins = body.data.hits = 9;
    const saved = world.save();
    player.remove();
    body.remove();
    for (const use of [() => data.coins, () => (data.coins = 1), () => body.data.hits])
      expectRefusal(use, 'stale_handle');
    expect([world.add_character({ id: 1 }).data.coins, world.add_body({ id: 1, shape: BALL }).data.hits]).toEqual([
      0, 0,
    ]);
    world.restore(saved);
    expect([data.coins, body.data.hits]).toEqual([9, 9]);
    world.dispose();
    for (const use of [() => data.coins, () => world.data.round, () => world.random()])
      expectRefusal(use, 'world_disposed');
  });

  test('print, and turn into JSON, as plain data does', async () => {
    const { world } = await createGame();
    world.data.spots[1] = { x: 1, y: 2, z: 3 };
    const plain = { grid: [0, 0, 0, 0, 0], open: false, round: 0, spots: [ZERO, { x: 1, y: 2, z: 3 }] };
    expect(JSON.stringify(await Promise.resolve(world.data))).toBe(JSON.stringify(plain));
    expect(inspect(world.data)).toBe(inspect(plain));
    expect(() => expect(world.data).toEqual({})).toThrow('to deeply equal');
    expect(() => expect({ ...world.data }).toStrictEqual(plain)).not.toThrow();
  });
});

describe('an array', () => {
  test('has the methods of any array that keep its length', async () => {
    const { world } = await createGame();
    const { grid } = world.data;
    grid.fill(4, 1)[2] = 9;
    expect([grid.indexOf(9), grid.map((value) => 2 * value), Array.isArray(grid)]).toEqual([2, [0, 8, 18, 8, 8], true]);
    world.data.grid = grid.sort((a, b) => b - a);
    expect([...grid]).toEqual([9, 4, 4, 4, 0]);
  });

  test('is assigned whole or not at all, and what was read before says so', async () => {
    const { world } = await createGame();
    const before = world.data.grid;
    expectRefusal(() => (world.data.grid = [1, 2, 3, 4, 256]), 'out_of_range', 'data.grid[4]');
    expectRefusal(() => (world.data.grid = [1, 2]), 'invalid_value', '5 elements, not 2');
    expect(before).toEqual([0, 0, 0, 0, 0]);
    world.data.grid = [1, 2, 3, 4, 5];
    expect(world.data.grid).toEqual([1, 2, 3, 4, 5]);
    expectRefusal(() => before[0], 'stale_handle', '[...data.grid]');
  });
});

// A function that is made from text is not in strict mode, where JavaScript would drop most of these without a word.
test.each([
  ['world.data.roudn = 1', 'unknown_field', "Did you mean 'round'?"],
  ['world.data.roudn > 1', 'unknown_field', "world.data has no field 'roudn'"],
  ['world.data.__proto__ = {}', 'unknown_field', '__proto__'],
  ['world.data.open = 1', 'wrong_type', 'true or false'],
  ['world.data = { round: 1 }', 'read_only', 'Object.assign'],
  ['body.data = {}', 'read_only', 'body.data'],
  ['delete world.data.round', 'read_only', 'declared'],
  ["Object.defineProperty(world.data, 'round', { value: 1 })", 'read_only', 'declared'],
  ['body.data.home.x = 1', 'read_only', 'data.home = {'],
  ['body.data.home[0] = 1', 'read_only', 'data.home = {'],
  ['body.get_position(body.data.home)', 'read_only', 'data.home'],
  ['world.data.spots[1].z += 1', 'read_only', 'data.spots[1] = {'],
  ['body.data.home = [1, 2]', 'wrong_type', 'data.home'],
  ['world.data.grid[5] = 1', 'bad_index', 'from 0 to 4'],
  ['world.data.grid[5]', 'bad_index', 'from 0 to 4'],
  ['world.data.grid[-1]', 'bad_index', "'-1'"],
  ['world.data.grid[0.5] = 1', 'bad_index', "'0.5'"],
  ['world.data.grid[undefined]', 'bad_index', "'undefined'"],
  ['world.data.grid.shift()', 'read_only', '5 elements'],
  ['world.data.grid.push(1)', 'read_only', '5 elements'],
  ['world.data.grid.length = 0', 'read_only', '5 elements'],
] as const)('%s is refused, and changes nothing', async (code, errorCode, message) => {
  const { world, body } = await createGame();
  world.data.grid = [1, 2, 3, 4, 5];
  const hash = world.hash();
  expectRefusal(() => new Function('world', 'body', code)(world, body), errorCode, message);
  expect(world.hash()).toBe(hash);
});

test('a world that declares nothing says how to', async () => {
  const world = await create_world();
  expectRefusal(() => (world.add_character().data.coins = 1), 'unknown_field', 'create_world({ data: { character');
});

describe('a declaration', () => {
  const named = (count: number) =>
    Object.fromEntries(Array.from({ length: count }, (_, at) => [`f${at}`, 'u8' as const]));

  test.each([
    [{ player: {} }, 'unknown_option', "'player'"],
    [{ world: { a: 'f32' } }, 'invalid_value', 'data.world.a'],
    [{ world: { a: 0 } }, 'wrong_type', "'bool'"],
    [{ world: { a: ['u8'] } }, 'wrong_type', '[type, count]'],
    [{ world: { a: ['u8', 0] } }, 'out_of_range', 'data.world.a[1]'],
    [{ world: { a: ['u8', 1e12] } }, 'out_of_range', 'data.world.a[1]'],
    [{ world: { a: [['u8', 2], 2] } }, 'wrong_type', 'data.world.a[0]'],
    [{ world: ['a'] }, 'wrong_type', 'an object'],
    [JSON.parse('{ "world": { "__proto__": "u8" } }'), 'invalid_value', '__proto__'],
    [{ world: { constructor: 'u8' } }, 'invalid_value', 'constructor'],
    [{ world: { 'a.b': 'u8' } }, 'invalid_value', 'a letter'],
    [{ world: { ['a'.repeat(33)]: 'u8' } }, 'invalid_value', '32 letters'],
    [{ body: named(129) }, 'limit_exceeded', '129 fields'],
    [{ body: { a: ['u8', 256], b: 'bool' } }, 'limit_exceeded', '257 bytes'],
    [{ world: { a: ['number', 8193] } }, 'limit_exceeded', '65544 bytes'],
  ] as const)('of %j is refused', (data, code, message) =>
    expectRejection(create_world({ data: bad(data) }), code, message),
  );

  test('may reach every limit', async () => {
    const name = 'Z_9'.padEnd(32, 'z');
    const world = await create_world({
      data: { world: { all: ['u8', 65_536] }, body: named(128), character: { [name]: ['number', 32] } },
    });
    world.data.all = Array.from({ length: 65_536 }, (_, at) => at % 251);
    const player = world.add_character();
    player.data[name][31] = -1;
    world.restore(world.save());
    expect([world.data.all[65_535], player.data[name][31]]).toEqual([65_535 % 251, -1]);
  });
});

test('a field for an id names no object at first', async () => {
  const world = await create_world({ data: { world: { held: 'u32' } } });
  expect([world.get_body(world.data.held), world.get_character(world.data.held)]).toEqual([undefined, undefined]);
});
