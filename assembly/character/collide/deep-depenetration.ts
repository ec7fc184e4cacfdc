import { ONE } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { Contact } from './contact';
import { pushOut } from './depenetration';
import {
  contactAt,
  contactCount,
  deepestContact,
  isTooDeep,
  measureFrom,
  radius,
  scan,
  scanPoint,
} from './find-contacts';
import { TOUCH } from '../state/tolerances';

// The way out for a capsule that starts inside something. Straight ways are tried side by side, a step at a
// time, so the shortest wins. None goes through a surface that the capsule's axis was not in already.

/** Steps of half a radius: 25 m for the default capsule. A longer way takes several ticks. */
const MAX_STEPS = 128;
const DIAGONAL: i64 = 759250125;
const WAY_COUNT = 11;
const DOWN_WAY = 1 << 10;
// biome-ignore format: one direction a line
const ways = memory.data<i64>([
  0, 0, 0, // the deepest contact's normal
  0, 0, ONE,
  ONE, 0, 0, -ONE, 0, 0,
  0, ONE, 0, 0, -ONE, 0,
  DIAGONAL, DIAGONAL, 0, -DIAGONAL, DIAGONAL, 0,
  DIAGONAL, -DIAGONAL, 0, -DIAGONAL, -DIAGONAL, 0,
  0, 0, -ONE,
]);

const probe = Vector.scratch();
const previous = Vector.scratch();
const before = Contact.reserve();

function wayAt(index: i32): Vector {
  return changetype<Vector>(ways + <usize>index * offsetof<Vector>());
}

/** Whether the step from `previous` to `probe` takes the axis into, or across, a piece that it was outside. */
function isBarred(): bool {
  if (!scan(probe, 0)) return true;
  for (let index = 0; index < contactCount; index++) {
    const contact = contactAt(index);
    if (contact.distance > radius >> 1) continue;
    if (!measureFrom(before, contact, previous, radius)) return true;
    if (before.distance > 0 && (contact.distance <= 0 || contact.along(before) < 0)) return true;
  }
  return false;
}

/** Whether the last scan leaves a push any hope. */
function isShallow(): bool {
  const deepest = deepestContact();
  return !deepest || !isTooDeep(deepest);
}

/** Whether the lower cap's centre is near enough to a surface to cross it in one step. */
function isCapAtSurface(position: Vector): bool {
  return !scanPoint(position, (radius >> 2) + TOUCH) || contactCount > 0;
}

/**
 * Sets `end` to a free place and returns true, or to as far as it got and returns false. A character that
 * `wasFree` where it is has grown or turned into something, and must leave on the side where its lower cap is.
 */
export function findWayOut(end: Vector, deepest: Contact, wasFree: bool): bool {
  wayAt(0).copy(deepest);
  const depth = -deepest.distance;
  if (pushOut(end, ZERO)) return true;
  const keepsSide = wasFree && !isCapAtSurface(ZERO);
  // Down is tried only on a known side: otherwise it would drop a sunken character out of the world.
  let open = (1 << WAY_COUNT) - 1 - (keepsSide ? 0 : DOWN_WAY);
  // No other way can be shorter than the depth, so one that is out of reach needs no rivals.
  if (depth > <i64>MAX_STEPS * (radius >> 1)) open = 1;
  for (let step = 1; step <= MAX_STEPS && open; step++) {
    for (let index = 0; index < WAY_COUNT; index++) {
      if (!(open & (1 << index))) continue;
      previous.setAdvanced(ZERO, wayAt(index), <i64>(step - 1) * (radius >> 1));
      probe.setAdvanced(ZERO, wayAt(index), <i64>step * (radius >> 1));
      if ((keepsSide && isCapAtSurface(probe)) || isBarred()) open &= ~(1 << index);
      else if (isShallow() && pushOut(end, probe)) return true;
    }
  }
  end.setAdvanced(ZERO, wayAt(0), depth > 0 && open & 1 ? <i64>MAX_STEPS * (radius >> 1) : 0);
  return false;
}
