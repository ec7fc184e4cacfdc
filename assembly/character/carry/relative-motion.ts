import { List } from '../../base/storage';
import { Body } from '../../body/body';
import { bulge, carriedBulge, poseAt } from '../../body/delta';
import { Bounds } from '../../collision/bounds';
import { mayOccupy } from '../../collision/gathering';
import { scale } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { longestPush } from '../collide/depenetration';
import { findBodiesNear } from '../collide/near-bodies';
import { axesAt } from '../state/axes';
import { Character } from '../state/character';

// Bounds how far a capsule moves relative to the bodies near it, as conservative advancement does.

/** Where a capsule is at one moment of the tick. It starts with the lower cap, in the world. */
@unmanaged
export class Moment extends Vector {
  topX: i64;
  topY: i64;
  topZ: i64;
  /** The lower cap in the carrier's space. */
  anchorX: i64;
  anchorY: i64;
  anchorZ: i64;
  time: i64;

  @inline static reserve(): Moment {
    return changetype<Moment>(memory.data(offsetof<Moment>(), 8));
  }

  @inline get top(): Vector {
    return Vector.inside(this, offsetof<Moment>('topX'));
  }

  @inline get anchor(): Vector {
    return Vector.inside(this, offsetof<Moment>('anchorX'));
  }

  /** Derives both caps from the anchor and the time. */
  locate(character: Character): void {
    const carrier = character.carrier;
    if (carrier) poseAt(carrier, this.time).toOuter(this, this.anchor);
    else this.copy(this.anchor);
    this.top.set(0, 0, 2 * character.halfHeight);
    if (character.frame) axesAt(character, this.time).rotate(this.top, this.top);
    this.top.add(this);
  }
}

const region = Bounds.scratch();
const first = Vector.scratch();
const second = Vector.scratch();

/** How far a carried capsule strays from the straight way between two moments. */
function carryBulge(character: Character, from: Moment, to: Moment): i64 {
  const carrier = character.carrier;
  const frame = character.frame;
  const span = to.time - from.time;
  let stray: i64 = carrier ? carrier.stray : 0;
  if (carrier && carrier.isTurning) {
    second.setDifference(to.anchor, from.anchor);
    stray = carriedBulge(carrier, from.anchor, second.span(), span);
  }
  if (frame && frame.isTurning) stray += bulge(2 * character.halfHeight, scale(frame.angleBound, span));
  return stray;
}

/** The travel of one cap in a body's space. Stretches `region` over it. */
function travelIn(
  body: Body,
  start: Vector,
  startTime: i64,
  end: Vector,
  endTime: i64,
  isFirst: bool,
  limit: i64,
): i64 {
  poseAt(body, startTime).toInner(first, start);
  poseAt(body, endTime).toInner(second, end);
  if (isFirst) region.setPoint(first);
  else region.include(first);
  region.include(second);
  second.subtract(first);
  return second.span() <= limit ? second.span() : second.length();
}

/** How far the way between two moments, seen from a turning body, strays from a straight one. */
function turnBulge(body: Body, character: Character, from: Moment, to: Moment): i64 {
  const span = to.time - from.time;
  const angle = scale(body.angleBound, span);
  first.setDifference(to, body.center);
  second.setDifference(to, from);
  const passing = second.span() + scale(body.travel.span(), span);
  const distance = first.span() + body.travel.span() + second.span() + 2 * character.halfHeight;
  return bulge(distance, angle) + scale(passing, angle >> 2);
}

function marginOf(character: Character, from: Moment, to: Moment): i64 {
  return character.radius + longestPush(character.radius) + carryBulge(character, from, to);
}

/** The bodies that the capsule may touch between two moments. Valid until the next search. */
export function findBodiesOnWay(character: Character, from: Moment, to: Moment): List<Body> {
  region.setPoint(from);
  region.include(from.top);
  region.include(to);
  region.include(to.top);
  region.grow(marginOf(character, from, to));
  return findBodiesNear(character, region, true, character.mask);
}

/**
 * The furthest that the capsule moves between two moments, relative to any of these bodies that it may touch on the
 * way. Below `limit` the answer may be too high.
 */
export function relativeTravel(character: Character, nearby: List<Body>, from: Moment, to: Moment, limit: i64): i64 {
  let furthest: i64 = 0;
  for (let index = 0; index < nearby.count; index++) {
    const body = nearby.at(index);
    const lower = travelIn(body, from, from.time, to, to.time, true, limit);
    const travel = max(lower, travelIn(body, from.top, from.time, to.top, to.time, false, limit));
    if (travel <= furthest) continue;
    if (travel > limit) {
      const margin = marginOf(character, from, to);
      region.grow(body.isTurning ? margin + turnBulge(body, character, from, to) : margin);
      region.grow(body.stray);
      if (!mayOccupy(body.shape, region)) continue;
    }
    furthest = travel;
  }
  return furthest;
}
