// The core as a host in another language sees it. The C header and the tables of docs/core.md are written from this.
import type { CommandKind } from '../../src/generated/layout.js';

/** A parameter is a u32, unless its name is followed by `: i32`. */
export type Call = [signature: string, returns: 'void' | 'u32' | 'i32', meaning: string];

export const CALLS: readonly Call[] = [
  [
    'start(tick_rate, is_y_up)',
    'u32',
    'Comes first, and once. Gives the address of the `WorldState`, or 0 if refused.',
  ],
  ['resizeInbox(bytes)', 'u32', 'Gives the address to write commands at. What was there is lost.'],
  ['apply(bytes)', 'u32', 'Applies commands from the inbox, up to the first that is refused. Gives a `Status`.'],
  ['step(bytes)', 'i32', 'Applies them, and runs a tick. Gives the count of events, or a `Status`, negated.'],
  ['eventsAddress()', 'u32', "The last step's `EventRecord` records."],
  ['defaults(kind)', 'u32', 'The address of one of the `Defaults`, until the next such call.'],
  ['save(scope)', 'u32', 'Writes a snapshot, and gives its size. `Scope.Hash` serves for the hash alone.'],
  ['snapshotAddress()', 'u32', "That snapshot. Its `checksum` is the world's hash."],
  ['freezeLevel()', 'void', 'Makes the static bodies the level that `Scope.Changes` leaves out.'],
  ['findBody(id)', 'u32', 'The address of its `BodyState`, or 0.'],
  ['findCharacter(id)', 'u32', 'The address of its `CharacterState`, or 0.'],
  ['findJoint(id)', 'u32', 'The address of its `JointState`, or 0.'],
  ['dynamicsAddress()', 'u32', 'The `DynamicsState`.'],
  ['answerAddress()', 'u32', 'Where the next four calls answer: a vector of three i64, or a rotation of four.'],
  ['read(character, reading)', 'void', 'Answers with a `Reading` of the character at an address.'],
  ['bodyVelocity(body, is_angular)', 'void', 'Answers with a velocity of the body at an address.'],
  ['readData(field, id, index)', 'void', "Answers with a value of the game's data."],
  ['readRandom()', 'void', 'Answers with the `RANDOM_BITS` that the last `Random` command drew.'],
  [
    'poses(of_characters, first, alpha: i32, with_rotations)',
    'i32',
    'Fills `POSES_PER_BATCH` poses from an index on, and gives how many there are in all. `alpha` is a unit value for render poses, or -1.',
  ],
  ['posesAddress()', 'u32', 'Those `PoseRecord` records.'],
  ['queryAddress()', 'u32', 'The `Query` that the next two calls answer. The addresses to ignore follow it.'],
  [
    'cast(shape_bytes)',
    'i32',
    "Casts the shape in the inbox, or with 0 the query's sphere. Gives 1 for a hit, 0, or a `Status`, negated.",
  ],
  ['overlap(shape_bytes)', 'i32', 'Likewise lists `Found` records at `foundStart`, and gives their count.'],
];

/** The records that a command is made of, and what it does. */
type Command = [records: string, meaning: string];

