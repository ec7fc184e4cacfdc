import { digest } from '../base/digest';
import { Block, List } from '../base/storage';
import { findById } from '../base/table';
import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { setTickRate } from '../body/clock';
import { findPoseIn } from '../body/hierarchy';
import { ContactList } from '../character/collide/contact';
import { Character, characters } from '../character/state/character';
import { library } from '../collision/library';
import { ShapeSource } from '../collision/shape';
import { PropContact, contacts as propContacts } from '../dynamics/contact';
import { JointState, joints } from '../dynamics/joint';
import { readJointEnd } from '../dynamics/joint-rows';
import { dynamics } from '../dynamics/prop';
import { isWithin } from '../math/fixed';
import { MAX_TICK_RATE, MIN_TICK_RATE } from '../math/limits';
import { Quaternion } from '../math/quaternion';
import { StoredPose } from '../math/stored-pose';
import { visits } from '../rules/prop-events';
import { checkedMass } from '../snapshot/props';
import { turnoverAt } from '../snapshot/restore-bodies';
import { SNAPSHOT_OFFSET, writeSnapshot } from '../snapshot/snapshot';
import { changeLevel, Scope } from '../snapshot/statics';
import { tick } from '../step/tick';
import { findTouched, readTouch } from '../world/character-contacts';
import { forgetCharacterTree } from '../world/character-tree';
import { declaration, readValue } from '../world/data/data';
import { DataField } from '../world/data/field';
import { eventCount, events } from '../world/events';
import { makeLevelOfStatics, statics } from '../world/level';
import { POSES_PER_BATCH, PoseRecord, readPoses } from '../world/poses';
import { listOccupants, makeRoomForQueries, queryRecord, runCast, runOverlap } from '../world/queries';
import { latestRandom } from '../world/random';
import {
  Reading,
  readAngularVelocity,
  readCharacter,
  readContact,
  readContacts,
  readPointVelocity,
  readPropContact,
  readVelocity,
} from '../world/readings';
import { renderBody, renderCharacter } from '../world/render';
import { world } from '../world/state';
import { Status } from '../world/status';
import { isValidQuery, sortEvents, sortFound } from './answers';
import { applyCommands } from './commands';
import { Defaults, writeDefaults } from './defaults';

// One instance of this module is one world. The first five exports are all that verifying a replay needs.

const inbox = Block.reserve();
const snapshot = Block.reserve();
/** A vector or a rotation, in the world's axes; or a whole pose. */
const answerPose = changetype<StoredPose>(memory.data(offsetof<StoredPose>(), 8));
const answer = changetype<Quaternion>(answerPose);
const poseBatch = memory.data(POSES_PER_BATCH * <i32>offsetof<PoseRecord>(), 8);
/** What `countContacts` listed last. */
let contacts: ContactList | null = null;

/** Comes first, and once. Returns the address of the `WorldState`, or zero if it is refused. */
export function start(tickRate: i32, isYUp: i32): usize {
  if (world.tickRate !== 0 || !isWithin(tickRate, MIN_TICK_RATE, MAX_TICK_RATE) || <u32>isYUp > 1) return 0;
  world.tickRate = tickRate;
  world.isYUp = isYUp;
  setTickRate(tickRate);
  return changetype<usize>(world);
}

/** Returns where to write commands. What was there before is lost. */
export function resizeInbox(bytes: usize): usize {
  inbox.release();
  return inbox.ensure(bytes);
}

export function apply(bytes: usize): Status {
  if (world.tickRate === 0 || bytes > inbox.capacity) return Status.Malformed;
  const status = applyCommands(inbox.start, inbox.start + bytes);
  makeRoomForQueries();
  return status;
}

/** Applies the commands, then runs a tick. Returns the number of events, or a `Status`, negated. */
export function step(bytes: usize): i32 {
  forgetCharacterTree();
  const status = apply(bytes);
  if (status !== Status.Ok) return -status;
  tick();
  sortEvents();
  return eventCount;
}

/** Writes a snapshot at `snapshotAddress`, and returns its size. Its checksum is the world's hash. */
export function save(scope: Scope): usize {
  return writeSnapshot(snapshot, scope);
}

export function snapshotAddress(): usize {
  return snapshot.start + SNAPSHOT_OFFSET;
}

export function defaults(kind: Defaults): usize {
  return writeDefaults(kind);
}

export function staticsAddress(): usize {
  return changetype<usize>(statics);
}

/** These two change which level the snapshots name, and no state. The second takes its changes from the inbox. */
export function freezeLevel(): void {
  makeLevelOfStatics();
}

export function switchLevel(leavingCount: u32, bytes: usize): void {
  changeLevel(inbox.start, leavingCount, inbox.start + bytes);
}

/** The id of a body that the last restore has added or removed, or zero past the last. */
export function turnover(index: i32): u32 {
  return turnoverAt(index);
}

/** Answers with the digest of the start of the inbox. */
export function digestInbox(bytes: usize): void {
  answer.x = <i64>digest(inbox.start, bytes);
}

export function eventsAddress(): usize {
  return events.start;
}

export function answerAddress(): usize {
  return changetype<usize>(answer);
}

/** These return a record's address, or zero if there is none. */
export function findBody(id: u32): usize {
  return changetype<usize>(bodies.find(id));
}

export function findCharacter(id: u32): usize {
  return changetype<usize>(findById(characters, id));
}

