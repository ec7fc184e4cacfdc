import { viewOf } from '../bytes/bytes.js';
import type { ByteWriter } from '../bytes/writer.js';
import { CommandLayout } from '../generated/layout.js';
import { commandBytes, commandKind, tagOf } from '../host/writer.js';
import { damaged, type FileKind } from './container.js';

export { commandKind };

export function addCommand(writer: ByteWriter, kind: number, payload: Uint8Array): void {
  writer.addWord(tagOf(kind, CommandLayout.BYTES + payload.length));
  writer.addWord(0);
  writer.append(payload);
}

/** A view of each stored command. */
export function* commandsIn(bytes: Uint8Array, kind: FileKind): Generator<Uint8Array> {
  const view = viewOf(bytes);
  for (let at = 0; at < bytes.length; ) {
    const length = at + 4 > bytes.length ? 0 : commandBytes(view.getUint32(at, true));
    if (length === 0 || length > bytes.length - at) throw damaged(kind, 'one of its commands is cut short');
    yield bytes.subarray(at, at + length);
    at += length;
  }
}
