import { Vector } from '../../math/vector';
import { Limit } from '../state/character';
import { PlaneSet } from './plane-solver';
import { deepestContact, isTooDeep, radius, scan, subject } from './find-contacts';
import { MAX_ROUNDS, TOUCH } from '../state/tolerances';

/** The planes of the last push. After a failure, the binding ones are those that left no room. */
export const pushers = PlaneSet.reserve();

/** A corner's plane overstates the way round it, so a push that looks too long is tried again from nearer. */
const MAX_HOPS = 4;

const from = Vector.scratch();
const offset = Vector.scratch();

/** With a quarter of a radius of motion before it, a push this long still crosses no surface. */
export function longestPush(capsuleRadius: i64): i64 {
  return (5 * capsuleRadius) >> 3;
}

/** Finds the free point nearest to `start`, within `longestPush`. False if there is none. */
export function pushOut(end: Vector, start: Vector): bool {
  from.copy(start);
  end.copy(start);
  pushers.count = 0;
  pushers.binding = 0;
  let hops = 0;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    if (!scan(end, 0)) return false;
    const contact = deepestContact();
    if (!contact || contact.gap >= -TOUCH) return true;
    offset.setDifference(end, from);
    pushers.add(contact, offset.along(contact) - contact.gap, contact.body, contact.height);
    if (!pushers.solve(offset) || isTooDeep(contact)) return false;
    end.setSum(from, offset);
    offset.setDifference(end, start);
    if (offset.span() <= longestPush(radius) || offset.length() <= longestPush(radius)) continue;
    if (hops++ === MAX_HOPS) return false;
    offset.setDifference(end, from);
    offset.setDirection(offset);
    from.advance(offset, longestPush(radius) / (MAX_HOPS + 1));
    end.copy(from);
    pushers.count = 0;
  }
  subject.limit = Limit.Rounds;
  return false;
}
