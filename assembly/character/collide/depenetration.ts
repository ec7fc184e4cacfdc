import { Vector, ZERO } from '../../math/vector';
import { Character, Limit } from '../state/character';
import { getHeadNormal } from '../state/head';
import { setLockedPart } from '../state/locked-axis';
import { MAX_ROUNDS, TOUCH } from '../state/tolerances';
import { addLockPlanes } from './contact-planes';
import { ContactQuery } from './contact-query';
import { collideCapsule } from './find-contacts';
import { PlaneSet } from './plane-solver';

// Depenetration: the shortest push out of a shallow overlap.

const ownPlanes = PlaneSet.reserve();
const normal = Vector.scratch();
const offset = Vector.scratch();

/** With a quarter of a radius of motion before it, a push this long still crosses no surface. */
export function longestPush(radius: i64): i64 {
  return (5 * radius) >> 3;
}

/** Empties `planes` of all but its locked axis and the head that it stands on, whose place the ground of their tower takes in a crush. */
function resetPlanes(planes: PlaneSet, character: Character): void {
  planes.count = 0;
  planes.binding = 0;
  if (character.isInPlane) addLockPlanes(planes, character);
  if (!character.isOnHead || !character.isGrounded) return;
  getHeadNormal(normal, character);
  planes.add(normal, 0, character.ground).isFace = true;
}

/** Sets `end` to the free point nearest to `start`, within `longestPush`. False if there is none. */
export function depenetrate(end: Vector, query: ContactQuery, start: Vector): bool {
  return depenetrateByPlanes(end, ownPlanes, query, start);
}

/**
 * The same, and fills `planes` with the surfaces that pushed. After a failure, the binding ones left no room, or none
 * near enough.
 */
export function depenetrateByPlanes(end: Vector, planes: PlaneSet, query: ContactQuery, start: Vector): bool {
  end.copy(start);
  offset.clear();
  resetPlanes(planes, query.character);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const contacts = collideCapsule(query, end, 0);
    if (contacts.hasOverflowed) return false;
    const contact = contacts.deepest();
    if (!contact || contact.gap >= -TOUCH) return true;
    const plane = planes.add(contact, offset.along(contact) - contact.gap, contact.body, contact.height);
    plane.isFace = contact.isFace && !query.partOf(contact).shape.isSmooth;
    if (!planes.solveMove(offset, ZERO, longestPush(query.radius)) || query.isTooDeep(contact)) return false;
    if (query.character.isInPlane) setLockedPart(offset, query.character, 0);
    end.setSum(start, offset);
  }
  query.character.limit = Limit.Rounds;
  return false;
}
