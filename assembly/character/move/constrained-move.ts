import { copyRecord } from '../../base/storage';
import { Body } from '../../body/body';
import { Vector, ZERO } from '../../math/vector';
import { ContactQuery } from '../collide/contact-query';
import { isSupportedBy } from '../collide/find-contacts';
import { Character, CharacterFlag, CharacterState } from '../state/character';
import { takeOff } from '../state/landing';
import { OVERLAP, TOUCH } from '../state/tolerances';
import { brakeAtConstraints, brakeToMove, Constraints, MAX_TRIES } from './constraints';
import { findRimIfJuttingOut, findRimIfOffDeck, Rim } from './ledge-check';
import { moveAndSlide } from './move-and-slide';
import { MoveIntent } from './move-intent';

// A move among other characters, or on a lift that must not be left. Move and slide knows neither, so the move is
// fitted to the constraints, tried, and judged by where it ends. A try that fails is undone, and what turned it aside
// becomes a constraint for the next.

export enum MoveResult {
  Moved,
  /** It meant to fall, and other characters hold it up. It has no ground, but must be able to jump clear of them. */
  HeldUp,
}

/** A wish that must be shorter than an eighth is given up. */
const MAX_HALVINGS = 3;

const savedState = changetype<CharacterState>(memory.data(offsetof<CharacterState>(), 8));
const savedPosition = Vector.scratch();
let savedGround: Body | null = null;
let savedCarrier: Body | null = null;

/** What it wants, what the constraints leave of that, and how far that took it. */
const wish = Vector.scratch();
const fitted = Vector.scratch();
const moved = Vector.scratch();
const attempt = MoveIntent.create();
const deflection = Vector.scratch();
const rim = Rim.reserve();
const query = ContactQuery.create();

function save(character: Character): void {
  copyRecord<CharacterState>(savedState, character);
  savedPosition.copy(character.position);
  savedGround = character.ground;
  savedCarrier = character.carrier;
}

function undo(character: Character): void {
  copyRecord<CharacterState>(character, savedState);
  character.position.copy(savedPosition);
  character.ground = savedGround;
  character.carrier = savedCarrier;
}

function findMoved(character: Character): void {
  moved.setDifference(character.position, savedPosition);
  character.basis.unrotate(moved, moved);
}

/** Sets `moved`. */
function tryMove(character: Character, move: Vector): void {
  attempt.displacement.set(move.x, move.y, character.isGrounded ? 0 : move.z);
  moveAndSlide(character, attempt);
  findMoved(character);
}

enum DeckStatus {
  Aboard,
  /** It has gone out over `rim`. */
  OverRim,
  /** It is off the deck, and no rim is near. */
  Lost,
}

function checkDeck(lift: Body, character: Character): DeckStatus {
  if (findRimIfOffDeck(rim, character, lift)) {
    if (rim.outward.isZero()) return DeckStatus.Lost;
    rim.overhang += character.radius;
    return DeckStatus.OverRim;
  }
  if (findRimIfJuttingOut(rim, character, lift) && moved.along(rim.outward) > TOUCH) return DeckStatus.OverRim;
  const ground = character.ground;
  return ground && ground.lift === lift && character.isGrounded ? DeckStatus.Aboard : DeckStatus.Lost;
}

/** Has the next try stop at the rim, or else go a quarter as far. */
function constrainToDeck(constraints: Constraints, status: DeckStatus): void {
  if (status === DeckStatus.Lost) {
    wish.set(wish.x / 4, wish.y / 4, 0);
    return;
  }
  deflection.setMultiple(rim.outward, -1);
  constraints.add(deflection, moved.along(deflection) + rim.overhang);
}

/** Has the next try allow for the wall, or the height of the ground, that took this one across a constraint. False if there was none. */
function constrainToWall(constraints: Constraints, wasGrounded: bool, hasLanded: bool): bool {
  deflection.setDifference(moved, fitted);
  const hasNewHeight = wasGrounded && abs(deflection.z) > TOUCH >> 2;
  if (wasGrounded) wish.z = moved.z;
  // A floor is no constraint: the next try must come down on it too.
  if (wasGrounded || hasLanded) deflection.z = 0;
  if (deflection.setDirection(deflection) <= TOUCH >> 2) return hasNewHeight;
  constraints.add(deflection, moved.along(deflection));
  return true;
}

