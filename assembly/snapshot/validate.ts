import { element } from '../base/storage';
import { BodySettings, BodyState, Ease, MotionKind, Repeat, SPIN_BITS } from '../body/body';
import { WIDEST_TURN } from '../body/catch-up';
import { MAX_DURATION } from '../body/clock';
import { PathPoint } from '../body/path';
import {
  LiftExit,
  LiftPhase,
  LiftRiders,
  LiftStart,
  MAX_FRICTION,
  MAX_WARNING_TICKS,
  MAX_WATER_DRAG,
  Policies,
  PolicyState,
  Response,
  UpField,
} from '../body/policies';
import { CharacterFlag, CharacterState, Stance } from '../character/state/character';
import { Extras, MAX_THREATS, MAX_TRIGGERS } from '../character/state/extras';
import { Mode } from '../character/state/mode';
import { RareState } from '../character/state/rare';
import { MAX_CHARACTER_SPEED } from '../character/state/tolerances';
import { ROTATION_SLACK } from '../collision/source';
import { isWithin, ONE } from '../math/fixed';
import {
  MAX_ACCELERATION,
  MAX_CHARACTER_SIZE,
  MAX_CHILD_OFFSET,
  MAX_COORDINATE,
  MAX_COUNTDOWN,
  MAX_EXTENT,
  MAX_HEALTH,
  MAX_NESTING,
  MAX_PATH_POINTS,
  MAX_SLOPE,
  MAX_SPEED,
  MAX_SPIN,
  MAX_TICK,
  MAX_TRACTION,
  UNLIMITED,
} from '../math/limits';
import { Quaternion } from '../math/quaternion';
import { Status } from '../world/status';

// The ranges that the arithmetic relies on. Commands and snapshots may come from strangers, so both pass here.

/** An oscillation's angle, in turns with 32 fraction bits. */
export const MAX_AMPLITUDE: i64 = 0x100_0000_0000;
/** A stored rotation is within a few units of length 1. */
const STORED_ROTATION_SLACK: i64 = 256;
/** Sums and differences of a few positions. */
const MAX_OFFSET: i64 = 8 * MAX_COORDINATE;
/** A child's centre of mass in its parent's space, and any body's in the world. */
const MAX_CHILD_CENTER: i64 = MAX_CHILD_OFFSET + 8 * MAX_EXTENT;
const MAX_CENTER: i64 = MAX_COORDINATE + 2 * <i64>MAX_NESTING * MAX_CHILD_CENTER;
const ALL_LAYERS: u64 = 0xffff_ffff;

function isRate(value: i64): bool {
  return isWithin(value, 0, MAX_ACCELERATION) || value === UNLIMITED;
}

/** Apart from its settings, and the bodies that it names. */
export function isValidCharacterState(state: CharacterState): bool {
  return (
    state.flags <= <u32>CharacterFlag.All &&
    <u32>state.stance <= <u32>Stance.Wedged &&
    (state.stance === Stance.Air) === (state.groundId === 0) &&
    state.anchor.isWithin(MAX_OFFSET) &&
    state.steering.isWithin(2 * MAX_CHARACTER_SPEED) &&
    state.steeringZ === 0 &&
    state.fall.isWithin(2 * MAX_CHARACTER_SPEED) &&
    state.inherited.isWithin(2 * MAX_CHARACTER_SPEED) &&
    state.knock.isWithin(2 * MAX_CHARACTER_SPEED) &&
    (state.isAlive ? isWithin(state.health, 1, MAX_HEALTH) : state.health === 0 && state.groundId === 0) &&
    isWithin(state.stepLag, -MAX_CHARACTER_SIZE, MAX_CHARACTER_SIZE) &&
    state.groundNormal.isWithin(ONE + ONE / 8) &&
    isWithin(state.moveX, -ONE - 8, ONE + 8) &&
    isWithin(state.moveY, -ONE - 8, ONE + 8)
  );
}

