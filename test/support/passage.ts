// Decides whether a capsule can have got from one place to another without going through a solid.
import type { Segment } from './distances.js';
import type { Solid } from './solid.js';
import { addScaled, distance, length, mix, normalize, type Vec } from './vectors.js';

type Obstacle = Pick<Solid, 'distance'>;

/**
 * A route is blocked where the axis comes within this share of the radius of a surface. Only the ends
 * of a tick can be seen, and a straight line between them may well shave a corner or a step's edge.
 */
export const BLOCKED_SHARE = 0.25;
/** Sizes of detour to try, as shares of the longest. */
const DETOUR_SHARES = [0.25, 0.5, 0.75, 1];
/** Where along the way a detour may bend. */
const BEND_SHARES = [0.5, 0.25, 0.75];

export const DIRECTIONS = [-1, 0, 1]
  .flatMap((x) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((z): Vec => [x, y, z])))
  .filter((direction) => length(direction) > 0)
  .map(normalize);

const between = (from: Segment, to: Segment, share: number): Segment => [
  mix(from[0], to[0], share),
  mix(from[1], to[1], share),
];
const travelBetween = (from: Segment, to: Segment) => Math.max(distance(from[0], to[0]), distance(from[1], to[1]));

/** Advances by the distance to the solid each time, so it cannot step over the thinnest surface. */
export function isOpen(solid: Obstacle, from: Segment, to: Segment, radius: number): boolean {
  const travel = travelBetween(from, to);
  for (let done = 0; done < travel; ) {
    const room = solid.distance(between(from, to, done / travel), Math.max(radius, travel - done));
    if (room < BLOCKED_SHARE * radius) return false;
    done += room;
  }
  return true;
}

/**
 * True if neither the straight route nor one with a single bend is open. Both axes are in the solid's space.
 * Sliding never turns a move by more than a right angle, which keeps a bend within half the travel of the line. A wedge
 * can turn it further, and `stray` then says by how many metres.
 */
export function passedThrough(solid: Obstacle, from: Segment, to: Segment, radius: number, stray = 0): boolean {
  const travel = travelBetween(from, to);
  // So short a move cannot carry the axis across a surface without ending in an overlap.
  if (travel < radius / 2 || isOpen(solid, from, to, radius)) return false;
  for (const size of DETOUR_SHARES) {
    for (const share of BEND_SHARES) {
      const [bottom, top] = between(from, to, share);
      for (const direction of DIRECTIONS) {
        const offset = size * Math.max(travel / 2, stray);
        const bend: Segment = [addScaled(bottom, direction, offset), addScaled(top, direction, offset)];
        if (isOpen(solid, from, bend, radius) && isOpen(solid, bend, to, radius)) return false;
      }
    }
  }
  return true;
}
