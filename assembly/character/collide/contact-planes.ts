import { Vector } from '../../math/vector';
import { Character } from '../state/character';
import { lockedAxisOf } from '../state/locked-axis';
import { NOISE, TOUCH } from '../state/tolerances';
import { Contact } from './contact';
import { ContactQuery } from './contact-query';
import { PlaneSet } from './plane-solver';

// Turns contacts into planes for the solver. A move is tried at its end, where the capsule may be well inside a corner.
// The normal found there is not the one it would meet first, so for corners these rules also look from the start.

const fromStart = Contact.reserve();
const offset = Vector.scratch();

/** Whether a contact met on a move from `start` can be stood on. */
export function isFloor(query: ContactQuery, contact: Contact, start: Vector): bool {
  if (!query.isWalkable(contact)) return false;
  return contact.isFace || !query.measureFrom(fromStart, contact, start, query.radius) || query.isWalkable(fromStart);
}

/**
 * Adds the plane of a contact found at `probe`, for shifts from `target`. It is one that `start` satisfies,
 * so that standing still always solves the set and no character is thrown back by a corner.
 */
export function addContactPlane(
  planes: PlaneSet,
  query: ContactQuery,
  contact: Contact,
  start: Vector,
  target: Vector,
  probe: Vector,
): void {
  let chosen = contact;
  let seenFrom = probe;
  offset.setDifference(start, probe);
  // A face that the start merely touches keeps its own plane: from the start, its edge may look like a corner.
  const cutsStart = contact.gap + offset.along(contact) < (contact.isFace ? -TOUCH - NOISE : -NOISE);
  if (cutsStart && query.measureFrom(fromStart, contact, start, query.radius)) {
    chosen = fromStart;
    seenFrom = start;
  }
  offset.setDifference(seenFrom, target);
  planes.add(chosen, offset.along(chosen) - chosen.gap, chosen.body, chosen.height).isFace = chosen.isFace;
}

/** Adds the two sides of the plane of a locked axis, for shifts from a point in it. They belong to no body. */
export function addLockPlanes(planes: PlaneSet, character: Character): void {
  offset.setMultiple(lockedAxisOf(character), -1);
  planes.add(lockedAxisOf(character), 0, null).minSpeed = 0;
  planes.add(offset, 0, null).minSpeed = 0;
}

/** Rounding alone must not stir a character that is pressed into a corner. */
export function advanceUnlessBlocked(position: Vector, end: Vector): void {
  offset.setDifference(end, position);
  if (offset.span() > 2 * NOISE) position.copy(end);
}
