import { clamp, ONE, ratio, scale } from '../../math/fixed';
import { UP, Vector, ZERO } from '../../math/vector';
import { ContactQuery } from '../collide/contact-query';
import { probePoint } from '../collide/find-contacts';
import { Character, CharacterFlag, Stance } from '../state/character';
import { getGroundNormal } from '../state/ground';
import { takeOff } from '../state/landing';
import { JumpOption } from '../state/rare';
import { MAX_CHARACTER_SPEED } from '../state/tolerances';

// The start of a jump, and cutting it short. `jump-buffer.ts` and `coyote-time.ts` decide when one may start.

const query = ContactQuery.create();
const normal = Vector.scratch();
const pace = Vector.scratch();

/** `jumpSpeed`, or more for one who climbs so fast that it would part from the plane of its ground at under half of that. */
export function fastestTakeOff(character: Character): i64 {
  // The normal of an edge says nothing of the ground ahead, and must not add to a jump at a ledge.
  if (character.stance !== Stance.Ground || character.has(CharacterFlag.OnEdge)) return character.jumpSpeed;
  getGroundNormal(normal, character);
  // A change of frame can leave it on what is now a wall.
  if (normal.z < character.walkableZ) return character.jumpSpeed;
  pace.setSum(character.steering, character.inherited);
  const climb = ratio(-pace.along(normal), normal.z);
  if (climb <= 0 || character.jumpSpeed === 0) return character.jumpSpeed;
  const parting = ratio(character.jumpSpeed >> 1, max(normal.z, ONE >> 1));
  return clamp(climb + parting, character.jumpSpeed, MAX_CHARACTER_SPEED);
}

/** Whether the plane of its ground is still ground a radius further up, as that of a ramp is and that of a bevel is not. */
function slopeGoesOn(character: Character): bool {
  getGroundNormal(normal, character);
  pace.copy(UP);
  pace.flatten(normal);
  pace.setDirection(pace);
  pace.setAdvanced(ZERO, pace, character.radius);
  pace.advance(normal, -character.radius);
  query.begin(character);
  return !probePoint(query, pace, character.radius >> 3).isClear;
}

export function takeOffSpeed(character: Character): i64 {
  const speed = fastestTakeOff(character);
  return speed === character.jumpSpeed || slopeGoesOn(character) ? speed : character.jumpSpeed;
}

/** From the air, it keeps what it inherited when it lost its ground, and gains no more. */
export function jump(character: Character, speed: i64): void {
  if (character.has(CharacterFlag.HasRareState) && character.rare.jumpOptions & JumpOption.Velocity) {
    const velocity = character.rare.jumpVelocity;
    if (character.isGrounded) {
      character.inherited.clear();
      character.knock.clear();
    }
    character.steering.set(velocity.x, velocity.y, 0);
    speed = velocity.z;
  }
  takeOff(character);
  character.fall.set(0, 0, speed);
  character.mark(CharacterFlag.Rising, true);
}

/** Works once for each jump, and only on the character's own rise. */
export function cutJump(character: Character): void {
  if (character.has(CharacterFlag.Rising) && character.fallZ > 0)
    character.fallZ = scale(character.fallZ, character.jumpCut);
  character.mark(CharacterFlag.Rising, false);
}
