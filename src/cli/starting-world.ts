import type { Level } from '../level/index.js';
import { readWorldFile } from '../storage/stored-world.js';
import { readWholeFile, usingFile } from './files.js';
import { type LevelOptions, openLevel, refuseMeshOptions } from './level-file.js';
import { printError } from './terminal.js';

/** Serialized worlds, replays and snapshots all start with these letters, and no level or mesh does. */
const STORED_START = 'SF';

/** A serialized world, or as much of a level as verifying needs and a thread can be sent. */
export type StartingWorld = Uint8Array | Pick<Level, 'terms'>;

/** For the file that `--world` names. A fault in it is found here, not held against a replay. */
export async function loadStartingWorld(path: string, options: LevelOptions): Promise<StartingWorld> {
  const bytes = await usingFile('start from', path, () => readWholeFile(path));
  if (String.fromCharCode(...bytes.subarray(0, STORED_START.length)) !== STORED_START) {
    const { terms, notes } = await openLevel(bytes, path, options);
    for (const note of notes) printError(`note: ${note}`);
    return { terms };
  }
  refuseMeshOptions(options);
  await usingFile('start from', path, () => readWorldFile(bytes));
  return bytes;
}
