import { Character } from '../character/state/character';
import { Vector } from '../math/vector';
import { findMeetingPoint, gapBetween } from './capsule-pair';
import { Member } from './member';
import { poseMember } from './members';

// Two characters as they are now. A member keeps the pose that its character had before its own move.

const own = changetype<Member>(memory.data(offsetof<Member>(), 8));
const theirs = changetype<Member>(memory.data(offsetof<Member>(), 8));
const offset = Vector.scratch();
const normal = Vector.scratch();

/** Negative for an overlap. Sets `apart` to the direction from the other to the character, in the world. */
export function gapFrom(apart: Vector, character: Character, other: Character): i64 {
  poseMember(own, character);
  poseMember(theirs, other);
  offset.setDifference(own.start, theirs.start);
  return gapBetween(apart, own, theirs, offset);
}

/** The point of the other's surface that is nearest the character. */
export function findPointOn(out: Vector, character: Character, other: Character): void {
  gapFrom(normal, character, other);
  findMeetingPoint(out, theirs, own, normal);
}