/** What a flag does not announce must be zeros, or it would be lost from a later snapshot. */
export function isValidExtras(extras: Extras, state: CharacterState): bool {
  for (let index = 0; index < MAX_THREATS; index++) {
    const threat = extras.threatAt(index);
    const isFree = (threat.bodyId | threat.age | threat.quiet | threat.respite) === 0;
    if (!isFree && (threat.bodyId === 0 || !state.has(CharacterFlag.Threatened))) return false;
  }
  let mayFollow = state.has(CharacterFlag.InTrigger);
  for (let index = 0; index < MAX_TRIGGERS; index++) {
    if (extras.triggerAt(index) === 0) mayFollow = false;
    else if (!mayFollow) return false;
  }
  if (!extras.berth.isWithin(state.has(CharacterFlag.LeftBerth) ? MAX_OFFSET : 0)) return false;
  if (!extras.push.isWithin(state.has(CharacterFlag.Pushed) ? 2 * MAX_CHARACTER_SPEED : 0)) return false;
  if ((extras.enclosureId !== 0) !== state.has(CharacterFlag.Enclosed) || extras.unused !== 0) return false;
  if (!state.has(CharacterFlag.Tilted)) return isNoRotation(extras.tilt);
  return state.frameId !== 0 && extras.tilt.isNearUnit(STORED_ROTATION_SLACK);
}

/** Apart from whether its mount exists. */
export function isValidModeState(rare: RareState, state: CharacterState): bool {
  const mode = <Mode>rare.mode;
  if (<Mode>max(rare.mode, rare.announcedMode) > Mode.Climb || !isWithin(rare.rise, -ONE, ONE)) return false;
  if ((rare.mountId !== 0) !== mode >= Mode.Attached || (mode !== Mode.Walk && !state.isAlive)) return false;
  if ((mode === Mode.Fly || mode === Mode.Attached) && state.stance !== Stance.Air) return false;
  if (mode !== Mode.Climb && rare.mantleLeft !== 0) return false;
  if (mode !== Mode.Attached) return rare.seat.isZero() && rare.vehicleLevels === 0;
  const isStill = state.steering.isZero() && state.fall.isZero() && state.inherited.isZero();
  return isStill && rare.seat.isWithin(MAX_EXTENT) && <i32>rare.vehicleLevels <= MAX_NESTING;
}

function isNoRotation(rotation: Quaternion): bool {
  return rotation.vector.isZero() && rotation.w === 0;
}

export function isValidPolicies(policies: Policies): bool {
  return (
    <u32>policies.liftPhase <= <u32>LiftPhase.Arrived &&
    <u64>(policies.parentId | policies.layers) <= ALL_LAYERS &&
    <u64>(policies.isTrigger | policies.isOneWay | policies.isClimbable | policies.isWater) <= 1 &&
    isWithin(policies.waterDrag, 0, policies.isWater * MAX_WATER_DRAG) &&
    policies.flow.isWithin(policies.isWater * MAX_SPEED) &&
    <u64>policies.upField <= <u64>UpField.Axial &&
    isWithin(policies.carry, 0, ONE) &&
    isRate(policies.detachAcceleration) &&
    isWithin(policies.knockShare, 0, ONE) &&
    isWithin(policies.knockUpward, 0, MAX_SPEED) &&
    isWithin(policies.bounceShare, 0, ONE) &&
    isWithin(policies.bounceSpeed, 0, policies.bounceShare ? 0 : MAX_SPEED) &&
    isWithin(policies.traction, 0, MAX_TRACTION) &&
    isWithin(policies.friction, 0, MAX_FRICTION) &&
    isWithin(policies.restitution, 0, ONE) &&
    (isWithin(policies.hitSpeed, 0, MAX_SPEED) || policies.hitSpeed === UNLIMITED) &&
    policies.belt.isWithin(MAX_SPEED) &&
    <u32>policies.response <= <u32>Response.Report &&
    isWithin(policies.warningTicks, 0, MAX_WARNING_TICKS) &&
    isWithin(policies.yieldTicks, 0, MAX_COUNTDOWN) &&
    isWithin(policies.intervalTicks, 1, MAX_COUNTDOWN) &&
    isWithin(policies.damage, 0, MAX_HEALTH) &&
    isWithin(policies.wedgeAngle, 0, MAX_SLOPE) &&
    <u32>policies.liftStart <= <u32>LiftStart.Manual &&
    <u32>policies.liftRiders <= <u32>LiftRiders.Locked &&
    <u64>policies.liftExit <= <u64>LiftExit.Launch &&
    policies.launch.isWithin(MAX_SPEED)
  );
}

