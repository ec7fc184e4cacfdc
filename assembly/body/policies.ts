import { METRE, ONE } from '../math/fixed';
import { UNLIMITED } from '../math/limits';
import { Quaternion } from '../math/quaternion';
import { Vector } from '../math/vector';

export enum Response {
  Stop,
  Yield,
  Damage,
  Kill,
  Report,
}

export enum LiftStart {
  /** It is not a lift. */
  None,
  OnBoard,
  Manual,
}

export enum LiftRiders {
  Free,
  Contained,
  Locked,
}

export enum LiftExit {
  Stay,
  Inherit,
  Launch,
}

export enum LiftPhase {
  Waiting,
  /** It runs from the next step on. */
  Starting,
  Running,
  Arrived,
}

export enum UpField {
  None,
  Radial,
  Axial,
}

export const DEFAULT_CRUSH_TICKS: i32 = 30;
export const DEFAULT_DAMAGE: i64 = 10 * METRE;
/** 30°, in turns. A wedge that is any wider pushes a character out at under twice the speed at which it closes. */
export const DEFAULT_WEDGE_ANGLE: i64 = 357913941;
/** Looking ahead for a warning takes time in proportion to this: ten seconds at the highest tick rate. */
export const MAX_WARNING_TICKS: i32 = 3600;

/** Per second. One who falls in at 10 m/s is stopped within 2.5 m. */
export const DEFAULT_WATER_DRAG: i64 = 4 * METRE;
export const MAX_WATER_DRAG: i64 = 1000 * METRE;

/** 0.6. */
export const DEFAULT_FRICTION: i64 = 644245094;
export const MAX_FRICTION: i64 = 4 * ONE;

/** The settings that most bodies leave alone. After the first, every 8-byte word belongs to one of them. */
@unmanaged
export class Policies {
  /** State, not a setting. */
  liftPhase: LiftPhase;
  unused: i32;
  parentId: i64;
  layers: i64;
  isTrigger: i64;
  isOneWay: i64;
  upField: i64;
  isClimbable: i64;
  /** The drag is per second, with the fraction bits of a length. It and the flow are zeros unless it is water. */
  isWater: i64;
  waterDrag: i64;
  flowX: i64;
  flowY: i64;
  flowZ: i64;
  /** The share of the motion along the surface that reaches a rider. */
  carry: i64;
  detachAcceleration: i64;
  /** The share of a push that one whom it pushes keeps, and the speed upwards that it gets. */
  knockShare: i64;
  knockUpward: i64;
  /** One that meets it leaves with this share of the closing speed, or else at this speed. One of them is zero. */
  bounceShare: i64;
  bounceSpeed: i64;
  traction: i64;
  /** For props: two unit values, and the least speed of a `hit`. */
  friction: i64;
  restitution: i64;
  hitSpeed: i64;
  beltX: i64;
  beltY: i64;
  beltZ: i64;
  response: Response;
  warningTicks: i32;
  yieldTicks: i32;
  intervalTicks: i32;
  damage: i64;
  wedgeAngle: i64;
  liftStart: LiftStart;
  liftRiders: LiftRiders;
  liftExit: i64;
  launchX: i64;
  launchY: i64;
  launchZ: i64;

  /** The velocity of its surface, in its own space. */
  @inline get belt(): Vector {
    return Vector.inside(this, offsetof<Policies>('beltX'));
  }

  /** The velocity of its water, in its own space. */
  @inline get flow(): Vector {
    return Vector.inside(this, offsetof<Policies>('flowX'));
  }

  @inline get launch(): Vector {
    return Vector.inside(this, offsetof<Policies>('launchX'));
  }

  @inline get knocks(): bool {
    return (this.knockShare | this.knockUpward) !== 0;
  }

  @inline get bounces(): bool {
    return (this.bounceShare | this.bounceSpeed) !== 0;
  }

  @inline get hasContactRule(): bool {
    return this.knocks || this.bounces || this.traction !== ONE;
  }

  @inline get isHarmful(): bool {
    return this.response === Response.Damage || this.response === Response.Kill;
  }
}

/** A snapshot holds this only for a body whose record differs from `DEFAULT_POLICIES`. */
@unmanaged
export class PolicyState extends Policies {
  /** The centre of mass and the rotation in the parent's space. Zeros if there is no parent. */
  centerX: i64;
  centerY: i64;
  centerZ: i64;
  rotationX: i64;
  rotationY: i64;
  rotationZ: i64;
  rotationW: i64;
  /** Of a driven body that is behind its targets, and else zeros: the last target, as a centre of mass and a rotation. */
  lastTargetX: i64;
  lastTargetY: i64;
  lastTargetZ: i64;
  lastTargetRotationX: i64;
  lastTargetRotationY: i64;
  lastTargetRotationZ: i64;
  lastTargetRotationW: i64;
  /** The targets' longest step in a tick, and half their widest turn. */
  targetStep: i64;
  targetTurn: i64;
  /** The share of its own motion in the last tick that was catching up. */
  catchUpShare: i32;
  /** Since the last target was new. */
  targetAge: i32;

  @inline get lastTarget(): Vector {
    return Vector.inside(this, offsetof<PolicyState>('lastTargetX'));
  }

  @inline get lastTargetRotation(): Quaternion {
    return Quaternion.inside(this, offsetof<PolicyState>('lastTargetRotationX'));
  }

  @inline get center(): Vector {
    return Vector.inside(this, offsetof<PolicyState>('centerX'));
  }

  @inline get rotation(): Quaternion {
    return Quaternion.inside(this, offsetof<PolicyState>('rotationX'));
  }
}

export const DEFAULT_POLICIES = changetype<PolicyState>(memory.data(offsetof<PolicyState>(), 8));
DEFAULT_POLICIES.layers = 1;
DEFAULT_POLICIES.carry = ONE;
DEFAULT_POLICIES.traction = ONE;
DEFAULT_POLICIES.friction = DEFAULT_FRICTION;
DEFAULT_POLICIES.hitSpeed = UNLIMITED;
DEFAULT_POLICIES.detachAcceleration = UNLIMITED;
DEFAULT_POLICIES.warningTicks = DEFAULT_CRUSH_TICKS;
DEFAULT_POLICIES.yieldTicks = DEFAULT_CRUSH_TICKS;
DEFAULT_POLICIES.intervalTicks = DEFAULT_CRUSH_TICKS;
DEFAULT_POLICIES.damage = DEFAULT_DAMAGE;
DEFAULT_POLICIES.wedgeAngle = DEFAULT_WEDGE_ANGLE;
