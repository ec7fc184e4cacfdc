import { DEBUG } from '../../base/debug';
import { areWordsEqual, element } from '../../base/storage';
import { isWithin, ONE } from '../../math/fixed';
import { MAX_CHARACTER_SIZE, MAX_COORDINATE, MAX_COUNTDOWN, MAX_SPEED } from '../../math/limits';
import { Vector } from '../../math/vector';
import { isValidRareSettings, RareSettings, setRareDefaults } from './settings';
import { MAX_CHARACTER_SPEED } from './tolerances';

export enum LockAxis {
  None,
  X,
  Y,
}

/** What a waiting press asks for beyond a plain jump. */
export enum JumpOption {
  Velocity = 1,
  Force = 2,
  All = 3,
}

/** A wall or a ceiling that a character has met, and has not yet parted from. All zeros if the place is free. */
@unmanaged
export class Touch {
  /** In the character's axes. */
  normalX: i32;
  normalY: i32;
  normalZ: i32;
  bodyId: u32;

  getNormal(out: Vector): void {
    out.set(this.normalX, this.normalY, this.normalZ);
  }

  set(bodyId: u32, normal: Vector): void {
    this.normalX = <i32>normal.x;
    this.normalY = <i32>normal.y;
    this.normalZ = <i32>normal.z;
    this.bodyId = bodyId;
  }
}

export const MAX_TOUCHES: i32 = 4;

/**
 * The rare settings, and the state of what few characters do. Every character has this record, but a snapshot holds it
 * only where it differs from `DEFAULT_RARE_STATE`, in which all that is not a setting is zero. So whoever writes to it
 * then calls `noteRareChange`.
 */
@unmanaged
export class RareState extends RareSettings {
  /** Since it last landed. */
  airJumpsMade: i64;
  /** Input along up, as a unit value. */
  rise: i32;
  /** The body that its mode holds it to, or zero. */
  mountId: u32;
  /** A `Mode`, and the same as the events so far have told it. */
  mode: u8;
  announcedMode: u8;
  /** Ticks until it can catch a ladder again, and ticks left in which to climb onto a ledge that is not climbable. */
  climbDelay: u16;
  mantleLeft: u16;
  /** While it is attached: how many of the seat's ancestors belong to its vehicle, and its centre in the seat's space. */
  vehicleLevels: u16;
  seatX: i64;
  seatY: i64;
  seatZ: i64;
  /** The character whose head it stands on, or zero; and the last one that the events told of. */
  bearerId: u32;
  announcedBearerId: u32;
  /** Its place on that head, before `headTurn`: how far the head has turned with its ground since it last moved on it. */
  headPlaceX: i64;
  headPlaceY: i64;
  headPlaceZ: i64;
  headTurn: u32;
  unusedByHead: u32;
  /** That of the head over the ground of their tower, in its axes. */
  bearerVelocityX: i64;
  bearerVelocityY: i64;
  bearerVelocityZ: i64;
  /** Where its plane cuts its `lockAxis`, in its frame's space or else in the world. */
  lockedCoordinate: i64;
  /** Of the press that is waiting. The velocity is in the character's axes. */
  jumpOptions: i64;
  jumpVelocityX: i64;
  jumpVelocityY: i64;
  jumpVelocityZ: i64;
  /** `MAX_TOUCHES` records of `Touch`. */
  firstTouchNormalX: i32;
  firstTouchNormalY: i32;
  firstTouchNormalZ: i32;
  firstTouchBody: u32;
  secondTouchNormalX: i32;
  secondTouchNormalY: i32;
  secondTouchNormalZ: i32;
  secondTouchBody: u32;
  thirdTouchNormalX: i32;
  thirdTouchNormalY: i32;
  thirdTouchNormalZ: i32;
  thirdTouchBody: u32;
  fourthTouchNormalX: i32;
  fourthTouchNormalY: i32;
  fourthTouchNormalZ: i32;
  fourthTouchBody: u32;

  @inline get jumpVelocity(): Vector {
    return Vector.inside(this, offsetof<RareState>('jumpVelocityX'));
  }

  @inline touchAt(index: i32): Touch {
    if (DEBUG) assert(index < MAX_TOUCHES, 'Past the last touch');
    return element<Touch>(changetype<usize>(this) + offsetof<RareState>('firstTouchNormalX'), index);
  }

  @inline get seat(): Vector {
    return Vector.inside(this, offsetof<RareState>('seatX'));
  }

  @inline get headPlace(): Vector {
    return Vector.inside(this, offsetof<RareState>('headPlaceX'));
  }

  @inline get bearerVelocity(): Vector {
    return Vector.inside(this, offsetof<RareState>('bearerVelocityX'));
  }

  @inline get isDefault(): bool {
    return areWordsEqual(changetype<usize>(this), changetype<usize>(DEFAULT_RARE_STATE), offsetof<RareState>());
  }
}

export const DEFAULT_RARE_STATE = changetype<RareState>(memory.data(offsetof<RareState>(), 8));
setRareDefaults(DEFAULT_RARE_STATE);

function isValidHead(rare: RareState): bool {
  if (rare.unusedByHead !== 0) return false;
  if (rare.bearerId === 0) return rare.headTurn === 0 && rare.headPlace.isZero() && rare.bearerVelocity.isZero();
  return (
    rare.headPlaceZ > 0 &&
    rare.headPlace.isWithin(2 * MAX_CHARACTER_SIZE) &&
    rare.bearerVelocity.isWithin(2 * MAX_CHARACTER_SPEED)
  );
}

const normal = Vector.scratch();

function areValidTouches(rare: RareState): bool {
  for (let index = 0; index < MAX_TOUCHES; index++) {
    rare.touchAt(index).getNormal(normal);
    if (!normal.isWithin(rare.touchAt(index).bodyId ? ONE + ONE / 8 : 0)) return false;
  }
  return true;
}

/** Of a record in a snapshot. */
export function isValidRareState(rare: RareState): bool {
  const farthestPlane = rare.lockAxis === LockAxis.None ? 0 : 8 * MAX_COORDINATE;
  return (
    !rare.isDefault &&
    isValidRareSettings(rare) &&
    isWithin(rare.airJumpsMade, 0, MAX_COUNTDOWN) &&
    isWithin(rare.lockedCoordinate, -farthestPlane, farthestPlane) &&
    isWithin(rare.jumpOptions, 0, JumpOption.All) &&
    rare.jumpVelocity.isWithin(rare.jumpOptions & JumpOption.Velocity ? 2 * MAX_SPEED : 0) &&
    areValidTouches(rare) &&
    isValidHead(rare)
  );
}
