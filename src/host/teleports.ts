import { readWord } from '../bytes/bytes.js';
import { fnv1a } from '../bytes/checksums.js';
import { CommandKind, CommandLayout, KIND_BITS } from '../generated/layout.js';
import type { Link } from './link.js';
import type { Noun } from './records/memory.js';
import { commandBytes } from './writer.js';

/** The commands that put an object somewhere without passing the places between. */
const JUMPS = new Map<number, Noun>([
  [CommandKind.TeleportCharacter, 'character'],
  [CommandKind.Revive, 'character'],
  [CommandKind.TeleportBody, 'body'],
  [CommandKind.ResetLift, 'body'],
]);

/** Tells of each teleport as the core applies it, until the function returned is called. Equal ones have one `digest`. */
export function watchTeleports(link: Link, onTeleport: (noun: Noun, id: number, digest: number) => void): () => void {
  const listener = {
    onCommands(bytes: Uint8Array): void {
      for (let at = 0, end = 0; at < bytes.length; at = end) {
        end = at + commandBytes(readWord(bytes, at));
        const noun = JUMPS.get(bytes[at] % (1 << KIND_BITS));
        if (noun) onTeleport(noun, readWord(bytes, at + CommandLayout.id) >>> 0, fnv1a(bytes.subarray(at, end)));
      }
    },
    onStep(): void {},
    onSave(): void {},
    onDispose(): void {},
  };
  link.listeners = [...link.listeners, listener];
  return () => {
    link.listeners = link.listeners.filter((other) => other !== listener);
  };
}
