import type { Vector, VectorLike } from './vector-types.js';

/** Radians a second and newton-metres for a hinge. Metres a second and newtons for a slider. */
export interface JointMotor {
  /** At 0 the motor is a brake. */
  speed: number;
  max_force: number;
}

/** It pulls towards the offset 0, where the joint was added. */
export interface JointSpring {
  /** Swings a second, whatever the masses. */
  frequency: number;
  /** 0 swings on and on, and 1 comes back quickest with no overshoot. Default 1. */
  damping?: number;
}

/** What `Joint.configure` can change. `null` takes a setting away. */
export interface JointSettings {
  /** Of a hinge, in radians within ±π, or of a slider, in metres. Default none. */
  limits?: readonly [lower: number, upper: number] | null;
  /** Of a hinge or a slider. Default none. */
  motor?: JointMotor | null;
  /** Of a hinge or a slider. Default none. */
  spring?: JointSpring | null;
  /** Of a rope, in metres. Default the distance between its anchors. */
  length?: number;
  /** Whether its two bodies collide with each other. Default true for a rope, and false for the others. */
  collide?: boolean;
}

export type JointType = 'hinge' | 'slider' | 'ball' | 'rope';

interface Ends<Reference> extends Pick<JointSettings, 'collide'> {
  /** Left out, one more than the highest joint id ever used. */
  id?: number;
  /** One of the two must be dynamic. With no `to`, the body is joined to the world. */
  body: Reference;
  to?: Reference | null;
  /** In the world. Default the body's position. */
  anchor?: VectorLike;
}

/** `Reference` is how a body is named. */
export type JointOptionsFor<Reference> = Ends<Reference> &
  (
    | ({ type: 'hinge' | 'slider'; axis: VectorLike } & Pick<JointSettings, 'limits' | 'motor' | 'spring'>)
    | { type: 'ball' }
    /** `to_anchor` is the rope's other end, in the world. Default the position of `to`. */
    | { type: 'rope'; to_anchor?: VectorLike; length?: number }
  );

/** What `Joint.get_anchors` gives, in the world. They part a little under load, and along a slider or a rope. */
export interface JointAnchors {
  anchor: Vector;
  to_anchor: Vector;
}
