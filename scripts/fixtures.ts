import { relative } from 'node:path';
import { readPins } from '../test/engines/pins.js';
import { FIXTURES, writeFixtures } from '../test/fixtures/folders.js';
import { recordFixtures } from '../test/fixtures/record.js';

// Writes the files that every later release must open. Once `npm run pin -- --release` has run, they are frozen.

try {
  const folder = writeFixtures(FIXTURES, await recordFixtures(), readPins().released);
  console.log(`Wrote the fixtures in ${relative('.', folder)}.`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
