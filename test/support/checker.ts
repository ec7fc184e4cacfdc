// Judges one tick from what the public getters showed before and after it. It shares no code with the core.
import type { WorldEvent } from 'surefoot';
import type { Segment } from './distances.js';
import { passedThrough } from './passage.js';
import { type Pose, toLocal } from './poses.js';
import type { Solid } from './solid.js';
import { MAX_HOVER, MAX_OVERLAP } from './tolerances.js';

export interface BodyView {
  solid: Solid;
  pose: Pose;
}

export interface CharacterView {
  /** The centres of the lower and the upper cap. */
  axis: Segment;
  radius: number;
  is_grounded: boolean;
}

/** A world at one moment, by id. */
export interface View {
  bodies: Map<number, BodyView>;
  characters: Map<number, CharacterView>;
}

export interface Violation {
  kind: 'overlap' | 'hover' | 'pass_through';
  character: number;
  body?: number;
  /** The depth of an overlap or the height of a hover. */
  metres?: number;
}

export interface Verdict {
  violations: Violation[];
  /** The deepest overlap that no event announced, however small, in metres. */
  worstDepth: number;
}

function localAxis({ axis }: CharacterView, { pose }: BodyView): Segment {
  return [toLocal(pose, axis[0]), toLocal(pose, axis[1])];
}

/** The gap between capsule and body, negative for an overlap, or `reach` if that is less. */
export function gapBetween(character: CharacterView, body: BodyView, reach = Infinity): number {
  return body.solid.distance(localAxis(character, body), character.radius + reach) - character.radius;
}

export function nearestGap(character: CharacterView, view: View): number {
  let nearest = Infinity;
  for (const body of view.bodies.values()) nearest = gapBetween(character, body, nearest);
  return nearest;
}

function wentThrough(before: View, after: View, characterId: number, bodyId: number): boolean {
  const [characterBefore, bodyBefore] = [before.characters.get(characterId), before.bodies.get(bodyId)];
  const [character, body] = [after.characters.get(characterId), after.bodies.get(bodyId)];
  if (!characterBefore || !bodyBefore || !character || !body) return false;
  // In the body's space it makes no difference which of the two moved.
  const from = localAxis(characterBefore, bodyBefore);
  return passedThrough(body.solid, from, localAxis(character, body), character.radius);
}

export function judgeTick(before: View, after: View, events: readonly WorldEvent[]): Verdict {
  const announced = new Set(events.filter((event) => event.type === 'overlap').map((event) => event.character));
  const violations: Violation[] = [];
  let worstDepth = 0;
  for (const [character, capsule] of after.characters) {
    let nearest = Infinity;
    for (const [body, view] of after.bodies) {
      const gap = gapBetween(capsule, view, 2 * MAX_HOVER);
      nearest = Math.min(nearest, gap);
      if (announced.has(character)) continue;
      worstDepth = Math.max(worstDepth, -gap);
      if (-gap > MAX_OVERLAP) violations.push({ kind: 'overlap', character, body, metres: -gap });
      else if (wentThrough(before, after, character, body)) violations.push({ kind: 'pass_through', character, body });
    }
    if (capsule.is_grounded && nearest > MAX_HOVER) {
      violations.push({ kind: 'hover', character, metres: nearestGap(capsule, after) });
    }
  }
  return { violations, worstDepth };
}
