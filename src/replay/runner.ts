import { CommandKind, CommandLayout, Scope } from '../generated/layout.js';
import { NO_LEVEL } from '../host/levels.js';
import type { Link } from '../host/link.js';
import { readEvents } from '../host/records/events.js';
import { namesLevel } from '../host/records/statics.js';
import { STRUCTURAL_KINDS } from '../host/tracker.js';
import { commandKind, commandsIn } from '../storage/commands.js';
import type { WorldEvent } from '../types.js';

/** Runs a replay's commands under the rules that recorded them, and shows the result in a world of today's. */
export interface Runner {
  /** Call once the first state is there. Its static bodies are the level that the later snapshots name. */
  begin(): void;
  apply(commands: Uint8Array): void;
  /** Without `isWatched`, the world may lag until `show`. */
  step(isWatched: boolean): WorldEvent[];
  show(): void;
  /** The snapshot to hold against the record. It is valid until the next call. */
  save(scope: number): Uint8Array;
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
  let level = NO_LEVEL;
  const applyStructural = (command: Uint8Array, kind: number): void => {
    if (kind === CommandKind.PruneGeometry) sweep();
    else if (kind !== CommandKind.Restore || !namesLevel(command.subarray(CommandLayout.BYTES))) submit(command);
    else link.levels.tryOut(level, () => submit(command));
  };
  return {
    begin() {
      link.levels.update();
      level = link.levels.standing();
    },
    apply: (commands) => splitCommands(commands, submit, applyStructural),
    step: () => readEvents(link, link.step()),
    show() {},
    save: (scope) => (scope === Scope.Changes ? link.levels.saveAgainst(level) : link.saveScope(scope)),
    sweep,
  };
}
