import { add, cross, dot, subtract } from '../math/vectors.js';
import type { Vector } from '../types.js';
import { copyVector } from './copies.js';
import type { Jolt } from './module.js';
import type { Physics } from './physics.js';

/** A body's velocity, in m/s and rad/s. */
export interface Twist {
  linear: Vector;
  angular: Vector;
}

/** Newtons, at a point of the world. */
export interface Force {
  body: Jolt.Body;
  point: Vector;
  force: Vector;
}

export function twistOf(body: Jolt.Body): Twist {
  return { linear: copyVector(body.GetLinearVelocity()), angular: copyVector(body.GetAngularVelocity()) };
}

/** From the centre of mass to a point of the world. */
export function armOf(body: Jolt.Body, point: Vector): Vector {
  return subtract(point, copyVector(body.GetCenterOfMassPosition()));
}

export function velocityAt({ linear, angular }: Twist, arm: Vector): Vector {
  return add(linear, cross(angular, arm));
}

/** The speed that a point of a free body gains along a direction, for each newton-second along it. */
export function mobilityOf(physics: Physics, body: Jolt.Body, arm: Vector, direction: Vector): number {
  const motion = body.GetMotionProperties();
  const lever = cross(arm, direction);
  const spin = copyVector(motion.MultiplyWorldSpaceInverseInertiaByVector(body.GetRotation(), physics.vector(lever)));
  return motion.GetInverseMass() + dot(spin, lever);
}

/** A force and not an impulse, so that it is spread over the collision steps and does not make the body bounce. */
export function applyForce(physics: Physics, { body, force, point }: Force): void {
  physics.bodies.AddForce(
    body.GetID(),
    physics.vector(force),
    physics.position(point),
    physics.jolt.EActivation_Activate,
  );
}
