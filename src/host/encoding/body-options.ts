import { SurefootError } from '../../error.js';
import {
  BodyCommandLayout,
  CommandKind,
  METRE,
  ONE,
  PoliciesLayout,
  BodySettingsLayout as Settings,
  UNLIMITED,
} from '../../generated/layout.js';
import { toUnit } from '../fixed.js';
import type { Link } from '../link.js';
import { findRecord } from '../records/memory.js';
import { CommandWriter } from '../writer.js';
import { type Pose, writeMotion } from './motion.js';
import { checkOptions, type Options, orDefault } from './options.js';
import { POLICY_NAMES, writePolicies } from './policies.js';
import { wordsBetween } from './settings.js';
import { writeShape } from './shape.js';
import { checkId, checkNumber, wrongType } from './values.js';
import { COORDINATE_LIMIT, checkRotation, checkVector, EXTENT_LIMIT, SPEED_LIMIT } from './vectors.js';

const SETTINGS = BodyCommandLayout.BYTES;
const POLICIES = SETTINGS + Settings.BYTES;
const SETTING_NAMES = ['shape', 'center_of_mass', 'motion', 'transfer', ...POLICY_NAMES];

/** The id of a value that must be a body of the linked world. */
type IdOfBody = (link: Link, value: unknown, name: string) => number;

export function checkBodyId(link: Link, id: number, name: string): number {
  if (findRecord(link, 'body', checkId(id, name))) return id;
  throw new SurefootError('invalid_value', `${name} is ${id}, but there is no body with that id.`);
}

/** The options, with any `parent` as an id, or zero for none. */
function withParentId(link: Link, options: Options, idOfBody: IdOfBody): Options {
  const { parent } = options;
  if (parent === undefined) return options;
  return { ...options, parent: parent === null ? 0 : idOfBody(link, parent, 'parent') };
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

function writeSettings(link: Link, options: Options, start: Pose, idOfBody: IdOfBody): CommandWriter {
  const { tickRate, isYUp } = link;
  const writer = new CommandWriter(POLICIES + PoliciesLayout.BYTES);
  const { center_of_mass: center, transfer, motion } = options;
  let given = 0n;
  writer.setBits(BodyCommandLayout.policiesGiven, writePolicies(options, { writer, policies: POLICIES, isYUp }));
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
    const idOf = (body: unknown, name: string): number => idOfBody(link, body, name);
    writeMotion(motion, { writer, settings: SETTINGS, start, tickRate, isYUp, idOf });
    given |= wordsBetween(Settings.motion, Settings.BYTES);
  }
  if (options.shape !== undefined) writeShape(writer, options.shape, isYUp);
  writer.setBits(BodyCommandLayout.given, given);
  return writer;
}

/** The command, and the id that it asks for: zero for the next one. */
export function encodeAddBody(link: Link, value: unknown, idOfBody: IdOfBody): [Uint8Array, number] {
  for (const key of ['mass', 'density'])
    if ((value as Options | null)?.[key] !== undefined)
      throw new SurefootError(
        'unknown_option',
        `add_body has no option '${key}'. Give motion: { type: 'dynamic', ${key} }.`,
      );
  const options = checkOptions(value, 'add_body', ['id', 'position', 'rotation', 'data', ...SETTING_NAMES], ['shape']);
  const id = options.id === undefined ? 0 : checkId(options.id);
  const position = checkVector(orDefault(options.position, [0, 0, 0]), 'position', COORDINATE_LIMIT, link.isYUp);
  const rotation = checkRotation(orDefault(options.rotation, [0, 0, 0, 1]), 'rotation', link.isYUp);
  const writer = writeSettings(link, withParentId(link, options, idOfBody), { position, rotation }, idOfBody);
  writer.setVector(BodyCommandLayout.x, position, METRE);
  for (const [index, part] of [rotation.x, rotation.y, rotation.z, rotation.w].entries()) {
    writer.setWord(BodyCommandLayout.rotationX + 4 * index, toUnit(part));
  }
  return [writer.finish(CommandKind.AddBody, id), id];
}

/** `poseIn` gives the body's pose in the space of a parent with an id, or of the one it has. */
export function encodeConfigureBody(
  link: Link,
  id: number,
  value: unknown,
  idOfBody: IdOfBody,
  poseIn: (parentId: number | undefined) => Pose,
): Uint8Array {
  const options = withParentId(link, checkOptions(value, 'configure', SETTING_NAMES), idOfBody);
  const start = poseIn(options.parent as number | undefined);
  return writeSettings(link, options, start, idOfBody).finish(CommandKind.ConfigureBody, id);
}
