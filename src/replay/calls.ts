import { viewOf } from '../bytes/bytes.js';
import { CommandKind, CommandLayout, MoveCommandLayout, ValueCommandLayout } from '../generated/layout.js';
import { commandKind } from '../storage/commands.js';

/** What a player's keys and sticks do, and the bytes that each takes. A kind keeps its number in every rules version. */
export const INPUT_BYTES: ReadonlyMap<number, number> = new Map<number, number>([
  [CommandKind.SetMove, MoveCommandLayout.BYTES],
  [CommandKind.Jump, CommandLayout.BYTES],
  [CommandKind.ReleaseJump, CommandLayout.BYTES],
  [CommandKind.SetCrouch, ValueCommandLayout.BYTES],
  [CommandKind.DropThrough, CommandLayout.BYTES],
  [CommandKind.SetRise, ValueCommandLayout.BYTES],
  [CommandKind.SetFacing, ValueCommandLayout.BYTES],
]);

/** The call that gives each command. */
const CALLS: Readonly<Record<keyof typeof CommandKind, string>> = {
  SetMove: 'character.set_move',
  Jump: 'character.jump',
  JumpWith: 'character.jump with options',
  SetVelocityWith: 'character.set_velocity',
  ReleaseJump: 'character.release_jump',
  SetCrouch: 'character.set_crouch',
  DropThrough: 'character.drop_through',
  SetFacing: 'character.set_facing',
  SetRise: 'character.set_rise',
  SetMode: 'character.set_mode',
  Attach: 'character.attach',
  Detach: 'character.detach',
  AddVelocity: 'character.add_velocity',
  SetCharacterVelocity: 'character.set_velocity',
  TeleportCharacter: 'character.teleport',
  SetFrame: 'character.set_reference_frame',
  SetLocalGravity: 'character.set_reference_frame_gravity',
  SetHealth: 'character.set_health',
  Revive: 'character.revive',
  ConfigureCharacter: 'character.configure',
  RemoveCharacter: 'character.remove',
  MoveTo: 'body.move_to',
  TeleportBody: 'body.teleport',
  SetBodyVelocity: 'body.set_velocity',
  AddImpulse: 'body.add_impulse',
  AddJoint: 'world.add_joint',
  ConfigureJoint: 'joint.configure',
  RemoveJoint: 'joint.remove',
  SetGravity: 'create_world',
  StartLift: 'body.start',
  ResetLift: 'body.reset',
  ConfigureBody: 'body.configure',
  RemoveBody: 'body.remove',
  AddCharacter: 'world.add_character',
  AddBody: 'world.add_body',
  AddGeometry: 'world.restore',
  Restore: 'world.restore',
  PruneGeometry: 'world.prune_geometry',
  DeclareData: 'create_world',
  SetData: 'data.set',
  Random: 'world.random',
};

export function callOf(command: Uint8Array): string {
  const names = Object.keys(CALLS) as (keyof typeof CALLS)[];
  const name = names.find((other) => CommandKind[other] === commandKind(command));
  return name ? CALLS[name] : `command ${commandKind(command)}`;
}

export function isInput(command: Uint8Array): boolean {
  return INPUT_BYTES.has(commandKind(command));
}

/** The id of the body or character that a command is for, or zero. */
export function targetOf(command: Uint8Array): number {
  return viewOf(command).getUint32(CommandLayout.id, true);
}
