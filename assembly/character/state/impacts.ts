import { hasContactRules } from '../../body/bodies';
import { Body } from '../../body/body';
import { poseAt } from '../../body/delta';
import { clamp, ONE } from '../../math/fixed';
import { UNLIMITED } from '../../math/limits';
import { Vector } from '../../math/vector';
import { axesAt, fromAxesOf, toAxesOf } from './axes';
import { Character, CharacterFlag, Impact, MAX_IMPACTS } from './character';
import { isPressedOn } from './gravity';
import { getGroundNormal } from './ground';
import { carriedVelocity, surfaceVelocity } from './ground-velocity';
import { setLockedPart } from './locked-axis';

// Impacts are noted as the carry and the character's own move meet surfaces, before its velocity is clipped to them.
// `rules/contacts.ts` answers them all at the end of its turn.

/** The cosine of 40°. Normals that are nearer than this belong to one contact, as those of a faceted wall do. */
export const SAME_CONTACT: i64 = 822533958;

const normal = Vector.scratch();
const offset = Vector.scratch();
const surface = Vector.scratch();
const carried = Vector.scratch();
const footing = Vector.scratch();

/** False only if no impact of the character can matter. */
export function mayFeelImpacts(character: Character): bool {
  return hasContactRules || character.has(CharacterFlag.HasRareState);
}

export function givesHits(character: Character): bool {
  return character.rare.hitSpeed !== UNLIMITED;
}

/** To one who cannot land, a floor is a wall too. */
export function isWallOrCeiling(character: Character, direction: Vector): bool {
  return direction.z < character.walkableZ || character.isHeldAloft || !isPressedOn(character, direction);
}

/**
 * Notes a surface that the capsule meets at a moment of the tick, `from` its lower cap at `origin` in the world. The other
 * vectors are in its axes. Null if it is of no interest, is noted already, or there is no room.
 */
export function addImpact(
  character: Character,
  body: Body,
  direction: Vector,
  origin: Vector,
  from: Vector,
  time: i64,
): Impact | null {
  const count = <i32>character.impactCount;
  if (count === MAX_IMPACTS || !(givesHits(character) || body.policies.knocks || body.policies.bounces)) return null;
  const impact = character.impactAt(count);
  impact.normal.copy(direction);
  toAxesOf(body, impact.normal, character, time);
  for (let index = 0; index < count; index++) {
    const other = character.impactAt(index);
    if (other.body === body && !other.isFloor && other.along(impact.normal) > SAME_CONTACT) return null;
  }
  axesAt(character, time).rotate(impact.center, from);
  impact.center.add(origin);
  poseAt(body, time).toInner(impact.center, impact.center);
  impact.body = body;
  impact.isFloor = false;
  character.impactCount++;
  return impact;
}

/** In the character's axes. */
export function getImpactNormal(out: Vector, character: Character, impact: Impact): void {
  out.copy(impact.normal);
  fromAxesOf(impact.body, out, character, ONE);
}

/** How fast the surface advances along its normal, seen from the ground that carries the character, or else from its frame. */
export function surfaceSpeedOf(character: Character, impact: Impact, ground: Body | null): i64 {
  getImpactNormal(normal, character, impact);
  impact.body.pose.toOuter(offset, impact.center);
  offset.subtract(character.position);
  character.basis.unrotate(offset, offset);
  surfaceVelocity(surface, character, impact.body, offset, normal);
  if (!ground) return surface.along(normal);
  // The ground carries the lower cap, and the capsule stays upright over it.
  offset.z = 0;
  if (ground.hasCarryRule && ground === character.ground) getGroundNormal(footing, character);
  else if (ground.hasCarryRule) footing.set(0, 0, ONE);
  else footing.copy(normal);
  carriedVelocity(carried, character, ground, offset, footing);
  if (character.isInPlane) setLockedPart(carried, character, 0);
  surface.subtract(carried);
  return surface.along(normal);
}

export function speedAlong(character: Character, direction: Vector): i64 {
  return character.steering.along(direction) + character.fall.along(direction) + character.inherited.along(direction);
}

/** Fills in the speeds, for a character whose velocity is relative to `ground`, or else to its frame. */
export function measureImpact(character: Character, impact: Impact, ground: Body | null): void {
  impact.surfaceSpeed = surfaceSpeedOf(character, impact, ground);
  getImpactNormal(normal, character, impact);
  impact.closingSpeed = impact.surfaceSpeed - speedAlong(character, normal);
  const inherited = ground ? 0 : max<i64>(character.inherited.along(normal), 0);
  const unknocked = clamp(inherited - character.knock.along(normal), 0, inherited);
  impact.ownSpeed = max<i64>(character.steering.along(normal), 0) + unknocked;
}

/** For ground that bounces, met `from` the character's position at a speed. */
export function addFloorImpact(character: Character, body: Body, from: Vector, direction: Vector, speed: i64): void {
  const impact = addImpact(character, body, direction, character.position, from, ONE);
  if (!impact) return;
  impact.isFloor = true;
  impact.closingSpeed = speed;
  impact.surfaceSpeed = 0;
  impact.ownSpeed = 0;
}
