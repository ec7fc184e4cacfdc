import * as fc from 'fast-check';
import { SurefootError } from '../error.js';
import { checkObject, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkBytes, checkInteger, wrongType } from '../host/encoding/values.js';
import { MAX_INPUT_BYTES } from '../net/protocol.js';
import type { Game, InputOptions } from '../net/types.js';
import type { Choices, JoinChoices, LinkFaults, ScriptCommand, ScriptInput, ScriptJoin } from './types.js';

/** What of a game decides the form of its input. */
export type InputForm<Button extends string = string> = Pick<Game<never, Button>, 'buttons' | 'input_bytes'>;

/** @internal */
export const JOIN_CHOICES: readonly string[] = ['ticks', 'inputs', 'join_data', 'links'];
/** @internal Ten minutes at the default rate. A state is kept for each. */
export const MAX_SCRIPT_TICKS = 36_000;
const DEFAULT_TICKS = 180;
/** Most things happen on a multiple of this, so that players often act in the very same tick. */
const BEAT_TICKS = 6;
const MOST_BYTES = 4;

const hundredths = (low: number, high: number): fc.Arbitrary<number> =>
  fc.integer({ min: 100 * low, max: 100 * high }).map((count) => count / 100);

/** `usual` has `weight` times the chance of `rare`. */
const mostly = <Value>(usual: fc.Arbitrary<Value>, rare: fc.Arbitrary<Value>, weight: number): fc.Arbitrary<Value> =>
  fc.oneof({ arbitrary: usual, weight }, { arbitrary: rare, weight: 1 });

const sometimes = <Value>(value: fc.Arbitrary<Value>, weight: number): fc.Arbitrary<Value | undefined> =>
  mostly<Value | undefined>(fc.constant(undefined), value, weight);

/** Without the members that say nothing, so that a script stays short. */
function sparse<Fields extends object>(fields: Fields): Fields {
  const isSaid = (value: unknown): unknown => value && (typeof value !== 'object' || Object.keys(value).length > 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => isSaid(value))) as Fields;
}

function ticksBelow(end: number): fc.Arbitrary<number> {
  const beats = fc.nat(Math.floor((end - 1) / BEAT_TICKS)).map((beat) => beat * BEAT_TICKS);
  return mostly(beats, fc.nat(end - 1), 3);
}

function inOrder<Timed extends { tick: number }>(list: Timed[]): Timed[] {
  return list.toSorted((a, b) => a.tick - b.tick);
}

/** Games mostly give meanings to the lowest values. */
function bytesBetween(minLength: number, maxLength: number): fc.Arbitrary<Uint8Array> {
  const bytes = (max: number): fc.Arbitrary<Uint8Array> => fc.uint8Array({ minLength, maxLength, max });
  return mostly(bytes(3), bytes(255), 2);
}

function choose<Value>(choices: Choices<Value>, name: string): fc.Arbitrary<Value> {
  if (Array.isArray(choices)) {
    if (choices.length === 0) throw new SurefootError('invalid_value', `${name} needs at least one choice.`);
    return fc.constantFrom(...choices);
  }
  if (typeof (choices as Partial<fc.Arbitrary<Value>> | null)?.generate !== 'function')
    throw wrongType(name, 'a fast-check arbitrary or an array of choices', choices);
  return choices as fc.Arbitrary<Value>;
}

/** @internal */
export function checkTicks(value: unknown, name: string): number {
  return checkInteger(value, name, 1, MAX_SCRIPT_TICKS);
}

/** What `set_input` takes, with the game's own buttons and `data`. */
export function input_arbitrary<Button extends string = string>(
  game: InputForm<Button> = {},
): fc.Arbitrary<InputOptions<Button>> {
  const count = checkInteger(orDefault(checkObject(game, 'game').input_bytes, 0), 'input_bytes', 0, MAX_INPUT_BYTES);
  const axis = mostly(fc.constantFrom(0, 1, -1), hundredths(-1, 1), 3);
  const press = (weight: number): fc.Arbitrary<boolean | undefined> => sometimes(fc.constant(true), weight);
  const buttons = Object.fromEntries((game.buttons ?? []).map((name) => [name, press(1)]));
  return fc
    .record({
      x: axis,
      y: axis,
      yaw: sometimes(hundredths(-3, 3), 2),
      jump: press(2),
      crouch: press(7),
      drop: press(7),
      buttons: fc.record(buttons).map(sparse),
      data: sometimes(bytesBetween(count, count), 1),
    })
    .map(sparse) as fc.Arbitrary<InputOptions<Button>>;
}

/** What a link may do to packets in a match of this many ticks. */
export function link_arbitrary(ticks = DEFAULT_TICKS): fc.Arbitrary<LinkFaults> {
  return fc
    .record({
      latency: fc.constantFrom(0, 0.02, 0.05, 0.1, 0.2),
      jitter: fc.constantFrom(0, 0.02, 0.05),
      loss: fc.constantFrom(0, 0.05, 0.2),
      duplicates: fc.constantFrom(0, 0.1),
      outage: sometimes(
        fc.record({ tick: ticksBelow(checkTicks(ticks, 'ticks')), seconds: fc.constantFrom(0.3, 1) }),
        4,
      ),
    })
    .map(sparse);
}

/** One player of a script: when and how it joins, its link, and its inputs. */
export function join_arbitrary<Button extends string = string>(
  game: InputForm<Button> = {},
  options: JoinChoices<Button> = {},
): fc.Arbitrary<ScriptJoin> {
  checkOptions(options, 'join_arbitrary', JOIN_CHOICES);
  const ticks = checkTicks(orDefault(options.ticks, DEFAULT_TICKS), 'ticks');
  const {
    inputs = input_arbitrary(game),
    join_data = bytesBetween(0, MOST_BYTES),
    links = link_arbitrary(ticks),
  } = options;
  const timed = fc.tuple(ticksBelow(ticks), choose(inputs, 'inputs')).map(([tick, input]): ScriptInput => {
    const { data, ...rest } = checkObject(input, 'An element of inputs');
    return { tick, ...rest, ...(data !== undefined && { data: [...checkBytes(data, 'data')] }) };
  });
  const half = Math.ceil(ticks / 2);
  return fc
    .record({
      mode: fc.constantFrom(undefined, undefined, undefined, 'lockstep', 'local'),
      join: sometimes(ticksBelow(half), 1),
      leave: sometimes(
        ticksBelow(half).map((tick) => half + tick),
        3,
      ),
      data: choose(join_data, 'join_data').map((bytes) => [...checkBytes(bytes, 'An element of join_data')]),
      link: choose(links, 'links'),
      inputs: fc.array(timed, { maxLength: Math.ceil((2 * ticks) / BEAT_TICKS), size: 'max' }).map(inOrder),
    })
    .map((join) => sparse(join.mode === 'local' ? { ...join, link: undefined } : join));
}

/** @internal */
export function commandsArbitrary(
  ticks: number,
  choices: Choices<Uint8Array> = bytesBetween(1, MOST_BYTES),
): fc.Arbitrary<ScriptCommand[]> {
  if (Array.isArray(choices) && choices.length === 0) return fc.constant([]);
  const data = choose(choices, 'commands').map((bytes) => [...checkBytes(bytes, 'An element of commands')]);
  // A command often starts the round, which must then have time to be played.
  const tick = fc.oneof(ticksBelow(Math.ceil(ticks / 4)), ticksBelow(ticks));
  const most = Math.ceil(ticks / (5 * BEAT_TICKS));
  return fc.array(fc.record({ tick, data }, { noNullPrototype: true }), { maxLength: most, size: 'max' }).map(inOrder);
}
