import { SurefootError } from '../../error.js';
import {
  CharacterCommandLayout,
  CharacterSettingsLayout,
  CommandKind,
  LockAxis,
  METRE,
  RareSettingsLayout,
} from '../../generated/layout.js';
import { CHARACTER_OPTIONS, CONSTANTS, rangeOf } from '../character-table.js';
import { CommandWriter } from '../writer.js';
import { checkChoice, checkOptions, type Options, orDefault } from './options.js';
import { checkAngle, checkLayers, wordsBetween } from './settings.js';
import { checkBoolean, checkId, checkInteger, checkNumber } from './values.js';
import { COORDINATE_LIMIT, checkVector } from './vectors.js';

const SETTING_NAMES = Object.keys(CHARACTER_OPTIONS);
const OFFSETS: Readonly<Record<string, number>> = CharacterSettingsLayout;
const RARE_OFFSETS: Readonly<Record<string, number>> = RareSettingsLayout;

const SETTINGS = Object.entries(CHARACTER_OPTIONS).map(([name, option]) => {
  const offset = option.isRare ? OFFSETS.BYTES + RARE_OFFSETS[option.field] : OFFSETS[option.field];
  return { name, option, offset, range: rangeOf(option), bit: wordsBetween(offset, offset + 8) };
});

/** The axes that lie across up. With Y up, the core's Y is the world's Z, reversed. */
export function lockAxes(isYUp: boolean): Readonly<Record<string, number>> {
  return { x: LockAxis.X, [isYUp ? 'z' : 'y']: LockAxis.Y };
}

function checkAxis(value: unknown, name: string, isYUp: boolean): number {
  if (value === null) return LockAxis.None;
  const axes = lockAxes(isYUp);
  if (value !== (isYUp ? 'y' : 'z')) return checkChoice(value, name, axes);
  const choices = Object.keys(axes).join("' or '");
  throw new SurefootError(
    'conflicting_options',
    `${name} cannot be '${value}', which is up here. It takes '${choices}'.`,
  );
}

/** Checks a setting, and gives it in the core's unit. */
function toStored({ name, option, range }: (typeof SETTINGS)[number], value: unknown, isYUp: boolean): number {
  if (value === Infinity && option.infinity) return CONSTANTS[option.infinity];
  const [low, high] = range;
  switch (option.type) {
    case 'number':
      return checkNumber(value, name, low, high, option.unit) * (option.scale ? CONSTANTS[option.scale] : 1);
    case 'count':
      return checkInteger(value, name, low, high);
    case 'flag':
      return Number(checkBoolean(value, name));
    case 'bits':
      return checkLayers(value, name);
    case 'axis':
      return checkAxis(value, name, isYUp);
    case 'angle':
      return checkAngle(value, name, high);
  }
}

function writeSettings(options: Options, isYUp: boolean): CommandWriter {
  const hasRare = SETTINGS.some(({ name, option }) => option.isRare && options[name] !== undefined);
  const writer = new CommandWriter(CharacterCommandLayout.BYTES + OFFSETS.BYTES + (hasRare ? RARE_OFFSETS.BYTES : 0));
  let given = 0n;
  for (const setting of SETTINGS) {
    const value = options[setting.name];
    if (value === undefined) continue;
    writer.setLong(CharacterCommandLayout.BYTES + setting.offset, toStored(setting, value, isYUp));
    given |= setting.bit;
  }
  writer.setBits(CharacterCommandLayout.given, given);
  return writer;
}

/** The command, and the id that it asks for: zero for the next one. */
export function encodeAddCharacter(value: unknown, isYUp: boolean): [Uint8Array, number] {
  const options = checkOptions(value, 'add_character', ['id', 'position', 'data', ...SETTING_NAMES]);
  const id = options.id === undefined ? 0 : checkId(options.id);
  const writer = writeSettings(options, isYUp);
  const position = checkVector(orDefault(options.position, [0, 0, 0]), 'position', COORDINATE_LIMIT, isYUp);
  writer.setVector(CharacterCommandLayout.x, position, METRE);
  return [writer.finish(CommandKind.AddCharacter, id), id];
}

export function encodeConfigureCharacter(id: number, value: unknown, isYUp: boolean): Uint8Array {
  return writeSettings(checkOptions(value, 'configure', SETTING_NAMES), isYUp).finish(
    CommandKind.ConfigureCharacter,
    id,
  );
}
