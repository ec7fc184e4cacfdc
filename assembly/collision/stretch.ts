import { ratio } from '../math/fixed';

/** Further than any ray reaches, and small enough to add to. */
export const ENDLESS: i64 = 0x100_0000_0000_0000;

/** A part of a ray, as two distances from its start. */
@unmanaged
export class Stretch {
  enter: i64;
  exit: i64;

  @inline static scratch(): Stretch {
    return changetype<Stretch>(memory.data(offsetof<Stretch>(), 8));
  }

  @inline setFrom(enter: i64): void {
    this.enter = enter;
    this.exit = ENDLESS;
  }

  /** Keeps the part behind a plane. The ray starts `height` above it, and `rise` is a unit value. */
  clip(height: i64, rise: i64): void {
    if (rise < 0) this.enter = max(this.enter, ratio(height, -rise));
    else if (rise > 0) this.exit = min(this.exit, ratio(-height, rise));
    else if (height > 0) this.exit = -ENDLESS;
  }

  /** Keeps the part where a coordinate lies from `low - margin` to `high + margin`. */
  clipBetween(start: i64, rise: i64, low: i64, high: i64, margin: i64): void {
    this.clip(start - high - margin, rise);
    this.clip(low - margin - start, -rise);
  }

  /** Whether anything is left that begins within `limit`. */
  @inline beginsBy(limit: i64): bool {
    return this.enter <= min(this.exit, limit);
  }
}
