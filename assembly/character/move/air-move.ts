import { ONE, ratio, scale } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { Contact, ContactList } from '../collide/contact';
import { addContactPlane, addLockPlanes, advanceUnlessBlocked } from '../collide/contact-planes';
import { collideCapsule, isSupportedBy, ON_LOWER_CAP } from '../collide/find-contacts';
import { MAX_EXTRA_PLANES, PlaneSet } from '../collide/plane-solver';
import { Limit, Stance } from '../state/character';
import { isPressedOn } from '../state/gravity';
import { MAX_ROUNDS, OVERLAP, PLACEMENT_SNAP, TOUCH, WALL_LEAN } from '../state/tolerances';
import { addBearing, findJointPush, flattestOf } from './bearing';
import { isOverhangingWall } from './clip-velocity';
import { addConstraintPlane } from './constraints';
import { MoveContext } from './move-context';
import { isLanding, isStairEdge, touchDown } from './touch-down';

// The air move: one substep to the free point nearest its end. The deepest contact is taken first and the capsule is
// collided again, so a seam behind a face never gets to turn the character aside.

export enum AirMoveResult {
  Moved,
  /** A ground move has made the substep, and has seen to the velocity. */
  TouchedDown,
  Failed,
}

/** The sine of 0.06°. A wall beside the plane of a locked axis that leans by less holds nobody up. */
const SHEER: i64 = ONE >> 10;

const DOWN = changetype<Vector>(memory.data<i64>([0, 0, -ONE]));
const bearings = PlaneSet.reserve();
const target = Vector.scratch();
/** From the target to the probe, which is where the capsule was last collided. */
const shift = Vector.scratch();
const probe = Vector.scratch();
/** The move, less any of it that an overhanging wall has stopped. */
const wish = Vector.scratch();
const level = Vector.scratch();

function isSteepSlope(context: MoveContext, contact: Contact): bool {
  return contact.z > WALL_LEAN && !context.isWalkable(contact);
}

/** An edge at the capsule's waist may touch it from below, and still let it sink past. It then bears no more than a wall. */
function addTouch(context: MoveContext, contact: Contact): void {
  const squeeze = (scale(scale(context.radius, contact.z), contact.z) >> 1) - contact.gap;
  level.set(contact.x, contact.y, 0);
  if (!contact.isFace && squeeze <= TOUCH && level.setDirection(level) > 0) addBearing(bearings, level, contact.body);
  else addBearing(bearings, contact, contact.body);
}

/** Sets the support from what it has met or touches. */
function restOnObstacles(context: MoveContext, touched: ContactList): void {
  const obstacles = context.obstacles;
  bearings.count = 0;
  for (let index = 0; index < obstacles.count; index++) {
    const plane = obstacles.at(index);
    // A floor bears nobody that other surfaces have stopped short of it.
    if (context.isWalkable(plane) && plane.shortfall(shift) < -PLACEMENT_SNAP >> 1) continue;
    if (plane.body) addBearing(bearings, plane, plane.body);
  }
  let contact = touched.count > 1 || bearings.count === 0 ? touched.after(null) : null;
  for (; contact && bearings.count < MAX_EXTRA_PLANES; contact = touched.after(contact))
    if (!context.isWalkable(contact)) addTouch(context, contact);
  const flattest = flattestOf(bearings);
  if (!flattest) return;
  if (flattest.z > WALL_LEAN) context.support.restOn(Stance.Steep, flattest.body, flattest);
  if (context.character.isInPlane && flattest.z > SHEER) addLockPlanes(bearings, context.character);
  if (!findJointPush(shift, bearings)) return;
  // The plane of an edge may be from before the capsule rolled past its walkable part.
  const leastZ = popcnt(bearings.binding) > 1 ? ON_LOWER_CAP : context.character.walkableZ;
  if (
    context.isWalkable(shift) &&
    isPressedOn(context.character, shift) &&
    isSupportedBy(context, context.position, flattest.body, leastZ)
  )
    context.support.restOn(Stance.Wedged, flattest.body, shift);
}

/** An overhanging wall stops a push into it as an upright one does, and does not turn it downwards. True if there was any. */
function stopAtOverhang(contact: Contact): bool {
  level.set(contact.x, contact.y, 0);
  const sine = level.setDirection(level);
  const back = min(-wish.along(level), shift.along(level) + ratio(-contact.gap, sine));
  if (back <= 0) return false;
  wish.advance(level, back);
  target.advance(level, back);
  return true;
}

/** The probe is free, and has these contacts. */
function finish(context: MoveContext, touched: ContactList): void {
  context.support.lose();
  if (context.obstacles.count > 0) advanceUnlessBlocked(context.position, probe);
  else context.position.copy(probe);
  if (context.obstacles.count + touched.count > 0) restOnObstacles(context, touched);
}

/** Moves by about `move`, which is at most half a radius long, and updates the context's position, support and obstacles. */
export function airMove(context: MoveContext, move: Vector, mayLand: bool, mayStep: bool): AirMoveResult {
  const obstacles = context.obstacles;
  target.setSum(context.position, move);
  shift.clear();
  obstacles.count = 0;
  wish.copy(move);
  let isCapped = false;
  let hasStopped = false;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    probe.setSum(target, shift);
    const crossed = context.constraints.crossedAt(probe);
    let isSteep = crossed !== null && crossed.z > 0;
    if (crossed) {
      addConstraintPlane(obstacles, crossed, target);
    } else {
      const contacts = collideCapsule(context, probe, TOUCH);
      if (contacts.hasOverflowed) return AirMoveResult.Failed;
      const contact = contacts.deepest();
      const isFloor = contact !== null && mayLand && isLanding(context, contact, probe);
      const isInside = contact !== null && contact.gap < -TOUCH && !context.isTooDeep(contact);
      if (isFloor || (contact && isInside && mayLand && isStairEdge(context, contact, probe, wish))) {
        if (touchDown(context, move, mayStep, !isFloor)) return AirMoveResult.TouchedDown;
        // What gives no footing is an obstacle like any other.
        mayLand = false;
        continue;
      }
      if (!contact || contact.gap >= -TOUCH) {
        finish(context, contacts);
        return AirMoveResult.Moved;
      }
      if (!isInside) return AirMoveResult.Failed;
      if (!hasStopped && isOverhangingWall(context.character, contact) && stopAtOverhang(contact)) {
        // The planes so far were for the old target.
        obstacles.count = 0;
        isCapped = false;
        hasStopped = true;
      }
      addContactPlane(obstacles, context, contact, context.position, target, probe);
      isSteep = isSteepSlope(context, contact);
    }
    if (isSteep && !isCapped) {
      // A steep face, or another character, may slow a fall, but never gives height.
      obstacles.add(DOWN, min<i64>(move.z, 0), null);
      isCapped = true;
    }
    // A squeezed capsule may have a touch to make up on each side.
    const slack = context.radius < context.character.radius ? move.length() + 8 * TOUCH : OVERLAP;
    if (!obstacles.solveMove(shift, wish, move.length() + slack)) return AirMoveResult.Failed;
  }
  context.character.limit = Limit.Rounds;
  return AirMoveResult.Failed;
}
