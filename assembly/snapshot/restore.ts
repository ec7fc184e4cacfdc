import { digest } from '../base/digest';
import { allocate, areWordsEqual, copyRecord, copyWords, List, Words } from '../base/storage';
import { findById } from '../base/table';
import { bodies } from '../body/bodies';
import { BODY_BYTES, Body, BodyState, MotionKind } from '../body/body';
import { setParent } from '../body/hierarchy';
import { findOwnOrigin } from '../body/motion';
import { DEFAULT_POLICIES, Policies, PolicyState } from '../body/policies';
import { prepareCharacter } from '../character/modes/placement';
import { CHARACTER_BYTES, Character, CharacterFlag, CharacterState, characters } from '../character/state/character';
import { EXTRAS_BYTES, Extras } from '../character/state/extras';
import { locate } from '../character/state/position';
import { DEFAULT_RARE_STATE, isValidRareState, RareState } from '../character/state/rare';
import { CharacterSettings, isValidCharacterSettings } from '../character/state/settings';
import { geometryNamed } from '../collision/library';
import { isValidPrimitive } from '../collision/source';
import { isWithin } from '../math/fixed';
import { MAX_BODIES, MAX_CHARACTERS, MAX_NESTING, MAX_TICK } from '../math/limits';
import { makeRoomForStep } from '../step/capacity';
import { declaration } from '../world/data/data';
import { expectEvents } from '../world/events';
import { freeBody, linkBody, repose, setPath } from '../world/registry';
import { rememberPose } from '../world/render';
import { WorldState, world } from '../world/state';
import { Status } from '../world/status';
import { checkData, restoreData } from './data';
import { areValidSections } from './sections';
import {
  attachedBytes,
  extrasBytes,
  pathBytes,
  policyBytes,
  RULES_VERSION,
  SNAPSHOT_FORMAT,
  SNAPSHOT_MAGIC,
  SnapshotHeader,
} from './snapshot';
import {
  findConflict,
  isValidBodySettings,
  isValidBodyState,
  isValidCharacterState,
  isValidExtras,
  isValidPath,
  isValidPolicyState,
} from './validate';

// A snapshot is checked whole before any of it is used, so a refused one changes nothing.

/** A body's state is a word with its id, then its kind (its settings and shape), then its pose and motion. */
const POSE_START = offsetof<BodyState>('centerX');
const POSE_BYTES = offsetof<BodyState>() - POSE_START;

const savedBodies = List.create<BodyState>();
let savedCharacters: usize = 0;
let savedSections: usize = 0;
/** How far `hasCharacter` has looked. */
let characterCursor: usize = 0;
/** The records that were there before, to be used again or freed. */
const former = List.create<usize>();

/** Whether a body has come, gone or been configured, in a world where that may matter to its relatives. */
let haveFamiliesChanged = false;

function policiesOf(state: BodyState): PolicyState {
  return state.hasPolicies
    ? changetype<PolicyState>(changetype<usize>(state) + offsetof<BodyState>())
    : DEFAULT_POLICIES;
}

function pathOf(state: BodyState): usize {
  return changetype<usize>(state) + offsetof<BodyState>() + policyBytes(state);
}

function extrasOf(state: CharacterState): Extras {
  return changetype<Extras>(changetype<usize>(state) + offsetof<CharacterState>());
}

function rareStateOf(state: CharacterState): RareState {
  return state.has(CharacterFlag.HasRareState)
    ? changetype<RareState>(changetype<usize>(extrasOf(state)) + extrasBytes(state))
    : DEFAULT_RARE_STATE;
}

function nextAfter(state: CharacterState): usize {
  return changetype<usize>(extrasOf(state)) + attachedBytes(state);
}

/** A cycle is an endless line of ancestors. */
function hasSoundAncestry(state: BodyState): bool {
  let link: BodyState | null = state;
  for (let depth = 0; link && depth <= MAX_NESTING; depth++) {
    const parentId = <u32>policiesOf(link).parentId;
    if (parentId === 0) return true;
    link = findById(savedBodies, parentId);
  }
  return false;
}

function checkShape(state: BodyState): Status {
  const name = state.shapeName;
  if (name.isPrimitive) return isValidPrimitive(name) ? Status.Ok : Status.ImpossibleState;
  const geometry = geometryNamed(name);
  if (!geometry) return Status.MissingGeometry;
  return name.kind === geometry.shape.kind ? Status.Ok : Status.ImpossibleState;
}

