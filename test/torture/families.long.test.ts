import { expect, test } from 'vitest';
import { range } from '../support/fixtures.js';
import { describeFailure } from './case.js';
import { drawCase, FIRST_ERRAND_SEED, familyOf } from './draw/draw.js';
import { ERRANDS } from './draw/errands.js';
import { FAMILIES } from './draw/families.js';
import { playCase } from './play.js';
import { addTally, newTally } from './tally.js';

const FIRST_SEEDS = range(15).map((index) => index + 1);
const ERRAND_SEEDS = range(21)
  .map((index) => FIRST_ERRAND_SEED + index)
  .filter((seed) => familyOf(seed) in ERRANDS);
const SEEDS = [...FIRST_SEEDS, ...ERRAND_SEEDS];
const TICKS = 300;

test('a short run through every family breaks no rule, and much goes on in it', async () => {
  expect(new Set(SEEDS.map(familyOf))).toEqual(new Set(Object.keys(FAMILIES)));
  const total = newTally();
  for (const seed of SEEDS) {
    const { tally, failures } = await playCase(drawCase(seed, TICKS));
    expect(failures.map(describeFailure), `seed ${seed}`).toEqual([]);
    addTally(total, tally);
  }
  // About half of what they are: a core that froze, dropped or killed everyone would break no rule.
  const { characterTicks } = total;
  expect(characterTicks).toBeGreaterThan(75_000);
  expect(total.grounded / characterTicks).toBeGreaterThan(0.3);
  expect(total.moving / characterTicks).toBeGreaterThan(0.35);
  expect(total.riding / characterTicks).toBeGreaterThan(0.04);
  expect(total.crushed / characterTicks).toBeGreaterThan(0.001);
  expect(total.dead / characterTicks).toBeLessThan(0.1);
  expect(total.inside / characterTicks).toBeLessThan(0.05);
  // A rule that judged nothing would never be broken.
  for (const [rule, count] of Object.entries(total.judged)) expect(count, rule).toBeGreaterThan(100);
});
