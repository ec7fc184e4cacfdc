import { pastRules } from '../replay/stable-core.js';
import { readWorldFile } from '../replay/stored-world.js';
import { readWholeFile, usingFile } from './files.js';

/** The serialized world for the file that `--world` names. A fault in it is found here, not held against a replay. */
export function loadStartingWorld(path: string): Promise<Uint8Array> {
  return usingFile('start from', path, () => {
    const bytes = readWholeFile(path);
    readWorldFile(bytes, pastRules());
    return bytes;
  });
}
