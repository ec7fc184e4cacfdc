import { Body } from '../../body/body';
import { perTick } from '../../body/clock';
import { clamp, ratio, scale } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { NO_CLIP, Plane, PlaneSet } from '../collide/plane-solver';
import { Character } from '../state/character';
import { gravityUp, isPressedOn } from '../state/gravity';
import { getGroundNormal } from '../state/ground';
import { carriedVelocity, surfaceVelocity } from '../state/ground-velocity';
import { NOISE, WALL_LEAN } from '../state/tolerances';

// Velocity clipping. Planes take away the velocity that runs into them, relative to how the touched point moves. They never
// add any, not even when they push.

/** The cosine of 45°. A face whose normal points down by more is a ceiling. */
const CEILING_Z: i64 = 759250125;

const cone = PlaneSet.reserve();
const slope = PlaneSet.reserve();
const normal = Vector.scratch();
const point = Vector.scratch();
const surface = Vector.scratch();
const carried = Vector.scratch();
const change = Vector.scratch();
const own = Vector.scratch();

/** What bears the weight of a tilted character is no overhang. */
export function isOverhangingWall(character: Character, plane: Vector): bool {
  return plane.z < -WALL_LEAN && plane.z > -CEILING_Z && !isPressedOn(character, plane);
}

/** The velocity of the point that a plane touches, relative to what carries the character, in its axes. */
function findSurfaceVelocity(character: Character, plane: Plane, body: Body, offset: Vector): void {
  const ground = character.isGrounded ? character.ground : null;
  const frame = character.frame;
  const isAllStill = ground !== null && !(ground.isMoving || body.isMoving || (frame !== null && frame.isTurning));
  surface.clear();
  if (ground && !ground.hasCarryRule && (ground === body || isAllStill)) return;
  point.set(offset.x, offset.y, offset.z + plane.height);
  surfaceVelocity(surface, character, body, point, plane);
  if (!ground) return;
  // The ground carries the lower cap, and the capsule stays upright over it.
  getGroundNormal(point, character);
  carriedVelocity(carried, character, ground, offset, ground.hasCarryRule ? point : plane);
  surface.subtract(carried);
}

/** Has `cone` stop `velocity` running into a plane along `normal`, given the `other` parts of the character's velocity. */
function addToCone(
  velocity: Vector,
  other: Vector,
  character: Character,
  plane: Plane,
  offset: Vector,
  rise: i64 = 0,
): void {
  const body = plane.body;
  let least = plane.minSpeed;
  if (body) {
    findSurfaceVelocity(character, plane, body, offset);
    surface.subtract(other);
    least = min<i64>(surface.along(normal), 0);
    // Taken for upright, a face that leans back still gives way to one who rises along it.
    if (plane.isFace && plane.z > normal.z)
      least -= ratio(scale(max<i64>(rise - surface.z, 0), plane.z), plane.along(normal));
  }
  if (least !== NO_CLIP) cone.add(normal, least - velocity.along(normal), body);
}

/** Sets `change`, and empties the cone. */
function solveCone(velocity: Vector): void {
  if (!cone.solve(change)) change.setMultiple(velocity, -1);
  cone.count = 0;
}

function applyChange(velocity: Vector): void {
  if (change.isZero()) return;
  velocity.add(change);
  if (velocity.span() <= 2 * NOISE) velocity.clear();
}

function clip(velocity: Vector, other: Vector, character: Character, planes: PlaneSet, offset: Vector): void {
  for (let index = 0; index < planes.count; index++) {
    normal.copy(planes.at(index));
    addToCone(velocity, other, character, planes.at(index), offset);
  }
  solveCone(velocity);
  applyChange(velocity);
}

/** For a character on the ground, against upright barriers. */
export function clipGroundVelocity(character: Character, barriers: PlaneSet, offset: Vector): void {
  clip(character.steering, ZERO, character, barriers, offset);
  if (!character.inherited.isZero()) clip(character.inherited, character.steering, character, barriers, offset);
}

/** For a character in the air, against the surfaces that have pushed it. */
export function clipInheritedVelocity(character: Character, planes: PlaneSet, offset: Vector): void {
  own.setSum(character.steering, character.fall);
  clip(character.inherited, own, character, planes, offset);
  if (!character.knock.isZero()) stopKnock(character, normal, normal.setDirection(change));
}

/** What has stopped some of an inherited velocity has stopped the knock in it first. The rest is the ground's that it left. */
export function stopKnock(character: Character, direction: Vector, speed: i64): void {
  character.knock.advance(direction, clamp(-character.knock.along(direction), 0, speed));
}

/** For a character that stays aloft, to which floors, walls and ceilings are all alike. */
export function clipFreeVelocity(character: Character, planes: PlaneSet, offset: Vector): void {
  own.setSum(character.steering, character.fall);
  clip(own, character.inherited, character, planes, offset);
  character.setOwnVelocity(own);
}

/** Steep faces and overhangs stop steering as upright walls do, so that pressing into one neither lifts nor lowers. */
function clipSteering(character: Character, planes: PlaneSet, offset: Vector, rise: i64): void {
  for (let index = 0; index < planes.count; index++) {
    const plane = planes.at(index);
    const isCeiling = plane.z <= -CEILING_Z && !isPressedOn(character, plane);
    const isHead = !plane.body && plane.z >= CEILING_Z;
    normal.set(plane.x, plane.y, 0);
    if (isCeiling || isHead || normal.setDirection(normal) < WALL_LEAN) continue;
    addToCone(character.steering, character.inherited, character, plane, offset, rise);
  }
  solveCone(character.steering);
  applyChange(character.steering);
}

/** For one that touches a steep face. Pressing into it must not slow the slide down it. */
export function clipSteeringOnSlope(character: Character): void {
  getGroundNormal(normal, character);
  slope.count = 0;
  slope.add(normal, 0, character.ground).isFace = true;
  clipSteering(character, slope, ZERO, character.fallZ - perTick(character.gravity));
}

/**
 * False if `change` comes from a ceiling, or would speed up the fall. Its level part then goes to the steering: in the
 * fall it would outlast the ceiling, or pump speed out of air control.
 */
function belongsToFall(character: Character): bool {
  if (change.isZero()) return true;
  if (change.z < 0 && change.along(gravityUp(character)) < 0) return false;
  own.setSum(character.fall, change);
  return own.length() <= character.fall.length() + NOISE;
}

/** While it `slidesUp`, an overhanging wall turns each move aside and takes nothing from the rise. */
export function clipAirVelocity(character: Character, planes: PlaneSet, offset: Vector, slidesUp: bool): void {
  const steering = character.steering;
  clipSteering(character, planes, offset, character.fallZ);
  own.setSum(steering, character.fall);
  for (let index = 0; index < planes.count; index++) {
    const plane = planes.at(index);
    normal.copy(plane);
    if (!(slidesUp && isOverhangingWall(character, plane)))
      addToCone(own, character.inherited, character, plane, offset);
  }
  solveCone(own);
  if (!belongsToFall(character)) {
    steering.set(steering.x + change.x, steering.y + change.y, 0);
    const fallZ = character.fallZ;
    change.set(0, 0, clamp(change.z, min<i64>(-fallZ, 0), max<i64>(-fallZ, 0)));
  }
  applyChange(character.fall);
}
