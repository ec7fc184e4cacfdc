import { findById } from '../base/table';
import { bodies } from '../body/bodies';
import { characters } from '../character/state/character';
import { declaration, declare, writeValue } from '../world/data/data';
import { DataOwner, isValidDeclaration } from '../world/data/field';
import { world } from '../world/state';
import { Status } from '../world/status';
import { DataCommand, DeclareCommand } from './protocol';

export function declareData(command: DeclareCommand): Status {
  const bytes = command.end - command.fields;
  if (declaration.isMade || !isValidDeclaration(command.fields, bytes)) return Status.Malformed;
  declare(command.fields, bytes);
  world.randomState = command.seed;
  return Status.Ok;
}

function exists(owner: DataOwner, id: u32): bool {
  if (owner === DataOwner.World) return id === 0;
  return owner === DataOwner.Body ? bodies.find(id) !== null : findById(characters, id) !== null;
}

export function setData(command: DataCommand): Status {
  const field = declaration.fieldAt(command.field);
  if (!field || command.index >= max<u32>(field.count, 1) || command.end - command.parts !== 8 * field.parts)
    return Status.Malformed;
  for (let at = command.parts; at < command.end; at += 8) if (!field.allows(load<i64>(at))) return Status.Malformed;
  if (!exists(<DataOwner>field.owner, command.id)) return Status.NoSuchObject;
  writeValue(field, command.id, command.index, command.parts);
  return Status.Ok;
}
