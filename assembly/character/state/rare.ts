import { areWordsEqual } from '../../base/storage';
import { isWithin } from '../../math/fixed';
import { MAX_COUNTDOWN } from '../../math/limits';
import { Vector } from '../../math/vector';
import { isValidRareSettings, RareSettings, setRareDefaults } from './settings';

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

  @inline get seat(): Vector {
    return Vector.inside(this, offsetof<RareState>('seatX'));
  }

  @inline get isDefault(): bool {
    return areWordsEqual(changetype<usize>(this), changetype<usize>(DEFAULT_RARE_STATE), offsetof<RareState>());
  }
}

export const DEFAULT_RARE_STATE = changetype<RareState>(memory.data(offsetof<RareState>(), 8));
setRareDefaults(DEFAULT_RARE_STATE);

/** Of a record in a snapshot. */
export function isValidRareState(rare: RareState): bool {
  return !rare.isDefault && isValidRareSettings(rare) && isWithin(rare.airJumpsMade, 0, MAX_COUNTDOWN);
}
