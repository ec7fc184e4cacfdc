import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { explaining } from './files.js';

interface Listing {
  files: string[];
  /** What was named or found but cannot be a replay, and why. */
  faults: { file: string; message: string }[];
}

type ReplayExtension = 'replay' | 'match';

/** A room leaves `NAME.replay` and `NAME.match`, each with `.partial` until it is whole. */
const ROOM_FILE = /^(.*)\.(replay|match)(\.partial)?$/;

/** Whether a file is the other one of a room's two replays, beside the one that is wanted. */
function isTwin(name: string, names: ReadonlySet<string>, wanted: ReplayExtension): boolean {
  const [, stem, extension = wanted] = ROOM_FILE.exec(name) ?? [];
  return extension !== wanted && (names.has(`${stem}.${wanted}`) || names.has(`${stem}.${wanted}.partial`));
}

function statOf(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path);
  } catch {
    // Reading it will say what is wrong.
    return undefined;
  }
}

function listFolder(folder: string, wanted: ReplayExtension, listing: Listing): void {
  const entries = explaining('read', folder, () => readdirSync(folder, { withFileTypes: true }));
  const names = new Set(entries.map(({ name }) => name));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || (entry.isFile() && isTwin(entry.name, names, wanted))) continue;
    const file = join(folder, entry.name);
    if (entry.isDirectory()) addFolder(file, wanted, listing);
    else if (entry.isFile() || statOf(file)?.isFile() !== false) listing.files.push(file);
    // A link to a folder may lead in a circle, and a pipe may never end.
    else listing.faults.push({ file, message: `cannot read '${file}': it is not an ordinary file` });
  }
}

function addFolder(folder: string, wanted: ReplayExtension, listing: Listing): void {
  try {
    listFolder(folder, wanted, listing);
  } catch (error) {
    listing.faults.push({ file: folder, message: (error as Error).message });
  }
}

/** The files named, and all in the folders named but for hidden ones and twins, at any depth and in order of name. */
export function listFiles(paths: readonly string[], wanted: ReplayExtension): Listing {
  const listing: Listing = { files: [], faults: [] };
  const count = (): number => listing.files.length + listing.faults.length;
  for (const path of paths) {
    const before = count();
    if (statOf(path)?.isDirectory()) addFolder(path, wanted, listing);
    else listing.files.push(path);
    // To a script, success would say that something was verified.
    if (count() === before) listing.faults.push({ file: path, message: `cannot read '${path}': it has no files` });
  }
  return listing;
}
