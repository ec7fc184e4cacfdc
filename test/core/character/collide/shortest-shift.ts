// The plane solver's problem, by brute force in float64.
import { add, cross, dot, length, scale, type Vec, ZERO } from '../../../support/vectors.js';

/** Metres. Far above float64's rounding, far below the core's. */
const ON_PLANE = 1e-9;

export interface Plane {
  normal: Vec;
  need: number;
}

export const shortfall = ({ normal, need }: Plane, shift: Vec) => need - dot(normal, shift);

/** Not finite if the planes share no single point. */
function meeting(a: Plane, b: Plane, c: Plane): Vec {
  const term = (own: Plane, next: Plane, last: Plane) => scale(cross(next.normal, last.normal), own.need);
  return scale(add(add(term(a, b, c), term(b, c, a)), term(c, a, b)), 1 / dot(a.normal, cross(b.normal, c.normal)));
}

/** The shortest shift is zero, or the nearest point of one plane, of a crease of two or of a corner of three. */
export function shortestShift(planes: readonly Plane[]): Vec | undefined {
  const candidates = [ZERO];
  planes.forEach((a, first) => {
    candidates.push(scale(a.normal, a.need / dot(a.normal, a.normal)));
    planes.slice(0, first).forEach((b, second) => {
      candidates.push(meeting(a, b, { normal: cross(a.normal, b.normal), need: 0 }));
      for (const c of planes.slice(0, second)) candidates.push(meeting(a, b, c));
    });
  });
  return candidates
    .filter((shift) => Number.isFinite(length(shift)) && planes.every((plane) => shortfall(plane, shift) <= ON_PLANE))
    .sort((a, b) => length(a) - length(b))[0];
}
