import { Body } from '../../body/body';
import { METRE } from '../../math/fixed';
import { UP, Vector, ZERO } from '../../math/vector';
import { collideCapsule, isSupportedBy } from '../collide/find-contacts';
import { Stance } from '../state/character';
import { isPressedOn } from '../state/gravity';
import { isRisingPast } from '../state/landing';
import { TOUCH } from '../state/tolerances';
import { AirMoveResult, airMove, airMoveSqueezed } from './air-move';
import { clipAirVelocity, clipGroundVelocity } from './clip-velocity';
import { groundMove } from './ground-move';
import { MoveIntent } from './move-intent';
import { Mover } from './mover';

// One substep of a move: which of the ground move and the air move is tried for each kind of support, and what is
// tried when that finds no way. Each function returns false if the character is stuck.

/** An idle character that could sink no further than this (2 mm) into a wedge stays where it is. */
const WEDGE_PLAY: i64 = METRE / 500;

const before = Vector.scratch();
const drop = Vector.scratch();
const press = Vector.scratch();
const wedgeNormal = Vector.scratch();

/** Lets a ground move put the character on the ground that an air move has met. False if it finds none. */
function touchDown(mover: Mover, intent: MoveIntent, move: Vector): bool {
  const character = mover.character;
  const support = mover.support;
  before.copy(mover.position);
  support.lose();
  const hasMoved = groundMove(mover, move, mover.radius >> 1, intent.mayStep);
  const body = support.body;
  if (hasMoved && body) {
    if (!isRisingPast(character, body, mover.position, support) && isPressedOn(character, support)) return true;
    support.lose();
    // Lifted by the floor alone, it flies on as it was. Walls and ceilings need an air move, which takes speed.
    if (mover.barriers.count === 0 && mover.obstacles.count === 0) return true;
  }
  mover.position.copy(before);
  return false;
}

/** A character that cannot even drop straight down is wedged, and so can jump out. */
function dropOrJam(mover: Mover, height: i64): bool {
  mover.character.steering.clear();
  drop.set(0, 0, height);
  if (airMoveSqueezed(mover, drop)) return true;
  const contact = collideCapsule(mover, mover.position, TOUCH).deepest();
  if (!contact || !isPressedOn(mover.character, UP)) return false;
  mover.support.restOn(Stance.Wedged, contact.body, UP);
  return true;
}

function substepInAir(mover: Mover, intent: MoveIntent, move: Vector): bool {
  const character = mover.character;
  const support = mover.support;
  let result = airMove(mover, move, true);
  if (result === AirMoveResult.MetGround) {
    if (touchDown(mover, intent, move)) return true;
    result = airMove(mover, move, false);
  }
  if (result === AirMoveResult.Failed && !airMoveSqueezed(mover, move)) return move.z < 0 && dropOrJam(mover, move.z);
  const body = support.body;
  if (body && support.isGround && isRisingPast(character, body, mover.position, support)) support.stance = Stance.Steep;
  // A landing needs the velocity that it ends.
  if (mover.obstacles.count > 0 && (character.isGrounded || !support.isGround))
    clipAirVelocity(character, mover.obstacles, mover.position);
  return true;
}

/** For where no one face is the floor: it moves as if in the air, and is then pressed back onto its support. */
function slideAndPress(mover: Mover, intent: MoveIntent, move: Vector): bool {
  const support = mover.support;
  press.clear();
  // Along the normal of a floor, a press would be taken for a step uphill.
  const isOnFloor = support.stance === Stance.Ground && mover.isWalkable(support);
  press.advance(isOnFloor ? UP : support.normal, -max(mover.radius >> 5, 16 * TOUCH));
  if (move.isZero()) return substepInAir(mover, intent, press);
  return substepInAir(mover, intent, move) && (support.stance === Stance.Ground || substepInAir(mover, intent, press));
}

function backToWedge(mover: Mover, ground: Body | null): void {
  mover.position.copy(mover.moveStart);
  mover.support.restOn(Stance.Wedged, ground, wedgeNormal);
}

/** Each press finds a slightly different normal in a curved wedge, and following them all would be a creep. */
function hasBarelySunk(mover: Mover): bool {
  drop.setDifference(mover.position, mover.moveStart);
  return drop.z >= 0 || drop.length() <= WEDGE_PLAY;
}

/** The lip of a crack is a step like any other. Otherwise it follows the groove, but not up to where that is too steep. */
function substepInWedge(mover: Mover, intent: MoveIntent, move: Vector): bool {
  const support = mover.support;
  const ground = support.body;
  wedgeNormal.copy(support);
  const hasSteppedOut = !move.isZero() && groundMove(mover, move, mover.radius >> 2, intent.mayStep);
  if (hasSteppedOut && support.isGround && mover.barriers.count === 0) return true;
  backToWedge(mover, ground);
  const hasMoved = slideAndPress(mover, intent, move);
  if (move.isZero() && support.isGround && hasBarelySunk(mover) && isSupportedBy(mover, mover.moveStart, ground))
    backToWedge(mover, ground);
  if (support.isGround || mover.positionZ <= mover.moveStartZ + TOUCH) return hasMoved;
  backToWedge(mover, ground);
  return slideAndPress(mover, intent, ZERO);
}

/** Where no ground move finds a way, as in a tight squeeze, the plainer rules of an air move always do. */
function substepOnGround(mover: Mover, intent: MoveIntent, move: Vector): bool {
  const snap = intent.snapDistance;
  if (!(intent.mayStep && groundMove(mover, move, snap, true)) && !groundMove(mover, move, snap, false))
    return slideAndPress(mover, intent, move);
  if (mover.support.isGround && !isPressedOn(mover.character, mover.support)) mover.support.lose();
  if (mover.barriers.count > 0) clipGroundVelocity(mover.character, mover.barriers, mover.position);
  return true;
}

/** Moves by about `move`, which is at most half a radius long, and clips the character's velocity to what it meets. */
export function substep(mover: Mover, intent: MoveIntent, move: Vector): bool {
  mover.moveStart.copy(mover.position);
  const stance = mover.support.stance;
  if (stance === Stance.Ground) return substepOnGround(mover, intent, move);
  return stance === Stance.Wedged ? substepInWedge(mover, intent, move) : substepInAir(mover, intent, move);
}
