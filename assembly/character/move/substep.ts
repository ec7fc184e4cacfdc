import { DEBUG } from '../../base/debug';
import { copyRecord } from '../../base/storage';
import { Body } from '../../body/body';
import { dotFlat, METRE, ONE, ratio, scale } from '../../math/fixed';
import { UP, Vector, ZERO } from '../../math/vector';
import { collideCapsule, isSupportedBy } from '../collide/find-contacts';
import { Character, Stance } from '../state/character';
import { isPressedOn } from '../state/gravity';
import { mayFeelImpacts } from '../state/impacts';
import { isRisingPast } from '../state/landing';
import { NOISE, TOUCH } from '../state/tolerances';
import { AirMoveResult, airMove, airMoveSqueezed } from './air-move';
import { clipAirVelocity, clipFreeVelocity, clipGroundVelocity } from './clip-velocity';
import { findGroove } from './groove';
import { groundMove } from './ground-move';
import { MoveContext } from './move-context';
import { MoveIntent } from './move-intent';
import { noteBarriers, noteObstacles } from './note-impacts';
import { Support } from './support';

// One substep of a move: which of the ground move and the air move is tried for each kind of support, and what is
// tried when that finds no way. Each `substep` function returns false if the character is stuck.

/** An idle character that could sink no further than this (2 mm) into a wedge stays where it is. */
const WEDGE_PLAY: i64 = METRE / 500;
/** The sine of 3.6°. The normal of a groove that slopes less does not tell its direction. */
const LEVEL_GROOVE: i64 = ONE >> 4;

const before = Vector.scratch();
const drop = Vector.scratch();
const press = Vector.scratch();
const wedgeNormal = Vector.scratch();
const downhill = Vector.scratch();
const mouth = Vector.scratch();
const rest = Vector.scratch();
const side = Support.reserve();
const floor = Support.reserve();

/** Being lifted over a stair uses up as much of a jump as rising so far would, so that the jump ends no higher. */
function spendRise(character: Character, lift: i64): void {
  if (lift > 0 && character.fallZ > 0)
    character.fallZ -= min(character.fallZ, scale(character.gravity, min(ratio(lift, character.fallZ), ONE)));
}

/** Lets a ground move put the character on the ground that an air move has met. False if it finds none. */
function touchDown(context: MoveContext, intent: MoveIntent, move: Vector, isStair: bool): bool {
  const character = context.character;
  const support = context.support;
  before.copy(context.position);
  support.lose();
  const hasMoved = groundMove(context, move, context.radius >> 1, intent.mayStep);
  const body = support.body;
  if (!hasMoved || !body) {
    context.position.copy(before);
    return false;
  }
  if (mayFeelImpacts(character)) noteBarriers(context, character.isGrounded ? character.ground : null);
  if (!isRisingPast(character, body, context.position, support) && isPressedOn(character, support)) return true;
  // It has been lifted, and flies on.
  support.lose();
  if (isStair) spendRise(character, context.positionZ - before.z - move.z);
  if (context.obstacles.count > 0) clipAirVelocity(character, context.obstacles, context.position, false);
  if (context.barriers.count > 0) clipAirVelocity(character, context.barriers, context.position, false);
  return true;
}

/** A character that cannot even drop straight down is wedged, and so can jump out. */
function dropOrJam(context: MoveContext, height: i64): bool {
  context.character.steering.clear();
  drop.set(0, 0, height);
  if (airMoveSqueezed(context, drop)) return true;
  const contact = collideCapsule(context, context.position, TOUCH).deepest();
  if (!contact || !isPressedOn(context.character, UP)) return false;
  context.support.restOn(Stance.Wedged, contact.body, UP);
  return true;
}

