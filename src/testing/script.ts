import * as fc from 'fast-check';
import { SurefootError } from '../error.js';
import { checkChoice, checkObject, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkInteger, checkList, checkNumber } from '../host/encoding/values.js';
import { checkMaxPlayers } from '../net/host.js';
import { InputFormat } from '../net/input.js';
import { MAX_COMMAND_BYTES, MAX_JOIN_BYTES } from '../net/protocol.js';
import type { GameEvent, InputOptions } from '../net/types.js';
import { checkTicks, commandsArbitrary, join_arbitrary, MAX_SCRIPT_TICKS } from './arbitraries.js';
import type { AnyGame } from './machine.js';
import type { CheckOptions, Script, ScriptInput, ScriptJoin } from './types.js';

const DEFAULT_SECONDS = 3;
const DEFAULT_PLAYERS = 4;
/** All scripts are drawn before the first is played. */
const MAX_DRAWN_TICKS = 2_000_000;
const MODES = { rollback: 0, lockstep: 0, local: 0, spectator: 0 };
/** Seconds. Any more, and a client would rightly give up. */
const MAX_LINK_SECONDS = 5;

export function toInput({ tick: _, data, ...rest }: ScriptInput): InputOptions {
  return { ...rest, data: data && Uint8Array.from(data) };
}

function formatOf(game: AnyGame): InputFormat {
  return new InputFormat(game.buttons ?? [], game.input_bytes ?? 0);
}

/** Calls `check` on each element of a list that may be left out. */
function checkEach(list: unknown, name: string, check: (item: unknown, name: string) => void): void {
  for (const [index, item] of Array.from(checkList(orDefault(list, []), name, 'an array')).entries())
    check(item, `${name}[${index}]`);
}

function checkTick(tick: unknown, name: string): void {
  checkInteger(tick, name, 0, MAX_SCRIPT_TICKS);
}

function checkData(data: unknown, name: string, most: number): void {
  checkEach(data, name, (byte, place) => checkInteger(byte, place, 0, 255));
  const length = (data as unknown[] | undefined)?.length ?? 0;
  if (length > most) throw new SurefootError('limit_exceeded', `${name} has ${length} bytes; the limit is ${most}.`);
}

function checkLink(value: unknown, name: string): void {
  const link = checkOptions(value, name, ['latency', 'jitter', 'loss', 'duplicates', 'outage']);
  for (const key of ['latency', 'jitter'])
    checkNumber(orDefault(link[key], 0), `${name}.${key}`, 0, MAX_LINK_SECONDS, 's');
  for (const key of ['loss', 'duplicates']) checkNumber(orDefault(link[key], 0), `${name}.${key}`, 0, 1);
  if (link.outage === undefined) return;
  const outage = checkOptions(link.outage, `${name}.outage`, ['tick', 'seconds']);
  checkTick(outage.tick, `${name}.outage.tick`);
  checkNumber(outage.seconds, `${name}.outage.seconds`, 0, MAX_LINK_SECONDS, 's');
}

/** Refuses a script that the match itself would refuse, which is no fault of the game's. */
export function checkScript(value: unknown, game: AnyGame): Script {
  const script = checkOptions(value, 'script', ['ticks', 'joins', 'commands'], ['ticks']);
  const format = formatOf(game);
  checkTicks(script.ticks, 'script.ticks');
  checkEach(script.joins, 'script.joins', (item, name) => {
    const join = checkOptions(item, name, ['mode', 'join', 'leave', 'data', 'link', 'inputs']);
    checkChoice(orDefault(join.mode, 'rollback'), `${name}.mode`, MODES);
    for (const key of ['join', 'leave']) checkTick(orDefault(join[key], 0), `${name}.${key}`);
    checkData(join.data, `${name}.data`, join.mode === 'spectator' ? 0 : MAX_JOIN_BYTES);
    checkLink(orDefault(join.link, {}), `${name}.link`);
    checkEach(join.inputs, `${name}.inputs`, (input, place) => {
      const { tick, data } = checkObject(input, place);
      checkTick(tick, `${place}.tick`);
      checkData(data, `${place}.data`, Infinity);
      format.encode(toInput(input as ScriptInput));
    });
  });
  checkEach(script.commands, 'script.commands', (item, name) => {
    const command = checkOptions(item, name, ['tick', 'data'], ['data']);
    if (!game.on_command)
      throw new SurefootError('missing_option', `game needs the hook 'on_command' to take a command.`);
    checkTick(command.tick, `${name}.tick`);
    checkData(command.data, `${name}.data`, MAX_COMMAND_BYTES);
  });
  return value as Script;
}

