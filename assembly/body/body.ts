import { Identified } from '../base/table';
import { Bounds, Leaf } from '../collision/bounds';
import { Geometry } from '../collision/library';
import { Shape, ShapeSource } from '../collision/shape';
import { Lane, Tree } from '../collision/tree';
import { Pose } from '../math/pose';
import { Quaternion } from '../math/quaternion';
import { Vector } from '../math/vector';
import { PolicyState } from './policies';

export enum MotionKind {
  Static,
  Driven,
  Velocity,
  Path,
  Oscillate,
  /** It is a prop: `dynamics/` moves it. */
  Dynamic,
}

export enum Ease {
  Linear,
  Smooth,
}

export enum Repeat {
  Once,
  Loop,
  PingPong,
}

/** Where a snapshot has a body. `world/level.ts` keeps this. */
export enum Filing {
  None,
  Mobile,
  /** A static body that the level does not have as it is now. */
  Loose,
  InLevel,
}

/** Angular velocities carry this many fraction bits: an hour's turning stays within a nanoradian. */
export const SPIN_BITS: i64 = 48;

/** What `configure` sets. After the first, every 8-byte word is one setting. */
@unmanaged
export class BodySettings extends Identified {
  /** State, not settings: 1 if it held in the last tick, 1 if its `PolicyState` is saved, and ticks to back away for. */
  isHeld: u8;
  hasPolicies: u8;
  yieldLeft: u16;
  centerOfMassX: i64;
  centerOfMassY: i64;
  centerOfMassZ: i64;
  transferHorizontal: i64;
  transferUpward: i64;
  transferDownward: i64;
  transferMaxSpeed: i64;
  motion: MotionKind;
  ease: Ease;
  repeat: Repeat;
  /** Includes the pose that the path starts from. */
  pointCount: i32;
  /** A velocity, or an oscillation's offset. */
  linearX: i64;
  linearY: i64;
  linearZ: i64;
  /** An angular velocity, or the direction of an oscillation's axis. */
  angularX: i64;
  angularY: i64;
  angularZ: i64;
  /** Of an oscillation: its angle and phase in turns with 32 fraction bits, and a duration. */
  amplitude: i64;
  phase: i64;
  period: i64;

  /** Whether its own pose is a function of its clock. */
  @inline get hasScript(): bool {
    return this.motion > MotionKind.Driven && this.motion !== MotionKind.Dynamic;
  }

  @inline get centerOfMass(): Vector {
    return Vector.inside(this, offsetof<BodySettings>('centerOfMassX'));
  }

  @inline get linear(): Vector {
    return Vector.inside(this, offsetof<BodySettings>('linearX'));
  }

  @inline get angular(): Vector {
    return Vector.inside(this, offsetof<BodySettings>('angularX'));
  }
}

/** All of a body that shapes the future, apart from its path and its policies. It holds no pointer, and is saved as it is. */
@unmanaged
export class BodyState extends BodySettings {
  shapeKind: i64;
  shapeFirst: i64;
  shapeSecond: i64;
  shapeThird: i64;
  /** The centre of mass in the world. */
  centerX: i64;
  centerY: i64;
  centerZ: i64;
  rotationX: i64;
  rotationY: i64;
  rotationZ: i64;
  rotationW: i64;
  /** What the last tick added to the centre and to the rotation. */
  travelX: i64;
  travelY: i64;
  travelZ: i64;
  turnX: i64;
  turnY: i64;
  turnZ: i64;
  turnW: i64;
  /** A scripted pose is a function of this count of ticks, applied to the base pose, in the parent's space. */
  clock: i64;
  baseX: i64;
  baseY: i64;
  baseZ: i64;
  baseRotationX: i64;
  baseRotationY: i64;
  baseRotationZ: i64;
  baseRotationW: i64;

  @inline get shapeName(): ShapeSource {
    return changetype<ShapeSource>(changetype<usize>(this) + offsetof<BodyState>('shapeKind'));
  }

  @inline get center(): Vector {
    return Vector.inside(this, offsetof<BodyState>('centerX'));
  }

  @inline get rotation(): Quaternion {
    return Quaternion.inside(this, offsetof<BodyState>('rotationX'));
  }

  @inline get travel(): Vector {
    return Vector.inside(this, offsetof<BodyState>('travelX'));
  }

  @inline get turn(): Quaternion {
    return Quaternion.inside(this, offsetof<BodyState>('turnX'));
  }

  @inline get base(): Vector {
    return Vector.inside(this, offsetof<BodyState>('baseX'));
  }