function substepInAir(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const character = context.character;
  const support = context.support;
  const startZ = context.positionZ;
  let result = airMove(context, move, true);
  if (result === AirMoveResult.MetGround || result === AirMoveResult.MetStair) {
    if (touchDown(context, intent, move, result === AirMoveResult.MetStair)) return true;
    result = airMove(context, move, false);
  }
  if (result === AirMoveResult.Failed && !airMoveSqueezed(context, move))
    return move.z < 0 && dropOrJam(context, move.z);
  const body = support.body;
  if (body && support.isGround && isRisingPast(character, body, context.position, support))
    support.stance = Stance.Steep;
  if (mayFeelImpacts(character)) noteObstacles(context, character.isGrounded ? character.ground : null);
  // Not on landing: `land` needs the velocity of the impact.
  if (context.obstacles.count > 0 && (character.isGrounded || !support.isGround))
    clipAirVelocity(character, context.obstacles, context.position, 2 * (context.positionZ - startZ) >= move.z);
  return true;
}

function substepAloft(context: MoveContext, move: Vector): bool {
  const hasMoved = airMove(context, move, false) !== AirMoveResult.Failed || airMoveSqueezed(context, move);
  context.support.lose();
  if (!hasMoved || context.obstacles.count === 0) return hasMoved;
  if (mayFeelImpacts(context.character)) noteObstacles(context, null);
  clipFreeVelocity(context.character, context.obstacles, context.position);
  return true;
}

/** For where no one face is the floor: it moves as if in the air, and is then pressed back onto its support. */
function slideAndPress(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const support = context.support;
  // An air move knows no rim, so a rider that a lift contains only settles where it is.
  if (context.lift && !move.isZero()) {
    context.character.steering.clear();
    context.character.inherited.clear();
    return slideAndPress(context, intent, ZERO);
  }
  press.clear();
  // Along the normal of a floor, a press would be taken for a step uphill.
  const isOnFloor = support.stance === Stance.Ground && context.isWalkable(support);
  press.advance(isOnFloor ? UP : support.normal, -max(context.radius >> 5, 16 * TOUCH));
  if (move.isZero()) return substepInAir(context, intent, press);
  if (!substepInAir(context, intent, move)) return false;
  // One that has gone up a groove and still lies in it would only be pressed onto the floor that it is leaving.
  const isSettled = support.stance === Stance.Ground || (support.stance === Stance.Wedged && move.z > 0);
  return isSettled || substepInAir(context, intent, press);
}

function backToWedge(context: MoveContext, ground: Body | null): void {
  context.position.copy(context.substepStart);
  context.support.restOn(Stance.Wedged, ground, wedgeNormal);
}

/** Each press finds a slightly different normal in a curved wedge, and following them all would be a creep. */
function hasBarelySunk(context: MoveContext): bool {
  drop.setDifference(context.position, context.substepStart);
  return drop.z >= 0 || drop.length() <= WEDGE_PLAY;
}

/** The floor snap of a groove, for a move that has ridden up a side or over a hump. With no ground below, only a rise is undone. */
function snapToGroove(context: MoveContext, move: Vector): void {
  before.copy(context.position);
  copyRecord(side, context.support);
  const rise = max<i64>(context.positionZ - context.substepStartZ, 0);
  drop.set(0, 0, -min(rise + (move.length() >> 2), context.radius >> 1));
  if (airMove(context, drop, false) === AirMoveResult.Moved && (context.support.isGround || rise > TOUCH)) return;
  context.position.copy(before);
  copyRecord(context.support, side);
}

function keepAlong(vector: Vector, way: Vector): void {
  const length = vector.along(way);
  vector.set(scale(length, way.x), scale(length, way.y), vector.z);
}

/** A sloping groove leaves one way to go. Sliding level along one of its sides would lead out of it. */
function turnAlongGroove(character: Character, move: Vector): void {
  downhill.set(wedgeNormal.x, wedgeNormal.y, 0);
  if (downhill.setDirection(downhill) < LEVEL_GROOVE) return;
  keepAlong(move, downhill);
  keepAlong(character.steering, downhill);
  keepAlong(character.inherited, downhill);
}

