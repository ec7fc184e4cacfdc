import { CommandKind } from '../generated/layout.js';
import type { ReplayMismatch, ReplayVerdict } from '../index.js';
import type { Admission } from '../replay/admission.js';
import { isInput } from '../replay/calls.js';
import { commandKind, commandsIn } from '../storage/commands.js';
import { formatCount, formatTicks } from './terminal.js';

/** What "verified" rests on, as `--json` prints it. */
export interface Grounds {
  /** Whether the replay was held to a start. */
  judged_start: boolean;
  /** Those whose input it was held to, if it was. */
  players?: readonly number[];
  /** With `players`, these are the level's script. */
  non_input_commands: number;
}

/** One command for each call that the game made. */
export function* callsIn({ file, last }: Admission): Generator<Uint8Array> {
  for (const entries of [file.entries(), [last]]) {
    for (const { commands } of entries) {
      // The geometry that comes ahead of a restore is part of that call.
      for (const command of commandsIn(commands, 'replay'))
        if (commandKind(command) !== CommandKind.AddGeometry) yield command;
    }
  }
}

export function groundsOf(admission: Admission, hasWorld: boolean): Grounds {
  let count = 0;
  for (const command of callsIn(admission)) if (!isInput(command)) count++;
  return { judged_start: hasWorld, players: admission.players, non_input_commands: count };
}

function describeInputs(players: readonly number[]): string {
  if (players.length === 0) return 'that nobody interfered (there is no player)';
  const noun = players.length === 1 ? 'character' : 'characters';
  return `that the player did nothing but give input to ${noun} ${players.join(', ')}`;
}

export function describeGrounds({ judged_start, players, non_input_commands: count }: Grounds): string {
  const others = `${formatCount(count)} ${count === 1 ? 'command is' : 'commands are'} not input`;
  if (!players) return `only ${judged_start ? 'the start and ' : ''}the hashes, not how it was played (${others})`;
  const inputs = describeInputs(players);
  return judged_start ? `the start, the hashes, and ${inputs}` : `the hashes and ${inputs}, but not the start`;
}

export function describeMismatch({ tick, expected, actual }: ReplayMismatch): string {
  return `mismatch at tick ${tick}: recorded ${expected}, simulated ${actual}`;
}

export function describeVerdict({ mismatch, ticks, hash, past_rules }: Omit<ReplayVerdict, 'ok' | 'judged'>): string {
  if (mismatch) return describeMismatch(mismatch);
  return `verified: ${formatTicks(ticks)}${past_rules ? ` under the past rules ${past_rules}` : ''}, ending on hash ${hash}`;
}
