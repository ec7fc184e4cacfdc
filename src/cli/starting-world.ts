import { pastRules } from '../replay/stable-core.js';
import { readWorldFile } from '../storage/stored-world.js';
import { readWholeFile, usingFile } from './files.js';
import { openLevel } from './level-file.js';

/** Serialized worlds, replays and snapshots all start with these letters, and no level or mesh does. */
const STORED_START = 'SF';

/** The serialized world for the file that `--world` names. A fault in it is found here, not held against a replay. */
export async function loadStartingWorld(path: string): Promise<Uint8Array> {
  const bytes = await usingFile('start from', path, () => readWholeFile(path));
  if (String.fromCharCode(...bytes.subarray(0, STORED_START.length)) !== STORED_START)
    return (await openLevel(bytes, path)).world.serialize();
  await usingFile('start from', path, () => readWorldFile(bytes, pastRules()));
  return bytes;
}
