import { dot, ONE, ratio } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { Character, CharacterFlag, Limit, Stance } from '../state/character';
import { getGroundNormal, setGround } from '../state/ground';
import { land, takeOff } from '../state/landing';
import { displace } from '../state/position';
import { MAX_SUBSTEPS } from '../state/tolerances';
import { AirMoveResult, airMove, airMoveSqueezed } from './air-move';
import { MoveContext } from './move-context';
import { MoveIntent } from './move-intent';
import { crossOpenFloor } from './open-floor';
import { addStepLag } from './step-smoothing';
import { substep } from './substep';

// Move and slide: a character's own move through a world that stands still, in substeps too short to cross any surface.
// Nothing is cast: each substep tests for overlap at its end, and solves the planes that it finds there.

const context = MoveContext.create();
const remaining = Vector.scratch();
const move = Vector.scratch();
const normal = Vector.scratch();
const firstNormal = Vector.scratch();
const direction = Vector.scratch();

/** Takes the next substep's `move` off `remaining`, tilted along the ground if there is any. True if it is the last. */
function cutSubstep(): bool {
  const support = context.support;
  const isOnSlope = support.isGround && support.z !== ONE && context.isWalkable(support);
  // Rolling over the edge of a step turns the normal quickly.
  const longest = support.isGround && !context.isWalkable(support) ? context.radius >> 2 : context.radius >> 1;
  if (support.isGround) remaining.z = 0;
  move.copy(remaining);
  if (isOnSlope) move.z = ratio(-dot(move.x, move.y, 0, support.x, support.y, 0), support.z);
  if (move.span() <= longest) return true;
  const count = (move.length() + longest - 1) / longest;
  if (count <= 1) return true;
  context.expectMove(move);
  move.set(move.x / count, move.y / count, move.z / count);
  remaining.subtract(move);
  return false;
}

/** What is left of a flight follows the velocity that obstacles have left it. */
function redirect(character: Character): void {
  direction.setSum(character.steering, character.fall);
  if (direction.setDirection(direction) === 0) remaining.clear();
  else remaining.setAdvanced(ZERO, direction, max<i64>(remaining.along(direction), 0));
}

function runSubsteps(character: Character, intent: MoveIntent): void {
  const support = context.support;
  const position = context.position;
  const start = context.substepStart;
  let hasLanded = character.isGrounded;
  for (let count = 0; count < MAX_SUBSTEPS; count++) {
    const isLast = cutSubstep();
    const stance = support.stance;
    const ground = support.body;
    normal.copy(support);
    if (!substep(context, intent, move)) {
      if (position.equals(start)) support.restOn(stance, ground, normal);
      character.steering.clear();
      character.fall.clear();
      if (character.isGrounded) character.inherited.clear();
      return;
    }
    const body = support.body;
    if (body && support.isGround && !hasLanded) {
      land(character, body, position, support);
      hasLanded = true;
      // Moving on in a wedge would be judged as flight until the landing is recorded, and could undo it.
      if (support.stance === Stance.Wedged) return;
    }
    if (isLast) return;
    if (support.isGround) {
      if (stance >= Stance.Ground && position.x === start.x && position.y === start.y) return;
    } else if (stance >= Stance.Ground) {
      remaining.z = 0;
    } else if (context.obstacles.count > 0 && !character.isGrounded) {
      redirect(character);
    }
  }
  character.limit = Limit.Substeps;
}

function solveMove(character: Character, intent: MoveIntent): void {
  const support = context.support;
  context.beginMove(character);
  if (character.isGrounded) {
    getGroundNormal(firstNormal, character);
    support.restOn(character.stance === Stance.Wedged ? Stance.Wedged : Stance.Ground, character.ground, firstNormal);
  }
  remaining.copy(intent.displacement);
  runSubsteps(character, intent);

  displace(character, context.position);
  if (character.isGrounded) {
    if (!support.isGround) takeOff(character);
    else if (context.positionZ !== 0) addStepLag(character, context.position, firstNormal, support);
  }
  setGround(character, support.stance, support.body, support);
  // Sliding in a wedge turns steering into fall, which nothing on the ground would ever take away.
  if (character.isGrounded) character.fall.clear();
  if (character.stance === Stance.Perched || (character.isGrounded && support.isOnEdge))
    character.mark(CharacterFlag.OnEdge, true);
}

/** Carries out an intent, from the ground if the character stands on any. Updates its position, velocity and ground. */
export function moveAndSlide(character: Character, intent: MoveIntent): void {
  if (!crossOpenFloor(character, intent.displacement)) solveMove(character, intent);
}

/** Slides a character by `offset` with no change to its velocity or its ground. Leaves in `offset` how far it got. */
export function nudge(character: Character, offset: Vector): void {
  context.beginMove(character);
  const count = min<i64>(offset.length() / (context.radius >> 1) + 1, MAX_SUBSTEPS);
  move.set(offset.x / count, offset.y / count, offset.z / count);
  context.expectMove(offset);
  for (let index: i64 = 0; index < count; index++) {
    context.substepStart.copy(context.position);
    if (airMove(context, move, false) === AirMoveResult.Failed && !airMoveSqueezed(context, move)) break;
  }
  displace(character, context.position);
  character.needsGroundCheck = true;
  offset.copy(context.position);
}
