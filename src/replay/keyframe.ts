import { areBytesEqual, viewOf } from '../bytes/bytes.js';
import { ByteWriter } from '../bytes/writer.js';
import { CommandKind, CommandLayout, Scope } from '../generated/layout.js';
import { namesLevel } from '../host/records/statics.js';
import { tagOf } from '../host/writer.js';
import { commandKind, commandsIn } from '../storage/commands.js';
import { damaged } from '../storage/container.js';
import { MAX_GROWTH, malformed, packedReader, readPatch, writePatch } from './packing.js';

// A keyframe is the geometry that is new since the last one, and a snapshot as a patch on the replay's first.

export interface Keyframe {
  /** `AddGeometry` commands, one after another. */
  geometry: Uint8Array;
  snapshotBytes: number;
  patch: Uint8Array;
}

export function writeKeyframe(geometry: Uint8Array, snapshot: Uint8Array, first: Uint8Array): Uint8Array {
  const out = new ByteWriter();
  out.addWord(snapshot.length);
  out.addWord(geometry.length);
  out.append(geometry);
  writePatch(out, viewOf(snapshot), 0, snapshot.length, viewOf(first), 0, first.length);
  return out.bytes;
}

/** Allocates nothing of the size that the keyframe declares. */
export function parseKeyframe(contents: Uint8Array, first: Uint8Array): Keyframe {
  const reader = packedReader(contents);
  const snapshotBytes = reader.word();
  const geometry = reader.view(reader.word());
  const patch = contents.subarray(8 + geometry.length);
  if (snapshotBytes % 8 !== 0 || snapshotBytes > first.length + MAX_GROWTH * patch.length) throw malformed();
  for (const command of commandsIn(geometry, 'replay')) {
    if (commandKind(command) !== CommandKind.AddGeometry) throw malformed();
  }
  return { geometry, snapshotBytes, patch };
}

/** The `Restore` command for a keyframe's snapshot. */
export function restoreOf({ snapshotBytes, patch }: Keyframe, first: Uint8Array): Uint8Array {
  const command = new Uint8Array(CommandLayout.BYTES + snapshotBytes);
  const view = viewOf(command);
  view.setInt32(CommandLayout.tag, tagOf(CommandKind.Restore, command.length), true);
  command.set(first.subarray(0, snapshotBytes), CommandLayout.BYTES);
  const reader = packedReader(patch);
  readPatch(reader, view, CommandLayout.BYTES, command.length);
  if (reader.left > 0) throw malformed();
  return command;
}

/** One who seeks must see what the steps give. `save` gives that, with the first snapshot's static bodies as its level. */
export function checkKeyframeState(
  keyframe: Keyframe,
  first: Uint8Array,
  save: (scope: number) => Uint8Array,
  steps: number,
): void {
  const stored = restoreOf(keyframe, first).subarray(CommandLayout.BYTES);
  if (!areBytesEqual(stored, save(namesLevel(stored) ? Scope.Changes : Scope.Whole)))
    throw damaged('replay', `its keyframe after ${steps} steps is not the state that they lead to`);
}