  @inline get baseRotation(): Quaternion {
    return Quaternion.inside(this, offsetof<BodyState>('baseRotationX'));
  }
}

/** One of the trees of `still-trees.ts`. */
@unmanaged
export class Tier extends Tree {
  bodyCount: i32;
}

/** A body's state, then what follows from it. The records behind its getters come after its fields. */
@unmanaged
export class Body extends BodyState {
  shape: Shape;
  /** Null for a primitive. */
  geometry: Geometry | null;
  /** `pointCount` records of `PathPoint`. */
  path: usize;
  /** Its place in one of the world's trees, and that tree unless it is the movers'. */
  lane: Lane | null;
  tier: Tier | null;
  /** One more than its index among those that wait for a lane, or zero. */
  waitingPlace: i32;
  /** Within a step: whether its pose, and whether its rotation, changes in this tick. */
  isMoving: bool;
  isTurning: bool;
  /** Its leaf covers more than its present pose. */
  isSwept: bool;
  /** Within a step: whether its pose in its parent's space changes, and what this tick added to its clock. */
  isSelfMoving: bool;
  clockStep: i8;
  /** A character has no room to get out of its way, so it or an ancestor must hold. */
  isBlocked: bool;
  /** Whether it may back up to spare an ancestor a hold, and how often it has tried that in this tick. */
  mayBackUp: bool;
  backUps: u8;
  mustHold: bool;
  isAtEdge: bool;
  /** For the pass that is going on, and false outside it. */
  isMarked: bool;
  /** Whether it or an ancestor has a motion, whether one has a scripted motion, and whether one reports its crushes. */
  isMobile: bool;
  isScripted: bool;
  isReported: bool;
  /** Whether a rider may get anything but the whole change of pose. */
  hasCarryRule: bool;
  /** A mover or a conveyor. */
  isTransport: bool;
  /** Whether a character can be inside it: it is one-way, or reported. */
  isPenetrable: bool;
  hasJustArrived: bool;
  /** Whether no other body is within `VICINITY`, as of `nearbyVersion`. */
  isAlone: bool;
  /** Whether an ancestor of it is a prop. */
  isOnProp: bool;
  /** Within a restore: whether the snapshot has the same settings and shape for it, and whether all is the same. */
  keepsKind: bool;
  keepsAll: bool;
  countsAsTrigger: bool;
  countsAsModeBody: bool;
  countsAsDetacher: bool;
  countsAsContactRule: bool;
  depth: u8;
  /** Whether `spinAxis` and `spinAngle`, and whether `yaw`, belong to the present `turn`. */
  hasSpin: bool;
  hasYaw: bool;
  yaw: u32;
  parent: Body | null;
  /** Its children are a linked list, in no set order. */
  firstChild: Body | null;
  nextSibling: Body | null;
  previousSibling: Body | null;
  /** Itself or its nearest ancestor that is a lift. */
  lift: Body | null;
  /** Of a prop: the address of its `Prop`, and the body that it rests on. */
  prop: usize;
  support: Body | null;
  /** Its origin in its parent's space. */
  ownOrigin: Vector;
  /** Its layers: in the low half if it is solid, and in the high half if it is a trigger or water. */
  presence: u64;
  /** The last sweep that was told to ignore it, so that it may enter the character. */
  ignoredInSweep: u64;
  /** How far its ancestors' turning takes its centre from the straight way in this tick. */
  stray: i64;
  /** No point of the shape is further from the centre of mass. */
  radius: i64;
  /** At least the angle of `turn`, in radians with 30 fraction bits. */
  angleBound: i64;
  /** Half the angle of `turn`, in radians with 32 fraction bits. */
  spinAngle: i64;
  /** A velocity's half angle for one tick, in turns with 64 fraction bits. */
  halfTurnRate: u64;
  /** The moment of this tick that `between` shows, or -1. */
  betweenTime: i64;
  /** The version of the trees in which its leaf last changed. */
  leafVersion: u64;
  /** The version of the trees that `nearby` was last checked in, the spread up to which it serves, and its count: -1 for too many. */
  nearbyVersion: u64;
  nearbyUntil: i64;
  nearbyCount: i32;
  filing: Filing;
  /** Of a static body: the digest of its record in a snapshot. */
  digest: u64;
  /** The last restore whose snapshot had a record for it. */
  foundInRestore: u64;
  /** The last tree of characters in which one of them referred to it. */
  tiedInTree: u64;

  @inline get policies(): PolicyState {
    return changetype<PolicyState>(changetype<usize>(this) + BODY_POLICIES);
  }

