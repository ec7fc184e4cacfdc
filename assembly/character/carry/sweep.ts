import { copyRecord } from '../../base/storage';
import { bitOf } from '../../body/bodies';
import { Body } from '../../body/body';
import { poseAt } from '../../body/delta';
import { ONE, scale } from '../../math/fixed';
import { Vector, ZERO } from '../../math/vector';
import { ContactQuery } from '../collide/contact-query';
import { depenetrateByPlanes } from '../collide/depenetration';
import { depthAt } from '../collide/find-contacts';
import { PlaneSet } from '../collide/plane-solver';
import { MAX_WORK } from '../collide/work';
import { toAxesOf } from '../state/axes';
import { Character, Limit, MAX_PUSHES } from '../state/character';
import { addImpact, isWallOrCeiling, mayFeelImpacts } from '../state/impacts';
import { returnToPlane } from '../state/locked-axis';
import { MAX_SQUEEZE, MAX_SUBSTEPS, NOISE, TOUCH } from '../state/tolerances';
import { findSharedAncestor, isGripped, requestHold, resolveCrush, Verdict } from './crush';
import { findBodiesOnWay, Moment, relativeTravel } from './relative-motion';
import { beginSeatSweep, hasRoomInSeat } from './seat-sweep';
import { isNarrow } from './wedge';

// Follows a character through a tick in which things near it move. Time is cut so finely that nothing moves
// more than a quarter of a radius relative to the capsule. No surface can then get across its axis between
// two substeps, however thin or fast, so pushing it out after each one always pushes to the right side. So a sweep is
// no shape cast: it is depenetration in substeps.

/** A fine substep is an eighth of a coarse one. Cutting up shorter ones than this could reach their bound. */
const SHORTEST_SPAN_TO_REFINE: i64 = ONE >> 10;
/** Posing a body for a substep costs about four tests. */
const WORK_PER_BODY = 4;
/** After a hold, a character's sweep is done again with at least this budget, since what was costly may now stand still. */
const LEAST_WORK = MAX_WORK >> 8;

const query = ContactQuery.create();
/** The ends of the present substep. */
const from = Moment.reserve();
const to = Moment.reserve();
/** The last push out of the bodies, and the surfaces that made it. */
const push = Vector.scratch();
const pushers = PlaneSet.reserve();
const behind = Vector.scratch();
const offset = Vector.scratch();
/** How deep a body may come into an attached character. */
let seatSlack: i64 = 0;

function tryPush(character: Character, squeezed: i64): bool {
  query.beginAt(character, to, to.anchor, to.time);
  query.sweepStart.copy(from);
  query.sweepStartTime = from.time;
  if (character.isAttached) {
    push.clear();
    return hasRoomInSeat(pushers, query, seatSlack);
  }
  query.squeeze(squeezed);
  return depenetrateByPlanes(push, pushers, query, ZERO) && !isGripped(character, pushers, from, to);
}

/** Before a failed push counts as a crush: the gap may have been this tight already, or the character can stay behind. */
function tryPushSqueezed(character: Character): bool {
  query.beginAt(character, from, from.anchor, from.time);
  // Only half of what a walk allows, so that whoever a mover has squeezed can still walk out.
  const depth = min(depthAt(query, ZERO), MAX_SQUEEZE >> 1);
  if (depth > 0 && tryPush(character, depth)) return true;
  // The head under it is only a plane, which would stay behind too.
  if (character.isOnHead && character.isGrounded) return false;
  // To stay is to keep its place on whatever the bodies that pinch it are all part of.
  const ancestor = findSharedAncestor(character, pushers);
  behind.copy(from);
  if (ancestor) {
    poseAt(ancestor, from.time).toInner(behind, behind);
    poseAt(ancestor, to.time).toOuter(behind, behind);
  }
  offset.setDifference(to, behind);
  if (offset.span() <= NOISE || offset.length() > character.radius >> 3) return tryPush(character, depth);
  const carrier = character.carrier;
  if (carrier) poseAt(carrier, to.time).toInner(to.anchor, behind);
  else to.anchor.copy(behind);
  if (character.isInPlane) returnToPlane(to.anchor, character, to.time);
  to.locate(character);
  character.isDisplaced = true;
  character.isStalled = true;
  return tryPush(character, depth);
}

/** Their speeds are measured when the carry is committed. */
function notePushers(character: Character): void {
  for (let index = 0; index < pushers.count; index++) {
    const plane = pushers.at(index);
    const body = plane.body;
    if (!body || !pushers.isBinding(index) || !isWallOrCeiling(character, plane)) continue;
    offset.set(0, 0, plane.height);
    addImpact(character, body, plane, to, offset, to.time);
  }
}

function acceptPush(character: Character): void {
  if (!push.isZero()) {
    toAxesOf(character.carrier, push, character, to.time);
    to.anchor.add(push);
    to.locate(character);
    character.isDisplaced = true;
    if (mayFeelImpacts(character)) notePushers(character);
  }
  copyRecord(from, to);
}

