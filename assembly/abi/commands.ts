import { assertStage, Stage } from '../base/debug';
import { findById } from '../base/table';
import { bodies } from '../body/bodies';
import { BodySettings } from '../body/body';
import { Policies } from '../body/policies';
import { detach } from '../character/modes/attached';
import { characters } from '../character/state/character';
import { CharacterSettings } from '../character/state/settings';
import { pruneLibrary } from '../collision/library';
import { forgetCrowd } from '../crowd/members';
import { JointSettings } from '../dynamics/joint';
import { restoreSnapshot } from '../snapshot/restore';
import { expectSettling } from '../step/settling';
import { forgetCharacterTree } from '../world/character-tree';
import { advanceRandom } from '../world/random';
import { Status } from '../world/status';
import { addBody, configureBody, removeBody } from './body-commands';
import {
  addCharacter,
  applyFrame,
  applyHealth,
  applyInput,
  applyJump,
  applyVector,
  configureCharacter,
  removeCharacter,
  setMove,
} from './character-commands';
import { declareData, setData } from './data-commands';
import { applyAddGeometry } from './geometry-commands';
import { addJoint, applyToJoint } from './joint-commands';
import { applyAttach, applyMode, applyRise } from './mode-commands';
import { applyToLift, moveTo, setBodyVelocity, teleportBody } from './motion-commands';
import { addImpulse, setGravity } from './prop-commands';
import {
  AttachCommand,
  BodyCommand,
  CharacterCommand,
  Command,
  CommandKind,
  DataCommand,
  DeclareCommand,
  GravityCommand,
  HealthCommand,
  ImpulseCommand,
  JointCommand,
  JumpCommand,
  MoveCommand,
  PoseCommand,
  RestoreKind,
  ValueCommand,
  VectorCommand,
  VelocityCommand,
} from './protocol';

/** The fewest bytes that a command of this kind has. */
function leastBytes(kind: CommandKind): usize {
  switch (kind) {
    case CommandKind.TeleportBody:
      return offsetof<PoseCommand>();
    case CommandKind.SetFacing:
    case CommandKind.SetFrame:
    case CommandKind.SetLocalGravity:
    case CommandKind.SetCrouch:
    case CommandKind.SetRise:
    case CommandKind.SetMode:
      return offsetof<ValueCommand>();
    case CommandKind.Attach:
      return offsetof<AttachCommand>();
    case CommandKind.SetHealth:
      return offsetof<HealthCommand>();
    case CommandKind.JumpWith:
    case CommandKind.SetVelocityWith:
      return offsetof<JumpCommand>();
    case CommandKind.AddVelocity:
    case CommandKind.SetCharacterVelocity:
    case CommandKind.TeleportCharacter:
    case CommandKind.Revive:
      return offsetof<VectorCommand>();
    case CommandKind.AddCharacter:
    case CommandKind.ConfigureCharacter:
      return offsetof<CharacterCommand>() + offsetof<CharacterSettings>();
    case CommandKind.AddBody:
    case CommandKind.ConfigureBody:
      return offsetof<BodyCommand>() + offsetof<BodySettings>() + offsetof<Policies>();
    case CommandKind.SetBodyVelocity:
      return offsetof<VelocityCommand>();
    case CommandKind.AddImpulse:
      return offsetof<ImpulseCommand>();
    case CommandKind.SetGravity:
      return offsetof<GravityCommand>();
    case CommandKind.AddJoint:
    case CommandKind.ConfigureJoint:
      return offsetof<JointCommand>() + offsetof<JointSettings>();
    case CommandKind.DeclareData:
      return offsetof<DeclareCommand>();
    case CommandKind.SetData:
      return offsetof<DataCommand>();
    default:
      return offsetof<Command>();
  }
}

function applyToCharacter(command: Command): Status {
  const character = findById(characters, command.id);
  if (!character) return Status.NoSuchObject;
  const kind = command.kind;
  if (applyInput(character, changetype<ValueCommand>(command))) return Status.Ok;
  if (kind === CommandKind.SetRise) return applyRise(character, changetype<ValueCommand>(command));
  expectSettling();
  switch (kind) {
    case CommandKind.SetMode:
      return applyMode(character, changetype<ValueCommand>(command));
    case CommandKind.Attach:
      return applyAttach(character, changetype<AttachCommand>(command));
    case CommandKind.Detach:
      detach(character);
      return Status.Ok;
    case CommandKind.ConfigureCharacter:
      return configureCharacter(character, changetype<CharacterCommand>(command));
    case CommandKind.RemoveCharacter:
      removeCharacter(character);
      return Status.Ok;
    case CommandKind.JumpWith:
      return applyJump(character, changetype<JumpCommand>(command));
    case CommandKind.SetHealth:
      return applyHealth(character, changetype<HealthCommand>(command));
    case CommandKind.SetFrame:
    case CommandKind.SetLocalGravity:
      return applyFrame(character, changetype<ValueCommand>(command));
    default:
      return applyVector(character, changetype<VectorCommand>(command));
  }
}

