import { toUnit } from '../core/fixed.js';
import type { Link } from '../core/link.js';
import { CommandWriter } from '../core/writer.js';
import {
  BodyCommandLayout,
  CommandKind,
  METRE,
  ONE,
  BodySettingsLayout as Settings,
  UNLIMITED,
} from '../generated/layout.js';
import { type Pose, writeMotion } from './motion.js';
import { checkChoice, checkOptions, type Options, orDefault } from './options.js';
import { writeShape } from './shape.js';
import { checkId, checkNumber, wrongType } from './values.js';
import { COORDINATE_LIMIT, checkRotation, checkVector, EXTENT_LIMIT, SPEED_LIMIT } from './vectors.js';

const SETTINGS = BodyCommandLayout.BYTES;
const SETTING_NAMES = ['shape', 'center_of_mass', 'motion', 'carry', 'transfer', 'crush'];
const DEFAULTS: Options = { center_of_mass: [0, 0, 0], motion: { type: 'static' }, transfer: 1 };

/** The bits of a command's `given` for the words from one offset up to another. */
function wordsBetween(start: number, end: number): number {
  return (1 << (end / 8)) - (1 << (start / 8));
}

function writeTransfer(writer: CommandWriter, value: unknown): void {
  if (typeof value !== 'number' && (typeof value !== 'object' || value === null))
    throw wrongType('transfer', 'a number or an object', value);
  const share = typeof value === 'number' ? checkNumber(value, 'transfer', 0, 1) : 1;
  const rule =
    typeof value === 'number' ? {} : checkOptions(value, 'transfer', ['horizontal', 'upward', 'downward', 'max_speed']);
  const places = {
    horizontal: Settings.transferHorizontal,
    upward: Settings.transferUpward,
    downward: Settings.transferDownward,
  };
  for (const [key, offset] of Object.entries(places)) {
    writer.setLong(SETTINGS + offset, checkNumber(orDefault(rule[key], share), `transfer.${key}`, 0, 1) * ONE);
  }
  const most = orDefault(rule.max_speed, Infinity);
  const cap = most === Infinity ? UNLIMITED : checkNumber(most, 'transfer.max_speed', 0, SPEED_LIMIT, 'm/s') * METRE;
  writer.setLong(SETTINGS + Settings.transferMaxSpeed, cap);
}

function writeSettings(link: Link, options: Options, defaults: Options, start: Pose): CommandWriter {
  const { tickRate, isYUp } = link;
  const writer = new CommandWriter(SETTINGS + Settings.BYTES);
  const [center, transfer, motion] = ['center_of_mass', 'transfer', 'motion'].map((key) =>
    orDefault(options[key], defaults[key]),
  );
  let given = 0;
  checkChoice(orDefault(options.carry, 'stick'), 'carry', { stick: true });
  const crush = checkOptions(orDefault(options.crush, {}), 'crush', ['response']);
  checkChoice(orDefault(crush.response, 'stop'), 'crush.response', { stop: true });
  if (center !== undefined) {
    writer.setVector(
      SETTINGS + Settings.centerOfMassX,
      checkVector(center, 'center_of_mass', EXTENT_LIMIT, isYUp),
      METRE,
    );
    given |= wordsBetween(Settings.centerOfMassX, Settings.transferHorizontal);
  }
  if (transfer !== undefined) {
    writeTransfer(writer, transfer);
    given |= wordsBetween(Settings.transferHorizontal, Settings.motion);
  }
  if (motion !== undefined) {
    writeMotion(motion, { writer, settings: SETTINGS, start, tickRate, isYUp });
    given |= wordsBetween(Settings.motion, Settings.BYTES);
  }
  if (options.shape !== undefined) writeShape(writer, options.shape, isYUp);
  writer.setLong(BodyCommandLayout.given, given);
  return writer;
}

/** The command, and the id that it asks for: zero for the next one. */
export function encodeAddBody(link: Link, value: unknown): [Uint8Array, number] {
  const options = checkOptions(value, 'add_body', ['id', 'position', 'rotation', ...SETTING_NAMES], ['shape']);
  const id = options.id === undefined ? 0 : checkId(options.id);
  const position = checkVector(orDefault(options.position, [0, 0, 0]), 'position', COORDINATE_LIMIT, link.isYUp);
  const rotation = checkRotation(orDefault(options.rotation, [0, 0, 0, 1]), 'rotation', link.isYUp);
  const writer = writeSettings(link, options, DEFAULTS, { position, rotation });
  writer.setVector(BodyCommandLayout.x, position, METRE);
  for (const [index, part] of [rotation.x, rotation.y, rotation.z, rotation.w].entries()) {
    writer.setWord(BodyCommandLayout.rotationX + 4 * index, toUnit(part));
  }
  return [writer.finish(CommandKind.AddBody, id), id];
}

export function encodeConfigureBody(link: Link, id: number, value: unknown, pose: Pose): Uint8Array {
  return writeSettings(link, checkOptions(value, 'configure', SETTING_NAMES), {}, pose).finish(
    CommandKind.ConfigureBody,
    id,
  );
}
