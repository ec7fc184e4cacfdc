import { Body } from '../../body/body';
import { setPerTick } from '../../body/clock';
import { Vector, ZERO } from '../../math/vector';
import { MoveIntent } from '../move/move-intent';
import { Character, Stance } from '../state/character';
import { isPressedOn } from '../state/gravity';
import { getGroundNormal } from '../state/ground';
import { surfaceVelocity } from '../state/ground-velocity';
import { TOUCH } from '../state/tolerances';
import { fadeKnockback } from './knockback';

// The mode of a character on the ground: it moves by its steering and by what is left of any knockback.

const normal = Vector.scratch();
const lag = Vector.scratch();
const heading = Vector.scratch();
const point = Vector.scratch();

/** Whether it has nowhere to go, and stands on plain ground that has not shifted under it. */
export function isAtRest(character: Character): bool {
  const isStill = character.steering.isZero() && character.inherited.isZero();
  return isStill && !character.needsGroundCheck && character.stance === Stance.Ground;
}

/** Whether gravity still holds a grounded character to its ground. */
export function canWalk(character: Character): bool {
  // Without a frame, only a change of settings can stop gravity pressing, and that asks for a ground check.
  if (!character.frame && isAtRest(character)) return true;
  getGroundNormal(normal, character);
  return isPressedOn(character, normal);
}

/** Whether a body reaches no further along `heading`, in the world, than twice the character's distance from its middle. */
function isRoller(character: Character, ground: Body): bool {
  const shape = ground.shape;
  ground.pose.unrotate(heading, heading);
  heading.set(abs(heading.x), abs(heading.y), abs(heading.z));
  point.setDifference(shape.high, shape.low);
  const width = point.along(heading);
  point.setDifference(character.anchor, ground.centerOfMass);
  return width <= 4 * abs(point.along(character.groundNormal) - character.radius);
}

/**
 * A log carries the lower cap round its axis, which is faster than its surface goes. One who walks on it keeps to the
 * speed of the surface. One who stands still does not, since an idle rider never drifts.
 */
function keepToSurface(velocity: Vector, character: Character, ground: Body): void {
  if (ground.hasCarryRule || (ground.pose.isLevel && ground.previous.isLevel) || character.steering.isZero()) return;
  point.set(0, 0, -character.radius);
  surfaceVelocity(lag, character, ground, point, ZERO);
  surfaceVelocity(point, character, ground, ZERO, ZERO);
  lag.set(lag.x - point.x, lag.y - point.y, 0);
  if (heading.setDirection(lag) < TOUCH) return;
  character.basis.rotate(heading, heading);
  if (!isRoller(character, ground)) return;
  lag.limitLength(4 * character.steering.length());
  velocity.add(lag);
}

export function proposeWalk(intent: MoveIntent, character: Character): void {
  intent.fall.copy(character.fall);
  intent.displacement.setSum(character.steering, character.hasFlown ? ZERO : character.inherited);
  const ground = character.ground;
  if (ground && ground.isTurning) keepToSurface(intent.displacement, character, ground);
  setPerTick(intent.displacement, intent.displacement);
  intent.snapDistance = character.snapDistance;
  intent.mayStep = true;
  intent.staysAloft = false;
}

export function finishWalk(character: Character): void {
  if (character.isGrounded && !(character.inherited.isZero() && character.knock.isZero())) fadeKnockback(character);
}
