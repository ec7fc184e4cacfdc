// Judges one tick from what the public getters showed before and after it. It shares no code with the core.
import type { WorldEvent } from 'surefoot';
import type { Segment } from './distances.js';
import { passed_through } from './passage.js';
import { type Pose, to_local } from './poses.js';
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
  worst_depth: number;
}

function local_axis({ axis }: CharacterView, { pose }: BodyView): Segment {
  return [to_local(pose, axis[0]), to_local(pose, axis[1])];
}

/** The gap between capsule and body, negative for an overlap, or `reach` if that is less. */
export function gap_between(character: CharacterView, body: BodyView, reach = Infinity): number {
  return body.solid.distance(local_axis(character, body), character.radius + reach) - character.radius;
}

export function nearest_gap(character: CharacterView, view: View): number {
  let nearest = Infinity;
  for (const body of view.bodies.values()) nearest = gap_between(character, body, nearest);
  return nearest;
}

function went_through(before: View, after: View, character_id: number, body_id: number): boolean {
  const [character_before, body_before] = [before.characters.get(character_id), before.bodies.get(body_id)];
  const [character, body] = [after.characters.get(character_id), after.bodies.get(body_id)];
  if (!character_before || !body_before || !character || !body) return false;
  // In the body's space it makes no difference which of the two moved.
  const from = local_axis(character_before, body_before);
  return passed_through(body.solid, from, local_axis(character, body), character.radius);
}

export function judge_tick(before: View, after: View, events: readonly WorldEvent[]): Verdict {
  const announced = new Set(events.filter((event) => event.type === 'overlap').map((event) => event.character));
  const violations: Violation[] = [];
  let worst_depth = 0;
  for (const [character, capsule] of after.characters) {
    let nearest = Infinity;
    for (const [body, view] of after.bodies) {
      const gap = gap_between(capsule, view, 2 * MAX_HOVER);
      nearest = Math.min(nearest, gap);
      if (announced.has(character)) continue;
      worst_depth = Math.max(worst_depth, -gap);
      if (-gap > MAX_OVERLAP) violations.push({ kind: 'overlap', character, body, metres: -gap });
      else if (went_through(before, after, character, body)) violations.push({ kind: 'pass_through', character, body });
    }
    if (capsule.is_grounded && nearest > MAX_HOVER) {
      violations.push({ kind: 'hover', character, metres: nearest_gap(capsule, after) });
    }
  }
  return { violations, worst_depth };
}
