import { DEBUG, TAKES_SHORT_CUTS } from '../../base/debug';
import { copyRecord, element } from '../../base/storage';
import { tickRate } from '../../body/clock';
import { dotFlat } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Plane, PlaneSet } from '../collide/plane-solver';
import { Character } from '../state/character';
import { lockedAxisOf } from '../state/locked-axis';
import { TOUCH } from '../state/tolerances';

export const MAX_CONSTRAINTS: i32 = 256;
/** With the two sides of a locked axis. */
const CAPACITY: i32 = MAX_CONSTRAINTS + 2;
/** A move may cross a constraint by this much (15 µm): the rounding of a few solves. */
const CONSTRAINT_SLACK: i64 = TOUCH >> 2;

/** Ties go by geometry, with signs last, so that neither the order of the planes nor a mirror matters. */
function precedes(a: Plane, b: Plane): bool {
  if (a.z !== b.z) return a.z > b.z;
  if (abs(a.x) !== abs(b.x)) return abs(a.x) < abs(b.x);
  return a.x !== b.x ? a.x < b.x : a.y < b.y;
}

/**
 * Collision planes that are no body's surface, such as those that keep a character off its neighbours. A move meets them
 * as it meets walls, in the same solve. They are in the character's axes, from where its move begins, and standing still
 * keeps to all of them. The planes follow these fields.
 */
@unmanaged
export class Constraints {
  count: i32;
  unused: i32;

  @inline static reserve(): Constraints {
    return changetype<Constraints>(memory.data(offsetof<Constraints>() + CAPACITY * offsetof<Plane>(), 8));
  }

  @inline at(index: i32): Plane {
    if (DEBUG) assert(<u32>index < <u32>min(this.count, CAPACITY), 'Past the last constraint');
    return element<Plane>(changetype<usize>(this) + offsetof<Constraints>(), index);
  }

  /** The move may go `room` against the normal. */
  add(normal: Vector, room: i64): void {
    if (DEBUG) assert(room >= 0, 'Standing still must keep to a constraint');
    this.count++;
    const plane = this.at(this.count - 1);
    plane.copy(normal);
    plane.minShift = -room;
  }

  @inline get isFull(): bool {
    return this.count >= MAX_CONSTRAINTS;
  }

  /** For a further move, from where one by `offset` has ended. */
  shift(offset: Vector): void {
    for (let index = 0; index < this.count; index++)
      this.at(index).minShift = min<i64>(this.at(index).shortfall(offset), 0);
  }

  /** The plane that a position lies furthest behind, if any. */
  @inline crossedAt(position: Vector): Plane | null {
    return this.count === 0 ? null : this.mostCrossed(position);
  }

  private mostCrossed(position: Vector): Plane | null {
    let worst: Plane | null = null;
    let furthest = CONSTRAINT_SLACK;
    for (let index = 0; index < this.count; index++) {
      const plane = this.at(index);
      // A level move, or an upright plane, is the usual case.
      const isFlat = TAKES_SHORT_CUTS && (position.z === 0 || plane.z === 0);
      const shortfall = isFlat
        ? plane.minShift - dotFlat(position.x, position.y, plane.x, plane.y)
        : plane.shortfall(position);
      if (shortfall < furthest || (shortfall === furthest && !(worst && precedes(plane, worst)))) continue;
      worst = plane;
      furthest = shortfall;
    }
    return worst;
  }

  isTouchedAt(position: Vector): bool {
    for (let index = 0; index < this.count; index++) if (this.at(index).shortfall(position) >= -TOUCH) return true;
    return false;
  }
}

export const NO_CONSTRAINTS = changetype<Constraints>(memory.data(offsetof<Constraints>(), 8));

const locked = Constraints.reserve();
const back = Vector.scratch();

/** The same constraints and the two sides of a character's locked axis. Valid until the next call. */
export function withLockedAxis(constraints: Constraints, character: Character): Constraints {
  locked.count = constraints.count;
  for (let index = 0; index < constraints.count; index++) copyRecord(locked.at(index), constraints.at(index));
  back.setMultiple(lockedAxisOf(character), -1);
  locked.add(lockedAxisOf(character), 0);
  locked.add(back, 0);
  return locked;
}

/** Adds a constraint to the planes of a solve for shifts from `target`. It leaves the speed that its room allows. */
export function addConstraintPlane(planes: PlaneSet, constraint: Plane, target: Vector): void {
  planes.add(constraint, constraint.shortfall(target), null).minSpeed = constraint.minShift * tickRate;
}
