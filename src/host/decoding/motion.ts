import {
  BodyLayout,
  DURATION_BITS,
  METRE,
  MotionKind,
  PathPointLayout,
  PropStateLayout as Prop,
} from '../../generated/layout.js';
import type { Motion, PathPoint, ResumedMotion } from '../../types.js';
import { EASES, REPEATS, SPIN_UNIT, toDuration } from '../encoding/motion.js';
import { fromFixed, type RecordReader, shortest } from './values.js';

/** The seconds that lead from a moment to one that is stored. */
function secondsUntil(stored: number, elapsed: number, tickRate: number): number {
  const exact = stored / (tickRate * (1 << DURATION_BITS)) - elapsed;
  return shortest(exact, (seconds) => toDuration(elapsed + seconds, tickRate) === stored);
}

/** The first point is the pose that the path started from, which the user does not list. */
function readPoints(body: RecordReader, tickRate: number): PathPoint[] {
  let elapsed = 0;
  return Array.from({ length: body.word(BodyLayout.pointCount) - 1 }, (_, index) => {
    const point = body.follow(BodyLayout.path).inner((index + 1) * PathPointLayout.BYTES);
    const seconds = secondsUntil(point.long(PathPointLayout.arrival), elapsed, tickRate);
    const wait = secondsUntil(point.long(PathPointLayout.departure), elapsed + seconds, tickRate);
    elapsed = elapsed + seconds + wait;
    const position = point.vector(PathPointLayout.positionX);
    return { position, rotation: point.rotation(PathPointLayout.rotationX), seconds, wait };
  });
}

/** Its velocities are left out, so that giving it back later keeps them. */
function readDynamic(prop: RecordReader): Motion {
  const amount = (offset: number): number => fromFixed(prop.word(offset) | 0, METRE);
  return {
    type: 'dynamic',
    ...(prop.long(Prop.mass) ? { mass: prop.length(Prop.mass) } : { density: prop.length(Prop.density) }),
    linear_damping: amount(Prop.linearDamping),
    angular_damping: amount(Prop.angularDamping),
    gravity_scale: amount(Prop.gravityScale),
    mask: prop.word(Prop.mask),
    frame: prop.word(Prop.frameId) || null,
    can_sleep: prop.flag(Prop.canSleep),
  };
}

export function readMotion(body: RecordReader, tickRate: number): Motion | ResumedMotion {
  const linear = body.vector(BodyLayout.linearX);
  const angular = body.vector(BodyLayout.angularX, SPIN_UNIT);
  switch (body.word(BodyLayout.motion)) {
    case MotionKind.Static:
      return { type: 'static' };
    case MotionKind.Driven:
      return { type: 'driven' };
    case MotionKind.Velocity:
      return { type: 'velocity', linear, angular };
    case MotionKind.Dynamic:
      return readDynamic(body.follow(BodyLayout.prop));
    case MotionKind.Path:
      return {
        type: 'path',
        points: readPoints(body, tickRate),
        ease: body.choice(BodyLayout.ease, EASES),
        repeat: body.choice(BodyLayout.repeat, REPEATS),
        resume: true,
      };
    default:
      return {
        type: 'oscillate',
        offset: linear,
        ...(Object.values(angular).some(Boolean) && { axis: angular, angle: body.angle(BodyLayout.amplitude) }),
        period: secondsUntil(body.long(BodyLayout.period), 0, tickRate),
        phase: body.angle(BodyLayout.phase),
        resume: true,
      };
  }
}

function isSame(given: unknown, read: unknown): boolean {
  if (typeof read !== 'object' || read === null || typeof given !== 'object' || given === null) return given === read;
  const entries = Object.entries(read);
  return (
    Object.keys(given).length === entries.length &&
    entries.every(([key, part]) => isSame((given as Record<string, unknown>)[key], part))
  );
}

/** Whether a motion that was given is just what `readMotion` gives, so that the body need not start it again. */
export function isPresentMotion(given: unknown, body: RecordReader, tickRate: number): boolean {
  const { type, resume } = Object(given) as Partial<ResumedMotion>;
  // A path can be long, and is not read for nothing.
  if (type === undefined || (body.word(BodyLayout.motion) === MotionKind.Path && !resume)) return false;
  return isSame(given, readMotion(body, tickRate));
}
