import { tickRate } from '../body/clock';
import { stopKnock } from '../character/move/clip-velocity';
import { Constraints, NO_CONSTRAINTS } from '../character/move/constraints';
import { isOverDeck } from '../character/move/ledge-check';
import { nudge } from '../character/move/move-and-slide';
import { axesAt } from '../character/state/axes';
import { Character, CharacterFlag } from '../character/state/character';
import { mayFeelImpacts } from '../character/state/impacts';
import { locate } from '../character/state/position';
import { notePush } from '../character/state/push-velocity';
import { OVERLAP, TOUCH } from '../character/state/tolerances';
import { clamp, ONE, ratio } from '../math/fixed';
import { UP, Vector, ZERO } from '../math/vector';
import { findSeparatingPlane, GOLDEN_TURN, gapAcross, gapBetween, isSurelyOver } from './capsule-pair';
import { Firmness, Member } from './member';
import { boundMember, findOthers, memberAt, memberCount, moveLeaf, refitCrowd, sampleOthers } from './members';

// The platforms move each character as if it were alone. Those that have met are parted afterwards, in rounds: all
// pairs are weighed at the same positions, and then all shoves are made, so order cannot matter.

/** Each round takes a push one character further along a queue. What is left is reported, and tried again next tick. */
const MAX_SHOVE_ROUNDS = 16;
/** Shallower than this (0.24 mm) is the slack of the constraints, and is left alone. */
const LEAST_OVERLAP: i64 = 4 * TOUCH;

/** Rounds after which two that are still held in each other may be in a row that is too long for its place. */
const BUCKLING_ROUND = MAX_SHOVE_ROUNDS >> 1;

const apart = Vector.scratch();
const offset = Vector.scratch();
const earlier = Vector.scratch();
const travel = Vector.scratch();
const anchor = Vector.scratch();
const wanted = Vector.scratch();
const direction = Vector.scratch();

let tickNumber: i64 = 0;
let hasOverlaps = false;
let hasCrossings = false;
/** Whether every member's `crossingTime` is known for this round. */
let areCrossingsKnown = false;

function firmnessOf(character: Character): Firmness {
  if (character.isAttached) return Firmness.Attached;
  if (character.pushCount > 0 || character.has(CharacterFlag.Contained | CharacterFlag.Embedded))
    return Firmness.Backed;
  if (character.isDisplaced) return Firmness.Drifting;
  return character.isGrounded ? Firmness.Grounded : Firmness.Airborne;
}

/** `side` is 1 for the first of a pair and -1 for the second. `lead` is how much firmer it is than the other. */
function giveWay(member: Member, other: Member, side: i64, lead: i32, depth: i64, closing: i64): void {
  member.needsOverlapCheck = true;
  if (lead > 0 || member.firmness === Firmness.Attached) return;
  const parts: i64 = lead === 0 ? 2 : 1;
  member.shove.advance(apart, (side * depth) / parts);
  member.brake.advance(apart, (side * closing) / parts);
  member.longestShove = max(member.longestShove, depth / parts);
  member.nextShoveSpeed = max(member.nextShoveSpeed, max(closing / parts, other.shoveSpeed));
  member.nextFirmness = max(member.nextFirmness, min(other.firmness, Firmness.Backed));
}

function turnUpTo(member: Member, time: i64): void {
  if (member.character.frame) axesAt(member.character, time).rotate(member.up, UP);
}

/** The gap where the tick began, before their frames tipped them. Sets `apart`. */
function formerGap(first: Member, second: Member): i64 {
  turnUpTo(first, 0);
  turnUpTo(second, 0);
  const gap = gapBetween(apart, first, second, earlier);
  turnUpTo(first, ONE);
  turnUpTo(second, ONE);
  return gap;
}

/** Notes a crossing. False if one of them must first go back through somebody else, and may then never get here. */
function recordCrossing(first: Member, second: Member, depth: i64, round: i32): bool {
  const gap = max<i64>(gapAcross(apart, first, second, earlier), 0);
  const time = ratio(gap, gap + depth);
  if (depth > first.radius + second.radius) {
    hasCrossings = true;
    first.crossingTime = min(first.crossingTime, time);
    second.crossingTime = min(second.crossingTime, time);
    if (round === MAX_SHOVE_ROUNDS) {
      // Two that no shove could take back to their own sides have been inside each other, and are told so.
      first.noteOverlap(second.id, min(first.radius, second.radius));
      second.noteOverlap(first.id, min(first.radius, second.radius));
    }
  }
  return !areCrossingsKnown || time <= min(first.crossingTime, second.crossingTime);
}

/** Shoves along a straight row, as one against a wall is, never take anybody out of it. This turns `apart` a little aside. */
function buckle(first: Member, second: Member): void {
  direction.setCross(first.up, apart);
  apart.advance(direction, <i32>(first.id * (second.id + 1) * GOLDEN_TURN) < 0 ? ONE >> 3 : -ONE >> 3);
  apart.setDirection(apart);
}

