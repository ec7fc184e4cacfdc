import type { RotationLike, VectorLike } from 'surefoot';
import { add, addScaled, cross, normalize, scale, subtract, toVec, type Vec, ZERO } from './vectors.js';

export type Quaternion = readonly [number, number, number, number];

export interface Pose {
  position: Vec;
  rotation: Quaternion;
}

export const IDENTITY: Quaternion = [0, 0, 0, 1];

/** Normalised again, because a rounded quaternion would also scale what it turns. */
export function toQuaternion(q: RotationLike): Quaternion {
  const [x, y, z, w] = 'x' in q ? [q.x, q.y, q.z, q.w] : [q[0], q[1], q[2], q[3]];
  const size = Math.sqrt(x * x + y * y + z * z + w * w);
  return [x / size, y / size, z / size, w / size];
}

export function toPose(position: VectorLike = ZERO, rotation: RotationLike = IDENTITY): Pose {
  return { position: toVec(position), rotation: toQuaternion(rotation) };
}

export function about(axis: Vec, angle: number): Quaternion {
  return [...scale(normalize(axis), Math.sin(angle / 2)), Math.cos(angle / 2)];
}

export const inverse = (q: Quaternion): Quaternion => [-q[0], -q[1], -q[2], q[3]];

/** The rotation that applies `second` after `first`. */
export function compose(second: Quaternion, first: Quaternion): Quaternion {
  const [ax, ay, az, aw] = second;
  const [bx, by, bz, bw] = first;
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

export function rotate(q: Quaternion, v: Vec): Vec {
  const axis: Vec = [q[0], q[1], q[2]];
  const twice = scale(cross(axis, v), 2);
  return add(addScaled(v, twice, q[3]), cross(axis, twice));
}

export function angleBetween(a: Quaternion, b: Quaternion): number {
  const [x, y, z, w] = compose(inverse(a), b);
  return 2 * Math.atan2(Math.hypot(x, y, z), Math.abs(w));
}

export const toWorld = (pose: Pose, point: Vec): Vec => add(pose.position, rotate(pose.rotation, point));
export const toLocal = (pose: Pose, point: Vec): Vec => rotate(inverse(pose.rotation), subtract(point, pose.position));
