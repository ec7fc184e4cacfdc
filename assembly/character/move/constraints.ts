import { DEBUG } from '../../base/debug';
import { element } from '../../base/storage';
import { tickRate } from '../../body/clock';
import { clamp, ONE, ratio } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { Plane, PlaneSet } from '../collide/plane-solver';
import { Character } from '../state/character';
import { MAX_ROUNDS, NOISE, TOUCH, WALL_LEAN } from '../state/tolerances';

export const MAX_CONSTRAINTS: i32 = 256;
/** Each retry of a constrained move adds a plane for what turned the last try aside. */
export const MAX_TRIES: i32 = 6;
/** A move may cross a constraint by this much (15 µm): the rounding of a few solves. */
const CONSTRAINT_SLACK: i64 = TOUCH >> 2;

const active = PlaneSet.reserve();
const shift = Vector.scratch();
const level = Vector.scratch();

/** Ties go by geometry, with signs last, so that neither the order of the planes nor a mirror matters. */
function precedes(a: Plane, b: Plane): bool {
  if (a.z !== b.z) return a.z > b.z;
  if (abs(a.x) !== abs(b.x)) return abs(a.x) < abs(b.x);
  return a.x !== b.x ? a.x < b.x : a.y < b.y;
}

/**
 * Collision planes that a character's own move must not cross, and that are no body's surface: they keep it off other
 * characters and inside a lift's rim. Standing still keeps to all of them. They are in the character's axes, and their
 * `minShift` is from where the move begins. The planes follow these fields.
 */
@unmanaged
export class Constraints {
  count: i32;
  unused: i32;

  @inline static reserve(): Constraints {
    return changetype<Constraints>(
      memory.data(offsetof<Constraints>() + (MAX_CONSTRAINTS + MAX_TRIES) * offsetof<Plane>(), 8),
    );
  }

  @inline at(index: i32): Plane {
    if (DEBUG) assert(<u32>index < <u32>min(this.count, MAX_CONSTRAINTS + MAX_TRIES), 'Past the last constraint');
    return element<Plane>(changetype<usize>(this) + offsetof<Constraints>(), index);
  }

  add(normal: Vector, minShift: i64): void {
    this.count++;
    const plane = this.at(this.count - 1);
    plane.copy(normal);
    plane.minShift = min<i64>(minShift, 0);
  }

  /** Of the first `count` planes, the one that a move crosses furthest, if any by more than `slack`. */
  private mostCrossed(move: Vector, count: i32, slack: i64): Plane | null {
    let worst: Plane | null = null;
    let furthest = slack;
    for (let index = 0; index < count; index++) {
      const plane = this.at(index);
      const shortfall = plane.shortfall(move);
      if (shortfall < furthest || (shortfall === furthest && !(worst && precedes(plane, worst)))) continue;
      worst = plane;
      furthest = shortfall;
    }
    return worst;
  }

  /** Whether a move keeps to the first `count` planes. */
  allows(move: Vector, count: i32): bool {
    return this.mostCrossed(move, count, CONSTRAINT_SLACK) === null;
  }

  /** Sets `move` to the nearest to `wish` that crosses no plane. With `isLevel` its height is left alone. False if there is none. */
  fit(move: Vector, wish: Vector, isLevel: bool): bool {
    move.copy(wish);
    active.count = 0;
    if (!isLevel) {
      // Pressing against another character gives no height.
      level.set(0, 0, -ONE);
      active.add(level, min<i64>(wish.z, 0), null);
    }
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const plane = this.mostCrossed(move, this.count, 4 * NOISE);
      if (!plane) return true;
      let minShift = plane.shortfall(wish);
      level.copy(plane);
      if (isLevel) {
        level.z = 0;
        const sine = level.setDirection(level);
        if (sine < WALL_LEAN) return false;
        minShift = ratio(minShift, sine);
      }
      active.add(level, minShift, null);
      if (!active.solve(shift)) return false;
      move.setSum(wish, shift);
    }
    return false;
  }
}

/** Slows a velocity to what a plane has room for. */
function brake(velocity: Vector, normal: Vector, room: i64): void {
  velocity.advance(normal, max<i64>(-room * tickRate - velocity.along(normal), 0));
}

/** Takes away the velocity that ran into the constraints that `moved` has ended at. */
export function brakeAtConstraints(character: Character, constraints: Constraints, moved: Vector): void {
  // Of two that it ends at, braking for one may turn it into the other, so it then keeps only what it achieved.
  let touched: Plane | null = null;
  for (let index = 0; index < constraints.count; index++) {
    const plane = constraints.at(index);
    if (plane.shortfall(moved) < -TOUCH) continue;
    if (touched) {
      brakeToMove(character, moved);
      return;
    }
    touched = plane;
  }
  if (!touched) return;
  brake(character.fall, touched, -touched.minShift);
  level.set(touched.x, touched.y, 0);
  const sine = level.setDirection(level);
  if (abs(touched.z) > sine) return;
  brake(character.steering, level, -touched.minShift);
  if (character.isGrounded) brake(character.inherited, level, -touched.minShift);
}

function keepAlong(velocity: Vector, direction: Vector, most: i64): void {
  velocity.setAdvanced(ZERO, direction, clamp(velocity.along(direction), 0, most));
}

/** Leaves no more of its own velocity than a move bears out. */
export function brakeToMove(character: Character, moved: Vector): void {
  level.set(moved.x, moved.y, 0);
  const speed = level.setDirection(level) * tickRate;
  keepAlong(character.steering, level, speed);
  if (character.isGrounded) keepAlong(character.inherited, level, speed);
  const fallSpeed = level.setDirection(moved) * tickRate;
  // A jump or a fall between two others goes on as it was.
  if (abs(character.fallZ - moved.z * tickRate) > TOUCH * tickRate) keepAlong(character.fall, level, fallSpeed);
}
