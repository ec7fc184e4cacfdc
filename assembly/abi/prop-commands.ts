import { copyRecord } from '../base/storage';
import { bodies } from '../body/bodies';
import { Body, BodySettings, Filing, MotionKind } from '../body/body';
import { listFamily } from '../body/hierarchy';
import { Policies } from '../body/policies';
import { ShapeSource } from '../collision/shape';
import {
  addProp,
  divideByRadii,
  dropProp,
  findSpinFor,
  limitMotion,
  measureShape,
  restingAxesOf,
  weigh,
} from '../dynamics/inertia';
import { dynamics, MAX_GRAVITY, MAX_PROPS, Prop, PropSettings, propOf, props } from '../dynamics/prop';
import { wake } from '../dynamics/sleep';
import { isWithin, METRE, ratio } from '../math/fixed';
import { MAX_COORDINATE, MAX_EXTENT, MAX_FORCE, MAX_SPEED, MAX_SPIN } from '../math/limits';
import { Vector } from '../math/vector';
import { checkPropMass, checkPropShape, isValidPropSettings, shapeNamed } from '../snapshot/props';
import { forgetSupport, releaseProps } from '../step/prop-edits';
import { readAngularVelocity, readVelocity } from '../world/readings';
import { Status } from '../world/status';
import { DynamicMotion, GravityCommand, ImpulseCommand } from './protocol';
import { isNoLongerThan } from './rates';

/** A gram for each cubic metre. */
const MIN_DENSITY: i64 = METRE / 1000;
/** An impulse far off a small prop turns it no more than one with this arm. Its spin is at its limit long before. */
const LONGEST_ARM: i64 = 128 * METRE;

/** What a body that is being configured had before, in the world. */
const velocity = Vector.scratch();
const angular = Vector.scratch();
const direction = Vector.scratch();

function isValidDynamicMotion(motion: DynamicMotion): bool {
  return (
    isValidPropSettings(motion) &&
    (motion.mass !== 0 || motion.density >= MIN_DENSITY) &&
    isNoLongerThan(motion.linear, MAX_SPEED) &&
    isNoLongerThan(motion.angular, MAX_SPIN * METRE)
  );
}

/** A solid child would be a part of a prop with no mass of its own, that nothing could push. */
export function hasSolidOnProp(
  body: Body | null,
  parent: Body | null,
  settings: BodySettings,
  policies: Policies,
): bool {
  const isOnProp = parent !== null && (parent.isOnProp || parent.prop !== 0);
  if (isOnProp && (policies.isTrigger | policies.isWater) === 0) return true;
  if (!body || !(isOnProp || settings.motion === MotionKind.Dynamic)) return false;
  const family = listFamily(body);
  for (let index = 1; index < family.count; index++) if (family.at(index).isSolid) return true;
  return false;
}

/**
 * For a body that a command leaves dynamic, with `motion` if it gives one. Unless it gives a centre of mass, one that is
 * its origin or its shape's own becomes that of the shape `name`, in `settings`.
 */
export function readProp(
  body: Body | null,
  motion: DynamicMotion | null,
  settings: BodySettings,
  name: ShapeSource,
  isCenterGiven: bool,
): Status {
  const prop = propOf(body);
  if (motion && !isValidDynamicMotion(motion)) return Status.Malformed;
  if (motion && motion.frameId && !bodies.find(motion.frameId)) return Status.NoSuchObject;
  if (motion && body && motion.frameId === body.id) return Status.OwnFrame;
  if (!prop && props.count >= MAX_PROPS) return Status.TooManyProps;
  const center = settings.centerOfMass;
  const followsShape = !isCenterGiven && (prop ? center.equals(measureShape(prop.body.shape).center) : center.isZero());
  const shape = shapeNamed(name);
  const status = checkPropShape(shape);
  if (status !== Status.Ok) return status;
  if (followsShape) center.copy(measureShape(shape).center);
  return checkPropMass(motion ? motion : changetype<PropSettings>(prop), shape, center);
}

/** Before a body is given other settings. One that becomes a prop, or stays one, goes on as it was going. */
export function noteMotion(body: Body): void {
  readVelocity(velocity, body);
  readAngularVelocity(angular, body);
}

export function setPropVelocity(prop: Prop, linear: Vector, turning: Vector): void {
  wake(prop);
  prop.velocity.copy(linear);
  findSpinFor(prop.spin, prop, turning);
  limitMotion(prop.velocity, prop.spin, prop);
}

/** After that, and after `readProp`. */
export function applyProp(body: Body, motion: DynamicMotion | null): void {
  if (body.motion !== MotionKind.Dynamic) {
    dropProp(body);
    return;
  }
  let prop = propOf(body);
  if (!prop) {
    // A body that is being added has not been filed, and nothing rests on it.
    if (body.filing !== Filing.None) releaseProps(body, false);
    prop = addProp(body, changetype<PropSettings>(motion));
  }
  if (motion) copyRecord<PropSettings>(prop, motion);
  prop.id = body.id;
  prop.frame = bodies.find(prop.frameId);
  forgetSupport(prop);
  weigh(prop);
  const linear = motion && motion.hasLinear ? motion.linear : velocity;
  setPropVelocity(prop, linear, motion && motion.hasAngular ? motion.angular : angular);
}

export function addImpulse(body: Body, command: ImpulseCommand): Status {
  const prop = propOf(body);
  if (!prop) return Status.WrongMotion;
  if (!isNoLongerThan(command.vector, MAX_FORCE) || !command.point.isWithin(MAX_COORDINATE)) return Status.Malformed;
  const speed = min(ratio(direction.setDirection(command.vector), prop.kilograms) >> 6, 2 * MAX_SPEED);
  if (command.vector.isZero()) return Status.Ok;
  wake(prop);
  prop.velocity.advance(direction, speed);
  if (command.hasPoint) {
    angular.setDifference(body.center, command.point);
    angular.limitLength(MAX_EXTENT);
    angular.setCross(direction, angular);
    restingAxesOf(prop).unrotate(angular, angular);
    divideByRadii(angular, angular, prop);
    angular.limitLength(LONGEST_ARM);
    prop.spin.advance(angular, speed << 6);
  }
  limitMotion(prop.velocity, prop.spin, prop);
  return Status.Ok;
}

export function setGravity(command: GravityCommand): Status {
  if (!isWithin(command.gravity, 0, MAX_GRAVITY)) return Status.Malformed;
  for (let index = 0; index < props.count; index++) wake(props.at(index));
  dynamics.gravity = command.gravity;
  return Status.Ok;
}
