import { DEBUG, spoil } from '../../base/debug';
import { Body } from '../../body/body';
import { ONE, ratio, scale } from '../../math/fixed';
import { squareRoot } from '../../math/roots';
import { UP, Vector } from '../../math/vector';
import { Contact, ContactList } from '../collide/contact';
import { addContactPlane, advanceUnlessBlocked, isFloor } from '../collide/contact-planes';
import { collideCapsule } from '../collide/find-contacts';
import { MAX_EXTRA_PLANES, MAX_PLANES, Plane, PlaneSet } from '../collide/plane-solver';
import { Stance } from '../state/character';
import { MAX_ROUNDS, TOUCH, WALL_LEAN } from '../state/tolerances';
import { chooseSupport } from './choose-support';
import { addConstraintPlane } from './constraints';
import { endInAir, snapToFloor } from './floor-snap';
import {
  aimAtFloor,
  GroundSolve,
  isCorrectionProven,
  nearRange,
  Round,
  setFloorPlane,
  setLevelFloorPlane,
  solveOnFloor,
} from './ground-solve';
import { findRimIfJuttingOut, findRimIfOffDeck, Rim } from './ledge-check';
import { MoveContext } from './move-context';
import { isStep, isStepFrom } from './stair-step';
import { staysInWedge } from './wedge-snap';

// The ground move: one substep over the ground, with its step up and its floor snap. The character keeps to a floor
// plane, so that slopes and steps cost no speed across the up axis; walls can only turn it aside on that plane. Each
// round collides at the present answer and takes in one new floor or wall, until nothing more is found to mend.

/** The cosine of 0.1°. */
const LEVEL: i64 = ONE - 1635;

const lastSolve = GroundSolve.create();
const inward = Vector.scratch();
const end = Vector.scratch();
const rim = Rim.reserve();

/** The wall that a barrier of the last ground move was cut from. */
export function wallBehind(line: Plane): Plane {
  return lastSolve.walls.at(line.wallIndex);
}

function again(state: GroundSolve, context: MoveContext): Round {
  return solveOnFloor(state, context) ? Round.Again : Round.Failed;
}

function endOn(state: GroundSolve, context: MoveContext, contacts: ContactList, contact: Contact): Round {
  state.probe.add(state.correction);
  chooseSupport(state, context, contacts, contact);
  return Round.Found;
}

/** The rise that takes the lower cap out of a step. Exact for an edge, which a steep plane would overshoot. */
function stepUpHeight(context: MoveContext, step: Contact): i64 {
  if (step.isFace) {
    // How far the face goes up is not known, so it is climbed in a few hops that leave the headroom alone.
    const hop = max(context.radius >> 1, context.character.stepHeight >> 3);
    return step.z > 0 ? min(ratio(-step.gap, step.z), hop) : hop;
  }
  const below = scale(step.distance, step.z);
  return squareRoot(context.radius * context.radius - step.distance * step.distance + below * below) + step.pointHeight;
}

/** Keeps the ceilings that bound the answer when the floor changes, so that the solve cannot alternate between two floors. */
function keepHeadroom(state: GroundSolve, barriers: PlaneSet): void {
  for (let index = 0; index < barriers.count && state.walls.count < MAX_EXTRA_PLANES; index++) {
    const line = barriers.at(index);
    if (!line.isOverhang || !barriers.isBinding(index)) continue;
    const kept = state.walls.add(line, line.minShift, line.body, line.height);
    kept.minSpeed = line.minSpeed;
    kept.wallIndex = line.wallIndex;
  }
}

function canStepUp(state: GroundSolve, context: MoveContext, steep: Contact): bool {
  // Pressing against a wall from level ground is common, and needs no search for footing.
  if (state.isOnLevelGround && state.shift.z <= 0) return isStepFrom(context, steep, state.probe, state.baseHeight);
  // Nor does going up from one stair to the next. And one who has gone half over the edge of a drop can turn back.
  const isOnWayUp =
    context.support.stance === Stance.Ground && !state.hasClimbed && state.levelMove.along(context.support) <= 0;
  if ((state.isPerched || isOnWayUp) && !steep.isFace && isStepFrom(context, steep, state.probe, state.baseHeight))
    return true;
  return isStep(context, steep, state.probe);
}

/** For a probe that is inside something: it stands on that, steps up it, or slides along it. */
function resolveOverlap(
  state: GroundSolve,
  context: MoveContext,
  contacts: ContactList,
  contact: Contact,
  mayStep: bool,
): Round {
  if (context.isTooDeep(contact)) return Round.Failed;
  if (isFloor(context, contact, context.position)) {
    keepHeadroom(state, context.barriers);
    setFloorPlane(state, contact);
    // Rising leaves it clear of the other walls. A new floor may cut one that leans where the start is behind it.
    if (!state.hasOverhang) aimAtFloor(state, context, state.shift.x, state.shift.y);
    else if (!solveOnFloor(state, context)) return Round.Failed;
    // A crease takes the place of this floor.
    if (state.hasCrease || !isCorrectionProven(state, context, contacts)) return Round.Again;
    return endOn(state, context, contacts, contact);
  }
  // On its way down, the riser behind it pushes it on. It is no corner that the start is clear of, and no step to go back up.
  // Nor is the side of a wedge, whose plane from the start would cross that of the other side at a crest.
  const isCorner = !state.hasBeenFree && !(state.isWedged && contact.z > WALL_LEAN);
  addContactPlane(state.walls, context, contact, isCorner ? context.position : state.probe, state.target, state.probe);
  if (mayStep && !state.hasBeenFree && canStepUp(state, context, contact)) {
    state.walls.count--;
    state.climbedRise = stepUpHeight(context, contact);
    setLevelFloorPlane(state, state.climbedRise);
    state.found.lose();
    state.hasClimbed = true;
    if (!contact.isFace) state.climbedHeight = state.probe.z + contact.pointHeight;
  }
  return again(state, context);
}

