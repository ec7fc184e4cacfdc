import { checkAngle, checkNumber } from '../host/encoding/values.js';
import { checkAxis } from '../host/encoding/vectors.js';
import * as portable from '../math/trigonometry.js';
import type { Rotation, VectorLike } from '../types.js';

/** `Math.sin`, with the same bits on every engine. */
export function sin(angle: number): number {
  return portable.sin(checkAngle(angle, 'angle'));
}

/** `Math.cos`, with the same bits on every engine. */
export function cos(angle: number): number {
  return portable.cos(checkAngle(angle, 'angle'));
}

/** `Math.atan2`, with the same bits on every engine. Zero has no sign here, and `atan2(0, 0)` is 0. */
export function atan2(y: number, x: number): number {
  return portable.atan2(checkNumber(y, 'y'), checkNumber(x, 'x'));
}

/** The right-handed rotation by `angle` about `axis`, which need not have length 1. */
export function rotation_about(axis: VectorLike, angle: number): Rotation {
  const { x, y, z } = checkAxis(axis, 'axis', false);
  const half = checkAngle(angle, 'angle') / 2;
  const size = sin(half);
  // Adding zero turns -0 into 0.
  return { x: x * size + 0, y: y * size + 0, z: z * size + 0, w: cos(half) };
}
