import { areWordsEqual } from '../../base/storage';
import { isWithin } from '../../math/fixed';
import { MAX_CHARACTER_SIZE, MAX_COUNTDOWN } from '../../math/limits';
import { Vector } from '../../math/vector';
import { isValidRareSettings, RareSettings, setRareDefaults } from './settings';
import { MAX_CHARACTER_SPEED } from './tolerances';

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
  mode: u16;
  announcedMode: u16;
  /** While it is attached: how many of the seat's ancestors belong to its vehicle, and its centre in the seat's space. */
  vehicleLevels: u32;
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

/** Of a record in a snapshot. */
export function isValidRareState(rare: RareState): bool {
  return (
    !rare.isDefault && isValidRareSettings(rare) && isValidHead(rare) && isWithin(rare.airJumpsMade, 0, MAX_COUNTDOWN)
  );
}
