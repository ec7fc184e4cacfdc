// Judges one tick from what the public getters showed before and after it. It shares no code with the core.
import type { WorldEvent } from 'surefoot';
import { type Bounds, boundsOf } from './bounds.js';
import { type Segment, segmentToSegment } from './distances.js';
import { passedThrough } from './passage.js';
import { angleBetween, toLocal } from './poses.js';
import { MAX_HOVER, MAX_OVERLAP } from './tolerances.js';
import { add, cross, distance, length, scale, subtract, type Vec, ZERO } from './vectors.js';
import {
  type BodyView,
  blockEachOther,
  boundsIn,
  type CharacterView,
  existsFor,
  gapBetween,
  gapBetweenCharacters,
  localAxis,
  type View,
  type Violation,
} from './view.js';

interface Verdict {
  violations: Violation[];
  /** The deepest overlap that no event announced, however small, in metres. */
  worstDepth: number;
}

type Overlap = Extract<WorldEvent, { type: 'overlap' }>;

interface Tick extends Verdict {
  before: View;
  after: View;
  overlaps: Overlap[];
  /** The characters that the edge of the world has stopped. */
  atEdge: number[];
  /** Those that have spent their budget of work, as on a long way out of a body. */
  spent: number[];
  /** The bodies that a character must not be in, and how each began the tick. */
  obstacles: { body: number; view: BodyView; was?: BodyView; sweep: Bounds }[];
}

/** Metres. Deeper than any resting contact, and less deep than the core needs to give an event. */
const INSIDE_DEPTH = MAX_OVERLAP / 2;

/** Metres, and metres for each metre from the seat's origin: the rounding of its pose. */
const SEAT_TOLERANCE = 1e-6;
const SEAT_ROUNDING = 1e-8;