/** A player whose input `check_input` refuses is dropped from the match, and would test nothing more. */
function withAcceptedInputs(scripts: Script[], game: AnyGame, mayClearData: boolean): Script[] {
  const format = formatOf(game);
  const accepts = (input: ScriptInput): boolean => {
    const decoded = format.decode(format.encode(toInput(input)));
    try {
      return game.check_input?.(decoded) !== false;
    } catch {
      // The match will throw it again, and report it.
      return true;
    }
  };
  let [drawn, kept] = [0, 0];
  const sift = (join: ScriptJoin): ScriptJoin => {
    if (!join.inputs) return join;
    const inputs = join.inputs.flatMap((input) => {
      const { data: _, ...cleared } = input;
      return (mayClearData ? [input, cleared] : [input]).find(accepts) ?? [];
    });
    drawn += join.inputs.length;
    kept += inputs.length;
    return { ...join, inputs };
  };
  const sifted = scripts.map((script) => ({ ...script, joins: script.joins?.map(sift) }));
  if (kept > 0 || drawn === 0) return sifted;
  const cause = `The game's check_input refuses all ${drawn} inputs that were drawn`;
  throw new SurefootError('invalid_value', `${cause}; give check_game the option 'inputs'.`);
}

/** `game` is a copy that plays no match. */
export function drawScripts(game: AnyGame, options: CheckOptions<GameEvent>, runs: number, seed: number): Script[] {
  const { inputs, join_data, links, commands } = options;
  const ticks = checkTicks(orDefault(options.ticks, DEFAULT_SECONDS * game.world.tick_rate), 'ticks');
  if (runs * ticks > MAX_DRAWN_TICKS) {
    const found = `${runs} runs of ${ticks} ticks are over the limit of ${MAX_DRAWN_TICKS} ticks in all`;
    throw new SurefootError('limit_exceeded', `${found}; call check_game again with another seed.`);
  }
  const most = checkMaxPlayers(orDefault(options.max_players, DEFAULT_PLAYERS));
  const join = join_arbitrary(game, { ticks, inputs, join_data, links });
  // Most mistakes need a crowd, and shrinking takes the others away again.
  const players = fc.array(join, { minLength: Math.ceil(most / 2), maxLength: most, size: 'max' });
  const spectators = fc.array(
    join.map(({ join, link }): ScriptJoin => ({ mode: 'spectator', join, link })),
    { maxLength: 1 },
  );
  // A full match gets no spectator, since each needs a copy of the game.
  const script = fc
    .tuple(players, spectators, game.on_command || commands ? commandsArbitrary(ticks, commands) : fc.constant([]))
    .map(
      ([playing, watching, given]): Script => ({
        ticks,
        joins: playing.length < DEFAULT_PLAYERS ? [...playing, ...watching] : playing,
        commands: given,
      }),
    );
  const scripts = fc.sample(script, { seed, numRuns: runs, unbiased: true, examples: [] });
  for (const drawn of scripts) checkScript(drawn, game);
  return withAcceptedInputs(scripts, game, inputs === undefined);
}

const LINE_LETTERS = 100;

/** As JavaScript, on one line for each part that fits one. */
export function formatValue(value: unknown, indent = ''): string {
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value !== 'object' || value === null) return String(value);
  const isList = Array.isArray(value);
  const parts = Object.entries(value)
    .filter(([, part]) => part !== undefined)
    .map(
      ([key, part]) => (isList ? '' : `${/^\w+$/.test(key) ? key : `'${key}'`}: `) + formatValue(part, `${indent}  `),
    );
  const line = isList ? `[${parts.join(', ')}]` : `{ ${parts.join(', ')} }`;
  if (indent.length + line.length <= LINE_LETTERS || (typeof Object.values(value).at(-1) === 'number' && isList))
    return line;
  const [open, close] = isList ? '[]' : '{}';
  return `${open}\n${parts.map((part) => `${indent}  ${part},\n`).join('')}${indent}${close}`;
}
