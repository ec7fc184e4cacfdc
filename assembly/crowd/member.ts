import { Character } from '../character/state/character';
import { Bounds } from '../collision/bounds';
import { Lane } from '../collision/tree';
import { Vector } from '../math/vector';

/** Of two characters that meet while the platforms move, the less firm gives way. */
export enum Firmness {
  /** It flies, or slips over its ground. */
  Drifting,
  Airborne,
  Grounded,
  /** A body leaves it no way back. */
  Backed,
  /** It cannot be moved at all. */
  Attached,
}

/** How a member comes to move with a bearer in this tick. */
export enum Ride {
  Standing,
  /** It was put down there. */
  Placed,
  Landing,
  /** It has jumped, or has let go in another way. */
  Leaving,
}

/**
 * A character as the others see it in this tick, in the world's axes. It starts with a box that holds the capsule
 * for the whole tick. None of this is state.
 */
@unmanaged
export class Member extends Bounds {
  /** The lower cap before its own move. */
  startX: i64;
  startY: i64;
  startZ: i64;
  upX: i64;
  upY: i64;
  upZ: i64;
  length: i64;
  radius: i64;
  /** The velocity that those behind it make way for, and the same for the next round of plans. */
  planX: i64;
  planY: i64;
  planZ: i64;
  nextPlanX: i64;
  nextPlanY: i64;
  nextPlanZ: i64;
  /** What its input asks for, once `speedOf` has worked that out. */
  headingX: i64;
  headingY: i64;
  headingZ: i64;
  speed: i64;
  /** How squarely another stands in its way, as a cosine. It is -1 unless it is hindered. */
  obstruction: i64;
  /** The displacement of its `MoveIntent`. */
  intentX: i64;
  intentY: i64;
  intentZ: i64;
  /** Sums over the others that it overlaps: the way out, and the velocity that ran into them. */
  shoveX: i64;
  shoveY: i64;
  shoveZ: i64;
  brakeX: i64;
  brakeY: i64;
  brakeZ: i64;
  /** The longest single shove. */
  longestShove: i64;
  /** The speed of the blow that this round's shove passes on, and that of the next round's. */
  shoveSpeed: i64;
  nextShoveSpeed: i64;
  /** The share of the tick at which it first met one that it has gone right through. */
  crossingTime: i64;
  overlapDepth: i64;
  overlapId: u32;
  id: u32;
  character: Character;
  lane: Lane;
  firmness: Firmness;
  nextFirmness: Firmness;
  /** After this round of plans, nothing near it has changed. */
  lastPlanRound: i16;
  isGivingWay: bool;
  /** It is hindered, and more than one other is near. */
  isInThrong: bool;
  /** No other can come near it in this tick. */
  isAlone: bool;
  /** Too many can. */
  hasTooManyNeighbours: bool;
  isActive: bool;
  /** It may end the tick inside another. */
  needsOverlapCheck: bool;
  /** The member whose head it moves with, and the one that it will. */
  bearer: Member | null;
  nextBearer: Member | null;
  /** The list of those whose bearer it is. */
  firstRider: Member | null;
  nextRider: Member | null;
  ride: Ride;
  hasStoodUp: bool;
  /** Whether it is moved by its bearer's move, as well as by its own. */
  isCarried: bool;
  /** It pushes in this tick, or a push has reached it. */
  isInPush: bool;
  unusedByRide: u8;
  /** For a rider, the place on the head that it makes for. For one that is leaving, its own move. In its axes. */
  goalX: i64;
  goalY: i64;
  goalZ: i64;
  /** How far others push it in this tick, the greatest force behind that, and the same after this round. */
  pushX: i64;
  pushY: i64;
  pushZ: i64;
  force: i64;
  nextForce: i64;
  /** How far the platforms, its inherited velocity and a push that goes on take it. Kept only for `hit` events. */
  carriedX: i64;
  carriedY: i64;
  carriedZ: i64;
  /** The others that were found for it follow these fields, and hold until the crowd is refitted. */
  keptCount: i32;
  keptUntilRefit: u64;

  @inline get start(): Vector {
    return Vector.inside(this, offsetof<Member>('startX'));
  }

  @inline get up(): Vector {
    return Vector.inside(this, offsetof<Member>('upX'));
  }

  @inline get heading(): Vector {
    return Vector.inside(this, offsetof<Member>('headingX'));
  }

  @inline get plan(): Vector {
    return Vector.inside(this, offsetof<Member>('planX'));
  }

  @inline get nextPlan(): Vector {
    return Vector.inside(this, offsetof<Member>('nextPlanX'));
  }

  @inline get intent(): Vector {
    return Vector.inside(this, offsetof<Member>('intentX'));
  }

  @inline get shove(): Vector {
    return Vector.inside(this, offsetof<Member>('shoveX'));
  }

  @inline get brake(): Vector {
    return Vector.inside(this, offsetof<Member>('brakeX'));
  }

  @inline get goal(): Vector {
    return Vector.inside(this, offsetof<Member>('goalX'));
  }

  @inline get push(): Vector {
    return Vector.inside(this, offsetof<Member>('pushX'));
  }

  @inline get carried(): Vector {
    return Vector.inside(this, offsetof<Member>('carriedX'));
  }

  @inline get kept(): usize {
    return changetype<usize>(this) + offsetof<Member>();
  }

  /** Keeps the deepest overlap, for the event. */
  noteOverlap(otherId: u32, depth: i64): void {
    if (depth < this.overlapDepth || (depth === this.overlapDepth && otherId > this.overlapId)) return;
    this.overlapId = otherId;
    this.overlapDepth = depth;
  }
}

export const MAX_KEPT: i32 = 12;
export const MEMBER_BYTES: usize = offsetof<Member>() + <usize>MAX_KEPT * sizeof<usize>();

/** For the head of a loop, where the compiler forgets that the rider is not null. */
export function riderAfter(rider: Member | null): Member | null {
  return changetype<Member>(rider).nextRider;
}
