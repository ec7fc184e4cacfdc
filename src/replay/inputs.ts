import { areBytesEqual } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { CommandKind } from '../generated/layout.js';
import { commandKind, commandsIn } from '../storage/commands.js';
import { callOf, INPUT_BYTES, isInput, targetOf } from './calls.js';
import type { Entry, ReplayFile } from './replay-file.js';

/** The commands that a level gives ahead of each step, by the steps taken. */
export type ScriptCommands = ReadonlyMap<number, readonly Uint8Array[]>;

function describeCall(command: Uint8Array): string {
  const id = targetOf(command);
  const call = commandKind(command) === CommandKind.SetData ? 'a write to data' : `${callOf(command)}()`;
  return `${call}${id === 0 ? '' : ` for id ${id}`}`;
}

/**
 * Holds a replay to the players' input and the script. The script binds as well as allows: a guard that never sets off
 * is as much a cheat as one that is steered. Only what it gives a player as input is the player's to replace.
 */
export function checkInputs(file: ReplayFile, last: Entry, ids: readonly number[], script: ScriptCommands): void {
  const players = new Set(ids);
  const isFree = (command: Uint8Array): boolean => isInput(command) && players.has(targetOf(command));
  let steps = 0;
  const refusal = (fault: string): SurefootError =>
    new SurefootError('not_an_input', `After ${steps} steps the replay ${fault}.`);

  const explain = (command: Uint8Array): string => {
    if (script.size > 0) return "which is neither a player's input nor what the level's script does next";
    return isInput(command) ? 'which is not among the players' : "which is not a player's input";
  };

  const checkEntry = ({ commands }: Entry, isLast: boolean): void => {
    const due = script.get(steps)?.filter((command) => !isFree(command)) ?? [];
    let given = 0;
    for (const command of commandsIn(commands, 'replay')) {
      if (!isFree(command)) {
        if (given === due.length || !areBytesEqual(command, due[given++]))
          throw refusal(`has ${describeCall(command)}, ${explain(command)}`);
      } else if (command.length !== INPUT_BYTES.get(commandKind(command)))
        throw refusal(`has ${describeCall(command)} in ${command.length} bytes, which no input gives`);
    }
    // A recording may end before or after the script's calls for a step that is never taken.
    if (given < due.length && !(isLast && given === 0))
      throw refusal(`lacks ${describeCall(due[given])}, which the level's script gives; call apply_inputs() each step`);
  };

  for (const entry of file.entries()) {
    checkEntry(entry, false);
    steps++;
  }
  checkEntry(last, true);
}
