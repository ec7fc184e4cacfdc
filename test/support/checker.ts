// Judges one tick from what the public getters showed before and after it. It shares no code with the core.
import type { WorldEvent } from 'surefoot';
import { type Segment, segmentToSegment } from './distances.js';
import { passedThrough } from './passage.js';
import { MAX_HOVER, MAX_OVERLAP } from './tolerances.js';
import { subtract } from './vectors.js';
import {
  blockEachOther,
  type CharacterView,
  existsFor,
  gapBetween,
  gapBetweenCharacters,
  localAxis,
  type View,
  type Violation,
} from './view.js';

export interface Verdict {
  violations: Violation[];
  /** The deepest overlap that no event announced, however small, in metres. */
  worstDepth: number;
}

type Overlap = Extract<WorldEvent, { type: 'overlap' }>;

interface Tick extends Verdict {
  before: View;
  after: View;
  overlaps: Overlap[];
}

/** Metres. Deeper than any resting contact, and less deep than the core needs to give an event. */
const INSIDE_DEPTH = MAX_OVERLAP / 2;

/** Of several overlaps, only the deepest need be named. */
const covers = (event: { depth: number }, depth: number) => event.depth > depth - MAX_OVERLAP;

function beganInsideSolid({ before }: Tick, id: number): boolean {
  const character = before.characters.get(id);
  if (!character) return false;
  return [...before.bodies.values()].some(
    (body) => body.kind === 'solid' && existsFor(character, body) && gapBetween(character, body, 0) < -INSIDE_DEPTH,
  );
}

function wentThroughBody({ before, after }: Tick, characterId: number, bodyId: number): boolean {
  const [characterBefore, bodyBefore] = [before.characters.get(characterId), before.bodies.get(bodyId)];
  const [character, body] = [after.characters.get(characterId), after.bodies.get(bodyId)];
  if (!characterBefore || !bodyBefore || !character || !body) return false;
  // In the body's space it makes no difference which of the two moved.
  const from = localAxis(characterBefore, bodyBefore);
  return passedThrough(body.solid, from, localAxis(character, body), character.radius);
}

/**
 * An event excuses being inside the `report` body that it names, and any less deep. It excuses being in or going through a solid
 * only for a character that began the tick inside one, since nothing else may put it there.
 */
function judgeAgainstBodies(tick: Tick, character: number, capsule: CharacterView): void {
  const told = tick.overlaps.filter((event) => event.character === character && event.body);
  const isEscaping = told.length > 0 && beganInsideSolid(tick, character);
  for (const [body, view] of tick.after.bodies) {
    if (view.kind === 'trigger' || view.kind === 'one_way' || !existsFor(capsule, view)) continue;
    if (isEscaping) continue;
    const depth = -gapBetween(capsule, view, 0);
    if (view.kind === 'report' && told.some((event) => event.body === body || covers(event, depth))) continue;
    tick.worstDepth = Math.max(tick.worstDepth, depth);
    if (depth > MAX_OVERLAP) tick.violations.push({ kind: 'overlap', character, body, metres: depth });
    else if (view.kind === 'solid' && wentThroughBody(tick, character, body)) {
      tick.violations.push({ kind: 'pass_through', character, body });
    }
  }
}

function judgeGround({ after, violations }: Tick, character: number, capsule: CharacterView): void {
  if (capsule.ground === undefined) return;
  const ground = after.bodies.get(capsule.ground);
  const canHold = ground && ground.kind !== 'trigger' && existsFor(capsule, ground);
  if (canHold && gapBetween(capsule, ground, 2 * MAX_HOVER) <= MAX_HOVER) return;
  violations.push({ kind: 'hover', character, body: capsule.ground, metres: ground && gapBetween(capsule, ground) });
}

function wentThroughCharacter({ before, after }: Tick, id: number, otherId: number): boolean {
  const [mover, other] = [after.characters.get(id), after.characters.get(otherId)];
  const [moverBefore, otherBefore] = [before.characters.get(id), before.characters.get(otherId)];
  if (!mover || !other || !moverBefore || !otherBefore) return false;
  if (gapBetweenCharacters(moverBefore, otherBefore) < -MAX_OVERLAP) return false;
  const seenFrom = ({ axis: [origin] }: CharacterView, { axis }: CharacterView): Segment => [
    subtract(axis[0], origin),
    subtract(axis[1], origin),
  ];
  const axis = seenFrom(other, other);
  // A capsule has no corner to shave, so a route may come no nearer than three quarters of touching.
  const touching = mover.radius + other.radius;
  const solid = { distance: (segment: Segment) => segmentToSegment(...segment, ...axis) - touching / 2 };
  return passedThrough(solid, seenFrom(otherBefore, moverBefore), seenFrom(other, mover), touching);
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

/** An event must be true of the tick's start or of its end. */
function judgeEvent({ before, after, violations }: Tick, { character, body, other }: Overlap): void {
  const isTrue = [before, after].some(({ characters, bodies }) => {
    const [capsule, solid, second] = [characters.get(character), bodies.get(body ?? 0), characters.get(other ?? 0)];
    if (capsule && solid) return gapBetween(capsule, solid, 0) < -INSIDE_DEPTH;
    return capsule && second && gapBetweenCharacters(capsule, second) < -INSIDE_DEPTH;
  });
  if (!isTrue) violations.push({ kind: 'false_overlap', character, body, other });
}

export function judgeTick(before: View, after: View, events: readonly WorldEvent[]): Verdict {
  const overlaps = events.filter((event) => event.type === 'overlap');
  const tick: Tick = { before, after, overlaps, violations: [], worstDepth: 0 };
  for (const [character, capsule] of after.characters) {
    judgeAgainstBodies(tick, character, capsule);
    judgeGround(tick, character, capsule);
    if (!capsule.blocksOthers) continue;
    for (const [other, otherCapsule] of after.characters) {
      if (other <= character || !blockEachOther(capsule, otherCapsule)) continue;
      judgePair(tick, character, other, -gapBetweenCharacters(capsule, otherCapsule));
    }
  }
  for (const event of overlaps) judgeEvent(tick, event);
  return { violations: tick.violations, worstDepth: tick.worstDepth };
}
