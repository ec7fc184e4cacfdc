// A character with a locked axis never moves along it, and never says that it does.
import { rotate, toLocal } from '../../support/poses.js';
import { DRIFT_TOLERANCE, SPEED_TOLERANCE } from '../../support/tolerances.js';
import { across, length, toVec, type Vec, X, Y, Z } from '../../support/vectors.js';
import type { Course } from './course.js';
import { type Finding, TURN_ROUNDING, type Turn } from './turn.js';

const AXES = { x: X, y: Y, z: Z };

/** What is left of a direction in the character's plane, if it has one, at a time. */
export function withinPlane({ settings }: Turn, direction: Vec, frame: Course | undefined, time: number): Vec {
  if (!settings.lock_axis) return direction;
  const axis = AXES[settings.lock_axis];
  return across(direction, frame ? rotate(frame.poseAt(time).rotation, axis) : axis);
}

export function judgePlane(turn: Turn): Finding | undefined {
  const { character, settings, from, to, frame, ground, events } = turn;
  // A seat comes before the plane, also in the tick in which the edge of the world takes it off that.
  if (!settings.lock_axis || from.seat || to.seat) return undefined;
  // The edge of the world puts it back along the world's axes.
  if (frame && events.some((event) => event.type === 'limit_reached' && event.limit === 'coordinates'))
    return undefined;
  const [first, last] = frame
    ? [toLocal(frame.from.pose, from.axis[0]), toLocal(frame.to.pose, to.axis[0])]
    : [from.axis[0], to.axis[0]];
  const index = 'xyz'.indexOf(settings.lock_axis);
  const metres = Math.abs(last[index] - first[index]);
  const lever = length(last) + (ground ? length(toLocal(ground.to.pose, to.axis[0])) : 0);
  const tolerance = frame ? 2 * (DRIFT_TOLERANCE + TURN_ROUNDING * lever) : 0;
  if (metres > tolerance) return { rule: 'plane', detail: `${metres} m along ${settings.lock_axis}` };
  const speed = frame ? 0 : Math.abs(toVec(character.get_velocity())[index]);
  return speed > SPEED_TOLERANCE ? { rule: 'plane', detail: `${speed} m/s along ${settings.lock_axis}` } : undefined;
}
