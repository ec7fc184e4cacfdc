import { BodySettings } from '../body/body';
import { Policies } from '../body/policies';
import { CharacterSettings, RareSettings } from '../character/state/settings';
import { JointSettings } from '../dynamics/joint';
import { PropSettings } from '../dynamics/prop';
import { Quaternion } from '../math/quaternion';
import { Vector } from '../math/vector';

// Everything that changes a world is one of these commands, or a step. Replays store them as they are.

export enum CommandKind {
  SetMove = 1,
  Jump,
  MoveTo,
  SetFacing,
  AddVelocity,
  SetCharacterVelocity,
  TeleportCharacter,
  SetFrame,
  SetLocalGravity,
  AddCharacter,
  ConfigureCharacter,
  RemoveCharacter,
  AddBody,
  ConfigureBody,
  RemoveBody,
  TeleportBody,
  SetBodyVelocity,
  /** A `ShapeSource` follows the header. */
  AddGeometry,
  PruneGeometry,
  /** A snapshot follows the header, whose id is a `RestoreKind`. */
  Restore,
  ReleaseJump,
  SetCrouch,
  DropThrough,
  SetHealth,
  Revive,
  StartLift,
  ResetLift,
  DeclareData,
  SetData,
  /** Advances the generator. */
  Random,
  SetRise,
  SetMode,
  Attach,
  Detach,
  /** Unlike `Jump`, it is no player's input. */
  JumpWith,
  SetVelocityWith,
  AddImpulse,
  SetGravity,
  AddJoint,
  ConfigureJoint,
  RemoveJoint,
}

/** It changes render poses, and no state. */
export enum RestoreKind {
  /** Characters are drawn where the snapshot has them. */
  Jump,
  /** The snapshot is one step on, so characters are drawn on their way there. */
  NextTick,
}

export const KIND_BITS: i32 = 6;
/** The bits of a `BodyCommand`'s `given` for the centre of mass. */
export const CENTER_WORDS: u64 = (<u64>7) << (<u64>(offsetof<BodySettings>('centerOfMassX') / 8));

@unmanaged
export class Command {
  /** The kind in the low `KIND_BITS`; above them the whole command's size, in 8-byte words. */
  tag: u32;
  /** The body or character. Adding one with zero gives it the next id. */
  id: u32;

  @inline get kind(): CommandKind {
    return <CommandKind>(this.tag & ((1 << KIND_BITS) - 1));
  }

  @inline get bytes(): usize {
    return <usize>(this.tag >> KIND_BITS) * 8;
  }

  @inline get payload(): usize {
    return changetype<usize>(this) + offsetof<Command>();
  }

  @inline get end(): usize {
    return changetype<usize>(this) + this.bytes;
  }
}

@unmanaged
export class MoveCommand extends Command {
  /** Unit values, each from -1 to 1. */
  x: i32;
  y: i32;
  yaw: u32;
  unused: u32;
}

/** A facing; a crouch; a rise, as a signed unit value; a `Mode`; or a frame's id, zero for none, and whether gravity is local. */
@unmanaged
export class ValueCommand extends Command {
  value: u32;
  isOn: u32;
}

@unmanaged
export class HealthCommand extends Command {
  health: i64;
}

@unmanaged
export class VectorCommand extends Command {
  x: i64;
  y: i64;
  z: i64;

  @inline get vector(): Vector {
    return Vector.inside(this, offsetof<VectorCommand>('x'));
  }
}

/** A position in the space of a body. */
@unmanaged
export class AttachCommand extends VectorCommand {
  bodyId: u32;
  unused: u32;
}

/** At most one of the last three is given. With none, a velocity is relative to the ground in the mode `custom`, and otherwise to the world. */
export enum VelocityOption {
  Steerable = 1,
  ToWorld = 2,
  ToGround = 4,
  ToFrame = 6,
}

@unmanaged
export class JumpCommand extends VectorCommand {
  /** `JumpOption` bits, or for `SetVelocityWith` those of `VelocityOption`. */
  options: i64;
}

@unmanaged
export class VelocityCommand extends VectorCommand {
  angularX: i64;
  angularY: i64;
  angularZ: i64;

  @inline get angular(): Vector {
    return Vector.inside(this, offsetof<VelocityCommand>('angularX'));
  }
}

/** A position, and a rotation that is all zeros if it was left out. */
@unmanaged
export class PoseCommand extends VectorCommand {
  rotationX: i32;
  rotationY: i32;
  rotationZ: i32;
  rotationW: i32;

  @inline get hasRotation(): bool {
    return (this.rotationX | this.rotationY | this.rotationZ | this.rotationW) !== 0;
  }

