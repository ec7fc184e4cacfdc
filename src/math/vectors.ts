import type { Rotation, Vector } from '../types.js';

// Only the four operations and the square root, which every engine rounds alike.

export const ZERO: Readonly<Vector> = { x: 0, y: 0, z: 0 };
export const IDENTITY: Readonly<Rotation> = { x: 0, y: 0, z: 0, w: 1 };

export const vector = (x: number, y: number, z: number): Vector => ({ x, y, z });
export const dot = (a: Vector, b: Vector): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const scale = (a: Vector, factor: number): Vector => vector(a.x * factor, a.y * factor, a.z * factor);
export const multiplyParts = (a: Vector, b: Vector): Vector => vector(a.x * b.x, a.y * b.y, a.z * b.z);
export const add = (a: Vector, b: Vector): Vector => addScaled(a, b, 1);
export const subtract = (a: Vector, b: Vector): Vector => addScaled(a, b, -1);

export function addScaled(a: Vector, b: Vector, factor: number): Vector {
  return vector(a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor);
}

export function cross(a: Vector, b: Vector): Vector {
  return vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

export function rotate(rotation: Rotation, point: Vector): Vector {
  const twice = scale(cross(rotation, point), 2);
  return add(addScaled(point, twice, rotation.w), cross(rotation, twice));
}

/** The rotation that applies `outer` after `inner`. */
export function compose(outer: Rotation, inner: Rotation): Rotation {
  const { x, y, z } = addScaled(addScaled(cross(outer, inner), inner, outer.w), outer, inner.w);
  return { x, y, z, w: outer.w * inner.w - dot(outer, inner) };
}

export function normalizeRotation({ x, y, z, w }: Rotation): Rotation {
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  return { x: x / length, y: y / length, z: z / length, w: w / length };
}

export function lengthOf({ x, y, z }: Vector): number {
  return Math.sqrt(x * x + y * y + z * z);
}
