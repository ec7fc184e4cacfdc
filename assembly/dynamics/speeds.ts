import { clamp, METRE, shiftDown } from '../math/fixed';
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
const SUM: usize = 3 * PARTS;
const ACCELERATION: usize = 4 * PARTS;
const HALF: i64 = METRE >> 1;
const MAX_FINE: i64 = MAX_GAIN << FINE_BITS;

/** Five records of six speeds. The second and the third are as `present` was where the substep began, and as it moved. */
@unmanaged
export class Speeds {
  /** Fine, and raised by half a unit so that a shift rounds them. */
  @inline get present(): SixSpeeds {
    return changetype<SixSpeeds>(this);
  }

  /** Of all the substeps so far. */
  @inline get sum(): SixSpeeds {
    return changetype<SixSpeeds>(changetype<usize>(this) + SUM);
  }

  /** Per second squared: gravity, damping and buoyancy. */
  @inline get acceleration(): SixSpeeds {
    return changetype<SixSpeeds>(changetype<usize>(this) + ACCELERATION);
  }

  begin(spin: Vector): void {
    const start = changetype<usize>(this);
    this.present.set(HALF, HALF, HALF);
    this.present.spin.set((spin.x << FINE_BITS) + HALF, (spin.y << FINE_BITS) + HALF, (spin.z << FINE_BITS) + HALF);
    for (let at = start; at < start + PARTS; at += 16) {
      v128.store(at, v128.load(at), BEFORE);
      v128.store(at, i64x2.splat(0), SUM);
      v128.store(at, i64x2.splat(0), ACCELERATION);
    }
  }

  /** For the first substep, of which there are `rate` in a second. */
  accelerate(rate: i64): void {
    const share = ((<i64>1) << 32) / rate;
    for (let at = changetype<usize>(this), end = at + PARTS; at < end; at += 8) {
      const acceleration = clamp(load<i64>(at, ACCELERATION), -MAX_GAIN << 6, MAX_GAIN << 6);
      store<i64>(at, load<i64>(at) + ((acceleration * share) >> 8));
    }
  }

  /** Warm starting: all that the last substep added, forces and impulses alike, is added again. No row is visited. */
  repeat(): void {
    for (let at = changetype<usize>(this), end = at + PARTS; at < end; at += 16) {
      const present = v128.load(at);
      v128.store(at, i64x2.sub(i64x2.add(present, present), v128.load(at, BEFORE)));
      v128.store(at, present, BEFORE);
    }
    this.limit();
  }

  limit(): void {
    const start = changetype<usize>(this);
    const most = i64x2.splat(MAX_FINE);
    const raised = v128.or(i64x2.add(v128.load(start), most), i64x2.add(v128.load(start, 16), most));
    const beyond = v128.andnot(v128.or(raised, i64x2.add(v128.load(start, 32), most)), i64x2.splat(2 * MAX_FINE - 1));
    if (!v128.any_true(beyond)) return;
    for (let at = start; at < start + PARTS; at += 8) store<i64>(at, clamp(load<i64>(at), -MAX_FINE, MAX_FINE));
  }

  /** The next warm start does not repeat it. */
  addSpinOnce(change: Vector): void {
    for (let at = changetype<usize>(this), end = at + BEFORE; at <= end; at += BEFORE) {
      const spin = changetype<SixSpeeds>(at).spin;
      spin.set(spin.x + (change.x << FINE_BITS), spin.y + (change.y << FINE_BITS), spin.z + (change.z << FINE_BITS));
    }
  }

  /** Makes `sum` that of substeps which were not halved. */
  unhalve(halvings: i64): void {
    for (let at = changetype<usize>(this), end = at + PARTS; at < end; at += 8)
      store<i64>(at, shiftDown(load<i64>(at, SUM), halvings), SUM);
  }

  move(): void {
    this.limit();
    for (let at = changetype<usize>(this), end = at + PARTS; at < end; at += 16) {
      const present = v128.load(at);
      v128.store(at, present, MOVED);
      v128.store(at, i64x2.add(v128.load(at, SUM), i64x2.shr_s(present, <i32>FINE_BITS)), SUM);
    }
  }
}

export const SPEEDS_BYTES: usize = 5 * PARTS;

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
