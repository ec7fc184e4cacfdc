import { Block } from '../base/storage';
import { changePosture } from '../character/modes/crouch';
import { followSurroundings } from '../character/modes/mode-changes';
import { Constraints } from '../character/move/constraints';
import { CHARACTER_BYTES, CharacterFlag } from '../character/state/character';
import { takeOff } from '../character/state/landing';
import { OVERLAP, PLACEMENT_SNAP } from '../character/state/tolerances';
import { shareGaps } from '../crowd/gap-sharing';
import { Member, Ride, riderAfter } from '../crowd/member';
import { indexOfMember } from '../crowd/members';
import { gapFrom } from '../crowd/posed-pair';
import { aimAfresh, followBearer, ride } from '../crowd/riding';
import { isWithin } from '../math/fixed';
import { Vector } from '../math/vector';
import { announceBearer, dropEventsFrom, eventCount } from '../world/events';
import { finishOwnMove, makeOwnMove } from './turn';

// A tower moves from the bottom up, and each rider follows its bearer. Where one cannot, as under a beam, the whole move
// is made again with nobody carried: each bearer then keeps clear of where its riders are.

/** A copy of each member of a tower, from before its move. */
const saved = Block.reserve();
const constraints = Constraints.reserve();
const apart = Vector.scratch();

export function makeRoomForTowers(count: i32): void {
  saved.ensure(<usize>count * CHARACTER_BYTES);
}

function copyOf(member: Member): usize {
  return saved.start + <usize>indexOfMember(member) * CHARACTER_BYTES;
}

function saveTower(member: Member): void {
  memory.copy(copyOf(member), changetype<usize>(member.character), CHARACTER_BYTES);
  for (let rider = member.firstRider; rider; rider = riderAfter(rider)) saveTower(rider);
}

function restoreTower(member: Member): void {
  memory.copy(changetype<usize>(member.character), copyOf(member), CHARACTER_BYTES);
  if (member.hasStoodUp && member.firstRider) changePosture(member.character, true);
  for (let rider = member.firstRider; rider; rider = riderAfter(rider)) restoreTower(rider);
}

/** How far a rider is inside its bearer. Sets `apart`, which leads from the rider. */
function depthInHead(rider: Member, bearer: Member): i64 {
  return -gapFrom(apart, bearer.character, rider.character);
}

function keepClearOfRiders(bearer: Member): void {
  for (let rider = bearer.firstRider; rider && !constraints.isFull; rider = riderAfter(rider)) {
    const room = max<i64>(-depthInHead(rider, bearer), 0);
    bearer.character.basis.unrotate(apart, apart);
    constraints.add(apart, room);
  }
}

function moveMember(member: Member, isCarried: bool): void {
  const character = member.character;
  const bearer = member.bearer;
  constraints.count = 0;
  shareGaps(constraints, member);
  if (!isCarried) keepClearOfRiders(member);
  member.isCarried = isCarried;
  character.mark(CharacterFlag.Hindered, false);
  if (!bearer || member.ride === Ride.Leaving) {
    if (bearer && isCarried) followBearer(member, bearer, constraints);
    makeOwnMove(character, constraints);
    return;
  }
  if (!isCarried) aimAfresh(member, bearer);
  ride(member, bearer, constraints);
  finishOwnMove(character);
}

function isClear(member: Member): bool {
  const bearer = member.bearer;
  return !bearer || depthInHead(member, bearer) <= OVERLAP >> 1;
}

/** False as soon as one ends inside its bearer. */
function carryTower(member: Member): bool {
  moveMember(member, true);
  if (!isClear(member)) return false;
  for (let rider = member.firstRider; rider; rider = riderAfter(rider)) if (!carryTower(rider)) return false;
  return true;
}

/** It lets go of a head that has left it. Only the platforms can have put it inside one, and the next tick parts them as any two. */
function stayBehind(rider: Member, bearer: Member): void {
  restoreTower(rider);
  const depth = depthInHead(rider, bearer);
  if (rider.character.isOnHead && !isWithin(depth, -PLACEMENT_SNAP >> 1, OVERLAP)) takeOff(rider.character);
  // It has made no move of its own, but may have been carried or shoved into water.
  followSurroundings(rider.character);
  if (depth <= OVERLAP) return;
  rider.noteOverlap(bearer.id, depth);
  bearer.noteOverlap(rider.id, depth);
}

function moveApart(member: Member): void {
  const firstEvent = eventCount;
  moveMember(member, false);
  if (!isClear(member)) {
    dropEventsFrom(firstEvent);
    stayBehind(member, changetype<Member>(member.bearer));
  }
  for (let rider = member.firstRider; rider; rider = riderAfter(rider)) moveApart(rider);
}

function announceRides(bearer: Member): void {
  for (let rider = bearer.firstRider; rider; rider = riderAfter(rider)) {
    announceBearer(rider.character, rider.ride === Ride.Placed);
    announceRides(rider);
  }
}

/** The own moves of a member that has riders and no bearer, and of all above it. */
export function moveTower(bottom: Member): void {
  const firstEvent = eventCount;
  saveTower(bottom);
  if (!carryTower(bottom)) {
    dropEventsFrom(firstEvent);
    restoreTower(bottom);
    moveApart(bottom);
  }
  announceRides(bottom);
}
