import type { VectorLike } from 'surefoot';

export type Vec = readonly [number, number, number];

export const ZERO: Vec = [0, 0, 0];
export const X: Vec = [1, 0, 0];
export const Y: Vec = [0, 1, 0];
export const Z: Vec = [0, 0, 1];

export const toVec = (v: VectorLike): Vec => ('x' in v ? [v.x, v.y, v.z] : [v[0], v[1], v[2]]);
export const add = (a: Vec, b: Vec): Vec => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec, b: Vec): Vec => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec, factor: number): Vec => [a[0] * factor, a[1] * factor, a[2] * factor];
export const dot = (a: Vec, b: Vec): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** `Math.hypot`, which is many times slower. */
export const norm = (x: number, y: number, z: number): number => Math.sqrt(x * x + y * y + z * z);
export const length = (a: Vec): number => Math.sqrt(dot(a, a));
export const distance = (a: Vec, b: Vec): number => norm(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
export const normalize = (a: Vec): Vec => scale(a, 1 / length(a));
export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));
export const radians = (degrees: number): number => (degrees * Math.PI) / 180;

export function cross(a: Vec, b: Vec): Vec {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function addScaled(a: Vec, b: Vec, factor: number): Vec {
  return [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];
}

export function mix(a: Vec, b: Vec, share: number): Vec {
  return addScaled(a, subtract(b, a), share);
}

/** The part of `a` at right angles to the unit vector `axis`. */
export function across(a: Vec, axis: Vec): Vec {
  return addScaled(a, axis, -dot(a, axis));
}

/** The level unit vector at `angle` from +X, with +Z up. */
export function heading(angle: number): Vec {
  return [Math.cos(angle), Math.sin(angle), 0];
}

/** Reads a flat array of coordinates. */
export function toPoints(coordinates: ArrayLike<number>): Vec[] {
  return Array.from({ length: coordinates.length / 3 }, (_, index) => [
    coordinates[3 * index],
    coordinates[3 * index + 1],
    coordinates[3 * index + 2],
  ]);
}
