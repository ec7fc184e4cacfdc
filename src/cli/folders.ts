import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { explaining } from './files.js';

export interface Listing {
  files: string[];
  /** What was named or found but cannot be a replay, and why. */
  faults: { file: string; message: string }[];
}

function statOf(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path);
  } catch {
    // Reading it will say what is wrong.
    return undefined;
  }
}

function listFolder(folder: string, listing: Listing): void {
  const entries = explaining('read', folder, () => readdirSync(folder, { withFileTypes: true }));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.')) continue;
    const file = join(folder, entry.name);
    if (entry.isDirectory()) addFolder(file, listing);
    else if (entry.isFile() || statOf(file)?.isFile() !== false) listing.files.push(file);
    // A link to a folder may lead in a circle, and a pipe may never end.
    else listing.faults.push({ file, message: `cannot read '${file}': it is not an ordinary file` });
  }
}

function addFolder(folder: string, listing: Listing): void {
  try {
    listFolder(folder, listing);
  } catch (error) {
    listing.faults.push({ file: folder, message: (error as Error).message });
  }
}

/** The files named, and all in the folders named but for hidden ones, at any depth and in order of name. */
export function listFiles(paths: readonly string[]): Listing {
  const listing: Listing = { files: [], faults: [] };
  const count = (): number => listing.files.length + listing.faults.length;
  for (const path of paths) {
    const before = count();
    if (statOf(path)?.isDirectory()) addFolder(path, listing);
    else listing.files.push(path);
    // To a script, success would say that something was verified.
    if (count() === before) listing.faults.push({ file: path, message: `cannot read '${path}': it has no files` });
  }
  return listing;
}
