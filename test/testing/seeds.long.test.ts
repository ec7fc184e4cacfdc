// What only certain matches show must be found with the default options, whatever the seed.
import { check_game } from 'surefoot/testing';
import { describe, expect, test } from 'vitest';
import { createMiner, dataOf, firstComeFirstServed, isDigging, minerWith } from './games.js';

/** Its list mends itself, so only one who joins after two players have appeared out of order has another. */
const listingAsTheyCome = minerWith(({ world }) => {
  const order = new Set<number>();
  return {
    before_step(players) {
      for (const { id } of players) order.add(id);
      const first = [...order].find((id) => players.some((player) => player.id === id && isDigging(player)));
      if (first) dataOf(world, first).coins++;
    },
  };
});

describe.each([1, 2, 3, 4, 5, 6])('with the seed %d', (seed) => {
  test('a correct game passes', async () => {
    const { runs, ticks, rolled_back } = await check_game(createMiner, { seed });
    expect([runs, ticks, rolled_back > ticks / 2]).toEqual([10, 1800, true]);
  });

  test.each([
    ['that restore loses', firstComeFirstServed(false)],
    ['that a late joiner lacks', listingAsTheyCome],
  ])('an order of joining %s is found and shrunk', async (_, createGame) => {
    const { failure, script } = await check_game(createGame, { seed }).catch((error) => error);
    expect(failure).toMatchObject({ object: 'character', field: 'data.coins' });
    expect(script.joins.flatMap(({ inputs = [] }) => inputs).length).toBeLessThan(5);
  });
});
