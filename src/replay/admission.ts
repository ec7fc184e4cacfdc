import { areBytesEqual, viewOf } from '../bytes/bytes.js';
import { SurefootError } from '../error.js';
import { CommandKind, CommandLayout, RULES_VERSION } from '../generated/layout.js';
import { type Options, orDefault } from '../host/encoding/options.js';
import { checkBoolean, checkBytes } from '../host/encoding/values.js';
import { commandKind, commandsIn } from '../storage/commands.js';
import { checkHeader } from '../storage/container.js';
import { readWorldFile, type StoredWorld } from '../storage/stored-world.js';
import { describeDifference, findDifference } from './difference.js';
import { checkLimits, type Entry, LIMIT_OPTIONS, ReplayFile } from './replay-file.js';

// All that can be held against a replay without running it. A refusal here costs no simulation.

export const REPLAY_OPTIONS: readonly string[] = ['world', 'inputs_only', ...LIMIT_OPTIONS];

/** What a player's keys and sticks do. A kind keeps its number in every rules version. */
const INPUT_KINDS: readonly number[] = [
  CommandKind.SetMove,
  CommandKind.Jump,
  CommandKind.ReleaseJump,
  CommandKind.SetCrouch,
  CommandKind.DropThrough,
  CommandKind.SetFacing,
];

/** The call that gives each command. */
const CALLS: Readonly<Record<keyof typeof CommandKind, string>> = {
  SetMove: 'character.set_move',
  Jump: 'character.jump',
  ReleaseJump: 'character.release_jump',
  SetCrouch: 'character.set_crouch',
  DropThrough: 'character.drop_through',
  SetFacing: 'character.set_facing',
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
  StartLift: 'body.start',
  ResetLift: 'body.reset',
  ConfigureBody: 'body.configure',
  RemoveBody: 'body.remove',
  AddCharacter: 'world.add_character',
  AddBody: 'world.add_body',
  AddGeometry: 'world.restore',
  Restore: 'world.restore',
  PruneGeometry: 'world.prune_geometry',
};

export function callOf(command: Uint8Array): string {
  const names = Object.keys(CALLS) as (keyof typeof CALLS)[];
  const name = names.find((other) => CommandKind[other] === commandKind(command));
  return name ? CALLS[name] : `command ${commandKind(command)}`;
}

function checkInputs({ commands }: Entry, steps: number): void {
  if (commands.length === 0) return;
  for (const command of commandsIn(commands, 'replay')) {
    if (INPUT_KINDS.includes(commandKind(command))) continue;
    const id = viewOf(command).getUint32(CommandLayout.id, true);
    const call = `${callOf(command)}()${id === 0 ? '' : ` for id ${id}`}`;
    throw new SurefootError(
      'not_an_input',
      `After ${steps} steps the replay has ${call}, which is not a player's input.`,
    );
  }
}

/** A content hash can be forged, so geometry is compared byte by byte. Both lists are in order of that hash. */
function hasGeometryOf(start: StoredWorld, pinned: StoredWorld): boolean {
  const own = commandsIn(start.geometry, 'replay');
  for (const wanted of commandsIn(pinned.geometry, 'world')) {
    let next = own.next();
    while (!next.done && !areBytesEqual(next.value, wanted)) next = own.next();
    if (next.done) return false;
  }
  return true;
}

function findOtherStart({ start, rules }: ReplayFile, pinned: StoredWorld, pinnedRules: number): string | undefined {
  if (rules !== pinnedRules) return `the rules version is ${rules}, not ${pinnedRules}`;
  if (areBytesEqual(start.snapshot, pinned.snapshot))
    return hasGeometryOf(start, pinned) ? undefined : 'its geometry is not the same';
  const difference = rules === RULES_VERSION && findDifference(start.snapshot, pinned.snapshot);
  return difference ? describeDifference(difference) : 'its state is not the same';
}

/** Reads a whole replay, and holds it to the limits and the conditions among `options`. */
export function admitReplay(bytes: unknown, options: Options, pastRules: readonly number[]): [ReplayFile, Entry] {
  const limits = checkLimits(options);
  const isInputsOnly = checkBoolean(orDefault(options.inputs_only, false), 'inputs_only');
  const world = options.world === undefined ? undefined : checkBytes(options.world, 'world');
  const pinned = world && readWorldFile(world, pastRules);
  const file = new ReplayFile(checkBytes(bytes, 'bytes'), limits, pastRules);
  const last = file.readToEnd();
  const other = pinned && findOtherStart(file, pinned, checkHeader(world, 'world', pastRules));
  if (other) throw new SurefootError('start_differs', `The replay does not start from the world given: ${other}.`);
  if (isInputsOnly) {
    let steps = 0;
    for (const entry of file.entries()) checkInputs(entry, steps++);
    checkInputs(last, steps);
    // Input can use no geometry but the level's, so no time is spent building any other that the file brings.
    if (pinned) file.start.geometry = pinned.geometry;
    for (const { keyframe } of file.sections) if (keyframe) keyframe.geometry = new Uint8Array();
  }
  return [file, last];
}
