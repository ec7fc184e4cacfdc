import { SurefootError } from '../error.js';
import { checkOptions } from '../host/encoding/options.js';
import { checkBytes } from '../host/encoding/values.js';
import { FileWriter } from '../storage/container.js';
import { hashOf } from '../storage/snapshot-header.js';
import { checkLimits, entriesOf, LIMIT_OPTIONS, ReplayFile } from './replay-file.js';
import { ReplayWriter } from './replay-writer.js';
import type { Recovery, ReplayLimits } from './types.js';

/**
 * Makes a whole replay of all that comes before the first cut or damaged chunk. It simulates nothing, so verify the
 * result. It throws if even the world that the replay starts with is lost.
 */
export async function recover_replay(bytes: Uint8Array | ArrayBuffer, options: ReplayLimits = {}): Promise<Recovery> {
  const limits = checkLimits(checkOptions(options, 'recover_replay', LIMIT_OPTIONS));
  const given = checkBytes(bytes, 'bytes');
  const file = new ReplayFile(given, limits);
  let hash = hashOf(file.start.snapshot);
  try {
    file.readToEnd((chunk) => {
      let newest = hash;
      for (const entry of entriesOf(chunk)) newest = entry.hash;
      hash = newest;
    });
  } catch (error) {
    if (!(error instanceof SurefootError) || error.code !== 'damaged_data') throw error;
  }
  const { end, checksum } = file.lastChunk;
  const kept = new FileWriter({ bytes: given.subarray(0, end), checksum });
  const replay = file.last ? kept.take() : new ReplayWriter(kept, hash).finish();
  return { replay, ticks: file.length, lost_bytes: given.length - end };
}
