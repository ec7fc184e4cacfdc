import { allocate, copyRecord } from '../base/storage';
import { placeOf } from '../base/table';
import { Body } from '../body/body';
import { tickRate } from '../body/clock';
import { MassProperties, massOf, measureMass } from '../collision/mass';
import { Shape, ShapeKind } from '../collision/shape';
import { divide, METRE, ONE, ratio, scale, shiftDown } from '../math/fixed';
import { MAX_SPEED } from '../math/limits';
import { Matrix } from '../math/matrix';
import { NO_TURN, Quaternion } from '../math/quaternion';
import { squareRoot } from '../math/roots';
import { Vector, ZERO } from '../math/vector';
import { PROP_BYTES, Prop, PropSettings, propOf, props } from './prop';

// What follows from a prop's shape and mass, and the way between angular velocity and spin.

export const INVERSE_BITS: i64 = 22;
/** A smaller radius of gyration is raised to this (1 mm), so that its inverse is a factor that `scale` takes. */
const LEAST_RADIUS: i64 = METRE >> 10;
/** Radii are raised until no point is more than this many of the largest from the centre, which keeps the rows short. */
const MOST_RADII_OF_REACH: i64 = 6;
const WATER_DENSITY: i64 = 1000 * METRE;
const MOST_BUOYANCY: i64 = 1024 * ONE;
/** Radians a second. A step takes the points of a turning shape to move straight, which does a sphere no harm. */
const FASTEST_TURN: i64 = 47;
const FASTEST_SPHERE_TURN: i64 = 180;
/** Radians. A tick's change of pose must be under half a turn to say which way it went. */
const WIDEST_TURN_IN_TICK: i64 = 3;
export const MAX_PROP_SPIN: i64 = 128 * METRE;

const measured = MassProperties.reserve();
const axes = Matrix.scratch();
const turning = Vector.scratch();
const offset = Vector.scratch();

/** For a shape that has no `propShapeFault`. Valid until the next call. */
export function measureShape(shape: Shape): MassProperties {
  measureMass(measured, shape);
  return measured;
}

export function kilogramsOf(settings: PropSettings, properties: MassProperties): i64 {
  return settings.mass ? settings.mass : massOf(properties, settings.density);
}

export function reachFrom(centerOfMass: Vector, properties: MassProperties): i64 {
  offset.setDifference(centerOfMass, properties.center);
  return properties.greatestExtent + offset.length();
}

function inverseOf(radius: i64, raise: i64): i64 {
  return divide(METRE << INVERSE_BITS, max(scale(raise, radius), LEAST_RADIUS));
}

function halfExtentFor(radius: i64, second: i64, third: i64): i64 {
  return squareRoot(3 * ((second * second + third * third - radius * radius) >> 1));
}

/** Derives all that follows from its settings, its shape and its centre of mass. */
export function weigh(prop: Prop): void {
  const body = prop.body;
  const radii = measureShape(body.shape).radii;
  prop.kilograms = kilogramsOf(prop, measured);
  prop.buoyancy = min(ratio(massOf(measured, WATER_DENSITY), prop.kilograms), MOST_BUOYANCY);
  prop.reach = reachFrom(body.centerOfMass, measured);
  prop.leastExtent = measured.leastExtent;
  prop.principal.setRotation(measured.axes);
  prop.principal.origin.copy(body.centerOfMass);
  prop.isOffset = !(body.centerOfMass.isZero() && measured.axes.equals(NO_TURN));
  const x = radii.x;
  const y = radii.y;
  const z = radii.z;
  const raise = max(ratio(prop.reach, MOST_RADII_OF_REACH * max(max(x, y), z)), ONE);
  prop.inverseRadii.set(inverseOf(x, raise), inverseOf(y, raise), inverseOf(z, raise));
  prop.halfExtents.set(halfExtentFor(x, y, z), halfExtentFor(y, z, x), halfExtentFor(z, x, y));
}

/** Gives a body that has none a prop that is awake and at rest. It must then be weighed. */
export function addProp(body: Body, settings: PropSettings): Prop {
  const prop = allocate<Prop>(PROP_BYTES);
  copyRecord<PropSettings>(prop, settings);
  prop.id = body.id;
  prop.body = body;
  body.prop = changetype<usize>(prop);
  props.insert(placeOf(props, body.id), prop);
  return prop;
}

export function dropProp(body: Body): void {
  if (!propOf(body)) return;
  props.removeAt(placeOf(props, body.id));
  heap.free(body.prop);
  body.prop = 0;
  body.support = null;
}

/** Divides each part by its radius of gyration: a spin gives an angular velocity, and a lever's cross product an arm. */
export function divideByRadii(out: Vector, source: Vector, prop: Prop): void {
  const inverse = prop.inverseRadii;
  const bits = 30 - INVERSE_BITS;
  out.set(scale(source.x << bits, inverse.x), scale(source.y << bits, inverse.y), scale(source.z << bits, inverse.z));
}

/** Whether it looks the same however it is turned. */
export function isRound(prop: Prop): bool {
  return prop.body.shape.kind === ShapeKind.Sphere && !prop.isOffset;
}

/** In radians a second, as a length. */
export function fastestTurnOf(prop: Prop): i64 {
  return min(isRound(prop) ? FASTEST_SPHERE_TURN : FASTEST_TURN, WIDEST_TURN_IN_TICK * tickRate) * METRE;
}

/** The share of a spin that is not too fast. */
export function allowedShareOf(spin: Vector, prop: Prop): i64 {
  divideByRadii(turning, spin, prop);
  const fastest = fastestTurnOf(prop);
  return turning.span() > fastest ? min(ratio(fastest, turning.length()), ONE) : ONE;
}

export function limitMotion(velocity: Vector, spin: Vector, prop: Prop): void {
  velocity.limitLength(MAX_SPEED);
  spin.limitLength(MAX_PROP_SPIN);
  spin.setScaled(spin, allowedShareOf(spin, prop));
}

/** Its principal axes in the world, between ticks or where one begins. Valid until the next call. */
export function restingAxesOf(prop: Prop): Matrix {
  axes.setProduct(prop.body.pose, prop.principal);
  return axes;
}

/** From an angular velocity in the world. */
export function findSpinFor(out: Vector, prop: Prop, angular: Vector): void {
  const inverse = prop.inverseRadii;
  restingAxesOf(prop).unrotate(out, angular);
  const bits = 30 - INVERSE_BITS;
  out.set(ratio(out.x, inverse.x << bits), ratio(out.y, inverse.y << bits), ratio(out.z, inverse.z << bits));
}

/** The velocity and the spin that make a tick's travel and turn. */
export function findMotionFor(velocity: Vector, spin: Vector, prop: Prop, travel: Vector, turn: Quaternion): void {
  velocity.setMultiple(travel, tickRate);
  const halfAngle = turn.toAxis(offset);
  offset.setAdvanced(ZERO, offset, shiftDown(halfAngle * tickRate, 7));
  findSpinFor(spin, prop, offset);
  limitMotion(velocity, spin, prop);
}

/** In the world, for a prop that is awake. */
export function getAngularVelocity(out: Vector, prop: Prop): void {
  divideByRadii(out, prop.spin, prop);
  restingAxesOf(prop).rotate(out, out);
}
