import { instantiateCore } from '../core/instance.js';
import { Link } from '../core/link.js';
import { tagOf, Writer } from '../core/writer.js';
import {
  CommandKind,
  CommandLayout,
  GeometryLayout,
  KIND_BITS,
  MAX_TICK_RATE,
  MIN_TICK_RATE,
} from '../generated/layout.js';
import { applyingStored, ChunkKind, damaged, type FileKind, FileWriter, viewOf } from './container.js';

// A stored world is its options, then the commands that rebuild it: its geometry, and a restore.

const OPTIONS_BYTES = 8;

function addCommand(writer: Writer, kind: number, payload: Uint8Array): void {
  writer.setWord(writer.extend(CommandLayout.BYTES), tagOf(kind, CommandLayout.BYTES + payload.length));
  writer.append(payload);
}

/** A file that starts with the world as it is now. Removed geometry is kept too, for the snapshots that name it. */
export function startFile(link: Link, kind: FileKind): FileWriter {
  const core = link.flush();
  const writer = new Writer();
  writer.setWord(writer.extend(4), link.tickRate);
  writer.setWord(writer.extend(4), Number(link.isYUp));
  for (let index = 0; core.geometryAt(index) !== 0; index++) {
    const geometry = core.geometryAt(index) >>> 0;
    const source = geometry + GeometryLayout.BYTES;
    addCommand(
      writer,
      CommandKind.AddGeometry,
      link.bytes.subarray(source, source + link.field(geometry, GeometryLayout.sourceBytes)),
    );
  }
  addCommand(writer, CommandKind.Restore, link.save());
  const file = new FileWriter(kind);
  file.addChunk(ChunkKind.World, writer.bytes);
  return file;
}

export function serializeWorld(link: Link): Uint8Array {
  return startFile(link, 'world').finish();
}

/** From the contents of a `World` chunk. */
export async function openWorld(stored: Uint8Array, kind: FileKind = 'world'): Promise<Link> {
  const view = viewOf(stored);
  const tickRate = stored.length < OPTIONS_BYTES ? 0 : view.getUint32(0, true);
  if (tickRate < MIN_TICK_RATE || tickRate > MAX_TICK_RATE || view.getUint32(4, true) > 1) {
    throw damaged(kind, 'its options are out of range');
  }
  if (stored.length === OPTIONS_BYTES) throw damaged(kind, 'it has no snapshot');
  const link = new Link(await instantiateCore(), tickRate, view.getUint32(4, true) === 1);
  // One command at a time, so that the core never holds the whole file.
  for (let at = OPTIONS_BYTES; at < stored.length; ) {
    const length = at + 4 > stored.length ? 0 : 8 * (view.getUint32(at, true) >>> KIND_BITS);
    if (length === 0) throw damaged(kind, 'one of its commands is cut short');
    const expected = at + length < stored.length ? CommandKind.AddGeometry : CommandKind.Restore;
    if (stored[at] % (1 << KIND_BITS) !== expected) throw damaged(kind, 'it is not geometry followed by one snapshot');
    applyingStored(kind, 'that rebuilds its state', () => link.submit(stored.subarray(at, at + length)));
    at += length;
  }
  return link;
}
