import { bodies } from '../body/bodies';
import { BODY_BYTES, Body, BodyState, MotionKind } from '../body/body';
import { locate } from '../character/anchor';
import { CHARACTER_BYTES, Character, CharacterState, characters } from '../character/character';
import { prepareCharacter } from '../character/placement';
import { geometryNamed } from '../geometry/library';
import { isValidPrimitive } from '../geometry/source';
import { digest } from '../math/digest';
import { isWithin } from '../math/fixed';
import { MAX_BODIES, MAX_CHARACTERS, MAX_TICK } from '../math/limits';
import { allocate, areWordsEqual, copyRecord, element, List } from '../math/storage';
import { findById } from '../math/table';
import { freeBody, linkBody, makeRoomForStep, repose, setPath } from './registry';
import { pathBytes, RULES_VERSION, SNAPSHOT_FORMAT, SNAPSHOT_MAGIC, SnapshotHeader } from './snapshot';
import { WorldState, world } from './state';
import { Status } from './status';
import {
  isValidBodySettings,
  isValidBodyState,
  isValidCharacterSettings,
  isValidCharacterState,
  isValidPath,
} from './validate';

// A snapshot is checked whole before any of it is used, so a refused one changes nothing.

const savedBodies = List.create<BodyState>();
let savedCharacters: usize = 0;
/** The records that were there before, to be used again or freed. */
const former = List.create<usize>();

function pathOf(state: BodyState): usize {
  return changetype<usize>(state) + offsetof<BodyState>();
}

function checkShape(state: BodyState): Status {
  const name = state.shapeName;
  if (name.isPrimitive) return isValidPrimitive(name) ? Status.Ok : Status.ImpossibleState;
  const geometry = geometryNamed(name);
  if (!geometry) return Status.MissingGeometry;
  return name.kind === geometry.shape.kind ? Status.Ok : Status.ImpossibleState;
}

/** Fills `savedBodies`, and sets `savedCharacters` to where they end. */
function checkBodies(saved: WorldState, end: usize): Status {
  let at = changetype<usize>(saved) + offsetof<WorldState>();
  if (!isWithin(saved.bodyCount, 0, min(MAX_BODIES, <i32>((end - at) / offsetof<BodyState>()))))
    return Status.ImpossibleState;
  savedBodies.count = 0;
  savedBodies.makeRoom(saved.bodyCount);
  let lastId: u32 = 0;
  for (let index = 0; index < saved.bodyCount; index++) {
    const state = changetype<BodyState>(at);
    if (end - at < offsetof<BodyState>() || state.id <= lastId || state.id > saved.highestBodyId)
      return Status.ImpossibleState;
    if (!isValidBodySettings(state) || !isValidBodyState(state)) return Status.ImpossibleState;
    if (state.motion === MotionKind.Static && !(state.travel.isZero() && state.turn.vector.isZero()))
      return Status.ImpossibleState;
    if (end - pathOf(state) < pathBytes(state) || !isValidPath(pathOf(state), state.pointCount, true))
      return Status.ImpossibleState;
    const status = checkShape(state);
    if (status !== Status.Ok) return status;
    savedBodies.push(state);
    lastId = state.id;
    at = pathOf(state) + pathBytes(state);
  }
  savedCharacters = at;
  return Status.Ok;
}

function isSavedBody(id: u32): bool {
  return id === 0 || findById(savedBodies, id) !== null;
}

function areValidCharacters(saved: WorldState, end: usize): bool {
  if (!isWithin(saved.characterCount, 0, MAX_CHARACTERS)) return false;
  if (end - savedCharacters !== <usize>saved.characterCount * offsetof<CharacterState>()) return false;
  let lastId: u32 = 0;
  for (let index = 0; index < saved.characterCount; index++) {
    const state = element<CharacterState>(savedCharacters, index);
    if (state.id <= lastId || state.id > saved.highestCharacterId) return false;
    if (!isValidCharacterSettings(state) || !isValidCharacterState(state)) return false;
    if (!isSavedBody(state.groundId) || !isSavedBody(state.frameId)) return false;
    lastId = state.id;
  }
  return true;
}

