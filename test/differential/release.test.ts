// The guard of every release: a rules number names one binary.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULES_VERSION } from '../../src/generated/layout.js';
import { readPins } from '../engines/pins.js';
import { range } from '../support/fixtures.js';
import { compare } from './compare.js';
import { built, released, releasedRules } from './cores.js';
import { shortTrials } from './scenes.js';

const read = (file) => readFileSync(new URL(`../../cores/${file}`, import.meta.url));

test('every released rules number has its binary', () => {
  expect(releasedRules()).toEqual(range(readPins().released).map((index) => index + 1));
});

test.each(releasedRules())('the binary of rules %i is the one that cores/README.md names', (rules) => {
  const sum = createHash('sha256')
    .update(read(`rules-${rules}.wasm`))
    .digest('hex');
  expect(String(read('README.md'))).toMatch(new RegExp(`^\\| ${rules} .*${sum}`, 'm'));
  expect(released(rules).layout.constants.RULES_VERSION).toBe(rules);
});

const isReleased = releasedRules().includes(RULES_VERSION);

test('the build has a released number, or else is the draft of the next, which may change freely', () => {
  expect(RULES_VERSION).toBe(releasedRules().length + (isReleased ? 0 : 1));
});

test.each(isReleased ? shortTrials() : [])('a released number matches its binary on $name', async (trial) => {
  expect((await compare(built('release').core, released(RULES_VERSION), trial)).mismatch).toBeUndefined();
});
