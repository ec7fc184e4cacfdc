import { bodies } from '../body/bodies';
import { BODY_BYTES, Body, BodySettings, MotionKind } from '../body/body';
import { clearDelta, yawOf } from '../body/delta';
import { beginOscillation, centerFor, continueFromPose, prepareMotion } from '../body/motion';
import { completePath, PathPoint } from '../body/path';
import { forgetBerth, locate } from '../character/anchor';
import { Character, CharacterFlag, characters } from '../character/character';
import { setFrame, setLocalGravity } from '../character/frames';
import { dropGround, takeOff } from '../character/ground';
import { ShapeSource } from '../geometry/shape';
import { MAX_BODIES, MAX_COORDINATE, MAX_WORLD_PATH_POINTS } from '../math/limits';
import { Quaternion } from '../math/quaternion';
import { allocate, copyRecord } from '../math/storage';
import { placeOf } from '../math/table';
import { UP, Vector, ZERO } from '../math/vector';
import { internedName, internShape } from './geometry-commands';
import { BodyCommand, copyGiven, PoseCommand, VelocityCommand } from './protocol';
import { checkNewId, freeBody, linkBody, makeRoomForStep, repose, setPath, worldPathPoints } from './registry';
import { world } from './state';
import { Status } from './status';
import { isValidBodySettings, isValidGivenRotation, isValidPath } from './validate';

const MOTION_WORD: u64 = offsetof<BodySettings>('motion') / 8;
/** The motion's words come last, and are given all together or not at all. */
const MOTION_WORDS: u64 = ((<u64>1) << (<u64>(offsetof<BodySettings>() / 8))) - ((<u64>1) << MOTION_WORD);

const settings = changetype<BodySettings>(memory.data(offsetof<BodySettings>(), 8));
const rotation = Quaternion.scratch();
const turn = Quaternion.scratch();
const position = Vector.scratch();
const target = Vector.scratch();

/** Sets `rotation` to the command's, or else to `otherwise`. False if the pose is out of range. */
function readPose(command: PoseCommand, otherwise: Quaternion): bool {
  command.getRotation(rotation);
  if (!command.vector.isWithin(MAX_COORDINATE) || !isValidGivenRotation(rotation)) return false;
  if (command.hasRotation) rotation.normalize();
  else rotation.copy(otherwise);
  return true;
}

function pointsOf(command: BodyCommand): usize {
  return changetype<usize>(command.settings) + offsetof<BodySettings>();
}

let isShapeGiven = false;

/** Checks `settings` with the command's own on top, then its path and its shape, which is built last. */
function readBody(command: BodyCommand, given: u64, formerPointCount: i32): Status {
  const motionWords = given & MOTION_WORDS;
  if (motionWords !== 0 && motionWords !== MOTION_WORDS) return Status.Malformed;
  copyGiven(settings, command.settings, given);
  if (!isValidBodySettings(settings)) return Status.Malformed;
  if (worldPathPoints - formerPointCount + settings.pointCount > MAX_WORLD_PATH_POINTS) return Status.TooManyPathPoints;
  const pointCount = motionWords ? settings.pointCount : 0;
  const source = pointsOf(command) + <usize>pointCount * offsetof<PathPoint>();
  if (source > command.end || !isValidPath(pointsOf(command), pointCount, false)) return Status.Malformed;
  isShapeGiven = source < command.end;
  return isShapeGiven ? internShape(changetype<ShapeSource>(source), command.end) : Status.Ok;
}

/** Gives the body what `readBody` has read, with its origin at `position`. */
function applySettings(body: Body, command: BodyCommand, isMotionGiven: bool): void {
  const formerPointCount = body.pointCount;
  copyGiven<BodySettings>(body, settings, u64.MAX_VALUE);
  if (isShapeGiven) {
    copyRecord(body.shapeName, internedName);
    world.haveBodiesChanged = 1;
  }
  centerFor(body.center, body, position, body.rotation);
  if (body.motion === MotionKind.Static) {
    clearDelta(body);
    body.isHeld = 0;
  }
  linkBody(body);
  repose(body);
  if (isMotionGiven) {
    body.clock = 0;
    setPath(body, pointsOf(command), formerPointCount);
    if (body.motion === MotionKind.Path) completePath(body);
  }
}

