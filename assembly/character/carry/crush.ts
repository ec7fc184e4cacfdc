import { DEBUG } from '../../base/debug';
import { bodies } from '../../body/bodies';
import { Body } from '../../body/body';
import { poseAt } from '../../body/delta';
import { commonAncestor, holderOf, isDescendant, responseOf } from '../../body/hierarchy';
import { Response } from '../../body/policies';
import { findDriver } from '../../dynamics/pinch';
import { ONE, scale } from '../../math/fixed';
import { Vector } from '../../math/vector';
import { ignoreBody, isIgnored } from '../collide/contact-filter';
import { ContactQuery } from '../collide/contact-query';
import { MAX_PLANES, Plane, PlaneSet } from '../collide/plane-solver';
import { axesAt } from '../state/axes';
import { Character, CrushOutcome, MAX_CRUSHERS } from '../state/character';
import { mayHarm } from '../state/crush-warnings';
import { NOISE } from '../state/tolerances';
import { Moment } from './relative-motion';
import { gripsAt, openingAt } from './wedge';

// Crush resolution. When no push gets a character clear, this finds the closers, the bodies that took its room, and
// applies their `crush` responses. The pushers are all the surfaces that the push ran into, and the crushers, which
// the event names, are the bodies of those that left no room. A body holds by staying where it was for this tick:
// `rules/holds.ts` sees to that, and `rules/harm.ts` to damage and death.

export enum Verdict {
  /** Nothing that moves took the room. */
  NoCloser,
  /** A body is blocked, and must hold. */
  Blocked,
  Killed,
  /** A body may enter the character, and the sweep can go on without it. */
  LetThrough,
}

/** A surface that advances less than this (0.25 µm) in a substep is only rounding. */
const STILL: i64 = 4;
/** Each pose between a body and the ancestor that it is judged against rounds by this much more. */
const STILL_PER_LEVEL: i64 = 8;

/** Each back-up rewinds a body twice as far as the one before, so the seventh goes back 64 ticks. */
const MAX_BACK_UPS: u8 = 7;

const point = Vector.scratch();
const earlier = Vector.scratch();
const normal = Vector.scratch();
const closers = memory.data((MAX_PLANES + 1) * sizeof<usize>(), 8);
let closerCount = 0;

/** Marks a body to hold, once every character has been tried. False if it does not move anyway. */
export function requestHold(body: Body | null): bool {
  if (!body || !body.isMoving) return false;
  body.isBlocked = true;
  return true;
}

/** Adds a body to those that the character's `crush` event names. */
function addCrusher(character: Character, body: Body, isCloser: bool): void {
  if (MAX_CRUSHERS > 8) ERROR('`closerBits` has a bit for each crusher.');
  const count = <i32>character.crusherCount;
  let index = 0;
  while (index < count && character.crusherAt(index) !== body.id) index++;
  if (index === MAX_CRUSHERS) return;
  store<u32>(character.crushers + <usize>index * 4, body.id);
  character.crusherCount = <u8>max(count, index + 1);
  if (isCloser) character.closerBits |= (<u8>1) << (<u8>index);
}

function closerAt(index: i32): Body {
  return load<Body>(closers + <usize>index * sizeof<usize>());
}

function addCloser(body: Body): void {
  if (DEBUG) assert(closerCount <= MAX_PLANES, 'Too many closers');
  store<Body>(closers + <usize>closerCount * sizeof<usize>(), body);
  closerCount++;
}

/** The body behind a plane that left no room. */
function bindingBody(pushers: PlaneSet, index: i32): Body | null {
  return pushers.isBinding(index) ? pushers.at(index).body : null;
}

/** Whether the plane of a locked axis left no room. It pinches as a wall of the character's frame would. */
function isLockBinding(pushers: PlaneSet): bool {
  for (let index = 0; index < pushers.count; index++)
    if (pushers.isBinding(index) && !pushers.at(index).body) return true;
  return false;
}

function movingBindingBody(pushers: PlaneSet, index: i32): Body | null {
  const body = bindingBody(pushers, index);
  return body && body.isMoving ? body : null;
}

/** Sets `point` to how far the body's surface moves where it touches, seen from `observer`, and `normal` to its normal. */
function findSurfaceTravel(
  character: Character,
  plane: Plane,
  body: Body,
  observer: Body | null,
  from: Moment,
  to: Moment,
): void {
  const basis = axesAt(character, to.time);
  point.set(0, 0, plane.height);
  point.advance(plane, -character.radius);
  basis.rotate(point, point);
  basis.rotate(normal, plane);
  point.add(to);
  poseAt(body, to.time).toInner(earlier, point);
  poseAt(body, from.time).toOuter(earlier, earlier);
  if (observer) {
    poseAt(observer, from.time).toInner(earlier, earlier);
    poseAt(observer, to.time).toOuter(earlier, earlier);
  }
  point.subtract(earlier);
}

