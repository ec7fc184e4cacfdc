import { formatHash, hashOf, tickOf } from '../storage/snapshot-header.js';
import type { ReplayMismatch } from './types.js';

export function mismatchOf(snapshot: Uint8Array, expected: bigint): ReplayMismatch | undefined {
  const actual = hashOf(snapshot);
  if (actual === expected) return undefined;
  return { tick: tickOf(snapshot), expected: formatHash(expected), actual: formatHash(actual) };
}
