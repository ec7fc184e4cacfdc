import { randomUUID } from 'node:crypto';
import {
  accessSync,
  constants,
  linkSync,
  lstatSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { explaining } from './files.js';

export interface OutputOptions {
  /** Whether a file that is there may be replaced. */
  force?: boolean;
}

interface Destination {
  /** With links followed, so that a link stays one. */
  path: string;
  /** The permissions of the file to be replaced. */
  mode?: number;
}

const EXISTS = 'it exists already; choose another name, or give --force to replace it';

/** By whatever names and links they are reached. */
function isSameFile(first: string, second: string): boolean {
  const [one, other] = [first, second].map((path) => statSync(path, { throwIfNoEntry: false, bigint: true }));
  return one !== undefined && one.ino === other?.ino && one.dev === other.dev;
}

function findDestination(path: string, inputs: readonly string[], { force }: OutputOptions): Destination {
  if (path === '') throw new Error('the name is empty');
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory() || path.endsWith('/') || path.endsWith(sep)) throw new Error('it is a folder');
  // Renaming would put a file in the place of a device or a pipe.
  if (stats && !stats.isFile()) throw new Error('it is not an ordinary file');
  if (inputs.some((input) => isSameFile(input, path)))
    throw new Error('it exists, and this command reads it; choose another name');
  if (!force && lstatSync(path, { throwIfNoEntry: false })) throw new Error(EXISTS);
  if (!stats) return { path: join(realpathSync.native(dirname(path)), basename(path)) };
  accessSync(path, constants.W_OK);
  return { path: realpathSync.native(path), mode: stats.mode };
}

/** Lends `use` a name in the destination's folder, from where a move is atomic, and leaves nothing there. */
function withTemporaryName(destination: Destination, use: (temporary: string) => void): void {
  const temporary = join(dirname(destination.path), `.surefoot-${randomUUID()}.tmp`);
  try {
    use(temporary);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** A rename would replace a file that came a moment ago, where a hard link fails. */
function moveToNewName(temporary: string, path: string): void {
  try {
    linkSync(temporary, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') throw new Error(EXISTS);
    // FAT and many shared folders have no hard links. There an empty file claims the name first.
    writeFileSync(path, '', { flag: 'wx' });
    renameSync(temporary, path);
  }
}

/**
 * The only way in which the command writes a file. It throws now if the writing would be refused, and changes nothing.
 * After the call that it returns, the file holds all of the bytes or is as it was. None of `inputs` is ever replaced.
 */
export function prepareOutput(
  path: string,
  inputs: readonly string[],
  options: OutputOptions,
): (bytes: Uint8Array) => void {
  const write = (bytes: Uint8Array, finish?: (temporary: string, path: string) => void): void =>
    explaining('write', path, () => {
      const destination = findDestination(path, inputs, options);
      withTemporaryName(destination, (temporary) => {
        writeFileSync(temporary, bytes, { flag: 'wx', mode: destination.mode, flush: true });
        finish?.(temporary, destination.path);
      });
    });
  write(new Uint8Array());
  return (bytes) => write(bytes, options.force ? renameSync : moveToNewName);
}