/** Whether the body's surface advances on the capsule, seen from `observer`. A floor that slides under it does not. */
function isClosing(
  character: Character,
  plane: Plane,
  body: Body,
  observer: Body | null,
  from: Moment,
  to: Moment,
): bool {
  if (body === observer) return false;
  findSurfaceTravel(character, plane, body, observer, from, to);
  return point.along(normal) > STILL + STILL_PER_LEVEL * (body.prop ? 2 : <i64>body.depth);
}

/** The nearest ancestor that all the pinching bodies share. Its motion takes no room from the character. */
export function findSharedAncestor(character: Character, pushers: PlaneSet): Body | null {
  let ancestor: Body | null = null;
  let isFirst = true;
  for (let index = 0; index < pushers.count; index++) {
    let body = bindingBody(pushers, index);
    if (!body) continue;
    // A prop goes with its support as a child does with its parent.
    if (body.prop) body = body.support;
    ancestor = isFirst || !body ? body : commonAncestor(ancestor, body);
    isFirst = false;
  }
  if (!isLockBinding(pushers)) return ancestor;
  const frame = character.frame;
  return frame ? commonAncestor(ancestor, frame) : null;
}

/** Its frame, if the plane of a locked axis is one side of a pinch, and that frame moves it against the other. */
function findDragger(character: Character, pushers: PlaneSet, ancestor: Body | null): Body | null {
  const frame = character.frame;
  return frame && frame.isMoving && frame !== ancestor && isLockBinding(pushers) ? frame : null;
}

/** Whether the capsule's turning with its frame, seen from `observer`, swings it against a surface. */
function isSwungAgainst(character: Character, plane: Plane, observer: Body | null, from: Moment, to: Moment): bool {
  point.set(0, 0, plane.height);
  axesAt(character, from.time).rotate(point, point);
  if (observer) {
    poseAt(observer, from.time).unrotate(point, point);
    poseAt(observer, to.time).rotate(point, point);
  }
  axesAt(character, to.time).unrotate(point, point);
  point.z -= plane.height;
  return point.along(plane) > NOISE;
}

/**
 * Whether a push has only squeezed the capsule along a wedge that grips. A surface that slides past another, as a plough
 * does over a floor, takes it along no faster than it goes itself, and so does not grip.
 */
export function isGripped(character: Character, pushers: PlaneSet, from: Moment, to: Moment): bool {
  if (popcnt(pushers.binding) < 2) return false;
  const ancestor = findSharedAncestor(character, pushers);
  const frame = character.frame;
  // With no frame that turns it, it stays upright, and so swings against a ship that rolls under it.
  const turner: Body | null = frame && frame.isTurning ? frame : ancestor;
  const swinger = turner && turner.isTurning && frame !== ancestor ? turner : null;
  const dragger = findDragger(character, pushers, ancestor);
  for (let index = 0; index < pushers.count; index++) {
    const body = bindingBody(pushers, index);
    if (!body || !(body.isMoving || swinger || dragger)) continue;
    const plane = pushers.at(index);
    const opening = openingAt(pushers, index);
    if (swinger && gripsAt(swinger, opening) && isSwungAgainst(character, plane, ancestor, from, to)) return true;
    if (!gripsAt(body, opening) || !isClosing(character, plane, body, dragger ? dragger : ancestor, from, to)) continue;
    // A surface that only slides approaches at `opening` times its speed.
    const leastApproach = min(opening + (opening >> 1), ONE >> 1);
    for (let otherIndex = 0; otherIndex < pushers.count; otherIndex++) {
      if (!pushers.isBinding(otherIndex)) continue;
      const other = pushers.at(otherIndex).body;
      if (!isClosing(character, plane, body, other ? other : character.frame, from, to)) continue;
      if (point.along(normal) > scale(point.length(), leastApproach)) return true;
    }
  }
  return false;
}

/** Whether a child that has held must reverse, because a turning ancestor goes on closing the gap: a door on a rolling ship. */
function canBackUp(body: Body, ancestor: Body | null): bool {
  if (!body.isHeld || !body.hasScript || body.backUps >= MAX_BACK_UPS) return false;
  if (!ancestor || !ancestor.isTurning || !isDescendant(body.parent, ancestor)) return false;
  // What moves it within the ship must hold first.
  const mover = holderOf(changetype<Body>(body.parent));
  return !mover.isSelfMoving || mover.depth <= ancestor.depth;
}

