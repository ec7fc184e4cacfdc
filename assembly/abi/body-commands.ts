import { areRecordsEqual, copyRecord } from '../base/storage';
import { bodies } from '../body/bodies';
import { Body, BodySettings, MotionKind } from '../body/body';
import { notePolicies } from '../body/catch-up';
import { clearDelta } from '../body/delta';
import { findPoseIn, isDescendant, listFamily, setParent } from '../body/hierarchy';
import { centerFor, continueFromPose, jumpToScript, placeInParent } from '../body/motion';
import { arriveOnWholeTick, completePath, PathPoint } from '../body/path';
import { DEFAULT_POLICIES, DEFAULT_WATER_DRAG, LiftPhase, LiftStart, Policies } from '../body/policies';
import { setFrame } from '../character/carry/reference-frame';
import { detach } from '../character/modes/attached';
import { encloseCharacters, noteOccupants } from '../character/modes/enclosure';
import { CharacterFlag, characters } from '../character/state/character';
import { forgetThreats } from '../character/state/crush-warnings';
import { takeOff } from '../character/state/landing';
import { dismount } from '../character/state/mount';
import { geometryNamed, library, withdrawGeometry } from '../collision/library';
import { ShapeSource } from '../collision/shape';
import { holdsSheet } from '../collision/source';
import { MAX_BODIES, MAX_CHILD_OFFSET, MAX_NESTING, MAX_SPEED, MAX_WORLD_PATH_POINTS, UNLIMITED } from '../math/limits';
import { Matrix } from '../math/matrix';
import { NO_TURN, Quaternion } from '../math/quaternion';
import { StoredPose } from '../math/stored-pose';
import { Vector } from '../math/vector';
import { freeFormerRiders } from '../rules/lifts';
import { findConflict, isValidBodySettings, isValidPath, isValidPolicies } from '../snapshot/validate';
import { makeRoomForStep } from '../step/capacity';
import { disturbNear, findBystanders, noteEdit } from '../step/disturbance';
import { disturbProps, releaseProps } from '../step/prop-edits';
import { forgetCharacterTree } from '../world/character-tree';
import { rowsOf } from '../world/data/data';
import { DataOwner } from '../world/data/field';
import { beginEdits, endEdit, endEdits } from '../world/level';
import { census, checkNewId, freeBody, linkBody, newBody, repose, setPath } from '../world/registry';
import { EditKind, world } from '../world/state';
import { Status } from '../world/status';
import { DEFAULT_DENSITY, setBodyDefaults } from './defaults';
import { internShape } from './geometry-commands';
import { followRounding, readPose } from './motion-commands';
import { applyProp, hasSolidOnProp, noteMotion, readProp } from './prop-commands';
import { BodyCommand, CENTER_WORDS, copyGiven, DynamicMotion } from './protocol';
import { isMotionSlowEnough, isNoLongerThan } from './rates';

const MOTION_WORD: u64 = offsetof<BodySettings>('motion') / 8;
/** The motion's words come last, and are given all together or not at all. */
const MOTION_WORDS: u64 = ((<u64>1) << (<u64>(offsetof<BodySettings>() / 8))) - ((<u64>1) << MOTION_WORD);

// What a command asks for is put together here, and reaches the body only once all of it has been checked.
const settings = changetype<BodySettings>(memory.data(offsetof<BodySettings>(), 8));
const policies = changetype<Policies>(memory.data(offsetof<Policies>(), 8));
/** Of the origin, in the space of `parent`. */
const pose = changetype<StoredPose>(memory.data(offsetof<StoredPose>(), 8));
const shapeName = changetype<ShapeSource>(memory.data(offsetof<ShapeSource>(), 8));
const givenMotion = changetype<DynamicMotion>(memory.data(offsetof<DynamicMotion>(), 8));
let parent: Body | null = null;
let isMotionGiven = false;
let isShapeGiven = false;
let dynamicMotion: DynamicMotion | null = null;

