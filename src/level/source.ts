import { checkBytes, describe } from '../host/encoding/values.js';
import { type Blame, blameFile } from './blame.js';
import { MAX_FILE_BYTES } from './limits.js';
import type { Note, Notes } from './notes.js';
import type { ReadFile } from './types.js';

/** What the files of one load share. */
interface Load {
  readFile: ReadFile | undefined;
  /** The folder that they must be under. */
  root: string;
  notes: Notes;
}

/** A file in hand, and the way to those that it names. */
export interface Source extends Load {
  name: string;
  bytes: Uint8Array;
  /** For a fault of the file as a whole. */
  blame: Blame;
  note: Note;
}

export function checkSize(size: number, limit: number, blame: Blame): void {
  if (size > limit) throw blame('limit_exceeded', `The file has ${size} bytes, over the limit of ${limit}.`);
}

export function openSource(contents: unknown, name: string, { readFile, root, notes }: Load): Source {
  const blame = blameFile(name);
  if (typeof contents === 'string') checkSize(contents.length, MAX_FILE_BYTES, blame);
  const bytes =
    typeof contents === 'string'
      ? new TextEncoder().encode(contents)
      : checkBytes(contents, `The contents of ${describe(name)}, if not a string,`);
  checkSize(bytes.length, MAX_FILE_BYTES, blame);
  return { name, bytes, blame, note: notes.of(name), readFile, root, notes };
}

/** Reads a file that `from` names, at a path from `resolvePath`. */
export async function readNamed(from: Source, path: string, blame: Blame): Promise<Source> {
  const { readFile } = from;
  if (!readFile) throw blame('missing_file', `'${path}' is needed, and no read_file option was given to read it.`);
  let contents: unknown;
  try {
    contents = await readFile(path);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : describe(cause);
    throw Object.assign(blame('missing_file', `'${path}' cannot be read: ${reason}.`), { cause });
  }
  if (contents === undefined) throw blame('missing_file', `'${path}' is needed, and there is no such file.`);
  return openSource(contents, path, from);
}
