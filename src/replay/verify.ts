import { checkOptions } from '../arguments/options.js';
import { checkBytes, wrongType } from '../arguments/values.js';
import { toHex } from '../core/fixed.js';
import type { Link } from '../core/link.js';
import type { ReplayVerdict, VerifyOptions } from '../types.js';
import { applyingStored, damaged, readChunks, viewOf } from './container.js';
import { EntryLayout } from './recorder.js';
import { openWorld } from './stored-world.js';

interface Entry {
  hashLow: number;
  hashHigh: number;
  commands: Uint8Array;
}

function* entriesOf(chunks: readonly Uint8Array[]): Generator<Entry> {
  for (const chunk of chunks) {
    const view = viewOf(chunk);
    for (let at = 0; at < chunk.length; ) {
      const start = at + EntryLayout.BYTES;
      const end = start > chunk.length ? Infinity : start + view.getUint32(at + EntryLayout.length, true);
      if (end > chunk.length) throw damaged('replay', 'a step runs past the end of its chunk');
      const hash = at + EntryLayout.hash;
      yield {
        hashLow: view.getInt32(hash, true),
        hashHigh: view.getInt32(hash + 4, true),
        commands: chunk.subarray(start, end),
      };
      at = end;
    }
  }
}

function countEntries(chunks: readonly Uint8Array[]): number {
  let count = 0;
  for (const _ of entriesOf(chunks)) count++;
  return count;
}

function play(
  link: Link,
  chunks: readonly Uint8Array[],
  total: number,
  onProgress: VerifyOptions['on_progress'],
): ReplayVerdict {
  let ticks = 0;
  for (const { hashLow, hashHigh, commands } of entriesOf(chunks)) {
    applyingStored('replay', `after ${ticks} of its ${total} steps`, () => {
      link.queueStored(commands);
      if (ticks < total) link.step();
      else link.flush();
    });
    const at = link.hash();
    const isSame = link.words[at] === hashLow && link.words[at + 1] === hashHigh;
    if (isSame && ticks < total) {
      ticks++;
      onProgress?.(ticks, total);
      continue;
    }
    const hash = toHex(link.words[at], link.words[at + 1]);
    if (isSame) return { ok: true, ticks, hash };
    return { ok: false, ticks, hash, mismatch: { tick: link.tick, expected: toHex(hashLow, hashHigh), actual: hash } };
  }
  throw damaged('replay', 'it has no last entry');
}

/**
 * Runs a replay in a new world, and compares every step's hash with the recorded one. A replay that parts
 * from its record gives `ok: false`; one that is damaged or cut short throws.
 */
export async function verify_replay(
  bytes: Uint8Array | ArrayBuffer,
  options: VerifyOptions = {},
): Promise<ReplayVerdict> {
  const { on_progress: onProgress } = checkOptions(options, 'verify_replay', ['on_progress']) as VerifyOptions;
  if (onProgress !== undefined && typeof onProgress !== 'function')
    throw wrongType('on_progress', 'a function', onProgress);
  const [stored, ...chunks] = readChunks(checkBytes(bytes, 'bytes'), 'replay');
  if (countEntries(chunks.slice(-1)) !== 1) throw damaged('replay', 'its last chunk is not one entry');
  const total = countEntries(chunks.slice(0, -1));
  return play(await openWorld(stored, 'replay'), chunks, total, onProgress);
}
