import { DEBUG } from '../../base/debug';
import { element } from '../../base/storage';
import { Quaternion } from '../../math/quaternion';
import { Vector } from '../../math/vector';

/** A crush warning that a body has given to a character. All zeros if the place is free. */
@unmanaged
export class Threat {
  bodyId: u32;
  /** Ticks since the warning, since the danger was last seen, and until the next damage. */
  age: u32;
  quiet: u32;
  respite: u32;
}

/** A further body cannot warn, so it holds. */
export const MAX_THREATS: i32 = 4;
export const MAX_TRIGGERS: i32 = 16;

/** The state that most characters do not have. Threats follow these fields, then the ids of triggers. */
@unmanaged
export class Extras {
  /** Where it was in its frame's space before its ground was teleported, in case the frame is teleported too. */
  berthX: i64;
  berthY: i64;
  berthZ: i64;
  /** From its own axes to its frame's. */
  tiltX: i64;
  tiltY: i64;
  tiltZ: i64;
  tiltW: i64;
  /** The velocity that pushes gave it in the last tick, in its axes. It is only reported, and moves nothing. */
  pushX: i64;
  pushY: i64;
  pushZ: i64;
  enclosureId: u32;
  unused: u32;

  @inline get berth(): Vector {
    return changetype<Vector>(this);
  }

  @inline get tilt(): Quaternion {
    return Quaternion.inside(this, offsetof<Extras>('tiltX'));
  }

  @inline get push(): Vector {
    return Vector.inside(this, offsetof<Extras>('pushX'));
  }

  @inline threatAt(index: i32): Threat {
    if (DEBUG) assert(index < MAX_THREATS, 'Past the last warning');
    return element<Threat>(changetype<usize>(this) + offsetof<Extras>(), index);
  }

  /** The triggers that it is in, in the order it entered them, then zeros. */
  @inline triggerAt(index: i32): u32 {
    if (DEBUG) assert(index < MAX_TRIGGERS, 'Past the last trigger');
    return load<u32>(changetype<usize>(this) + TRIGGERS + <usize>index * 4);
  }

  isInTrigger(id: u32): bool {
    for (let index = 0; index < MAX_TRIGGERS; index++) if (this.triggerAt(index) === id) return true;
    return false;
  }

  @inline putTrigger(index: i32, id: u32): void {
    if (DEBUG) assert(index < MAX_TRIGGERS, 'Past the last trigger');
    store<u32>(changetype<usize>(this) + TRIGGERS + <usize>index * 4, id);
  }
}

const TRIGGERS: usize = offsetof<Extras>() + <usize>MAX_THREATS * offsetof<Threat>();
export const EXTRAS_BYTES: usize = TRIGGERS + <usize>MAX_TRIGGERS * 4;