/** `round` is how many rounds of shoves have been made. */
function accumulateShove(first: Member, second: Member, round: i32): void {
  const isFirstRound = round === 0;
  offset.setDifference(first.start, second.start);
  earlier.setDifference(first.character.former, second.character.former);
  travel.setDifference(offset, earlier);
  let lead = first.firmness - second.firmness;
  if (isFirstRound && (first.character.isNewlyPlaced || second.character.isNewlyPlaced)) {
    const placedDepth = -formerGap(first, second);
    if (placedDepth > OVERLAP) {
      // One that is put inside another is the one to move out, if it can.
      if (max(first.firmness, second.firmness) !== Firmness.Attached)
        lead = <i32>second.character.isNewlyPlaced - <i32>first.character.isNewlyPlaced;
      first.noteOverlap(second.id, placedDepth);
      second.noteOverlap(first.id, placedDepth);
    }
  }
  // Where two end, after a fast carry or a long shove, says nothing of which side they met on, unless they were
  // overlapping already.
  const isSwept =
    travel.span() > min(first.radius, second.radius) &&
    (findSeparatingPlane(apart, first, second, earlier, travel) >= -OVERLAP || formerGap(first, second) >= -OVERLAP);
  if (!isSwept && isSurelyOver(-LEAST_OVERLAP, first, second)) return;
  const depth = isSwept ? -gapAcross(apart, first, second, offset) : -gapBetween(apart, first, second, offset);
  if (depth <= LEAST_OVERLAP) return;
  hasOverlaps = true;
  if (isSwept && !recordCrossing(first, second, depth, round)) return;
  if (round >= BUCKLING_ROUND && depth > OVERLAP && min(first.firmness, second.firmness) === Firmness.Backed)
    buckle(first, second);
  const closing = isFirstRound ? max<i64>(-travel.along(apart), 0) * tickRate : 0;
  giveWay(first, second, 1, lead, depth, closing);
  giveWay(second, first, -1, -lead, depth, closing);
}

function accumulatePairs(round: i32): void {
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    if (!member.isActive) continue;
    let others = findOthers(member);
    if (member.hasTooManyNeighbours) others = sampleOthers(index, tickNumber + round);
    for (let at = 0; at < others.count; at++) {
      const other = others.at(at);
      member.isAlone = false;
      other.isAlone = false;
      if (member.id < other.id) accumulateShove(member, other, round);
      else if (!other.isActive || member.hasTooManyNeighbours) accumulateShove(other, member, round);
    }
  }
}

function clearShoves(member: Member): void {
  member.nextFirmness = member.firmness;
  member.shove.clear();
  member.brake.clear();
  member.longestShove = 0;
  member.nextShoveSpeed = 0;
}

function accumulateAll(round: i32): void {
  hasOverlaps = false;
  hasCrossings = false;
  areCrossingsKnown = false;
  accumulatePairs(round);
  if (!hasCrossings) return;
  areCrossingsKnown = true;
  for (let index = 0; index < memberCount; index++) clearShoves(memberAt(index));
  accumulatePairs(round);
}

/** A flight loses the velocity that ran into another, and gains none from being run into. */
function brake(member: Member): void {
  const character = member.character;
  if (character.isGrounded) return;
  character.basis.unrotate(direction, member.brake);
  const most = direction.setDirection(direction);
  const lost = clamp(-character.inherited.along(direction), 0, most);
  character.inherited.advance(direction, lost);
  stopKnock(character, direction, lost);
}

/**
 * As `nudge`, but one that a lift contains stays where it is, rather than go over the rim. Unless `velocity` is zero, it
 * feels what it meets, at that much more than its own.
 */
export function nudgeAboard(character: Character, move: Vector, constraints: Constraints, velocity: Vector): void {
  const ground = character.ground;
  const lift = ground && character.has(CharacterFlag.Contained) ? ground.lift : null;
  anchor.copy(character.anchor);
  character.steering.add(velocity);
  nudge(character, move, constraints, !velocity.isZero() && mayFeelImpacts(character));
  character.steering.subtract(velocity);
  if (!lift || isOverDeck(character, lift)) return;
  character.anchor.copy(anchor);
  locate(character);
  move.clear();
}

function shove(member: Member): void {
  const character = member.character;
  member.shove.limitLength(member.longestShove);
  character.basis.unrotate(travel, member.shove);
  wanted.copy(travel);
  if (character.isGrounded) travel.z = 0;
  const speed = character.isNewlyPlaced ? 0 : member.nextShoveSpeed;
  if (speed > 0) direction.setDirection(travel);
  direction.setAdvanced(ZERO, direction, speed);
  if (character.has(CharacterFlag.Embedded)) travel.clear();
  else nudgeAboard(character, travel, NO_CONSTRAINTS, direction);
  if (!character.isNewlyPlaced) notePush(character, travel);
  const shortfall = direction.setDirection(wanted) - travel.along(direction);
  if (shortfall > member.longestShove >> 1) member.nextFirmness = Firmness.Backed;
  brake(member);
  boundMember(member);
  moveLeaf(member);
}

function beginRound(member: Member): void {
  member.firmness = member.nextFirmness;
  member.shoveSpeed = member.nextShoveSpeed;
  clearShoves(member);
}

export function separateMembers(tick: i64): void {
  tickNumber = tick;
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    member.isActive = true;
    member.crossingTime = ONE;
    member.nextFirmness = firmnessOf(member.character);
    member.nextShoveSpeed = 0;
    beginRound(member);
  }
  accumulateAll(0);
  for (let round = 1; round <= MAX_SHOVE_ROUNDS && hasOverlaps; round++) {
    for (let index = 0; index < memberCount; index++) {
      const member = memberAt(index);
      // Pairs that a crossing has put off must be weighed again, even if neither has moved.
      member.isActive = member.longestShove > 0 || member.crossingTime < ONE;
      member.crossingTime = ONE;
      if (member.longestShove === 0) continue;
      shove(member);
      beginRound(member);
    }
    refitCrowd();
    accumulateAll(round);
  }
}