export function bodyAt(index: i32): usize {
  return index < bodies.count ? changetype<usize>(bodies.list().at(index)) : 0;
}

export function characterAt(index: i32): usize {
  return index < characters.count ? changetype<usize>(characters.at(index)) : 0;
}

export function findJoint(id: u32): usize {
  return changetype<usize>(findById(joints, id));
}

export function jointAt(index: i32): usize {
  return index < joints.count ? changetype<usize>(joints.at(index)) : 0;
}

export function dynamicsAddress(): usize {
  return changetype<usize>(dynamics);
}

/** Answers with one of a joint's anchors in the world, and with its offset as the fourth part. */
export function readJoint(joint: usize, end: i32): void {
  answer.w = readJointEnd(answer.vector, changetype<JointState>(joint), end);
}

/** The address of the next of the props' contacts, or of the first after zero. Zero past the last. */
export function propContactAfter(contact: usize): usize {
  const next = contact ? changetype<PropContact>(contact).end : propContacts.start;
  return next < propContacts.end ? next : 0;
}

export function propContact(contact: usize, index: i32): void {
  readPropContact(answer.vector, changetype<PropContact>(contact), index);
}

export function bodyVelocity(body: usize, isAngular: bool): void {
  if (isAngular) readAngularVelocity(answer.vector, changetype<Body>(body));
  else readVelocity(answer.vector, changetype<Body>(body));
}

export function geometryAt(index: i32): usize {
  return index < library.count ? changetype<usize>(library.at(index)) : 0;
}

export function dataFieldAt(index: u32): usize {
  return changetype<usize>(declaration.fieldAt(index));
}

/** Answers with one value of a declared field, as a `DataCommand` would give it. */
export function readData(field: u32, id: u32, index: u32): void {
  readValue(answer.vector, changetype<DataField>(declaration.fieldAt(field)), id, index);
}

/** Answers with what the last `Random` command drew. */
export function readRandom(): void {
  answer.x = <i64>latestRandom();
}

/** Answers with the mass for which a command has just been refused. */
export function readRefusedMass(): void {
  answer.x = checkedMass();
}

export function read(character: usize, reading: Reading): void {
  readCharacter(answer, changetype<Character>(character), reading);
}

/** The point is taken from the answer's place. */
export function pointVelocity(body: usize): void {
  readPointVelocity(answer.vector, changetype<Body>(body), answer.vector);
}

/** Takes the point in the answer's place from the world to the body's space, or back. */
export function convertPoint(body: usize, isToWorld: bool): void {
  const pose = changetype<Body>(body).pose;
  if (isToWorld) pose.toOuter(answer.vector, answer.vector);
  else pose.toInner(answer.vector, answer.vector);
}

/** These three answer with a `StoredPose`. `alpha` is a unit value, and a `space` of zero is the world. */
export function bodyRenderPose(body: usize, alpha: i32): void {
  renderBody(answerPose, changetype<Body>(body), alpha);
}

export function characterRenderPose(character: usize, alpha: i32): void {
  renderCharacter(answerPose, changetype<Character>(character), alpha);
}

export function poseIn(body: usize, space: usize): void {
  findPoseIn(answerPose, changetype<Body>(body), changetype<Body | null>(space));
}

export function countContacts(character: usize): i32 {
  const listed = readContacts(changetype<Character>(character));
  contacts = listed;
  return listed ? listed.count : 0;
}

/** Answers with the point or the normal of a contact that `countContacts` has just listed, and returns its address. */
export function contact(character: usize, index: i32, isPoint: bool): usize {
  const listed = changetype<ContactList>(contacts).at(index);
  readContact(answer.vector, changetype<Character>(character), listed, isPoint);
  return changetype<usize>(listed);
}

let touched: usize = 0;

/** The same two for the characters that it touches. The gap is the answer's fourth part, and the id is returned. */
export function countTouched(character: usize): i32 {
  const listed = findTouched(changetype<Character>(character));
  touched = changetype<usize>(listed);
  return listed.count;
}

export function touch(character: usize, index: i32, isPoint: bool): u32 {
  const other = changetype<List<Character>>(touched).at(index);
  answer.w = readTouch(answer.vector, changetype<Character>(character), other, isPoint);
  return other.id;
}

export function queryAddress(): usize {
  return changetype<usize>(queryRecord());
}

function ask(isCast: bool, shapeBytes: usize): i32 {
  const source = changetype<ShapeSource>(inbox.start);
  if (shapeBytes > inbox.capacity || !isValidQuery(queryRecord(), isCast, source, shapeBytes)) return -Status.Malformed;
  const shape = shapeBytes ? source : null;
  return isCast ? runCast(shape) : sortFound(runOverlap(shape));
}

/**
 * These answer the `Query` at `queryAddress`, with any shape at the start of the inbox. They return how many things they
 * have found, or a `Status`, negated.
 */
export function cast(shapeBytes: usize): i32 {
  return ask(true, shapeBytes);
}

export function overlap(shapeBytes: usize): i32 {
  return ask(false, shapeBytes);
}

/** Lists them where `overlap` does. */
export function occupants(trigger: usize): i32 {
  return sortFound(listOccupants(changetype<Body>(trigger), visits));
}

export function posesAddress(): usize {
  return poseBatch;
}

export function poses(ofCharacters: bool, first: i32, alpha: i32, withRotations: bool): i32 {
  return readPoses(poseBatch, ofCharacters, first, alpha, withRotations);
}