/** For an answer that may be off the deck of the lift that contains the character. The rim becomes a wall. */
function keepAboard(state: GroundSolve, context: MoveContext, lift: Body): Round {
  const character = context.character;
  const body = state.found.body;
  const groundNormal = body ? state.found.normal : UP;
  end.setDifference(state.probe, context.position);
  if (findRimIfOffDeck(rim, character, lift, state.probe)) {
    if (rim.outward.isZero()) return Round.Failed;
    rim.overhang += character.radius;
  } else if (!findRimIfJuttingOut(rim, character, lift, state.probe, groundNormal) || end.along(rim.outward) <= TOUCH) {
    return body && body.lift === lift ? Round.Found : Round.Failed;
  }
  // It need never go back behind where it started.
  const back = min(rim.overhang, max<i64>(end.along(rim.outward), 0));
  state.shift.setDifference(state.probe, state.target);
  inward.setMultiple(rim.outward, -1);
  state.walls.add(inward, state.shift.along(inward) + back, null).minSpeed = 0;
  return again(state, context);
}

function begin(state: GroundSolve, context: MoveContext, move: Vector): void {
  const support = context.support;
  if (DEBUG) spoil(state, changetype<usize>(state.walls) - changetype<usize>(state));
  state.target.setSum(context.position, move);
  state.levelMove.set(move.x, move.y, 0);
  state.fallHeight = context.character.isGrounded ? 0 : move.z;
  state.isStill = move.isZero();
  state.shift.clear();
  state.walls.count = 0;
  context.barriers.count = 0;
  state.isOnLevelGround = support.isGround && support.z > LEVEL;
  state.isPerched = support.stance === Stance.Ground && !context.isWalkable(support);
  state.baseHeight =
    context.positionZ - (support.stance === Stance.Ground ? scale(context.radius, support.z) : context.radius);
  state.floor.copy(support.isGround && context.isWalkable(support) ? support.normal : UP);
  state.floorShift = 0;
  state.found.lose();
  state.isWedged = support.stance === Stance.Wedged;
  state.hasClimbed = false;
  state.climbedHeight = i64.MAX_VALUE >> 1;
  state.climbedRise = 0;
  state.hasBeenFree = false;
  state.range = nearRange(context);
}

function runRound(state: GroundSolve, context: MoveContext, snap: i64, mayStep: bool): Round {
  state.probe.setSum(state.target, state.shift);
  const crossed = context.constraints.crossedAt(state.probe);
  if (crossed) {
    addConstraintPlane(state.walls, crossed, state.target);
    return again(state, context);
  }
  const contacts = collideCapsule(context, state.probe, state.range);
  if (contacts.hasOverflowed) return Round.Failed;
  const deepest = contacts.deepest();
  if (deepest && deepest.gap < -TOUCH) return resolveOverlap(state, context, contacts, deepest, mayStep);
  return snapToFloor(state, context, contacts, deepest, snap);
}

/**
 * Moves by about `move`, which is at most half a radius long and lies along the present support, and updates the
 * context's position, support and barriers. The ground is followed down by at most `snap`. False, with the position and
 * the support as they were, if no way was found.
 */
export function groundMove(context: MoveContext, move: Vector, snap: i64, mayStep: bool): bool {
  const state = lastSolve;
  const lift = context.lift;
  begin(state, context, move);
  let round = Round.Again;
  // A round adds up to two planes: a wall that it leans on, and a rim.
  for (let count = 0; round === Round.Again && count < MAX_ROUNDS && state.walls.count + 2 <= MAX_PLANES; count++) {
    round = runRound(state, context, snap, mayStep);
    // The snap has found no room on the way down.
    if (round === Round.Failed && state.hasBeenFree) round = endInAir(state, context);
    if (round === Round.Found && lift && !state.isStill) round = keepAboard(state, context, lift);
    state.shift.add(state.correction);
  }
  // Between two steep edges, the way down has no end. It falls the rest, and lands in their wedge.
  if (round === Round.Again && state.hasBeenFree && !lift) round = endInAir(state, context);
  // A step that leads nowhere is a wall.
  if (round !== Round.Found) return state.hasClimbed && groundMove(context, move, snap, false);
  if (state.isStill && staysInWedge(state, context)) return true;
  context.support.restOn(state.found.stance, state.found.body, state.found);
  context.support.isOnEdge = state.found.isOnEdge;
  if (state.walls.count > 0) advanceUnlessBlocked(context.position, state.probe);
  else context.position.copy(state.probe);
  return true;
}