  @inline getRotation(out: Quaternion): void {
    out.set(this.rotationX, this.rotationY, this.rotationZ, this.rotationW);
  }
}

/** `CharacterSettings` follow, and then `RareSettings` if any of those is given. The position counts only when adding. */
@unmanaged
export class CharacterCommand extends VectorCommand {
  /** A bit for each word of the two records that is given. The others stay as they are, or get their defaults. */
  given: u64;

  @inline get settings(): CharacterSettings {
    return changetype<CharacterSettings>(changetype<usize>(this) + offsetof<CharacterCommand>());
  }

  @inline get rareSettings(): RareSettings {
    return changetype<RareSettings>(changetype<usize>(this.settings) + offsetof<CharacterSettings>());
  }

  @inline get rareGiven(): u64 {
    return this.given >> <u64>(offsetof<CharacterSettings>() / 8);
  }
}

@unmanaged
export class ImpulseCommand extends VectorCommand {
  pointX: i64;
  pointY: i64;
  pointZ: i64;
  /** Without one, it acts at the centre of mass. */
  hasPoint: i64;

  @inline get point(): Vector {
    return Vector.inside(this, offsetof<ImpulseCommand>('pointX'));
  }
}

@unmanaged
export class GravityCommand extends Command {
  gravity: i64;
}

/**
 * It starts with the anchor, and `JointSettings` follow. All is in the world. An anchor whose X is `UNLIMITED` is at its
 * body's position, and a rope of that length is just taut. Configuring reads only the settings.
 */
@unmanaged
export class JointCommand extends VectorCommand {
  toAnchorX: i64;
  toAnchorY: i64;
  toAnchorZ: i64;
  axisX: i64;
  axisY: i64;
  axisZ: i64;
  jointKind: i64;
  bodyId: u32;
  toId: u32;

  @inline get toAnchor(): Vector {
    return Vector.inside(this, offsetof<JointCommand>('toAnchorX'));
  }

  @inline get axis(): Vector {
    return Vector.inside(this, offsetof<JointCommand>('axisX'));
  }

  @inline get settings(): JointSettings {
    return changetype<JointSettings>(changetype<usize>(this) + offsetof<JointCommand>());
  }
}

/**
 * With neither a mass nor a density, it has the default density. Each velocity counts only if it is given. The angular one
 * is in radians a second, as a length.
 */
@unmanaged
export class DynamicMotion extends PropSettings {
  linearX: i64;
  linearY: i64;
  linearZ: i64;
  angularX: i64;
  angularY: i64;
  angularZ: i64;
  hasLinear: u32;
  hasAngular: u32;

  @inline get linear(): Vector {
    return Vector.inside(this, offsetof<DynamicMotion>('linearX'));
  }

  @inline get angular(): Vector {
    return Vector.inside(this, offsetof<DynamicMotion>('angularX'));
  }
}

/**
 * `BodySettings` and `Policies` follow; then the points or a `DynamicMotion`, if such a motion is given; then a
 * `ShapeSource`, if any.
 */
@unmanaged
export class BodyCommand extends PoseCommand {
  given: u64;
  policiesGiven: u64;

  @inline get settings(): BodySettings {
    return changetype<BodySettings>(changetype<usize>(this) + offsetof<BodyCommand>());
  }

  @inline get policies(): Policies {
    return changetype<Policies>(changetype<usize>(this.settings) + offsetof<BodySettings>());
  }

  @inline get points(): usize {
    return changetype<usize>(this.policies) + offsetof<Policies>();
  }
}

/** `DataField` records follow. Only a core that has had neither this nor a `Restore` takes it. */
@unmanaged
export class DeclareCommand extends Command {
  seed: u64;

  @inline get fields(): usize {
    return changetype<usize>(this) + offsetof<DeclareCommand>();
  }
}

/** One value follows: an i64, or three for a vector. The id is zero for the world's own data. */
@unmanaged
export class DataCommand extends Command {
  /** Its place in the declaration. */
  field: u32;
  /** In an array, or else zero. */
  index: u32;

  @inline get parts(): usize {
    return changetype<usize>(this) + offsetof<DataCommand>();
  }
}

/** Copies the words of a settings record that a command gives. The first word of most is not a setting. */
export function copyGiven<T>(to: T, from: T, given: u64, start: usize = 8): void {
  for (let at = start; at < offsetof<T>(); at += 8) {
    if ((given >> <u64>(at / 8)) & 1) store<u64>(changetype<usize>(to) + at, load<u64>(changetype<usize>(from) + at));
  }
}
