import { DEBUG } from '../../base/debug';
import { List } from '../../base/storage';
import { Body } from '../../body/body';
import { KEPT_SEARCH_BYTES } from '../../body/kept-search';
import { MEMO_BYTES, Memo } from '../../collision/memo';
import { Matrix } from '../../math/matrix';
import { IDENTITY, Pose } from '../../math/pose';
import { Quaternion } from '../../math/quaternion';
import { Vector } from '../../math/vector';
import { EXTRAS_BYTES, Extras } from './extras';
import { Mode } from './mode';
import { RareState } from './rare';
import { CharacterSettings } from './settings';

/** In this order: from `Ground` on, it is grounded. */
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
  /** Its size, its up or a body near it has changed, so it may be inside something, or have lost its ground. */
  Reshaped = 4,
  /** It is inside something, and no way out has been found. */
  Embedded = 8,
  /** A teleport of its ground has moved it since the last step, and `Extras.berth` says from where. */
  LeftBerth = 16,
  /** Its frame has an up field, so its axes are the frame's, turned by `tilt`. */
  Tilted = 32,
  /** A body has given it a crush warning. */
  Threatened = 64,
  InTrigger = 128,
  /** With none of these, its `Extras` are all zeros, and are not saved. */
  HasExtras = 0x50_00f0,
  Dead = 0x100,
  /** It has died since the last step, and no event has said so. */
  Unmourned = 0x200,
  WantsCrouch = 0x400,
  Crouching = 0x800,
  /** In a jump that has not been cut. */
  Rising = 0x1000,
  /** The press that is waiting has been released already. */
  Released = 0x2000,
  WantsDrop = 0x4000,
  /** On its way down through one-way ground. */
  Dropping = 0x8000,
  /** A body whose crush response is `report` has entered it, and it can still walk out. Or it is attached inside any body. */
  Pinned = 0x1_0000,
  /** A lift keeps it on its deck. */
  Contained = 0x2_0000,
  /** A lift ignores its input too. */
  Locked = 0x4_0000,
  /** It stands on an edge, whose normal says nothing of how the surface lies. */
  OnEdge = 0x8_0000,
  /** A body or another character pushed it in the last tick, at `Extras.push`. */
  Pushed = 0x10_0000,
  /** The game has set its velocity since the last step. */
  VelocityGiven = 0x20_0000,
  /** A closed mesh has come around it: `Extras.enclosureId`. */
  Enclosed = 0x40_0000,
  /** Among other characters, its last walk was held back, so it gives way to those ahead. */
  Hindered = 0x80_0000,
  /** Its `RareState` is not the default, and is saved. */
  HasRareState = 0x100_0000,
  All = 0x1ff_ffff,
}

/** The bound on work that a `limit_reached` event names. */
export enum Limit {
  None,
  Substeps,
  Rounds,
  Pieces,
  Holds,
  Coordinates,
  Triggers,
  Crowd,
  Work,
  Contacts,
}

/** What comes of a crush that no body holds for. */
export enum CrushOutcome {
  None,
  Pinned,
  Killed,
}

/**
 * All of a character that shapes the future, apart from its extras and its rare state. It holds no pointer, and is saved as it is.
 * Velocities, input and facing are in the character's axes: its frame's, or else the world's.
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
  /** Knockback: the part of the inherited velocity that the game gave it, which a landing does not end. */
  knockX: i64;
  knockY: i64;
  knockZ: i64;
  /** In the ground body's space. */
  groundNormalX: i64;
  groundNormalY: i64;
  groundNormalZ: i64;
  health: i64;
  /** How far below its true height it is drawn, after steps. State, so that a rollback does not jolt a camera. */
  stepLag: i64;
  moveX: i32;
  moveY: i32;
  facing: u32;
  stance: Stance;
  groundId: u32;
  frameId: u32;
  /** The ground as the events so far have told it, or zero for none. */
  announcedGroundId: u32;
  /** Ticks left of its coyote time, and of the press in its jump buffer. */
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

  @inline get groundNormal(): Vector {
    return Vector.inside(this, offsetof<CharacterState>('groundNormalX'));
  }

  /** For a mode with no gravity, in which `fall` is only the part along up. */
  @inline setOwnVelocity(velocity: Vector): void {
    this.steering.set(velocity.x, velocity.y, 0);
    this.fall.set(0, 0, velocity.z);
  }

  @inline get isGrounded(): bool {
    return this.stance >= Stance.Ground;
  }

  @inline get isAlive(): bool {
    return !this.has(CharacterFlag.Dead);
  }

  /** Whether it has any of the flags. */
  @inline has(flag: CharacterFlag): bool {
    return (this.flags & flag) !== 0;
  }

  @inline mark(flag: CharacterFlag, isOn: bool): void {
    this.flags = isOn ? this.flags | flag : this.flags & ~flag;
  }
}

/** A surface that pushed a character while the platforms moved. It starts with its normal. */
@unmanaged
export class Push extends Vector {
  body: Body;
  unused: u32;
}

