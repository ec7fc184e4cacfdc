import { expect, test } from 'vitest';
import { range } from '../../support/fixtures.js';
import { describeFailure } from '../case.js';
import { drawCase, familyOf } from '../draw/draw.js';
import { playCase } from '../play.js';
import { addTally, newTally } from '../tally.js';
import { FIRST_PROP_SEED, PROP_FAMILIES } from './families.js';

const SEEDS = range(10).map((index) => FIRST_PROP_SEED + index);
const TICKS = 240;

test('a short run through every family of props breaks no rule, and every rule has its say', async () => {
  expect(new Set(SEEDS.map(familyOf))).toEqual(new Set(Object.keys(PROP_FAMILIES)));
  const total = newTally();
  for (const seed of SEEDS) {
    const { tally, failures } = await playCase(drawCase(seed, TICKS));
    expect(failures.map(describeFailure), `seed ${seed}`).toEqual([]);
    addTally(total, tally);
  }
  const { ticks, asleep, trapped, pairs, joints, energies } = total.props;
  expect(ticks).toBeGreaterThan(50_000);
  expect(asleep / ticks).toBeGreaterThan(0.05);
  expect(asleep / ticks).toBeLessThan(0.5);
  expect(trapped / ticks).toBeLessThan(0.03);
  expect(Math.min(pairs, joints, energies)).toBeGreaterThan(10);
});
