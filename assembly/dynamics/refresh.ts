import { Manifold, Manifolds } from '../collision/manifold';
import { findManifolds, MAX_MARGIN } from '../collision/narrow-phase';
import { ShapeKind } from '../collision/shape';
import { clamp, METRE, ONE, ratio, scale } from '../math/fixed';
import { Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { PropContact, Records, toShort } from './contact';
import { Pair } from './pair';
import { CONTACT_MARGIN, Step } from './step';

// Keeps a pair's contacts while it barely moves, and otherwise asks the narrow phase and hands the impulses on.

/** A pair keeps its points while it moves less than its thickness, or 30 cm, over two to these powers. */
const FACE_KEEPING_BITS: i64 = 5;
/** Fewer than three points may be those of something that rolls, and a kept point would brake that. */
const POINT_KEEPING_BITS: i64 = 9;
const KEEPING_SIZE: i64 = (3 * METRE) / 10;
/** A fast prop is moved along its way this often at most, and looks this far ahead at least. */
const MAX_ADVANCES: i64 = 16;
const LEAST_LOOK_AHEAD: i64 = METRE / 4;
/** It has hit what it comes this near to (2.5 mm). */
const TOUCHING: i64 = CONTACT_MARGIN >> 3;
/** The cosine of 20°. A manifold takes over the impulses of one whose normal is nearer than this. */
export const LIKE_NORMAL: i64 = 1008987269;

const manifolds = Manifolds.reserve();
/** The prop's shape in the space of the other's shape, where the manifolds were found. */
const pose = Pose.reserve();
const travel = Vector.scratch();
const outset = Vector.scratch();
const normal = Vector.scratch();
const point = Vector.scratch();

/** For a pair's records from the last step, of which there is at least one. */
export function areContactsKept(pair: Pair, start: usize, end: usize): bool {
  const first = changetype<PropContact>(start);
  const otherProp = pair.otherProp;
  let size = min(pair.prop.leastExtent, KEEPING_SIZE);
  if (otherProp) size = min(size, otherProp.leastExtent);
  let bits = FACE_KEEPING_BITS;
  for (let at = start; at < end; at = changetype<PropContact>(at).end)
    if (changetype<PropContact>(at).pointCount < 3) bits = POINT_KEEPING_BITS;
  first.getShift(point, pair.origin);
  const turn = first.firstRow.spanFrom(pair.rowX) + first.secondRow.spanFrom(pair.rowY);
  return point.span() + pair.travel.span() + scale(pair.prop.reach, min(turn, ONE)) < size >> bits;
}

function leastGapOf(manifold: Manifold): i64 {
  let least = manifold.pointAt(0).gap;
  for (let index = 1; index < manifold.count; index++) least = min(least, manifold.pointAt(index).gap);
  return least;
}

/**
 * The planes of a wide margin would turn a fast prop aside from a corner that it is going to miss. So it is moved from
 * plane to plane, as in conservative advancement, and gets the manifolds of where it hits. Returns that share of its way.
 */
function advanceToContact(pair: Pair, margin: i64, length: i64): i64 {
  const prop = pair.prop;
  const lookAhead = min(max(max(prop.reach, LEAST_LOOK_AHEAD), length / (MAX_ADVANCES / 2)), MAX_MARGIN >> 1);
  let time: i64 = 0;
  let firstGap = i64.MAX_VALUE;
  outset.copy(pose.origin);
  for (let round: i64 = 1; round <= MAX_ADVANCES; round++) {
    const left = scale(length, ONE - time);
    findManifolds(manifolds, prop.body.shape, pair.other.shape, pose, margin + min(left, lookAhead));
    let share = left > lookAhead ? ratio(lookAhead, length) : ONE;
    let hasHit = false;
    let isClear = true;
    let leastGap = i64.MAX_VALUE;
    for (let index = 0; index < manifolds.count; index++) {
      const closing = -travel.along(manifolds.at(index));
      const gap = leastGapOf(manifolds.at(index));
      const isTouching = gap <= TOUCHING;
      leastGap = min(leastGap, gap);
      // It may slide over a floor on its way to a wall, while its centre stays well above that.
      const room = isTouching ? clamp(gap + (prop.leastExtent >> 1), 0, CONTACT_MARGIN) : gap;
      if (scale(closing, ONE - time) <= room) continue;
      isClear = false;
      hasHit = hasHit || isTouching;
      share = min(share, ratio(gap, closing));
    }
    if (round === 1 && isClear && !pair.otherProp) firstGap = leastGap;
    if (isClear && time + share >= ONE && firstGap < leastGap - TOUCHING) {
      // It only leaves this body. Something else may yet stop it, as a floor does a ball that bounces under a press.
      pose.origin.copy(outset);
      findManifolds(manifolds, prop.body.shape, pair.other.shape, pose, margin + min(length, lookAhead));
      return 0;
    }
    if (hasHit || time + share >= ONE || round === MAX_ADVANCES) break;
    time += share;
    point.setScaled(travel, share);
    pose.origin.add(point);
  }
  return time;
}

/** Valid until the next call. */
export function collidePair(step: Step, pair: Pair): Manifolds {
  const prop = pair.prop;
  const otherProp = pair.otherProp;
  travel.copy(pair.travel);
  if (prop.isOffset || (otherProp && otherProp.isOffset)) {
    pose.setRelative(otherProp ? otherProp.pose : pair.space, prop.pose);
    if (otherProp) otherProp.principal.rotate(travel, travel);
  } else {
    pose.copyPose(pair);
  }
  // Two props seldom both swing their furthest points straight at each other, and little comes of it if they do.
  const swing = otherProp
    ? max(prop.swing, otherProp.swing)
    : prop.swing + prop.shove + scale(prop.reach, pair.other.angleBound) / step.count;
  const length = travel.length();
  if (length > max(prop.leastExtent >> 1, CONTACT_MARGIN)) {
    if (!otherProp && pair.other.shape.kind > ShapeKind.Hull) prop.isSkimming = true;
    pair.lead.setScaled(pair.travel, advanceToContact(pair, min(CONTACT_MARGIN + swing, MAX_MARGIN >> 1), length));
  } else {
    findManifolds(
      manifolds,
      prop.body.shape,
      pair.other.shape,
      pose,
      clamp(swing + length, CONTACT_MARGIN, MAX_MARGIN),
    );
  }
  return manifolds;
}

/** Among a pair's records from the last step: the one with this key, or else any, whose normal is like `normal`. */
function findForebear(start: usize, end: usize, key: u32): PropContact | null {
  let found: PropContact | null = null;
  for (let at = start; at < end; at = changetype<PropContact>(at).end) {
    const contact = changetype<PropContact>(at);
    contact.normal.read(point);
    if (point.along(normal) > LIKE_NORMAL && (!found || contact.key === key)) found = contact;
  }
  return found;
}

/** What the points that have gone bore is shared among the new ones that touch. */
function inheritImpulses(contact: PropContact, manifold: Manifold, forebear: PropContact): void {
  forebear.friction.read(point);
  contact.friction.write(point);
  contact.twist = forebear.twist;
  let left: i64 = 0;
  for (let former = 0; former < <i32>forebear.pointCount; former++) left += forebear.pointAt(former).impulse;
  let heirs = 0;
  for (let index = 0; index < manifold.count; index++) {
    const own = contact.pointAt(index);
    let former = <i32>forebear.pointCount - 1;
    while (former >= 0 && forebear.pointAt(former).feature !== own.feature) former--;
    if (former >= 0) own.impulse = forebear.pointAt(former).impulse;
    else if (manifold.pointAt(index).gap < CONTACT_MARGIN >> 4) heirs |= 1 << index;
    left -= own.impulse;
  }
  for (let index = 0; index < manifold.count && left > 0; index++)
    if (heirs & (1 << index)) contact.pointAt(index).impulse = toShort(left / popcnt(heirs));
}

/** Appends the record of a manifold that `collidePair` has just found. The range is the pair's from the last step. */
export function recordManifold(list: Records, pair: Pair, manifold: Manifold, start: usize, end: usize): PropContact {
  const contact = changetype<PropContact>(list.end);
  const prop = pair.prop;
  const otherProp = pair.otherProp;
  contact.propId = prop.id;
  contact.otherId = pair.other.id;
  contact.key = manifold.key;
  contact.pointCount = manifold.count;
  list.bytes = contact.end - list.start;
  normal.copy(manifold.normal);
  if (otherProp && otherProp.isOffset) otherProp.principal.unrotate(normal, normal);
  contact.normal.write(normal);
  point.clear();
  contact.friction.write(point);
  contact.twist = 0;
  contact.placeX = <i32>pair.originX;
  contact.placeY = <i32>pair.originY;
  contact.placeZ = <i32>pair.originZ;
  contact.firstRow.write(pair.rowX);
  contact.secondRow.write(pair.rowY);
  // A surface that it has left behind on the way is no nearer at the start than where it was found.
  const closed = max<i64>(-pair.lead.along(normal), 0);
  for (let index = 0; index < manifold.count; index++) {
    const found = manifold.pointAt(index);
    const own = contact.pointAt(index);
    point.setAdvanced(found.position, manifold.normal, found.gap);
    point.subtract(pose.origin);
    pose.unrotate(point, point);
    if (prop.isOffset) prop.principal.toInner(point, point);
    own.position.write(point);
    pair.rotate(point, point);
    own.height = toShort(found.gap + closed - point.along(normal));
    own.feature = found.id;
    own.impulse = 0;
  }
  const forebear = findForebear(start, end, manifold.key);
  if (forebear) inheritImpulses(contact, manifold, forebear);
  return contact;
}