/** A surface that a character has met in this tick. It starts with the normal. That and the centre are in the body's space. */
@unmanaged
export class Impact extends Vector {
  /** The point of the capsule's axis that was nearest. */
  centerX: i64;
  centerY: i64;
  centerZ: i64;
  /** Along the normal: how fast the two closed, and how fast the surface advanced on what carries the character. */
  closingSpeed: i64;
  surfaceSpeed: i64;
  /** How fast it was leaving by its steering and by what it inherited from a platform. */
  ownSpeed: i64;
  body: Body;
  isFloor: bool;
  unused: u16;

  @inline get normal(): Vector {
    return this;
  }

  @inline get center(): Vector {
    return Vector.inside(this, offsetof<Impact>('centerX'));
  }
}

export const MAX_IMPACTS: i32 = 6;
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
  /** Where it was when the last tick began, and how far below that it was drawn. Only valid with `hasHistory`. */
  formerX: i64;
  formerY: i64;
  formerZ: i64;
  formerStepLag: i64;
  /** Standing or crouching. */
  halfHeight: i64;
  /** The least Z of a normal that can be stood on. */
  walkableZ: i64;
  /** What it stands on, or the steep slope that it touches. */
  ground: Body | null;
  frame: Body | null;
  /** The seat, ladder or water that takes the place of its frame in carrying it while it has no ground. */
  mount: Body | null;
  /** The body whose space the anchor is in. */
  carrier: Body | null;
  /** A body that it is probably near: its last ground. It only speeds up searches. */
  searchHint: Body | null;
  /** Whether the platforms' motion has changed its anchor. */
  isDisplaced: bool;
  /** Whether it must look for its ground again, even if it stands still. */
  needsGroundCheck: bool;
  pushCount: u8;
  crusherCount: u8;
  impactCount: u8;
  /** The `hit` events of this tick. */
  hitCount: u8;
  /** How far its ground turned it in the last tick. */
  groundYaw: i32;
  /** The bodies whose holding would change where the platforms take it. */
  dependencies: u64;
  limit: Limit;
  overlapId: u32;
  overlapDepth: i64;
  landingSpeed: i64;
  displacedX: i64;
  displacedY: i64;
  displacedZ: i64;
  /** The body that its `crush` event blames first: one that closed the gap. */
  closerId: u32;
  /** Whether its inherited velocity has run into a dead end. */
  isStalled: bool;
  /** It landed as it was carried, so its inherited velocity has moved it in this tick already. */
  hasFlown: bool;
  /** A bit for each of `crushers` that closed the gap. */
  closerBits: u8;
  hasHistory: bool;
  /** Whether it was put where it is since the last step. */
  isNewlyPlaced: bool;
  crushOutcome: CrushOutcome;
  killerId: u32;
  /** What its sweeps have cost since its last carry. */
  sweepWork: i32;
  /** Within a command that changes bodies: the one of them that it was inside before. */
  roomId: u32;
  /** Whether `carried` is set for this tick, and whether its ground drops away from it. */
  mayDetach: bool;
  isDetached: bool;
  /** Whether it takes its turn with the crowd. */
  isInCrowd: bool;
  /** Whether a lift has moved it in from the rim since this tick began, and has set `former`. */
  wasNudgedFromRim: bool;
  /** For a swimmer: whether it is near enough to the surface to stand on a bottom that it meets in this tick. */
  mayTouchBottom: bool;
  /** Only assertions read this. */
  hasPlan: bool;
  /** Whether `pushed` is set for this tick. */
  isPushed: bool;

  @inline get position(): Vector {
    return Vector.inside(this, offsetof<Character>('positionX'));
  }

  @inline get former(): Vector {
    return Vector.inside(this, offsetof<Character>('formerX'));
  }

  /** Its anchor after the platforms have moved, if `isDisplaced`. */
  @inline get displaced(): Vector {
    return Vector.inside(this, offsetof<Character>('displacedX'));
  }

  /** What carries it while it has no ground, and what its velocities are then relative to. */
  @inline get airCarrier(): Body | null {
    return this.mount ? this.mount : this.frame;
  }

  /** What should carry it. */
  @inline get expectedCarrier(): Body | null {
    return this.isGrounded ? this.ground : this.airCarrier;
  }

  @inline get mode(): Mode {
    return this.has(CharacterFlag.HasRareState) ? <Mode>this.rare.mode : Mode.Walk;
  }

  @inline get isAttached(): bool {
    return this.mount !== null && <Mode>this.rare.mode === Mode.Attached;
  }

  /** Whether its mode holds it up, so that a floor which meets it is only an obstacle. */
  @inline get isHeldAloft(): bool {
    return this.mode !== Mode.Walk && this.mode !== Mode.Custom;
  }

  /** The rotation from its axes to the world's. Valid until the next call for any character. */
  @inline get basis(): Matrix {
    return this.axesIn(poseOrIdentity(this.frame));
  }

  /** The same, for a pose of its frame. */
  @inline axesIn(framePose: Matrix): Matrix {
    return this.has(CharacterFlag.Tilted) ? tilted(framePose, this) : framePose;
  }

  @inline get extras(): Extras {
    return changetype<Extras>(changetype<usize>(this) + CHARACTER_EXTRAS);
  }

  @inline get rare(): RareState {
    return changetype<RareState>(changetype<usize>(this) + CHARACTER_RARE);
  }

  /** Whether it keeps to the plane of its `lockAxis`. A seat comes before that. */
  @inline get isInPlane(): bool {
    return this.has(CharacterFlag.HasRareState) && this.rare.lockAxis !== 0 && !this.isAttached;
  }

  @inline get isOnHead(): bool {
    return this.has(CharacterFlag.HasRareState) && this.rare.bearerId !== 0;
  }

  @inline get isStandable(): bool {
    return this.has(CharacterFlag.HasRareState) && this.rare.standable !== 0;
  }

  @inline get pushesOthers(): bool {
    return this.has(CharacterFlag.HasRareState) && this.rare.pushesCharacters !== 0;
  }

  /** Follows every write to `rare`. */
  noteRareChange(): void {
    this.mark(CharacterFlag.HasRareState, !this.rare.isDefault);
  }

  /** Its tilt as a matrix. */
  @inline get tiltAxes(): Matrix {
    return changetype<Matrix>(changetype<usize>(this) + TILT_AXES);
  }

  @inline get formerTilt(): Quaternion {
    return Quaternion.inside(this, FORMER_TILT);
  }

  /** The velocity that its ground gave it in the tick before this one. */
  @inline get carried(): Vector {
    return Vector.inside(this, CARRIED);
  }

  /** Where it is in the world between the platforms' part of the tick and its own. Kept only for triggers. */
  @inline get midway(): Vector {
    return Vector.inside(this, MIDWAY);
  }

  /** The part of the way to `displaced` that pushes made. */
  @inline get pushed(): Vector {
    return Vector.inside(this, PUSHED);
  }

  /** The velocity that pushes gave it in the tick before this one. Kept only where characters push each other. */
  @inline get formerPush(): Vector {
    return Vector.inside(this, FORMER_PUSH);
  }

  /** What lies around it in the mesh of its `searchHint`. */
  @inline get memo(): Memo {
    return changetype<Memo>(changetype<usize>(this) + MEMO);
  }

  /** For `findBodies`. */
  @inline get keptSearches(): usize {
    return changetype<usize>(this) + KEPT_SEARCHES;
  }

  @inline pushAt(index: i32): Push {
    if (DEBUG) assert(index < MAX_PUSHES, 'Past the last push');
    return changetype<Push>(changetype<usize>(this) + PUSHES + <usize>index * offsetof<Push>());
  }

  @inline impactAt(index: i32): Impact {
    if (DEBUG) assert(index < MAX_IMPACTS, 'Past the last impact');
    return changetype<Impact>(changetype<usize>(this) + IMPACTS + <usize>index * offsetof<Impact>());
  }

  /** `crusherCount` ids. */
  @inline get crushers(): usize {
    return changetype<usize>(this) + CRUSHERS;
  }

  @inline crusherAt(index: i32): u32 {
    if (DEBUG) assert(index < MAX_CRUSHERS, 'Past the last crusher');
    return load<u32>(this.crushers + <usize>index * 4);
  }
}

