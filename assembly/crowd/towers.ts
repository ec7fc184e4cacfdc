import { perTick, setPerTick, tickRate } from '../body/clock';
import { axesAt } from '../character/state/axes';
import { Character, CharacterFlag } from '../character/state/character';
import { getHeadPlace, setHeadPlace, turnAboutUp } from '../character/state/head';
import { takeOff } from '../character/state/landing';
import { Mode } from '../character/state/mode';
import { PLACEMENT_SNAP, TOUCH } from '../character/state/tolerances';
import { scale } from '../math/fixed';
import { squareRoot } from '../math/roots';
import { UP, Vector, ZERO } from '../math/vector';
import { Member, Ride, riderAfter } from './member';
import { findOthers, forgetOthers, memberAt, memberCount, moveLeaf, refitCrowd } from './members';

// Who stands on whose head in this tick, and where each such rider means to go. `riding.ts` makes the moves. A bearer
// and its rider are no neighbours to each other: they move as one, the lower first.

/** A head that is higher up a tower than this is no ground. It also ends a ring of riders in different frames. */
const MAX_TOWER_LEVELS = 16;

const place = Vector.scratch();
const kept = Vector.scratch();
const step = Vector.scratch();
const own = Vector.scratch();
const point = Vector.scratch();

/** Sets the height of a place on a head from the rest of it. False, with the place unchanged, if it is too steep there. */
export function fitToHead(place: Vector, rider: Member, bearer: Member): bool {
  const reach = rider.radius + bearer.radius;
  if (abs(place.x) >= reach || abs(place.y) >= reach) return false;
  const height = squareRoot(max<i64>(reach * reach - place.x * place.x - place.y * place.y, 0));
  if (height < scale(reach, rider.character.walkableZ)) return false;
  place.z = height;
  return true;
}

/** Whether a place is on the part of a head that can be stood on, or at most 5 mm off. Fits it if so. */
function isNearHead(place: Vector, rider: Member, bearer: Member): bool {
  const height = place.z;
  return fitToHead(place, rider, bearer) && abs(height - place.z) <= PLACEMENT_SNAP;
}

/** The centre of the upper cap, in the world. */
function getTop(out: Vector, character: Character): void {
  out.set(0, 0, 2 * character.halfHeight);
  character.basis.rotate(out, out);
  out.add(character.position);
}

/** Where a rider is now, as a place on its bearer's head. */
export function findPlace(out: Vector, rider: Member, bearer: Member): void {
  getTop(out, bearer.character);
  out.setDifference(rider.character.position, out);
  rider.character.basis.unrotate(out, out);
}

/** Sets `place` to the same as the tick began. */
function findFormerPlace(rider: Member, bearer: Member): void {
  axesAt(bearer.character, 0).rotate(point, UP);
  point.setAdvanced(bearer.character.former, point, bearer.length);
  place.setDifference(rider.character.former, point);
  axesAt(rider.character, 0).unrotate(place, place);
}

/** The lower id comes first, for one who could stand on either of two heads. */
function offerHead(rider: Member, bearer: Member, ride: Ride): void {
  const rival = rider.nextBearer;
  rider.character.basis.rotate(point, place);
  // In another frame, the bearer may lean so far that this is the underside of its head.
  if (point.along(bearer.up) <= 0 || (rival && rival.id < bearer.id)) return;
  rider.nextBearer = bearer;
  rider.ride = ride;
  rider.goal.copy(place);
}

/** The head that it stood on, or was put down on, if they were still together when the tick began. */
function findBearer(rider: Member): void {
  const character = rider.character;
  const others = findOthers(rider);
  for (let index = 0; index < others.count; index++) {
    const other = others.at(index);
    if (!other.character.isStandable || (character.isOnHead && other.id !== character.rare.bearerId)) continue;
    findFormerPlace(rider, other);
    if (isNearHead(place, rider, other)) offerHead(rider, other, character.isOnHead ? Ride.Standing : Ride.Placed);
  }
  if (!rider.nextBearer || !character.isOnHead) return;
  // The kept place is exact, unless a new size or frame has changed what it means.
  getHeadPlace(kept, character);
  kept.subtract(rider.goal);
  if (kept.span() > PLACEMENT_SNAP) setHeadPlace(character, rider.goal);
}

/** A head turns as the ground has turned its owner. One who was put down on it has borrowed no ground yet to turn it. */
function turnRiders(bearer: Member): void {
  const yaw = bearer.character.groundYaw;
  for (let rider = bearer.firstRider; rider; rider = riderAfter(rider)) {
    const character = rider.character;
    if (character.isOnHead) {
      character.rare.headTurn += <u32>yaw;
      getHeadPlace(rider.goal, character);
    } else {
      turnAboutUp(rider.goal, <u32>yaw);
      character.groundYaw = character.turnWithGround ? yaw : 0;
      character.facing += <u32>character.groundYaw;
    }
    turnRiders(rider);
  }
}

function isTooHigh(rider: Member): bool {
  let below = rider.bearer;
  for (let level = 0; below && level < MAX_TOWER_LEVELS; level++) below = below.bearer;
  return below !== null;
}

/** Whether its head is ground. One that a faller meets too late to land on in this tick is landed on in the next. */
export function mayBear(member: Member): bool {
  let below = member.bearer;
  for (let level = 1; below && level < MAX_TOWER_LEVELS; level++) below = below.bearer;
  return member.character.isStandable && below === null;
}

