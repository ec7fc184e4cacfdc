import { allocate, areRecordsEqual, copyRecord } from '../base/storage';
import { findById, placeOf } from '../base/table';
import { bodies } from '../body/bodies';
import { pointVelocity } from '../body/delta';
import { setFrame } from '../character/carry/reference-frame';
import { revive, setHealth } from '../character/modes/health';
import { cutJump } from '../character/modes/jump';
import { pressJump, pressJumpWith, releasePress } from '../character/modes/jump-buffer';
import { addVelocity, setVelocity, setVelocityOverGround } from '../character/modes/knockback';
import { keepFeetOnResize, place, prepareCharacter } from '../character/modes/placement';
import { CHARACTER_BYTES, Character, CharacterFlag, characters } from '../character/state/character';
import { keepVelocityInPlane, layPlane } from '../character/state/locked-axis';
import { Mode } from '../character/state/mode';
import { DEFAULT_RARE_STATE, JumpOption } from '../character/state/rare';
import {
  CharacterSettings,
  isValidCharacterSettings,
  isValidRareSettings,
  RareSettings,
  setCharacterDefaults,
} from '../character/state/settings';
import { forgetCrowd } from '../crowd/members';
import { isWithin, ONE, roundProduct } from '../math/fixed';
import { MAX_CHARACTERS, MAX_COORDINATE, MAX_HEALTH, MAX_SPEED } from '../math/limits';
import { cosine, sine } from '../math/trigonometry';
import { Vector } from '../math/vector';
import { owedExits } from '../rules/owed-exits';
import { makeRoomForStep } from '../step/capacity';
import { rowsOf } from '../world/data/data';
import { DataOwner } from '../world/data/field';
import { expectHits } from '../world/events';
import { checkNewId } from '../world/registry';
import { world } from '../world/state';
import { Status } from '../world/status';
import {
  CharacterCommand,
  CommandKind,
  copyGiven,
  HealthCommand,
  JumpCommand,
  MoveCommand,
  ValueCommand,
  VectorCommand,
  VelocityOption,
} from './protocol';
import { isNoLongerThan } from './rates';

/** The rounding of a unit vector's parts can make it this much longer. */
const LONGEST_MOVE: i64 = ONE + 1;

const settings = changetype<CharacterSettings>(memory.data(offsetof<CharacterSettings>(), 8));
const rareSettings = changetype<RareSettings>(memory.data(offsetof<RareSettings>(), 8));
const move = Vector.scratch();

/** Sets `rareSettings` to what the command makes of `former`, and returns whether they are valid. */
function mergeRareSettings(former: RareSettings, command: CharacterCommand): bool {
  copyRecord(rareSettings, former);
  if (command.rareGiven === 0) return true;
  if (changetype<usize>(command.rareSettings) + offsetof<RareSettings>() > command.end) return false;
  copyGiven(rareSettings, command.rareSettings, command.rareGiven, 0);
  return isValidRareSettings(rareSettings);
}

function takeRareSettings(character: Character): void {
  copyRecord<RareSettings>(character.rare, rareSettings);
  character.noteRareChange();
  expectHits(character);
}

export function addCharacter(command: CharacterCommand): Status {
  if (characters.count >= MAX_CHARACTERS) return Status.TooManyCharacters;
  setCharacterDefaults(settings);
  copyGiven(settings, command.settings, command.given);
  if (!command.vector.isWithin(MAX_COORDINATE) || !isValidCharacterSettings(settings)) return Status.Malformed;
  if (!mergeRareSettings(DEFAULT_RARE_STATE, command)) return Status.Malformed;
  const status = checkNewId(command.id, findById(characters, command.id) !== null, world.highestCharacterId);
  if (status !== Status.Ok) return status;

  const character = allocate<Character>(CHARACTER_BYTES);
  character.id = command.id ? command.id : world.highestCharacterId + 1;
  world.highestCharacterId = max(world.highestCharacterId, character.id);
  characters.insert(placeOf(characters, character.id), character);
  copyGiven<CharacterSettings>(character, settings, u64.MAX_VALUE);
  takeRareSettings(character);
  prepareCharacter(character);
  character.health = character.fullHealth;
  place(character, command.vector);
  forgetCrowd();
  makeRoomForStep();
  return Status.Ok;
}

export function configureCharacter(character: Character, command: CharacterCommand): Status {
  copyRecord<CharacterSettings>(settings, character);
  copyGiven(settings, command.settings, command.given);
  if (!isValidCharacterSettings(settings) || !mergeRareSettings(character.rare, command)) return Status.Malformed;
  if (
    areRecordsEqual<CharacterSettings>(settings, character) &&
    areRecordsEqual<RareSettings>(rareSettings, character.rare)
  )
    return Status.Ok;
  const isAxisNew = rareSettings.lockAxis !== character.rare.lockAxis;
  const growth = settings.radius - character.radius;
  const isHealthNew = settings.fullHealth !== character.fullHealth;
  copyRecord<CharacterSettings>(character, settings);
  takeRareSettings(character);
  prepareCharacter(character);
  if (isAxisNew) layPlane(character);
  // An up field must now turn it only about that axis.
  if (isAxisNew && character.has(CharacterFlag.Tilted)) setFrame(character, character.frame);
  keepFeetOnResize(character, growth);
  makeRoomForStep();
  if (isHealthNew) setHealth(character, character.fullHealth);
  forgetCrowd();
  return Status.Ok;
}

