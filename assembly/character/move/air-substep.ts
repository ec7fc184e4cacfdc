import { ONE, ratio, scale } from '../../math/fixed';
import { UP, Vector, ZERO } from '../../math/vector';
import { collideCapsule } from '../collide/find-contacts';
import { Character, Stance } from '../state/character';
import { isPressedOn } from '../state/gravity';
import { mayFeelImpacts } from '../state/impacts';
import { isRisingPast } from '../state/landing';
import { TOUCH } from '../state/tolerances';
import { AirMoveResult, airMove, airMoveSqueezed } from './air-move';
import { clipAirVelocity, clipFreeVelocity } from './clip-velocity';
import { groundMove } from './ground-move';
import { MoveContext } from './move-context';
import { MoveIntent } from './move-intent';
import { noteBarriers, noteObstacles } from './note-impacts';

// The substeps that an air move makes, with their landing and their velocity clipping. Each is false if the character is stuck.

const before = Vector.scratch();
const drop = Vector.scratch();
const press = Vector.scratch();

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

export function substepInAir(context: MoveContext, intent: MoveIntent, move: Vector): bool {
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

export function substepAloft(context: MoveContext, move: Vector): bool {
  const hasMoved = airMove(context, move, false) !== AirMoveResult.Failed || airMoveSqueezed(context, move);
  context.support.lose();
  if (!hasMoved || context.obstacles.count === 0) return hasMoved;
  if (mayFeelImpacts(context.character)) noteObstacles(context, null);
  clipFreeVelocity(context.character, context.obstacles, context.position);
  return true;
}

/** For where no one face is the floor: it moves as if in the air, and is then pressed back onto its support. */
export function slideAndPress(context: MoveContext, intent: MoveIntent, move: Vector): bool {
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
