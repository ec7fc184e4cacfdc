// The other tests run on the debug core, so this is what ties them to the one that is shipped.
import { expect, test } from 'vitest';
import { compare } from './compare.js';
import { built } from './cores.js';
import { shortTrials } from './scenes.js';

const [debug, release] = [built('debug'), built('release')];

test.each(shortTrials())('the debug core matches the release core on $name', async (trial) => {
  expect((await compare(debug.core, release, trial)).mismatch).toBeUndefined();
});
