import { METRE, ratio, scale } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Contact, ContactList } from '../collide/contact';
import { addContactPlane } from '../collide/contact-planes';
import { isSupportedBy } from '../collide/find-contacts';
import { MAX_EXTRA_PLANES } from '../collide/plane-solver';
import { Stance } from '../state/character';
import { TOUCH, WALL_LEAN } from '../state/tolerances';
import { GroundSolve, longestSlide, nearRange, Round, setLevelFloorPlane, solveOnFloor } from './ground-solve';
import { MoveContext } from './move-context';

// The floor snap of one in a wedge, whose probe has come down on one of the sides.

/** An idle character that could sink no further than this (2 mm) into a wedge stays where it is. */
const WEDGE_PLAY: i64 = METRE / 500;

const way = Vector.scratch();

/** Lowers the floor, so that the solve slides down the side and finds the crease. False if there is no way down. */
export function slideToCrease(
  state: GroundSolve,
  context: MoveContext,
  contacts: ContactList,
  side: Contact,
  dropLeft: i64,
): bool {
  if (dropLeft <= 4 * TOUCH) return false;
  for (let other = contacts.after(null); other && state.walls.count < MAX_EXTRA_PLANES; other = contacts.after(other))
    if (other !== side && other.gap <= TOUCH)
      addContactPlane(state.walls, context, other, state.probe, state.target, state.probe);
  state.range = nearRange(context);
  way.set(side.x, side.y, 0);
  const drop = min(ratio(scale(longestSlide(context) >> 1, way.length()), max(side.z, WALL_LEAN)), dropLeft);
  // Below a crease that goes downhill, a level floor has room further on, and each slide would only lengthen the move.
  if (state.levelMove.along(state.floor) > 0)
    state.floorShift = state.shift.along(state.floor) - scale(drop, state.floor.z);
  else setLevelFloorPlane(state, -drop);
  return solveOnFloor(state, context);
}

/** Whether what a probe on a crease would sink onto is a side that it touches, or a floor that the sides hold it just over. */
export function isAtCrease(context: MoveContext, below: Contact): bool {
  return context.isWalkable(below) ? below.gap > TOUCH && below.gap <= WEDGE_PLAY : below.gap <= TOUCH;
}

/** The planes of curved sides put the crease too high, so it may touch only this side until the next substep. */
export function standInWedge(state: GroundSolve, context: MoveContext, side: Contact): Round {
  const found = state.found;
  if (found.body !== side.body && !isSupportedBy(context, state.probe, found.body)) found.body = side.body;
  return Round.Found;
}

/**
 * Whether one that was asked to stay in a wedge has found ground so near that it does. Each solve finds a slightly
 * different place between curved sides, and following them all would be a creep.
 */
export function staysInWedge(state: GroundSolve, context: MoveContext): bool {
  const position = context.position;
  if (context.support.stance !== Stance.Wedged || !state.found.isGround) return false;
  if (!state.hasBeenFree || !state.firstFree.equals(position)) return false;
  way.setDifference(state.probe, position);
  return (way.z >= 0 || way.length() <= WEDGE_PLAY) && isSupportedBy(context, position, context.support.body);
}
