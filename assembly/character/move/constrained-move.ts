import { Body } from '../../body/body';
import { copyRecord } from '../../base/storage';
import { Vector, ZERO } from '../../math/vector';
import { Character, CharacterFlag, CharacterState } from '../state/character';
import { isOverDeck, jutsOut, outward, overhang } from './ledge-check';
import {
  addFence,
  brakeAtFences,
  brakeToMove,
  fenceAt,
  fenceCount,
  fitToFences,
  keepFences,
  keepsToFences,
  MAX_LESSONS,
} from './constraints';
import { takeOff } from '../state/landing';
import { allowJump } from '../modes/jump-buffer';
import { isHeldUp } from './air-move';
import { Support, support } from './mover';
import { enter } from '../collide/find-contacts';
import { OVERLAP, TOUCH } from '../state/tolerances';
import { travel } from './move-and-slide';

// A move among fences, or on a deck that must not be left. The solver knows neither, so the move is fitted to the
// fences, tried, and judged by where it ends. A try that fails is undone, and what turned it aside becomes a fence.

/** A wish that must be shorter than an eighth is given up. */
const MAX_HALVINGS = 3;

const savedState = changetype<CharacterState>(memory.data(offsetof<CharacterState>(), 8));
const savedSupport = changetype<Support>(memory.data(offsetof<Support>(), 8));
const savedPosition = Vector.scratch();
let savedGround: Body | null = null;
let savedCarrier: Body | null = null;

const wish = Vector.scratch();
const tried = Vector.scratch();
const moved = Vector.scratch();
const turn = Vector.scratch();

function save(character: Character): void {
  copyRecord<CharacterState>(savedState, character);
  copyRecord(savedSupport, support);
  savedPosition.copy(character.position);
  savedGround = character.ground;
  savedCarrier = character.carrier;
}

function undo(character: Character): void {
  copyRecord<CharacterState>(character, savedState);
  copyRecord(support, savedSupport);
  character.position.copy(savedPosition);
  character.ground = savedGround;
  character.carrier = savedCarrier;
}

function findMoved(character: Character): void {
  moved.setDifference(character.position, savedPosition);
  character.basis.unrotate(moved, moved);
}

/** Travels by `tried`, and sets `moved`. */
function tryMove(character: Character): void {
  moved.set(tried.x, tried.y, character.isGrounded ? 0 : tried.z);
  travel(character, moved);
  findMoved(character);
}

/** False, with the rim added as a fence or else the wish shortened, if it has left the deck. */
function staysAboard(character: Character, lift: Body): bool {
  const ground = character.ground;
  const isOver = isOverDeck(character, lift);
  if (isOver ? jutsOut(character, lift) && moved.along(outward) > TOUCH : !outward.isZero()) {
    turn.setMultiple(outward, -1);
    addFence(turn, moved.along(turn) + (isOver ? overhang : overhang + character.radius));
    return false;
  }
  if (isOver && ground && ground.lift === lift && character.isGrounded) return true;
  wish.set(wish.x / 4, wish.y / 4, 0);
  return false;
}

/** Learns the wall, or the height of the ground, that took a move across a fence. False if there is nothing to learn. */
function learn(wasGrounded: bool, hasLanded: bool): bool {
  turn.setDifference(moved, tried);
  const hasNewHeight = wasGrounded && abs(turn.z) > TOUCH >> 2;
  if (wasGrounded) wish.z = moved.z;
  // A floor is no fence: the next try must come down on it too.
  if (wasGrounded || hasLanded) turn.z = 0;
  if (turn.setDirection(turn) <= TOUCH >> 2) return hasNewHeight;
  addFence(turn, moved.along(turn));
  return true;
}

/** It stays where it is. One whose ground has gone, and that cannot follow it down, is in the air. */
function standStill(character: Character, given: i32): void {
  if (character.isGrounded) {
    tried.clear();
    tryMove(character);
    if (!keepsToFences(moved, given)) {
      undo(character);
      enter(character);
      if (!isHeldUp(ZERO, character.ground)) takeOff(character);
    }
  }
  brakeToMove(character, ZERO);
}

function levelLength(move: Vector): i64 {
  turn.set(move.x, move.y, 0);
  return turn.length();
}

/**
 * Sets `tried`. At a given height, a fence over another's head can ask for a level move of any length, so the wish is
 * shortened until the move is no longer than `longest`.
 */
function fitWish(isLevel: bool, longest: i64): bool {
  for (let halvings = 0; halvings <= MAX_HALVINGS && fitToFences(tried, wish, isLevel); halvings++) {
    if (!isLevel || levelLength(tried) <= longest) return true;
    wish.set(wish.x / 2, wish.y / 2, wish.z / 2);
  }
  return false;
}

/** False, with nothing changed, if no way was found. */
function tryMoves(character: Character, lift: Body | null, given: i32): bool {
  const wasGrounded = character.isGrounded;
  const longest = levelLength(wish) + OVERLAP;
  for (let lesson = 0; lesson < MAX_LESSONS && fitWish(wasGrounded, longest); lesson++) {
    tryMove(character);
    const isWithinFences = keepsToFences(moved, given);
    if (isWithinFences && (!lift || staysAboard(character, lift))) {
      if (lesson > 0) brakeToMove(character, moved);
      else if (!tried.equals(wish)) brakeAtFences(character, moved, given);
      return true;
    }
    const hasLanded = character.isGrounded;
    undo(character);
    if (!isWithinFences && !learn(wasGrounded, hasLanded)) break;
  }
  keepFences(given);
  return false;
}

/** One that is jammed in the air, by where it steers, must still be able to fall. */
function tryFall(character: Character, given: i32): bool {
  if (character.isGrounded) return false;
  character.steering.clear();
  character.fall.set(0, 0, character.fallZ);
  save(character);
  wish.set(0, 0, wish.z);
  return tryMoves(character, null, given);
}

/** Held up by other characters, it has no ground, but must be able to jump clear of them. */
function isHeldUpByFence(character: Character, given: i32): bool {
  if (character.isGrounded) return false;
  findMoved(character);
  if (abs(moved.z) > TOUCH) return false;
  for (let index = 0; index < given; index++) if (fenceAt(index).shortfall(moved) >= -TOUCH) return true;
  return false;
}

/** As `travel`, but keeps to the fences, and to the deck of a lift that contains the character. */
export function travelConfined(character: Character, move: Vector): void {
  if (fenceCount === 0 && !character.has(CharacterFlag.Contained)) travel(character, move);
  else confine(character, move);
}

function confine(character: Character, move: Vector): void {
  const ground = character.ground;
  const lift = ground && character.has(CharacterFlag.Contained) ? ground.lift : null;
  wish.copy(move);
  save(character);
  const given = fenceCount;
  if (!tryMoves(character, lift, given) && !tryFall(character, given)) standStill(character, given);
  if (move.z < -2 * TOUCH && isHeldUpByFence(character, given)) allowJump(character);
  keepFences(0);
}
