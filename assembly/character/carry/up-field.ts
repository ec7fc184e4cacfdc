import { DEBUG } from '../../base/debug';
import { Body } from '../../body/body';
import { UpField } from '../../body/policies';
import { ONE } from '../../math/fixed';
import { Matrix } from '../../math/matrix';
import { Quaternion } from '../../math/quaternion';
import { UP, Vector, ZERO } from '../../math/vector';
import { ContactQuery } from '../collide/contact-query';
import { depenetrate } from '../collide/depenetration';
import { depthAt, isSupportedBy, ON_LOWER_CAP } from '../collide/find-contacts';
import { Character, CharacterFlag, Stance } from '../state/character';
import { lockedAxisOf, setLockedPart } from '../state/locked-axis';
import { Mode } from '../state/mode';
import { displace } from '../state/position';
import { LockAxis } from '../state/rare';
import { reseat } from '../state/seat';
import { PLACEMENT_SNAP, TOUCH } from '../state/tolerances';

// In an up field a character's axes are its frame's, tilted. Each change of up turns them by the shortest arc, which
// carries the directions of input along.

/** A change of up below this (0.1 seconds of arc) is rounding, and must not stir an idle character. */
const SAME_UP: i64 = 512;
/** Ups whose sum is shorter than this (0.06° from opposite) have no trustworthy arc between them. */
const OPPOSITE: i64 = ONE >> 10;

const query = ContactQuery.create();
const up = Vector.scratch();
const goal = Vector.scratch();
const halfway = Vector.scratch();
const push = Vector.scratch();
const arc = Quaternion.scratch();
const kept = Quaternion.scratch();
const keptAxes = Matrix.scratch();

function setTilt(character: Character, tilt: Quaternion): void {
  character.extras.tilt.copy(tilt);
  character.tiltAxes.setRotation(tilt);
}

/** Turns up to the field's direction at a point of the world. False if that changes nothing. */
function turnToField(character: Character, frame: Body, point: Vector): bool {
  if (point === character.position && character.carrier === frame) goal.copy(character.anchor);
  else frame.pose.toInner(goal, point);
  goal.subtract(frame.centerOfMass);
  if (frame.policies.upField === UpField.Axial) goal.set(-goal.x, -goal.y, 0);
  const isLocked = character.rare.lockAxis !== LockAxis.None;
  if (isLocked) setLockedPart(goal, character, 0);
  if (goal.setDirection(goal) < TOUCH) return false;
  character.tiltAxes.rotate(up, UP);
  halfway.setDifference(goal, up);
  if (halfway.span() <= SAME_UP) return false;
  halfway.setSum(up, goal);
  if (halfway.setDirection(halfway) < OPPOSITE) {
    halfway.set(0, ONE, 0);
    if (isLocked) halfway.setCross(UP, lockedAxisOf(character));
    character.tiltAxes.rotate(halfway, halfway);
  }
  arc.vector.setCross(up, halfway);
  arc.w = up.along(halfway);
  arc.setProduct(arc, character.extras.tilt);
  arc.normalize();
  setTilt(character, arc);
  return true;
}

/** Gives the character the up that its frame has at a point of the world, whatever is in the way. */
export function alignWithField(character: Character, point: Vector): void {
  const frame = character.frame;
  if (!frame || frame.policies.upField === UpField.None) return;
  if (!character.has(CharacterFlag.Tilted)) {
    character.mark(CharacterFlag.Tilted, true);
    arc.setIdentity();
    setTilt(character, arc);
  }
  turnToField(character, frame, point);
  character.formerTilt.copy(character.extras.tilt);
}

export function clearTilt(character: Character): void {
  character.mark(CharacterFlag.Tilted, false);
  character.extras.tilt.set(0, 0, 0, 0);
}

/** Sets `push` to what gets a capsule that has just turned clear of things. It must not take one off its ground, or off a head. */
function findRoom(character: Character, squeezed: i64): bool {
  query.begin(character);
  query.squeeze(squeezed);
  if (!depenetrate(push, query, ZERO)) return false;
  if (push.isZero() || !(character.isGrounded || character.isOnHead)) return true;
  if (character.isOnHead) return false;
  // A wall of the same body must not pass for its floor, or push after push would take it off that.
  const leastZ = character.stance === Stance.Ground ? character.walkableZ : ON_LOWER_CAP;
  return push.z <= PLACEMENT_SNAP >> 2 && isSupportedBy(query, push, character.ground, leastZ);
}

/** It turns about its centre, and turns back where there is no room. */
function turnInSeat(character: Character): void {
  reseat(character);
  query.begin(character);
  if (depthAt(query, ZERO) <= TOUCH) return;
  setTilt(character, kept);
  reseat(character);
}

function keepDirection(velocity: Vector, character: Character): void {
  keptAxes.rotate(velocity, velocity);
  character.tiltAxes.unrotate(velocity, velocity);
}

/** Turns a character that has moved to the up of its new place. Steering turns with it, and a flight keeps its direction. */
export function followField(character: Character): void {
  if (DEBUG) assert(character.has(CharacterFlag.Tilted), 'It is in no up field');
  const frame = character.frame;
  kept.copy(character.extras.tilt);
  keptAxes.copy(character.tiltAxes);
  if (!frame || !turnToField(character, frame, character.position)) return;
  if (character.isAttached) {
    turnInSeat(character);
    return;
  }
  if (!findRoom(character, 0)) {
    arc.copy(character.extras.tilt);
    setTilt(character, kept);
    query.begin(character);
    const depth = depthAt(query, ZERO);
    setTilt(character, arc);
    if (depth <= 0 || !findRoom(character, depth)) {
      setTilt(character, kept);
      return;
    }
  }
  displace(character, push);
  if (character.isGrounded) return;
  if (character.mode === Mode.Custom) {
    // It does not steer, and its two parts would add up to another speed if only one of them turned.
    push.setSum(character.steering, character.fall);
    keepDirection(push, character);
    character.setOwnVelocity(push);
  } else {
    keepDirection(character.fall, character);
  }
  keepDirection(character.inherited, character);
  keepDirection(character.knock, character);
}
