import { SurefootError } from '../error.js';
import { surveyMatch } from '../net/replay/admission.js';
import type { ReplayLimits } from '../replay/types.js';
import { kindOf } from '../storage/container.js';
import { EXIT_OK } from './exit.js';
import { type Attendance, attendanceOf } from './match-report.js';
import { formatCount, formatTicks, printJson, printRow } from './terminal.js';

/** Players and commands that get a line each. `--json` has them all. */
const MOST_ROWS = 20;

/** As `--json` prints it. */
interface Summary extends Attendance {
  kind: 'match';
  bytes: number;
  rules: number;
  version: string;
  tick_rate: number;
  buttons: readonly string[];
  input_bytes: number;
  start_tick: number;
  ticks: number;
  seconds: number;
  input_changes: number;
  /** Why it needs `--trust-host`, if it does. */
  hosts_word?: string;
}

const row = (label: string, value: string): void => printRow(label, value, 'commands  '.length);

function printList(label: string, lines: readonly string[]): void {
  row(label, formatCount(lines.length));
  for (const line of lines.slice(0, MOST_ROWS)) row('', line);
  if (lines.length > MOST_ROWS) row('', `and ${formatCount(lines.length - MOST_ROWS)} more, which --json lists`);
}

function describePlayer({ id, joined, left, silent_ticks, data }: Summary['players'][number]): string {
  const stay = `${id}: from tick ${joined} to ${left ?? 'the end'}`;
  return `${stay}${silent_ticks > 0 ? `, silent for ${formatTicks(silent_ticks)}` : ''}${data && `, with data ${data}`}`;
}

function printSummary(summary: Summary): void {
  const { version, tick_rate, input_bytes, buttons, hosts_word } = summary;
  row('match', `${formatCount(summary.bytes)} bytes, rules version ${summary.rules}`);
  row(
    'game',
    `version '${version}', tick_rate ${tick_rate}, input_bytes ${input_bytes}, buttons [${buttons.join(', ')}]`,
  );
  row('length', `${formatTicks(summary.ticks)}, ${summary.seconds.toFixed(2)} s, from tick ${summary.start_tick}`);
  row('inputs', `${formatCount(summary.input_changes)} changes`);
  printList('players', summary.players.map(describePlayer));
  printList(
    'commands',
    summary.commands.map(({ tick, data }) => `at tick ${tick}: ${data}`),
  );
  const trust = hosts_word ? `, and --trust-host since it has ${hosts_word}` : '';
  row('verdict', `none: that takes 'surefoot verify --game FILE'${trust}`);
}

/** For a command that needs the states of a world. */
export function refuseMatchReplay(bytes: Uint8Array): void {
  if (kindOf(bytes) !== 'match') return;
  const cure = "Use 'surefoot verify --game FILE', with --json for its events, or play it with load_match().";
  throw new SurefootError('wrong_format', `It is a match replay, which only its game can turn into a run. ${cure}`);
}

/** Prints all that a match replay says without its game, and returns the exit status. */
export function inspectMatch(bytes: Uint8Array, limits: ReplayLimits, isJson: boolean): number {
  const { file, survey } = surveyMatch(bytes, { ...limits });
  const { version, tickRate, buttons, inputBytes, startTick } = file.terms;
  const summary: Summary = {
    kind: 'match',
    bytes: bytes.length,
    rules: file.rules,
    version,
    tick_rate: tickRate,
    buttons,
    input_bytes: inputBytes,
    start_tick: startTick,
    ticks: file.length,
    seconds: file.length / tickRate,
    input_changes: survey.inputChanges,
    ...attendanceOf(survey),
    hosts_word: survey.hostsWord,
  };
  if (isJson) printJson(summary);
  else printSummary(summary);
  return EXIT_OK;
}
