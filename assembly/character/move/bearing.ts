import { Body } from '../../body/body';
import { ONE } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Plane, PlaneSet } from '../collide/plane-solver';

// What bears a character that stands on no one floor. Steep faces are ground together if their joint push is walkable.

/** Of the Z of a normal: about 0.001°. */
const SAME_SLOPE: i64 = ONE >> 16;

/** Adds a surface that a weight of `ONE` presses on, for a solve whose answer is the push that meets that weight. */
export function addBearing(bearings: PlaneSet, normal: Vector, body: Body | null): Plane {
  return bearings.add(normal, normal.z, body);
}

/** Sets `normal` to the direction of the joint push. False if there is too little to have one, as from a wall that leans by a hair. */
export function findJointPush(normal: Vector, bearings: PlaneSet): bool {
  return bearings.solve(normal) && normal.setDirection(normal) >= ONE >> 8;
}

/** The sides of a funnel differ only by rounding, which must not decide which of them carries the character. */
function isFlatter(plane: Plane, other: Plane): bool {
  if (abs(plane.z - other.z) > SAME_SLOPE || plane.body === other.body) return plane.z > other.z;
  return changetype<Body>(plane.body).id < changetype<Body>(other.body).id;
}

/** The surface whose body carries the character. */
export function flattestOf(bearings: PlaneSet): Plane | null {
  let flattest: Plane | null = null;
  for (let index = 0; index < bearings.count; index++) {
    const plane = bearings.at(index);
    if (plane.body && plane.z > 0 && (!flattest || isFlatter(plane, flattest))) flattest = plane;
  }
  return flattest;
}
