import { List } from '../base/storage';
import { Identified } from '../base/table';
import { Body } from '../body/body';
import { Bounds } from '../collision/bounds';
import { METRE } from '../math/fixed';
import { Pose } from '../math/pose';
import { Quaternion } from '../math/quaternion';
import { Vector } from '../math/vector';
import { SPEEDS_BYTES, Speeds } from './speeds';

// A prop is a body whose motion is dynamic. Its pose is the body's, and so is its rest pose, which is the body's base.
// The rest of it is here, so that other bodies carry none of it.

export const MAX_PROPS: i32 = 10_000;
/** From its centre of mass. A point of it then fits 32 bits. */
export const MAX_PROP_REACH: i64 = 100 * METRE;
export const MAX_DENSITY: i64 = 30_000 * METRE;
export const MAX_DAMPING: i64 = 100 * METRE;
export const MAX_GRAVITY_SCALE: i64 = 100 * METRE;
export const MAX_GRAVITY: i64 = 1000 * METRE;
export const DEFAULT_GRAVITY: i64 = 18 * METRE;

/** What a dynamic motion gives. The id is the body's. All amounts have the fraction bits of a length. */
@unmanaged
export class PropSettings extends Identified {
  frameId: u32;
  /** One of the two is zero. */
  mass: i64;
  density: i64;
  linearDamping: i32;
  angularDamping: i32;
  gravityScale: i32;
  mask: u32;
  canSleep: i64;
}

/** All of a prop that shapes the future, apart from its body, its contacts and its joints. It is saved as it is. */
@unmanaged
export class PropState extends PropSettings {
  /** Of its centre of mass. This and the spin are zeros while it sleeps. */
  velocityX: i64;
  velocityY: i64;
  velocityZ: i64;
  /** As `speeds.ts` has it. */
  spinX: i64;
  spinY: i64;
  spinZ: i64;
  /** While it sleeps: the gravity that it felt when it fell asleep, in its support's axes, and the change that wakes it. */
  restGravityX: i64;
  restGravityY: i64;
  restGravityZ: i64;
  wakingChange: i64;
  /** How often its substeps were halved in its last step. The impulses of its contacts and joints are for one of those. */
  halvings: i64;
  supportId: u32;
  /** A digest of the characters that stand on it or touch it, and of where they are. */
  company: u32;
  /** For how long it has been near its rest pose. */
  restTicks: u32;
  isAsleep: u32;

  @inline get velocity(): Vector {
    return Vector.inside(this, offsetof<PropState>('velocityX'));
  }

  @inline get spin(): Vector {
    return Vector.inside(this, offsetof<PropState>('spinX'));
  }

  @inline get restGravity(): Vector {
    return Vector.inside(this, offsetof<PropState>('restGravityX'));
  }
}

/** A prop's state, then what follows from it, then what a tick works on. A tick changes the state only at its end. */
@unmanaged
export class Prop extends PropState {
  kilograms: i64;
  /** The mass of the water that it displaces when it is under, over its own: a unit value. */
  buoyancy: i64;
  /** No point of it is further from its centre of mass, and no piece of it is thinner than twice the second. */
  reach: i64;
  leastExtent: i64;
  /** Its mass to the solver, which in water may have the drag in it. */
  stepKilograms: i64;
  /** How far turning takes its surface in this step. */
  swing: i64;
  /** How far a mover's blow may send it in a step of this tick, which its velocity does not show. */
  shove: i64;
  stepHalvings: i64;
  /** Of the island that it leads: what `halvings.ts`, `islands.ts`, `pinch.ts` and `sleep.ts` add up. */
  islandKilograms: i64;
  islandWork: i64;
  islandHalvings: i64;
  strain: i64;
  bestBearing: i64;
  pinchForce: i64;
  islandShove: i64;
  top: i64;
  tiltRoom: i64;
  body: Body;
  frame: Body | null;
  /** The water that it is in. */
  water: Body | null;
  /** The next on the way to its island's leader, and the first of its joints. */
  link: Prop;
  firstJoint: usize;
  nextCompany: u32;
  /** Whether the solver moves it in this tick. Otherwise it sleeps or holds. */
  isActive: bool;
  /** It slept when the tick began, and must wake. */
  isStirred: bool;
  /** Asleep, and with nothing near but what moves with it. */
  isSheltered: bool;
  /** Something keeps it, or its island, from falling asleep in this tick. */
  isBusy: bool;
  /** In this step it has a contact with another that the solver moves. */
  touchesProp: bool;
  /** In this step it passes a shape of many pieces so fast that its contacts may miss one. */
  isSkimming: bool;
  /** It goes along with a teleport of its support. */
  isCargo: bool;
  /** Whether its principal axes and its centre of mass are not its shape's own. */
  isOffset: bool;
  /** How often it has had to hold in this tick. */
  holds: u8;
  hitCount: u8;

