import { create_world } from 'surefoot';
import type { ClientAdvance } from 'surefoot/net';
import { type CheckOptions, check_game, GameCheckError } from 'surefoot/testing';
import { describe, expect, test } from 'vitest';
import { sized } from '../tiers/size.js';
import { type Coin, createMiner, dataOf, digging, firstComeFirstServed, type Miner, minerWith } from './games.js';

type Options = CheckOptions<Coin, 'dig' | 'dash', Miner>;

const DIG = { tick: 0, buttons: { dig: true } };
const ONE_DIG = { ticks: 1, joins: [{ mode: 'local', inputs: [DIG] }] };
const COINS = { object: 'character', id: 1, field: 'data.coins' };

/** Also expects the options that the message ends with to give the very same failure. */
async function failureOf(createGame: () => Promise<Miner>, options: Options = {}): Promise<GameCheckError> {
  const error = await check_game(createGame, { ticks: sized(15, 30), ...options }).catch((thrown) => thrown);
  if (!(error instanceof GameCheckError)) expect.fail(`Not caught: ${error.stack ?? JSON.stringify(error)}`);
  const printed = new Function(`return ${error.message.split('add these options:\n')[1]}`)();
  expect(printed).toEqual({ seed: error.seed, script: error.script });
  await expect(check_game(createGame, { ...options, ...printed })).rejects.toMatchObject({ message: error.message });
  return error;
}

describe('what differs between machines is caught at its first use, however little it seems to matter', () => {
  const HOUR = 3_600_000;
  const sources: [string, () => number | boolean][] = [
    ['Math.random', () => Math.random() < 1e-6],
    ['Date.now', () => Math.floor(Date.now() / (24 * HOUR))],
    ['Math.random', () => Math.random() < 0.999_999],
    ['Date.now', () => Date.now() > Date.UTC(2070, 0)],
    ['new Date', () => new Date().getUTCDay()],
    ['performance.now', () => Math.floor(performance.now() / HOUR)],
    ['Math.sin', () => Math.round(1e6 * Math.sin(1))],
  ];
  test.each(sources.slice(0, sized(2, sources.length)))('%s, %$', async (source, read) => {
    const error = await failureOf(digging((world) => (id) => (dataOf(world, id).coins = Number(read()))));
    expect([error.failure, error.script]).toMatchObject([{ tick: 1, ...COINS }, ONE_DIG]);
    expect(error.message).toContain(`The game's before_step called ${source},`);
  });

  test('a cooldown by the clock', async () => {
    const { failure } = await failureOf(
      digging((world) => {
        const start = Date.now();
        return (id) => Date.now() - start > 10_000 && dataOf(world, id).coins++;
      }),
    );
    expect(failure).toMatchObject(COINS);
  });

  test('a clock that is read after an await in create_game', async () => {
    const { failure, script, message } = await failureOf(async () => {
      const game = await createMiner();
      game.world.data.round = Math.floor(Date.now() / HOUR);
      return game;
    });
    expect([failure, script]).toEqual([
      { check: 'replay', tick: 0, object: 'world', field: 'data.round' },
      { ticks: 1 },
    ]);
    expect(message).toContain('create_game called Date.now');
  });
});

describe('state outside the world', () => {
  test('that is counted on', async () => {
    const { failure, script } = await failureOf(
      digging((world) => {
        let digs = 0;
        return (id) => (dataOf(world, id).coins = ++digs);
      }),
    );
    expect([failure, script]).toEqual([{ check: 'rollback', tick: 1, ...COINS }, ONE_DIG]);
  });

  test('that only a late joiner lacks', async () => {
    const { failure, script } = await failureOf(
      minerWith(({ world, spawn }) => {
        const known = new Set<number>();
        return {
          spawn(id, data) {
            known.add(id);
            return spawn(id, data);
          },
          after_step(_, players) {
            world.data.pot = players.filter(({ id }) => known.has(id)).length;
          },
        };
      }),
    );
    expect(failure).toMatchObject({ check: 'late_join', object: 'world', field: 'data.pot' });
    expect([script.joins, script.ticks < 6]).toEqual([[{ mode: 'local' }], true]);
  });

  test('that restore leaves out', async () => {
    const { failure, script } = await failureOf(minerWith(() => ({ restore() {} })));
    expect([failure, script]).toEqual([{ check: 'rollback', tick: 1, object: 'game', field: 'byte 0' }, ONE_DIG]);
  });

  test('that shows only in an event', async () => {
    const { failure, script } = await failureOf(
      minerWith(() => {
        let count = 0;
        return { on_command: (_, emit) => emit({ type: 'coin', player: ++count }) };
      }),
      { commands: [Uint8Array.of(7)] },
    );
    expect(failure).toEqual({ check: 'rollback', tick: 1, object: 'events', field: '[0].player' });
    expect(script).toEqual({ ticks: 1, commands: [{ tick: 0, data: [7] }] });
  });

  test('that copies of the game share', async () => {
    let spawned = 0;
    const createGame = minerWith(({ world }) => ({
      spawn: (id) => world.add_character({ id, data: { coins: ++spawned } }),
      before_step() {},
    }));
    await expect(check_game(createGame, { ticks: 20 })).rejects.toMatchObject({
      failure: { check: 'replay', field: 'data.coins' },
    });
  });
});

test('iteration in join order needs two players who appear out of order, and dig at once', async () => {
  const { failure, script } = await failureOf(firstComeFirstServed(false), { ticks: 60 });
  expect(failure).toMatchObject({ check: 'rollback', ...COINS });
  expect(script.joins?.map(({ inputs }) => inputs)).toEqual([0, 1].map(() => [{ ...DIG, tick: expect.any(Number) }]));
  expect(script.ticks).toBeLessThan(10);
});

