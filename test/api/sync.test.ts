import { type SyncTestOptions, sync_test, type World } from 'surefoot';
import { describe, expect, test } from 'vitest';
import { createGame, giveInput, play } from '../replay/game.js';
import { Random } from '../support/random.js';
import { bad, expectRefusal } from './refusals.js';
import { createSample, giveEveryCommand } from './sample.js';

/** Every second landing earns a boost. */
function createScoring(world: World) {
  const game = { state: { landings: new Map<number, number>(), boosts: [0, 0] } };
  const options: SyncTestOptions<typeof game.state> = {
    ticks: 200,
    before_tick: () => giveInput(world),
    after_tick(events) {
      for (const event of events) {
        if (event.type !== 'landed') continue;
        const count = (game.state.landings.get(event.character) ?? 0) + 1;
        game.state.landings.set(event.character, count);
        if (count % 2 === 1) continue;
        world.get_character(event.character)?.add_velocity([2, 0, 0]);
        game.state.boosts[event.character - 1]++;
      }
    },
    save: () => game.state,
    restore(state) {
      game.state = state;
    },
  };
  return { game, options };
}

test('a sound game passes, and ends where it would without rollbacks', async () => {
  const [tested, straight] = [await createGame(), await createGame()];
  const [ours, theirs] = [createScoring(tested), createScoring(straight)];
  expect(sync_test(tested, ours.options)).toEqual({ ok: true, ticks: 200 });
  for (let tick = 0; tick < 200; tick++) {
    giveInput(straight);
    theirs.options.after_tick?.(straight.step());
  }
  expect(theirs.game.state.boosts[0]).toBeGreaterThan(0);
  expect([tested.hash(), ours.game.state]).toEqual([straight.hash(), theirs.game.state]);
});

test('each tick is run once, and again for each of the rollbacks over it', async () => {
  const seen: number[] = [];
  sync_test(await createGame(), { ticks: 3, rollback_ticks: 2, before_tick: (tick) => seen.push(tick) });
  expect(seen).toEqual([0, 0, 1, 0, 1, 2, 1, 2]);
});

test('every command survives it', async () => {
  const { world } = await createSample();
  const before_tick = (tick: number) => giveEveryCommand(world, new Random(1, tick));
  expect(sync_test(world, { ticks: 12, before_tick })).toEqual({ ok: true, ticks: 12 });
});

test('a recording made during it is that of the straight run', async () => {
  const [tested, straight] = [await createGame(), await createGame()];
  const recorders = [tested.record(), straight.record()];
  sync_test(tested, { ticks: 50, before_tick: () => giveInput(tested) });
  play(straight, 50);
  expect(recorders[0].finish()).toEqual(recorders[1].finish());
});

describe('a planted fault is caught', () => {
  test('a flag that is not saved', async () => {
    const world = await createGame();
    let isHurt = false;
    const before_tick = (tick: number) => {
      if (tick < 40 || isHurt) return;
      world.get_character(2)?.set_health(75);
      isHurt = true;
    };
    expect(sync_test(world, { ticks: 100, before_tick })).toEqual({
      ok: false,
      ticks: 40,
      mismatch: {
        ...{ tick: 41, object: 'character', id: 2, field: 'health', first: 75, second: 100 },
        message: 'At tick 41 after a rollback, character 2: health is 100, not 75.',
      },
    });
  });

  test('a random stream that is not saved', async () => {
    const world = await createGame();
    const random = new Random(1);
    const before_tick = (tick: number) =>
      tick === 9 && world.get_bodies()[0].set_velocity([random.between(1, 2), 0, 0]);
    const { mismatch } = sync_test(world, { ticks: 100, before_tick });
    expect(mismatch).toMatchObject({ tick: 10, object: 'body', id: 1, field: 'motion.linear', unit: 'm/s' });
  });

  test('a restore that leaves out part of the state', async () => {
    const world = await createGame();
    const { game, options } = createScoring(world);
    const { mismatch } = sync_test(world, {
      ...options,
      restore(state) {
        game.state.landings = state.landings;
      },
    });
    expect(mismatch).toMatchObject({
      object: 'game',
      field: expect.stringMatching(/^boosts\[[01]\]$/),
      first: 0,
      second: 1,
    });
  });

  test.each<[string, (count: number) => unknown]>([
    ['state', (count) => count],
    ['[1]', (count) => Uint8Array.of(0, count)],
    ['bag[0][1].size', (count) => ({ bag: new Map([['key', { size: count }]]) })],
    ['time', (count) => new Date(count)],
    ['late', (count) => (count < 3 ? {} : { late: true })],
  ])('in %s', async (field, stateOf) => {
    let count = 0;
    const verdict = sync_test(await createGame(), { ticks: 1, save: () => stateOf(++count), restore() {} });
    expect(verdict.mismatch).toMatchObject({ object: 'game', field });
  });
});

test('a state with a cycle in it is compared to its end', async () => {
  const state: { self?: object } = {};
  state.self = state;
  expect(sync_test(await createGame(), { ticks: 3, save: () => state, restore() {} }).ok).toBe(true);
});

test('bad arguments are refused before any step', async () => {
  const world = await createGame();
  expectRefusal(() => sync_test(bad({}), { ticks: 1 }), 'wrong_type');
  expectRefusal(() => sync_test(world, bad({})), 'missing_option');
  expectRefusal(() => sync_test(world, { ticks: 1, rollback_ticks: 0 }), 'out_of_range');
  expectRefusal(() => sync_test(world, { ticks: 1, before_tick: bad(1) }), 'wrong_type');
  expectRefusal(() => sync_test(world, { ticks: 1, after_tick: async () => {} }), 'wrong_type', 'is async');
  expectRefusal(() => sync_test(world, { ticks: 1, save: () => 1 }), 'missing_option');
  expectRefusal(
    () => sync_test(world, { ticks: 1, save: () => ({ run() {} }), restore() {} }),
    'wrong_type',
    'plain data',
  );
  expect(world.tick).toBe(0);
});