  /** One over each radius of gyration, with `INVERSE_BITS`. */
  @inline get inverseRadii(): Vector {
    return Vector.inside(this, INVERSE_RADII);
  }

  /** Of the box that has its radii of gyration. */
  @inline get halfExtents(): Vector {
    return Vector.inside(this, HALF_EXTENTS);
  }

  /** Its principal axes at its centre of mass, in its shape's space. */
  @inline get principal(): Pose {
    return changetype<Pose>(changetype<usize>(this) + PRINCIPAL);
  }

  /** Where the step begins: its shape's pose, the rotation of that, and its principal axes at its centre of mass. */
  @inline get pose(): Pose {
    return changetype<Pose>(changetype<usize>(this) + POSE);
  }

  @inline get rotation(): Quaternion {
    return Quaternion.inside(this, ROTATION);
  }

  @inline get axes(): Pose {
    return changetype<Pose>(changetype<usize>(this) + AXES);
  }

  @inline get stepVelocity(): Vector {
    return Vector.inside(this, STEP_VELOCITY);
  }

  @inline get stepSpin(): Vector {
    return Vector.inside(this, STEP_SPIN);
  }

  /** Its gravity, in the world. */
  @inline get fall(): Vector {
    return Vector.inside(this, FALL);
  }

  /** The body's `travel` and `turn` of the tick before. */
  @inline get formerTravel(): Vector {
    return Vector.inside(this, FORMER_TRAVEL);
  }

  @inline get formerTurn(): Quaternion {
    return Quaternion.inside(this, FORMER_TURN);
  }

  /** Of all that it may touch in this step. */
  @inline get bounds(): Bounds {
    return changetype<Bounds>(changetype<usize>(this) + BOUNDS);
  }

  @inline get speeds(): Speeds {
    return changetype<Speeds>(changetype<usize>(this) + SPEEDS);
  }
}

const INVERSE_RADII: usize = (offsetof<Prop>() + 7) & ~7;
const HALF_EXTENTS: usize = INVERSE_RADII + offsetof<Vector>();
const PRINCIPAL: usize = HALF_EXTENTS + offsetof<Vector>();
const POSE: usize = PRINCIPAL + offsetof<Pose>();
const ROTATION: usize = POSE + offsetof<Pose>();
const AXES: usize = ROTATION + offsetof<Quaternion>();
const STEP_VELOCITY: usize = AXES + offsetof<Pose>();
const STEP_SPIN: usize = STEP_VELOCITY + offsetof<Vector>();
const FALL: usize = STEP_SPIN + offsetof<Vector>();
const FORMER_TRAVEL: usize = FALL + offsetof<Vector>();
const FORMER_TURN: usize = FORMER_TRAVEL + offsetof<Vector>();
const BOUNDS: usize = FORMER_TURN + offsetof<Quaternion>();
const SPEEDS: usize = BOUNDS + offsetof<Bounds>();
export const PROP_BYTES: usize = SPEEDS + SPEEDS_BYTES;

/** What a world has for all of its props. A snapshot holds it only if it is not the default. */
@unmanaged
export class DynamicsState {
  gravity: i64;
  highestJointId: u32;
  unused: u32;
}

export const dynamics = changetype<DynamicsState>(memory.data<i64>([DEFAULT_GRAVITY, 0]));
/** In order of id. */
export const props = List.create<Prop>();

export function propOf(body: Body | null): Prop | null {
  return body ? changetype<Prop | null>(body.prop) : null;
}

/** Null for a body that the solver cannot move in this tick. */
export function activePropOf(body: Body | null): Prop | null {
  const prop = propOf(body);
  return prop && prop.isActive ? prop : null;
}
