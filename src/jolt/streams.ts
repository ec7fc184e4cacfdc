import { copyBytes } from '../bytes/bytes.js';
import { ByteWriter } from '../bytes/writer.js';
import type { Jolt, Module } from './module.js';

// Jolt's state passes through JavaScript one field at a time.

/** As a count or an id, a word of these ends each of Jolt's loops at once. Zeros would let them run for minutes. */
const NO_MORE = 0xff;

/** The bytes that `save` has Jolt write. */
export function writeStream(jolt: Module, save: (stream: Jolt.StateRecorder) => void): Uint8Array {
  const writer = new ByteWriter();
  const recorder = new jolt.StateRecorderJS();
  recorder.IsFailed = () => false;
  recorder.WriteBytes = (address, count) => void writer.append(jolt.HEAPU8, address >>> 0, (address >>> 0) + count);
  try {
    save(recorder);
  } finally {
    jolt.destroy(recorder);
  }
  return writer.bytes;
}

/**
 * Whether `restore` has Jolt read exactly these bytes, and does not return false. From a field that `isSound` refuses,
 * Jolt gets nothing more of them.
 */
export function readStream(
  jolt: Module,
  bytes: Uint8Array,
  restore: (stream: Jolt.StateRecorder) => unknown,
  isSound: (at: number, count: number) => boolean = () => true,
): boolean {
  let at = 0;
  let isFailed = false;
  const recorder = new jolt.StateRecorderJS();
  recorder.IsEOF = recorder.IsFailed = () => isFailed;
  recorder.ReadBytes = (address, count) => {
    isFailed ||= at + count > bytes.length || !isSound(at, count);
    if (isFailed) jolt.HEAPU8.fill(NO_MORE, address >>> 0, (address >>> 0) + count);
    else copyBytes(bytes, at, count, jolt.HEAPU8, address >>> 0);
    at += count;
  };
  try {
    return restore(recorder) !== false && !isFailed && at === bytes.length;
  } finally {
    jolt.destroy(recorder);
  }
}
