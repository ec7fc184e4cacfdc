import { NO_BYTES } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { checkOptions } from '../host/encoding/options.js';
import { checkBytes } from '../host/encoding/values.js';
import { ChunkKind, FileWriter, kindOf } from '../storage/container.js';
import { hashOf } from '../storage/snapshot-header.js';
import { MatchFile } from './match/file.js';
import { TickReader } from './match/ticks.js';
import { checkLimits, entriesOf, LIMIT_OPTIONS, type Limits, ReplayFile } from './replay-file.js';
import { ReplayWriter } from './replay-writer.js';
import type { Recovery, ReplayLimits } from './types.js';

/** Stops at the first damage, and keeps what was read before it. */
function readWhatIsSound(read: () => void): void {
  try {
    read();
  } catch (error) {
    if (!(error instanceof SurefootError) || error.code !== 'damaged_data') throw error;
  }
}

function recoverWorldReplay(given: Uint8Array, limits: Limits): Recovery {
  const file = new ReplayFile(given, limits);
  let hash = hashOf(file.start.snapshot);
  readWhatIsSound(() =>
    file.readToEnd((chunk) => {
      let newest = hash;
      for (const entry of entriesOf(chunk)) newest = entry.hash;
      hash = newest;
    }),
  );
  const { end, checksum } = file.lastChunk;
  const kept = new FileWriter({ bytes: given.subarray(0, end), checksum });
  const replay = file.last ? kept.take() : new ReplayWriter(kept, hash).finish();
  return { replay, ticks: file.length, lost_bytes: given.length - end };
}

function recoverMatchReplay(given: Uint8Array, limits: Limits): Recovery {
  const file = new MatchFile(given, limits);
  const ticks = new TickReader(file.terms);
  readWhatIsSound(() => file.readToEnd((chunk) => ticks.passOver(chunk)));
  const { end, checksum, kind } = file.lastChunk;
  const kept = new FileWriter({ bytes: given.subarray(0, end), checksum });
  if (kind !== ChunkKind.End) kept.addChunk(ChunkKind.End, NO_BYTES);
  return { replay: kept.take(), ticks: file.length, lost_bytes: given.length - end };
}

/**
 * Makes a whole replay, of a world or of a match, of all that comes before the first cut or damaged chunk. It simulates
 * nothing, so verify the result. It throws if even the first chunk is lost.
 */
export async function recover_replay(bytes: Uint8Array | ArrayBuffer, options: ReplayLimits = {}): Promise<Recovery> {
  const limits = checkLimits(checkOptions(options, 'recover_replay', LIMIT_OPTIONS));
  const given = checkBytes(bytes, 'bytes');
  return kindOf(given) === 'match' ? recoverMatchReplay(given, limits) : recoverWorldReplay(given, limits);
}