const arm = Vector.scratch();
const axes = Matrix.scratch();

/** Sets `parent`, and for a body that exists, `pose`. */
function readParent(body: Body | null): Status {
  const next = bodies.find(<u32>policies.parentId);
  parent = next;
  if (policies.parentId !== 0 && !next) return Status.NoSuchObject;
  if (body) findPoseIn(pose, body, next);
  if (!next || (body !== null && next === body.parent)) return Status.Ok;
  let height = 0;
  if (body) {
    if (isDescendant(next, body)) return Status.ParentCycle;
    const family = listFamily(body);
    height = <i32>family.at(family.count - 1).depth - <i32>body.depth;
  }
  if (<i32>next.depth + height >= MAX_NESTING) return Status.NestedTooDeep;
  return pose.position.isWithin(MAX_CHILD_OFFSET) ? Status.Ok : Status.TooFarFromParent;
}

/** Whether any part of the shape that the command gives at `source`, or else of the body's own, is only a surface. */
function isHollow(source: usize, end: usize, body: Body | null): bool {
  if (isShapeGiven) return holdsSheet(changetype<ShapeSource>(source), end);
  const own = body ? geometryNamed(body.shapeName) : null;
  return own !== null && holdsSheet(changetype<ShapeSource>(own.source), own.source + own.sourceBytes);
}

function takeDynamicMotion(motion: DynamicMotion): void {
  copyRecord(givenMotion, motion);
  if ((motion.mass | motion.density) === 0) givenMotion.density = DEFAULT_DENSITY;
}

function areSpeedsInRange(): bool {
  return (
    (settings.transferMaxSpeed <= MAX_SPEED || settings.transferMaxSpeed === UNLIMITED) &&
    isNoLongerThan(policies.belt, MAX_SPEED) &&
    isNoLongerThan(policies.flow, MAX_SPEED) &&
    isNoLongerThan(policies.launch, MAX_SPEED)
  );
}

/** Checks the command's settings on top of the body's, if it exists; then its path and its shape, which is built last. */
function readBody(command: BodyCommand, body: Body | null): Status {
  const given = body ? command.given : command.given | CENTER_WORDS;
  const motionWords = given & MOTION_WORDS;
  isMotionGiven = motionWords !== 0;
  if (isMotionGiven && motionWords !== MOTION_WORDS) return Status.Malformed;
  if (body) copyRecord<BodySettings>(settings, body);
  else setBodyDefaults(settings);
  copyGiven(settings, command.settings, given);
  copyRecord<Policies>(policies, body ? body.policies : DEFAULT_POLICIES);
  if (!policies.isWater) policies.waterDrag = DEFAULT_WATER_DRAG;
  copyGiven(policies, command.policies, command.policiesGiven);
  if (!policies.isWater) policies.waterDrag = 0;
  if (isMotionGiven || policies.liftStart === LiftStart.None) policies.liftPhase = LiftPhase.Waiting;
  if (!isValidBodySettings(settings) || !isValidPolicies(policies) || !areSpeedsInRange()) return Status.Malformed;
  let status = findConflict(settings, policies);
  if (status === Status.Ok) status = readParent(body);
  if (status !== Status.Ok) return status;
  if (hasSolidOnProp(body, parent, settings, policies)) return Status.SolidOnProp;
  if (census.pathPoints - (body ? body.pointCount : 0) + settings.pointCount > MAX_WORLD_PATH_POINTS)
    return Status.TooManyPathPoints;
  const pointCount = isMotionGiven ? settings.pointCount : 0;
  const isDynamic = settings.motion === MotionKind.Dynamic;
  dynamicMotion = isMotionGiven && isDynamic ? givenMotion : null;
  const source =
    command.points + (dynamicMotion ? offsetof<DynamicMotion>() : <usize>pointCount * offsetof<PathPoint>());
  if (source > command.end || !isValidPath(command.points, pointCount, false)) return Status.Malformed;
  if (isMotionGiven && !isMotionSlowEnough(settings, command.points, pose)) return Status.TooFast;
  if (dynamicMotion) takeDynamicMotion(changetype<DynamicMotion>(command.points));
  isShapeGiven = source < command.end;
  if (policies.isWater && isHollow(source, command.end, body)) return Status.HollowWater;
  if (isDynamic && isHollow(source, command.end, body)) return Status.HollowProp;
  const geometryCount = library.count;
  if (isShapeGiven) status = internShape(shapeName, changetype<ShapeSource>(source), command.end);
  else if (body) copyRecord(shapeName, body.shapeName);
  else status = Status.Malformed;
  if (status !== Status.Ok || !isDynamic) return status;
  status = readProp(body, dynamicMotion, settings, shapeName, (command.given & CENTER_WORDS) !== 0);
  if (status !== Status.Ok && library.count > geometryCount) withdrawGeometry(shapeName.first);
  return status;
}