function check(start: usize, end: usize): Status {
  const header = changetype<SnapshotHeader>(start);
  if (end - start < 4 || header.magic !== SNAPSHOT_MAGIC) return Status.NotASnapshot;
  if (end - start < offsetof<SnapshotHeader>() + offsetof<WorldState>()) return Status.DamagedSnapshot;
  if (<u32>header.format !== SNAPSHOT_FORMAT || <u32>header.rules !== RULES_VERSION) return Status.UnknownVersion;
  if (digest(header.contents, end - header.contents) !== header.checksum) return Status.DamagedSnapshot;
  const saved = changetype<WorldState>(header.contents);
  if (saved.tickRate !== world.tickRate || saved.isYUp !== world.isYUp) return Status.OptionsDiffer;
  if (!isWithin(saved.tick, 0, MAX_TICK) || <u32>saved.haveBodiesChanged > 1) return Status.ImpossibleState;
  const status = checkBodies(saved, end);
  if (status !== Status.Ok) return status;
  return areValidCharacters(saved, end) ? Status.Ok : Status.ImpossibleState;
}

/** Does no more than the differences need: a rollback must not rebuild the tree of a level that stood still. */
function restoreBody(body: Body, state: BodyState): void {
  const to = changetype<usize>(body);
  const from = changetype<usize>(state);
  const poseStart = offsetof<BodyState>('centerX');
  const isSameKind = body.id !== 0 && areWordsEqual(to + 8, from + 8, poseStart - 8);
  const isSamePose = isSameKind && areWordsEqual(to + poseStart, from + poseStart, offsetof<BodyState>() - poseStart);
  const formerPointCount = body.pointCount;
  copyRecord<BodyState>(body, state);
  if (!isSameKind || !areWordsEqual(body.path, pathOf(state), pathBytes(state)))
    setPath(body, pathOf(state), formerPointCount);
  if (!isSameKind) linkBody(body);
  if (!isSamePose) repose(body);
}

function setAside<T>(list: List<T>, nextCount: i32): void {
  former.makeRoom(list.count);
  memory.copy(former.start, list.start, <usize>list.count * sizeof<usize>());
  former.count = list.count;
  list.makeRoom(nextCount);
  list.count = 0;
}

function restoreBodies(): void {
  setAside(bodies, savedBodies.count);
  let next = 0;
  for (let index = 0; index < savedBodies.count; index++) {
    const state = savedBodies.at(index);
    while (next < former.count && changetype<Body>(former.at(next)).id < state.id)
      freeBody(changetype<Body>(former.at(next++)));
    const isKept = next < former.count && changetype<Body>(former.at(next)).id === state.id;
    const body = isKept ? changetype<Body>(former.at(next++)) : allocate<Body>(BODY_BYTES);
    restoreBody(body, state);
    bodies.push(body);
  }
  while (next < former.count) freeBody(changetype<Body>(former.at(next++)));
}

/** Nothing points to a character, so any record serves for any of them. */
function restoreCharacters(count: i32): void {
  while (characters.count > count) heap.free(changetype<usize>(characters.at(--characters.count)));
  characters.makeRoom(count);
  while (characters.count < count) characters.push(allocate<Character>(CHARACTER_BYTES));
  for (let index = 0; index < count; index++) {
    const character = characters.at(index);
    copyRecord<CharacterState>(character, element<CharacterState>(savedCharacters, index));
    character.ground = findById(bodies, character.groundId);
    character.frame = findById(bodies, character.frameId);
    character.carrier = character.dueCarrier;
    character.landmark = character.ground;
    prepareCharacter(character);
    locate(character);
  }
}

export function restoreSnapshot(start: usize, end: usize): Status {
  const status = check(start, end);
  if (status !== Status.Ok) return status;
  copyRecord(world, changetype<WorldState>(changetype<SnapshotHeader>(start).contents));
  restoreBodies();
  restoreCharacters(world.characterCount);
  makeRoomForStep();
  return Status.Ok;
}
