import { hasTriggers, movers } from '../body/bodies';
import { Body } from '../body/body';
import { findBodies } from '../body/broadphase';
import { isDescendant } from '../body/hierarchy';
import { Limit } from '../character/state/character';
import { Bounds } from '../collision/bounds';
import { Manifolds } from '../collision/manifold';
import { findManifolds } from '../collision/narrow-phase';
import { castWay } from '../dynamics/backstop';
import { pairOf, Records } from '../dynamics/contact';
import { sortById } from '../dynamics/pairs';
import { Prop, props } from '../dynamics/prop';
import { Constraint, ConstraintKind, Step } from '../dynamics/step';
import { METRE, ONE } from '../math/fixed';
import { Pose } from '../math/pose';
import { Vector } from '../math/vector';
import { EventKind, emit, emitHit, MAX_PROP_HITS, MAX_PROP_TRIGGERS } from '../world/events';

// The `hit` and trigger events of props.

/** A prop enters a trigger this deep (1 mm), and leaves this far out, so that one at the surface gives no events. */
const TRIGGER_SLACK: i64 = METRE >> 10;

/** A u64 for each prop in each trigger, as `pairOf` makes it, in rising order. It outlasts a removal until the next step. */
export const visits = Records.create();
const draft = Records.create();
/** False only if no body has been edited or restored since the last step. It saves work, and is not state. */
let mayHaveChanged = false;
let cursor: usize = 0;

const manifolds = Manifolds.reserve();
const pose = Pose.reserve();
const region = Bounds.scratch();
const normal = Vector.scratch();
const start = Vector.scratch();

function announceHit(constraint: Constraint, prop: Prop, other: Body, sign: i64, speed: i64): void {
  const own = prop.body.policies.hitSpeed;
  if (speed < (other.prop ? own : min(own, other.policies.hitSpeed)) || <i32>prop.hitCount === MAX_PROP_HITS) return;
  prop.hitCount++;
  normal.setMultiple(constraint.normal, sign);
  emitHit(EventKind.PropHit, 0, other.id, prop.id, constraint.point, normal, speed);
}

/** After a solve. The manifolds of one pair come together, and give one event. */
export function announceHits(step: Step): void {
  let lastPair: u64 = 0;
  for (let index = 0; step.hasBounces && index < step.constraints.count; index++) {
    const constraint = step.constraints.at(index);
    if (constraint.kind !== ConstraintKind.Contact) continue;
    const other = changetype<Body>(constraint.other);
    const otherProp = constraint.otherProp;
    let speed: i64 = 0;
    for (let at = 0; at < constraint.count; at++)
      if (constraint.rowAt(at).hasPushed) speed = max(speed, constraint.approachAt(at));
    if (speed === 0 || pairOf(constraint.prop.id, other.id) === lastPair) continue;
    lastPair = pairOf(constraint.prop.id, other.id);
    announceHit(constraint, constraint.prop, other, 1, speed);
    if (otherProp) announceHit(constraint, otherProp, constraint.prop.body, -1, speed);
  }
}

export function makeRoomForVisits(): void {
  const bytes = <usize>(props.count * MAX_PROP_TRIGGERS) * 8;
  visits.ensure(bytes);
  draft.ensure(bytes);
  expectVisits();
}

export function expectVisits(): void {
  mayHaveChanged = true;
}

/** Tells of the visits before a pair, which have ended. Returns whether that pair is the next, and passes it if so. */
function endVisitsBefore(pair: u64): bool {
  for (; cursor < visits.end && load<u64>(cursor) <= pair; ) {
    const visit = load<u64>(cursor);
    cursor += 8;
    if (visit === pair) return true;
    emit(EventKind.PropExit, 0, <u32>visit, <u32>(visit >> 32));
  }
  return false;
}

function keepVisit(pair: u64): void {
  store<u64>(draft.end, pair);
  draft.bytes += 8;
}

function isInside(body: Body, trigger: Body, slack: i64): bool {
  pose.setRelative(trigger.pose, body.pose);
  findManifolds(manifolds, body.shape, trigger.shape, pose, TRIGGER_SLACK);
  for (let index = 0; index < manifolds.count; index++) {
    for (let at = 0; at < manifolds.at(index).count; at++) if (manifolds.at(index).pointAt(at).gap < slack) return true;
  }
  return false;
}

function visitTriggers(prop: Prop): void {
  const body = prop.body;
  region.copy(body.bounds);
  start.setDifference(body.center, body.travel);
  region.include(start);
  region.grow(TRIGGER_SLACK);
  const found = sortById(findBodies(region, true, null, (<u64>prop.mask) << 32));
  let count = 0;
  for (let index = 0; index < found.count; index++) {
    const trigger = found.at(index);
    if (!trigger.isTrigger || isDescendant(trigger, body)) continue;
    const pair = pairOf(prop.id, trigger.id);
    const wasIn = endVisitsBefore(pair);
    const mayEnter = count < MAX_PROP_TRIGGERS;
    const isIn = isInside(body, trigger, wasIn ? TRIGGER_SLACK : -TRIGGER_SLACK);
    let hasCrossed = false;
    if (!isIn && !wasIn && (body.isMoving || trigger.isMoving)) {
      const cast = castWay(trigger, start, 0, body.center, ONE);
      hasCrossed = cast.owner !== 0 && !cast.isInside;
    }
    if (isIn || hasCrossed) count++;
    if (count === MAX_PROP_TRIGGERS + 1 && (isIn || hasCrossed))
      emit(EventKind.LimitReached, 0, prop.id, Limit.Triggers);
    if (mayEnter && !wasIn && (isIn || hasCrossed)) emit(EventKind.PropEnter, 0, trigger.id, prop.id);
    if (mayEnter && isIn) keepVisit(pair);
    else if (wasIn || (mayEnter && hasCrossed)) emit(EventKind.PropExit, 0, trigger.id, prop.id);
  }
}

/** Once the props are where they end the tick. */
export function updateVisits(): void {
  let looksAtAll = mayHaveChanged;
  for (let index = 0; hasTriggers && index < movers.count && !looksAtAll; index++)
    looksAtAll = movers.at(index).isTrigger && movers.at(index).isMoving;
  mayHaveChanged = false;
  cursor = visits.start;
  draft.bytes = 0;
  for (let index = 0; hasTriggers && index < props.count; index++) {
    const prop = props.at(index);
    endVisitsBefore(pairOf(prop.id, 0));
    if (looksAtAll || prop.body.isMoving) visitTriggers(prop);
    else
      for (; cursor < visits.end && <u32>(load<u64>(cursor) >> 32) === prop.id; cursor += 8)
        keepVisit(load<u64>(cursor));
  }
  endVisitsBefore(u64.MAX_VALUE);
  visits.swap(draft);
}
