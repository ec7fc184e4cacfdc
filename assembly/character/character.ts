import { Body } from '../body/body';
import { IDENTITY, Pose } from '../math/pose';
import { List } from '../math/storage';
import { Identified } from '../math/table';
import { Vector } from '../math/vector';

export enum Stance {
  Air,
  /** Touching a slope too steep to stand on. */
  Steep,
  Ground,
  /** On the edge of a step, which holds it only for as long as there is footing below. */
  Perched,
  /** Held up by steep faces that lean against each other. It counts as ground. */
  Wedged,
}

export enum CharacterFlag {
  LocalGravity = 1,
  /** It was put where it is, so it may be inside something, or just above ground. */
  Placed = 2,
  /** Its size or its up has changed, so it may be inside something, or have lost its ground. */
  Reshaped = 4,
  /** It is inside something, and no way out has been found. */
  Embedded = 8,
  /** A teleport of its ground has moved it since the last step, and `berth` says from where. */
  LeftBerth = 16,
  All = 31,
}

export enum Limit {
  None,
  Substeps,
  Rounds,
  Pieces,
  Holds,
  Coordinates,
}

/** What `configure` sets. After the first, every 8-byte word is one setting. */
@unmanaged
export class CharacterSettings extends Identified {
  /** State, not a setting. */
  flags: u32;
  radius: i64;
  halfHeight: i64;
  walkSpeed: i64;
  jumpSpeed: i64;
  gravity: i64;
  airControl: i64;
  maxFallSpeed: i64;
  /** In turns with 32 fraction bits. */
  maxSlope: i64;
  stepHeight: i64;
  snapDistance: i64;
  coyoteTicks: i64;
  jumpBufferTicks: i64;
  turnWithGround: i64;
  collideWithCharacters: i64;
  knockbackFriction: i64;
}

/**
 * All of a character that shapes the future. It holds no pointer, and is saved as it is. Velocities,
 * input and facing are in the character's axes: its frame's, or else the world's.
 */
@unmanaged
export class CharacterState extends CharacterSettings {
  /** The centre of the lower cap, in the space of what carries it. An idle rider's never changes. */
  anchorX: i64;
  anchorY: i64;
  anchorZ: i64;
  /** The part of its own velocity that input controls. Its Z is zero. */
  steeringX: i64;
  steeringY: i64;
  steeringZ: i64;
  /** The part that jumps and gravity make. Kept apart, so that air control does not cancel a slanted gravity. */
  fallX: i64;
  fallY: i64;
  fallZ: i64;
  /** Relative to its frame in the air, and to its ground on the ground. */
  inheritedX: i64;
  inheritedY: i64;
  inheritedZ: i64;
  /** The part of the inherited velocity that the game gave it, which a landing does not end. */
  knockX: i64;
  knockY: i64;
  knockZ: i64;
  /** In its frame's space. */
  berthX: i64;
  berthY: i64;
  berthZ: i64;
  /** In the ground body's space. */
  groundNormalX: i64;
  groundNormalY: i64;
  groundNormalZ: i64;
  moveX: i32;
  moveY: i32;
  facing: u32;
  stance: Stance;
  groundId: u32;
  frameId: u32;
  /** The ground as the events so far have told it, or zero for none. */
  announcedGroundId: u32;
  /** Steps that may still begin with a jump from the air, and with one from an earlier press. */
  coyoteLeft: u16;
  pressLeft: u16;

  @inline get anchor(): Vector {
    return Vector.inside(this, offsetof<CharacterState>('anchorX'));
  }

  @inline get steering(): Vector {
    return Vector.inside(this, offsetof<CharacterState>('steeringX'));
  }

  @inline get fall(): Vector {
    return Vector.inside(this, offsetof<CharacterState>('fallX'));
  }

  @inline get inherited(): Vector {
    return Vector.inside(this, offsetof<CharacterState>('inheritedX'));
  }

  @inline get knock(): Vector {
    return Vector.inside(this, offsetof<CharacterState>('knockX'));
  }

  @inline get berth(): Vector {
    return Vector.inside(this, offsetof<CharacterState>('berthX'));
  }

  @inline get groundNormal(): Vector {
    return Vector.inside(this, offsetof<CharacterState>('groundNormalX'));
  }

  @inline get isGrounded(): bool {
    return this.stance >= Stance.Ground;
  }

  @inline has(flag: CharacterFlag): bool {
    return (this.flags & flag) !== 0;
  }
}

/** A surface that pushed a character while the platforms moved. It starts with its normal. */
@unmanaged
export class Push extends Vector {
  body: Body;
  unused: u32;
}

export const MAX_PUSHES: i32 = 3;
/** The most bodies that a `crush` event names. Four are enough to leave no room at one moment. */
export const MAX_CRUSHERS: i32 = 8;

/** A character's state, then what follows from it, then what one tick has found out. */
@unmanaged
export class Character extends CharacterState {
  /** The centre of the lower cap in the world. */
  positionX: i64;
  positionY: i64;
  positionZ: i64;
  /** The least Z of a normal that can be stood on. */
  walkableZ: i64;
  ground: Body | null;
  frame: Body | null;
  /** The body whose space the anchor is in. */
  carrier: Body | null;
  /** A body that it is probably near: its last ground. It only speeds up searches. */
  landmark: Body | null;
  /** Whether the platforms' motion has changed its anchor, and whether it must look for its ground again. */
  isDisplaced: bool;
  isUnsure: bool;
  pushCount: u8;
  crusherCount: u8;
  /** The bodies whose holding would change where the platforms take it. */
  dependencies: u64;
  limit: Limit;
  overlapId: u32;
  overlapDepth: i64;
  landingSpeed: i64;
  displacedX: i64;
  displacedY: i64;
  displacedZ: i64;
  closerId: u32;
  /** Whether its inherited velocity has run into a dead end. */
  isStalled: u32;

  @inline get position(): Vector {
    return Vector.inside(this, offsetof<Character>('positionX'));
  }

  /** Its anchor after the platforms have moved, if `isDisplaced`. */
  @inline get displaced(): Vector {
    return Vector.inside(this, offsetof<Character>('displacedX'));
  }

  /** What should carry it: the ground if it stands, otherwise the frame. */
  @inline get dueCarrier(): Body | null {
    return this.isGrounded ? this.ground : this.frame;
  }

  /** The rotation from its axes to the world's. */
  @inline get basis(): Pose {
    return poseOrIdentity(this.frame);
  }

  @inline pushAt(index: i32): Push {
    return changetype<Push>(changetype<usize>(this) + offsetof<Character>() + <usize>index * offsetof<Push>());
  }

  /** `crusherCount` ids. */
  @inline get crushers(): usize {
    return changetype<usize>(this.pushAt(MAX_PUSHES));
  }
}

export const CHARACTER_BYTES: usize =
  offsetof<Character>() + <usize>MAX_PUSHES * offsetof<Push>() + <usize>MAX_CRUSHERS * 4;

export function poseOrIdentity(body: Body | null): Pose {
  return body ? body.pose : IDENTITY;
}

/** In order of id. */
export const characters = List.create<Character>();