describe('an effect of a predicted event', () => {
  const counting = (count: (advance: ClientAdvance<Coin>) => number) => () => {
    let coins = 0;
    return (advance: ClientAdvance<Coin>) => {
      coins += count(advance);
      return { coins };
    };
  };
  const coinsIn = (events: { type: string }[]) => events.filter(({ type }) => type === 'coin').length;
  const VIEW = { check: 'effects', tick: 1, object: 'view', field: 'coins' };

  test.each([
    ['counts what may be cancelled', counting(({ events }) => coinsIn(events))],
    [
      'misses what was rightly predicted',
      counting(({ events }) => coinsIn(events.filter(({ status }) => status === 'confirmed'))),
    ],
  ])('in a view that %s', async (_, create_view) => {
    const { failure, script } = await failureOf(createMiner, { create_view });
    expect([failure, script]).toEqual([VIEW, ONE_DIG]);
  });

  test('in a hook', async () => {
    const boards = new WeakMap<object, { coins: number }>();
    const createGame = digging((world) => {
      const board = { coins: 0 };
      boards.set(world, board);
      return () => board.coins++;
    });
    const { failure, script } = await failureOf(createGame, {
      create_view:
        ({ world }) =>
        () =>
          boards.get(world),
    });
    expect([failure, script]).toEqual([VIEW, ONE_DIG]);
  });

  test('on the world', async () => {
    const { failure } = await failureOf(createMiner, {
      create_view:
        ({ world }) =>
        ({ events }) =>
          (world.data.pot += coinsIn(events)),
    });
    expect(failure).toEqual({ check: 'effects', tick: 1, object: 'world', field: 'data.pot' });
  });

  test.each([
    ['counts what is confirmed', counting(({ confirmed }) => coinsIn(confirmed))],
    ['takes back what is cancelled', counting(({ events, cancelled }) => coinsIn(events) - coinsIn(cancelled))],
  ])('is not found in a view that %s', async (_, create_view) => {
    expect((await check_game(createMiner, { create_view, runs: 2, ticks: 60 })).events.coin).toBeGreaterThan(0);
  });
});

describe('the order of inputs matters if check_input', () => {
  test('changes the world', async () => {
    const { failure, script } = await failureOf(
      minerWith(({ world }) => ({ check_input: () => ++world.data.pot > 0 })),
    );
    expect([failure, script.ticks]).toEqual([{ check: 'input_order', tick: 0, object: 'world', field: 'data.pot' }, 1]);
  });

  test('leaves something for a hook to read', async () => {
    const createGame = minerWith(({ world }) => {
      let last = 0;
      return {
        check_input: ({ x }) => {
          last = 2 + x;
          return true;
        },
        before_step: () => (world.data.pot = last),
      };
    });
    const script = { ticks: 2, joins: [1, -1].map((x) => ({ inputs: [{ tick: 0, x }] })) };
    const { failure } = await failureOf(createGame, { script });
    expect(failure).toEqual({ check: 'input_order', tick: 1, object: 'world', field: 'data.pot' });
  });
});

describe('an invariant', () => {
  test('that does not hold shrinks to the fewest presses that break it', async () => {
    const createGame = digging((world) => () => world.data.pot++);
    const { failure, script } = await failureOf(createGame, {
      invariant: ({ world }) => world.data.pot < 2,
      max_players: 1,
      ticks: 60,
    });
    expect(failure).toEqual({ check: 'invariant', tick: 3 });
    expect(script.joins).toEqual([{ mode: 'local', inputs: [DIG, { tick: 1 }, { ...DIG, tick: 2 }] }]);
  });

  test('may throw, and sees join data', async () => {
    const { cause, script } = await failureOf(createMiner, {
      join_data: [Uint8Array.of(1), Uint8Array.of(9)],
      invariant: ({ world }, players) => players.map(({ id }) => expect(dataOf(world, id).team).toBe(1)),
    });
    expect([cause, script]).toMatchObject([{ name: 'AssertionError' }, { ticks: 1, joins: [{ data: [9] }] }]);
  });

  test('sees a player who has fallen silent', async () => {
    const { script } = await failureOf(createMiner, {
      ticks: 50,
      max_players: 1,
      links: [{ outage: { tick: 9, seconds: 1 } }],
      invariant: (_, players) => !players.some(({ is_silent }) => is_silent),
    });
    expect(script.joins).toMatchObject([{ link: { outage: { tick: 9, seconds: 1 } } }]);
  });
});

test.each<[string, Partial<Miner>, string]>([
  ['throws', { on_command: (bytes) => JSON.parse(`{${bytes}`) }, "the option 'commands'"],
  ['is async', { async after_step() {} }, 'after_step threw on the host: SurefootError: It returned a promise'],
  ['throws on an input', { check_input: ({ jump }) => !jump || JSON.parse('') }, 'check_input threw'],
])('a hook that %s is named', async (_, hooks, text) => {
  const { failure, message } = await failureOf(minerWith(() => hooks));
  expect([failure, message]).toEqual([{ check: 'error', tick: expect.any(Number) }, expect.stringContaining(text)]);
});

test('a game that starts at a later tick is reported by the tick of its world', async () => {
  const error = await check_game(async () => {
    const world = await create_world({ data: { world: { roll: 'number' } } });
    for (let tick = 0; tick < 10; tick++) world.step();
    return { world, spawn() {}, after_step: () => (world.data.roll = world.tick === 15 ? Math.random() : 0) };
  }).catch((thrown) => thrown);
  expect([error.failure.tick, error.script]).toEqual([15, { ticks: 5 }]);
});