const PUSHES: usize = (offsetof<Character>() + 7) & ~7;
const CRUSHERS: usize = PUSHES + <usize>MAX_PUSHES * offsetof<Push>();
export const CHARACTER_EXTRAS: usize = CRUSHERS + <usize>MAX_CRUSHERS * 4;
const TILT_AXES: usize = CHARACTER_EXTRAS + EXTRAS_BYTES;
const FORMER_TILT: usize = TILT_AXES + offsetof<Matrix>();
const CARRIED: usize = FORMER_TILT + offsetof<Quaternion>();
const MIDWAY: usize = CARRIED + offsetof<Vector>();
const PUSHED: usize = MIDWAY + offsetof<Vector>();
const MEMO: usize = PUSHED + offsetof<Vector>();
const KEPT_SEARCHES: usize = (MEMO + MEMO_BYTES + 7) & ~7;
const IMPACTS: usize = KEPT_SEARCHES + 2 * KEPT_SEARCH_BYTES;
export const CHARACTER_RARE: usize = IMPACTS + <usize>MAX_IMPACTS * offsetof<Impact>();
export const CHARACTER_BYTES: usize = CHARACTER_RARE + offsetof<RareState>() + offsetof<Vector>();
const FORMER_PUSH: usize = CHARACTER_BYTES - offsetof<Vector>();

const product = Matrix.scratch();

function tilted(framePose: Matrix, character: Character): Matrix {
  product.setProduct(framePose, character.tiltAxes);
  return product;
}

export function poseOrIdentity(body: Body | null): Pose {
  return body ? body.pose : IDENTITY;
}

/** In order of id. */
export const characters = List.create<Character>();
