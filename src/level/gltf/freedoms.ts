import type { PhysicsLimit } from './physics-schema.js';

// A joint of the physics extensions is a list of limits on six axes. This finds the named joint that they amount to.

/** `[lower, upper]`, in metres or radians. */
export type Range = readonly [number, number];

export interface Freedoms {
  linear: Range[];
  angular: Range[];
  /** Of a limit on all three linear axes at once. */
  distance?: Range;
  /** Whether a limit on several axes at once, such as a cone, is in none of those. */
  hasOthers: boolean;
}

interface Kind {
  type: 'hinge' | 'slider' | 'ball' | 'rope';
  /** The one that a hinge or a slider leaves free. */
  axis: number;
  /** Whether it allows just what the limits do. */
  isExact: boolean;
}

const FREE: Range = [-Infinity, Infinity];
/** Metres or radians. A range that is no wider is a lock. */
const NO_PLAY = 1e-6;

export function isLocked([lower, upper]: Range): boolean {
  return upper - lower <= NO_PLAY;
}

/** `isPerAxis` is for OMI's first draft, whose limits hold for each axis by itself, and are 0 by default. */
export function toFreedoms(limits: readonly PhysicsLimit[], isPerAxis: boolean): Freedoms {
  const freedoms: Freedoms = { linear: [FREE, FREE, FREE], angular: [FREE, FREE, FREE], hasOthers: false };
  for (const limit of limits) {
    const { min = -Infinity, max = Infinity, lowerLimit = 0, upperLimit = 0 } = limit;
    for (const kind of ['linear', 'angular'] as const) {
      const axes = new Set(limit[`${kind}Axes`]);
      if (isPerAxis)
        for (const axis of axes) freedoms[kind][axis] = lowerLimit > upperLimit ? FREE : [lowerLimit, upperLimit];
      else if (axes.size === 1) freedoms[kind][[...axes][0]] = [min, max];
      else if (max <= NO_PLAY) for (const axis of axes) freedoms[kind][axis] = [0, 0];
      else if (kind === 'linear' && axes.size === 3 && max < Infinity) freedoms.distance = [min, max];
      else if (axes.size > 0) freedoms.hasOthers = true;
    }
  }
  return freedoms;
}

/** The nearest that Surefoot has, if any is near. */
export function findKind({ linear, angular, distance, hasOthers }: Freedoms): Kind | undefined {
  const [sliding, turning] = [linear, angular].map((ranges) => [0, 1, 2].filter((axis) => !isLocked(ranges[axis])));
  const isFree = (ranges: Range[]): boolean => ranges.every(([lower, upper]) => upper - lower === Infinity);
  const isPlain = !hasOthers && !distance;
  // A weld is a hinge with no play.
  if (sliding.length === 0 && turning.length <= 1) return { type: 'hinge', axis: turning[0] ?? 0, isExact: isPlain };
  if (sliding.length === 0) return { type: 'ball', axis: 0, isExact: isPlain && isFree(angular) };
  if (sliding.length === 1) return { type: 'slider', axis: sliding[0], isExact: isPlain && turning.length === 0 };
  if (!distance) return undefined;
  return { type: 'rope', axis: 0, isExact: !hasOthers && distance[0] <= 0 && isFree([...linear, ...angular]) };
}