export function removeCharacter(character: Character): void {
  owedExits.note(character);
  rowsOf(DataOwner.Character).clear(character.id);
  characters.removeAt(placeOf(characters, character.id));
  heap.free(changetype<usize>(character));
  forgetCrowd();
}

/** False if the command is not a button or a facing. Only those that have a value read one. */
export function applyInput(character: Character, command: ValueCommand): bool {
  switch (command.kind) {
    case CommandKind.Jump:
      pressJump(character);
      return true;
    case CommandKind.ReleaseJump:
      releasePress(character);
      cutJump(character);
      return true;
    case CommandKind.SetFacing:
      character.facing = command.value;
      return true;
    case CommandKind.SetCrouch:
      character.mark(CharacterFlag.WantsCrouch, command.isOn !== 0);
      return true;
    case CommandKind.DropThrough:
      character.mark(CharacterFlag.WantsDrop, true);
      return true;
    default:
      return false;
  }
}

export function applyJump(character: Character, command: JumpCommand): Status {
  if (!isNoLongerThan(command.vector, MAX_SPEED) || !isWithin(command.options, 0, JumpOption.All))
    return Status.Malformed;
  pressJumpWith(character, command.options, command.vector);
  return Status.Ok;
}

export function applyHealth(character: Character, command: HealthCommand): Status {
  if (!isWithin(command.health, 0, MAX_HEALTH)) return Status.Malformed;
  setHealth(character, command.health);
  if (!character.isAlive) forgetCrowd();
  return Status.Ok;
}

export function setMove(character: Character, command: MoveCommand): Status {
  let x = <i64>command.x;
  let y = <i64>command.y;
  if (!isWithin(x, -ONE, ONE) || !isWithin(y, -ONE, ONE)) return Status.Malformed;
  if (x * x + y * y > LONGEST_MOVE * LONGEST_MOVE) {
    move.set(x, y, 0);
    move.setDirection(move);
    x = move.x;
    y = move.y;
  }
  if (command.yaw) {
    const yawCosine = cosine(command.yaw);
    const yawSine = sine(command.yaw);
    const turnedX = roundProduct(x * yawCosine - y * yawSine);
    y = roundProduct(x * yawSine + y * yawCosine);
    x = turnedX;
  }
  character.moveX = <i32>x;
  character.moveY = <i32>y;
  return Status.Ok;
}

function applyVelocity(character: Character, velocity: Vector, options: i64): void {
  const isCustom = character.mode === Mode.Custom;
  const isSteerable = isCustom || (options & VelocityOption.Steerable) !== 0;
  const base = options & ~VelocityOption.Steerable;
  if (base === VelocityOption.ToGround || (base === 0 && isCustom)) {
    character.basis.unrotate(move, velocity);
    setVelocityOverGround(character, move, isSteerable);
    return;
  }
  const frame = character.frame;
  move.clear();
  if (frame && base === VelocityOption.ToFrame) pointVelocity(move, frame, character.position);
  move.add(velocity);
  setVelocity(character, move, isSteerable);
}

export function applyVector(character: Character, command: VectorCommand): Status {
  const kind = command.kind;
  const isPlace = kind === CommandKind.TeleportCharacter || kind === CommandKind.Revive;
  if (!(isPlace ? command.vector.isWithin(MAX_COORDINATE) : isNoLongerThan(command.vector, MAX_SPEED)))
    return Status.Malformed;
  const options = kind === CommandKind.SetVelocityWith ? changetype<JumpCommand>(command).options : 0;
  if (!isWithin(options, 0, VelocityOption.ToFrame | VelocityOption.Steerable)) return Status.Malformed;
  if (kind === CommandKind.Revive) {
    revive(character, command.vector);
    forgetCrowd();
  } else if (isPlace) {
    place(character, command.vector);
  } else if (character.isAlive && !character.isAttached) {
    if (kind === CommandKind.AddVelocity) addVelocity(character, command.vector);
    else applyVelocity(character, command.vector, options);
    if (character.isInPlane) keepVelocityInPlane(character);
  }
  return Status.Ok;
}

export function applyFrame(character: Character, command: ValueCommand): Status {
  if (command.kind === CommandKind.SetFrame) {
    const frame = bodies.find(command.value);
    if (command.value && !frame) return Status.NoSuchObject;
    if (frame !== character.frame) setFrame(character, frame);
  }
  character.mark(CharacterFlag.LocalGravity, command.isOn !== 0);
  return Status.Ok;
}
