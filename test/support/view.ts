// What the checker knows of a world at one moment.
import type { MovementMode } from 'surefoot';
import { type Bounds, boundsOf } from './bounds.js';
import { type Segment, segmentToSegment } from './distances.js';
import { type Pose, toLocal } from './poses.js';
import type { Solid } from './solid.js';
import { add, type Vec } from './vectors.js';

export interface BodyView {
  solid: Solid;
  pose: Pose;
  /** A `report` body is one with that response, or the child of one. */
  kind: 'solid' | 'report' | 'one_way' | 'trigger';
  /** For water that is no trigger too. It is of that kind, since it is not solid, but gives none of its events. */
  isSilent?: boolean;
  layers: number;
  warningTicks: number;
  /** In the world. Filled in by `boundsIn` when first needed. */
  bounds?: Bounds;
}

/** What an attached character is held to. */
export interface Seat {
  body: number;
  /** Of the capsule's centre, in that body's space. */
  position: Vec;
  /** The ids of the bodies that are fixed to the seat or to one of its ancestors. */
  vehicle: ReadonlySet<number>;
  /** Whether the seat or the sitter's frame has the response `report`, which a trigger or a one-way body can have too. */
  isReported: boolean;
}

export interface CharacterView {
  /** The centres of the lower and the upper cap. */
  axis: Segment;
  radius: number;
  /** The id of the body that it stands on. */
  ground?: number;
  /** Or of the character whose head it stands on. */
  bearer?: number;
  isAlive: boolean;
  health: number;
  blocksOthers: boolean;
  layers: number;
  mask: number;
  /** Left out while it walks. */
  mode?: MovementMode;
  seat?: Seat;
}

/** By id. */
export interface View {
  bodies: Map<number, BodyView>;
  characters: Map<number, CharacterView>;
}

export interface Violation {
  kind:
    | 'overlap'
    | 'false_overlap'
    | 'hover'
    | 'pass_through'
    | 'unwarned_harm'
    | 'silent_harm'
    | 'trigger'
    | 'unseated';
  character: number;
  body?: number;
  other?: number;
  /** The depth of an overlap or the height of a hover. */
  metres?: number;
}

export function existsFor(character: CharacterView, body: BodyView): boolean {
  return character.isAlive && (character.mask & body.layers) !== 0;
}

export function blockEachOther(first: CharacterView, second: CharacterView): boolean {
  const blocks = (one: CharacterView, other: CharacterView) =>
    one.isAlive && one.blocksOthers && (one.mask & other.layers) !== 0;
  return blocks(first, second) && blocks(second, first);
}

/** Field by field: a spread would give the copy another hidden class, and slow all that reads either. */
export function withAxis(capsule: CharacterView, axis: Segment): CharacterView {
  const { mode, seat, radius, ground, bearer, isAlive, health, blocksOthers, layers, mask } = capsule;
  return { mode, seat, axis, radius, ground, bearer, isAlive, health, blocksOthers, layers, mask };
}

export function moved(capsule: CharacterView, by: Vec): CharacterView {
  return withAxis(capsule, [add(capsule.axis[0], by), add(capsule.axis[1], by)]);
}

export function localAxis({ axis }: CharacterView, { pose }: BodyView): Segment {
  return [toLocal(pose, axis[0]), toLocal(pose, axis[1])];
}

export function boundsIn(body: BodyView): Bounds {
  body.bounds ??= body.solid.bounds.placed(body.pose);
  return body.bounds;
}

/** The gap between capsule and body, negative for an overlap, or `reach` if that is less. */
export function gapBetween(character: CharacterView, body: BodyView, reach = Infinity): number {
  const { axis, radius } = character;
  if (!boundsIn(body).isNear(boundsOf(axis), radius + reach)) return reach;
  return body.solid.distance(localAxis(character, body), radius + reach) - radius;
}

export function isWithin(character: CharacterView, body: BodyView, gap: number): boolean {
  const reach = character.radius + gap;
  return (
    boundsIn(body).isNear(boundsOf(character.axis), reach) && body.solid.isWithin(localAxis(character, body), reach)
  );
}

export function gapBetweenCharacters(first: CharacterView, second: CharacterView): number {
  return segmentToSegment(first.axis[0], first.axis[1], second.axis[0], second.axis[1]) - first.radius - second.radius;
}

export function nearestGap(character: CharacterView, view: View): number {
  let nearest = Infinity;
  for (const body of view.bodies.values()) {
    if (body.kind !== 'trigger' && existsFor(character, body)) nearest = gapBetween(character, body, nearest);
  }
  return nearest;
}
