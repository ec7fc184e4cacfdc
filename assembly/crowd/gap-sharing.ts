import { perTick, setPerTick } from '../body/clock';
import { UpField } from '../body/policies';
import { Character, CharacterFlag, Limit } from '../character/state/character';
import { addFence } from '../character/move/constraints';
import { gravityGain } from '../character/modes/jump';
import { skyward } from '../character/state/gravity';
import { OVERLAP, TOUCH } from '../character/state/tolerances';
import { ratio, scale } from '../math/fixed';
import { cosine, sine } from '../math/trigonometry';
import { Vector } from '../math/vector';
import { Member } from './member';
import { findOthers, freeze, hasLeftBox, memberAt, memberCount, moveLeaf, others, refitCrowd } from './members';
import { apart, findDivide, gapBetween } from './capsule-pair';

// Characters make their own moves at the same time. Each pair shares the gap between them by how far each means to
// come, and each keeps to its side of the fence that this gives. So they cannot meet, whoever moves first.

const offset = Vector.scratch();
const move = Vector.scratch();
const side = Vector.scratch();

/** Whether standing up would take a crouching member further into another. */
export function isUnderAnother(member: Member): bool {
  if (member.isAlone) return false;
  findOthers(member);
  const length = member.length;
  let isUnder = false;
  for (let index = 0; index < others.count && !isUnder; index++) {
    const other = others.at(index);
    offset.setDifference(member.start, other.start);
    const gap = gapBetween(member, other, offset);
    member.length = 2 * member.character.standingHalfHeight;
    isUnder = gapBetween(member, other, offset) < min<i64>(gap, 0) - TOUCH;
    member.length = length;
  }
  return isUnder;
}

/** Call for all members once they have taken their input. */
export function declareIntent(member: Member): void {
  const character = member.character;
  const intent = member.intent;
  // Two that stand up together may meet.
  if (2 * character.halfHeight > member.length) member.isSuspect = true;
  member.length = 2 * character.halfHeight;
  intent.setSum(character.steering, character.isGrounded ? character.inherited : character.fall);
  if (!character.isGrounded) {
    const sky = skyward(character);
    intent.advance(sky, -gravityGain(character, sky));
  }
  setPerTick(intent, intent);
  if (character.frame) character.basis.rotate(intent, intent);
}

function shareOf(gap: i64, own: i64, theirs: i64): i64 {
  const spare = gap - own - theirs;
  return spare >= 0 ? own + (spare >> 1) : scale(gap, ratio(own, own + theirs));
}

/**
 * In an up field a step swings the head too, after the move. On a planet it goes further than the feet, and in a
 * ring it goes another way, so room is left for that.
 */
function lessSwing(character: Character, room: i64): i64 {
  const frame = character.frame;
  if (!frame || !character.has(CharacterFlag.Tilted)) return room;
  return frame.policies.upField === UpField.Radial ? room >> 1 : max<i64>(room - (character.radius >> 4), 0);
}

/** A head is not ground, so one that comes down on it must not balance there. `normal` is in its axes. */
function slipOffHead(character: Character, normal: Vector): void {
  side.set(normal.x, normal.y, 0);
  if (side.setDirection(side) === 0) side.set(cosine(character.facing), sine(character.facing), 0);
  character.fall.advance(side, perTick(character.gravity) >> 1);
}

/** Puts up the fences for a member's own move. */
export function fenceIn(member: Member): void {
  const character = member.character;
  findOthers(member);
  for (let index = 0; index < others.count; index++) {
    const other = others.at(index);
    const first = member.id < other.id ? member : other;
    const second = first === member ? other : member;
    offset.setDifference(first.start, second.start);
    move.setDifference(first.intent, second.intent);
    const gap = max<i64>(findDivide(first, second, offset, move), 0);
    if (first !== member) apart.setMultiple(apart, -1);
    const approach = max<i64>(-member.intent.along(apart), 0);
    const room = lessSwing(character, shareOf(gap, approach, max<i64>(other.intent.along(apart), 0)));
    if (character.frame) character.basis.unrotate(apart, apart);
    addFence(apart, -room);
    if (!character.isGrounded && room < approach && apart.z >= character.walkableZ) slipOffHead(character, apart);
  }
}

/** After all have moved, notes who is inside whom. The fences vouch for all but the suspects. */
export function findOverlaps(): void {
  let hasSuspects = false;
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    if (member.isSwamped) member.character.limit = Limit.Crowd;
    // An up field turns it after its move, and the edge of the world puts it back.
    if (member.character.has(CharacterFlag.Tilted | CharacterFlag.Placed) || hasLeftBox(member))
      member.isSuspect = true;
    if (!member.isSuspect) continue;
    hasSuspects = true;
    freeze(member);
    moveLeaf(member);
  }
  if (!hasSuspects) return;
  refitCrowd();
  for (let index = 0; index < memberCount; index++) {
    const member = memberAt(index);
    if (!member.isSuspect) continue;
    findOthers(member);
    for (let at = 0; at < others.count; at++) {
      const other = others.at(at);
      offset.setDifference(member.character.position, other.character.position);
      const depth = -gapBetween(member, other, offset);
      if (depth <= OVERLAP) continue;
      member.noteOverlap(other.id, depth);
      other.noteOverlap(member.id, depth);
    }
  }
}
