import { CommandKind } from '../generated/layout.js';
import type { Link } from '../host/link.js';
import { readEvents } from '../host/records/events.js';
import { STRUCTURAL_KINDS } from '../host/tracker.js';
import { commandKind, commandsIn } from '../storage/commands.js';
import type { WorldEvent } from '../types.js';

/** Runs a replay's commands under the rules that recorded them, and shows the result in a world of today's. */
export interface Runner {
  apply(commands: Uint8Array): void;
  /** Without `isWatched`, the world may lag until `show`. */
  step(isWatched: boolean): WorldEvent[];
  show(): void;
  /** The snapshot to hold against the record. It is valid until the next call. */
  save(): Uint8Array;
  /** Frees the geometry that no body has. */
  sweep(): void;
}

/** Gives `onStructural` each command that changes which objects or geometry a world has, and `onPlain` the runs between. */
export function splitCommands(
  commands: Uint8Array,
  onPlain: (commands: Uint8Array) => void,
  onStructural: (command: Uint8Array, kind: number) => void,
): void {
  let [start, end] = [0, 0];
  for (const command of commandsIn(commands, 'replay')) {
    const kind = commandKind(command);
    if (STRUCTURAL_KINDS.has(kind)) {
      if (start < end) onPlain(commands.subarray(start, end));
      onStructural(command, kind);
      start = end + command.length;
    }
    end += command.length;
  }
  if (start < end) onPlain(commands.subarray(start));
}

/** For a replay of today's rules, which runs in the world itself. */
export function presentRunner(link: Link): Runner {
  const submit = (commands: Uint8Array): void => link.submit(commands);
  // A sweep keeps the sources for whoever has saved this world, which a prune would not.
  const sweep = (): void => void link.library.sweep();
  return {
    apply: (commands) =>
      splitCommands(commands, submit, (command, kind) =>
        kind === CommandKind.PruneGeometry ? sweep() : submit(command),
      ),
    step: () => readEvents(link, link.step()),
    show() {},
    save: () => link.save(),
    sweep,
  };
}
