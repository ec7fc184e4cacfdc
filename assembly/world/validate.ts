import { BodySettings, BodyState, Ease, MotionKind, Repeat, SPIN_BITS } from '../body/body';
import { MAX_DURATION } from '../body/clock';
import { PathPoint } from '../body/path';
import { CharacterFlag, CharacterSettings, CharacterState, Stance } from '../character/character';
import { MAX_LENIENCY_TICKS } from '../character/leniency';
import { MAX_FLING } from '../character/relative';
import { ROTATION_SLACK } from '../geometry/source';
import { isWithin, ONE } from '../math/fixed';
import {
  MAX_ACCELERATION,
  MAX_CHARACTER_SIZE,
  MAX_COORDINATE,
  MAX_EXTENT,
  MAX_PATH_POINTS,
  MAX_SPEED,
  MAX_SPIN,
  MAX_TICK,
  MIN_RADIUS,
  UNLIMITED,
} from '../math/limits';
import { Quaternion } from '../math/quaternion';
import { element } from '../math/storage';

// The ranges that the arithmetic relies on. Commands and snapshots may come from strangers, so both pass here.

/** 89°, in turns: on anything steeper, a step across the up axis has no bounded height. */
export const MAX_SLOPE: i64 = 1061811360;
/** An oscillation's angle, in turns with 32 fraction bits. */
export const MAX_AMPLITUDE: i64 = 0x100_0000_0000;
/** A stored rotation is within a few units of length 1. */
const STORED_ROTATION_SLACK: i64 = 256;
/** Sums and differences of a few positions. */
const MAX_OFFSET: i64 = 8 * MAX_COORDINATE;

function isRate(value: i64): bool {
  return isWithin(value, 0, MAX_ACCELERATION) || value === UNLIMITED;
}

export function isValidCharacterSettings(settings: CharacterSettings): bool {
  return (
    isWithin(settings.radius, MIN_RADIUS, MAX_CHARACTER_SIZE) &&
    isWithin(settings.halfHeight, 0, MAX_CHARACTER_SIZE) &&
    isWithin(settings.walkSpeed, 0, MAX_SPEED) &&
    isWithin(settings.jumpSpeed, 0, MAX_SPEED) &&
    isWithin(settings.gravity, 0, MAX_ACCELERATION) &&
    isRate(settings.airControl) &&
    isWithin(settings.maxFallSpeed, 0, MAX_SPEED) &&
    isWithin(settings.maxSlope, 0, MAX_SLOPE) &&
    isWithin(settings.stepHeight, 0, MAX_CHARACTER_SIZE) &&
    isWithin(settings.snapDistance, 0, MAX_CHARACTER_SIZE) &&
    isWithin(settings.coyoteTicks, 0, MAX_LENIENCY_TICKS) &&
    isWithin(settings.jumpBufferTicks, 0, MAX_LENIENCY_TICKS) &&
    isWithin(settings.turnWithGround, 0, 1) &&
    isWithin(settings.collideWithCharacters, 0, 1) &&
    isRate(settings.knockbackFriction)
  );
}

/** Apart from its settings, and the bodies that it names. */
export function isValidCharacterState(state: CharacterState): bool {
  return (
    state.flags <= <u32>CharacterFlag.All &&
    <u32>state.stance <= <u32>Stance.Wedged &&
    (state.stance === Stance.Air) === (state.groundId === 0) &&
    state.anchor.isWithin(MAX_OFFSET) &&
    state.steering.isWithin(2 * MAX_FLING) &&
    state.steeringZ === 0 &&
    state.fall.isWithin(2 * MAX_FLING) &&
    state.inherited.isWithin(2 * MAX_FLING) &&
    state.knock.isWithin(2 * MAX_FLING) &&
    state.berth.isWithin(MAX_OFFSET) &&
    state.groundNormal.isWithin(ONE + ONE / 8) &&
    isWithin(state.moveX, -ONE - 8, ONE + 8) &&
    isWithin(state.moveY, -ONE - 8, ONE + 8)
  );
}

function isValidMotion(settings: BodySettings): bool {
  if (<u32>settings.motion > <u32>MotionKind.Oscillate) return false;
  if (<u32>settings.ease > <u32>Ease.Smooth || <u32>settings.repeat > <u32>Repeat.PingPong) return false;
  if (
    settings.motion === MotionKind.Path
      ? !isWithin(settings.pointCount, 2, MAX_PATH_POINTS + 1)
      : settings.pointCount !== 0
  )
    return false;
  if (!settings.angular.isWithin(MAX_SPIN << SPIN_BITS)) return false;
  if (settings.motion !== MotionKind.Oscillate) return settings.linear.isWithin(MAX_SPEED);
  return (
    settings.linear.isWithin(MAX_EXTENT) &&
    isWithin(settings.amplitude, -MAX_AMPLITUDE, MAX_AMPLITUDE) &&
    (settings.amplitude === 0 || !settings.angular.isZero()) &&
    isWithin(settings.period, 1, MAX_DURATION)
  );
}

export function isValidBodySettings(settings: BodySettings): bool {
  return (
    settings.centerOfMass.isWithin(MAX_EXTENT) &&
    isWithin(settings.transferHorizontal, 0, ONE) &&
    isWithin(settings.transferUpward, 0, ONE) &&
    isWithin(settings.transferDownward, 0, ONE) &&
    isWithin(settings.transferMaxSpeed, 0, UNLIMITED) &&
    isValidMotion(settings)
  );
}

/** Apart from its settings, its shape and its path. */
export function isValidBodyState(state: BodyState): bool {
  return (
    state.isHeld <= 1 &&
    state.center.isWithin(MAX_COORDINATE + 8 * MAX_EXTENT) &&
    state.rotation.isNearUnit(STORED_ROTATION_SLACK) &&
    state.travel.isWithin(MAX_OFFSET) &&
    state.turn.isNearUnit(2 * STORED_ROTATION_SLACK) &&
    state.turnW >= 0 &&
    isWithin(state.clock, 0, MAX_TICK) &&
    state.base.isWithin(MAX_OFFSET) &&
    state.baseRotation.isNearUnit(STORED_ROTATION_SLACK)
  );
}

/** In a command, a rotation is only near unit length, or is all zeros if it was left out. */
export function isValidGivenRotation(rotation: Quaternion): bool {
  return rotation.isNearUnit(ROTATION_SLACK) || (rotation.vector.isZero() && rotation.w === 0);
}

export function isValidPath(points: usize, count: i32, isStored: bool): bool {
  let time: i64 = 0;
  for (let index = 0; index < count; index++) {
    const point = element<PathPoint>(points, index);
    const longest = index === 0 ? 0 : MAX_DURATION;
    if (!isWithin(point.arrival, time, time + longest)) return false;
    if (!isWithin(point.departure, point.arrival, point.arrival + longest)) return false;
    if (!point.position.isWithin(MAX_COORDINATE + 8 * MAX_EXTENT)) return false;
    if (!(isStored ? point.rotation.isNearUnit(STORED_ROTATION_SLACK) : isValidGivenRotation(point.rotation)))
      return false;
    time = point.departure;
  }
  return true;
}
