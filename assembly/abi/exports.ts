import { bodies } from '../body/bodies';
import { Body } from '../body/body';
import { setTickRate } from '../body/clock';
import { findPoseIn } from '../body/hierarchy';
import { Character, characters } from '../character/state/character';
import { library } from '../collision/library';
import { Block } from '../base/storage';
import { findById } from '../base/table';
import { forgetCharacterTree, noteCommands } from '../world/character-tree';
import { applyCommands } from './commands';
import { eventCount, events } from '../world/events';
import { batch, readPoses } from '../world/poses';
import { makeRoomForQueries, query, runCast, runOverlap } from '../world/queries';
import {
  answer,
  answerPose,
  Reading,
  readCharacter,
  readContact,
  readContacts,
  readPointVelocity,
} from '../world/readings';
import { renderBody, renderCharacter } from '../world/render';
import { snapshot, writeSnapshot } from '../snapshot/snapshot';
import { world } from '../world/state';
import { Status } from '../world/status';
import { tick } from '../step/tick';

// One instance of this module is one world. The first five exports are all that verifying a replay needs.

const inbox = Block.reserve();

export function start(tickRate: i32, isYUp: i32): usize {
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
  const status = applyCommands(inbox.start, inbox.start + bytes);
  if (status === Status.Ok) noteCommands(inbox.start, inbox.start + bytes);
  else forgetCharacterTree();
  makeRoomForQueries();
  return status;
}

/** Applies the commands, then runs a tick. Returns the number of events, or a `Status`, negated. */
export function step(bytes: usize): i32 {
  forgetCharacterTree();
  const status = apply(bytes);
  if (status !== Status.Ok) return -status;
  tick();
  return eventCount;
}

/** Writes a snapshot at `snapshotAddress`, and returns its size. Its checksum is the world's hash. */
export function save(): usize {
  return writeSnapshot();
}

export function snapshotAddress(): usize {
  return snapshot.start;
}

export function eventsAddress(): usize {
  return events.start;
}

export function answerAddress(): usize {
  return changetype<usize>(answer);
}

/** These return a record's address, or zero if there is none. */
export function findBody(id: u32): usize {
  return changetype<usize>(findById(bodies, id));
}

export function findCharacter(id: u32): usize {
  return changetype<usize>(findById(characters, id));
}

export function bodyAt(index: i32): usize {
  return index < bodies.count ? changetype<usize>(bodies.at(index)) : 0;
}

export function characterAt(index: i32): usize {
  return index < characters.count ? changetype<usize>(characters.at(index)) : 0;
}

export function geometryAt(index: i32): usize {
  return index < library.count ? changetype<usize>(library.at(index)) : 0;
}

export function read(character: usize, reading: Reading): void {
  readCharacter(changetype<Character>(character), reading);
}

export function pointVelocity(body: usize): void {
  readPointVelocity(changetype<Body>(body));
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
  return readContacts(changetype<Character>(character));
}

export function contact(character: usize, index: i32, isPoint: bool): usize {
  return readContact(changetype<Character>(character), index, isPoint);
}

export function queryAddress(): usize {
  return changetype<usize>(query);
}

/** These answer the `Query` at `queryAddress`, and return how many things they have found. */
export function cast(): i32 {
  return runCast();
}

export function overlap(): i32 {
  return runOverlap();
}

export function posesAddress(): usize {
  return batch;
}

export function poses(ofCharacters: bool, first: i32, alpha: i32, withRotations: bool): i32 {
  return readPoses(ofCharacters, first, alpha, withRotations);
}
