import { setPose } from '../body/delta';
import { divide, METRE } from '../math/fixed';
import { Pose } from '../math/pose';
import { Quaternion } from '../math/quaternion';
import { toTurn } from '../math/trigonometry';
import { Vector } from '../math/vector';
import { divideByRadii, fastestTurnOf } from './inertia';
import { Prop } from './prop';
import { Step, setQuotient } from './step';

const axis = Vector.scratch();
const turn = Quaternion.scratch();

/**
 * Where some substeps have taken a prop's centre of mass and its rotation. `rotation` may be the prop's own. True if it
 * has turned less than the solver asks, because that is too fast.
 */
export function findPoseAfter(center: Vector, rotation: Quaternion, step: Step, prop: Prop, substeps: i64): bool {
  const sum = prop.speeds.sum;
  axis.setMultiple(prop.stepVelocity, substeps);
  axis.add(sum.linear);
  setQuotient(axis, axis, step.substepRate);
  center.setSum(axis, prop.axes.origin);
  rotation.copy(prop.rotation);
  divideByRadii(axis, sum.spin, prop);
  prop.axes.rotate(axis, axis);
  const wanted = axis.setDirection(axis);
  const speed = min(wanted, fastestTurnOf(prop) * substeps);
  // Half the angle, with 32 fraction bits.
  const halfAngle = divide(speed * ((1 << 30) / METRE) * 2, step.substepRate);
  if (halfAngle === 0) return false;
  turn.setAbout(axis, toTurn(halfAngle));
  rotation.setProduct(turn, rotation);
  rotation.normalize();
  return speed < wanted;
}

/** Derives its `pose` and its `axes` from its rotation and a centre of mass. */
export function poseProp(prop: Prop, center: Vector): void {
  const axes: Pose = prop.axes;
  setPose(prop.pose, prop.body, center, prop.rotation);
  if (prop.isOffset) axes.setProduct(prop.pose, prop.principal);
  else axes.copy(prop.pose);
  axes.origin.copy(center);
}
