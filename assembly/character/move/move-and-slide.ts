import { Body } from '../../body/body';
import { dot, METRE, ONE, ratio } from '../../math/fixed';
import { UP, Vector, ZERO } from '../../math/vector';
import { displace, setGround } from '../state/position';
import { Character, CharacterFlag, Limit, Stance } from '../state/character';
import { clipFlight, clipWalk } from './clip-velocity';
import { isRisingPast, land, takeOff } from '../state/landing';
import { moveStart } from '../collide/contact-filter';
import { crossOpenFloor } from './open-floor';
import { isPressedOn } from '../state/gravity';
import { isHeldUp, obstacles, SlideResult, slide } from './air-move';
import { noteRise } from './step-smoothing';
import { barriers, stride } from './ground-move';
import { support } from './mover';
import { deepestContact, depthAt, enter, expectMove, isWalkable, radius, scan, squeeze, subject } from '../collide/find-contacts';
import { MAX_SUBSTEPS, TOUCH } from '../state/tolerances';

// A character's own move through a world that stands still, in pieces too short to cross any surface.

/** An idle character that could sink no further than this (2 mm) into a wedge stays where it is. */
const WEDGE_PLAY: i64 = METRE / 500;

const position = Vector.scratch();
const start = Vector.scratch();
const normal = Vector.scratch();
const firstNormal = Vector.scratch();
const before = Vector.scratch();
const piece = Vector.scratch();
const drop = Vector.scratch();
const press = Vector.scratch();
const leftOver = Vector.scratch();

/** Lets a stride put the character on the ground that a slide has met. False if it finds none. */
function touchDown(move: Vector): bool {
  before.copy(position);
  support.lose();
  const hasMoved = stride(position, move, radius >> 1, true);
  const body = support.body;
  if (hasMoved && body) {
    if (!isRisingPast(subject, body, position, support) && isPressedOn(subject, support)) return true;
    support.lose();
    // Lifted by the floor alone, it flies on as it was. Walls and ceilings need a slide, which takes speed.
    if (barriers.count === 0 && obstacles.count === 0) return true;
  }
  position.copy(before);
  return false;
}

function slideSqueezed(move: Vector): bool {
  squeeze(depthAt(position));
  const result = slide(position, move, false);
  squeeze(0);
  return result !== SlideResult.Failed;
}

/** A character that cannot even drop straight down is wedged, and so can jump out. */
function fallOrJam(height: i64): bool {
  subject.steering.clear();
  drop.set(0, 0, height);
  if (slideSqueezed(drop)) return true;
  scan(position, TOUCH);
  const contact = deepestContact();
  if (!contact || !isPressedOn(subject, UP)) return false;
  support.rest(Stance.Wedged, contact.body, UP);
  return true;
}

function flyPiece(move: Vector): bool {
  let result = slide(position, move, true);
  if (result === SlideResult.MetGround) {
    if (touchDown(move)) return true;
    result = slide(position, move, false);
  }
  if (result === SlideResult.Failed && !slideSqueezed(move)) return move.z < 0 && fallOrJam(move.z);
  const body = support.body;
  if (body && support.isGround && isRisingPast(subject, body, position, support)) support.stance = Stance.Steep;
  // A landing needs the velocity that it ends.
  if (obstacles.count > 0 && (subject.isGrounded || !support.isGround)) clipFlight(subject, obstacles, position);
  return true;
}

/** For where no one face is the floor: it moves as if in the air, and is then pressed back onto its support. */
function slideAndPress(): bool {
  press.clear();
  // Along the normal of a floor, a press would be taken for a step uphill.
  const isOnFloor = support.stance === Stance.Ground && isWalkable(support);
  press.advance(isOnFloor ? UP : support.normal, -max(radius >> 5, 16 * TOUCH));
  if (piece.isZero()) return flyPiece(press);
  return flyPiece(piece) && (support.stance === Stance.Ground || flyPiece(press));
}

function stayWedged(ground: Body | null): void {
  position.copy(start);
  support.rest(Stance.Wedged, ground, normal);
}

/** Each press finds a slightly different normal in a curved wedge, and following them all would be a creep. */
function hasBarelySunk(): bool {
  drop.setDifference(position, start);
  return drop.z >= 0 || drop.length() <= WEDGE_PLAY;
}

/** The lip of a crack is a step like any other. Otherwise it follows the groove, but not up to where that is too steep. */
function wedgedPiece(): bool {
  const ground = support.body;
  if (!piece.isZero() && stride(position, piece, radius >> 2, true) && support.isGround && barriers.count === 0)
    return true;
  stayWedged(ground);
  const hasMoved = slideAndPress();
  if (piece.isZero() && support.isGround && hasBarelySunk() && isHeldUp(start, ground)) stayWedged(ground);
  if (support.isGround || position.z <= start.z + TOUCH) return hasMoved;
  stayWedged(ground);
  piece.clear();
  return slideAndPress();
}

