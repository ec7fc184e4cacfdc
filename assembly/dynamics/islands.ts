import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { fixedRootOf } from '../body/hierarchy';
import { ONE, scale } from '../math/fixed';
import { Vector } from '../math/vector';
import { contacts, PropContact } from './contact';
import { JointState, joints } from './joint';
import { Prop, propOf, props } from './prop';
import { ConstraintKind, Step } from './step';

// An island is props that touch or are joined. They sleep and wake together, and have one support: the body that bears
// most of their weight. Islands are worked out anew on each tick, so they have no history.

/** Per second squared: what an island is weighed by. */
export const NOMINAL_GRAVITY: i64 = 20;

const up = Vector.scratch();

export function leaderOf(prop: Prop): Prop {
  while (prop.link !== prop) {
    prop.link = prop.link.link;
    prop = prop.link;
  }
  return prop;
}

function unite(first: Prop | null, second: Prop | null): void {
  if (!first || !second) return;
  const one = leaderOf(first);
  const other = leaderOf(second);
  if (one.id < other.id) other.link = one;
  else one.link = other;
}

/** Stirs all that slept with a prop that is stirred. */
export function spreadStirring(): void {
  for (let index = 0; index < props.count; index++) props.at(index).link = props.at(index);
  for (let at = contacts.start; at < contacts.end; at = changetype<PropContact>(at).end) {
    const contact = changetype<PropContact>(at);
    unite(propOf(bodies.find(contact.propId)), propOf(bodies.find(contact.otherId)));
  }
  for (let index = 0; index < joints.count; index++)
    unite(propOf(joints.at(index).work.body), propOf(joints.at(index).work.to));
  for (let index = 0; index < props.count; index++)
    if (props.at(index).isStirred) leaderOf(props.at(index)).isStirred = true;
  for (let index = 0; index < props.count; index++) props.at(index).isStirred = leaderOf(props.at(index)).isStirred;
}

/** What a body moves with, as one: a prop's support, and else the highest body that it is fixed to. Null is the world. */
export function carrierOf(body: Body | null): Body | null {
  if (!body || body.isOnProp) return null;
  return body.prop ? body.support : fixedRootOf(body);
}

function isMoving(body: Body | null): bool {
  return body !== null && body.isMoving;
}

/** For two that `carrierOf` has given. */
export function moveAsOne(first: Body | null, second: Body | null): bool {
  return first === second || !(isMoving(first) || isMoving(second));
}

/** The present support counts double, so that two which bear alike do not take turns. */
function offerSupport(prop: Prop, body: Body | null, bearing: i64): void {
  const leader = leaderOf(prop);
  const support = carrierOf(body);
  if (support && support.id === leader.supportId) bearing *= 2;
  if (bearing <= leader.bestBearing) return;
  leader.bestBearing = bearing;
  leader.body.support = support;
}

/** What bears no weight counts in this order. Each is over twice the one before. */
const FRAME_BEARING: i64 = 1;
const CHARACTER_BEARING: i64 = 4;
const WATER_BEARING: i64 = 16;
const TOUCH_BEARING: i64 = 64;

/** Before a solve: links the props that it will move into islands, and weighs those. */
export function findIslands(step: Step): void {
  const constraints = step.constraints;
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    prop.link = prop;
    prop.islandKilograms = prop.islandWork = prop.islandHalvings = prop.strain = prop.bestBearing = 0;
    prop.pinchForce = i64.MAX_VALUE;
  }
  for (let index = 0; index < constraints.count; index++)
    unite(constraints.at(index).prop, constraints.at(index).otherProp);
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    if (!prop.isActive) continue;
    const leader = leaderOf(prop);
    leader.islandKilograms += prop.kilograms;
    leader.islandHalvings = max(leader.islandHalvings, prop.stepHalvings);
    prop.body.support = null;
  }
}

/** After the solve: gives each prop that it has moved its island's support. */
export function findSupports(step: Step): void {
  const constraints = step.constraints;
  for (let index = 0; index < constraints.count; index++) {
    const constraint = constraints.at(index);
    if (constraint.otherProp || constraint.kind === ConstraintKind.Rider) continue;
    let bearing = CHARACTER_BEARING;
    if (constraint.kind !== ConstraintKind.Capsule) {
      up.setDirection(constraint.prop.fall);
      bearing = TOUCH_BEARING + scale(constraint.force, min(max<i64>(-up.along(constraint.normal), 0), ONE));
    }
    offerSupport(constraint.prop, constraint.other, bearing);
  }
  for (let index = 0; index < props.count; index++) {
    const prop = props.at(index);
    const frame = prop.frame;
    if (!prop.isActive) continue;
    if (prop.water) offerSupport(prop, prop.water, WATER_BEARING);
    if (frame && !frame.prop) offerSupport(prop, frame, FRAME_BEARING);
  }
  for (let index = 0; index < props.count; index++)
    if (props.at(index).isActive) props.at(index).body.support = leaderOf(props.at(index)).body.support;
}

/** For a leader: whether anything at all could be holding its island up. */
export function isBorne(leader: Prop): bool {
  return leader.bestBearing >= CHARACTER_BEARING;
}

/** Whether a joint keeps its props awake. */
export function isDriving(joint: JointState): bool {
  return joint.motorForce !== 0 && joint.motorSpeed !== 0;
}
