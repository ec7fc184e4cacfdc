// What cannot read the table of character options as it runs: the core, the public type and the manual.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHARACTER_MEANINGS, explain } from '../src/host/character-meanings.js';
import {
  type Bound,
  CHARACTER_OPTIONS,
  type CharacterOption,
  CONSTANTS,
  rangeOf,
  showValue,
  storedValue,
} from '../src/host/character-table.js';
import { round, toTurns } from '../src/host/fixed.js';
import { markdownTable, replaceBetween } from './markdown.js';
import { ROOT } from './root.js';

type Table = typeof CHARACTER_OPTIONS;
type Meanings = typeof CHARACTER_MEANINGS;

const CORE = 'assembly/character/state/settings.ts';
const TYPES = 'src/character-types.ts';
const MANUAL = 'docs/reference.md';
const HEADER = '// Generated from src/host/character-table.ts by `npm run options`.';

/** A bound as the core stores it, in AssemblyScript. */
function coreBound({ type, scale }: CharacterOption, bound: Bound): string {
  if (typeof bound === 'string' || bound === 0) return String(bound);
  if (type === 'angle') return String(toTurns(bound));
  if (!scale) return String(bound);
  if (!Number.isInteger(bound)) return String(round(bound * CONSTANTS[scale]));
  return bound === 1 ? scale : `${bound} * ${scale}`;
}

function coreCheck(option: CharacterOption): string {
  const value = `settings.${option.field}`;
  if (option.type === 'bits') return `${value} <= 0xffff_ffff`;
  const [low, high] = option.range.map((bound) => coreBound(option, bound));
  const within = `isWithin(${value}, ${low}, ${high})`;
  return option.infinity && option.infinity !== high ? `(${within} || ${value} === ${option.infinity})` : within;
}

function coreField({ field, type }: CharacterOption): string {
  const note = type === 'angle' ? '/** In turns with 32 fraction bits. */\n' : '';
  return `${note}${field}: ${type === 'bits' ? 'u64' : 'i64'};`;
}

function coreDefault(option: CharacterOption): string {
  return `settings.${option.field} = ${storedValue(option, option.default)};`;
}

function coreModule(table: Table): string {
  const common = Object.values(table).filter(({ isRare }) => !isRare);
  const rare = Object.values(table).filter(({ isRare }) => isRare);
  const [checks, rareChecks] = [common, rare].map((options) => options.map(coreCheck).join(' && '));
  const constants = [...new Set(`${checks} ${rareChecks}`.match(/\b[A-Z][A-Z_\d]+\b/g))].sort();
  const units = constants.filter((name) => name === 'METRE' || name === 'ONE');
  const limits = constants.filter((name) => name !== 'METRE' && name !== 'ONE');
  return `${HEADER}

import { Identified } from '../../base/table';
import { ${['isWithin', ...units].join(', ')} } from '../../math/fixed';
import { ${limits.join(', ')} } from '../../math/limits';

/** What \`configure\` sets. After the first, every 8-byte word is one setting. */
@unmanaged
export class CharacterSettings extends Identified {
  /** State, not a setting. */
  flags: u32;
  ${common.map(coreField).join('\n')}
}

/** The settings that most characters leave alone. Every 8-byte word is one. */
@unmanaged
export class RareSettings {
  ${rare.map(coreField).join('\n')}
}

export function isValidCharacterSettings(settings: CharacterSettings): bool {
  if (offsetof<CharacterSettings>() + offsetof<RareSettings>() > 64 * 8) ERROR('The \`given\` mask of a command has bits for only 64 words.');
  return ${checks};
}

export function isValidRareSettings(settings: RareSettings): bool {
  return ${rareChecks};
}

export function setCharacterDefaults(settings: CharacterSettings): void {
  ${common.map(coreDefault).join('\n')}
}

export function setRareDefaults(settings: RareSettings): void {
  ${rare.map(coreDefault).join('\n')}
}
`;
}

const PUBLIC_TYPES: Readonly<Record<string, string>> = { flag: 'boolean', axis: "'x' | 'y' | 'z' | null" };

function typesModule(table: Table, meanings: Meanings): string {
  const members = Object.entries(table).map(
    ([name, option]) =>
      `/** ${explain(option, meanings[name])} Default ${showValue(option, option.default)}. */
      ${name}?: ${PUBLIC_TYPES[option.type] ?? 'number'};`,
  );
  return `${HEADER}

/** What \`Character.configure\` can change. */
export interface CharacterSettings {
  ${members.join('\n')}
}
`;
}

function manualRange(option: CharacterOption): string {
  if (option.type === 'flag' || option.type === 'bits' || option.type === 'axis') return '';
  const range = rangeOf(option).map((bound) => showValue(option, bound));
  return `${range.join(' to ')}${option.infinity ? ', Infinity' : ''}`;
}

function manualPage(table: Table, meanings: Meanings): string {
  const head = ['Option', 'Default', 'Unit', 'Range', 'Meaning'];
  const rows = Object.entries(table).map(([name, option]) => [
    `\`${name}\``,
    showValue(option, option.default),
    option.unit ?? '',
    manualRange(option),
    meanings[name].replaceAll('|', '\\|'),
  ]);
  const page = readFileSync(join(ROOT, MANUAL), 'utf8');
  return replaceBetween(page, MANUAL, 'Character options', markdownTable([head, ...rows]));
}

function format(path: string, source: string): string {
  const words = ['node_modules/@biomejs/biome/bin/biome', 'check', '--write', `--stdin-file-path=${path}`];
  return execFileSync(process.execPath, words, { cwd: ROOT, input: source, encoding: 'utf8' });
}

function checkRow(name: string, option: CharacterOption, meanings: Meanings): void {
  if (!meanings[name]) throw new Error(`${name} needs a sentence in src/host/character-meanings.ts.`);
  for (const limit of [...option.range, option.infinity]) {
    if (typeof limit === 'string' && !(limit in CONSTANTS))
      throw new Error(`${name} names ${limit}, which is not among the table's CONSTANTS.`);
  }
  const [low, high] = rangeOf(option);
  const value = Number(option.default);
  if (!(value >= low && value <= high) && !(value === Infinity && option.infinity))
    throw new Error(`The default of ${name} is ${value}, outside its range of ${low} to ${high}.`);
}

/** The text of each file, by its path from the root. */
export function optionFiles(
  table: Table = CHARACTER_OPTIONS,
  meanings: Meanings = CHARACTER_MEANINGS,
): Record<string, string> {
  for (const [name, option] of Object.entries(table)) checkRow(name, option, meanings);
  return {
    [CORE]: format(CORE, coreModule(table)),
    [TYPES]: format(TYPES, typesModule(table, meanings)),
    [MANUAL]: manualPage(table, meanings),
  };
}
