import { SurefootError } from '../../error.js';
import {
  JointCommandLayout as Command,
  CommandKind,
  DEFAULT_SPRING_DAMPING,
  JointKind,
  MAX_FORCE,
  MAX_JOINT_LENGTH,
  MAX_SPIN,
  MAX_SPRING_DAMPING,
  MAX_SPRING_FREQUENCY,
  METRE,
  ONE,
  JointSettingsLayout as Settings,
  UNLIMITED,
} from '../../generated/layout.js';
import type { JointType } from '../../joint-types.js';
import { CommandWriter } from '../writer.js';
import { checkChoice, checkObject, checkOptions, type Options, orDefault } from './options.js';
import { checkBoolean, checkId, checkNumber, isList, wrongType } from './values.js';
import { COORDINATE_LIMIT, checkAxis, checkVector, SPEED_LIMIT } from './vectors.js';

export const JOINT_KINDS: Readonly<Record<JointType, number>> = {
  hinge: JointKind.Hinge,
  slider: JointKind.Slider,
  ball: JointKind.Ball,
  rope: JointKind.Rope,
};

const LONGEST = MAX_JOINT_LENGTH / METRE;
const LEAST_FREQUENCY = 0.01;

/** The settings that a kind of joint has. */
export function settingNamesOf(kind: number): string[] {
  if (kind === JointKind.Ball) return ['collide'];
  return kind === JointKind.Rope ? ['length', 'collide'] : ['limits', 'motor', 'spring', 'collide'];
}

function limitsOf({ limits, length }: Options, kind: number): number[] {
  if (kind === JointKind.Rope && length !== undefined)
    return [-UNLIMITED, checkNumber(length, 'length', 0, LONGEST, 'm') * METRE];
  if (orDefault(limits, null) === null) return [-UNLIMITED, UNLIMITED];
  if (!isList(limits) || limits.length !== 2) throw wrongType('limits', '[lower, upper] or null', limits);
  const [most, unit] = kind === JointKind.Hinge ? [Math.PI, 'rad'] : [LONGEST, 'm'];
  const lower = checkNumber(limits[0], 'limits[0]', -most, most, unit);
  return [lower * METRE, checkNumber(limits[1], 'limits[1]', lower, most, unit) * METRE];
}

function writeSettings(options: Options, kind: number, id: number): CommandWriter {
  const writer = new CommandWriter(Command.BYTES + Settings.BYTES);
  const write = (offset: number, value: unknown, name: string, low: number, high: number): void =>
    writer.setLong(Command.BYTES + offset, checkNumber(value, name, low, high) * METRE);
  const [lower, upper] = limitsOf(options, kind);
  const collides = checkBoolean(orDefault(options.collide, kind === JointKind.Rope), 'collide');
  writer.setWord(Command.BYTES + Settings.id, id);
  writer.setWord(Command.BYTES + Settings.collides, Number(collides));
  writer.setLong(Command.BYTES + Settings.lowerLimit, lower);
  writer.setLong(Command.BYTES + Settings.upperLimit, upper);
  if (orDefault(options.motor, null) !== null) {
    const { speed, max_force } = checkOptions(options.motor, 'motor', ['speed', 'max_force'], ['speed', 'max_force']);
    const fastest = kind === JointKind.Hinge ? MAX_SPIN : SPEED_LIMIT;
    write(Settings.motorSpeed, speed, 'motor.speed', -fastest, fastest);
    write(Settings.motorForce, max_force, 'motor.max_force', 0, MAX_FORCE / METRE);
  }
  if (orDefault(options.spring, null) !== null) {
    const { frequency, damping = DEFAULT_SPRING_DAMPING / METRE } = checkOptions(
      options.spring,
      'spring',
      ['frequency', 'damping'],
      ['frequency'],
    );
    write(Settings.springFrequency, frequency, 'spring.frequency', LEAST_FREQUENCY, MAX_SPRING_FREQUENCY / METRE);
    write(Settings.springDamping, damping, 'spring.damping', 0, MAX_SPRING_DAMPING / METRE);
  }
  return writer;
}

/** `options` has every setting that the joint is to have. */
export function encodeConfigureJoint(options: Options, kind: number, id: number): Uint8Array {
  return writeSettings(options, kind, id).finish(CommandKind.ConfigureJoint, id);
}

/** What it takes to find a joint's bodies. */
interface JointPlace {
  isYUp: boolean;
  idOf(body: unknown, name: string): number;
}

/** The command, and the id that it asks for: zero for the next one. */
export function encodeAddJoint(value: unknown, { isYUp, idOf }: JointPlace): [Uint8Array, number] {
  const kind = checkChoice<number>(checkObject(value, 'add_joint').type, 'type', JOINT_KINDS);
  const [axes, ends] = [kind <= JointKind.Slider ? ['axis'] : [], kind === JointKind.Rope ? ['to_anchor'] : []];
  const known = ['type', 'id', 'body', 'to', 'anchor', ...axes, ...ends, ...settingNamesOf(kind)];
  const options = checkOptions(value, 'add_joint', known, ['body', ...axes]);
  const id = options.id === undefined ? 0 : checkId(options.id);
  const body = idOf(options.body, 'body');
  const to = orDefault(options.to, null) === null ? 0 : idOf(options.to, 'to');
  if (kind === JointKind.Rope && !to && options.to_anchor === undefined)
    throw new SurefootError('missing_option', "A rope needs the option 'to' or 'to_anchor', for its other end.");
  const writer = writeSettings(options, kind, 0);
  const writeAnchor = (offset: number, name: string): void => {
    if (options[name] === undefined) writer.setLong(offset, UNLIMITED);
    else writer.setVector(offset, checkVector(options[name], name, COORDINATE_LIMIT, isYUp), METRE);
  };
  writeAnchor(Command.x, 'anchor');
  writeAnchor(Command.toAnchorX, 'to_anchor');
  writer.setVector(Command.axisX, checkAxis(orDefault(options.axis, [1, 0, 0]), 'axis', isYUp), ONE);
  writer.setLong(Command.jointKind, kind);
  writer.setWord(Command.bodyId, body);
  writer.setWord(Command.toId, to);
  return [writer.finish(CommandKind.AddJoint, id), id];
}
