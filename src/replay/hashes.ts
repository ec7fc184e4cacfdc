import { viewOf } from '../bytes/bytes.js';
import { SnapshotHeaderLayout, WorldStateLayout } from '../generated/layout.js';
import type { ReplayMismatch } from './types.js';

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

export function mismatchOf(snapshot: Uint8Array, expected: bigint): ReplayMismatch | undefined {
  const actual = hashOf(snapshot);
  if (actual === expected) return undefined;
  return { tick: tickOf(snapshot), expected: formatHash(expected), actual: formatHash(actual) };
}
