import type { ReplayLimits } from '../index.js';
import { checkConditions } from '../replay/conditions.js';
import { EXIT_ERROR, EXIT_MISMATCH, EXIT_OK } from './exit.js';
import { readWholeFile, usingFile } from './files.js';
import { listFiles } from './folders.js';
import type { LevelOptions } from './level-file.js';
import { describeMatch } from './match-report.js';
import { loadStartingWorld } from './starting-world.js';
import { formatCount, printError, printJson, printLine } from './terminal.js';
import { describeGrounds, describeVerdict } from './verdict.js';
import type { Result, TaskOptions } from './verify-file.js';
import type { MatchTaskOptions } from './verify-match.js';
import { type PoolSettings, verifyInPool } from './verify-pool.js';

export interface LimitOptions {
  maxTicks: number;
  maxBytes: number;
}

export interface VerifyCommandOptions extends PoolSettings, LimitOptions, LevelOptions {
  json?: boolean;
  world?: string;
  players?: number[];
  inputsOnly?: boolean;
  anyCommands?: boolean;
  pastRules: boolean;
  game?: string;
  trustHost?: boolean;
  maxPlayers?: number;
  maxCommands?: number;
  maxEvents?: number;
}

const LEVEL_OPTIONS = ['root', 'up', 'scale', 'include', 'exclude'] as const;
const GAME_FLAGS = {
  trustHost: '--trust-host',
  maxPlayers: '--max-players',
  maxCommands: '--max-commands',
  maxEvents: '--max-events',
} as const;

export function limitsOf({ maxTicks, maxBytes }: LimitOptions): ReplayLimits {
  return { max_ticks: maxTicks, max_bytes: maxBytes };
}

function matchConditionsOf(game: string, options: VerifyCommandOptions): MatchTaskOptions {
  // Node's own message for a module that is missing names the files of this package.
  readWholeFile(game);
  return {
    game,
    allowsPastRules: options.pastRules,
    trust_host: options.trustHost,
    max_players: options.maxPlayers,
    max_commands: options.maxCommands,
    max_events: options.maxEvents,
  };
}

/** The faults of these options are the user's, and are found before any replay is read. */
async function conditionsOf(options: VerifyCommandOptions): Promise<TaskOptions> {
  const { world: path, players, inputsOnly, anyCommands, pastRules } = options;
  const stray = LEVEL_OPTIONS.find((name) => options[name] !== undefined);
  if (path === undefined && stray) throw new Error(`--${stray} is for the level that --world names`);
  if (options.game !== undefined) return matchConditionsOf(options.game, options);
  for (const [name, flag] of Object.entries(GAME_FLAGS))
    if (name in options) throw new Error(`${flag} is for match replays, which --game verifies`);
  const world = path === undefined ? undefined : await loadStartingWorld(path, options);
  const conditions = { world, players, inputs_only: anyCommands ? false : inputsOnly, allow_past_rules: pastRules };
  if (path !== undefined) await usingFile('start from', path, () => checkConditions(conditions));
  return conditions;
}

function printResult(result: Result, withName: boolean, admitsAnyRules: boolean): void {
  const name = withName ? `${result.file}: ` : '';
  if (result.status === 'verified') {
    const hint = admitsAnyRules && result.past_rules ? '; --no-past-rules would refuse it' : '';
    const grounds = result.judged === 'game' ? describeMatch(result) : describeGrounds(result);
    printLine(`${name}${describeVerdict(result)}; judged ${grounds}${hint}`);
  } else if (result.status === 'mismatch') printLine(name + describeVerdict(result));
  else {
    const { code, message } = result.error;
    if (result.status === 'refused') printLine(`${name}refused: ${message} (${code})`);
    else if (code === 'unreadable_file') printError(message);
    else printError(`cannot verify '${result.file}': ${message} (${code})`);
  }
}

/** Prints the verdict on each replay, and returns the exit status of the worst. */
export async function verify(paths: readonly string[], options: VerifyCommandOptions): Promise<number> {
  const conditions = await conditionsOf(options);
  const { files, faults } = listFiles(paths, 'game' in conditions ? 'match' : 'replay');
  const isOneFile = paths.length === 1 && [...files, ...faults.map(({ file }) => file)][0] === paths[0];
  // A game or a level has no rules of its own, so nothing else keeps older ones out.
  const admitsAnyRules = 'game' in conditions || (conditions.world !== undefined && 'terms' in conditions.world);
  const counts = { verified: 0, mismatch: 0, refused: 0, unreadable: 0 };
  const results: Result[] = [];
  const report = (result: Result): void => {
    counts[result.status]++;
    if (options.json) results.push(result);
    else printResult(result, !isOneFile, admitsAnyRules);
  };
  for (const { file, message } of faults)
    report({ file, status: 'unreadable', error: { code: 'unreadable_file', message } });
  await verifyInPool(files, { ...limitsOf(options), ...conditions }, options, report);

  const totals = Object.entries(counts).map(([status, count]) => `${formatCount(count)} ${status}`);
  if (options.json) printJson({ ...counts, results });
  else if (!isOneFile) printLine(totals.join(', '));
  if (counts.unreadable > 0) return EXIT_ERROR;
  return counts.mismatch + counts.refused > 0 ? EXIT_MISMATCH : EXIT_OK;
}
