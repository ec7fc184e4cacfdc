import type * as z from 'zod';
import { type ErrorCode, SurefootError } from '../error.js';
import { checkChoice, checkOptions } from '../host/encoding/options.js';
import { describe } from '../host/encoding/values.js';
import { AXIS_AND_ANGLE, findHome } from './advice.js';
import { fieldName, type JsonFile, type Path, valueAt } from './json.js';

// Words zod's findings as the rest of Surefoot words a bad argument.

type Issue = z.core.$ZodIssue;

/** Bytes. In a smaller file all faults are gathered, to report the most telling; in a larger there could be millions. */
const THOROUGH_BYTES = 30_000;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
  boolean: 'true or false',
  int: 'a whole number',
};

/** What a union's branch takes, if it refused the value for being something else altogether. */
function wantedInstead([first]: readonly Issue[]): string | undefined {
  if (first.path.length > 0) return undefined;
  if (first.code === 'invalid_value') return first.values.map(describe).join(', ');
  return first.code === 'invalid_type' ? (TYPE_NAMES[first.expected] ?? `a ${first.expected}`) : undefined;
}

/** A misspelt field is also a missing one, and the spelling is the cause. Of a union, the branch that was meant. */
function mostTelling(issues: readonly Issue[], prefix: Path = []): Issue {
  const holder = fieldName(issues[0].path.slice(0, -1));
  const issue =
    issues.find(({ code, path }) => code === 'unrecognized_keys' && fieldName(path) === holder) ?? issues[0];
  const path = [...prefix, ...issue.path];
  const branches = issue.code === 'invalid_union' ? issue.errors.filter((branch) => !wantedInstead(branch)) : [];
  return branches.length > 0 ? mostTelling(branches.sort((a, b) => a.length - b.length)[0], path) : { ...issue, path };
}

/** Borrows the main entry's wording, with its suggestion of the near name. */
function refusalOf(check: () => unknown): [ErrorCode, string] {
  try {
    check();
  } catch (error) {
    if (error instanceof SurefootError) return [error.code, error.message];
  }
  return ['invalid_value', 'A field is not valid.'];
}

function explainChoice(value: unknown, name: string, choices: readonly unknown[]): [ErrorCode, string] {
  if (choices.every((choice) => typeof choice === 'string'))
    return refusalOf(() => checkChoice(value, name, Object.fromEntries(choices.map((choice) => [choice, true]))));
  return ['invalid_value', `${name} must be ${choices.map(describe).join(' or ')}, not ${describe(value)}.`];
}

function explain(issue: Issue, value: unknown, name: string): [ErrorCode, string] {
  const not = `not ${describe(value)}.`;
  switch (issue.code) {
    case 'unrecognized_keys': {
      const field = fieldName([...issue.path, issue.keys[0]]);
      const home = findHome(field);
      if (home) return ['unknown_option', `${field} belongs ${home}.`];
      return refusalOf(() => checkOptions(value, name, issue.message.split(' ')));
    }
    case 'invalid_value':
      return explainChoice(value, name, issue.values);
    case 'invalid_union':
      if ('options' in issue && issue.options) return explainChoice(value, name, issue.options);
      return ['wrong_type', `${name} must be ${[...new Set(issue.errors.map(wantedInstead))].join(' or ')}, ${not}`];
    case 'too_small':
    case 'too_big': {
      const bound = issue.code === 'too_small' ? `at least ${issue.minimum}` : `at most ${issue.maximum}`;
      if (typeof value === 'number') return ['out_of_range', `${name} must be ${bound}, ${not}`];
      const [count, unit] = [(value as ArrayLike<unknown>).length, typeof value === 'string' ? 'letters' : 'items'];
      return ['invalid_value', `${name} has ${count} ${unit}, and needs ${issue.exact ? bound.split(' ')[2] : bound}.`];
    }
    case 'invalid_type':
      if (value === Infinity || value === -Infinity) return ['not_finite', `${name} is too large a number.`];
      return ['wrong_type', `${name} must be ${wantedInstead([{ ...issue, path: [] }])}, ${not}`];
    default:
      return ['invalid_value', `${name} is not valid: ${issue.message}.`];
  }
}

/** An issue does not hold the fields that its object takes, so they travel as its message. */
const listKnownFields: z.core.$ZodErrorMap = ({ code, inst }) =>
  code === 'unrecognized_keys' ? Object.keys((inst as z.ZodObject).shape).join(' ') : undefined;

/** The file's value as the schema gives it, or else an error at the first fault. */
export function validate<Schema extends z.ZodType>(file: JsonFile, schema: Schema): z.output<Schema> {
  // Without `jitless` zod compiles code at run time, which a page's security policy may report.
  const context = { error: listKnownFields, jitless: true, abortEarly: file.source.bytes.length > THOROUGH_BYTES };
  const result = schema.safeParse(file.value, context);
  if (result.success) return result.data;
  const issue = mostTelling(result.error.issues);
  const { path } = issue;
  const value = valueAt(file.value, path);
  if (value === undefined) {
    const reason = `${fieldName(path.slice(0, -1)) || 'The file'} needs the field ${describe(path.at(-1))}.`;
    throw file.error('missing_option', reason, path);
  }
  const [code, reason] = explain(issue, value, fieldName(path) || 'The file');
  if (issue.code === 'unrecognized_keys') throw file.error(code, reason, [...path, issue.keys[0]]);
  // Euler angles, most likely. A glTF's rotations are under `nodes`, and have only the one form.
  const isRotation = path[0] === 'bodies' && path.at(-1) === 'rotation';
  throw file.error(code, isRotation ? `${reason} Give a quaternion, or ${AXIS_AND_ANGLE}.` : reason, path);
}
