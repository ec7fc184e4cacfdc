import { createScanner, type JSONVisitor, printParseErrorCode, visit } from 'jsonc-parser';
import type { ErrorCode } from '../error.js';
import { describe } from '../host/encoding/values.js';
import type { Blame } from './blame.js';
import { LevelError, type Place } from './error.js';
import { MAX_JSON_DEPTH, MAX_JSON_VALUES } from './limits.js';
import type { Source } from './source.js';
import { decodeText, type Text } from './text.js';

export type Path = readonly PropertyKey[];
type Position = Pick<Place, 'line' | 'column'>;
type Container = unknown[] | Record<string, unknown>;

const SYNTAX = { allowTrailingComma: true, allowEmptyContent: false };

const SYNTAX_FAULTS: Readonly<Record<string, string>> = {
  InvalidNumberFormat: 'a number is malformed',
  PropertyNameExpected: 'a name in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma or a closing bracket is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more after the last closing bracket',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfString: 'a string is not closed',
  UnexpectedEndOfNumber: 'a number lacks digits after its point or exponent',
  InvalidUnicode: 'a string has a backslash that escapes nothing; write paths with /',
  InvalidEscapeCharacter: 'a string has a backslash that escapes nothing; write paths with /',
  InvalidCharacter: 'a string holds a control character',
};

