import fc from 'fast-check';
import { create_world, type World } from 'surefoot';
import { create_host } from 'surefoot/net';
import { check_game, input_arbitrary, join_arbitrary, link_arbitrary } from 'surefoot/testing';
import { describe, expect, test, vi } from 'vitest';
import { bad, expectRefusal, expectRejection } from '../api/refusals.js';
import { createArena } from '../net/arena.js';
import { createMiner, digging, firstComeFirstServed, minerWith } from './games.js';

const SHORT = { runs: 2, ticks: 60 };

describe('a correct game passes', () => {
  test('in matches that reach all its hooks', async () => {
    const seen = new Set<string>();
    const report = await check_game(createMiner, {
      runs: 4,
      ticks: 90,
      invariant({ world }, players) {
        if (world.data.round > 0) seen.add('command');
        if (world.get_characters().some(({ data }) => data.team > 0)) seen.add('join data');
        if (players.some(({ input }) => input.buttons.dash && input.data[0] > 0)) seen.add('input data');
      },
    });
    expect([report.runs, report.ticks, [...seen].sort()]).toEqual([4, 360, ['command', 'input data', 'join data']]);
    expect(Object.keys(report.events)).toEqual(
      expect.arrayContaining(['coin', 'jumped', 'player_joined', 'player_left']),
    );
    expect(report.rolled_back).toBeGreaterThan(0);
  });

  test('that saves its own order of joining', () => check_game(firstComeFirstServed(true), SHORT));

  test('at another tick rate, with Y up', async () => {
    expect((await check_game(() => createArena({ tick_rate: 10, up: 'y' }), { runs: 2 })).ticks).toBe(60);
  });

  test('that reads the clock and Math.random for its own ends', async () => {
    const log: unknown[] = [];
    const createGame = digging((world) => () => {
      log.push([Date.now(), Math.random(), Math.sin(1)]);
      world.data.pot = 2 ** 3 + new Date(0).getUTCFullYear();
    });
    await check_game(createGame, SHORT);
    expect(log).not.toEqual([]);
  });

  test('that is an instance of a class', () => {
    class Counter {
      world: World;
      #ticks = new Uint8Array(1);
      constructor(world: World) {
        this.world = world;
      }
      spawn() {}
      after_step() {
        this.#ticks[0]++;
      }
      save() {
        return this.#ticks;
      }
      restore(bytes: Uint8Array) {
        this.#ticks.set(bytes);
      }
    }
    return check_game(async () => new Counter(await create_world()), {
      ...SHORT,
      invariant: (game) => game.save()[0] === game.world.tick,
    });
  });
});

test('the same seed plays the same matches, even side by side, and another seed others', async () => {
  const [first, again, other] = await Promise.all(
    [5, 5, 6].map((seed) => check_game(createMiner, { runs: 1, ticks: 60, seed })),
  );
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});

test('every copy is disposed of, and the globals are as they were, even after a failure', async () => {
  const globals = () => [Math.random, Math.sin, Date, Date.now, performance.now, Object.hasOwn(performance, 'now')];
  const before = globals();
  const worlds: World[] = [];
  const dispose = vi.fn();
  const createGame = minerWith(({ world }) => worlds.push(world) && { dispose });
  await expect(check_game(createGame, { ...SHORT, invariant: () => false })).rejects.toMatchObject({
    code: 'check_failed',
  });
  await expect(check_game(() => Promise.reject(new Error('No level')))).rejects.toThrow('No level');
  expect(dispose).toHaveBeenCalledTimes(worlds.length);
  for (const world of worlds) expectRefusal(() => world.hash(), 'world_disposed');
  for (const [index, value] of globals().entries()) expect(value).toBe(before[index]);
});

test('no more than six copies exist at once, as a Jolt game needs', async () => {
  let [alive, most] = [0, 0];
  const createGame = minerWith(() => {
    most = Math.max(most, ++alive);
    return { dispose: () => alive-- };
  });
  await check_game(createGame, { ticks: 2, runs: 12 });
  expect(most).toBe(6);
});

