import { SurefootError } from '../../error.js';
import {
  CharacterCommandLayout,
  CommandKind,
  MAX_ACCELERATION,
  MAX_CHARACTER_SIZE,
  MAX_COUNTDOWN,
  MAX_HEALTH,
  MAX_SLOPE,
  METRE,
  ONE,
  CharacterSettingsLayout as Settings,
} from '../../generated/layout.js';
import type { CharacterSettings } from '../../types.js';
import { toRadians, toTurns } from '../fixed.js';
import { CommandWriter } from '../writer.js';
import { checkOptions, type Options, orDefault } from './options.js';
import { checkLayers, toRate } from './settings.js';
import { checkBoolean, checkId, checkInteger, checkNumber } from './values.js';
import { COORDINATE_LIMIT, checkVector, SPEED_LIMIT } from './vectors.js';

/** Checks a setting, and gives it in the core's unit. */
type Converter = (value: unknown, name: string) => number;

const SIZE_LIMIT = MAX_CHARACTER_SIZE / METRE;
/** Anything less could round to dead. */
const LEAST_HEALTH = 1e-6;

const between =
  (low: number, high: number, unit: string): Converter =>
  (value, name) =>
    checkNumber(value, name, low, high, unit) * METRE;
const size = between(0, SIZE_LIMIT, 'm');
const speed = between(0, SPEED_LIMIT, 'm/s');
const acceleration = between(0, MAX_ACCELERATION / METRE, 'm/s²');
const share: Converter = (value, name) => checkNumber(value, name, 0, 1) * ONE;
const fallSpeed: Converter = (value, name) => speed(value === Infinity ? SPEED_LIMIT : value, name);
const ticks: Converter = (value, name) => checkInteger(value, name, 0, MAX_COUNTDOWN);
const flag: Converter = (value, name) => Number(checkBoolean(value, name));

const slope: Converter = (value, name) => {
  const turns = toTurns(checkNumber(value, name));
  if (turns >= 0 && turns <= MAX_SLOPE) return turns;
  throw new SurefootError(
    'out_of_range',
    `${name} is in radians, and must be from 0 to ${toRadians(MAX_SLOPE).toFixed(3)} (89°), not ${value}.`,
  );
};

/** Each setting's place, unit and default. */
const SETTINGS: Readonly<Record<keyof CharacterSettings, [number, Converter, number | boolean]>> = {
  radius: [Settings.radius, between(0.01, SIZE_LIMIT, 'm'), 0.4],
  half_height: [Settings.standingHalfHeight, size, 0.8],
  walk_speed: [Settings.walkSpeed, speed, 4],
  jump_speed: [Settings.jumpSpeed, speed, 5.5],
  gravity: [Settings.gravity, acceleration, 18],
  air_control: [Settings.airControl, toRate, 20],
  max_fall_speed: [Settings.maxFallSpeed, fallSpeed, 100],
  max_slope: [Settings.maxSlope, slope, (50 * Math.PI) / 180],
  step_height: [Settings.stepHeight, size, 0.4],
  snap_distance: [Settings.snapDistance, size, 0.5],
  coyote_ticks: [Settings.coyoteTicks, ticks, 6],
  jump_buffer_ticks: [Settings.jumpBufferTicks, ticks, 6],
  turn_with_ground: [Settings.turnWithGround, flag, true],
  collide_with_characters: [Settings.collideWithCharacters, flag, true],
  knockback_friction: [Settings.knockbackFriction, toRate, 20],
  acceleration: [Settings.acceleration, toRate, Infinity],
  jump_cut: [Settings.jumpCut, share, 0.5],
  health: [Settings.fullHealth, between(LEAST_HEALTH, MAX_HEALTH / METRE, ''), 100],
  crouch_half_height: [Settings.crouchHalfHeight, size, 0.3],
  crouch_speed: [Settings.crouchSpeed, speed, 2],
  layers: [Settings.layers, checkLayers, 1],
  mask: [Settings.mask, checkLayers, 0xffff_ffff],
};
const SETTING_NAMES = Object.keys(SETTINGS);

function writeSettings(options: Options, withDefaults: boolean): CommandWriter {
  const writer = new CommandWriter(CharacterCommandLayout.BYTES + Settings.BYTES);
  let given = 0;
  for (const [name, [offset, convert, fallback]] of Object.entries(SETTINGS)) {
    if (options[name] === undefined && !withDefaults) continue;
    writer.setLong(CharacterCommandLayout.BYTES + offset, convert(orDefault(options[name], fallback), name));
    given |= 1 << (offset / 8);
  }
  writer.setLong(CharacterCommandLayout.given, given);
  return writer;
}

/** A `CharacterSettings` record as `add_character` gives it with no options. */
export function defaultCharacterSettings(): Uint8Array {
  return writeSettings({}, true).bytes.subarray(CharacterCommandLayout.BYTES);
}

/** The command, and the id that it asks for: zero for the next one. */
export function encodeAddCharacter(value: unknown, isYUp: boolean): [Uint8Array, number] {
  const options = checkOptions(value, 'add_character', ['id', 'position', ...SETTING_NAMES]);
  const id = options.id === undefined ? 0 : checkId(options.id);
  const writer = writeSettings(options, true);
  const position = checkVector(orDefault(options.position, [0, 0, 0]), 'position', COORDINATE_LIMIT, isYUp);
  writer.setVector(CharacterCommandLayout.x, position, METRE);
  return [writer.finish(CommandKind.AddCharacter, id), id];
}

export function encodeConfigureCharacter(id: number, value: unknown): Uint8Array {
  return writeSettings(checkOptions(value, 'configure', SETTING_NAMES), false).finish(
    CommandKind.ConfigureCharacter,
    id,
  );
}
