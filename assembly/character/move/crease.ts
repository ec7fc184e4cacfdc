import { Body } from '../../body/body';
import { ONE } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Plane, PlaneSet } from '../collide/plane-solver';
import { lockedPart } from '../state/locked-axis';
import { WALL_LEAN } from '../state/tolerances';
import { addBearing, findJointPush, flattestOf } from './bearing';
import { MoveContext } from './move-context';

// The floor of a wedge. Steep faces that lean against each other hold a capsule on their crease, or at the point where
// three meet. A plane through that is a floor like any other, and the faces cut it in the one line that can be walked.

/** The cosine of 120°. Seen from above, sides that face each other less squarely make a corner, which stops one on a floor. */
const FACING: i64 = -ONE >> 1;

const bearings = PlaneSet.reserve();
const first = Vector.scratch();
const second = Vector.scratch();
const point = Vector.scratch();

/** Other characters and a lift's rim hold nobody up. */
function canBear(context: MoveContext, wall: Plane): bool {
  return wall.body !== null || (context.character.isInPlane && abs(lockedPart(wall, context.character)) === ONE);
}

function isMouthOfGroove(one: Plane, other: Plane): bool {
  if (max(one.z, other.z) <= WALL_LEAN) return false;
  first.set(one.x, one.y, 0);
  second.set(other.x, other.y, 0);
  first.setDirection(first);
  second.setDirection(second);
  return first.along(second) < FACING;
}

/**
 * After a solve of the barriers that were cut from `walls`: the body that carries the character, if those that bind it
 * make a wedge that it can stand in. Then `floor` is that wedge's.
 */
export function findCrease(floor: Plane, context: MoveContext, walls: PlaneSet, isWedged: bool): Body | null {
  const barriers = context.barriers;
  const sides = popcnt(barriers.binding);
  if (sides < 2 || !context.support.isGround) return null;
  bearings.count = 0;
  let side: Plane | null = null;
  let isOpen = isWedged;
  for (let index = 0; index < barriers.count; index++) {
    const wall = walls.at(barriers.at(index).wallIndex);
    if (!barriers.isBinding(index) || !canBear(context, wall)) continue;
    isOpen = isOpen || (side !== null && isMouthOfGroove(side, wall));
    side = wall;
    addBearing(bearings, wall, wall.body).wallIndex = barriers.at(index).wallIndex;
  }
  if (!isOpen || !findJointPush(floor, bearings) || !context.isWalkable(floor)) return null;
  // With each side where it truly is, the weight comes to rest on the crease.
  for (let index = 0; index < bearings.count; index++)
    bearings.at(index).minShift += walls.at(bearings.at(index).wallIndex).minShift;
  const flattest = flattestOf(bearings);
  if (!flattest || !bearings.solve(point)) return null;
  point.z -= ONE;
  floor.minShift = point.along(floor);
  return flattest.body;
}
