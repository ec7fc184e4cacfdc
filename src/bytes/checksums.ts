import CRC32 from 'crc-32';
import { viewOf } from './bytes.js';

/** The checksum of stored files: CRC-32 as in zlib, carried on from an earlier value. */
export function crc32(bytes: Uint8Array, earlier: number): number {
  return CRC32.buf(bytes, earlier) >>> 0;
}

/** The checksum in packets and match replays: 32-bit FNV-1a, carried on from `seed`. */
export function fnv1a(bytes: Uint8Array, seed = 0x811c_9dc5): number {
  let hash = seed;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ bytes[index], 0x0100_0193);
  return hash >>> 0;
}

/** One round of a multiplicative hash. */
export function mix(hash: number, word: number, multiplier = 0x9e37_79b1): number {
  const product = Math.imul(hash ^ word, multiplier);
  return product ^ (product >>> 15);
}

/** 64 bits over whole 32-bit words, to tell contents apart in memory. A Jolt state has it, so it may change only with the rules. */
export function fingerprint(bytes: Uint8Array, start = 0): string {
  const view = viewOf(bytes);
  let [low, high] = [1, 2];
  for (let at = start; at < bytes.length; at += 4) {
    const word = view.getInt32(at, true);
    low = mix(low, word);
    high = mix(high + low, word, 0x85eb_ca6b);
  }
  return `${low}:${high}`;
}
