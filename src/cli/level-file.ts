import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import type { Level, MeshOptions } from '../level/index.js';
import { MAX_FILE_BYTES } from '../level/limits.js';
import { explaining, namingFile, readWholeFile } from './files.js';

export interface LevelOptions extends MeshOptions {
  /** The folder that the level's files must be under. By default its own. */
  root?: string;
}

interface LevelFile extends Level {
  /** The paths of all that was read for it. */
  files: string[];
}

/** Windows and macOS ignore letter case, and macOS also whether an accent is one letter or two. */
function fold(name: string): string {
  return name.normalize().toLowerCase();
}

/** With every link followed. A link that leads out and one that leads nowhere get one answer, which tells nothing. */
function realPathUnder(root: string, path: string): string {
  if (existsSync(path)) {
    const real = realpathSync.native(path);
    const way = relative(root, real);
    if (way.split(sep)[0] !== '..' && !isAbsolute(way)) return real;
  }
  const cure = 'put the file there, or give a --root that holds it';
  throw new Error(`a link on its way leads to nothing under '${root}', the only folder that may be read; ${cure}`);
}

/** A level made where letter case does not count must open where it does, if only one file can be meant. */
function findFile(root: string, path: string): string | undefined {
  if (existsSync(path)) return realPathUnder(root, path);
  const folder = dirname(path) === path ? undefined : findFile(root, dirname(path));
  if (folder === undefined) return undefined;
  const names = readdirSync(folder).filter((name) => fold(name) === fold(basename(path)));
  if (names.length > 1) throw new Error(`it could be ${names.sort().join(' or ')}`);
  return names.length === 1 ? realPathUnder(root, join(folder, names[0])) : undefined;
}

function realFolder(path: string): string {
  return explaining('read', path, () => {
    if (!statSync(path).isDirectory()) throw new Error('it is not a folder');
    return realpathSync.native(path);
  });
}

/** A mesh's options are never passed over in silence. */
export function refuseMeshOptions({ up, scale, include, exclude }: MeshOptions): void {
  const [option] = Object.entries({ up, scale, include, exclude }).find(([, value]) => value !== undefined) ?? [];
  if (option !== undefined)
    throw new Error(`--${option} is for a model; in a JSON level, give "${option}" beside the mesh's "file"`);
}

/** A JSON level or a model, from the bytes of the file at `path`. */
export async function openLevel(bytes: Uint8Array, path: string, options: LevelOptions): Promise<LevelFile> {
  const { up, scale, include, exclude } = options;
  const folder = dirname(path);
  const root = realFolder(options.root ?? folder);
  const files = [path];
  const read_file = (named: string): Uint8Array | undefined => {
    const found = findFile(root, named);
    if (found === undefined) return undefined;
    // A pipe that a level names could keep the command waiting for ever.
    if (!statSync(found).isFile()) throw new Error('it is not an ordinary file');
    files.push(found);
    return readWholeFile(found, MAX_FILE_BYTES);
  };
  // Loaded on demand, so that the commands that need no level start without zod.
  const { load_level } = await import('../level/index.js');
  const level = await load_level(bytes, {
    name: path,
    read_file,
    // The loader compares text, so it is told the way to the root from the level, whatever links led to either.
    root: join(folder, relative(realFolder(folder), root)),
    mesh: { up, scale, include, exclude },
  });
  if (!level.is_model) refuseMeshOptions(options);
  return { ...level, files };
}

export function loadLevelFile(path: string, options: LevelOptions = {}): Promise<LevelFile> {
  try {
    return openLevel(readWholeFile(path, MAX_FILE_BYTES), path, options);
  } catch (error) {
    throw namingFile('read', path, error);
  }
}