export const COMMANDS: Readonly<Record<keyof typeof CommandKind, Command>> = {
  DeclareData: ['DeclareCommand, DataField…', '`seed` and `data` of `create_world`. Optional, and first'],
  SetGravity: ['GravityCommand', '`gravity` of `create_world`'],
  AddCharacter: ['CharacterCommand, CharacterSettings, RareSettings', '`add_character`'],
  ConfigureCharacter: ['CharacterCommand, CharacterSettings, RareSettings', '`configure`'],
  RemoveCharacter: ['Command', '`remove`'],
  SetMove: ['MoveCommand', '`set_move`'],
  Jump: ['Command', '`jump`'],
  JumpWith: ['JumpCommand', '`jump`, with `JumpOption` bits'],
  ReleaseJump: ['Command', '`release_jump`'],
  DropThrough: ['Command', '`drop_through`'],
  SetCrouch: ['ValueCommand', '`set_crouch`, in `isOn`'],
  SetFacing: ['ValueCommand', '`set_facing`, in `value`'],
  SetRise: ['ValueCommand', '`set_rise`, in `value`'],
  SetMode: ['ValueCommand', '`set_mode`, in `value`'],
  SetFrame: ['ValueCommand', "`set_reference_frame`: a body's id or 0, and whether gravity is local"],
  SetLocalGravity: ['ValueCommand', '`set_reference_frame_gravity`, in `isOn`'],
  AddVelocity: ['VectorCommand', '`add_velocity`'],
  SetCharacterVelocity: ['VectorCommand', '`set_velocity`'],
  SetVelocityWith: ['JumpCommand', '`set_velocity`, with `VelocityOption` bits'],
  TeleportCharacter: ['VectorCommand', '`teleport`'],
  Attach: ['AttachCommand', '`attach`'],
  Detach: ['Command', '`detach`'],
  SetHealth: ['HealthCommand', '`set_health`'],
  Revive: ['VectorCommand', '`revive`'],
  AddBody: ['BodyCommand, BodySettings, Policies, …', '`add_body`'],
  ConfigureBody: ['BodyCommand, BodySettings, Policies, …', "A body's `configure`"],
  RemoveBody: ['Command', "A body's `remove`"],
  MoveTo: ['PoseCommand', '`move_to`'],
  TeleportBody: ['PoseCommand', "A body's `teleport`"],
  SetBodyVelocity: ['VelocityCommand', "A body's `set_velocity`"],
  AddImpulse: ['ImpulseCommand', '`add_impulse`'],
  StartLift: ['Command', '`start`'],
  ResetLift: ['Command', '`reset`'],
  AddJoint: ['JointCommand, JointSettings', '`add_joint`'],
  ConfigureJoint: ['JointCommand, JointSettings', "A joint's `configure`: all of its settings, with its id"],
  RemoveJoint: ['Command', "A joint's `remove`"],
  SetData: ['DataCommand, i64…', 'A write to `data`'],
  Random: ['Command', '`random`'],
  AddGeometry: ['Command, ShapeSource, …', 'Builds a shape that a snapshot names'],
  PruneGeometry: ['Command', '`prune_geometry`'],
  Restore: ['Command, a snapshot', '`restore`'],
};

/** Those that are no part of a command in the table above. */
export const RECORDS: Readonly<Record<string, string>> = {
  ShapeSource: 'A shape. Its points, triangles, heights or children follow it',
  ChildSource: "The pose of a compound's child. Its `ShapeSource` follows it",
  PathPoint: 'A pose on a path, and when the body gets there and leaves',
  DynamicMotion: "A prop's settings and first velocity",
  EventRecord: 'An event',
  HitPlace: 'The point and normal of a hit',
  WorldState: 'The tick, the options and the highest ids',
  DynamicsState: 'The gravity of props, and the highest id of a joint',
  BodyState: 'A body as it is now',
  CharacterState: 'A character as it is now, with its stance, ground and health',
  JointState: 'A joint as it is now',
  PoseRecord: 'An id and its pose',
  Query: 'A cast or an overlap, and then the hit',
  Found: 'What a query has met: bodies first, and each kind in order of id',
  SnapshotHeader: 'The start of a [snapshot](internals/formats.md#snapshot)',
  StaticsHeader: 'What follows the `WorldState` in a snapshot',
};

/** The name of a call, and each parameter with its type. */
export function parseCall([signature]: Call): [name: string, parameters: [name: string, type: string][]] {
  const [name, list] = signature.slice(0, -1).split('(');
  const parameters = list ? list.split(', ').map((parameter) => parameter.split(': ')) : [];
  return [name, parameters.map(([parameter, type = 'u32']) => [parameter, type])];
}
