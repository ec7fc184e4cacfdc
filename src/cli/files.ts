import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { SurefootError } from '../error.js';
import { MAX_FILE_BYTES } from '../storage/stored-world.js';

/** Bytes: what a pipe holds. */
const PIECE_BYTES = 65_536;

/** A file cannot be read or written. The message has its name. */
export class FileError extends Error {}

/** Runs `work`, and words any failure for the user, without Node's codes and the names of temporary files. */
export function explaining<Result>(action: 'read' | 'write', path: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof SurefootError) throw cause;
    const { errno, message } = cause as NodeJS.ErrnoException;
    const reason = (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || message;
    throw new FileError(`cannot ${action} '${path}': ${reason}`, { cause });
  }
}

/** A pipe has no size to ask for, and a file may grow, so the bytes are counted as they come. */
function readUpTo(descriptor: number, size: number, maxBytes: number): Uint8Array {
  const pieces: Uint8Array[] = [];
  let total = 0;
  for (let wanted = size; total <= maxBytes && size <= maxBytes; wanted = 0) {
    const piece = Buffer.allocUnsafe(Math.min(Math.max(wanted, PIECE_BYTES), MAX_FILE_BYTES));
    const length = readSync(descriptor, piece);
    if (length === 0) return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
    pieces.push(length < PIECE_BYTES ? Buffer.from(piece.subarray(0, length)) : piece.subarray(0, length));
    total += length;
  }
  throw new SurefootError('limit_exceeded', `It has more than the limit of ${maxBytes} bytes.`);
}

export function readWholeFile(path: string, maxBytes: number = MAX_FILE_BYTES): Uint8Array {
  return explaining('read', path, () => {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error('it is a folder');
    // A device may never end.
    if (stats.isCharacterDevice() || stats.isBlockDevice()) throw new Error('it is a device');
    const descriptor = openSync(path, 'r');
    try {
      return readUpTo(descriptor, stats.size, maxBytes);
    } finally {
      closeSync(descriptor);
    }
  });
}

/** Adds to a refusal the name of the file that it is about. */
export function namingFile(action: string, path: string, cause: unknown): unknown {
  if (!(cause instanceof SurefootError)) return cause;
  return new Error(`cannot ${action} '${path}': ${cause.message} (${cause.code})`, { cause });
}

export async function usingFile<Result>(
  action: string,
  path: string,
  use: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await use();
  } catch (error) {
    throw namingFile(action, path, error);
  }
}