  @inline get layers(): u64 {
    return this.policies.layers;
  }

  /** Whether it is neither a trigger nor water. */
  @inline get isSolid(): bool {
    return (this.policies.isTrigger | this.policies.isWater) === 0;
  }

  @inline get isTrigger(): bool {
    return this.policies.isTrigger !== 0;
  }

  /** The centre of mass and the rotation in its parent's space, or else in the world. */
  @inline get ownCenter(): Vector {
    return this.parent ? this.policies.center : this.center;
  }

  @inline get ownRotation(): Quaternion {
    return this.parent ? this.policies.rotation : this.rotation;
  }

  /** Of a child: its own pose where the tick began, and room for `ownOrigin`. */
  @inline get formerOwnCenter(): Vector {
    return Vector.inside(this, FORMER_OWN_CENTER);
  }

  @inline get formerOwnRotation(): Quaternion {
    return Quaternion.inside(this, FORMER_OWN_ROTATION);
  }

  @inline get childOrigin(): Vector {
    return Vector.inside(this, CHILD_ORIGIN);
  }

  @inline get pose(): Pose {
    return changetype<Pose>(changetype<usize>(this) + BODY_POSE);
  }

  /** Where the tick began. Valid while `isMoving`. */
  @inline get previous(): Pose {
    return changetype<Pose>(changetype<usize>(this) + PREVIOUS);
  }

  @inline get previousRotation(): Quaternion {
    return Quaternion.inside(this, PREVIOUS_ROTATION);
  }

  @inline get between(): Pose {
    return changetype<Pose>(changetype<usize>(this) + BETWEEN);
  }

  /** Of the present pose, in the world. */
  @inline get bounds(): Bounds {
    return changetype<Bounds>(changetype<usize>(this) + BOUNDS);
  }

  /** Of all that it sweeps in this tick. */
  @inline get leaf(): Leaf {
    return changetype<Leaf>(changetype<usize>(this) + LEAF);
  }

  /** A region around its leaf. `nearby` lists all bodies that reach into it. */
  @inline get vicinity(): Leaf {
    return changetype<Leaf>(changetype<usize>(this) + VICINITY);
  }

  @inline get nearby(): usize {
    return changetype<usize>(this) + NEARBY;
  }

  @inline get spinAxis(): Vector {
    return Vector.inside(this, SPIN_AXIS);
  }

  /** The unit axis of a velocity or an oscillation. */
  @inline get scriptAxis(): Vector {
    return Vector.inside(this, SCRIPT_AXIS);
  }

  /** What `shape` points to when it is a primitive. */
  @inline get ownShape(): Shape {
    return changetype<Shape>(changetype<usize>(this) + OWN_SHAPE);
  }
}

export const MAX_NEARBY: i32 = 8;

export const BODY_POSE: usize = (offsetof<Body>() + 7) & ~7;
const LEAF: usize = BODY_POSE + offsetof<Pose>();
const VICINITY: usize = LEAF + offsetof<Leaf>();
const NEARBY: usize = VICINITY + offsetof<Leaf>();
const PREVIOUS: usize = NEARBY + <usize>MAX_NEARBY * sizeof<usize>();
const PREVIOUS_ROTATION: usize = PREVIOUS + offsetof<Pose>();
const BOUNDS: usize = PREVIOUS_ROTATION + offsetof<Quaternion>();
const SPIN_AXIS: usize = BOUNDS + offsetof<Bounds>();
const SCRIPT_AXIS: usize = SPIN_AXIS + offsetof<Vector>();
const BETWEEN: usize = SCRIPT_AXIS + offsetof<Vector>();
const OWN_SHAPE: usize = BETWEEN + offsetof<Pose>();
export const BODY_POLICIES: usize = OWN_SHAPE + offsetof<Shape>();
export const BODY_LAST_TARGET: usize = BODY_POLICIES + offsetof<PolicyState>('lastTargetX');
export const BODY_LAST_TARGET_ROTATION: usize = BODY_POLICIES + offsetof<PolicyState>('lastTargetRotationX');
const FORMER_OWN_CENTER: usize = BODY_POLICIES + offsetof<PolicyState>();
const FORMER_OWN_ROTATION: usize = FORMER_OWN_CENTER + offsetof<Vector>();
const CHILD_ORIGIN: usize = FORMER_OWN_ROTATION + offsetof<Quaternion>();
export const BODY_BYTES: usize = CHILD_ORIGIN + offsetof<Vector>();
