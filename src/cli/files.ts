import { randomUUID } from 'node:crypto';
import {
  accessSync,
  constants,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';

/** Runs `work`, and words any failure for the user, without Node's codes and the names of temporary files. */
function explaining<Result>(action: 'read' | 'write', path: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    const { errno, message } = cause as NodeJS.ErrnoException;
    const reason = (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || message;
    throw new Error(`cannot ${action} '${path}': ${reason}`, { cause });
  }
}

export function readWholeFile(path: string): Uint8Array {
  return explaining('read', path, () => {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error('it is a folder');
    // A device may never end.
    if (stats.isCharacterDevice() || stats.isBlockDevice()) throw new Error('it is a device');
    return readFileSync(path);
  });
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
