import { assertStage, Stage } from '../base/debug';
import { lifts } from '../body/bodies';
import { Body } from '../body/body';
import { refreshTrees } from '../body/broadphase';
import { pointVelocity } from '../body/delta';
import { isAtEnd, isUnderWay, startLift } from '../body/lift';
import { LiftExit, LiftPhase, LiftRiders, LiftStart } from '../body/policies';
import { applyTransfer } from '../body/transfer';
import { launch } from '../character/modes/knockback';
import { findRimIfJuttingOut, isOverDeck, Rim } from '../character/move/ledge-check';
import { nudge } from '../character/move/move-and-slide';
import { Character, CharacterFlag, characters } from '../character/state/character';
import { getGroundNormal } from '../character/state/ground';
import { carriedVelocity } from '../character/state/ground-velocity';
import { Vector, ZERO } from '../math/vector';
import { EventKind, emit } from '../world/events';

const rim = Rim.reserve();
const velocity = Vector.scratch();
const onward = Vector.scratch();
const normal = Vector.scratch();
const part = Vector.scratch();

/** Fills `rim`. */
function jutsOut(character: Character, lift: Body): bool {
  getGroundNormal(normal, character);
  return findRimIfJuttingOut(rim, character, lift, ZERO, normal);
}

function board(character: Character): void {
  const ground = character.ground;
  const lift = ground && character.isGrounded ? ground.lift : null;
  if (!lift) return;
  const policies = lift.policies;
  const isWaiting = policies.liftPhase === LiftPhase.Waiting && policies.liftStart === LiftStart.OnBoard;
  const isStrict = policies.liftRiders !== LiftRiders.Free;
  if (!(isWaiting || (isStrict && isUnderWay(lift))) || !isOverDeck(character, lift)) return;
  character.mark(CharacterFlag.Contained, true);
  // One that is still walking on would ride with half of itself outside, and meet the next landing.
  if (isWaiting && (character.steering.isZero() || !jutsOut(character, lift))) startLift(lift);
}

/** Puts a rider that `board` has marked under its lift's rules. By now all have had their chance to start one. */
function bind(character: Character, lift: Body): void {
  const riders = isUnderWay(lift) ? lift.policies.liftRiders : LiftRiders.Free;
  character.mark(CharacterFlag.Contained, riders !== LiftRiders.Free);
  // It must be able to step out of the way of what the lift holds for.
  character.mark(CharacterFlag.Locked, riders === LiftRiders.Locked && !lift.isHeld);
  // At once, or a landing that the lift sinks past would catch it.
  for (let side = 0; side < 2 && riders !== LiftRiders.Free && jutsOut(character, lift); side++) {
    if (side === 0) character.former.copy(character.position);
    character.wasNudgedFromRim = true;
    part.setAdvanced(ZERO, rim.outward, -rim.overhang);
    nudge(character, part);
  }
}

/** Starts the lifts that are due, and finds who is bound by their rules in this tick. */
export function boardLifts(): void {
  assertStage(Stage.LookAhead);
  refreshTrees();
  for (let index = 0; index < characters.count; index++) {
    characters.at(index).mark(CharacterFlag.Contained | CharacterFlag.Locked, false);
    board(characters.at(index));
  }
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    const ground = character.ground;
    if (ground && character.has(CharacterFlag.Contained)) bind(character, changetype<Body>(ground.lift));
  }
  for (let index = 0; index < lifts.count; index++) {
    const lift = lifts.at(index);
    if (lift.policies.liftPhase !== LiftPhase.Starting) continue;
    lift.policies.liftPhase = LiftPhase.Running;
    emit(EventKind.LiftStarted, 0, lift.id);
  }
}

/** Ends the run of each lift that has got to its last point. */
export function finishLifts(): void {
  assertStage(Stage.MoveCharacters);
  for (let index = 0; index < lifts.count; index++) {
    const lift = lifts.at(index);
    lift.hasJustArrived = isUnderWay(lift) && isAtEnd(lift);
    if (!lift.hasJustArrived) continue;
    lift.policies.liftPhase = LiftPhase.Arrived;
    emit(EventKind.LiftArrived, 0, lift.id);
  }
}

/** Adds a body's velocity at a character to a sum in the world's axes. */
function addVelocityOf(sum: Vector, body: Body | null, character: Character, times: i64): void {
  if (!body) return;
  pointVelocity(part, body, character.position);
  part.setMultiple(part, times);
  sum.add(part);
}

/** The lift stops in its parent's space, so that is what the exit is relative to. */
function sendOff(character: Character, ground: Body, lift: Body): void {
  const frame = character.frame;
  // A frame that has arrived with the lift goes on as the lift's parent does.
  const nextFrame = frame && frame.lift === lift ? lift.parent : frame;
  onward.clear();
  addVelocityOf(onward, lift.parent, character, 1);
  addVelocityOf(onward, nextFrame, character, -1);
  character.basis.unrotate(onward, onward);
  if (lift.policies.liftExit === LiftExit.Launch) {
    character.basis.unrotate(velocity, lift.policies.launch);
  } else {
    velocity.clear();
    addVelocityOf(velocity, frame, character, 1);
    addVelocityOf(velocity, lift.parent, character, -1);
    character.basis.unrotate(velocity, velocity);
    getGroundNormal(normal, character);
    carriedVelocity(part, character, ground, ZERO, normal);
    velocity.add(part);
  }
  applyTransfer(velocity, ground);
  launch(character, velocity, onward);
}

/** At the end of a character's turn: frees it unless its lift goes on, and sends it off if that has just arrived. */
export function leaveLift(character: Character): void {
  const ground = character.ground;
  const lift = ground && character.isGrounded ? ground.lift : null;
  if (lift && isUnderWay(lift)) return;
  character.mark(CharacterFlag.Contained | CharacterFlag.Locked, false);
  if (ground && lift && lift.hasJustArrived && lift.policies.liftExit !== LiftExit.Stay)
    sendOff(character, ground, lift);
}

/** A body that was configured may be a lift no more, or have left one. */
export function freeFormerRiders(): void {
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    const ground = character.ground;
    if (ground && !ground.lift) character.mark(CharacterFlag.Contained | CharacterFlag.Locked, false);
  }
}
