import { World } from '../api/world.js';
import { declarationOf, describeType, OWNERS } from '../host/data/declaration.js';
import type { DataValues, ReplayVerdict } from '../index.js';
import { type Admission, admitReplay } from '../replay/admission.js';
import { callOf } from '../replay/calls.js';
import { Player } from '../replay/player.js';
import { readCore } from '../replay/read-core.js';
import type { ReplayFile } from '../replay/replay-file.js';
import { verifyAdmitted } from '../replay/verify.js';
import { kindOf } from '../storage/container.js';
import { tickOf } from '../storage/snapshot-header.js';
import { EXIT_MISMATCH, EXIT_OK } from './exit.js';
import { type ExportOptions, exportRows } from './export.js';
import { readWholeFile, usingFile } from './files.js';
import { inspectMatch, refuseMatchReplay } from './inspect-match.js';
import { formatCount, formatTally, formatTicks, printJson, printRow } from './terminal.js';
import { callsIn, describeGrounds, describeVerdict, groundsOf } from './verdict.js';
import { type LimitOptions, limitsOf } from './verify.js';

export interface InspectOptions extends ExportOptions, LimitOptions {}

type Tally = Record<string, number>;

/** What only playing tells, up to any mismatch. */
interface Play {
  bodies: { start: number; end: number };
  characters: { start: number; end: number };
  events: Tally;
  /** The declared type of each field, such as `character.coins`, and the world's own values at the end. */
  data?: { fields: Record<string, string>; world: DataValues };
}

/** As `--json` prints it. */
interface Summary extends Play {
  bytes: number;
  rules: number;
  tick_rate: number;
  up: 'y' | 'z';
  start_tick: number;
  ticks: number;
  seconds: number;
  keyframes: number;
  commands: Tally;
  verdict: ReplayVerdict;
}

function count(tally: Tally, name: string): void {
  tally[name] = (tally[name] ?? 0) + 1;
}

function countCommands(admission: Admission): Tally {
  const tally: Tally = {};
  for (const command of callsIn(admission)) count(tally, callOf(command));
  return tally;
}

async function play(file: ReplayFile, steps: number): Promise<Play> {
  const player = await Player.open(file, readCore);
  const world = new World(player.link);
  const [bodies, characters] = [world.get_body_poses({}), world.get_character_poses({})];
  const events: Tally = {};
  while (player.position < steps) for (const { type } of player.stepUnchecked()) count(events, type);
  const fields = OWNERS.flatMap((owner) => [...declarationOf(player.link)[owner].values()]);
  const types = fields.map((field) => [`${field.owner}.${field.name}`, describeType(field).replaceAll("'", '')]);
  return {
    bodies: { start: bodies, end: world.get_body_poses({}) },
    characters: { start: characters, end: world.get_character_poses({}) },
    events,
    ...(fields.length > 0 && { data: { fields: Object.fromEntries(types), world: world.data } }),
  };
}

async function summarize(bytes: Uint8Array, admission: Admission): Promise<Summary> {
  const verdict = await verifyAdmitted(admission);
  const { file } = admission;
  const { tickRate, isYUp, snapshot } = file.start;
  return {
    bytes: bytes.length,
    rules: file.rules,
    tick_rate: tickRate,
    up: isYUp ? 'y' : 'z',
    start_tick: tickOf(snapshot),
    ticks: file.length,
    seconds: file.length / tickRate,
    keyframes: file.sections.filter(({ keyframe }) => keyframe).length,
    commands: countCommands(admission),
    ...(await play(file, verdict.ticks)),
    verdict,
  };
}

function describeData({ fields, world }: NonNullable<Play['data']>): string {
  const described = Object.entries(fields).map(([field, type]) => {
    const [owner, name] = field.split('.');
    const isShown = owner === 'world' && !Array.isArray(world[name]);
    return `${field}: ${type}${isShown ? ` (${JSON.stringify(world[name])} at the end)` : ''}`;
  });
  return described.join(', ');
}

function printSummary(summary: Summary, admission: Admission): void {
  const { bodies, characters, events } = summary;
  const row = (label: string, value: string): void => printRow(label, value, 'characters  '.length);
  row('replay', `${formatCount(summary.bytes)} bytes, rules version ${summary.rules}`);
  row('world', `tick_rate ${summary.tick_rate}, up '${summary.up}'`);
  row('length', `${formatTicks(summary.ticks)}, ${summary.seconds.toFixed(2)} s, from tick ${summary.start_tick}`);
  row('keyframes', formatCount(summary.keyframes));
  for (const [label, counts] of Object.entries({ bodies, characters })) {
    row(label, `${formatCount(counts.start)} at the start, ${formatCount(counts.end)} at the end`);
  }
  if (summary.data) row('data', describeData(summary.data));
  row('commands', formatTally(Object.entries(summary.commands)));
  row('events', formatTally(Object.entries(events)));
  row('verdict', describeVerdict(summary.verdict));
  row('judged', describeGrounds(groundsOf(admission, false)));
}

/** Prints a summary of a replay, or the table that is asked for, and returns the exit status. */
export function inspect(path: string, options: InspectOptions): Promise<number> {
  return usingFile('inspect', path, async () => {
    const bytes = readWholeFile(path, options.maxBytes);
    const isTable = options.trajectories || options.events;
    if (kindOf(bytes) === 'match' && !isTable) return inspectMatch(bytes, limitsOf(options), options.json ?? false);
    refuseMatchReplay(bytes);
    if (isTable) return exportRows(bytes, limitsOf(options), options);
    const admission = admitReplay(bytes, { ...limitsOf(options), load_core: readCore });
    const summary = await summarize(bytes, admission);
    if (options.json) printJson(summary);
    else printSummary(summary, admission);
    return summary.verdict.ok ? EXIT_OK : EXIT_MISMATCH;
  });
}
