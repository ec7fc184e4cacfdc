import type { ByteWriter } from '../bytes/writer.js';
import { malformed, packetReader } from './packet.js';

// A frame is one tick's changes, and the hash that they lead to. The changes are compared as bytes, so they are always
// written in one order: the players' by id, and then the host's commands. A player has one change at most, except that
// an input may follow its join.

export const ChangeKind = { Input: 0, Join: 1, Leave: 2, Command: 3 } as const;
const KINDS = 4;
/** In place of a player's id: of a command, and of a spectator. */
export const NO_PLAYER = 0;

export interface Frame {
  changes: Uint8Array;
  hash: number;
}

/** `bytes` is the new input record, or what `spawn` or `on_command` receives. A leave has none. */
export function writeChange(writer: ByteWriter, player: number, kind: number, bytes: Uint8Array): ByteWriter {
  writer.addVarint(player * KINDS + kind);
  return kind === ChangeKind.Input ? writer.append(bytes) : writer.addSized(bytes);
}

export function readChanges(
  changes: Uint8Array,
  recordBytes: number,
  visit?: (player: number, kind: number, bytes: Uint8Array) => void,
): void {
  for (const reader = packetReader(changes); reader.left > 0; ) {
    const head = reader.varint();
    const kind = head % KINDS;
    const player = (head - kind) / KINDS;
    if ((kind === ChangeKind.Command) !== (player === NO_PLAYER)) throw malformed('a change in it is of no known kind');
    const bytes = kind === ChangeKind.Input ? reader.copy(recordBytes) : reader.sized();
    visit?.(player, kind, bytes);
  }
}
