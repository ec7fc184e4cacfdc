import { tickRate } from '../../body/clock';
import { clamp, ONE, ratio } from '../../math/fixed';
import { element } from '../../base/storage';
import { Vector, ZERO } from '../../math/vector';
import { Character } from '../state/character';
import { Plane, PlaneSet } from '../collide/plane-solver';
import { MAX_ROUNDS, NOISE, TOUCH, WALL_LEAN } from '../state/tolerances';

// A fence is a plane that a character's own move must not cross, and that is no body's surface. Standing still
// keeps to all of them. They are in the character's axes, and their `need` is from where the move begins.

export const MAX_FENCES: i32 = 256;
/** Room for what the tries at one move have shown. */
export const MAX_LESSONS: i32 = 6;
/** A move may cross a fence by this much (15 µm): the rounding of a few solves. */
const FENCE_SLACK: i64 = TOUCH >> 2;

const fences = memory.data((MAX_FENCES + MAX_LESSONS) * offsetof<Plane>(), 8);
export let fenceCount = 0;

const active = PlaneSet.reserve();
const shift = Vector.scratch();
const level = Vector.scratch();

export function fenceAt(index: i32): Plane {
  return element<Plane>(fences, index);
}

export function keepFences(count: i32): void {
  fenceCount = count;
}

export function addFence(normal: Vector, need: i64): void {
  const fence = fenceAt(fenceCount++);
  fence.copy(normal);
  fence.need = min<i64>(need, 0);
}

/** Ties go by geometry, with signs last, so that neither the order of the fences nor a mirror matters. */
function precedes(a: Plane, b: Plane): bool {
  if (a.z !== b.z) return a.z > b.z;
  if (abs(a.x) !== abs(b.x)) return abs(a.x) < abs(b.x);
  return a.x !== b.x ? a.x < b.x : a.y < b.y;
}

/** Of the first `count` fences, the one that a move crosses furthest, if any by more than `slack`. */
function mostCrossed(move: Vector, count: i32, slack: i64): Plane | null {
  let worst: Plane | null = null;
  let furthest = slack;
  for (let index = 0; index < count; index++) {
    const fence = fenceAt(index);
    const shortfall = fence.shortfall(move);
    if (shortfall < furthest || (shortfall === furthest && !(worst && precedes(fence, worst)))) continue;
    worst = fence;
    furthest = shortfall;
  }
  return worst;
}

export function keepsToFences(move: Vector, count: i32): bool {
  return mostCrossed(move, count, FENCE_SLACK) === null;
}

/** The move nearest to `wish` that crosses no fence. With `isLevel` its height is left alone. False if there is none. */
export function fitToFences(move: Vector, wish: Vector, isLevel: bool): bool {
  move.copy(wish);
  active.count = 0;
  if (!isLevel) {
    // Pressing against another character gives no height.
    level.set(0, 0, -ONE);
    active.add(level, min<i64>(wish.z, 0), null);
  }
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const fence = mostCrossed(move, fenceCount, 4 * NOISE);
    if (!fence) return true;
    let need = fence.shortfall(wish);
    level.copy(fence);
    if (isLevel) {
      level.z = 0;
      const sine = level.setDirection(level);
      if (sine < WALL_LEAN) return false;
      need = ratio(need, sine);
    }
    active.add(level, need, null);
    if (!active.solve(shift)) return false;
    move.setSum(wish, shift);
  }
  return false;
}

/** Slows a velocity to what a fence has room for. */
function brake(velocity: Vector, normal: Vector, room: i64): void {
  velocity.advance(normal, max<i64>(-room * tickRate - velocity.along(normal), 0));
}

/** Takes away the velocity that ran into the first `count` fences, which `moved` has ended at. */
export function brakeAtFences(character: Character, moved: Vector, count: i32): void {
  // Of two that it ends at, braking for one may turn it into the other, so it then keeps only what it achieved.
  let touched: Plane | null = null;
  for (let index = 0; index < count; index++) {
    const fence = fenceAt(index);
    if (fence.shortfall(moved) < -TOUCH) continue;
    if (touched) {
      brakeToMove(character, moved);
      return;
    }
    touched = fence;
  }
  if (!touched) return;
  brake(character.fall, touched, -touched.need);
  level.set(touched.x, touched.y, 0);
  const sine = level.setDirection(level);
  if (abs(touched.z) > sine) return;
  brake(character.steering, level, -touched.need);
  if (character.isGrounded) brake(character.inherited, level, -touched.need);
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
