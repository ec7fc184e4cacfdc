import { TAKES_SHORT_CUTS } from '../base/debug';
import { NOISE, TOUCH } from '../character/state/tolerances';
import { areNarrow, clamp, ONE, ratio, roundProduct, scale } from '../math/fixed';
import { cosine, sine } from '../math/trigonometry';
import { Vector } from '../math/vector';
import { Member } from './member';

// Two capsules, the first at an `offset` from the second. Rounding depends on which is first, so where both must
// get the same answer, that is the one with the lower id. `apart` is the direction from the second to the first.

/** A smaller one (0.007°) is lost in rounding. Long axes that lean by less still have an end that is nearer. */
const LEAST_SQUARED_SINE: i64 = 16;
/** A turn of about 137.5°, which spreads any run of ids evenly round a circle. */
export const GOLDEN_TURN: u32 = 0x61c8_8647;
/** Steps towards the moment of contact. A graze needs most: each halves what is left. */
const MAX_APPROACHES = 16;

/** The second answer of `heightNearest`. */
let nearestOnSecond: i64 = 0;
const kept = Vector.scratch();
const heading = Vector.scratch();
const later = Vector.scratch();

/** Capsules on one axis have no nearest side, so a pile is parted by its ids. */
function partById(apart: Vector, first: Member, second: Member): void {
  const a = first.id * GOLDEN_TURN;
  const b = second.id * GOLDEN_TURN;
  apart.set(cosine(a) - cosine(b), sine(a) - sine(b), 0);
  if (apart.setDirection(apart) === 0) apart.x = ONE;
  first.character.basis.rotate(apart, apart);
}

function areUpright(first: Member, second: Member): bool {
  return first.up.isUp() && second.up.isUp();
}

/** A quick test, which needs no root. True only if the gap is surely over `gap`. */
export function isSurelyOver(gap: i64, first: Member, second: Member): bool {
  const x = first.startX - second.startX;
  const y = first.startY - second.startY;
  const least = first.radius + second.radius + gap + NOISE;
  return areUpright(first, second) && areNarrow(x, y, least) && x * x + y * y > least * least;
}

/** How far up the first's axis the point is that is nearest the second's. */
function heightNearest(first: Member, second: Member, offset: Vector): i64 {
  const closeness = first.up.along(second.up);
  const alongFirst = offset.along(first.up);
  const alongSecond = offset.along(second.up);
  const squaredSine = ONE - roundProduct(closeness * closeness);
  let height: i64 = 0;
  if (!first.up.equals(second.up))
    height = clamp(
      ratio(scale(alongSecond, closeness) - alongFirst, max(squaredSine, LEAST_SQUARED_SINE)),
      0,
      first.length,
    );
  nearestOnSecond = clamp(scale(height, closeness) + alongSecond, 0, second.length);
  return clamp(scale(nearestOnSecond, closeness) - alongFirst, 0, first.length);
}

/** Sets `apart` to the shortest way from the second's axis to the first's. */
function joinAxes(apart: Vector, first: Member, second: Member, offset: Vector): void {
  apart.setAdvanced(offset, first.up, heightNearest(first, second, offset));
  apart.advance(second.up, -nearestOnSecond);
}

/** The gap between the capsules, negative for an overlap. Sets `apart`. */
export function gapBetween(apart: Vector, first: Member, second: Member, offset: Vector): i64 {
  if (TAKES_SHORT_CUTS && areUpright(first, second))
    apart.set(offset.x, offset.y, offset.z - clamp(offset.z, -first.length, second.length));
  else joinAxes(apart, first, second, offset);
  const distance = apart.setDirection(apart);
  if (distance <= 4 * NOISE) partById(apart, first, second);
  return distance - first.radius - second.radius;
}

/** The gap as a plane across `apart` shows it, which is never more than the true one. */
export function gapAcross(apart: Vector, first: Member, second: Member, offset: Vector): i64 {
  if (TAKES_SHORT_CUTS && apart.z === 0 && areUpright(first, second))
    return offset.along(apart) - first.radius - second.radius;
  const lowest = min<i64>(scale(first.length, first.up.along(apart)), 0);
  const highest = max<i64>(scale(second.length, second.up.along(apart)), 0);
  return offset.along(apart) + lowest - highest - first.radius - second.radius;
}

/**
 * Sets `apart` to the normal of a plane between the capsules: one that they would not cross in the course of
 * `move` if there is any, and otherwise the one they would meet on. Returns the gap across it at the start.
 */
export function findSeparatingPlane(apart: Vector, first: Member, second: Member, offset: Vector, move: Vector): i64 {
  gapBetween(apart, first, second, offset);
  let gap = gapAcross(apart, first, second, offset);
  for (let round = 0; round < MAX_APPROACHES; round++) {
    const closing = -move.along(apart);
    if (gap >= closing || gap <= TOUCH) break;
    kept.copy(apart);
    later.setScaled(move, ratio(gap, closing));
    later.add(offset);
    const isMet = gapBetween(apart, first, second, later) <= TOUCH;
    if (move.along(apart) > 0) {
      // They have passed each other, and did so on a plane along the move.
      heading.setDirection(move);
      apart.flatten(heading);
      if (apart.setDirection(apart) === 0) apart.copy(kept);
    }
    const nextGap = gapAcross(apart, first, second, offset);
    if (nextGap < 0) {
      apart.copy(kept);
      break;
    }
    gap = nextGap;
    if (isMet) break;
  }
  return gap;
}

/** The point on one capsule that is nearest another, which lies along `towards`. Side by side, it is half-way up what they share. */
export function findMeetingPoint(out: Vector, member: Member, other: Member, towards: Vector): void {
  later.setDifference(other.start, member.start);
  const bottom = later.along(member.up);
  const top = bottom + scale(other.length, other.up.along(member.up));
  let height = (clamp(bottom, 0, member.length) + clamp(top, 0, member.length)) / 2;
  later.setMultiple(later, -1);
  if (!member.up.equals(other.up)) height = heightNearest(member, other, later);
  out.setAdvanced(member.start, member.up, height);
  out.advance(towards, member.radius);
}
