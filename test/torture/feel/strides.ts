// Turns what the safety rules know of a tick into strides.
import { boundsOf } from '../../support/bounds.js';
import { GRAVITY, JUMP_SPEED, WALK_SPEED } from '../../support/formulas.js';
import { MAX_OVERLAP } from '../../support/tolerances.js';
import { across, distance, dot, length, subtract, toVec } from '../../support/vectors.js';
import {
  blockEachOther,
  type CharacterView,
  existsFor,
  gapBetween,
  gapBetweenCharacters,
  localAxis,
} from '../../support/view.js';
import { withTraction } from '../rules/contacts.js';
import type { Course } from '../rules/course.js';
import { bearersOf } from '../rules/heads.js';
import type { Allowance } from '../rules/speed.js';
import {
  carrierOf,
  isContained,
  isLoose,
  lengthOf,
  leverageOf,
  MAX_SLOPE,
  mayDetach,
  mayTouch,
  SNAP_DISTANCE,
  STEP_HEIGHT,
  TURN_ROUNDING,
  type Turn,
  travelSeenFrom,
  upAfterCarry,
} from '../rules/turn.js';
import type { Stride } from './stride.js';
import type { Terrain } from './terrain.js';

/** Metres in a tick within which a body is at rest, seen from a character: the rounding of two poses. */
const AT_REST = 1e-6;
/** Radians a second. A blade that turns faster can strike again and again, and each blow is a true change of speed. */
const STEADY_SPIN = 2;
/** Radians in a tick. An up field that turns a capsule faster swings its head into things, which push it. */
const SWIFT_TILT = 0.2;
/** Radii of gap, beyond what the two can walk in a tick, within which one may make way for another. */
const NEIGHBOURLY = 0.5;

function keepsVelocity({ tick }: Turn, body: Course | undefined): boolean {
  for (let link = body; link; link = link.parent) {
    const type = tick.bodySettings.get(link.id)?.motion?.type ?? 'static';
    const isEven = type === 'velocity' && link.isMoving && tick.formerCourses.get(link.id)?.isMoving;
    if (type !== 'static' && !(isEven && link.angle <= STEADY_SPIN * tick.seconds)) return false;
  }
  return true;
}

/** Whether something may have moved it by an amount that a tick's two ends do not show. */
function isBlind(turn: Turn): boolean {
  const { ground, events } = turn;
  if (bearersOf(turn).length > 0) return true;
  if (turn.isUpset || distance(turn.formerUp, turn.gait.up) > (turn.frame?.angle ?? 0) + SWIFT_TILT) return true;
  if (events.some(({ type }) => type === 'overlap' || type === 'limit_reached')) return true;
  return ground !== undefined && (isLoose(turn, ground) || isContained(turn) || mayDetach(turn));
}

function findPush(turn: Turn, start: CharacterView, reach: number): Pick<Stride, 'push' | 'leverage' | 'isPushSteady'> {
  const { tick, from, to, frame } = turn;
  const blind = { push: Infinity, leverage: 1, isPushSteady: false };
  if (isBlind(turn)) return blind;
  const carrier = carrierOf(turn);
  const isCarried = carrier?.isMoving || frame?.isMoving;
  const [around, travel] = [boundsOf([...from.axis, ...to.axis]), distance(start.axis[0], to.axis[0])];
  const margin = to.radius + reach + travel + (isCarried ? distance(start.axis[1], from.axis[1]) : 0);
  const found = { push: 0, leverage: 1, isPushSteady: true };
  for (const body of tick.courses.values()) {
    const { kind } = body.to;
    if (kind === 'trigger' || (kind === 'solid' && !body.isMoving && !isCarried)) continue;
    if (!existsFor(to, body.to) || !body.mayReach(around, margin)) continue;
    // It is eased out of a `report` body, and lifted onto one-way ground.
    if (kind !== 'solid' && gapBetween(from, body.from, 0) < -MAX_OVERLAP / 2) return blind;
    const [first, last] = [localAxis(from, body.from), localAxis(start, body.to)];
    const slip = Math.max(distance(first[0], last[0]), distance(first[1], last[1]));
    if (slip <= AT_REST + TURN_ROUNDING * length(first[0]) || !mayTouch(turn, body, reach)) continue;
    // In an up field, a push on the end that is nearer the centre takes the other end further.
    if (frame && tick.bodySettings.get(frame.id)?.up_field) return blind;
    const spin = body.angle + (carrier?.angle ?? 0);
    found.push += travelSeenFrom(turn, body, start) + spin * (to.radius + travel);
    found.leverage = Math.max(found.leverage, leverageOf(tick.bodySettings.get(body.id)));
    found.isPushSteady &&= keepsVelocity(turn, body) && keepsVelocity(turn, carrier) && body !== carrier;
  }
  return found;
}

