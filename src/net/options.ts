import { World } from '../api/world.js';
import { SurefootError } from '../error.js';
import { checkCallbacks, checkOptions, orDefault } from '../host/encoding/options.js';
import { checkInteger, checkNumber, checkSeconds, describe, wrongType } from '../host/encoding/values.js';
import { MAX_BUTTON_NAME, MAX_BUTTONS, MAX_INPUT_BYTES, QUIET_INTERVAL_SECONDS } from './protocol.js';

const HOOKS = [
  'spawn',
  'despawn',
  'on_command',
  'steer',
  'before_step',
  'step',
  'after_step',
  'check_input',
  'save',
  'restore',
  'dispose',
];
export const GAME_MEMBERS: readonly string[] = ['world', 'version', 'buttons', 'input_bytes', ...HOOKS];
/** A name crosses the network and becomes a key, so it is plain, and never `__proto__`. */
const BUTTON_NAME = /^[A-Za-z][\w -]*$/;
/** Seconds. Long enough to change networks or reload a page. */
const DEFAULT_TIMEOUT = 30;
/** Seconds. A day; timers cannot wait much longer. */
const MAX_TIMEOUT = 86_400;

function checkButtons(value: unknown): void {
  if (!Array.isArray(value)) throw wrongType('game.buttons', 'an array of names', value);
  if (value.length > MAX_BUTTONS)
    throw new SurefootError('limit_exceeded', `game.buttons has ${value.length} names; the limit is ${MAX_BUTTONS}.`);
  for (const [index, name] of value.entries()) {
    if (typeof name !== 'string') throw wrongType(`game.buttons[${index}]`, 'a string', name);
    if (name.length > MAX_BUTTON_NAME || !BUTTON_NAME.test(name)) {
      const rule = `up to ${MAX_BUTTON_NAME} ASCII letters, digits, spaces, _ and -, and starts with a letter`;
      throw new SurefootError('invalid_value', `game.buttons has ${describe(name)}, but a name is ${rule}.`);
    }
    if (value.indexOf(name) < index) throw new SurefootError('invalid_value', `game.buttons has '${name}' twice.`);
  }
}

export function checkGame(value: unknown): void {
  // An instance of a class has fields of its own, which are no misspelt hooks.
  const isInstance = value instanceof Object && Object.getPrototypeOf(value) !== Object.prototype;
  const known = isInstance ? [...GAME_MEMBERS, ...Object.keys(value)] : GAME_MEMBERS;
  if (value instanceof World) throw wrongType('game', 'an object with a world and a spawn function', value);
  const game = checkOptions(value, 'game', known, ['world', 'spawn']);
  if (!(game.world instanceof World)) throw wrongType('game.world', 'a World', game.world);
  if (typeof orDefault(game.version, '') !== 'string') throw wrongType('game.version', 'a string', game.version);
  checkInteger(orDefault(game.input_bytes, 0), 'game.input_bytes', 0, MAX_INPUT_BYTES);
  checkButtons(orDefault(game.buttons, []));
  checkCallbacks(game, HOOKS);
  if ((game.save === undefined) !== (game.restore === undefined))
    throw new SurefootError('missing_option', `game needs both 'save' and 'restore', or neither.`);
}

export function checkTimeout(value: unknown): number {
  return checkNumber(orDefault(value, DEFAULT_TIMEOUT), 'timeout_seconds', 1, MAX_TIMEOUT, 's');
}

export function checkSendInterval(value: unknown, tickRate: number): number {
  return checkInteger(orDefault(value, 1), 'send_interval_ticks', 1, Math.floor(QUIET_INTERVAL_SECONDS * tickRate));
}

export function checkElapsed(seconds: number): number {
  // Any longer has timed everyone out just the same, and would not fit a packet.
  return Math.min(checkSeconds(seconds), 2 * MAX_TIMEOUT);
}

export function reentered(): SurefootError {
  return new SurefootError('invalid_value', 'advance cannot be called from a hook or callback that it runs.');
}
