import { perTick } from '../../body/clock';
import { clamp, METRE, scale } from '../../math/fixed';
import { UP, Vector, ZERO } from '../../math/vector';
import { Character, CharacterFlag, Impact } from '../state/character';
import { getGroundNormal } from '../state/ground';
import { addFloorImpact, getImpactNormal, speedAlong, surfaceSpeedOf } from '../state/impacts';
import { takeOff } from '../state/landing';
import { closeCoyoteWindow } from './coyote-time';
import { knock, liftsOff } from './knockback';

// A body's `knock` and `bounce`. Each raises a speed to what it should be, and adds nothing to one that is there already,
// so a push that lasts, or a wall of many pieces, gives it only once.

/** A slower meeting (1 m/s, as in Box2D) gets no share of a bounce, so that bouncing ends. */
const LEAST_BOUNCE: i64 = METRE;
/** A surface that advances slower than this (1 cm/s) pushes nobody. It is above the rounding of any pose. */
const LEAST_PUSH: i64 = METRE / 100;

const normal = Vector.scratch();
const change = Vector.scratch();

function leaveGroundFor(character: Character, direction: Vector, speed: i64): void {
  change.setAdvanced(ZERO, direction, speed);
  if (!liftsOff(character, change)) return;
  takeOff(character);
  closeCoyoteWindow(character);
}

function knockAlong(character: Character, direction: Vector, speed: i64): void {
  if (speed <= 0) return;
  change.setAdvanced(ZERO, direction, speed);
  knock(character, change);
}

/** How fast a surface pushes one who is getting out of its way more slowly. */
function pushSpeedOf(impact: Impact): i64 {
  const speed = impact.surfaceSpeed - impact.ownSpeed;
  return speed > LEAST_PUSH ? speed : 0;
}

/** Sets `normal` to the direction of a push, which on the ground is level, and returns the speed that is kept of it. */
function findKeptPush(character: Character, impact: Impact): i64 {
  getImpactNormal(normal, character, impact);
  const speed = scale(pushSpeedOf(impact), impact.body.policies.knockShare);
  if (!character.isGrounded) return speed;
  normal.z = 0;
  return scale(speed, normal.setDirection(normal));
}

/**
 * After the carry. A push has already taken a walker as far as its knock would, and it must not go that way twice.
 * `applyKnock` gives the speed back.
 */
export function spendKnocks(character: Character): void {
  for (let index = 0; index < <i32>character.impactCount && character.isGrounded; index++) {
    const kept = findKeptPush(character, character.impactAt(index));
    const most = clamp(character.extras.push.along(normal), 0, kept);
    character.inherited.advance(normal, -clamp(character.inherited.along(normal), 0, most));
  }
}

/** In the air, `upward` comes only as the contact begins, or a tall wall would lift for as long as it pushed. */
export function applyKnock(character: Character, impact: Impact, isNew: bool): void {
  if (pushSpeedOf(impact) === 0) return;
  const kept = findKeptPush(character, impact);
  const steered = max<i64>(character.steering.along(normal), 0);
  const unknocked = character.isGrounded ? 0 : max<i64>(impact.ownSpeed - steered, 0);
  const gain = unknocked + kept - character.inherited.along(normal);
  if (kept > 0 && gain > 0) {
    knockAlong(character, normal, gain);
    // What it has along the push now counts as a knock, whatever gave it that.
    character.knock.advance(normal, kept - character.knock.along(normal));
    // `get_velocity` adds the push, and must not count this part twice.
    const push = character.extras.push;
    push.advance(normal, -clamp(push.along(normal), 0, gain));
  }
  const upward = impact.body.policies.knockUpward;
  if (upward === 0 || !(isNew || character.isGrounded)) return;
  const rise = character.isGrounded ? 0 : speedAlong(character, UP);
  leaveGroundFor(character, UP, upward);
  knockAlong(character, UP, upward - rise);
}

function bounceSpeedOf(impact: Impact, isNew: bool): i64 {
  const policies = impact.body.policies;
  if (policies.bounceSpeed > 0) return impact.isFloor || impact.closingSpeed > LEAST_PUSH ? policies.bounceSpeed : 0;
  // One who keeps pressing against a wall has not met it again.
  return isNew && impact.closingSpeed >= LEAST_BOUNCE ? scale(impact.closingSpeed, policies.bounceShare) : 0;
}

export function applyBounce(character: Character, impact: Impact, isNew: bool): void {
  const speed = bounceSpeedOf(impact, isNew);
  getImpactNormal(normal, character, impact);
  // A rise that one tick's gravity undoes would only be a landing in every tick.
  const canRise = scale(speed, normal.z) > perTick(character.gravity) && !character.has(CharacterFlag.Contained);
  if (speed === 0 || (impact.isFloor && !canRise)) return;
  if (canRise) leaveGroundFor(character, normal, speed);
  const surfaceSpeed = surfaceSpeedOf(character, impact, character.isGrounded ? character.ground : null);
  const gain = speed + surfaceSpeed - speedAlong(character, normal);
  if (gain <= 0) return;
  knockAlong(character, normal, gain);
  const push = character.extras.push;
  push.advance(normal, -clamp(push.along(normal), 0, gain));
}

/** Ground that bounces at a set speed also throws one who walks onto it. */
export function noteSpringUnderfoot(character: Character): void {
  const ground = character.ground;
  if (!ground || !character.isGrounded || character.isOnHead || ground.policies.bounceSpeed === 0) return;
  for (let index = 0; index < <i32>character.impactCount; index++)
    if (character.impactAt(index).isFloor && character.impactAt(index).body === ground) return;
  if (character.has(CharacterFlag.OnEdge)) normal.copy(UP);
  else getGroundNormal(normal, character);
  addFloorImpact(character, ground, ZERO, normal, 0);
}