export function strideOf(turn: Turn, allowance: Allowance, terrain: Terrain, isSteady: boolean): Stride {
  const { tick, settings, character, from, to, frame } = turn;
  const [start, up] = [turn.carried, upAfterCarry(turn)];
  const move = subtract(to.axis[0], start.axis[0]);
  const hasField = frame && tick.bodySettings.get(frame.id)?.up_field;
  const { push, leverage, isPushSteady } = findPush(turn, start, allowance.reach);
  const stride: Stride = {
    id: turn.id,
    seconds: tick.seconds,
    build: {
      walkSpeed: settings.walk_speed ?? WALK_SPEED,
      jumpSpeed: settings.jump_speed ?? JUMP_SPEED,
      gravity: settings.gravity ?? GRAVITY,
      maxSlope: settings.max_slope ?? MAX_SLOPE,
      stepHeight: settings.step_height ?? STEP_HEIGHT,
      snapDistance: settings.snap_distance ?? SNAP_DISTANCE,
      acceleration: withTraction(turn, from.ground, settings.acceleration ?? Infinity),
      isInPlane: Boolean(settings.lock_axis),
      pushes: settings.pushes_characters,
    },
    up,
    start,
    end: to,
    terrain,
    level: across(move, up),
    rise: dot(move, up),
    wish: toVec(character.get_world_move_velocity()),
    isSteady,
    isUpset: turn.isUpset,
    isUpright: !frame || (!hasField && character.get_reference_frame_gravity()),
    events: turn.events.map(({ type }) => type),
    reach: allowance.reach,
    thrown: allowance.thrown,
    swing: hasField ? distance(turn.formerUp, turn.gait.up) * lengthOf(to) : 0,
    push,
    leverage,
    isPushSteady,
    crowd: [],
  };
  stride.crowd.push(stride);
  return stride;
}

/** Joins the crowds of those who may have met. Two with different carriers can be brought together by any amount. */
export function gather(strides: Stride[], turns: Turn[]): void {
  const spans = strides.map(({ start, end, reach }, index) => {
    const carry = distance(start.axis[0], turns[index].from.axis[0]);
    const own = reach + distance(start.axis[0], end.axis[0]) + (NEIGHBOURLY * end.radius) / 2;
    return { own, carry, far: own + carry + Math.max(lengthOf(start), lengthOf(end)) };
  });
  for (let index = 0; index < strides.length; index++) {
    const [one, span] = [strides[index], spans[index]];
    for (let next = index + 1; one.end.blocksOthers && next < strides.length; next++) {
      const other = strides[next];
      if (!other.end.blocksOthers || distance(one.end.axis[0], other.end.axis[0]) > span.far + spans[next].far)
        continue;
      const carry = carrierOf(turns[index]) === carrierOf(turns[next]) ? 0 : span.carry + spans[next].carry;
      if (!blockEachOther(one.end, other.end)) continue;
      // One may shove another, and then crouch.
      const gap = Math.min(gapBetweenCharacters(one.end, other.end), gapBetweenCharacters(one.start, other.start));
      if (gap > span.own + spans[next].own + carry) continue;
      if (carry > 0 || !one.isUpright || !other.isUpright || turns[index].frame !== turns[next].frame) {
        for (const stride of [one, other]) Object.assign(stride, { push: Infinity, isPushSteady: false });
      }
      if (one.crowd === other.crowd) continue;
      const joining = other.crowd;
      one.crowd.push(...joining);
      for (const member of joining) member.crowd = one.crowd;
    }
  }
}