/** If no surface advances, the capsule was turned or dragged into the gap. Its frame then answers, or else what can give way. */
function findClosers(
  character: Character,
  pushers: PlaneSet,
  ancestor: Body | null,
  from: Moment,
  to: Moment,
  isForecast: bool,
): void {
  const frame = character.frame;
  closerCount = 0;
  for (let index = 0; index < pushers.count; index++) {
    const body = movingBindingBody(pushers, index);
    if (!body || !isClosing(character, pushers.at(index), body, ancestor, from, to)) continue;
    const driver = body.prop && !body.isReported && !isForecast ? findDriver(body, normal, ancestor) : null;
    if (driver && responseOf(driver) === Response.Report) blame(character, driver);
    addCloser(driver && responseOf(driver) !== Response.Report ? driver : body);
  }
  dropPropsAmongClosers();
  if (closerCount === 0 && frame && (frame.isTurning || findDragger(character, pushers, ancestor))) addCloser(frame);
  if (closerCount === 0) addMovingPushers(pushers, ancestor, true);
  if (closerCount === 0) addMovingPushers(pushers, ancestor, false);
}

/** A prop answers only once nothing else closes the gap, so that a press is not let off for a crate that trembles. */
function dropPropsAmongClosers(): void {
  const count = closerCount;
  closerCount = 0;
  for (let index = 0; index < count; index++) if (!closerAt(index).prop) addCloser(closerAt(index));
  if (closerCount === 0) closerCount = count;
}

/** The first closer is blamed, unless that is a prop and a mover turns up behind it. */
function blame(character: Character, body: Body): void {
  addCrusher(character, body, true);
  const blamed = bodies.find(character.closerId);
  if (!blamed || (blamed.prop && !body.prop)) character.closerId = body.id;
}

function addMovingPushers(pushers: PlaneSet, ancestor: Body | null, mustBackUp: bool): void {
  for (let index = 0; index < pushers.count; index++) {
    const body = movingBindingBody(pushers, index);
    if (body && (!mustBackUp || canBackUp(body, ancestor))) addCloser(body);
  }
}

/** A one-way body passes through a character before it would crush one. */
function ignoreOneWays(query: ContactQuery, pushers: PlaneSet): bool {
  let hasIgnored = false;
  for (let index = 0; index < pushers.count; index++) {
    const body = bindingBody(pushers, index);
    if (!body || !body.policies.isOneWay || query.character.isAttached) continue;
    ignoreBody(query, body);
    hasIgnored = true;
  }
  return hasIgnored;
}

/** The closers may enter the character. A seat that cannot be stopped takes its sitter into whatever is in the way. */
function letThrough(query: ContactQuery, pushers: PlaneSet): void {
  const character = query.character;
  if (!character.isAttached) {
    for (let index = 0; index < closerCount; index++) ignoreBody(query, closerAt(index));
    return;
  }
  for (let index = 0; index < pushers.count; index++) {
    const body = bindingBody(pushers, index);
    if (body && body !== character.mount) ignoreBody(query, body);
  }
}

/** For a push that has failed between two moments. Bodies that hold come before bodies that kill. */
export function resolveCrush(
  query: ContactQuery,
  pushers: PlaneSet,
  from: Moment,
  to: Moment,
  isForecast: bool,
): Verdict {
  const character = query.character;
  if (ignoreOneWays(query, pushers)) return Verdict.LetThrough;
  const ancestor = findSharedAncestor(character, pushers);
  findClosers(character, pushers, ancestor, from, to, isForecast);
  if (closerCount === 0) return Verdict.NoCloser;
  let isHolding = false;
  let killerId: u32 = 0;
  for (let index = 0; index < closerCount; index++) {
    const body = closerAt(index);
    if (DEBUG) assert(body.isMoving, 'A closer must move');
    addCrusher(character, body, true);
    if (body.policies.response === Response.Kill && (isForecast || mayHarm(body, character))) {
      if (killerId === 0 || body.id < killerId) killerId = body.id;
    } else if (responseOf(body) !== Response.Report || isIgnored(query, body)) {
      // A reported frame that turns the capsule into a pinch is not got rid of by ignoring it.
      requestHold(body);
      body.mayBackUp = body.mayBackUp || canBackUp(body, ancestor);
      isHolding = true;
      blame(character, body);
    }
  }
  for (let index = 0; index < pushers.count; index++) {
    const body = bindingBody(pushers, index);
    if (body) addCrusher(character, body, false);
  }
  if (isHolding) return Verdict.Blocked;
  if (character.closerId === 0) character.closerId = killerId ? killerId : closerAt(0).id;
  character.killerId = killerId;
  character.crushOutcome = killerId ? CrushOutcome.Killed : CrushOutcome.Pinned;
  if (killerId) return Verdict.Killed;
  letThrough(query, pushers);
  return Verdict.LetThrough;
}
