import { Body } from '../../body/body';
import { poseAt } from '../../body/delta';
import { Vector } from '../../math/vector';
import { axesAt } from '../state/axes';
import { CharacterFlag } from '../state/character';
import { Contact } from './contact';
import { isWalkable, measureFrom, origin, radius, subject, time } from './find-contacts';
import { OVERLAP } from '../state/tolerances';

// One-way and reported bodies can have a character inside them. Whether one of their pieces counts follows from
// how the capsule lay to it where the move began, so nothing has to remember what is being passed through.

/** Takes all leeway away, so that a scan shows true depths. */
export const NO_LEEWAY: i64 = -1;

/** Where the present part of a move began, in the working space. */
export const moveStart = Vector.scratch();
/** In a sweep, the same in the world, and when; otherwise the time is negative. */
const sweepStart = Vector.scratch();
let sweepStartTime: i64 = -1;
/** How much less deep a reported body may be than it was. */
let relief: i64 = 0;
let sweepNumber: u64 = 1;

const start = Vector.scratch();
const before = Contact.reserve();

export function resetLeeway(): void {
  moveStart.clear();
  sweepStartTime = -1;
  relief = 0;
}

export function comeFrom(position: Vector, moment: i64): void {
  sweepStart.copy(position);
  sweepStartTime = moment;
}

export function setRelief(depth: i64): void {
  relief = depth;
}

/** Leaves a body out for the rest of this sweep. */
export function excuse(body: Body): void {
  body.excusedIn = sweepNumber;
}

export function isExcused(body: Body): bool {
  return body.excusedIn === sweepNumber;
}

export function endExcuses(): void {
  sweepNumber++;
}

/** Fills `before`. False if the piece was not near. */
function measureAtStart(contact: Contact): bool {
  start.copy(moveStart);
  if (sweepStartTime >= 0) {
    poseAt(contact.body, sweepStartTime).toInner(start, sweepStart);
    poseAt(contact.body, time).toOuter(start, start);
    start.subtract(origin);
    axesAt(subject, time).unrotate(start, start);
  }
  return measureFrom(before, contact, start, 0);
}

/** Whether a contact with a soft body counts. One that may be entered is set back by the depth allowed. */
export function admit(contact: Contact): bool {
  if (relief === NO_LEEWAY) return true;
  if (contact.body.policies.isOneWay) {
    if (subject.has(CharacterFlag.Dropping) || !isWalkable(contact)) return false;
    return !measureAtStart(contact) || before.gap >= -OVERLAP;
  }
  if (!subject.has(CharacterFlag.Pinned) || !measureAtStart(contact)) return true;
  // From this deep, one part of a move could take the axis across the surface.
  if (before.distance < radius >> 1) return false;
  contact.setBack(max<i64>(-before.gap - relief, 0));
  return true;
}
