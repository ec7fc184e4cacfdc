import type { WorldEvent } from '../types.js';

/** What one call of `advance` did. */
export interface Advance {
  /** The steps that it took: 0 if the time does not yet add up to one. */
  ticks: number;
  /** The time left over as a share of a tick, from 0 up to 1: what `get_render_pose` takes. */
  alpha: number;
  /** Those of all its steps, in order. */
  events: WorldEvent[];
}

/** Input for many characters, in typed or plain arrays. What is left out stays as it was. */
export interface InputArrays {
  /** The characters, in any order. */
  ids: ArrayLike<number>;
  /** Two numbers for each id: the `x` and `y` of `set_move`. */
  moves?: ArrayLike<number>;
  /** One for each id: the `yaw` of `set_move`, in radians. It needs `moves`. Default 0. */
  yaws?: ArrayLike<number>;
  /** One for each id: the `amount` of `set_rise`. */
  rises?: ArrayLike<number>;
  /** One for each id: 1 presses `jump`, and 0 does not. */
  jumps?: ArrayLike<number>;
}

/** Arrays to fill from their start, in order of id. They may be longer than needed. */
export interface PoseArrays {
  ids?: Uint32Array;
  /** `x`, `y` and `z` for each object, in metres. */
  positions?: Float32Array | Float64Array;
  /** `x`, `y`, `z` and `w` for each object. */
  rotations?: Float32Array | Float64Array;
}
