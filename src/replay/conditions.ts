import { SurefootError } from '../error.js';
import { type Options, orDefault } from '../host/encoding/options.js';
import { checkBoolean, checkBytes, checkId, checkList } from '../host/encoding/values.js';
import { checkHeader } from '../storage/container.js';
import { SnapshotIndex } from '../storage/snapshot-index.js';
import { readWorldFile, type StoredWorld } from '../storage/stored-world.js';
import type { ScriptCommands } from './inputs.js';

/** What a level holds a replay to. It is plain data, so that it can go to another thread. */
export interface LevelTerms {
  /** Serialized as it was loaded: the level's own world may be played in. */
  world: Uint8Array;
  /** The id of the character named `player`. */
  player?: number;
  script: ScriptCommands;
}

export interface Start {
  world: StoredWorld;
  /** A run may not choose older rules than the world was stored under. A level has no rules of its own. */
  leastRules: number;
}

/** What the options `world`, `inputs_only`, `players` and `allow_past_rules` ask of a replay. */
interface Conditions {
  start: Start | undefined;
  isInputsOnly: boolean;
  allowsPastRules: boolean;
  /** `undefined` stands for the `defaultPlayers` of the start. */
  players: readonly number[] | undefined;
  script: ScriptCommands;
}

export const CONDITION_OPTIONS: readonly string[] = ['world', 'inputs_only', 'players', 'allow_past_rules'];

/** The character with the lowest id, if there is any. */
export function defaultPlayers({ snapshot }: StoredWorld): number[] {
  return [...new SnapshotIndex(snapshot).characters.keys()].slice(0, 1);
}

function checkPlayers(value: unknown, start: Start | undefined): number[] {
  const players = Array.from(checkList(value, 'players', 'an array of ids'), (id, at) => checkId(id, `players[${at}]`));
  const characters = start && new SnapshotIndex(start.world.snapshot).characters;
  const absent = characters && players.find((id) => !characters.has(id));
  if (absent)
    throw new SurefootError('invalid_value', `players lists the id ${absent}, but the world has no such character.`);
  return players;
}

function readStart(value: unknown, isLevel: boolean): Start {
  const bytes = checkBytes(value, 'world, if not a level from load_level,');
  return { world: readWorldFile(bytes), leastRules: isLevel ? 0 : checkHeader(bytes, 'world') };
}

export function checkConditions(options: Options): Conditions {
  const { world, players: given } = options;
  const isInputsOnly = checkBoolean(
    orDefault(options.inputs_only, world !== undefined || given !== undefined),
    'inputs_only',
  );
  if (!isInputsOnly && given !== undefined)
    throw new SurefootError('conflicting_options', 'inputs_only: false allows any command; leave players out.');
  const allowsPastRules = checkBoolean(orDefault(options.allow_past_rules, true), 'allow_past_rules');
  const level = (world as { terms?: LevelTerms } | null | undefined)?.terms;
  const start = world === undefined ? undefined : readStart(level?.world ?? world, level !== undefined);
  let players: number[] | undefined;
  if (given !== undefined) players = checkPlayers(given, start);
  else if (level?.player !== undefined) players = [level.player];
  return { start, isInputsOnly, allowsPastRules, players, script: level?.script ?? new Map() };
}
