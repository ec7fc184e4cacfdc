import { tickRate } from '../body/clock';
import { givesHits } from '../character/state/impacts';
import { PLACEMENT_SNAP } from '../character/state/tolerances';
import { findMeetingPoint, findSeparatingPlane } from '../crowd/capsule-pair';
import { Member } from '../crowd/member';
import { findOthers, memberAt, memberCount } from '../crowd/members';
import { clamp, ratio, scale } from '../math/fixed';
import { Vector } from '../math/vector';
import { announceHit } from '../world/events';

// `hit` events between characters. They need no memory of a contact: two in contact begin a tick no further apart than
// the last has left them, which is by the step of one that walks away, and by sliding round each other on a tangent.

const apart = Vector.scratch();
const offset = Vector.scratch();
const travel = Vector.scratch();
const point = Vector.scratch();

/** Follows `surveyCrowd`, and comes before anyone is shoved. */
export function noteCarries(): void {
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    member.carried.setDifference(member.start, member.character.former);
  }
}

/** How much of its intent along `apart`, or against it with a `side` of -1, a wall has kept it from. */
function shortfallOf(member: Member, side: i64): i64 {
  const meant = max<i64>(side * member.intent.along(apart), 0);
  offset.setDifference(member.character.position, member.start);
  return clamp(meant - side * offset.along(apart), 0, meant);
}

/** How far two would close in the tick in which their contact begins, and otherwise zero. Sets `apart`. */
function closingOf(first: Member, second: Member): i64 {
  offset.setDifference(first.character.former, second.character.former);
  travel.setSum(first.carried, first.intent);
  travel.subtract(second.carried);
  travel.subtract(second.intent);
  const gap = findSeparatingPlane(apart, first, second, offset, travel);
  const shortfall = shortfallOf(first, 1) + shortfallOf(second, -1);
  const closing = shortfall - travel.along(apart);
  const slide = min(travel.length(), first.radius + second.radius);
  const receding = max<i64>(first.intent.along(apart), 0) + max<i64>(-second.intent.along(apart), 0);
  const inContact =
    PLACEMENT_SNAP + receding - shortfall + scale(slide, ratio(slide, 2 * (first.radius + second.radius)));
  return gap > inContact && gap <= inContact + closing ? closing : 0;
}

function announceMeetingsOf(member: Member): void {
  const others = findOthers(member);
  // In order of id, so that the events do not follow the shape of a tree.
  for (let lastId: u32 = 0; ; ) {
    let other: Member | null = null;
    for (let index = 0; index < others.count; index++) {
      const next = others.at(index);
      if (next.id > lastId && (!other || next.id < other.id)) other = next;
    }
    if (!other) return;
    lastId = other.id;
    const closing = member.id < other.id ? closingOf(member, other) : closingOf(other, member);
    if (closing === 0) continue;
    if (other.id < member.id) apart.setMultiple(apart, -1);
    findMeetingPoint(point, other, member, apart);
    announceHit(member.character, 0, other.id, point, apart, closing * tickRate);
  }
}

/** Follows the members' own moves. */
export function announceMeetings(): void {
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    if (!member.isAlone && givesHits(member.character)) announceMeetingsOf(member);
  }
}