/** For a body that was configured, or whose ancestor was. */
function relink(body: Body): void {
  notePolicies(body);
  linkBody(body);
  if (body.isMobile) return;
  clearDelta(body);
  body.isHeld = 0;
}

/** Gives the body `parent` and `pose`. */
function attach(body: Body): void {
  setParent(body, parent);
  body.policies.parentId = parent ? changetype<Body>(parent).id : 0;
  body.policies.center.clear();
  body.policies.rotation.set(0, 0, 0, 0);
  body.ownRotation.copy(pose.rotation);
  centerFor(body.ownCenter, body, pose.position, pose.rotation);
  const family = listFamily(body);
  for (let index = 0; index < family.count; index++) relink(family.at(index));
  placeInParent(body);
  repose(body);
}

/** Gives the body what `readBody` has read. */
function applySettings(body: Body, command: BodyCommand): void {
  const formerPointCount = body.pointCount;
  noteMotion(body);
  copyGiven<BodySettings>(body, settings, u64.MAX_VALUE);
  copyRecord<Policies>(body.policies, policies);
  if (isShapeGiven) copyRecord(body.shapeName, shapeName);
  attach(body);
  if (isMotionGiven) {
    body.clock = 0;
    body.yieldLeft = 0;
    setPath(body, command.points, formerPointCount);
    if (body.motion === MotionKind.Path) completePath(body);
  }
  if (body.lift === body) arriveOnWholeTick(body);
  applyProp(body, dynamicMotion);
}

export function addBody(command: BodyCommand): Status {
  if (bodies.count >= MAX_BODIES) return Status.TooManyBodies;
  if (!readPose(pose.rotation, command, NO_TURN)) return Status.Malformed;
  pose.position.copy(command.vector);
  let status = checkNewId(command.id, bodies.find(command.id) !== null, world.highestBodyId);
  if (status === Status.Ok) status = readBody(command, null);
  if (status !== Status.Ok) return status;

  const body = newBody(command.id ? command.id : world.highestBodyId + 1);
  world.highestBodyId = max(world.highestBodyId, body.id);
  clearDelta(body);
  applySettings(body, command);
  // The pose that an oscillation is given is the middle of its swing.
  if (body.motion === MotionKind.Oscillate) {
    body.base.copy(body.ownCenter);
    body.baseRotation.copy(body.ownRotation);
    jumpToScript(body);
    placeInParent(body);
    repose(body);
  } else {
    continueFromPose(body);
  }
  const family = listFamily(body);
  encloseCharacters(family, false);
  noteEdit(body, EditKind.Plain);
  disturbNear(family);
  disturbProps(family, true);
  endEdit(body);
  makeRoomForStep();
  return Status.Ok;
}

/** Whether a character that was free may now be inside the body, or have lost it as its ground. */
function changesSolidity(former: Policies): bool {
  return (
    policies.layers !== former.layers ||
    policies.isTrigger !== former.isTrigger ||
    policies.isWater !== former.isWater ||
    policies.isOneWay !== former.isOneWay ||
    policies.response !== former.response
  );
}

