// `npm run test:planted`. A checker that saw nothing would pass every other test.
import { expect, test } from 'vitest';
import { Arena, builtCores } from './arena.js';
import { drawCase } from './draw/draw.js';
import { FAULTS, plant } from './plant.js';
import type { Outcome } from './play.js';
import { playCase } from './play.js';

const MOST_SEEDS = 40;
const TICKS = 300;

test.each(Object.entries(FAULTS))('%s is seen by its rule', async (_, fault) => {
  const { rule, family, firstSeed = 1 } = fault;
  const isBroken = ({ failures }: Outcome) => failures.some((failure) => failure.rule === rule);
  const arena = await Arena.open(1, { subject: await plant(fault) });
  let seed = firstSeed;
  try {
    while (seed < firstSeed + MOST_SEEDS && !isBroken(await arena.drawAndPlay({ seed, ticks: TICKS, family }))) seed++;
  } finally {
    await arena.close();
  }
  expect(seed).toBeLessThan(firstSeed + MOST_SEEDS);
  // The same case on the sound core shows that it was the fault that was seen.
  expect((await playCase(drawCase(seed, TICKS, family))).failures).toEqual([]);
});

test('a debug core that parts from the release core is seen', async () => {
  const fault = FAULTS.double_transfer;
  const arena = await Arena.open(1, { ...builtCores(), subject: await plant(fault) });
  const { failures } = await arena
    .drawAndPlay({ seed: 1, ticks: TICKS, family: fault.family })
    .finally(() => arena.close());
  expect(failures.map(({ rule }) => rule)).toContain('release_core');
});