test('a script is played as it is written', async () => {
  const log: string[] = [];
  const script = {
    ticks: 30,
    joins: [
      { join: 5, leave: 20 },
      { mode: 'local', inputs: [{ tick: 9, buttons: { dig: true } }] },
      { mode: 'spectator', join: 3 },
    ],
  } as const;
  await check_game(createMiner, {
    script,
    invariant(_, __, events) {
      for (const event of events)
        if ('player' in event)
          log.push(`${event.type} ${event.player}${event.player === 2 ? ` at ${event.tick}` : ''}`);
    },
  });
  expect(log).toEqual(['player_joined 2 at 1', 'player_joined 1', 'coin 2 at 10', 'player_left 1']);
});

test.each([
  [{ run: 1 }, 'unknown_option', "Did you mean 'runs'?"],
  [{ runs: 0 }, 'out_of_range', 'runs'],
  [{ ticks: 1e9 }, 'out_of_range', 'ticks'],
  [{ ticks: 1000, runs: 2001 }, 'limit_exceeded', 'another seed'],
  [{ seed: 0.5 }, 'invalid_value', 'seed'],
  [{ max_players: 0 }, 'out_of_range', 'max_players'],
  [{ inputs: [] }, 'invalid_value', 'inputs needs at least one'],
  [{ inputs: { x: 1 } }, 'wrong_type', 'a fast-check arbitrary'],
  [{ inputs: [{ buttons: { digg: true } }] }, 'unknown_option', "Did you mean 'dig'?"],
  [{ inputs: [{ data: Uint8Array.of(9) }] }, 'invalid_value', 'check_input refuses all'],
  [{ commands: ['start'] }, 'wrong_type', 'commands'],
  [{ join_data: [new Uint8Array(257)] }, 'limit_exceeded', '257 bytes'],
  [{ links: [{ latency: 200 }] }, 'out_of_range', 'latency must be from 0 to 5 s'],
  [{ script: { ticks: 5, joins: [{ mode: 'bot' }] } }, 'invalid_value', 'script.joins[0].mode'],
  [{ invariant: async () => true }, 'wrong_type', 'invariant is async'],
  [{ invariant: () => Promise.resolve() }, 'wrong_type', 'returned a promise'],
  [{ create_view: () => 1 }, 'wrong_type', 'What create_view returns'],
  [{ create_view: () => () => () => 1 }, 'wrong_type', 'plain data'],
] as const)('bad options are refused: %$', (options, code, message) =>
  expectRejection(check_game(createMiner, bad({ ...SHORT, ...options })), code, message),
);

test('a game in the place of its maker is refused, and so is a maker that gives one game again', async () => {
  const game = await createMiner();
  await expectRejection(check_game(bad(game)), 'wrong_type', 'create_game');
  await expectRejection(
    check_game(() => game),
    'invalid_value',
    'the same world twice',
  );
  await expectRejection(check_game(minerWith(() => bad({ befor_step() {} }))), 'unknown_option', 'before_step');
});

describe('the arbitraries', () => {
  test('give what set_input takes, with every button', async () => {
    const game = { ...(await createMiner()), check_input: undefined };
    const peer = create_host(game).join({ local: true });
    const inputs = fc.sample(input_arbitrary(game), { seed: 1, numRuns: 200 });
    for (const input of inputs) peer.set_input(input);
    const keys = inputs.flatMap(({ buttons = {}, ...rest }) => [...Object.keys(buttons), ...Object.keys(rest)]);
    expect([...new Set(keys)].sort()).toEqual(['crouch', 'dash', 'data', 'dig', 'drop', 'jump', 'x', 'y', 'yaw']);
  });

  test("serve a property of the caller's own", async () => {
    const join = join_arbitrary({ buttons: ['dig', 'dash'] }, { ticks: 30, links: link_arbitrary(30) });
    const property = fc.asyncProperty(join, async (player) => {
      expect((await check_game(createMiner, { script: { ticks: 30, joins: [player] } })).ticks).toBe(30);
    });
    await fc.assert(property, { seed: 1, numRuns: 5 });
  });
});