/** Settings and a shape that the body has now are sound, and most are never changed. */
function checkKind(state: BodyState): Status {
  const body = findById(bodies, state.id);
  if (body) {
    body.keepsKind = Words.inside(body, 8).equals(Words.inside(state, 8), POSE_START - 8);
    if (body.keepsKind) return Status.Ok;
  }
  return isValidBodySettings(state) ? checkShape(state) : Status.ImpossibleState;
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
    if (!isValidBodyState(state)) return Status.ImpossibleState;
    const status = checkKind(state);
    if (status !== Status.Ok) return status;
    if (end - at < offsetof<BodyState>() + policyBytes(state) + pathBytes(state)) return Status.ImpossibleState;
    const policies = policiesOf(state);
    if (
      state.hasPolicies &&
      !(isValidPolicyState(policies, state.motion) && findConflict(state, policies) === Status.Ok)
    )
      return Status.ImpossibleState;
    const isFixed = state.motion === MotionKind.Static && policies.parentId === 0;
    if (isFixed && !(state.travel.isZero() && state.turn.vector.isZero())) return Status.ImpossibleState;
    if (state.pointCount > 0 && !isValidPath(pathOf(state), state.pointCount, true)) return Status.ImpossibleState;
    savedBodies.push(state);
    lastId = state.id;
    at = pathOf(state) + pathBytes(state);
  }
  for (let index = 0; index < savedBodies.count; index++) {
    if (savedBodies.at(index).hasPolicies && !hasSoundAncestry(savedBodies.at(index))) return Status.ImpossibleState;
  }
  savedCharacters = at;
  return Status.Ok;
}

function hasBody(id: u32): bool {
  return findById(savedBodies, id) !== null;
}

function isSavedBody(id: u32): bool {
  return id === 0 || hasBody(id);
}

/** For ids in rising order. */
function hasCharacter(id: u32): bool {
  while (characterCursor < savedSections && changetype<CharacterState>(characterCursor).id < id)
    characterCursor = nextAfter(changetype<CharacterState>(characterCursor));
  return characterCursor < savedSections && changetype<CharacterState>(characterCursor).id === id;
}

function hasSoundSettings(state: CharacterState, index: i32): bool {
  const bytes = offsetof<CharacterSettings>() - 8;
  const isKnown =
    index < characters.count && Words.inside(characters.at(index), 8).equals(Words.inside(state, 8), bytes);
  return isKnown || isValidCharacterSettings(state);
}

/** Sets `savedSections` to where they end. */
function areValidCharacters(saved: WorldState, end: usize): bool {
  if (!isWithin(saved.characterCount, 0, MAX_CHARACTERS)) return false;
  let at = savedCharacters;
  let lastId: u32 = 0;
  for (let index = 0; index < saved.characterCount; index++) {
    const state = changetype<CharacterState>(at);
    if (end - at < offsetof<CharacterState>() || end - at < offsetof<CharacterState>() + attachedBytes(state))
      return false;
    if (extrasBytes(state) && !isValidExtras(extrasOf(state), state)) return false;
    if (state.has(CharacterFlag.HasRareState) && !isValidRareState(rareStateOf(state))) return false;
    if (state.id <= lastId || state.id > saved.highestCharacterId) return false;
    if (!hasSoundSettings(state, index) || !isValidCharacterState(state)) return false;
    if (!isSavedBody(state.groundId) || !isSavedBody(state.frameId)) return false;
    lastId = state.id;
    at = nextAfter(state);
  }
  savedSections = at;
  return true;
}

function checkSections(end: usize): Status {
  if (savedSections === end && declaration.count === 0) return Status.Ok;
  if (!areValidSections(savedSections, end)) return Status.ImpossibleState;
  characterCursor = savedCharacters;
  return checkData(savedSections, end, hasBody, hasCharacter);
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
  return areValidCharacters(saved, end) ? checkSections(end) : Status.ImpossibleState;
}

/** Copies the policies, and returns whether the settings among them have stayed the same. */
function restorePolicies(body: Body, state: BodyState): bool {
  if (body.id !== 0 && !body.hasPolicies && !state.hasPolicies) return true;
  const saved = policiesOf(state);
  const isSame = areWordsEqual(
    changetype<usize>(body.policies) + 8,
    changetype<usize>(saved) + 8,
    offsetof<Policies>() - 8,
  );
  if (!isSame && (body.policies.parentId | saved.parentId) !== 0) haveFamiliesChanged = true;
  copyRecord(body.policies, saved);
  return isSame;
}