function isValidCatchUp(state: PolicyState, motion: MotionKind): bool {
  if (state.targetStep === 0)
    return (
      state.lastTarget.isZero() &&
      isNoRotation(state.lastTargetRotation) &&
      (state.targetTurn | state.catchUpShare | state.targetAge) === 0
    );
  return (
    motion === MotionKind.Driven &&
    state.lastTarget.isWithin(MAX_OFFSET) &&
    state.lastTargetRotation.isNearUnit(STORED_ROTATION_SLACK) &&
    isWithin(state.targetStep, 1, 4 * MAX_OFFSET) &&
    isWithin(state.targetTurn, 1, WIDEST_TURN) &&
    isWithin(state.catchUpShare, 0, ONE) &&
    isWithin(state.targetAge, 0, MAX_COUNTDOWN)
  );
}

export function isValidPolicyState(state: PolicyState, motion: MotionKind): bool {
  if (!isValidPolicies(state) || !isValidCatchUp(state, motion)) return false;
  if (state.parentId === 0) return state.center.isZero() && isNoRotation(state.rotation);
  return state.center.isWithin(MAX_CHILD_CENTER) && state.rotation.isNearUnit(STORED_ROTATION_SLACK);
}

/** Settings that are each in range, and make no sense together. */
export function findConflict(settings: BodySettings, policies: Policies): Status {
  if (policies.liftStart !== LiftStart.None) {
    if (settings.motion !== MotionKind.Path) return Status.LiftWithoutPath;
    if (settings.repeat !== Repeat.Once) return Status.LiftThatRepeats;
  }
  if (policies.response === Response.Yield && settings.motion === MotionKind.Driven) return Status.DrivenYield;
  if (policies.isTrigger && policies.isOneWay) return Status.OneWayTrigger;
  const isVolume = (policies.isTrigger | policies.isWater) !== 0;
  if (settings.motion === MotionKind.Dynamic) {
    if (isVolume || policies.isOneWay) return Status.PropNotSolid;
    if (policies.parentId !== 0) return Status.PropWithParent;
    if (policies.response === Response.Yield) return Status.PropYield;
  }
  if (policies.isWater && (policies.isOneWay || policies.isClimbable)) return Status.SolidWater;
  if (policies.isClimbable && (policies.isOneWay || policies.isTrigger)) return Status.NothingToClimb;
  if (isVolume && policies.hasContactRule) return Status.TriggerWithContactRule;
  if (policies.isOneWay && policies.knocks) return Status.OneWayKnock;
  return isVolume && policies.liftStart === LiftStart.OnBoard ? Status.BoardedTrigger : Status.Ok;
}

function isValidMotion(settings: BodySettings): bool {
  if (<u32>settings.motion > <u32>MotionKind.Dynamic) return false;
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

/** Apart from its settings, its policies, its shape and its path. */
export function isValidBodyState(state: BodyState): bool {
  return (
    (state.isHeld | state.hasPolicies) <= 1 &&
    state.center.isWithin(MAX_CENTER) &&
    state.rotation.isNearUnit(STORED_ROTATION_SLACK) &&
    state.travel.isWithin(MAX_OFFSET) &&
    state.turn.isNearUnit(2 * STORED_ROTATION_SLACK) &&
    state.turnW >= 0 &&
    isWithin(state.clock, state.motion === MotionKind.Path ? 0 : -MAX_TICK, MAX_TICK) &&
    state.base.isWithin(MAX_OFFSET) &&
    state.baseRotation.isNearUnit(STORED_ROTATION_SLACK)
  );
}

/** In a command, a rotation is only near unit length, or is all zeros if it was left out. */
export function isValidGivenRotation(rotation: Quaternion): bool {
  return rotation.isNearUnit(ROTATION_SLACK) || isNoRotation(rotation);
}

export function isValidPath(points: usize, count: i32, isStored: bool): bool {
  let time: i64 = 0;
  for (let index = 0; index < count; index++) {
    const point = element<PathPoint>(points, index);
    const longest = index === 0 ? 0 : MAX_DURATION;
    if (!isWithin(point.arrival, time, time + longest)) return false;
    if (!isWithin(point.departure, point.arrival, point.arrival + longest)) return false;
    if (!point.position.isWithin(MAX_CENTER)) return false;
    if (!(isStored ? point.rotation.isNearUnit(STORED_ROTATION_SLACK) : isValidGivenRotation(point.rotation)))
      return false;
    time = point.departure;
  }
  return true;
}
