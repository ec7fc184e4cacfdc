import type { Rotation, Vector } from '../types.js';
import type { Jolt } from './module.js';

/** Jolt's getters return one shared object each, which the next call overwrites. */
export function copyVector(from: Jolt.Vec3 | Jolt.RVec3): Vector {
  return { x: from.GetX(), y: from.GetY(), z: from.GetZ() };
}

export function copyRotation(from: Jolt.Quat): Rotation {
  return { x: from.GetX(), y: from.GetY(), z: from.GetZ(), w: from.GetW() };
}
