import type { ByteWriter } from '../bytes/writer.js';
import { SurefootError } from '../error.js';
import { ChangeKind, NO_PLAYER, writeChange } from './changes.js';
import { MAX_COMMAND_BYTES } from './protocol.js';

/** Commands. A host that gives more is giving them faster than ticks can take them. */
const MAX_WAITING = 1024;

/** The host's commands, from their call to their tick. */
export class CommandQueue {
  private readonly waiting: Uint8Array[] = [];

  add(bytes: Uint8Array): void {
    if (bytes.length > MAX_COMMAND_BYTES)
      throw new SurefootError(
        'limit_exceeded',
        `A command has ${bytes.length} bytes; the limit is ${MAX_COMMAND_BYTES}.`,
      );
    if (this.waiting.length >= MAX_WAITING)
      throw new SurefootError('limit_exceeded', `${MAX_WAITING} commands are waiting for a tick, which is the limit.`);
    this.waiting.push(new Uint8Array(bytes));
  }

  /** Writes the oldest that fit one tick. */
  writeChanges(changes: ByteWriter): void {
    const { waiting } = this;
    for (let room = MAX_COMMAND_BYTES; waiting.length > 0 && waiting[0].length <= room; ) {
      const start = changes.length;
      room -= writeChange(changes, NO_PLAYER, ChangeKind.Command, waiting.shift() as Uint8Array).length - start;
    }
  }
}
