import { TAKES_SHORT_CUTS } from '../base/debug';
import { Bounds, ROTATION_MARGIN } from '../collision/bounds';
import { areNarrow, ONE, roundProduct, roundSize } from '../math/fixed';
import { MAX_COORDINATE } from '../math/limits';
import { Body, MotionKind } from './body';
import { noteLeaf, WORLD_CELL_BITS } from './broadphase';
import { boundAngle, bulge, forgetDelta } from './delta';

// The commonest mover is a driven platform that stays level, with its origin and its centre of mass in the middle of
// its bounds. This short cut makes its move in one pass.

const sweep = Bounds.scratch();

function isPlain(body: Body): bool {
  if (body.motion !== MotionKind.Driven || body.parent || (body.hasPolicies && body.policies.targetStep !== 0))
    return false;
  const shape = body.shape;
  const tilt = body.rotationX | body.rotationY | body.baseRotationX | body.baseRotationY;
  const offCenter = (shape.lowX + shape.highX) | (shape.lowY + shape.highY) | (shape.lowZ + shape.highZ);
  return (
    (tilt | offCenter) === 0 &&
    body.centerOfMass.isZero() &&
    areNarrow(shape.highX, shape.highY, 0) &&
    body.base.isWithin(MAX_COORDINATE)
  );
}

/** Does all that `proposePose` and `boundSweep` would, or else nothing and returns false. */
export function driveLevelBody(body: Body): bool {
  if (!TAKES_SHORT_CUTS || !isPlain(body)) return false;
  const z = body.baseRotationZ;
  const w = body.baseRotationW;
  const formerZ = body.rotationZ;
  const formerW = body.rotationW;
  const isTurning = z !== formerZ || w !== formerW;
  if (!isTurning && body.base.equals(body.center)) return false;
  body.isHeld = 0;
  body.clockStep = 0;
  body.backUps = 0;
  body.isMoving = true;
  body.isSelfMoving = true;
  body.isTurning = isTurning;
  body.isAtEdge = false;
  body.isSwept = true;
  body.stray = 0;
  forgetDelta(body);

  const turnZ = isTurning ? roundProduct(z * formerW - w * formerZ) : 0;
  const turnW = isTurning ? roundProduct(w * formerW + z * formerZ) : ONE;
  const angleBound = boundAngle(abs(turnZ));
  body.turn.set(0, 0, turnW < 0 ? -turnZ : turnZ, abs(turnW));
  body.angleBound = angleBound;
  body.travel.setDifference(body.base, body.center);
  body.previous.copyPose(body.pose);
  body.previousRotation.set(0, 0, formerZ, formerW);
  body.rotationZ = z;
  body.rotationW = w;
  body.center.copy(body.base);

  const pose = body.pose;
  const cosine = ONE - roundSize(2 * z * z);
  const sine = roundProduct(2 * z * w);
  pose.xx = cosine;
  pose.xy = -sine;
  pose.yx = sine;
  pose.yy = cosine;
  pose.origin.copy(body.base);

  const shape = body.shape;
  const halfX = roundSize(shape.highX * abs(cosine) + shape.highY * abs(sine)) + ROTATION_MARGIN;
  const halfY = roundSize(shape.highX * abs(sine) + shape.highY * abs(cosine)) + ROTATION_MARGIN;
  const halfZ = shape.highZ + ROTATION_MARGIN;
  const bounds = body.bounds;
  sweep.copy(bounds);
  bounds.low.set(body.baseX - halfX, body.baseY - halfY, body.baseZ - halfZ);
  bounds.high.set(body.baseX + halfX, body.baseY + halfY, body.baseZ + halfZ);
  sweep.mergeAndGrow(bounds, bulge(body.radius, angleBound));
  noteLeaf(body, body.leaf.moveTo(sweep, WORLD_CELL_BITS));
  return true;
}
