import { Vector } from '../../math/vector';
import { Character, Limit } from '../state/character';
import { getHeadNormal } from '../state/head';
import { setLockedPart } from '../state/locked-axis';
import { MAX_ROUNDS, TOUCH } from '../state/tolerances';
import { addLockPlanes } from './contact-planes';
import { ContactQuery } from './contact-query';
import { collideCapsule } from './find-contacts';
import { PlaneSet } from './plane-solver';

// Depenetration: the shortest push out of a shallow overlap.

/** A corner's plane overstates the way round it, so a push that looks too long is tried again from nearer. */
const MAX_HOPS = 4;

const ownPlanes = PlaneSet.reserve();
const from = Vector.scratch();
const normal = Vector.scratch();
const offset = Vector.scratch();

/** With a quarter of a radius of motion before it, a push this long still crosses no surface. */
export function longestPush(radius: i64): i64 {
  return (5 * radius) >> 3;
}

/** Empties `planes` of all but its locked axis and the head that it stands on, whose place the ground of their tower takes in a crush. */
function resetPlanes(planes: PlaneSet, character: Character, start: Vector): void {
  planes.count = 0;
  if (character.isInPlane) addLockPlanes(planes, character);
  if (!character.isOnHead || !character.isGrounded) return;
  getHeadNormal(normal, character);
  offset.setDifference(start, from);
  planes.add(normal, offset.along(normal), character.ground);
}

/** Sets `end` to the free point nearest to `start`, within `longestPush`. False if there is none. */
export function depenetrate(end: Vector, query: ContactQuery, start: Vector): bool {
  return depenetrateByPlanes(end, ownPlanes, query, start);
}

/**
 * The same, and fills `planes` with the surfaces that pushed. After a failure, the binding ones left no room.
 * Without `mayHop`, it fails at the first push that looks too long, and leaves that in `end`.
 */
export function depenetrateByPlanes(
  end: Vector,
  planes: PlaneSet,
  query: ContactQuery,
  start: Vector,
  mayHop: bool = true,
): bool {
  const longest = longestPush(query.radius);
  from.copy(start);
  end.copy(start);
  resetPlanes(planes, query.character, start);
  planes.binding = 0;
  let hops = 0;
  let hasHopped = false;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const contacts = collideCapsule(query, end, 0);
    if (contacts.hasOverflowed) return false;
    const contact = contacts.deepest();
    if (!contact || contact.gap >= -TOUCH) return true;
    // Not at the hop itself: if that frees the capsule, these are still the surfaces that pushed it.
    if (hasHopped) resetPlanes(planes, query.character, start);
    hasHopped = false;
    offset.setDifference(end, from);
    planes.add(contact, offset.along(contact) - contact.gap, contact.body, contact.height);
    if (!planes.solve(offset) || query.isTooDeep(contact)) return false;
    if (query.character.isInPlane) setLockedPart(offset, query.character, 0);
    end.setSum(from, offset);
    offset.setDifference(end, start);
    if (offset.span() <= longest || offset.length() <= longest) continue;
    if (!mayHop || hops++ === MAX_HOPS) return false;
    offset.setDifference(end, from);
    offset.setDirection(offset);
    from.advance(offset, longest / (MAX_HOPS + 1));
    end.copy(from);
    hasHopped = true;
  }
  query.character.limit = Limit.Rounds;
  return false;
}