function applyToBody(command: Command): Status {
  const body = bodies.find(command.id);
  if (!body) return Status.NoSuchObject;
  const kind = command.kind;
  if (kind === CommandKind.TeleportBody) return teleportBody(body, changetype<PoseCommand>(command));
  if (kind === CommandKind.SetBodyVelocity) return setBodyVelocity(body, changetype<VelocityCommand>(command));
  if (kind === CommandKind.AddImpulse) return addImpulse(body, changetype<ImpulseCommand>(command));
  if (kind === CommandKind.ConfigureBody) return configureBody(body, changetype<BodyCommand>(command));
  if (kind !== CommandKind.RemoveBody) return applyToLift(body, kind === CommandKind.StartLift);
  removeBody(body);
  return Status.Ok;
}

/** Most commands are this one or the next, so they go the shortest way. */
function applyMove(command: Command): Status {
  if (command.bytes < offsetof<MoveCommand>()) return Status.Malformed;
  const character = findById(characters, command.id);
  return character ? setMove(character, changetype<MoveCommand>(command)) : Status.NoSuchObject;
}

function applyMoveTo(command: Command): Status {
  if (command.bytes < offsetof<PoseCommand>()) return Status.Malformed;
  const body = bodies.find(command.id);
  return body ? moveTo(body, changetype<PoseCommand>(command)) : Status.NoSuchObject;
}

/** Whether a command only says what is to happen in the next step, changes what no rule reads, or sees to its own riders. */
function movesNobody(kind: CommandKind): bool {
  return (
    kind === CommandKind.SetMove ||
    kind === CommandKind.Jump ||
    kind === CommandKind.ReleaseJump ||
    kind === CommandKind.SetCrouch ||
    kind === CommandKind.SetRise ||
    kind === CommandKind.DropThrough ||
    kind === CommandKind.SetFacing ||
    kind === CommandKind.MoveTo ||
    kind === CommandKind.AddImpulse ||
    kind === CommandKind.SetData ||
    kind === CommandKind.Random ||
    kind === CommandKind.AddBody ||
    kind === CommandKind.ConfigureBody ||
    kind === CommandKind.RemoveBody ||
    kind === CommandKind.TeleportBody
  );
}

function applyCommand(command: Command): Status {
  if (command.bytes < leastBytes(command.kind)) return Status.Malformed;
  // Input keeps the tree, so each character can look and then steer.
  if (!movesNobody(command.kind)) forgetCharacterTree();
  switch (command.kind) {
    case CommandKind.Jump:
    case CommandKind.JumpWith:
    case CommandKind.SetVelocityWith:
    case CommandKind.SetFacing:
    case CommandKind.AddVelocity:
    case CommandKind.SetCharacterVelocity:
    case CommandKind.TeleportCharacter:
    case CommandKind.SetFrame:
    case CommandKind.SetLocalGravity:
    case CommandKind.ConfigureCharacter:
    case CommandKind.RemoveCharacter:
    case CommandKind.ReleaseJump:
    case CommandKind.SetCrouch:
    case CommandKind.DropThrough:
    case CommandKind.SetHealth:
    case CommandKind.Revive:
    case CommandKind.SetRise:
    case CommandKind.SetMode:
    case CommandKind.Attach:
    case CommandKind.Detach:
      return applyToCharacter(command);
    case CommandKind.ConfigureBody:
    case CommandKind.RemoveBody:
    case CommandKind.TeleportBody:
    case CommandKind.SetBodyVelocity:
    case CommandKind.AddImpulse:
    case CommandKind.StartLift:
    case CommandKind.ResetLift:
      return applyToBody(command);
    case CommandKind.AddCharacter:
      expectSettling();
      return addCharacter(changetype<CharacterCommand>(command));
    case CommandKind.AddBody:
      return addBody(changetype<BodyCommand>(command));
    case CommandKind.AddJoint:
      return addJoint(changetype<JointCommand>(command));
    case CommandKind.ConfigureJoint:
    case CommandKind.RemoveJoint:
      return applyToJoint(changetype<JointCommand>(command));
    case CommandKind.SetGravity:
      return setGravity(changetype<GravityCommand>(command));
    case CommandKind.AddGeometry:
      return applyAddGeometry(command);
    case CommandKind.PruneGeometry:
      pruneLibrary();
      return Status.Ok;
    case CommandKind.DeclareData:
      return declareData(changetype<DeclareCommand>(command));
    case CommandKind.SetData:
      return setData(changetype<DataCommand>(command));
    case CommandKind.Random:
      advanceRandom();
      return Status.Ok;
    case CommandKind.Restore:
      expectSettling();
      forgetCrowd();
      return restoreSnapshot(command.payload, command.end, command.id === RestoreKind.NextTick);
    default:
      return Status.Malformed;
  }
}

/** Applies commands in order, up to the first that is refused. */
export function applyCommands(start: usize, end: usize): Status {
  assertStage(Stage.BetweenTicks);
  for (let at = start; at < end; ) {
    const command = changetype<Command>(at);
    if (end - at < offsetof<Command>() || command.bytes > end - at) return Status.Malformed;
    let status: Status;
    if (command.kind === CommandKind.SetMove) status = applyMove(command);
    else if (command.kind === CommandKind.MoveTo) status = applyMoveTo(command);
    else status = applyCommand(command);
    if (status !== Status.Ok) return status;
    at += command.bytes;
  }
  return Status.Ok;
}
