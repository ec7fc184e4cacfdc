import { DEBUG } from '../../base/debug';
import { Vector } from '../../math/vector';
import { depthAt } from '../collide/find-contacts';
import { Stance } from '../state/character';
import { isPressedOn } from '../state/gravity';
import { mayFeelImpacts } from '../state/impacts';
import { isRisingPast } from '../state/landing';
import { NOISE } from '../state/tolerances';
import { AirMoveResult, airMove } from './air-move';
import { clipAirVelocity, clipFreeVelocity, clipGroundVelocity } from './clip-velocity';
import { groundMove } from './ground-move';
import { MoveContext } from './move-context';
import { MoveIntent } from './move-intent';
import { noteBarriers, noteObstacles } from './note-impacts';

// One substep of a move, by its kind of support. Each `substep` function returns false if the character is stuck.

function substepOnGround(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const snap = intent.snapDistance;
  const formerGround = context.support.body;
  if (!groundMove(context, move, snap, intent.mayStep)) return false;
  if (context.support.isGround && !isPressedOn(context.character, context.support)) context.support.lose();
  if (context.barriers.count === 0) return true;
  if (mayFeelImpacts(context.character)) noteBarriers(context, formerGround);
  clipGroundVelocity(context.character, context.barriers, context.position);
  return true;
}

function substepInAir(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const character = context.character;
  const support = context.support;
  const result = airMove(context, move, true, intent.mayStep);
  if (result !== AirMoveResult.Moved) return result === AirMoveResult.TouchedDown;
  const body = support.body;
  if (body && support.isGround && isRisingPast(character, body, context.position, support))
    support.stance = Stance.Steep;
  if (mayFeelImpacts(character)) noteObstacles(context, character.isGrounded ? character.ground : null);
  const slidesUp = 2 * (context.positionZ - context.substepStartZ) >= move.z;
  // Not on landing: `land` needs the velocity of the impact.
  if (context.obstacles.count > 0 && (character.isGrounded || !support.isGround))
    clipAirVelocity(character, context.obstacles, context.position, slidesUp);
  return true;
}

function substepAloft(context: MoveContext, move: Vector): bool {
  const hasMoved = airMove(context, move, false, false) === AirMoveResult.Moved;
  context.support.lose();
  if (!hasMoved || context.obstacles.count === 0) return hasMoved;
  if (mayFeelImpacts(context.character)) noteObstacles(context, null);
  clipFreeVelocity(context.character, context.obstacles, context.position);
  return true;
}

function substepBySupport(context: MoveContext, intent: MoveIntent | null, move: Vector): bool {
  if (!intent) return airMove(context, move, false, false) === AirMoveResult.Moved;
  if (context.support.isGround) return substepOnGround(context, intent, move);
  return intent.staysAloft ? substepAloft(context, move) : substepInAir(context, intent, move);
}

/**
 * Moves by about `move`, which is at most half a radius long, and clips the character's velocity to what it meets.
 * With no intent it only slides. Where the whole capsule has no room, it moves as one thinner by the depth that it starts with.
 */
export function substep(context: MoveContext, intent: MoveIntent | null, move: Vector): bool {
  if (DEBUG) assert(move.length() <= (context.radius >> 1) + NOISE, 'A substep this long could cross a surface');
  context.substepStart.copy(context.position);
  if (substepBySupport(context, intent, move)) return true;
  context.squeeze(depthAt(context, context.position));
  const hasMoved = context.radius < context.character.radius && substepBySupport(context, intent, move);
  context.squeeze(0);
  return hasMoved;
}
