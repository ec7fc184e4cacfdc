import { List } from '../base/storage';
import { MAX_NESTING, UNLIMITED } from '../math/limits';
import { Body } from './body';

/** In order of id. */
export const bodies = List.create<Body>();

// Derived from `bodies` by `listBodies`, which runs at the start of each tick.

/** Those that can move: parents before children, and otherwise in order of id. */
export const movers = List.create<Body>();
export const lifts = List.create<Body>();
/** Those that harm, and whose motion is known ahead. */
export const hazards = List.create<Body>();
export let hasTriggers = false;
/** Whether any body can leave its riders behind. */
export let hasDetachers = false;

export function makeRoomInLists(count: i32): void {
  movers.makeRoom(count);
  lifts.makeRoom(count);
  hazards.makeRoom(count);
}

export function sortBodies(): void {
  movers.count = 0;
  lifts.count = 0;
  hazards.count = 0;
  hasTriggers = false;
  hasDetachers = false;
  let deepest = 0;
  for (let depth = 0; depth <= min(deepest, MAX_NESTING); depth++) {
    for (let index = 0; index < bodies.count; index++) {
      const body = bodies.at(index);
      deepest = max(deepest, <i32>body.depth);
      if (<i32>body.depth !== depth) continue;
      if (body.isMobile) movers.push(body);
      if (!body.hasPolicies) continue;
      if (body.lift === body) lifts.push(body);
      if (body.isScripted && body.policies.isHarmful && !body.isTrigger) hazards.push(body);
      hasTriggers = hasTriggers || body.isTrigger;
      hasDetachers = hasDetachers || body.policies.detachAcceleration !== UNLIMITED;
    }
  }
}

/** One of 64 bits. A set of bodies is the union of their bits, and may hold others by chance. */
export function bitOf(body: Body): u64 {
  return (<u64>1) << (<u64>body.id & 63);
}
