import type { RotationLike, VectorLike } from 'surefoot';
import { add, norm, normalize, scale, toVec, type Vec, ZERO } from './vectors.js';

export type Quaternion = readonly [number, number, number, number];

export interface Pose {
  position: Vec;
  rotation: Quaternion;
}

export const IDENTITY: Quaternion = [0, 0, 0, 1];

/** Normalised again, because a rounded quaternion would also scale what it turns. */
export function toQuaternion(q: RotationLike): Quaternion {
  const { x, y, z, w } = 'x' in q ? q : { x: q[0], y: q[1], z: q[2], w: q[3] };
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

/** Written out, because the checker spends much of its time here. A `sense` of -1 turns the other way. */
function turn(q: Quaternion, sense: number, x: number, y: number, z: number): Vec {
  const w = sense * q[3];
  const twiceX = 2 * (q[1] * z - q[2] * y);
  const twiceY = 2 * (q[2] * x - q[0] * z);
  const twiceZ = 2 * (q[0] * y - q[1] * x);
  return [
    x + twiceX * w + (q[1] * twiceZ - q[2] * twiceY),
    y + twiceY * w + (q[2] * twiceX - q[0] * twiceZ),
    z + twiceZ * w + (q[0] * twiceY - q[1] * twiceX),
  ];
}

export const rotate = (q: Quaternion, v: Vec): Vec => turn(q, 1, v[0], v[1], v[2]);

export function angleBetween(a: Quaternion, b: Quaternion): number {
  const [x, y, z, w] = compose(inverse(a), b);
  return 2 * Math.atan2(norm(x, y, z), Math.abs(w));
}

export function isSamePose({ position: a, rotation: p }: Pose, { position: b, rotation: q }: Pose): boolean {
  return a[0] === b[0] && a[1] === b[1] && a[2] === b[2] && p[0] === q[0] && p[1] === q[1] && p[2] === q[2];
}

export const toWorld = (pose: Pose, point: Vec): Vec => add(pose.position, rotate(pose.rotation, point));
export const toLocal = ({ position, rotation }: Pose, point: Vec): Vec =>
  turn(rotation, -1, point[0] - position[0], point[1] - position[1], point[2] - position[2]);

/** A pose in the space of another. */
export function poseWithin(outer: Pose, { position, rotation }: Pose): Pose {
  return { position: toLocal(outer, position), rotation: compose(inverse(outer.rotation), rotation) };
}