/** Whether the substep has got a sixteenth of the way along a move. */
function hasAdvanced(context: MoveContext, move: Vector): bool {
  drop.setDifference(context.position, context.substepStart);
  return drop.x * move.x + drop.y * move.y > (move.x * move.x + move.y * move.y) >> 4;
}

/**
 * The lip of a crack is a step like any other. A step that a wall turns aside may be only a seam in the side of a groove,
 * and is taken if the groove leads nowhere.
 */
function substepInWedge(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const support = context.support;
  const ground = support.body;
  wedgeNormal.copy(support);
  const hasSteppedOut =
    !move.isZero() && groundMove(context, move, context.radius >> 2, intent.mayStep) && support.isGround;
  const hasWayOut = hasSteppedOut && hasAdvanced(context, move);
  if (hasSteppedOut && (context.barriers.count === 0 || (hasWayOut && context.isWalkable(support)))) return true;
  mouth.copy(context.position);
  copyRecord(floor, support);
  backToWedge(context, ground);
  const hasMoved = followGroove(context, intent, move);
  if (!hasWayOut || hasAdvanced(context, move)) return hasMoved;
  context.position.copy(mouth);
  copyRecord(support, floor);
  return true;
}

/** It follows the groove, but not up to where that is too steep. */
function followGroove(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const support = context.support;
  const ground = support.body;
  turnAlongGroove(context.character, move);
  const hasMoved = slideAndPress(context, intent, move);
  if (
    move.isZero() &&
    support.isGround &&
    hasBarelySunk(context) &&
    isSupportedBy(context, context.substepStart, ground)
  )
    backToWedge(context, ground);
  if (!support.isGround) snapToGroove(context, move);
  if (support.isGround || context.positionZ <= context.substepStartZ + TOUCH) return hasMoved;
  backToWedge(context, ground);
  return slideAndPress(context, intent, ZERO);
}

/** For one that the sides of a groove have stopped on the floor at its mouth. It goes on up the groove, if that is walkable. */
function enterGroove(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const support = context.support;
  const body = findGroove(wedgeNormal, context);
  if (!body) return false;
  mouth.copy(context.position);
  copyRecord(floor, support);
  rest.setSum(context.substepStart, move);
  rest.subtract(mouth);
  turnAlongGroove(context.character, rest);
  rest.z = ratio(-dotFlat(rest.x, rest.y, wedgeNormal.x, wedgeNormal.y), wedgeNormal.z);
  rest.limitLength(context.radius >> 1);
  support.restOn(Stance.Wedged, body, wedgeNormal);
  if (rest.z > 0 && slideAndPress(context, intent, rest) && support.isGround) return true;
  context.position.copy(mouth);
  copyRecord(support, floor);
  return false;
}

/** Where no ground move finds a way, as in a tight squeeze, the plainer rules of an air move always do. */
function substepOnGround(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const snap = intent.snapDistance;
  const formerGround = context.support.body;
  if (!(intent.mayStep && groundMove(context, move, snap, true)) && !groundMove(context, move, snap, false))
    return slideAndPress(context, intent, move);
  if (context.support.isGround && !isPressedOn(context.character, context.support)) context.support.lose();
  if (context.barriers.count === 0 || enterGroove(context, intent, move)) return true;
  if (mayFeelImpacts(context.character)) noteBarriers(context, formerGround);
  clipGroundVelocity(context.character, context.barriers, context.position);
  return true;
}

/** Moves by about `move`, which is at most half a radius long, and clips the character's velocity to what it meets. */
export function substep(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  if (DEBUG) assert(move.length() <= (context.radius >> 1) + NOISE, 'A substep this long could cross a surface');
  context.substepStart.copy(context.position);
  const stance = context.support.stance;
  if (stance === Stance.Ground) return substepOnGround(context, intent, move);
  if (intent.staysAloft) return substepAloft(context, move);
  return stance === Stance.Wedged ? substepInWedge(context, intent, move) : substepInAir(context, intent, move);
}
