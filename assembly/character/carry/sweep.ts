import { Body } from '../../body/body';
import { neighbours } from '../../body/broadphase';
import { poseAt } from '../../body/delta';
import { ONE, scale } from '../../math/fixed';
import { copyRecord } from '../../base/storage';
import { Vector, ZERO } from '../../math/vector';
import { toAxesOf } from '../state/axes';
import { blame, judgePinch, Verdict } from './crush';
import { Character, Limit, MAX_PUSHES } from '../state/character';
import { Moment, relativeTravel } from './relative-motion';
import { comeFrom, endExcuses } from '../collide/contact-filter';
import { pushers, pushOut } from '../collide/depenetration';
import { depthAt, enterAt, squeeze } from '../collide/find-contacts';
import { MAX_SQUEEZE, MAX_SUBSTEPS, TOUCH } from '../state/tolerances';

// Follows a character through a tick in which things near it move. Time is cut so finely that nothing moves
// more than a quarter of a radius relative to the capsule. No surface can then get across its axis between
// two substeps, however thin or fast, so pushing it out after each one always pushes to the right side.

/** A sweep that is done again takes eight times the substeps. With shorter ones than this, that could reach their bound. */
const SHORTEST_SPAN_TO_REDO: i64 = ONE >> 7;

const from = Moment.reserve();
const to = Moment.reserve();
const push = Vector.scratch();
const offset = Vector.scratch();

function tryPush(character: Character, squeezed: i64): bool {
  enterAt(character, to, to.anchor, to.time);
  comeFrom(from, from.time);
  squeeze(squeezed);
  return pushOut(push, ZERO);
}

/** Second thoughts before a pinch is believed: it may have been this tight already, or can stay behind. */
function tryHarder(character: Character): bool {
  enterAt(character, from, from.anchor, from.time);
  // Only half of what a walk allows, so that whoever a mover has squeezed can still walk out.
  const depth = min(depthAt(ZERO), MAX_SQUEEZE >> 1);
  if (depth > 0 && tryPush(character, depth)) return true;
  offset.setDifference(to, from);
  if (offset.isZero() || offset.span() > character.radius >> 3) return tryPush(character, depth);
  const carrier = character.carrier;
  if (carrier) poseAt(carrier, to.time).toInner(to.anchor, from);
  else to.anchor.copy(from);
  to.locate(character);
  character.isDisplaced = true;
  character.isStalled = true;
  return tryPush(character, depth);
}

function acceptPush(character: Character): void {
  if (!push.isZero()) {
    toAxesOf(character.carrier, push, character, to.time);
    to.anchor.add(push);
    to.locate(character);
    character.isDisplaced = true;
  }
  copyRecord(from, to);
}

/** Keeps the surfaces that it ends the tick against. */
function keepPushes(character: Character): void {
  for (let index = 0; index < pushers.count && <i32>character.pushCount < MAX_PUSHES; index++) {
    if (!pushers.isBinding(index)) continue;
    const kept = character.pushAt(character.pushCount++);
    kept.copy(pushers.at(index));
    kept.body = changetype<Body>(pushers.at(index).body);
  }
}

/** With no answer to be had, everything near that moves must hold. */
function giveUp(character: Character, limit: Limit): void {
  if (character.limit === Limit.None) character.limit = limit;
  blame(character.carrier);
  blame(character.frame);
  for (let index = 0; index < neighbours.count; index++) blame(neighbours.at(index));
}

function begin(character: Character): void {
  character.isStalled = false;
  from.anchor.copy(character.anchor);
  from.time = 0;
  from.locate(character);
}

function runSubsteps(character: Character, drift: Vector): void {
  let longest = character.radius >> 2;
  // A wedge throws the capsule out many times faster than it closes, so a pinch is only believed on this scale.
  const finest = max(character.radius >> 5, 4 * TOUCH);
  let hasPushedCoarsely = false;
  let hasExcused = false;
  let span = ONE;
  for (let substep = 0; substep < MAX_SUBSTEPS && span > 0; substep++) {
    // Even parts, because a sliver of time at the end would meet none of the surfaces that it ends against.
    const timeLeft = ONE - from.time;
    span = span >= timeLeft ? timeLeft : timeLeft / ((timeLeft + span - 1) / span);
    to.time = from.time + span;
    to.anchor.set(
      from.anchorX + scale(drift.x, to.time) - scale(drift.x, from.time),
      from.anchorY + scale(drift.y, to.time) - scale(drift.y, from.time),
      from.anchorZ + scale(drift.z, to.time) - scale(drift.z, from.time),
    );
    to.locate(character);
    const travel = relativeTravel(character, from, to, longest);
    if (travel > longest) {
      span /= travel / longest + 1;
      continue;
    }
    if (!tryPush(character, 0)) {
      if (travel > finest) {
        span >>= 1;
        continue;
      }
      if (hasPushedCoarsely && !hasExcused) {
        // A long push can go round a corner, into a pocket that short ones would have kept it out of.
        hasPushedCoarsely = false;
        longest = finest;
        begin(character);
        continue;
      }
      if (!tryHarder(character)) {
        const verdict = judgePinch(character, from, to);
        hasExcused = verdict === Verdict.Excused;
        if (hasExcused) continue;
        if (verdict === Verdict.Nobody) giveUp(character, Limit.None);
        return;
      }
    }
    hasPushedCoarsely = hasPushedCoarsely || (travel > finest && span >= SHORTEST_SPAN_TO_REDO && !push.isZero());
    acceptPush(character);
    if (from.time === ONE) {
      keepPushes(character);
      return;
    }
    if (2 * travel <= longest) span *= 2;
  }
  giveUp(character, Limit.Substeps);
}

/** `drift` is what its inherited velocity, or its slip over the ground, adds to its anchor in this tick. Changes no state. */
export function sweep(character: Character, drift: Vector): void {
  begin(character);
  runSubsteps(character, drift);
  endExcuses();
  character.displaced.copy(from.anchor);
}
