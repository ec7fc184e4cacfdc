import { bodies } from '../body/bodies';
import { attach } from '../character/modes/attached';
import { chooseMode } from '../character/modes/mode-changes';
import { Character } from '../character/state/character';
import { Mode } from '../character/state/mode';
import { isWithin, ONE } from '../math/fixed';
import { MAX_EXTENT } from '../math/limits';
import { Status } from '../world/status';
import { AttachCommand, ValueCommand } from './protocol';

export function applyRise(character: Character, command: ValueCommand): Status {
  const rise = <i32>command.value;
  if (!isWithin(rise, -ONE, ONE)) return Status.Malformed;
  if (rise === character.rare.rise) return Status.Ok;
  character.rare.rise = rise;
  character.noteRareChange();
  return Status.Ok;
}

export function applyMode(character: Character, command: ValueCommand): Status {
  if (command.value > <u32>Mode.Custom) return Status.Malformed;
  if (character.isAlive) chooseMode(character, <Mode>command.value);
  return Status.Ok;
}

export function applyAttach(character: Character, command: AttachCommand): Status {
  const seat = bodies.find(command.bodyId);
  if (!seat) return Status.NoSuchObject;
  if (!command.vector.isWithin(MAX_EXTENT)) return Status.Malformed;
  if (character.isAlive) attach(character, seat, command.vector);
  return Status.Ok;
}
