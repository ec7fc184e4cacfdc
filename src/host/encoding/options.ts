import { SurefootError } from '../../error.js';
import { checkCallback, describe, isBuiltIn, wrongType } from './values.js';

export type Options = Readonly<Record<string, unknown>>;

/** No name is longer, and the distance between two words costs the product of their lengths. */
const LONGEST_NAME = 40;
/** A message that lists more names than this is no longer read. */
const MOST_LISTED = 20;

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let at = 0; at < from.length; at++) {
    const next = [at + 1];
    for (let index = 0; index < to.length; index++) {
      next.push(Math.min(next[index] + 1, row[index + 1] + 1, row[index] + (from[at] === to[index] ? 0 : 1)));
    }
    row = next;
  }
  return row[to.length];
}

/** A sentence that offers the known name nearest to a wrong one, or else a list. */
export function suggest(wrong: string, known: readonly string[]): string {
  const word = wrong
    .slice(0, LONGEST_NAME)
    .replace(/(?<=[a-z])[A-Z]/g, '_$&')
    .toLowerCase();
  const distance = (name: string): number => (word.length > 3 && name.includes(word) ? 1 : editDistance(word, name));
  const [nearest] = [...known].sort((a, b) => distance(a) - distance(b));
  const isNear = distance(nearest) <= Math.max(1, Math.ceil(word.length / 3)) && distance(nearest) < nearest.length;
  if (isNear) return `Did you mean '${nearest}'?`;
  const more = known.length > MOST_LISTED ? `, and ${known.length - MOST_LISTED} more` : '';
  return `It takes: ${known.slice(0, MOST_LISTED).join(', ')}${more}.`;
}

/** A `Map` or a promise has no keys, so it would pass for an object with every option left out. */
export function checkObject(value: unknown, name: string): Options {
  if (!isBuiltIn(value, 'Object') && !isBuiltIn(value, 'Module')) throw wrongType(name, 'an object', value);
  return value as Options;
}

/** An option set to `undefined` counts as left out. */
export function checkOptions(
  value: unknown,
  name: string,
  known: readonly string[],
  required: readonly string[] = [],
): Options {
  const options = checkObject(value, name);
  for (const key of Object.keys(options)) {
    if (!known.includes(key)) {
      throw new SurefootError('unknown_option', `${name} has no option ${describe(key)}. ${suggest(key, known)}`);
    }
  }
  for (const key of required) {
    if (options[key] === undefined) throw new SurefootError('missing_option', `${name} needs the option '${key}'.`);
  }
  return options;
}

export function checkCallbacks(options: Options, names: readonly string[]): void {
  for (const name of names) checkCallback(options[name], name);
}

/** Looks a word up among the keys of `choices`. */
export function checkChoice<Choice>(value: unknown, name: string, choices: Readonly<Record<string, Choice>>): Choice {
  if (typeof value === 'string' && Object.hasOwn(choices, value)) return choices[value];
  const known = Object.keys(choices);
  if (typeof value !== 'string') throw wrongType(name, `one of ${known.map(describe).join(', ')}`, value);
  throw new SurefootError('invalid_value', `${name} cannot be ${describe(value)}. ${suggest(value, known)}`);
}

/** Unlike `??`, this lets a `null` through, to be refused. */
export function orDefault(value: unknown, fallback: unknown): unknown {
  return value === undefined ? fallback : value;
}
