// Each file is a shrunk case that broke a rule, and is named for what the core did wrong or the checker misjudged.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Case } from './case.js';
import { playCase } from './play.js';

const FOLDER = new URL('cases/', import.meta.url);

test.each(readdirSync(FOLDER))('%s breaks no rule', async (file) => {
  const given: Case = JSON.parse(readFileSync(new URL(file, FOLDER), 'utf8'));
  const { failures, tally } = await playCase(given);
  expect(failures).toEqual([]);
  // A case whose objects were refused would test nothing.
  expect(tally.refusals).toBe(0);
  expect(tally.characterTicks + tally.props.ticks).toBeGreaterThan(0);
});
