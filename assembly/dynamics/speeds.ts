import { clamp, METRE } from '../math/fixed';
import { Vector } from '../math/vector';

// To the solver a body is six speeds with one mass. Three are what its velocity has gained in this step, so that a deck
// may sail at any speed. Three are its spin: the angular velocity about each principal axis, times the radius of
// gyration about that axis. So there is no tensor to turn or to invert.

/** The solver's sums keep this many more fraction bits than a speed has, so that applying an impulse rounds nothing. */
export const FINE_BITS: i64 = 24;
/** What a body can gain in one step, and the most that a row's error or impulse counts for. */
export const MAX_GAIN: i64 = 256 * METRE;

const PARTS: usize = 6 * 8;
/** Where two of the records lie in `Speeds`. */
export const BEFORE: usize = PARTS;
export const MOVED: usize = 2 * PARTS;

/** Five records of six speeds. The second and the third are as `present` was where the substep began, and as it moved. */
@unmanaged
export class Speeds {
  /** Fine, and raised by half a unit so that a shift rounds them. */
  @inline get present(): SixSpeeds {
    return changetype<SixSpeeds>(this);
  }

  /** Of all the substeps so far. */
  @inline get sum(): SixSpeeds {
    return changetype<SixSpeeds>(changetype<usize>(this) + 3 * PARTS);
  }

  /** Per second squared: gravity, damping and buoyancy. */
  @inline get acceleration(): SixSpeeds {
    return changetype<SixSpeeds>(changetype<usize>(this) + 4 * PARTS);
  }

  begin(spin: Vector): void {
    const start = changetype<usize>(this);
    for (let at: usize = 0; at < PARTS; at += 8) {
      const speed = at < PARTS / 2 ? 0 : load<i64>(changetype<usize>(spin) + at - PARTS / 2);
      const fine = (speed << FINE_BITS) + (1 << (<i32>FINE_BITS - 1));
      store<i64>(start + at, fine);
      store<i64>(start + at, fine, PARTS);
      store<i64>(start + at, 0, 3 * PARTS);
      store<i64>(start + at, 0, 4 * PARTS);
    }
  }

  /** For the first substep, of which there are `rate` in a second. */
  accelerate(rate: i64): void {
    const share = ((<i64>1) << 32) / rate;
    for (let at = changetype<usize>(this), end = at + PARTS; at < end; at += 8) {
      const acceleration = clamp(load<i64>(at, 4 * PARTS), -MAX_GAIN << 6, MAX_GAIN << 6);
      store<i64>(at, load<i64>(at) + ((acceleration * share) >> 8));
    }
  }

  /** Warm starting: all that the last substep added, forces and impulses alike, is added again. No row is visited. */
  repeat(): void {
    for (let at = changetype<usize>(this), end = at + PARTS; at < end; at += 8) {
      const present = load<i64>(at);
      store<i64>(at, limited(2 * present - load<i64>(at, PARTS)));
      store<i64>(at, present, PARTS);
    }
  }

  limit(): void {
    for (let at = changetype<usize>(this), end = at + PARTS; at < end; at += 8) store<i64>(at, limited(load<i64>(at)));
  }

  move(): void {
    for (let at = changetype<usize>(this), end = at + PARTS; at < end; at += 8) {
      const present = limited(load<i64>(at));
      store<i64>(at, present);
      store<i64>(at, present, 2 * PARTS);
      store<i64>(at, load<i64>(at, 3 * PARTS) + (present >> FINE_BITS), 3 * PARTS);
    }
  }
}

export const SPEEDS_BYTES: usize = 5 * PARTS;

function limited(fine: i64): i64 {
  return clamp(fine, -MAX_GAIN << FINE_BITS, MAX_GAIN << FINE_BITS);
}

/** It starts with the linear part. */
@unmanaged
export class SixSpeeds extends Vector {
  spinX: i64;
  spinY: i64;
  spinZ: i64;

  @inline get linear(): Vector {
    return this;
  }

  @inline get spin(): Vector {
    return Vector.inside(this, offsetof<SixSpeeds>('spinX'));
  }
}

export function setCoarse(out: Vector, fine: Vector): void {
  out.set(fine.x >> FINE_BITS, fine.y >> FINE_BITS, fine.z >> FINE_BITS);
}
