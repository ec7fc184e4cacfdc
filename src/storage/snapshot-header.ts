import { readWord, viewOf } from '../bytes/bytes.js';
import { SnapshotHeaderLayout, WorldStateLayout } from '../generated/layout.js';

// A snapshot has its hash and its tick in the same places in every rules version.

export function hashOf(snapshot: Uint8Array): bigint {
  return viewOf(snapshot).getBigUint64(SnapshotHeaderLayout.checksum, true);
}

export function tickOf(snapshot: Uint8Array): number {
  return Number(viewOf(snapshot).getBigInt64(SnapshotHeaderLayout.BYTES + WorldStateLayout.tick, true));
}

export function formatHash(hash: bigint): string {
  return hash.toString(16).padStart(16, '0');
}

/** The low 32 bits of `hashOf`, with no allocation. */
export function shortHashOf(snapshot: Uint8Array): number {
  return readWord(snapshot, SnapshotHeaderLayout.checksum) >>> 0;
}
