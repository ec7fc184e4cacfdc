import { METRE, ONE, scale } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { isSupportedBy } from '../collide/find-contacts';
import { Character, Stance } from '../state/character';
import { TOUCH } from '../state/tolerances';
import { AirMoveResult, airMove } from './air-move';
import { slideAndPress } from './air-substep';
import { findGroove } from './groove';
import { groundMove } from './ground-move';
import { Foothold, MoveContext } from './move-context';
import { MoveIntent } from './move-intent';
import { riseOf } from './support';

// The substeps of one that stands in a wedge, or comes to the mouth of a groove. No one face is its floor there.

/** An idle character that could sink no further than this (2 mm) into a wedge stays where it is. */
const WEDGE_PLAY: i64 = METRE / 500;
/** The sine of 3.6°. The normal of a groove that slopes less does not tell its direction. */
const LEVEL_GROOVE: i64 = ONE >> 4;

const wedge = Foothold.reserve();
const mouth = Foothold.reserve();
const unsnapped = Foothold.reserve();
const way = Vector.scratch();
const wish = Vector.scratch();
const line = Vector.scratch();

/** Each press finds a slightly different normal in a curved wedge, and following them all would be a creep. */
function hasBarelySunk(context: MoveContext): bool {
  way.setDifference(context.position, context.substepStart);
  return way.z >= 0 || way.length() <= WEDGE_PLAY;
}

/** The floor snap of a groove, for a move that has ridden up a side or over a hump. With no ground below, only a rise is undone. */
function snapToGroove(context: MoveContext, move: Vector): void {
  context.keepIn(unsnapped);
  const rise = max<i64>(context.positionZ - context.substepStartZ, 0);
  way.set(0, 0, -min(rise + (move.length() >> 2), context.radius >> 1));
  const hasSunk = airMove(context, way, false) === AirMoveResult.Moved;
  if (!hasSunk || !(context.support.isGround || rise > TOUCH)) context.returnTo(unsnapped);
}

function keepAlong(vector: Vector, heading: Vector): void {
  const length = vector.along(heading);
  vector.set(scale(length, heading.x), scale(length, heading.y), vector.z);
}

/** A sloping groove leaves one way to go. Sliding level along one of its sides would lead out of it. */
function turnAlongGroove(character: Character, move: Vector, normal: Vector): void {
  way.set(normal.x, normal.y, 0);
  if (way.setDirection(way) < LEVEL_GROOVE) return;
  keepAlong(move, way);
  keepAlong(character.steering, way);
  keepAlong(character.inherited, way);
}

/** Seen from above, the dot product of a move with the way that the substep has gone. */
function progressAlong(context: MoveContext, move: Vector): i64 {
  return (context.positionX - context.substepStartX) * move.x + (context.positionY - context.substepStartY) * move.y;
}

/** Whether the substep has got a sixteenth of the way along a move. */
function hasAdvanced(context: MoveContext, move: Vector): bool {
  return progressAlong(context, move) > (move.x * move.x + move.y * move.y) >> 4;
}

/** It follows the groove, but not up to where that is too steep, nor up round a bend that leads back. */
function followGroove(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const support = context.support;
  wish.copy(move);
  turnAlongGroove(context.character, move, wedge);
  const hasMoved = slideAndPress(context, intent, move);
  const isIdle = move.isZero() && support.isGround && hasBarelySunk(context);
  if (isIdle && isSupportedBy(context, context.substepStart, wedge.body)) context.returnTo(wedge);
  if (!support.isGround) snapToGroove(context, move);
  const hasRisen = context.positionZ > context.substepStartZ + TOUCH;
  if (!hasRisen || (support.isGround && progressAlong(context, wish) >= 0)) return hasMoved;
  context.returnTo(wedge);
  return slideAndPress(context, intent, ZERO);
}

/**
 * The lip of a crack is a step like any other. A step that a wall turns aside may be only a seam in the side of a groove,
 * and is taken if the groove leads nowhere.
 */
export function substepInWedge(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const support = context.support;
  context.keepIn(wedge);
  const hasSteppedOut =
    !move.isZero() && groundMove(context, move, context.radius >> 2, intent.mayStep) && support.isGround;
  const hasWayOut = hasSteppedOut && hasAdvanced(context, move);
  if (hasSteppedOut && (context.barriers.count === 0 || (hasWayOut && context.isWalkable(support)))) return true;
  context.keepIn(mouth);
  context.returnTo(wedge);
  const hasMoved = followGroove(context, intent, move);
  if (!hasWayOut || hasAdvanced(context, move)) return hasMoved;
  context.returnTo(mouth);
  return true;
}

/** For one that the sides of a groove have stopped on the floor at its mouth. It goes on up the groove, if that is walkable. */
export function enterGroove(context: MoveContext, intent: MoveIntent, move: Vector): bool {
  const body = findGroove(line, context);
  if (!body) return false;
  context.keepIn(mouth);
  wish.setSum(context.substepStart, move);
  wish.subtract(context.position);
  turnAlongGroove(context.character, wish, line);
  wish.z = riseOf(wish, line);
  wish.limitLength(context.radius >> 1);
  context.support.restOn(Stance.Wedged, body, line);
  if (wish.z > 0 && slideAndPress(context, intent, wish) && context.support.isGround) return true;
  context.returnTo(mouth);
  return false;
}
