import { parseArgs } from 'node:util';
import { RULES_VERSION } from '../src/generated/layout.js';
import { changedScenes, measureScenes, pinAgain, readPins, release, writePins } from '../test/engines/pins.js';

// Pins the hashes that the built core gives on the corpus. `--release` freezes them under this rules version.

try {
  const { values } = parseArgs({ options: { release: { type: 'boolean' } } });
  const before = readPins();
  const scenes = await measureScenes();
  const pins = (values.release ? release : pinAgain)(before, RULES_VERSION, scenes);
  writePins(pins);
  const status = pins.released === pins.rules ? 'released' : 'not released';
  console.log(`Pinned ${Object.keys(scenes).length} scenes under rules ${pins.rules} (${status}).`);
  console.log(`Changed: ${changedScenes(before, scenes).join(', ') || 'none'}.`);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
