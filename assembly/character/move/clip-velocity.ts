import { clamp } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { PlaneSet } from '../collide/plane-solver';
import { Character } from '../state/character';
import { gravityUp, isPressedOn } from '../state/gravity';
import { surfaceVelocity } from '../state/ground-velocity';
import { NOISE, WALL_LEAN } from '../state/tolerances';

// Velocity clipping. Surfaces take away the velocity that runs into them. They never add any, not even when they push.

const cone = PlaneSet.reserve();
const normal = Vector.scratch();
const surface = Vector.scratch();
const change = Vector.scratch();
const own = Vector.scratch();
const others = Vector.scratch();

/**
 * Sets `change` to what stops `velocity` running into the planes. It may follow a surface that recedes,
 * given the character's `otherVelocity`; with none, the surfaces count as still.
 */
function findChange(
  velocity: Vector,
  planes: PlaneSet,
  character: Character,
  offset: Vector,
  otherVelocity: Vector | null,
  isLevel: bool,
): void {
  cone.count = 0;
  for (let index = 0; index < planes.count; index++) {
    const plane = planes.at(index);
    const body = plane.body;
    if (!body) continue;
    normal.copy(plane);
    if (isLevel) {
      normal.z = 0;
      const isOverhang = plane.z < -WALL_LEAN && !isPressedOn(character, plane);
      if (isOverhang || normal.setDirection(normal) < WALL_LEAN) continue;
    }
    let allowed: i64 = 0;
    if (otherVelocity) {
      surfaceVelocity(surface, character, body, offset, plane);
      surface.subtract(otherVelocity);
      allowed = min<i64>(surface.along(normal), 0);
    }
    cone.add(normal, allowed - velocity.along(normal), body);
  }
  if (!cone.solve(change)) change.setMultiple(velocity, -1);
}

function applyChange(velocity: Vector): void {
  if (change.isZero()) return;
  velocity.add(change);
  if (velocity.span() <= 2 * NOISE) velocity.clear();
}

/** For a character on the ground, against upright barriers. */
export function clipGroundVelocity(character: Character, barriers: PlaneSet, offset: Vector): void {
  findChange(character.steering, barriers, character, offset, null, false);
  applyChange(character.steering);
  if (character.inherited.isZero()) return;
  findChange(character.inherited, barriers, character, offset, null, false);
  applyChange(character.inherited);
}

/**
 * False if `change` comes from a ceiling, or would speed up the fall. Its level part then goes to the steering: in the
 * fall it would outlast the ceiling, or pump speed out of air control.
 */
function belongsToFall(character: Character): bool {
  if (change.isZero()) return true;
  // What bears the weight of a tilted character is no overhang.
  if (change.z < 0 && change.along(gravityUp(character)) < 0) return false;
  own.setSum(character.fall, change);
  return own.length() <= character.fall.length() + NOISE;
}

/** Steep faces stop steering as walls do, so that pressing into one cannot lift the character. */
export function clipAirVelocity(character: Character, planes: PlaneSet, offset: Vector): void {
  const steering = character.steering;
  findChange(steering, planes, character, offset, character.inherited, true);
  applyChange(steering);
  own.setSum(steering, character.fall);
  findChange(own, planes, character, offset, character.inherited, false);
  if (!belongsToFall(character)) {
    steering.set(steering.x + change.x, steering.y + change.y, 0);
    const fallZ = character.fallZ;
    change.set(0, 0, clamp(change.z, min<i64>(-fallZ, 0), max<i64>(-fallZ, 0)));
  }
  applyChange(character.fall);
}

/** For a character in the air, against the surfaces that have pushed it. */
export function clipInheritedVelocity(character: Character, planes: PlaneSet, offset: Vector): void {
  others.setSum(character.steering, character.fall);
  findChange(character.inherited, planes, character, offset, others, false);
  applyChange(character.inherited);
}
