import { areBytesEqual } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { RULES_VERSION } from '../generated/layout.js';
import type { Options } from '../host/encoding/options.js';
import { checkBytes, checkCallback } from '../host/encoding/values.js';
import { commandsIn } from '../storage/commands.js';
import { describeDifference, findDifference } from '../storage/difference.js';
import { withFieldsOfRules } from '../storage/migration.js';
import type { StoredWorld } from '../storage/stored-world.js';
import { CONDITION_OPTIONS, checkConditions, defaultPlayers, type Start } from './conditions.js';
import { checkInputs } from './inputs.js';
import { checkLimits, type Entry, LIMIT_OPTIONS, ReplayFile } from './replay-file.js';
import type { LoadCore } from './types.js';

// All that can be held against a replay without running it. A refusal here costs no simulation.

export const REPLAY_OPTIONS: readonly string[] = [...CONDITION_OPTIONS, ...LIMIT_OPTIONS, 'load_core'];

export interface Admission {
  file: ReplayFile;
  /** The commands after the last step. */
  last: Entry;
  /** Those whose input it has been held to, or `undefined` if it may have any command. */
  players?: readonly number[];
  loadCore: LoadCore | undefined;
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

/** The two are compared in today's format, so a world that was stored by one release goes on serving the later ones. */
function findOtherStart({ start, rules }: ReplayFile, { world, leastRules }: Start): string | undefined {
  if (rules < leastRules) return `it was recorded under rules ${rules}, and the world is of rules ${leastRules}`;
  const difference = findDifference(start.snapshot, withFieldsOfRules(world.snapshot, rules));
  if (difference) return describeDifference(difference);
  return hasGeometryOf(start, world) ? undefined : 'its geometry is not the same';
}

/** Reads a whole replay, and holds it to the limits and the conditions among `options`. */
export function admitReplay(bytes: unknown, options: Options): Admission {
  const limits = checkLimits(options);
  const loadCore = checkCallback(options.load_core as LoadCore | undefined, 'load_core');
  const { start, isInputsOnly, allowsPastRules, players: known, script } = checkConditions(options);
  const file = new ReplayFile(checkBytes(bytes, 'bytes'), limits);
  const last = file.readToEnd();
  if (!allowsPastRules && file.rules !== RULES_VERSION) {
    const found = `The replay was recorded under rules ${file.rules}, and only today's rules ${RULES_VERSION} are allowed`;
    throw new SurefootError('start_differs', `${found}. Record the run again under rules ${RULES_VERSION}.`);
  }
  const other = start && findOtherStart(file, start);
  if (other) throw new SurefootError('start_differs', `The replay does not start from the world given: ${other}.`);
  if (!isInputsOnly) return { file, last, loadCore };

  const players = known ?? defaultPlayers(file.start);
  checkInputs(file, last, players, script);
  // Input can use no geometry but the level's, so no time is spent building any other that the file brings.
  if (start) file.start.geometry = start.world.geometry;
  for (const { keyframe } of file.sections) if (keyframe) keyframe.geometry = new Uint8Array();
  return { file, last, players, loadCore };
}
