import { ONE, shiftDown } from '../math/fixed';
import { Matrix } from '../math/matrix';
import { Quaternion } from '../math/quaternion';
import { Vector } from '../math/vector';
import { Body, MotionKind } from './body';
import { tickRate } from './clock';
import { pointVelocity } from './delta';
import { isDescendant } from './hierarchy';

// The velocity of one body relative to another, as a sum of what each link between them does in its parent's space.
// Ancestors that they share add nothing, not even by rounding, so it is the same on a ship that tumbles as on one at rest.

const turn = Quaternion.scratch();
const parentTurn = Matrix.scratch();
const axis = Vector.scratch();
const arm = Vector.scratch();
const travel = Vector.scratch();

/** Sets `travel` to the velocity that a child's own motion gives a point of the world. */
function findOwnVelocity(child: Body, parent: Body, point: Vector): void {
  arm.setDifference(child.center, parent.center);
  travel.setDifference(arm, child.travel);
  travel.add(parent.travel);
  parentTurn.setRotation(parent.turn);
  parentTurn.rotate(travel, travel);
  travel.setDifference(arm, travel);
  turn.setChange(parent.turn, child.turn);
  const halfAngle = turn.toAxis(axis);
  arm.setDifference(point, child.center);
  arm.setCross(axis, arm);
  arm.setScaled(arm, shiftDown(halfAngle, 1));
  travel.add(arm);
  travel.setMultiple(travel, tickRate);
}

/** Adds what a body and its ancestors do, up to the first that it shares with `other`. */
function addLinks(out: Vector, link: Body | null, other: Body | null, point: Vector, sign: i64): void {
  if (!link || isDescendant(other, link)) return;
  const parent = link.parent;
  addLinks(out, parent, other, point, sign);
  if (link.motion === MotionKind.Static) return;
  if (parent) findOwnVelocity(link, parent, point);
  else pointVelocity(travel, link, point);
  travel.setScaled(travel, sign * (ONE - link.policies.catchUpShare));
  out.add(travel);
}

/** At a point of the world and in its axes, less any catching up. Null stands for the world. */
export function lastingVelocityBetween(out: Vector, body: Body | null, observer: Body | null, point: Vector): void {
  out.clear();
  addLinks(out, body, observer, point, 1);
  addLinks(out, observer, body, point, -1);
}
