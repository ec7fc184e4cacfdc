import { tickRate } from '../body/clock';
import { finishWalk } from '../character/modes/walk';
import { Constraints } from '../character/move/constraints';
import { moveAndSlide, nudge } from '../character/move/move-and-slide';
import { MoveIntent } from '../character/move/move-intent';
import { Character, CharacterFlag, Stance } from '../character/state/character';
import { setGround } from '../character/state/ground';
import { carriedVelocity, surfaceVelocity } from '../character/state/ground-velocity';
import { leaveHead, setHeadPlace } from '../character/state/head';
import { clearGround, restoreAirJumps } from '../character/state/landing';
import { MAX_CHARACTER_SPEED, PLACEMENT_SNAP, TOUCH } from '../character/state/tolerances';
import { UP, Vector, ZERO } from '../math/vector';
import { Member, Ride } from './member';
import { findPlace, fitToHead, getOwnStep } from './towers';

// A rider's own move, once its bearer has moved. It flies to its goal on the head, so it meets walls and other
// characters as any flight does, and lands on a floor that it is carried onto.

const intent = MoveIntent.create();
const place = Vector.scratch();
const step = Vector.scratch();
const knock = Vector.scratch();
const velocity = Vector.scratch();

function turnToAxes(vector: Vector, from: Character, to: Character): void {
  if (from.frame === to.frame && !from.has(CharacterFlag.Tilted)) return;
  from.basis.rotate(vector, vector);
  to.basis.unrotate(vector, vector);
}

/** Sets `velocity` to that of a rider's bearer over the ground of their tower, in the rider's axes. */
function findBearerVelocity(rider: Character, bearer: Character): void {
  velocity.setSum(bearer.steering, bearer.fall);
  if (bearer.isGrounded) velocity.add(bearer.inherited);
  velocity.add(bearer.rare.bearerVelocity);
  velocity.add(bearer.extras.push);
  turnToAxes(velocity, bearer, rider);
  velocity.limitLength(MAX_CHARACTER_SPEED);
}

/** Gives a rider the ground of its bearer, or else its flight. */
function borrowGround(rider: Character, bearer: Character): void {
  const ground = bearer.isGrounded ? bearer.ground : null;
  rider.fall.clear();
  if (ground) {
    setGround(rider, Stance.Ground, ground, UP);
    rider.mark(CharacterFlag.OnEdge, true);
    rider.inherited.copy(knock);
    rider.knock.copy(knock);
    finishWalk(rider);
    return;
  }
  clearGround(rider);
  rider.mark(CharacterFlag.Rising, false);
  rider.coyoteLeft = <u16>(rider.coyoteTicks + 2);
  rider.knock.clear();
  rider.inherited.copy(bearer.inherited);
  turnToAxes(rider.inherited, bearer, rider);
  const carrier = bearer.carrier;
  if (!carrier) return;
  surfaceVelocity(velocity, rider, carrier, ZERO, ZERO);
  rider.inherited.add(velocity);
  rider.inherited.limitLength(MAX_CHARACTER_SPEED);
}

function standOn(rider: Character, bearer: Member): void {
  borrowGround(rider, bearer.character);
  restoreAirJumps(rider);
  findBearerVelocity(rider, bearer.character);
  rider.rare.bearerId = bearer.id;
  rider.rare.bearerVelocity.copy(velocity);
  rider.noteRareChange();
  rider.stepLag = bearer.character.stepLag;
}

/** Flies by `step`, with the velocity that this takes. Sets `knock` to any that it had on the head. */
function fly(rider: Character, constraints: Constraints): void {
  const ground = rider.isGrounded ? rider.ground : null;
  knock.copy(ground ? rider.inherited : ZERO);
  if (ground) {
    carriedVelocity(velocity, rider, ground, ZERO, UP);
    rider.inherited.add(velocity);
  }
  // Its place is kept for now, which a change of ground would end.
  rider.rare.bearerId = 0;
  clearGround(rider);
  rider.fall.setMultiple(step, tickRate);
  rider.fall.subtract(rider.steering);
  rider.fall.subtract(knock);
  rider.fall.limitLength(MAX_CHARACTER_SPEED);
  intent.displacement.copy(step);
  intent.snapDistance = 0;
  intent.mayStep = false;
  moveAndSlide(rider, intent, constraints);
}

/** Takes the constraints along with a member that has moved from its start. */
function shiftConstraints(constraints: Constraints, member: Member): void {
  step.setDifference(member.character.position, member.start);
  member.character.basis.unrotate(step, step);
  constraints.shift(step);
}

/** For one that was held back: goes up or down to the head where it is, and sets `place`. False if it is off the head. */
function returnToHead(rider: Member, bearer: Member, constraints: Constraints): bool {
  const height = place.z;
  if (!fitToHead(place, rider, bearer) || height - place.z > rider.character.snapDistance + PLACEMENT_SNAP)
    return false;
  shiftConstraints(constraints, rider);
  step.set(0, 0, place.z - height);
  nudge(rider.character, step, constraints);
  findPlace(place, rider, bearer);
  const reached = place.z;
  return fitToHead(place, rider, bearer) && abs(reached - place.z) <= PLACEMENT_SNAP >> 1;
}

/** For a rider that is not to be carried: aims it by its own step from where it is. */
export function aimAfresh(rider: Member, bearer: Member): void {
  if (rider.ride === Ride.Leaving) return;
  findPlace(rider.goal, rider, bearer);
  getOwnStep(step, rider.character);
  rider.goal.add(step);
  fitToHead(rider.goal, rider, bearer);
}

/** Ends on the head, on a floor, or in the air with its bearer's velocity. */
export function ride(rider: Member, bearer: Member, constraints: Constraints): void {
  const character = rider.character;
  const keepsPlace = rider.ride === Ride.Standing && !character.has(CharacterFlag.Pushed) && isStill(character);
  findPlace(step, rider, bearer);
  step.setDifference(rider.goal, step);
  fly(character, constraints);
  findPlace(place, rider, bearer);
  step.setDifference(rider.goal, place);
  const hasArrived = step.span() <= TOUCH;
  if (hasArrived) place.copy(rider.goal);
  const isOnHead =
    !character.isGrounded && (hasArrived ? fitToHead(place, rider, bearer) : returnToHead(rider, bearer, constraints));
  if (isOnHead) {
    if (!(hasArrived && keepsPlace && rider.isCarried)) setHeadPlace(character, place);
    standOn(character, bearer);
    return;
  }
  leaveHead(character);
  if (character.isGrounded) return;
  character.fall.clear();
  if (rider.ride !== Ride.Standing) return;
  findBearerVelocity(character, bearer.character);
  character.inherited.add(velocity);
  character.inherited.limitLength(MAX_CHARACTER_SPEED);
}

function isStill(character: Character): bool {
  getOwnStep(step, character);
  return step.isZero();
}

/** One who leaves a head in this tick still goes as far as the head has, before its own move. */
export function followBearer(rider: Member, bearer: Member, constraints: Constraints): void {
  step.setDifference(bearer.character.position, bearer.start);
  rider.character.basis.unrotate(step, step);
  nudge(rider.character, step, constraints);
  shiftConstraints(constraints, rider);
}