/** Does no more than the differences need: a rollback must not rebuild the tree of a level that stood still. */
function restoreBody(body: Body, state: BodyState): void {
  const pose = Words.inside(body, POSE_START);
  const savedPose = Words.inside(state, POSE_START);
  const isSameKind = restorePolicies(body, state) && body.keepsKind;
  const isSamePose = isSameKind && body.center.equals(state.center) && pose.equals(savedPose, POSE_BYTES);
  const formerPointCount = body.pointCount;
  // The first word is state too.
  store<u64>(changetype<usize>(body), load<u64>(changetype<usize>(state)));
  if (!body.keepsKind) copyRecord<BodyState>(body, state);
  else if (!isSamePose) pose.copy(savedPose, POSE_BYTES);
  if (!isSameKind || (formerPointCount > 0 && !areWordsEqual(body.path, pathOf(state), pathBytes(state))))
    setPath(body, pathOf(state), formerPointCount);
  if (!isSameKind && (body.parent !== null || body.childCount > 0)) haveFamiliesChanged = true;
  // Links to relatives may be stale until all are restored.
  if (haveFamiliesChanged) return;
  if (!isSameKind) linkBody(body);
  if (!isSamePose) repose(body);
  else if (body.parent) findOwnOrigin(body);
}

function discard(body: Body): void {
  if (body.parent !== null || body.childCount > 0) haveFamiliesChanged = true;
  freeBody(body);
}

function relinkAll(): void {
  for (let index = 0; index < bodies.count; index++) {
    bodies.at(index).parent = null;
    bodies.at(index).childCount = 0;
  }
  for (let index = 0; index < bodies.count; index++)
    setParent(bodies.at(index), findById(bodies, <u32>bodies.at(index).policies.parentId));
  for (let index = 0; index < bodies.count; index++) {
    linkBody(bodies.at(index));
    repose(bodies.at(index));
  }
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
  haveFamiliesChanged = false;
  let next = 0;
  for (let index = 0; index < savedBodies.count; index++) {
    const state = savedBodies.at(index);
    while (next < former.count && changetype<Body>(former.at(next)).id < state.id)
      discard(changetype<Body>(former.at(next++)));
    const isKept = next < former.count && changetype<Body>(former.at(next)).id === state.id;
    const body = isKept ? changetype<Body>(former.at(next++)) : allocate<Body>(BODY_BYTES);
    restoreBody(body, state);
    bodies.push(body);
  }
  while (next < former.count) discard(changetype<Body>(former.at(next++)));
  if (haveFamiliesChanged) relinkAll();
}

function restoreExtras(character: Character, state: CharacterState): void {
  const extras = changetype<usize>(character.extras);
  if (!extrasBytes(state)) {
    if (extrasBytes(character)) memory.fill(extras, 0, EXTRAS_BYTES);
    return;
  }
  copyWords(extras, changetype<usize>(extrasOf(state)), EXTRAS_BYTES);
  character.tiltAxes.setRotation(character.extras.tilt);
  expectEvents(false, state.has(CharacterFlag.InTrigger));
}

/** Nothing points to a character, so any record serves for any of them. */
function restoreCharacters(count: i32, isNextTick: bool): void {
  while (characters.count > count) {
    heap.free(changetype<usize>(characters.at(characters.count - 1)));
    characters.count--;
  }
  characters.makeRoom(count);
  while (characters.count < count) {
    const character = allocate<Character>(CHARACTER_BYTES);
    copyRecord(character.rare, DEFAULT_RARE_STATE);
    characters.push(character);
  }
  let state = changetype<CharacterState>(savedCharacters);
  for (let index = 0; index < count; index++, state = changetype<CharacterState>(nextAfter(state))) {
    const character = characters.at(index);
    character.hasHistory = false;
    if (isNextTick && character.id === state.id) {
      rememberPose(character);
      character.groundYaw = <i32>(state.facing - character.facing);
    }
    restoreExtras(character, state);
    if ((character.flags | state.flags) & CharacterFlag.HasRareState) copyRecord(character.rare, rareStateOf(state));
    copyRecord<CharacterState>(character, state);
    character.ground = findById(bodies, character.groundId);
    character.frame = findById(bodies, character.frameId);
    character.carrier = character.expectedCarrier;
    character.searchHint = character.ground;
    prepareCharacter(character);
    locate(character);
  }
}

/** With `isNextTick`, render poses lead from the present state to the restored one, as they do after a step. */
export function restoreSnapshot(start: usize, end: usize, isNextTick: bool): Status {
  const status = check(start, end);
  if (status !== Status.Ok) return status;
  copyRecord(world, changetype<WorldState>(changetype<SnapshotHeader>(start).contents));
  restoreBodies();
  restoreCharacters(world.characterCount, isNextTick);
  restoreData(savedSections, end);
  makeRoomForStep();
  return Status.Ok;
}