const AXES: Vec[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Of several overlaps, only the deepest need be named. */
const covers = (event: { depth: number }, depth: number) => event.depth > depth - MAX_OVERLAP;

function beganInside({ before }: Tick, id: number, ...kinds: BodyView['kind'][]): boolean {
  const character = before.characters.get(id);
  if (!character) return false;
  return [...before.bodies.values()].some(
    (body) => kinds.includes(body.kind) && existsFor(character, body) && gapBetween(character, body, 0) < -INSIDE_DEPTH,
  );
}

function wentThroughBody(from: CharacterView, to: CharacterView, was: BodyView, is: BodyView): boolean {
  // In the body's space it makes no difference which of the two moved.
  return passedThrough(is.solid, localAxis(from, was), localAxis(to, is), to.radius);
}

const travelOf = ({ axis: from }: CharacterView, { axis: to }: CharacterView) =>
  Math.max(distance(from[0], to[0]), distance(from[1], to[1]));

/** Bounds all that a body covers between two poses, or more. */
function sweepOf(was: BodyView, is: BodyView): Bounds {
  if (was === is) return boundsIn(is);
  const [first, last] = [boundsIn(was), boundsIn(is)];
  const swing = angleBetween(was.pose.rotation, is.pose.rotation) * last.farthestFrom(last.middle);
  return boundsOf([first.low, first.high]).include(last.low, swing).include(last.high, swing);
}

/**
 * An event excuses being inside the `report` body that it names, and any less deep. It excuses being in or going through a solid
 * only for a character that began the tick inside one, since nothing else may put it there, or that the edge of the
 * world has put back. An attached character may be in its vehicle, and with an event in what it began inside or what a
 * `report` seat takes it into.
 */
function judgeAgainstBodies(tick: Tick, character: number, capsule: CharacterView): void {
  const told = tick.overlaps.filter((event) => event.character === character && event.body);
  const former = tick.before.characters.get(character);
  // One that is attached is not moved out of anything.
  const { seat } = capsule;
  const isStillInside = tick.spent.includes(character) && beganInside(tick, character, 'report');
  const isEscaping = !seat && told.length > 0 && (isStillInside || beganInside(tick, character, 'solid'));
  const isUnstoppable = seat?.isReported;
  const isAtEdge = tick.atEdge.includes(character);
  const [bounds, travel] = [boundsOf(capsule.axis), former ? travelOf(former, capsule) : 0];
  for (const { body, view, was, sweep } of tick.obstacles) {
    if (isEscaping || !sweep.isNear(bounds, capsule.radius + travel) || !existsFor(capsule, view)) continue;
    if (seat?.vehicle.has(body)) continue;
    const isSatIn = seat && (isUnstoppable || (former && was && gapBetween(former, was, 0) < -INSIDE_DEPTH));
    const mayHavePassed =
      view.kind === 'solid' && !isAtEdge && !isSatIn && former && was && (was !== view || travel >= capsule.radius / 2);
    const depth = -gapBetween(capsule, view, 0);
    const mayEnter = view.kind === 'report' || isAtEdge || isSatIn;
    if (mayEnter && told.some((event) => event.body === body || covers(event, depth))) continue;
    tick.worstDepth = Math.max(tick.worstDepth, depth);
    if (depth > MAX_OVERLAP) tick.violations.push({ kind: 'overlap', character, body, metres: depth });
    else if (mayHavePassed && wentThroughBody(former, capsule, was, view)) {
      tick.violations.push({ kind: 'pass_through', character, body });
    }
  }
}

function judgeGround({ after, violations }: Tick, character: number, capsule: CharacterView): void {
  const bearer = after.characters.get(capsule.bearer ?? 0);
  if (bearer && !(blockEachOther(capsule, bearer) && gapBetweenCharacters(capsule, bearer) <= MAX_HOVER))
    violations.push({ kind: 'hover', character, other: capsule.bearer, metres: gapBetweenCharacters(capsule, bearer) });
  if (capsule.ground === undefined) return;
  const ground = after.bodies.get(capsule.ground);
  const canHold = ground && ground.kind !== 'trigger' && existsFor(capsule, ground);
  if (canHold && gapBetween(capsule, ground, 2 * MAX_HOVER) <= MAX_HOVER) return;
  violations.push({ kind: 'hover', character, body: capsule.ground, metres: ground && gapBetween(capsule, ground) });
}

function judgeSeat({ after, violations }: Tick, character: number, { seat, axis }: CharacterView): void {
  if (!seat) return;
  const body = after.bodies.get(seat.body);
  const metres = body ? distance(toLocal(body.pose, scale(add(...axis), 0.5)), seat.position) : Infinity;
  if (metres > SEAT_TOLERANCE + SEAT_ROUNDING * length(seat.position))
    violations.push({ kind: 'unseated', character, body: seat.body, metres });
}

function wentThroughCharacter(tick: Tick, id: number, otherId: number): boolean {
  const { before, after } = tick;
  const [mover, other] = [after.characters.get(id), after.characters.get(otherId)];
  const [moverBefore, otherBefore] = [before.characters.get(id), before.characters.get(otherId)];
  if (!mover || !other || !moverBefore || !otherBefore) return false;
  if (travelOf(moverBefore, mover) + travelOf(otherBefore, other) < (mover.radius + other.radius) / 2) return false;
  const seenFrom = ({ axis: from }: CharacterView, { axis }: CharacterView): Segment => [
    subtract(axis[0], from[0]),
    subtract(axis[1], from[0]),
  ];
  // The other is held still. What it has tipped or grown by is left out of it, so that only what is sure is judged.
  const [first, last] = [seenFrom(otherBefore, otherBefore)[1], seenFrom(other, other)[1]];
  const axis: Segment = [ZERO, length(first) < length(last) ? first : last];
  const tipping = length(cross(first, last)) / Math.max(length(first), length(last), MAX_OVERLAP);
  // A capsule has no corner to shave, so a route may come no nearer than three quarters of touching.
  const touching = mover.radius + other.radius;
  const solid = { distance: (segment: Segment) => segmentToSegment(...segment, ...axis) + tipping - touching / 2 };
  if (!passedThrough(solid, seenFrom(otherBefore, moverBefore), seenFrom(other, mover), touching)) return false;
  // The way out of a body takes no account of other characters.
  if ([id, otherId].some((one) => beganInside(tick, one, 'solid', 'report'))) return false;
  return gapBetweenCharacters(moverBefore, otherBefore) >= -MAX_OVERLAP;
}

/** Both must be told: of each other, or, in a pile, of someone who is at least as deep in them. */
function judgePair(tick: Tick, character: number, other: number, depth: number): void {
  const isTold = (one: number, about: number) =>
    tick.overlaps.some(
      (event) => event.character === one && event.other && (event.other === about || covers(event, depth)),
    );
  if (depth <= MAX_OVERLAP) {
    if (wentThroughCharacter(tick, character, other)) tick.violations.push({ kind: 'pass_through', character, other });
  } else if (!isTold(character, other) || !isTold(other, character)) {
    tick.violations.push({ kind: 'overlap', character, other, metres: depth });
  }
}

/** Two that the platforms took right through each other are told so, with the smaller radius as the depth. */
function mayHaveCrossed({ before, after }: Tick, ids: number[], depth: number): boolean {
  if (!ids.every((id) => before.characters.has(id) && after.characters.has(id))) return false;
  const [starts, ends] = [before, after].map(({ characters }) => ids.map((id) => characters.get(id) as CharacterView));
  const travel = travelOf(starts[0], ends[0]) + travelOf(starts[1], ends[1]);
  const isRadius = Math.abs(depth - Math.min(ends[0].radius, ends[1].radius)) < MAX_OVERLAP;
  return isRadius && gapBetweenCharacters(starts[0], starts[1]) < travel;
}

/** Whether lines from the capsule's centre, both ways along each of the body's axes, all meet the body. */
function isEnclosed(capsule: CharacterView, body: BodyView): boolean {
  const [lower, upper] = localAxis(capsule, body);
  const centre = scale(add(lower, upper), 0.5);
  const far = 2 * body.solid.bounds.farthestFrom(centre);
  return AXES.every((axis) =>
    [far, -far].every(
      (reach) => body.solid.distance([centre, add(centre, scale(axis, reach))], INSIDE_DEPTH) < INSIDE_DEPTH,
    ),
  );
}

/** An event must be true of the tick's start or of its end, or tell of a crossing between them. */
function judgeEvent(tick: Tick, { character, body, other, depth }: Overlap): void {
  const { before, after, violations } = tick;
  const isTrue = [before, after].some(({ characters, bodies }) => {
    const [capsule, solid, second] = [characters.get(character), bodies.get(body ?? 0), characters.get(other ?? 0)];
    if (capsule && solid) return gapBetween(capsule, solid, 0) < -INSIDE_DEPTH || isEnclosed(capsule, solid);
    return capsule && second && gapBetweenCharacters(capsule, second) < -INSIDE_DEPTH;
  });
  // Characters begin a step once they have been moved out of solids, lifted onto one-way ground by under a radius, or put
  // down on ground that the edge of the world left them just over. Any of these may be into each other.
  const [first, last] = [before.characters.get(character), before.characters.get(other ?? 0)];
  const isNear = first && last && gapBetweenCharacters(first, last) < first.radius + last.radius;
  const wasMoved = (id: number) =>
    beganInside(tick, id, 'solid', 'report') ||
    (isNear && (beganInside(tick, id, 'one_way') || (tick.atEdge.includes(id) && depth < MAX_HOVER)));
  const mayBeTrue = (pair: number[]) => pair.some(wasMoved) || mayHaveCrossed(tick, pair, depth);
  if (!isTrue && !(other && mayBeTrue([character, other])))
    violations.push({ kind: 'false_overlap', character, body, other });
}

/** Pairs only those whose capsules, grown by their travel, can have met. */
function judgeCrowd(tick: Tick): void {
  const crowd = [];
  for (const [id, capsule] of tick.after.characters) {
    if (!capsule.blocksOthers) continue;
    const margin = capsule.radius + travelOf(tick.before.characters.get(id) ?? capsule, capsule);
    crowd.push({ id, capsule, margin, bounds: boundsOf(capsule.axis) });
  }
  for (let index = 0; index < crowd.length; index++) {
    const { id, capsule, margin, bounds } = crowd[index];
    for (let next = index + 1; next < crowd.length; next++) {
      const other = crowd[next];
      if (!bounds.isNear(other.bounds, margin + other.margin)) continue;
      if (!blockEachOther(capsule, other.capsule)) continue;
      judgePair(tick, id, other.id, -gapBetweenCharacters(capsule, other.capsule));
    }
  }
}

export function judgeTick(before: View, after: View, events: readonly WorldEvent[]): Verdict {
  const overlaps = events.filter((event) => event.type === 'overlap');
  const [atEdge, spent] = ['coordinates', 'work'].map((limit) =>
    events.flatMap((event) => (event.type === 'limit_reached' && event.limit === limit ? (event.character ?? []) : [])),
  );
  const tick: Tick = { before, after, overlaps, atEdge, spent, obstacles: [], violations: [], worstDepth: 0 };
  for (const [body, view] of after.bodies) {
    if (view.kind === 'trigger' || view.kind === 'one_way') continue;
    const was = before.bodies.get(body);
    tick.obstacles.push({ body, view, was, sweep: sweepOf(was ?? view, view) });
  }
  for (const [character, capsule] of after.characters) {
    judgeAgainstBodies(tick, character, capsule);
    judgeGround(tick, character, capsule);
    judgeSeat(tick, character, capsule);
  }
  judgeCrowd(tick);
  for (const event of overlaps) judgeEvent(tick, event);
  return { violations: tick.violations, worstDepth: tick.worstDepth };
}