/** Keeps the surfaces that it ends the tick against. */
function keepPushes(character: Character): void {
  for (let index = 0; index < pushers.count && <i32>character.pushCount < MAX_PUSHES; index++) {
    if (!pushers.isBinding(index) || !pushers.at(index).body) continue;
    const kept = character.pushAt(character.pushCount++);
    kept.copy(pushers.at(index));
    kept.body = changetype<Body>(pushers.at(index).body);
  }
}

/** With no answer to be had, everything that moves near the last substep must hold. False if nothing does. */
function holdAllNear(character: Character): bool {
  const nearby = findBodiesOnWay(character, from, to);
  let hasBlocked = requestHold(character.carrier);
  hasBlocked = requestHold(character.frame) || hasBlocked;
  for (let index = 0; index < nearby.count; index++) hasBlocked = requestHold(nearby.at(index)) || hasBlocked;
  return hasBlocked;
}

/** The character stays where it has got to, so all that could reach it there in the rest of the tick must hold. */
function stopShort(character: Character, isForecast: bool): bool {
  if (character.limit === Limit.None) character.limit = query.isSpent ? Limit.Work : Limit.Substeps;
  // A forecast stops following it, and a hold would falsify what is foreseen for others.
  if (isForecast) return false;
  character.dependencies = u64.MAX_VALUE;
  aimSubstep(character, ZERO, ONE);
  return holdAllNear(character);
}

/** Sets `to` to about `span` after `from`, and returns the span that it chose. */
function aimSubstep(character: Character, drift: Vector, span: i64): i64 {
  // Even parts, because a sliver of time at the end would meet none of the surfaces that it ends against.
  const timeLeft = ONE - from.time;
  const evenSpan = span >= timeLeft ? timeLeft : timeLeft / ((timeLeft + span - 1) / span);
  to.time = from.time + evenSpan;
  to.anchor.set(
    from.anchorX + scale(drift.x, to.time) - scale(drift.x, from.time),
    from.anchorY + scale(drift.y, to.time) - scale(drift.y, from.time),
    from.anchorZ + scale(drift.z, to.time) - scale(drift.z, from.time),
  );
  // A drift is straight, and a turning carrier would bend it out of the plane.
  if (character.isInPlane && returnToPlane(to.anchor, character, to.time)) character.isDisplaced = true;
  to.locate(character);
  return evenSpan;
}

/**
 * Flat faces push the same in one substep as in many. Round a corner, a long push could end in a pocket that short ones
 * keep out of, or go from a wedge that grips to one that does not.
 */
function needsShortPushes(character: Character, span: i64): bool {
  for (let index = 0; index < pushers.count && span >= SHORTEST_SPAN_TO_REFINE; index++)
    if (pushers.at(index).body && !pushers.at(index).isFace) return true;
  return isNarrow(pushers, character.frame);
}

function runSubsteps(character: Character, drift: Vector, isForecast: bool): bool {
  const longest = character.radius >> 2;
  // A wedge pushes the capsule out faster than it closes, so a crush is only believed on this scale.
  const finest = max(character.radius >> 5, 4 * TOUCH);
  let span = ONE;
  for (let substep = 0; substep < MAX_SUBSTEPS && span > 0 && !query.isSpent; substep++) {
    span = aimSubstep(character, drift, span);
    const nearby = findBodiesOnWay(character, from, to);
    for (let index = 0; index < nearby.count; index++) character.dependencies |= bitOf(nearby.at(index));
    query.workLeft -= WORK_PER_BODY * (nearby.count + 1);
    const travel = relativeTravel(character, nearby, from, to, longest);
    if (travel > longest) {
      span /= travel / longest + 1;
      continue;
    }
    const isFree = tryPush(character, 0);
    const allowed = isFree && !needsShortPushes(character, span) ? longest : finest;
    if (travel > allowed) {
      span >>= 1;
      continue;
    }
    if (!isFree && (character.isAttached || !tryPushSqueezed(character))) {
      if (query.isSpent) break;
      const verdict = resolveCrush(query, pushers, from, to, isForecast);
      if (verdict === Verdict.LetThrough) continue;
      return verdict === Verdict.NoCloser ? holdAllNear(character) : verdict === Verdict.Blocked;
    }
    acceptPush(character);
    if (from.time === ONE) {
      keepPushes(character);
      return false;
    }
    if (2 * travel <= allowed) span *= 2;
  }
  return stopShort(character, isForecast);
}

/**
 * Sets `character.displaced` and `pushed`, and changes nothing that is saved. `drift` is what its inherited velocity, or its slip over the ground,
 * adds to its anchor in this tick. True if it blocks a body.
 */
export function sweep(character: Character, drift: Vector, isForecast: bool): bool {
  query.sweepNumber++;
  character.isStalled = false;
  character.impactCount = 0;
  from.anchor.copy(character.anchor);
  from.time = 0;
  from.locate(character);
  const budget = max(MAX_WORK - character.sweepWork, LEAST_WORK);
  query.workLeft = budget;
  if (character.isAttached) seatSlack = beginSeatSweep(query, character, from);
  const hasBlocked = runSubsteps(character, drift, isForecast);
  character.sweepWork += budget - query.workLeft;
  character.pushed.setDifference(from.anchor, character.displaced);
  character.isPushed = !character.pushed.isZero();
  character.displaced.copy(from.anchor);
  return hasBlocked;
}
