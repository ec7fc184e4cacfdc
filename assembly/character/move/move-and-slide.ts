import { Body } from '../../body/body';
import { ONE } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { isSupportedBy } from '../collide/find-contacts';
import { Character, CharacterFlag, Limit, Stance } from '../state/character';
import { getGroundNormal, setGround } from '../state/ground';
import { land, takeOff } from '../state/landing';
import { setLockedPart } from '../state/locked-axis';
import { displace } from '../state/position';
import { MAX_SUBSTEPS, TOUCH } from '../state/tolerances';
import { Constraints, NO_CONSTRAINTS, withLockedAxis } from './constraints';
import { MoveContext } from './move-context';
import { MoveIntent } from './move-intent';
import { noteObstacles } from './note-impacts';
import { crossOpenFloor } from './open-floor';
import { addStepLag } from './step-smoothing';
import { substep } from './substep';
import { riseOf } from './support';

// Move and slide: a character's own move through a world that stands still, in substeps too short to cross any surface.
// Nothing is cast: each substep tests for overlap at its end, and solves the planes that it finds there.

export enum MoveResult {
  Moved,
  /** It meant to fall, and other characters hold it up. It has no ground, but must be able to jump clear of them. */
  HeldUp,
}

const context = MoveContext.create();
const remaining = Vector.scratch();
const move = Vector.scratch();
const normal = Vector.scratch();
const firstNormal = Vector.scratch();
const direction = Vector.scratch();

