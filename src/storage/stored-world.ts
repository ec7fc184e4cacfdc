import { viewOf } from '../bytes/bytes.js';
import { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import {
  CommandKind,
  CommandLayout,
  MAX_TICK_RATE,
  MIN_TICK_RATE,
  Scope,
  SnapshotHeaderLayout,
} from '../generated/layout.js';
import { instantiateCore } from '../host/instance.js';
import { Link } from '../host/link.js';
import { sourcesIn } from '../host/records/geometry.js';
import { addCommand, commandKind, commandsIn } from './commands.js';
import { applyingStored, ChunkKind, checkHeader, chunksOf, damaged, type FileKind, FileWriter } from './container.js';
import { migrate } from './migration.js';

// A stored world is its options, then the commands that rebuild it: its geometry, and a restore.

const OPTIONS_BYTES = 8;
/** Every rules version's snapshot starts with a header and the tick. */
const LEAST_SNAPSHOT_BYTES = SnapshotHeaderLayout.BYTES + 8;
/** More than the geometry and the snapshot of the largest world. */
export const MAX_FILE_BYTES: number = 2 ** 30;

export interface StoredWorld {
  tickRate: number;
  isYUp: boolean;
  /** `AddGeometry` commands, one after another. */
  geometry: Uint8Array;
  /** The `Restore` command, and the snapshot in it. */
  restore: Uint8Array;
  snapshot: Uint8Array;
}

/** Writes a command for each geometry in the core that is wanted, and returns their keys. */
export function addGeometry(writer: ByteWriter, link: Link, isWanted: (key: number) => boolean): number[] {
  const keys: number[] = [];
  for (const [key, source] of sourcesIn(link)) {
    if (!isWanted(key)) continue;
    keys.push(key);
    addCommand(writer, CommandKind.AddGeometry, source);
  }
  return keys;
}

/** A file that starts with the world as it is now, and the keys of the geometry in it. */
export function startFile(link: Link, kind: FileKind): [FileWriter, number[]] {
  link.flush();
  const writer = new ByteWriter();
  writer.addWord(link.tickRate);
  writer.addWord(Number(link.isYUp));
  const keys = addGeometry(writer, link, () => true);
  addCommand(writer, CommandKind.Restore, link.saveScope(Scope.Whole));
  const file = new FileWriter(kind);
  file.addChunk(ChunkKind.World, writer.bytes);
  return [file, keys];
}

export function serializeWorld(link: Link): Uint8Array {
  return startFile(link, 'world')[0].take();
}

/** From the contents of a `World` chunk, of which it keeps views. */
export function parseWorld(contents: Uint8Array, kind: FileKind): StoredWorld {
  const view = viewOf(contents);
  const tickRate = contents.length < OPTIONS_BYTES ? 0 : view.getUint32(0, true);
  if (tickRate < MIN_TICK_RATE || tickRate > MAX_TICK_RATE || view.getUint32(4, true) > 1) {
    throw damaged(kind, 'its options are out of range');
  }
  let at = OPTIONS_BYTES;
  for (const command of commandsIn(contents.subarray(at), kind)) {
    const isLast = at + command.length === contents.length;
    if (commandKind(command) !== (isLast ? CommandKind.Restore : CommandKind.AddGeometry))
      throw damaged(kind, 'it is not geometry followed by one snapshot');
    if (isLast && command.length >= CommandLayout.BYTES + LEAST_SNAPSHOT_BYTES) {
      const [isYUp, geometry] = [view.getUint32(4, true) === 1, contents.subarray(OPTIONS_BYTES, at)];
      return { tickRate, isYUp, geometry, restore: command, snapshot: command.subarray(CommandLayout.BYTES) };
    }
    at += command.length;
  }
  throw damaged(kind, 'it has no snapshot');
}

/** Checks a serialized world. What it returns is a copy, since the caller's bytes may change while a core starts. */
export function readWorldFile(bytes: Uint8Array): StoredWorld {
  checkHeader(bytes, 'world');
  if (bytes.length > MAX_FILE_BYTES) {
    const size = `The serialized world has ${bytes.length} bytes`;
    throw new SurefootError('limit_exceeded', `${size}, over the limit of ${MAX_FILE_BYTES}.`);
  }
  const [{ contents }] = [...chunksOf(new Uint8Array(bytes), 'world')];
  return parseWorld(contents, 'world');
}

/** Gives `apply` the commands that rebuild a state: one at a time, so that the core never holds the whole file. */
export function rebuild(
  geometry: readonly Uint8Array[],
  restore: Uint8Array,
  kind: FileKind,
  apply: (command: Uint8Array) => void,
): void {
  applyingStored(kind, 'that rebuilds its state', () => {
    for (const commands of geometry) for (const command of commandsIn(commands, kind)) apply(command);
    apply(restore);
  });
}

/** An empty world with the options of a stored one. */
export async function emptyLinkFor({ tickRate, isYUp }: StoredWorld): Promise<Link> {
  return new Link(await instantiateCore(), tickRate, isYUp);
}

/** A serialized world of any release, to go on under today's rules. */
export async function openWorld(stored: StoredWorld): Promise<Link> {
  const link = await emptyLinkFor(stored);
  rebuild([stored.geometry], stored.restore, 'world', (command) =>
    command === stored.restore ? link.restore(migrate(stored.snapshot, link)) : link.submit(command),
  );
  link.library.onLoad();
  return link;
}