/** Takes a target from the body's centre of mass to the one that it is being given. */
function shiftToCenter(center: Vector, body: Body, rotation: Quaternion): void {
  axes.setRotation(rotation);
  axes.rotate(arm, body.centerOfMass);
  center.subtract(arm);
  axes.rotate(arm, settings.centerOfMass);
  center.add(arm);
}

function changesAnything(body: Body): bool {
  if (isMotionGiven || isShapeGiven) return true;
  return !areRecordsEqual<BodySettings>(settings, body) || !areRecordsEqual<Policies>(policies, body.policies);
}

export function configureBody(body: Body, command: BodyCommand): Status {
  const status = readBody(command, body);
  isShapeGiven = isShapeGiven && !areRecordsEqual(shapeName, body.shapeName);
  if (status !== Status.Ok || !changesAnything(body)) return status;
  const isCenterMoved = !settings.centerOfMass.equals(body.centerOfMass);
  const isAdopted = parent !== body.parent;
  const wasInLift = body.lift !== null;
  const isFieldChanged = policies.upField !== body.policies.upField;
  const mayEnclose = isShapeGiven || changesSolidity(body.policies);
  const isRounded = isAdopted || (isCenterMoved && body.parent !== null);
  const disturbs = mayEnclose || isFieldChanged || isRounded;
  beginEdits(listFamily(body));
  disturbProps(listFamily(body), false);
  if (disturbs) {
    noteEdit(body, isShapeGiven || isAdopted ? EditKind.Relative : EditKind.Plain);
    disturbNear(listFamily(body));
  }
  const hadRooms = mayEnclose && noteOccupants(listFamily(body));
  // A driven body keeps its target, which is stored as a centre of mass.
  const keepsTarget = body.motion === MotionKind.Driven && settings.motion === MotionKind.Driven && !isAdopted;
  const state = body.policies;
  if (keepsTarget) shiftToCenter(body.base, body, body.baseRotation);
  if (keepsTarget && state.targetStep !== 0) shiftToCenter(state.lastTarget, body, state.lastTargetRotation);
  applySettings(body, command);
  if (mayEnclose) encloseCharacters(listFamily(body), hadRooms);
  if (!keepsTarget && (isMotionGiven || isCenterMoved || isAdopted)) continueFromPose(body);
  if (isRounded) followRounding(body);
  else if (isShapeGiven) disturbNear(listFamily(body));
  if (wasInLift) freeFormerRiders();
  for (let index = 0; isFieldChanged && index < characters.count; index++) {
    if (characters.at(index).frame === body) setFrame(characters.at(index), body);
  }
  if (isFieldChanged) forgetCharacterTree();
  disturbProps(listFamily(body), true);
  endEdits(listFamily(body));
  makeRoomForStep();
  return Status.Ok;
}

function orphan(child: Body): void {
  parent = null;
  findPoseIn(pose, child, null);
  attach(child);
  continueFromPose(child);
  endEdits(listFamily(child));
}

export function removeBody(body: Body): void {
  const family = listFamily(body);
  beginEdits(family);
  noteEdit(body, EditKind.Plain);
  disturbNear(family);
  disturbProps(family, false);
  releaseProps(body, true);
  const bystanders = findBystanders(family);
  for (let index = 0; index < bystanders.count; index++) {
    const character = bystanders.at(index);
    if (character.ground === body || character.frame === body || character.mount === body) forgetCharacterTree();
    if (character.ground === body) takeOff(character);
    if (character.mount === body) {
      detach(character);
      dismount(character);
    }
    if (character.searchHint === body) character.searchHint = null;
    if (character.has(CharacterFlag.Threatened)) forgetThreats(character, body);
    if (character.frame !== body) continue;
    setFrame(character, null);
    character.mark(CharacterFlag.LocalGravity, false);
  }
  for (let child = body.firstChild; child; child = body.firstChild) orphan(child);
  rowsOf(DataOwner.Body).clear(body.id);
  freeBody(body);
}
