import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Level, MeshOptions } from '../level/index.js';
import { MAX_FILE_BYTES } from '../level/limits.js';
import { namingFile, readWholeFile } from './files.js';

/** Windows and macOS ignore letter case, and macOS also whether an accent is one letter or two. */
function fold(name: string): string {
  return name.normalize().toLowerCase();
}

/** A level made where letter case does not count must open where it does, if only one file can be meant. */
function findFile(path: string): string | undefined {
  if (existsSync(path)) return path;
  const folder = dirname(path) === path ? undefined : findFile(dirname(path));
  if (folder === undefined) return undefined;
  const names = readdirSync(folder).filter((name) => fold(name) === fold(basename(path)));
  if (names.length > 1) throw new Error(`it could be ${names.sort().join(' or ')}`);
  return names.length === 1 ? join(folder, names[0]) : undefined;
}

function readNamedFile(path: string): Uint8Array | undefined {
  const found = findFile(path);
  if (found === undefined) return undefined;
  // A pipe that a level names could keep the command waiting for ever.
  if (!statSync(found).isFile()) throw new Error('it is not an ordinary file');
  return readWholeFile(found, MAX_FILE_BYTES);
}

/** A level or a bare mesh, from the bytes of the file at `path`. */
export async function openLevel(bytes: Uint8Array, path: string, mesh?: MeshOptions): Promise<Level> {
  // Loaded on demand, so that the commands that need no level start without zod.
  const { load_level } = await import('../level/index.js');
  return load_level(bytes, { name: path, read_file: readNamedFile, mesh });
}

export function loadLevelFile(path: string, mesh?: MeshOptions): Promise<Level> {
  try {
    return openLevel(readWholeFile(path, MAX_FILE_BYTES), path, mesh);
  } catch (error) {
    throw namingFile('read', path, error);
  }
}