function levelLength(move: Vector): i64 {
  deflection.set(move.x, move.y, 0);
  return deflection.length();
}

/**
 * Sets `fitted`. At a given height, a plane over another's head can ask for a level move of any length, so the wish is
 * shortened until the move is no longer than `longest`.
 */
function fitWish(constraints: Constraints, isLevel: bool, longest: i64): bool {
  for (let halvings = 0; halvings <= MAX_HALVINGS && constraints.fit(fitted, wish, isLevel); halvings++) {
    if (!isLevel || levelLength(fitted) <= longest) return true;
    wish.set(wish.x / 2, wish.y / 2, wish.z / 2);
  }
  return false;
}

/** False, with nothing changed, if no way was found. The constraints end as they were given. */
function tryWish(character: Character, constraints: Constraints, lift: Body | null): bool {
  const given = constraints.count;
  const wasGrounded = character.isGrounded;
  const longest = levelLength(wish) + OVERLAP;
  for (let tries = 0; tries < MAX_TRIES && fitWish(constraints, wasGrounded, longest); tries++) {
    tryMove(character, fitted);
    const isAllowed = constraints.allows(moved, given);
    const status = isAllowed && lift ? checkDeck(lift, character) : DeckStatus.Aboard;
    if (isAllowed && status === DeckStatus.Aboard) {
      constraints.count = given;
      if (tries > 0) brakeToMove(character, moved);
      else if (!fitted.equals(wish)) brakeAtConstraints(character, constraints, moved);
      return true;
    }
    const hasLanded = character.isGrounded;
    undo(character);
    if (isAllowed) constrainToDeck(constraints, status);
    else if (!constrainToWall(constraints, wasGrounded, hasLanded)) break;
  }
  constraints.count = given;
  return false;
}

/** One that is jammed in the air, by where it steers, must still be able to fall. */
function tryFall(character: Character, constraints: Constraints): bool {
  if (character.isGrounded) return false;
  character.steering.clear();
  character.fall.set(0, 0, character.fallZ);
  save(character);
  wish.set(0, 0, wish.z);
  return tryWish(character, constraints, null);
}

/** It stays where it is. One whose ground has gone, and that cannot follow it down, is in the air. */
function standStill(character: Character, constraints: Constraints): void {
  if (character.isGrounded) {
    tryMove(character, ZERO);
    if (!constraints.allows(moved, constraints.count)) {
      undo(character);
      query.begin(character);
      if (!isSupportedBy(query, ZERO, character.ground)) takeOff(character);
    }
  }
  brakeToMove(character, ZERO);
}

function isHeldUp(character: Character, constraints: Constraints): bool {
  if (character.isGrounded) return false;
  findMoved(character);
  if (abs(moved.z) > TOUCH) return false;
  for (let index = 0; index < constraints.count; index++) {
    if (constraints.at(index).shortfall(moved) >= -TOUCH) return true;
  }
  return false;
}

function solveConstrained(character: Character, intent: MoveIntent, constraints: Constraints): MoveResult {
  const ground = character.ground;
  const lift = ground && character.has(CharacterFlag.Contained) ? ground.lift : null;
  copyRecord(attempt, intent);
  wish.copy(intent.displacement);
  save(character);
  if (!tryWish(character, constraints, lift) && !tryFall(character, constraints)) standStill(character, constraints);
  return intent.displacement.z < -2 * TOUCH && isHeldUp(character, constraints) ? MoveResult.HeldUp : MoveResult.Moved;
}

/** As `moveAndSlide`, but keeps to the constraints, and to the deck of a lift that contains the character. */
export function moveConstrained(character: Character, intent: MoveIntent, constraints: Constraints): MoveResult {
  if (constraints.count > 0 || character.has(CharacterFlag.Contained))
    return solveConstrained(character, intent, constraints);
  moveAndSlide(character, intent);
  return MoveResult.Moved;
}