/** Why a word is not JSON, by how it starts. */
const STRAY_WORDS: readonly [RegExp, string][] = [
  [/^['‘’“”„]/, 'needs straight double quotes'],
  [/^Infinity/, 'needs double quotes'],
  [/^[-+.\d−]/, 'is not a number as JSON writes them, such as -0.5'],
  [/^(?:NaN|undefined)/, 'is no value; the program that wrote the file may have gone wrong'],
  [/^```/, 'is a Markdown fence; delete it, and the one at the end'],
  [/^#/, 'starts no comment here; use //'],
  [/^[\s\p{Cf}]/u, 'starts with an invisible character that is not a plain space'],
];

function explainSyntax(fault: string, word: string): string {
  const stray =
    STRAY_WORDS.find(([start]) => start.test(word))?.[1] ?? 'needs double quotes, unless true, false or null';
  return `The JSON is broken: ${SYNTAX_FAULTS[fault] ?? `${describe(word)} ${stray}`}.`;
}

/** Text pasted from a page is indented with no-break spaces. Those in strings are kept, and so is every column. */
function withPlainSpaces(text: string): string {
  if (!text.includes('\u00a0')) return text;
  const scanner = createScanner(text, true);
  const pieces: string[] = [];
  for (let from = 0; from < text.length; from = scanner.getPosition()) {
    scanner.scan();
    const piece = text.slice(from, scanner.getPosition());
    pieces.push(text[scanner.getTokenOffset()] === '"' ? piece : piece.replaceAll('\u00a0', ' '));
    if (pieces.length > 4 * MAX_JSON_VALUES) return text;
  }
  return pieces.join('');
}

/** As in `bodies[2].shape.radius`. */
export function fieldName(path: Path): string {
  return path.map((key, at) => (typeof key === 'number' ? `[${key}]` : `${at ? '.' : ''}${String(key)}`)).join('');
}

export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Record<PropertyKey, unknown>)[key];
  }
  return value;
}

/** The parser's own `parse` goes on after a fault, lets the last of two equal keys win, and has no limits. */
function parse({ text, isLossy }: Text, refuse: (code: ErrorCode, reason: string, at: Position) => Error): unknown {
  const top: unknown[] = [];
  const open: Container[] = [top];
  let key = '';
  let count = 0;
  const fail = (code: ErrorCode, reason: string, line: number, column: number): never => {
    throw refuse(code, reason, { line: line + 1, column: column + 1 });
  };
  const add = (value: unknown, line: number, column: number): void => {
    if (++count > MAX_JSON_VALUES)
      fail('limit_exceeded', `The JSON has more than ${MAX_JSON_VALUES} values.`, line, column);
    if (isLossy && typeof value === 'string' && value.includes('\ufffd'))
      fail('wrong_format', `${describe(value)} is in an unknown encoding; save the file as UTF-8.`, line, column);
    const parent = open[open.length - 1];
    if (Array.isArray(parent)) parent.push(value);
    // Defined, since assigning to `__proto__` would not make a field.
    else Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const enter = (container: Container, line: number, column: number): void => {
    add(container, line, column);
    if (open.push(container) > MAX_JSON_DEPTH + 1)
      fail('limit_exceeded', `The JSON nests more than ${MAX_JSON_DEPTH} deep.`, line, column);
  };
  const visitor: JSONVisitor = {
    onObjectBegin: (_offset, _length, line, column) => enter({}, line, column),
    onArrayBegin: (_offset, _length, line, column) => enter([], line, column),
    onObjectEnd: () => open.pop(),
    onArrayEnd: () => open.pop(),
    onLiteralValue: (value, _offset, _length, line, column) => add(value, line, column),
    onObjectProperty(name, _offset, _length, line, column) {
      if (Object.hasOwn(open[open.length - 1], name))
        fail('conflicting_options', `The field ${describe(name)} is given twice; keep one.`, line, column);
      key = name;
    },
    onError(fault, offset, length, line, column) {
      const reason = explainSyntax(printParseErrorCode(fault), text.slice(offset, offset + length));
      fail('wrong_format', offset < text.length ? reason : `${reason} Is the file cut short?`, line, column);
    },
  };
  visit(text, visitor, SYNTAX);
  return top[0];
}

/** Where a field's name or a list's item starts, or else the nearest that would hold it. Only faults pay for this. */
function locate(text: string, path: Path): Position {
  let position: Position = {};
  let deepest = -1;
  const consider = (here: Path, line: number, column: number): void => {
    if (here.length <= deepest || here.some((key, at) => key !== path[at])) return;
    deepest = here.length;
    position = { line: line + 1, column: column + 1 };
  };
  const onValue: JSONVisitor['onObjectBegin'] = (_offset, _length, line, column, here) =>
    consider(here(), line, column);
  const visitor: JSONVisitor = {
    onObjectBegin: onValue,
    onArrayBegin: onValue,
    onLiteralValue: (_value, ...rest) => onValue(...rest),
    onObjectProperty: (name, _offset, _length, line, column, here) => consider([...here(), name], line, column),
  };
  visit(text, visitor, SYNTAX);
  return position;
}

/** A JSON value that can say where each of its fields is. */
export interface JsonFile {
  readonly source: Source;
  readonly value: unknown;
  /** For a reason that names the field itself. */
  error(code: ErrorCode, reason: string, path: Path): LevelError;
  /** Puts the field's name ahead of each reason. */
  blame(...path: Path): Blame;
}

export function toJsonFile(source: Source, value: unknown, error: JsonFile['error']): JsonFile {
  const blame =
    (...path: Path): Blame =>
    (code, reason) =>
      error(code, `${fieldName(path)}: ${reason}`, path);
  return { source, value, error, blame };
}

/** JSON as people write it, with comments and trailing commas. */
export function parseJson(text: string, blame: Blame): unknown {
  return parse({ text: withPlainSpaces(text), isLossy: false }, blame);
}

/** As `parseJson`, for a whole file. The JSON inside a GLB has no lines that an editor could show. */
export function readJson(source: Source, hasLines = true): JsonFile {
  const { text, isLossy } = decodeText(source.bytes);
  const decoded = { text: withPlainSpaces(text), isLossy };
  const file = source.name;
  const value = parse(decoded, (code, reason, at) => new LevelError(code, reason, { file, ...(hasLines && at) }));
  return toJsonFile(source, value, (code, reason, path) => {
    const at = hasLines && locate(decoded.text, path);
    return new LevelError(code, reason, { file, field: fieldName(path) || undefined, ...at });
  });
}
