import { SurefootError } from '../../error.js';
import {
  DURATION_BITS,
  Ease,
  MAX_AMPLITUDE,
  MAX_FREQUENCY,
  MAX_PATH_POINTS,
  MAX_SECONDS,
  MAX_SPIN,
  METRE,
  MotionKind,
  ONE,
  PathPointLayout,
  Repeat,
  BodySettingsLayout as Settings,
  SPIN_BITS,
} from '../../generated/layout.js';
import { atan2 } from '../../math/trigonometry.js';
import { lengthOf } from '../../math/vectors.js';
import type { Rotation, Vector } from '../../types.js';
import { round, toRadians, toTurns } from '../fixed.js';
import type { FixedWriter } from '../writer.js';
import { DYNAMIC_OPTIONS, writeDynamic } from './dynamic.js';
import { checkChoice, checkObject, checkOptions, type Options, orDefault } from './options.js';
import { checkAngle, checkBoolean, checkList, checkNumber } from './values.js';
import {
  COORDINATE_LIMIT,
  checkAxis,
  checkRate,
  checkRotation,
  checkVector,
  checkVelocity,
  EXTENT_LIMIT,
  SPEED_LIMIT,
} from './vectors.js';

// Writes a motion into a command's `BodySettings`, and a path's points after them.

export const SPIN_UNIT: number = Number(1n << BigInt(SPIN_BITS));
export const EASES: Readonly<Record<'linear' | 'smooth', number>> = { linear: Ease.Linear, smooth: Ease.Smooth };
export const REPEATS: Readonly<Record<'once' | 'loop' | 'ping_pong', number>> = {
  once: Repeat.Once,
  loop: Repeat.Loop,
  ping_pong: Repeat.PingPong,
};

/** In the core's axes. */
export interface Pose {
  position: Vector;
  rotation: Rotation;
}

interface MotionPlace {
  writer: FixedWriter;
  /** Where the `BodySettings` start. */
  settings: number;
  /** The body's pose, which a path starts from. */
  start: Pose;
  tickRate: number;
  isYUp: boolean;
  idOf(body: unknown, name: string): number;
}

export function toDuration(seconds: number, tickRate: number): number {
  return round(seconds * tickRate * (1 << DURATION_BITS));
}

export function checkLinear(value: unknown, name: string, isYUp: boolean): Vector {
  return checkVelocity(orDefault(value, [0, 0, 0]), name, SPEED_LIMIT, 'm/s', isYUp);
}

export function checkAngular(value: unknown, name: string, isYUp: boolean): Vector {
  return checkVelocity(orDefault(value, [0, 0, 0]), name, MAX_SPIN, 'rad/s', isYUp);
}

function writeVelocity(motion: Options, { writer, settings, isYUp }: MotionPlace): void {
  writer.setVector(settings + Settings.linearX, checkLinear(motion.linear, 'motion.linear', isYUp), METRE);
  writer.setVector(settings + Settings.angularX, checkAngular(motion.angular, 'motion.angular', isYUp), SPIN_UNIT);
}

function writeOscillation(motion: Options, { writer, settings, tickRate, isYUp }: MotionPlace): void {
  const isTurning = motion.axis !== undefined;
  if (isTurning !== (motion.angle !== undefined) || (!isTurning && motion.offset === undefined)) {
    throw new SurefootError(
      'missing_option',
      "An 'oscillate' motion needs the option 'offset', or both 'axis' and 'angle', or all three.",
    );
  }
  const period = checkNumber(motion.period, 'motion.period', 1 / MAX_FREQUENCY, MAX_SECONDS, 's');
  const offset = checkVector(orDefault(motion.offset, [0, 0, 0]), 'motion.offset', EXTENT_LIMIT, isYUp);
  const mostAngle = Math.floor(toRadians(MAX_AMPLITUDE));
  const angle = checkNumber(orDefault(motion.angle, 0), 'motion.angle', -mostAngle, mostAngle, 'rad');
  checkRate(
    (2 * Math.PI * lengthOf(offset)) / period,
    'The top speed that motion.offset and motion.period give',
    SPEED_LIMIT,
    'm/s',
  );
  checkRate(
    (2 * Math.PI * Math.abs(angle)) / period,
    'The top spin that motion.angle and motion.period give',
    MAX_SPIN,
    'rad/s',
  );
  writer.setVector(settings + Settings.linearX, offset, METRE);
  if (isTurning)
    writer.setVector(settings + Settings.angularX, checkAxis(motion.axis, 'motion.axis', isYUp), SPIN_UNIT);
  writer.setLong(settings + Settings.amplitude, toTurns(angle));
  writer.setLong(settings + Settings.phase, toTurns(checkAngle(orDefault(motion.phase, 0), 'motion.phase')));
  writer.setLong(settings + Settings.period, toDuration(period, tickRate));
}

function angleBetween(a: Rotation, b: Rotation): number {
  const product = (p: Rotation, q: Rotation): number => p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
  const cosine = Math.abs(product(a, b));
  return 2 * atan2(Math.sqrt(Math.max(product(a, a) * product(b, b) - cosine * cosine, 0)), cosine);
}

