import { List } from '../base/storage';
import { perTick, setPerTick, tickRate } from '../body/clock';
import { Constraints } from '../character/move/constraints';
import { Character, CharacterFlag } from '../character/state/character';
import { notePush } from '../character/state/push-velocity';
import { NOISE, TOUCH } from '../character/state/tolerances';
import { METRE, ONE, ratio, scale } from '../math/fixed';
import { UNLIMITED } from '../math/limits';
import { Vector, ZERO } from '../math/vector';
import { gapBetween } from './capsule-pair';
import { addGapPlanes } from './gap-sharing';
import { Member } from './member';
import { boundMember, findOthers, memberAt, memberCount, moveLeaf, refitCrowd } from './members';
import { isWalking, speedOf } from './right-of-way';
import { nudgeAboard } from './separation';

// One who pushes and those in its way go on at their common speed, as masses that meet without bouncing do. The pushed
// are moved first, by moves that collide as any other, and the pusher then walks into the room that they have left. So
// a push that finds no room only stops the pusher. All is done in rounds, so that order cannot matter.

/** Each round takes a push one character further along a row. Sharing it out evenly takes more rounds than making it. */
const MAX_SHARING_ROUNDS = 64;
const MAX_MOVING_ROUNDS = 16;

/** The pushers, and all whom a push has reached. Those that it reached in this round are not yet `isActive`. */
const involved = List.create<Member>();
const constraints = Constraints.reserve();
const apart = Vector.scratch();
const offset = Vector.scratch();
const way = Vector.scratch();

export function makeRoomForPushes(count: i32): void {
  involved.makeRoom(count);
}

/** Comes before the carry, which forgets it. */
export function rememberPush(character: Character): void {
  character.formerPush.copy(character.extras.push);
}

function isPusher(character: Character): bool {
  return character.pushesOthers && isWalking(character);
}

/** How far its input asks it to go along a direction. Its present speed would make a push depend on the tick rate. */
function strideAlong(member: Member, direction: Vector): i64 {
  return isWalking(member.character) ? scale(perTick(speedOf(member)), member.heading.along(direction)) : 0;
}

/** How far it can drive another along a direction: by its own walk if it pushes, and by passing a push on. */
function driveAlong(member: Member, direction: Vector): i64 {
  return max<i64>((isPusher(member.character) ? strideAlong(member, direction) : 0) + member.push.along(direction), 0);
}

function isFixed(character: Character): bool {
  return character.has(CharacterFlag.Embedded | CharacterFlag.Locked) || character.isAttached;
}

function involve(member: Member): void {
  if (member.isInPush) return;
  member.isInPush = true;
  involved.push(member);
}

function addShove(member: Member, distance: i64, from: Member): void {
  involve(member);
  member.shove.advance(apart, distance);
  member.longestShove = max(member.longestShove, abs(distance));
  member.nextForce = max(member.nextForce, from.force);
}

function weighPair(first: Member, second: Member): void {
  offset.setDifference(first.start, second.start);
  const gap = max<i64>(gapBetween(apart, first, second, offset), 0);
  apart.flatten(first.up);
  const level = apart.setDirection(apart);
  // One is more over the other than beside it.
  if (level < ONE >> 1) return;
  way.setMultiple(apart, -1);
  const approach = strideAlong(first, way) + first.push.along(way) + strideAlong(second, apart);
  const closing = approach + second.push.along(apart) - ratio(gap, level);
  const firstDrive = driveAlong(first, way);
  const secondDrive = driveAlong(second, apart);
  if (closing <= NOISE || firstDrive + secondDrive <= NOISE) return;
  const firstMass = first.character.rare.mass;
  const secondMass = second.character.rare.mass;
  let share = ratio(secondMass, firstMass + secondMass);
  if (isFixed(first.character)) share = 0;
  else if (isFixed(second.character)) share = ONE;
  let firstPart = scale(closing, share);
  let secondPart = closing - firstPart;
  // One who does not push can stop a pusher, but not drive it back.
  let used = ONE;
  if (secondDrive <= NOISE && firstPart > firstDrive) used = ratio(firstDrive, firstPart);
  if (firstDrive <= NOISE && secondPart > secondDrive) used = ratio(secondDrive, secondPart);
  firstPart = scale(firstPart, used);
  secondPart = isFixed(second.character) ? 0 : scale(secondPart, used);
  addShove(first, firstPart, second);
  addShove(second, -secondPart, first);
}

