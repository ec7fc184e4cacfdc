import { allocate, copyRecord, copyWords, Words } from '../base/storage';
import { bodies } from '../body/bodies';
import { prepareCharacter } from '../character/modes/placement';
import { CHARACTER_BYTES, Character, CharacterFlag, CharacterState, characters } from '../character/state/character';
import { EXTRAS_BYTES, Extras } from '../character/state/extras';
import { locate } from '../character/state/position';
import { DEFAULT_RARE_STATE, isValidRareState, RareState } from '../character/state/rare';
import { CharacterSettings, isValidCharacterSettings } from '../character/state/settings';
import { isWithin } from '../math/fixed';
import { MAX_CHARACTERS, MAX_TICK } from '../math/limits';
import { areValidExits, owedExits } from '../rules/owed-exits';
import { makeRoomForStep } from '../step/capacity';
import { declaration } from '../world/data/data';
import { expectEvents, expectHits } from '../world/events';
import { rememberPose } from '../world/render';
import { EditKind, WorldState, world } from '../world/state';
import { Status } from '../world/status';
import { checkBodies, hasSavedBody, readStatics, SavedBodies } from './check-bodies';
import { checkData, restoreData } from './data';
import { areValidPropSections, restorePropSections } from './props';
import { restoreBodies } from './restore-bodies';
import { areValidSections, findSection, SectionKind } from './sections';
import {
  attachedBytes,
  extrasBytes,
  findChecksum,
  RULES_VERSION,
  SNAPSHOT_FORMAT,
  SNAPSHOT_MAGIC,
  SnapshotHeader,
} from './snapshot';
import { StaticsHeader } from './statics';
import { isValidCharacterState, isValidExtras, isValidModeState } from './validate';

// A snapshot is checked whole before any of it is used, so a refused one changes nothing.

let savedCharacters: usize = 0;
let savedSections: usize = 0;
/** How far `hasCharacter` has looked. */
let characterCursor: usize = 0;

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

function isSavedBody(id: u32): bool {
  return id === 0 || hasSavedBody(id);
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

function hasSoundRareState(state: CharacterState): bool {
  const rare = rareStateOf(state);
  return isValidRareState(rare) && isValidModeState(rare, state) && isSavedBody(rare.mountId);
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
    if (state.has(CharacterFlag.HasRareState) && !hasSoundRareState(state)) return false;
    if (state.id <= lastId || state.id > saved.highestCharacterId) return false;
    if (!hasSoundSettings(state, index) || !isValidCharacterState(state)) return false;
    if (!isSavedBody(state.groundId) || !isSavedBody(state.frameId)) return false;
    lastId = state.id;
    at = nextAfter(state);
  }
  savedSections = at;
  return true;
}

function checkSections(saved: WorldState, savedBodies: SavedBodies, end: usize): Status {
  if (savedSections === end && declaration.count === 0 && savedBodies.propCount === 0) return Status.Ok;
  if (!areValidSections(savedSections, end)) return Status.ImpossibleState;
  const exits = findSection(savedSections, end, SectionKind.OwedExits);
  if (!areValidExits(exits.contents, exits.end, saved.highestCharacterId, saved.highestBodyId))
    return Status.ImpossibleState;
  if (!areValidPropSections(savedSections, end, savedBodies.mobiles, hasSavedBody)) return Status.ImpossibleState;
  characterCursor = savedCharacters;
  return checkData(savedSections, end, hasSavedBody, hasCharacter);
}

function checkHeader(header: SnapshotHeader, end: usize): Status {
  const start = changetype<usize>(header);
  if (end - start < 4 || header.magic !== SNAPSHOT_MAGIC) return Status.NotASnapshot;
  if (end - start < offsetof<SnapshotHeader>() + offsetof<WorldState>() + offsetof<StaticsHeader>())
    return Status.DamagedSnapshot;
  const isKnown = <u32>header.format === SNAPSHOT_FORMAT && <u32>header.rules === RULES_VERSION;
  return isKnown ? Status.Ok : Status.UnknownVersion;
}

function checkContents(header: SnapshotHeader, savedBodies: SavedBodies, end: usize): Status {
  if (findChecksum(header, savedBodies.staticDigest, savedBodies.end, end) !== header.checksum)
    return Status.DamagedSnapshot;
  const saved = changetype<WorldState>(header.contents);
  if (saved.tickRate !== world.tickRate || saved.isYUp !== world.isYUp) return Status.OptionsDiffer;
  if (!isWithin(saved.tick, 0, MAX_TICK) || <u32>saved.haveBodiesChanged > 1) return Status.ImpossibleState;
  if (!isWithin(saved.localEdits, 0, saved.haveBodiesChanged ? EditKind.All : 0)) return Status.ImpossibleState;
  const status = checkBodies(saved, end);
  if (status !== Status.Ok) return status;
  savedCharacters = savedBodies.end;
  return areValidCharacters(saved, end) ? checkSections(saved, savedBodies, end) : Status.ImpossibleState;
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
    if ((character.flags | state.flags) & CharacterFlag.HasRareState) {
      copyRecord(character.rare, rareStateOf(state));
      expectHits(character);
    }
    copyRecord<CharacterState>(character, state);
    character.ground = bodies.find(character.groundId);
    character.frame = character.frameId ? bodies.find(character.frameId) : null;
    character.mount = character.has(CharacterFlag.HasRareState) ? bodies.find(character.rare.mountId) : null;
    character.carrier = character.expectedCarrier;
    character.searchHint = character.ground;
    prepareCharacter(character);
    locate(character);
  }
}

/** With `isNextTick`, render poses lead from the present state to the restored one, as they do after a step. */
export function restoreSnapshot(start: usize, end: usize, isNextTick: bool): Status {
  const header = changetype<SnapshotHeader>(start);
  let status = checkHeader(header, end);
  if (status !== Status.Ok) return status;
  const savedBodies = readStatics(header.statics, end);
  if (!savedBodies) return Status.DamagedSnapshot;
  status = checkContents(header, savedBodies, end);
  if (status !== Status.Ok) return status;
  copyRecord(world, changetype<WorldState>(header.contents));
  restoreBodies(savedBodies);
  restorePropSections(savedSections, end);
  restoreCharacters(world.characterCount, isNextTick);
  restoreData(savedSections, end);
  const exits = findSection(savedSections, end, SectionKind.OwedExits);
  owedExits.replace(exits.contents, exits.bytes);
  makeRoomForStep();
  return Status.Ok;
}