/** Where no stride finds a way, as in a tight squeeze, the plainer rules of a slide always do. */
function walkPiece(): bool {
  const snap = subject.snapDistance;
  if (!stride(position, piece, snap, true) && !stride(position, piece, snap, false)) return slideAndPress();
  if (support.isGround && !isPressedOn(subject, support)) support.lose();
  if (barriers.count > 0) clipWalk(subject, barriers, position);
  return true;
}

/** Takes the next piece off `remaining`, tilted along the ground if there is any. True if it is the last. */
function cutPiece(remaining: Vector): bool {
  const isOnSlope = support.isGround && support.z !== ONE && isWalkable(support);
  // Rolling over the edge of a step turns the normal quickly.
  const longest = support.isGround && !isWalkable(support) ? radius >> 2 : radius >> 1;
  if (support.isGround) remaining.z = 0;
  piece.copy(remaining);
  if (isOnSlope) piece.z = ratio(-dot(piece.x, piece.y, 0, support.x, support.y, 0), support.z);
  if (piece.span() <= longest) return true;
  const count = (piece.length() + longest - 1) / longest;
  if (count <= 1) return true;
  expectMove(piece);
  piece.set(piece.x / count, piece.y / count, piece.z / count);
  remaining.subtract(piece);
  return false;
}

/** What is left of a flight follows the velocity that obstacles have left it. */
function redirect(remaining: Vector): void {
  leftOver.setSum(subject.steering, subject.fall);
  if (leftOver.setDirection(leftOver) === 0) remaining.clear();
  else remaining.setAdvanced(ZERO, leftOver, max<i64>(remaining.along(leftOver), 0));
}

function moveInPieces(remaining: Vector): void {
  let hasLanded = subject.isGrounded;
  for (let substep = 0; substep < MAX_SUBSTEPS; substep++) {
    const isLast = cutPiece(remaining);
    const stance = support.stance;
    const ground = support.body;
    normal.copy(support);
    start.copy(position);
    moveStart.copy(position);
    const hasMoved =
      stance === Stance.Ground ? walkPiece() : stance === Stance.Wedged ? wedgedPiece() : flyPiece(piece);
    if (!hasMoved) {
      if (position.equals(start)) support.rest(stance, ground, normal);
      subject.steering.clear();
      subject.fall.clear();
      if (subject.isGrounded) subject.inherited.clear();
      return;
    }
    const body = support.body;
    if (body && support.isGround && !hasLanded) {
      land(subject, body, position, support);
      hasLanded = true;
      // Moving on in a wedge would be judged as flight until the landing is recorded, and could undo it.
      if (support.stance === Stance.Wedged) return;
    }
    if (isLast) return;
    if (support.isGround) {
      if (stance >= Stance.Ground && position.x === start.x && position.y === start.y) return;
    } else if (stance >= Stance.Ground) {
      remaining.z = 0;
    } else if (obstacles.count > 0 && !subject.isGrounded) {
      redirect(remaining);
    }
  }
  subject.limit = Limit.Substeps;
}

/** Moves a character by `move`, in its axes, from the present `support`, and gives it the support it ends on. */
export function travel(character: Character, move: Vector): void {
  if (!crossOpenFloor(character, move)) solveTravel(character, move);
}

function solveTravel(character: Character, move: Vector): void {
  enter(character);
  position.clear();
  firstNormal.copy(support);
  moveInPieces(move);
  displace(character, position);
  if (position.z !== 0 && character.isGrounded && support.isGround) noteRise(character, position, firstNormal);
  if (character.isGrounded && !support.isGround) takeOff(character);
  setGround(character, support.stance, support.body, support);
  // Sliding in a wedge turns steering into fall, which nothing on the ground would ever take away.
  if (character.isGrounded) character.fall.clear();
  if (character.stance === Stance.Perched || (character.isGrounded && support.isOnEdge))
    character.mark(CharacterFlag.OnEdge, true);
}

/** Slides a character by `move` with no change to its velocity or its ground. Leaves in `move` how far it got. */
export function nudge(character: Character, move: Vector): void {
  enter(character);
  position.clear();
  const count = min<i64>(move.length() / (radius >> 1) + 1, MAX_SUBSTEPS);
  piece.set(move.x / count, move.y / count, move.z / count);
  expectMove(move);
  for (let substep: i64 = 0; substep < count; substep++) {
    moveStart.copy(position);
    if (slide(position, piece, false) === SlideResult.Failed && !slideSqueezed(piece)) break;
  }
  displace(character, position);
  character.isUnsure = true;
  move.copy(position);
}