/** One round of sharing out. True if it has changed any push. `longest` is the longest stride of a pusher, and two can meet head on. */
function shareOut(longest: i64): bool {
  const count = involved.count;
  for (let index = 0; index < count; index++) {
    const member = involved.at(index);
    const others = findOthers(member);
    for (let at = 0; at < others.count; at++) {
      const other = others.at(at);
      if (member.id < other.id) weighPair(member, other);
      else if (!other.isActive) weighPair(other, member);
    }
  }
  let hasChanged = false;
  for (let index = 0; index < involved.count; index++) {
    const member = involved.at(index);
    hasChanged = hasChanged || member.longestShove > NOISE;
    member.shove.limitLength(member.longestShove);
    member.push.add(member.shove);
    member.push.limitLength(2 * longest);
    member.force = member.nextForce;
    member.shove.clear();
    member.longestShove = 0;
    if (member.isActive) continue;
    member.isActive = true;
    member.grow(2 * longest);
    moveLeaf(member);
  }
  if (involved.count > count) refitCrowd();
  return hasChanged;
}

/** A push can grow from that of the last tick only as fast as its force speeds up the mass. */
function longestPush(member: Member, direction: Vector): i64 {
  if (member.force === UNLIMITED) return UNLIMITED;
  const character = member.character;
  const gain = scale(ratio(perTick(member.force), character.rare.mass), METRE);
  character.basis.rotate(offset, character.formerPush);
  return perTick(max<i64>(offset.along(direction), 0) + gain);
}

/** Sets its intent to what is left of its push once its own walk has held against it. One that is overcome stops walking that way. */
function declarePush(member: Member): void {
  const character = member.character;
  const distance = way.setDirection(member.push);
  const left = distance + min<i64>(strideAlong(member, way), 0);
  if (left <= NOISE) return;
  member.intent.setAdvanced(ZERO, way, min(left, longestPush(member, way)));
  // It meets another at the speed that the push had reached, before that one is taken along too.
  character.basis.rotate(offset, character.formerPush);
  setPerTick(offset, offset);
  member.carried.advance(way, character.isPushed ? 0 : max<i64>(offset.along(way), 0));
  character.basis.unrotate(way, way);
  way.z = 0;
  character.steering.advance(way, max<i64>(-character.steering.along(way), 0));
}

/** Moves it by as much of its intent as there is room for, and leaves that distance in `longestShove`. */
function makePush(member: Member): void {
  const character = member.character;
  constraints.count = 0;
  addGapPlanes(constraints, member, false);
  character.basis.unrotate(offset, member.intent);
  offset.z = 0;
  // It meets a wall at the speed of the push.
  way.setMultiple(offset, tickRate);
  nudgeAboard(character, offset, constraints, way);
  notePush(character, offset);
  member.longestShove = offset.length();
}

/** One round of moves. True if any has some way left to go, and room may have opened for it. */
function makePushes(): bool {
  for (let index = 0; index < involved.count; index++)
    if (!involved.at(index).intent.isZero()) makePush(involved.at(index));
  let hasMoved = false;
  let isAnyLeft = false;
  for (let index = 0; index < involved.count; index++) {
    const member = involved.at(index);
    if (member.longestShove > 0) {
      const left = member.intent.length() - member.longestShove;
      member.intent.limitLength(left > TOUCH ? left : 0);
      hasMoved = hasMoved || member.longestShove > TOUCH;
      member.longestShove = 0;
      boundMember(member);
      member.grow(member.intent.span());
      moveLeaf(member);
    }
    isAnyLeft = isAnyLeft || !member.intent.isZero();
  }
  refitCrowd();
  return hasMoved && isAnyLeft;
}

/** Comes after all have steered, and before they declare their intents. */
export function pushOthers(): void {
  involved.count = 0;
  let longest: i64 = 0;
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    const pushes = !member.isAlone && isPusher(member.character);
    member.isActive = pushes;
    member.isInPush = false;
    member.push.clear();
    member.shove.clear();
    member.intent.clear();
    member.longestShove = 0;
    member.force = pushes ? member.character.rare.strength : 0;
    member.nextForce = member.force;
    if (!pushes) continue;
    involve(member);
    longest = max(longest, perTick(speedOf(member)));
  }
  let rounds = 0;
  while (involved.count > 0 && rounds < MAX_SHARING_ROUNDS && shareOut(longest)) rounds++;
  if (rounds === 0) return;
  // A grown box may have met anyone's.
  for (let index = 0; index < memberCount; index++) memberAt(index).isAlone = false;
  for (let index = 0; index < involved.count; index++) declarePush(involved.at(index));
  for (let round = 0; round < MAX_MOVING_ROUNDS; round++) if (!makePushes()) break;
}