export function addBody(command: BodyCommand): Status {
  if (bodies.count >= MAX_BODIES) return Status.TooManyBodies;
  turn.setIdentity();
  if (!readPose(command, turn)) return Status.Malformed;
  let status = checkNewId(bodies, command.id, world.highestBodyId);
  if (status === Status.Ok) status = readBody(command, u64.MAX_VALUE, 0);
  if (status !== Status.Ok) return status;
  if (!isShapeGiven) return Status.Malformed;

  const body = allocate<Body>(BODY_BYTES);
  body.id = command.id ? command.id : world.highestBodyId + 1;
  world.highestBodyId = max(world.highestBodyId, body.id);
  bodies.insert(placeOf(bodies, body.id), body);
  position.copy(command.vector);
  body.rotation.copy(rotation);
  clearDelta(body);
  applySettings(body, command, true);
  if (body.motion === MotionKind.Oscillate) {
    beginOscillation(body);
    repose(body);
  } else {
    continueFromPose(body);
  }
  makeRoomForStep();
  return Status.Ok;
}

export function configureBody(body: Body, command: BodyCommand): Status {
  copyRecord<BodySettings>(settings, body);
  const status = readBody(command, command.given, body.pointCount);
  if (status !== Status.Ok) return status;
  const isMotionGiven = (command.given & MOTION_WORDS) !== 0;
  const isCenterMoved = !settings.centerOfMass.equals(body.centerOfMass);
  // A driven body keeps its target, which is stored as a centre of mass.
  const keepsTarget = body.motion === MotionKind.Driven && settings.motion === MotionKind.Driven;
  centerFor(target, body, ZERO, body.baseRotation);
  target.setDifference(body.base, target);
  position.copy(body.pose.origin);
  applySettings(body, command, isMotionGiven);
  if (keepsTarget) centerFor(body.base, body, target, body.baseRotation);
  else if (isMotionGiven || isCenterMoved) continueFromPose(body);
  makeRoomForStep();
  return Status.Ok;
}

export function removeBody(body: Body): void {
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    if (character.ground === body) takeOff(character);
    if (character.landmark === body) character.landmark = null;
    if (character.frame !== body) continue;
    setFrame(character, null);
    setLocalGravity(character, false);
  }
  bodies.removeAt(placeOf(bodies, body.id));
  freeBody(body);
  world.haveBodiesChanged = 1;
}

export function moveTo(body: Body, command: PoseCommand): Status {
  if (body.motion !== MotionKind.Driven) return Status.WrongMotion;
  if (!readPose(command, body.baseRotation)) return Status.Malformed;
  body.baseRotation.copy(rotation);
  centerFor(body.base, body, command.vector, rotation);
  return Status.Ok;
}

/**
 * A character framed to one body and standing on another goes with whichever is teleported. If both are, in
 * either order, it goes with its frame, from where it was before either.
 */
function prepareForTeleport(character: Character, body: Body): void {
  const frame = character.frame;
  if (!frame || frame === character.carrier || (body !== frame && body !== character.carrier)) return;
  if (!character.has(CharacterFlag.LeftBerth)) frame.pose.toInner(character.berth, character.position);
  character.flags |= CharacterFlag.LeftBerth;
  if (body !== frame) return;
  dropGround(character);
  character.anchor.copy(character.berth);
  forgetBerth(character);
  character.flags |= CharacterFlag.Placed;
}

export function teleportBody(body: Body, command: PoseCommand): Status {
  if (!readPose(command, body.rotation)) return Status.Malformed;
  for (let index = 0; index < characters.count; index++) prepareForTeleport(characters.at(index), body);
  turn.setChange(body.rotation, rotation);
  body.rotation.copy(rotation);
  centerFor(body.center, body, command.vector, rotation);
  repose(body);
  continueFromPose(body);
  for (let index = 0; index < characters.count; index++) {
    const character = characters.at(index);
    if (character.carrier !== body) continue;
    locate(character);
    if (!character.frame && character.turnWithGround) character.facing += yawOf(turn, UP);
  }
  world.haveBodiesChanged = 1;
  return Status.Ok;
}

export function setBodyVelocity(body: Body, command: VelocityCommand): Status {
  if (body.motion !== MotionKind.Velocity) return Status.WrongMotion;
  // Setting the same velocity on every tick must not make the pose accumulate.
  if (body.linear.equals(command.vector) && body.angular.equals(command.angular)) return Status.Ok;
  copyRecord<BodySettings>(settings, body);
  settings.linear.copy(command.vector);
  settings.angular.copy(command.angular);
  if (!isValidBodySettings(settings)) return Status.Malformed;
  copyRecord<BodySettings>(body, settings);
  prepareMotion(body);
  continueFromPose(body);
  return Status.Ok;
}