/** Makes each `nextBearer` the bearer. Whoever has lost its head takes off. */
function linkTowers(): void {
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    member.bearer = member.nextBearer;
    member.firstRider = null;
  }
  for (let index = 0; index < memberCount; index++) if (isTooHigh(memberAt(index))) memberAt(index).nextBearer = null;
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    const bearer = member.nextBearer;
    member.bearer = bearer;
    if (bearer) {
      member.nextRider = bearer.firstRider;
      bearer.firstRider = member;
    } else if (member.character.isOnHead) {
      takeOff(member.character);
    }
  }
  forgetOthers();
}

function mayRide(character: Character): bool {
  return !character.has(CharacterFlag.Embedded) && character.mode === Mode.Walk;
}

function mayLand(character: Character): bool {
  return !character.isGrounded && mayRide(character);
}

/** Follows `surveyCrowd`. */
export function findTowers(): void {
  for (let index = 0; index < memberCount; index++) memberAt(index).bearer = null;
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    const character = member.character;
    member.nextBearer = null;
    const isPutDown = character.isNewlyPlaced && mayLand(character) && character.knockZ <= 0;
    if (isPutDown || (character.isOnHead && mayRide(character))) findBearer(member);
  }
  linkTowers();
  for (let index = 0; index < memberCount; index++) if (!memberAt(index).bearer) turnRiders(memberAt(index));
}

/** What a rider's own input and knocks move it by in this tick, in its axes. */
export function getOwnStep(out: Vector, character: Character): void {
  out.setSum(character.steering, character.isGrounded ? character.inherited : ZERO);
  setPerTick(out, out);
}

/** A push moves a rider over the head only as far as it has not moved the bearer too. */
function addPush(rider: Member, bearer: Member): void {
  const character = rider.character;
  const pushed = own.setDirection(character.extras.push);
  bearer.character.basis.rotate(step, bearer.character.extras.push);
  character.basis.unrotate(step, step);
  rider.goal.advance(own, perTick(max<i64>(pushed - max<i64>(step.along(own), 0), 0)));
}

function aim(rider: Member, bearer: Member): void {
  const character = rider.character;
  if (rider.ride === Ride.Standing && !character.isOnHead) rider.ride = Ride.Leaving;
  if (rider.ride === Ride.Leaving) return;
  if (character.has(CharacterFlag.Pushed)) addPush(rider, bearer);
  getOwnStep(step, character);
  rider.goal.set(rider.goal.x + step.x, rider.goal.y + step.y, rider.goal.z);
  fitToHead(rider.goal, rider, bearer);
}

/** Makes the intents of all who stand above a member take in its own. One that is leaving keeps its own on top of that. */
function declareRides(bearer: Member): void {
  for (let rider = bearer.firstRider; rider; rider = riderAfter(rider)) {
    const character = rider.character;
    if (rider.ride === Ride.Leaving) {
      character.basis.rotate(rider.intent, rider.goal);
    } else {
      getTop(point, bearer.character);
      character.basis.rotate(rider.intent, rider.goal);
      rider.intent.add(point);
      rider.intent.subtract(rider.start);
    }
    rider.intent.add(bearer.intent);
    declareRides(rider);
  }
}

function declareAllRides(): void {
  for (let index = 0; index < memberCount; index++) if (!memberAt(index).bearer) declareRides(memberAt(index));
}

/** Sets `step` to how far a member means to go in this whole tick, seen from another, in its own axes. */
function findRelativeTravel(member: Member, other: Member): void {
  step.setDifference(member.start, member.character.former);
  step.add(member.intent);
  step.subtract(other.start);
  step.add(other.character.former);
  step.subtract(other.intent);
  member.character.basis.unrotate(step, step);
}

/** Offers a flying member each head that its move would bring it down on. */
function findLanding(member: Member): void {
  const character = member.character;
  const others = findOthers(member);
  for (let index = 0; index < others.count; index++) {
    const other = others.at(index);
    if (!other.character.isStandable) continue;
    findPlace(place, member, other);
    if (place.z < scale(member.radius + other.radius, character.walkableZ)) continue;
    own.setDifference(member.intent, other.intent);
    character.basis.unrotate(own, own);
    place.add(own);
    const height = place.z;
    findRelativeTravel(member, other);
    if (step.z <= 0 && fitToHead(place, member, other) && height <= place.z + TOUCH)
      offerHead(member, other, Ride.Landing);
  }
  const bearer = member.nextBearer;
  if (!bearer) return;
  findRelativeTravel(member, bearer);
  own.setDirection(member.goal);
  character.landingSpeed = max<i64>(-step.along(own), 0) * tickRate;
}

/** Has each rider's box hold wherever its tower may take it. */
function boundRides(bearer: Member, climb: i64): void {
  for (let rider = bearer.firstRider; rider; rider = riderAfter(rider)) {
    rider.grow(rider.intent.span() + climb);
    moveLeaf(rider);
    boundRides(rider, climb);
  }
}

/** Follows `declareIntents`. Finds who lands on a head, and replaces the intent of every rider. */
export function planRides(): void {
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    const bearer = member.bearer;
    if (!bearer) continue;
    aim(member, bearer);
    if (member.ride === Ride.Leaving) member.character.basis.unrotate(member.goal, member.intent);
  }
  declareAllRides();
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    if (!member.isAlone && !member.bearer && mayLand(member.character)) findLanding(member);
  }
  linkTowers();
  declareAllRides();
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    if (!member.bearer) boundRides(member, max(member.character.stepHeight, member.character.snapDistance));
    // A grown box may have met anyone's.
    member.isAlone = false;
  }
  refitCrowd();
}
