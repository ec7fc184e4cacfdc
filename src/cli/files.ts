import { randomUUID } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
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

interface Destination {
  /** With links followed, so that a link stays one. */
  path: string;
  /** The permissions of the file to be replaced. */
  mode?: number;
}

function findDestination(path: string): Destination {
  if (path === '') throw new Error('the name is empty');
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory() || path.endsWith('/') || path.endsWith(sep)) throw new Error('it is a folder');
  if (!stats) return { path: join(realpathSync.native(dirname(path)), basename(path)) };
  // Renaming would put a file in the place of a device or a pipe.
  if (!stats.isFile()) throw new Error('it is not an ordinary file');
  accessSync(path, constants.W_OK);
  return { path: realpathSync.native(path), mode: stats.mode };
}

/** Lends `use` a name in the destination's folder, from where a rename is atomic, and leaves nothing there. */
function withTemporaryName(destination: Destination, use: (temporary: string) => void): void {
  const temporary = join(dirname(destination.path), `.surefoot-${randomUUID()}.tmp`);
  try {
    use(temporary);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Throws now if `writeWholeFile` would be refused later. Changes nothing. */
export function checkWritable(path: string): void {
  explaining('write', path, () => {
    withTemporaryName(findDestination(path), (temporary) => writeFileSync(temporary, '', { flag: 'wx' }));
  });
}

/** Afterwards the file holds all of the bytes, or is as it was. */
export function writeWholeFile(path: string, bytes: Uint8Array): void {
  explaining('write', path, () => {
    const destination = findDestination(path);
    withTemporaryName(destination, (temporary) => {
      writeFileSync(temporary, bytes, { flag: 'wx', mode: destination.mode, flush: true });
      renameSync(temporary, destination.path);
    });
  });
}