/** Takes the next substep's `move` off `remaining`, tilted along the ground if there is any. True if it is the last. */
function cutSubstep(done: i32): bool {
  const support = context.support;
  const isOnSlope = support.isGround && support.z !== ONE && context.isWalkable(support);
  // Rolling over the edge of a step turns the normal quickly.
  const longest = support.isGround && !context.isWalkable(support) ? context.radius >> 2 : context.radius >> 1;
  if (support.isGround) remaining.z = 0;
  move.copy(remaining);
  if (isOnSlope) move.z = riseOf(move, support);
  const count = move.span() <= longest ? 1 : (move.length() + longest - 1) / longest;
  context.substepCount = count + done;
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

/**
 * One who walks off ground that slopes down, or round an edge, goes on down at the same speed: off an edge, at up to
 * four times its pace. A rise is not kept. Leaves in `remaining` what is still to fall in this tick.
 */
function keepDescent(character: Character, groundNormal: Vector, isLast: bool): void {
  if (isLast) remaining.clear();
  remaining.z = 0;
  groundNormal.z = max(groundNormal.z, min(character.walkableZ, ONE >> 2));
  direction.setSum(character.steering, character.inherited);
  const rise = riseOf(direction, groundNormal);
  if (rise >= 0) return;
  character.fallZ = max(rise, -character.maxFallSpeed);
  direction.setDifference(context.position, context.substepStart);
  remaining.z = min<i64>(riseOf(remaining, groundNormal) + riseOf(direction, groundNormal) - direction.z, 0);
}

/** For one that is stuck. A push may have taken it off the ground that it had, which cannot be told past a bound. */
function keepSupport(stance: Stance, ground: Body | null): void {
  if (context.character.limit !== Limit.None || isSupportedBy(context, context.position, ground))
    context.support.restOn(stance, ground, normal);
  else context.support.lose();
}

function runSubsteps(character: Character, intent: MoveIntent): void {
  const support = context.support;
  const position = context.position;
  const start = context.substepStart;
  let hasLanded = character.isGrounded;
  for (let count = 0; count < MAX_SUBSTEPS; count++) {
    const isLast = cutSubstep(count);
    const stance = support.stance;
    const ground = support.body;
    normal.copy(support);
    if (!substep(context, intent, move)) {
      if (position.equals(start)) keepSupport(stance, ground);
      character.steering.clear();
      character.fall.clear();
      if (character.isGrounded) character.inherited.clear();
      return;
    }
    const body = support.body;
    if (body && support.isGround && !hasLanded) {
      land(character, body, position, support);
      hasLanded = true;
    }
    const hasLeft = stance >= Stance.Ground && !support.isGround;
    if (hasLeft && !character.isGrounded) {
      // A landing lasts to the end of its tick, or it would end the fall with no event and no carry.
      position.copy(start);
      support.restOn(stance, ground, normal);
      return;
    }
    if (hasLeft) keepDescent(character, normal, isLast);
    if (isLast && !(hasLeft && remaining.z < -TOUCH)) return;
    if (stance >= Stance.Ground) {
      if (support.isGround && position.x === start.x && position.y === start.y) return;
    } else if (!support.isGround && context.obstacles.count > 0 && !character.isGrounded) {
      redirect(character);
    }
  }
  character.limit = Limit.Substeps;
}

function lockMove(character: Character, way: Vector): void {
  context.constraints = withLockedAxis(context.constraints, character);
  setLockedPart(way, character, 0);
}

function runSubstepsInPlane(character: Character, intent: MoveIntent): void {
  lockMove(character, remaining);
  runSubsteps(character, intent);
  // A constraint has a little slack.
  setLockedPart(context.position, character, 0);
}

function solveMove(character: Character, intent: MoveIntent, constraints: Constraints): MoveResult {
  const support = context.support;
  context.beginMove(character);
  context.constraints = constraints;
  const ground = character.ground;
  if (ground && character.isGrounded) {
    if (character.has(CharacterFlag.Contained)) context.lift = ground.lift;
    getGroundNormal(firstNormal, character);
    support.restOn(character.stance === Stance.Wedged ? Stance.Wedged : Stance.Ground, ground, firstNormal);
  }
  remaining.copy(intent.displacement);
  if (character.isInPlane) runSubstepsInPlane(character, intent);
  else runSubsteps(character, intent);

  displace(character, context.position);
  if (character.isGrounded) {
    if (!support.isGround) takeOff(character);
    else if (context.positionZ !== 0) addStepLag(character, context.position, firstNormal, support);
  }
  setGround(character, support.stance, support.body, support);
  // It may have left the ground and come down again within the tick.
  if (character.isGrounded) character.fall.clear();
  if (character.stance === Stance.Perched || (character.isGrounded && support.isOnEdge))
    character.mark(CharacterFlag.OnEdge, true);
  const isStopped = !character.isGrounded && intent.displacement.z < -2 * TOUCH && abs(context.positionZ) <= TOUCH;
  return isStopped && constraints.isTouchedAt(context.position) ? MoveResult.HeldUp : MoveResult.Moved;
}

/**
 * Carries out an intent, from the ground if the character stands on any, within the constraints and the rim of a lift that
 * contains it. Updates its position, velocity and ground.
 */
export function moveAndSlide(character: Character, intent: MoveIntent, constraints: Constraints): MoveResult {
  if (crossOpenFloor(character, intent.displacement, constraints)) return MoveResult.Moved;
  return solveMove(character, intent, constraints);
}

/**
 * Slides a character by `offset` with no change to its velocity or its ground, and leaves in `offset` how far it got.
 * With `isFelt`, it notes its impacts.
 */
export function nudge(
  character: Character,
  offset: Vector,
  constraints: Constraints = NO_CONSTRAINTS,
  isFelt: bool = false,
): void {
  context.beginMove(character);
  context.constraints = constraints;
  if (character.isInPlane) lockMove(character, offset);
  const count = min<i64>(offset.length() / (context.radius >> 1) + 1, MAX_SUBSTEPS);
  move.set(offset.x / count, offset.y / count, offset.z / count);
  context.expectMove(offset);
  for (let index: i64 = 0; index < count; index++) {
    if (!substep(context, null, move)) break;
    if (isFelt) noteObstacles(context, character.isGrounded ? character.ground : null);
  }
  if (character.isInPlane) setLockedPart(context.position, character, 0);
  displace(character, context.position);
  character.needsGroundCheck = true;
  offset.copy(context.position);
}
