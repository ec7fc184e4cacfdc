import { areNarrow } from './fixed';
import { Vector } from './vector';
import { ExactCross } from './wide';

// A bearing is a direction whose length is only known to lie between 1/2 and 2. It takes no root to make, and serves
// wherever a sign or a ratio is all that is wanted.

const exact = ExactCross.reserve();

/** Zero stays zero. */
export function setBearing(out: Vector, x: i64, y: i64, z: i64): void {
  const spare = clz(abs(x) | abs(y) | abs(z)) - 1;
  out.set((x << spare) >> 33, (y << spare) >> 33, (z << spare) >> 33);
}

/** The bearing of `a × b`, to 30 bits however nearly parallel they are. Their parts are below 2^40. */
export function setCrossBearing(out: Vector, a: Vector, b: Vector): void {
  if (areNarrow(a.x, a.y, a.z) && areNarrow(b.x, b.y, b.z)) {
    setBearing(out, a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
  } else {
    exact.set(a, b);
    exact.toDirection(out);
  }
}

/** Whether two bearings are more than a right angle apart. */
export function areOpposed(a: Vector, b: Vector): bool {
  return a.x * b.x + a.y * b.y + a.z * b.z < 0;
}
