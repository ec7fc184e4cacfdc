// What must hold of any manifold, judged in float64 from the shapes as they were given.
import type { Shape } from 'surefoot';
import { convexPieces, gapAlong, hasGapOver } from '../../support/convex.js';
import { type Piece, piecesOf } from '../../support/pieces.js';
import { type Pose, toLocal, toPose } from '../../support/poses.js';
import { addScaled, length, type Vec } from '../../support/vectors.js';
import { expectWithin } from '../harness/within.js';
import { leastGap, type Manifold } from './bodies.js';

export interface Meeting {
  first: Shape;
  second: Shape;
  pose: Pose;
  margin: number;
  /** Metres that a contact may be off by. */
  tolerance: number;
}

const HERE = toPose();

const known = new WeakMap<Shape, Piece[]>();

function distancesTo(shape: Shape, point: Vec): number[] {
  const pieces = known.get(shape) ?? piecesOf(shape, 'z');
  known.set(shape, pieces);
  return pieces.map((piece) => piece.distance([point, point]));
}

/** The deepest point is on a surface. Another may be inside, as the far end of an upright capsule is. */
const offBody = (shape: Shape, point: Vec, isDeepest: boolean) =>
  Math.min(...distancesTo(shape, point).map((distance) => (isDeepest ? Math.abs(distance) : distance)));

/** Each point lies on both shapes, within the margin. `lean` is how far a merged normal may be from a point's own. */
export function expectTruePoints(meeting: Meeting, manifolds: Manifold[], lean = 0): void {
  const { first, second, pose, margin, tolerance } = meeting;
  for (const [index, { normal, key, points }] of manifolds.entries()) {
    expectWithin('The length of a normal', Math.abs(length(normal) - 1), 1e-8, meeting);
    expectWithin('The order of keys', index > 0 && key <= manifolds[index - 1].key ? 1 : 0, 0, meeting);
    expectWithin('The number of points', Math.abs(points.length - 2.5), 1.5, meeting);
    expectWithin('The number of ids', points.length - new Set(points.map(({ id }) => id)).size, 0, meeting);
    for (const { position, gap } of points) {
      const isDeepest = gap === leastGap(manifolds);
      const onFirst = toLocal(pose, addScaled(position, normal, gap));
      // The normal of a round side is good to a few thousandths of a radian.
      const slack = tolerance + (0.005 + lean) * Math.abs(gap);
      expectWithin('A gap past the margin', gap - margin, 0, meeting);
      expectWithin('A point of the second shape', offBody(second, position, isDeepest), tolerance, {
        manifolds,
        meeting,
      });
      expectWithin('A point of the first shape', offBody(first, onFirst, isDeepest), slack, { manifolds, meeting });
    }
  }
}

/** For two convex shapes: the deepest point has the gap along the normal, and no other normal is much better. */
export function expectWidestGap(meeting: Meeting, manifolds: Manifold[]): void {
  const { margin, tolerance } = meeting;
  const [first] = convexPieces(meeting.first, 'z', meeting.pose);
  const [second] = convexPieces(meeting.second, 'z', HERE);
  if (manifolds.length === 0) {
    const isApart = hasGapOver(first, second, margin / Math.sqrt(3) - tolerance);
    expectWithin('A missed contact', isApart ? 0 : 1, 0, meeting);
    return;
  }
  const gap = gapAlong(first, second, ...manifolds[0].normal);
  expectWithin('The least gap', Math.abs(leastGap(manifolds) - gap), tolerance, meeting);
  // At an edge there are two ways out, and the search may take the longer if it is within this factor.
  const widest = gap > 0 ? gap : gap / 4;
  expectWithin('A better normal', hasGapOver(first, second, widest + tolerance) ? 1 : 0, 0, meeting);
}