/** Poses this near (in metres, or radians) are the same, so a leg between them may take no time. */
const SAME_POSE = 1e-6;

function checkLeg(from: Pose, to: Pose, seconds: number, name: string): void {
  const distance = lengthOf({
    x: to.position.x - from.position.x,
    y: to.position.y - from.position.y,
    z: to.position.z - from.position.z,
  });
  const angle = angleBetween(from.rotation, to.rotation);
  if (seconds === 0 && Math.max(distance, angle) > SAME_POSE) {
    throw new SurefootError('out_of_range', `The pose changes ${name}, so its seconds must be more than 0.`);
  }
  if (distance > SAME_POSE) checkRate(distance / seconds, `The speed ${name}`, SPEED_LIMIT, 'm/s');
  if (angle > SAME_POSE) checkRate(angle / seconds, `The spin ${name}`, MAX_SPIN, 'rad/s');
}

function writePath(motion: Options, { writer, settings, start, tickRate, isYUp }: MotionPlace): void {
  const points = checkList(motion.points, 'motion.points', 'an array');
  checkNumber(points.length, 'The number of motion.points', 1, MAX_PATH_POINTS);
  const repeat = checkChoice<number>(orDefault(motion.repeat, 'once'), 'motion.repeat', REPEATS);
  writer.setWord(settings + Settings.ease, checkChoice<number>(orDefault(motion.ease, 'linear'), 'motion.ease', EASES));
  writer.setWord(settings + Settings.repeat, repeat);
  writer.setWord(settings + Settings.pointCount, points.length + 1);
  // The core fills in the first point from the body's pose.
  writer.extend(PathPointLayout.BYTES);

  const legs: (Pose & { seconds: number })[] = [];
  let last = start;
  let elapsed = 0;
  for (let index = 0; index < points.length; index++) {
    const name = `motion.points[${index}]`;
    const point = checkOptions(
      points[index],
      name,
      ['position', 'rotation', 'seconds', 'wait'],
      ['position', 'seconds'],
    );
    const position = checkVector(point.position, `${name}.position`, COORDINATE_LIMIT, isYUp);
    const rotation =
      point.rotation === undefined ? last.rotation : checkRotation(point.rotation, `${name}.rotation`, isYUp);
    const seconds = checkNumber(point.seconds, `${name}.seconds`, 0, MAX_SECONDS, 's');
    const wait = checkNumber(orDefault(point.wait, 0), `${name}.wait`, 0, MAX_SECONDS, 's');
    legs.push({ position, rotation, seconds });
    checkLeg(last, legs[index], seconds, `on the way to ${name}`);
    last = legs[index];

    const at = writer.extend(PathPointLayout.BYTES);
    writer.setVector(at + PathPointLayout.positionX, position, METRE);
    if (point.rotation !== undefined) writer.setRotation(at + PathPointLayout.rotationX, rotation, ONE);
    writer.setLong(at + PathPointLayout.arrival, toDuration(elapsed + seconds, tickRate));
    elapsed = checkNumber(elapsed + seconds + wait, 'The time of the whole path', 0, MAX_SECONDS, 's');
    writer.setLong(at + PathPointLayout.departure, toDuration(elapsed, tickRate));
  }
  if (repeat === Repeat.Loop)
    checkLeg(last, legs[0], legs[0].seconds, 'from the last of motion.points back to the first');
}

interface MotionType {
  kind: number;
  required: readonly string[];
  optional: readonly string[];
  write?(motion: Options, place: MotionPlace): void;
}

const MOTION_TYPES: Readonly<Record<string, MotionType>> = {
  static: { kind: MotionKind.Static, required: [], optional: [] },
  driven: { kind: MotionKind.Driven, required: [], optional: [] },
  velocity: { kind: MotionKind.Velocity, required: [], optional: ['linear', 'angular'], write: writeVelocity },
  path: { kind: MotionKind.Path, required: ['points'], optional: ['ease', 'repeat', 'resume'], write: writePath },
  oscillate: {
    kind: MotionKind.Oscillate,
    required: ['period'],
    optional: ['offset', 'axis', 'angle', 'phase', 'resume'],
    write: writeOscillation,
  },
  dynamic: { kind: MotionKind.Dynamic, required: [], optional: DYNAMIC_OPTIONS, write: writeDynamic },
};

export function motionName(kind: number): string | undefined {
  return Object.keys(MOTION_TYPES).find((name) => MOTION_TYPES[name].kind === kind);
}

export function writeMotion(value: unknown, place: MotionPlace): void {
  const { kind, required, optional, write } = checkChoice(
    checkObject(value, 'motion').type,
    'motion.type',
    MOTION_TYPES,
  );
  const motion = checkOptions(value, 'motion', ['type', ...required, ...optional], required);
  checkBoolean(orDefault(motion.resume, false), 'motion.resume');
  place.writer.setWord(place.settings + Settings.motion, kind);
  write?.(motion, place);
}
