import { DEBUG } from '../base/debug';
import { copyRecord } from '../base/storage';
import { perTick } from '../body/clock';
import { UpField } from '../body/policies';
import { proposeMove } from '../character/modes/modes';
import { Constraints } from '../character/move/constraints';
import { MoveIntent } from '../character/move/move-intent';
import { Character, CharacterFlag, Limit } from '../character/state/character';
import { lockedAxisOf, setLockedPart } from '../character/state/locked-axis';
import { Mode } from '../character/state/mode';
import { OVERLAP, TOUCH } from '../character/state/tolerances';
import { ratio, scale } from '../math/fixed';
import { cosine, sine } from '../math/trigonometry';
import { UP, Vector } from '../math/vector';
import { findSeparatingPlane, gapBetween } from './capsule-pair';
import { Member } from './member';
import { boundMember, findOthers, hasLeftBox, memberAt, memberCount, moveLeaf, refitCrowd } from './members';
import { mayBear } from './towers';

// Characters make their own moves at the same time. Each pair shares the gap between them by how far each means to
// come, and each keeps to its side of the plane that this gives. So they cannot meet, whoever moves first.

const apart = Vector.scratch();
const offset = Vector.scratch();
const move = Vector.scratch();
const intent = MoveIntent.create();
const side = Vector.scratch();
const standing = changetype<Member>(memory.data(offsetof<Member>(), 8));

/** Only assertions read this. */
let areIntentsDeclared = false;

/** Whether standing up would take a crouching member further into another. */
export function isUnderAnother(member: Member): bool {
  if (member.isAlone) return false;
  const others = findOthers(member);
  copyRecord(standing, member);
  standing.length = 2 * member.character.standingHalfHeight;
  for (let index = 0; index < others.count; index++) {
    const other = others.at(index);
    offset.setDifference(member.start, other.start);
    const gap = gapBetween(apart, member, other, offset);
    if (gapBetween(apart, standing, other, offset) < min<i64>(gap, 0) - TOUCH) return true;
  }
  return false;
}

/** Comes after all have taken their input, and before any moves. */
export function notePostures(): void {
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    const character = member.character;
    // Two that stand up together may meet.
    member.hasStoodUp = 2 * character.halfHeight > member.length;
    if (member.hasStoodUp) member.needsOverlapCheck = true;
    member.length = 2 * character.halfHeight;
    // A change of posture moves its lower cap.
    if (character.isAttached) member.start.copy(character.position);
  }
}

/** Tells the others what move each member's mode proposes. */
export function declareIntents(): void {
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    const character = member.character;
    proposeMove(intent, character);
    if (character.frame) character.basis.rotate(member.intent, intent.displacement);
    else member.intent.copy(intent.displacement);
  }
  if (DEBUG) areIntentsDeclared = true;
}

function shareOf(gap: i64, own: i64, theirs: i64): i64 {
  const spare = gap - own - theirs;
  return spare >= 0 ? own + (spare >> 1) : scale(gap, ratio(own, own + theirs));
}

/**
 * In an up field a step swings the head too, after the move. On a planet it goes further than the feet, and in a
 * ring it goes another way, so room is left for that.
 */
function reserveTiltClearance(character: Character, room: i64): i64 {
  const frame = character.frame;
  if (!frame || !character.has(CharacterFlag.Tilted)) return room;
  return frame.policies.upField === UpField.Radial ? room >> 1 : max<i64>(room - (character.radius >> 4), 0);
}

/** Most heads are not ground, so one that comes down on it must not balance there. `normal` is in its axes. */
function slipOffHead(character: Character, normal: Vector): void {
  side.set(normal.x, normal.y, 0);
  if (character.isInPlane) setLockedPart(side, character, 0);
  if (side.setDirection(side) === 0) {
    if (character.isInPlane) side.setCross(lockedAxisOf(character), UP);
    else side.set(cosine(character.facing), sine(character.facing), 0);
  }
  character.fall.advance(side, perTick(character.gravity) >> 1);
}

/** Adds a plane against each neighbour to the constraints of a member's own move, and tips it off any head below. */
export function shareGaps(constraints: Constraints, member: Member): void {
  if (DEBUG) assert(areIntentsDeclared, 'Every member must first declare its intent');
  addGapPlanes(constraints, member, true);
}

/** The same for any move that all have put in their `intent`. */
export function addGapPlanes(constraints: Constraints, member: Member, slipsOffHeads: bool): void {
  const character = member.character;
  const others = findOthers(member);
  for (let index = 0; index < others.count; index++) {
    const other = others.at(index);
    const first = member.id < other.id ? member : other;
    const second = first === member ? other : member;
    offset.setDifference(first.start, second.start);
    move.setDifference(first.intent, second.intent);
    const gap = max<i64>(findSeparatingPlane(apart, first, second, offset, move), 0);
    if (first !== member) apart.setMultiple(apart, -1);
    const approach = max<i64>(-member.intent.along(apart), 0);
    const room = reserveTiltClearance(character, shareOf(gap, approach, max<i64>(other.intent.along(apart), 0)));
    if (character.frame) character.basis.unrotate(apart, apart);
    constraints.add(apart, room);
    if (
      slipsOffHeads &&
      !character.isGrounded &&
      room < approach &&
      apart.z >= character.walkableZ &&
      character.mode === Mode.Walk &&
      !mayBear(other)
    )
      slipOffHead(character, apart);
  }
}

/** After all have moved, notes who is inside whom. The constraints vouch for most. */
export function findOverlaps(): void {
  if (DEBUG) areIntentsDeclared = false;
  let needsAnyCheck = false;
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    if (member.hasTooManyNeighbours) member.character.limit = Limit.Crowd;
    // An up field turns it after its move, and the edge of the world puts it back.
    if (member.character.has(CharacterFlag.Tilted | CharacterFlag.Placed) || hasLeftBox(member))
      member.needsOverlapCheck = true;
    if (!member.needsOverlapCheck) continue;
    needsAnyCheck = true;
    boundMember(member);
    moveLeaf(member);
  }
  if (!needsAnyCheck) return;
  refitCrowd();
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    if (!member.needsOverlapCheck) continue;
    const others = findOthers(member);
    for (let at = 0; at < others.count; at++) {
      const other = others.at(at);
      offset.setDifference(member.character.position, other.character.position);
      const depth = -gapBetween(apart, member, other, offset);
      if (depth <= OVERLAP) continue;
      member.noteOverlap(other.id, depth);
      other.noteOverlap(member.id, depth);
    }
  }
}
