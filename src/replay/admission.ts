import { areBytesEqual } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { RULES_VERSION } from '../generated/layout.js';
import type { Options } from '../host/encoding/options.js';
import { checkBytes } from '../host/encoding/values.js';
import { commandsIn } from '../storage/commands.js';
import type { StoredWorld } from '../storage/stored-world.js';
import { CONDITION_OPTIONS, checkConditions, defaultPlayers } from './conditions.js';
import { describeDifference, findDifference } from './difference.js';
import { checkInputs } from './inputs.js';
import { checkLimits, type Entry, LIMIT_OPTIONS, ReplayFile } from './replay-file.js';

// All that can be held against a replay without running it. A refusal here costs no simulation.

export const REPLAY_OPTIONS: readonly string[] = [...CONDITION_OPTIONS, ...LIMIT_OPTIONS];

export interface Admission {
  file: ReplayFile;
  /** The commands after the last step. */
  last: Entry;
  /** Those whose input it has been held to, or `undefined` if it may have any command. */
  players?: readonly number[];
}

/** A content hash can be forged, so geometry is compared byte by byte. Both lists are in order of that hash. */
function hasGeometryOf(start: StoredWorld, pinned: StoredWorld): boolean {
  const own = commandsIn(start.geometry, 'replay');
  for (const wanted of commandsIn(pinned.geometry, 'world')) {
    let next = own.next();
    while (!next.done && !areBytesEqual(next.value, wanted)) next = own.next();
    if (next.done) return false;
  }
  return true;
}

function findOtherStart({ start, rules }: ReplayFile, pinned: StoredWorld, pinnedRules: number): string | undefined {
  if (rules !== pinnedRules) return `the rules version is ${rules}, not ${pinnedRules}`;
  if (areBytesEqual(start.snapshot, pinned.snapshot))
    return hasGeometryOf(start, pinned) ? undefined : 'its geometry is not the same';
  const difference = rules === RULES_VERSION && findDifference(start.snapshot, pinned.snapshot);
  return difference ? describeDifference(difference) : 'its state is not the same';
}

/** Reads a whole replay, and holds it to the limits and the conditions among `options`. */
export function admitReplay(bytes: unknown, options: Options, pastRules: readonly number[]): Admission {
  const limits = checkLimits(options);
  const { start, isInputsOnly, players: known, script } = checkConditions(options, pastRules);
  const file = new ReplayFile(checkBytes(bytes, 'bytes'), limits, pastRules);
  const last = file.readToEnd();
  const other = start && findOtherStart(file, start.world, start.rules);
  if (other) throw new SurefootError('start_differs', `The replay does not start from the world given: ${other}.`);
  if (!isInputsOnly) return { file, last };

  const players = known ?? defaultPlayers({ world: file.start, rules: file.rules });
  checkInputs(file, last, players, script);
  // Input can use no geometry but the level's, so no time is spent building any other that the file brings.
  if (start) file.start.geometry = start.world.geometry;
  for (const { keyframe } of file.sections) if (keyframe) keyframe.geometry = new Uint8Array();
  return { file, last, players };
}
