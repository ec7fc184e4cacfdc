import { Body } from '../body/body';
import { copyRecord } from '../math/storage';
import { Vector, ZERO } from '../math/vector';
import { Character, CharacterFlag, CharacterState } from './character';
import { isOverDeck, outward, overhang } from './deck';
import {
  addFence,
  brakeAtFences,
  brakeToMove,
  fenceCount,
  fitToFences,
  keepFences,
  keepsToFences,
  MAX_LESSONS,
} from './fences';
import { takeOff } from './ground';
import { Support, support } from './support';
import { PLACEMENT_SNAP, TOUCH } from './tolerances';
import { travel } from './travel';

// A move among fences, or on a deck that must not be left. The solver knows neither, so the move is fitted to the
// fences, tried, and judged by where it ends. A try that fails is undone, and what turned it aside becomes a fence.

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

/** Travels by `tried`, and sets `moved`. */
function tryMove(character: Character): void {
  moved.set(tried.x, tried.y, character.isGrounded ? 0 : tried.z);
  travel(character, moved);
  moved.setDifference(character.position, savedPosition);
  character.basis.unrotate(moved, moved);
}

/** False, with the rim added as a fence or else the wish shortened, if it has left the deck. */
function staysAboard(character: Character, lift: Body): bool {
  const ground = character.ground;
  const isOver = isOverDeck(character, lift);
  if (!isOver && !outward.isZero()) {
    turn.setMultiple(outward, -1);
    addFence(turn, moved.along(turn) + overhang + TOUCH);
    return false;
  }
  if (isOver && ground && ground.lift === lift && character.isGrounded) return true;
  wish.set(wish.x / 4, wish.y / 4, 0);
  return false;
}

/** Learns the wall, or the height of the ground, that took a move across a fence. False if there is nothing to learn. */
function learn(wasGrounded: bool): bool {
  turn.setDifference(moved, tried);
  const hasNewHeight = wasGrounded && abs(turn.z) > TOUCH >> 2;
  if (wasGrounded) {
    wish.z = moved.z;
    turn.z = 0;
  }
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
      const hasLostGround = !character.isGrounded || moved.z < -(PLACEMENT_SNAP >> 1);
      undo(character);
      if (hasLostGround) takeOff(character);
    }
  }
  brakeToMove(character, ZERO);
}

function tryMoves(character: Character, lift: Body | null): void {
  const given = fenceCount;
  const wasGrounded = character.isGrounded;
  for (let lesson = 0; lesson < MAX_LESSONS && fitToFences(tried, wish, wasGrounded); lesson++) {
    tryMove(character);
    const isWithinFences = keepsToFences(moved, given);
    if (isWithinFences && (!lift || staysAboard(character, lift))) {
      if (lesson > 0) brakeToMove(character, moved);
      else if (!tried.equals(wish)) brakeAtFences(character, moved, given);
      return;
    }
    undo(character);
    if (!isWithinFences && !learn(wasGrounded)) break;
  }
  standStill(character, given);
}

/** As `travel`, but keeps to the fences, and to the deck of a lift that contains the character. */
export function travelConfined(character: Character, move: Vector): void {
  const ground = character.ground;
  const lift = ground && character.has(CharacterFlag.Contained) ? ground.lift : null;
  if (fenceCount === 0 && !lift) {
    travel(character, move);
    return;
  }
  wish.copy(move);
  save(character);
  tryMoves(character, lift);
  keepFences(0);
}
