// How near two bodies are, from their shapes as they were given.
import type { Shape } from 'surefoot';
import { Bounds } from '../../support/bounds.js';
import { convexPieces, gapAlong, hasGapOver, type Reach } from '../../support/convex.js';
import type { UpAxis } from '../../support/pieces.js';
import { type Pose, poseWithin, toPose } from '../../support/poses.js';
import { length, subtract, X, Y, Z } from '../../support/vectors.js';

export interface Posed {
  shape: Shape;
  pose: Pose;
}

interface Part {
  reach: Reach;
  bounds: Bounds;
}

function partOf(reach: Reach): Part {
  const [low, high] = [-1, 1].map(
    (side) => [side * reach(side, 0, 0), side * reach(0, side, 0), side * reach(0, 0, side)] as const,
  );
  return { reach, bounds: new Bounds().include(low).include(high) };
}

const known = new WeakMap<Shape, Part[]>();

function partsOf(shape: Shape, up: UpAxis): Part[] {
  const parts = known.get(shape) ?? convexPieces(shape, up, toPose()).map(partOf);
  known.set(shape, parts);
  return parts;
}

function isClear(first: Part, second: Part, gap: number): boolean {
  if (!first.bounds.isNear(second.bounds, gap)) return true;
  const between = subtract(first.bounds.middle, second.bounds.middle);
  return (
    gapAlong(first.reach, second.reach, ...between) > gap * length(between) ||
    hasGapOver(first.reach, second.reach, gap)
  );
}

/**
 * Whether any of a prop comes within `gap` of a body, or for a negative gap goes that deep into it. It may also say so of
 * a gap that is √3 times as wide, or of a depth that is √3 times as shallow.
 */
export function comesWithin(prop: Posed, body: Posed, gap: number, up: UpAxis): boolean {
  const own = convexPieces(prop.shape, up, poseWithin(body.pose, prop.pose)).map(partOf);
  return own.some((first) => partsOf(body.shape, up).some((second) => !isClear(first, second, gap)));
}

/** Half the least width of any of its pieces, along its own axes. */
export function thicknessOf(shape: Shape, up: UpAxis): number {
  return Math.min(
    ...partsOf(shape, up).flatMap(({ reach }) => [X, Y, Z].map((axis) => -gapAlong(reach, reach, ...axis) / 2)),
  );
}
