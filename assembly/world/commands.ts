import { bodies } from '../body/bodies';
import { BodySettings } from '../body/body';
import { CharacterSettings, characters } from '../character/character';
import { pressJump } from '../character/leniency';
import { ShapeSource } from '../geometry/shape';
import { findById } from '../math/table';
import { addBody, configureBody, moveTo, removeBody, setBodyVelocity, teleportBody } from './body-commands';
import {
  addCharacter,
  applyFrame,
  applyVector,
  configureCharacter,
  removeCharacter,
  setMove,
} from './character-commands';
import { internShape, pruneGeometry } from './geometry-commands';
import {
  BodyCommand,
  CharacterCommand,
  Command,
  CommandKind,
  MoveCommand,
  PoseCommand,
  ValueCommand,
  VectorCommand,
  VelocityCommand,
} from './protocol';
import { restoreSnapshot } from './restore';
import { Status } from './status';
import { expectSettling } from './tick';

/** The fewest bytes that a command of this kind has. */
function leastBytes(kind: CommandKind): usize {
  switch (kind) {
    case CommandKind.SetMove:
      return offsetof<MoveCommand>();
    case CommandKind.MoveTo:
    case CommandKind.TeleportBody:
      return offsetof<PoseCommand>();
    case CommandKind.SetFacing:
    case CommandKind.SetFrame:
    case CommandKind.SetLocalGravity:
      return offsetof<ValueCommand>();
    case CommandKind.AddVelocity:
    case CommandKind.SetCharacterVelocity:
    case CommandKind.TeleportCharacter:
      return offsetof<VectorCommand>();
    case CommandKind.AddCharacter:
    case CommandKind.ConfigureCharacter:
      return offsetof<CharacterCommand>() + offsetof<CharacterSettings>();
    case CommandKind.AddBody:
    case CommandKind.ConfigureBody:
      return offsetof<BodyCommand>() + offsetof<BodySettings>();
    case CommandKind.SetBodyVelocity:
      return offsetof<VelocityCommand>();
    default:
      return offsetof<Command>();
  }
}

function applyToCharacter(command: Command): Status {
  const character = findById(characters, command.id);
  if (!character) return Status.NoSuchObject;
  const kind = command.kind;
  if (kind === CommandKind.SetMove) return setMove(character, changetype<MoveCommand>(command));
  if (kind === CommandKind.Jump) {
    pressJump(character);
    return Status.Ok;
  }
  if (kind === CommandKind.SetFacing) {
    character.facing = changetype<ValueCommand>(command).value;
    return Status.Ok;
  }
  expectSettling();
  switch (kind) {
    case CommandKind.ConfigureCharacter:
      return configureCharacter(character, changetype<CharacterCommand>(command));
    case CommandKind.RemoveCharacter:
      removeCharacter(character);
      return Status.Ok;
    case CommandKind.SetFrame:
    case CommandKind.SetLocalGravity:
      return applyFrame(character, changetype<ValueCommand>(command));
    default:
      return applyVector(character, changetype<VectorCommand>(command));
  }
}

function applyToBody(command: Command): Status {
  const body = findById(bodies, command.id);
  if (!body) return Status.NoSuchObject;
  const kind = command.kind;
  if (kind === CommandKind.MoveTo) return moveTo(body, changetype<PoseCommand>(command));
  if (kind === CommandKind.TeleportBody) return teleportBody(body, changetype<PoseCommand>(command));
  if (kind === CommandKind.SetBodyVelocity) return setBodyVelocity(body, changetype<VelocityCommand>(command));
  if (kind === CommandKind.ConfigureBody) return configureBody(body, changetype<BodyCommand>(command));
  removeBody(body);
  return Status.Ok;
}

function applyCommand(command: Command): Status {
  switch (command.kind) {
    case CommandKind.SetMove:
    case CommandKind.Jump:
    case CommandKind.SetFacing:
    case CommandKind.AddVelocity:
    case CommandKind.SetCharacterVelocity:
    case CommandKind.TeleportCharacter:
    case CommandKind.SetFrame:
    case CommandKind.SetLocalGravity:
    case CommandKind.ConfigureCharacter:
    case CommandKind.RemoveCharacter:
      return applyToCharacter(command);
    case CommandKind.MoveTo:
    case CommandKind.ConfigureBody:
    case CommandKind.RemoveBody:
    case CommandKind.TeleportBody:
    case CommandKind.SetBodyVelocity:
      return applyToBody(command);
    case CommandKind.AddCharacter:
      expectSettling();
      return addCharacter(changetype<CharacterCommand>(command));
    case CommandKind.AddBody:
      return addBody(changetype<BodyCommand>(command));
    case CommandKind.AddGeometry:
      return internShape(changetype<ShapeSource>(command.payload), command.end);
    case CommandKind.PruneGeometry:
      pruneGeometry();
      return Status.Ok;
    case CommandKind.Restore:
      expectSettling();
      return restoreSnapshot(command.payload, command.end);
    default:
      return Status.Malformed;
  }
}

/** Applies commands in order, up to the first that is refused. */
export function applyCommands(start: usize, end: usize): Status {
  for (let at = start; at < end; ) {
    const command = changetype<Command>(at);
    if (end - at < offsetof<Command>() || command.bytes > end - at || command.bytes < leastBytes(command.kind)) {
      return Status.Malformed;
    }
    const status = applyCommand(command);
    if (status !== Status.Ok) return status;
    at += command.bytes;
  }
  return Status.Ok;
}
