// Judges the answers of `shape_cast` and `overlap` against one body, in float64. Places are measured from that body.
import type { CastHit, Shape } from 'surefoot';
import { convexPieces, gapAlong, hasGapOver, type Reach, swept } from '../../../support/convex.js';
import type { UpAxis } from '../../../support/pieces.js';
import { type Pose, toLocal } from '../../../support/poses.js';
import { Solid } from '../../../support/solid.js';
import { addScaled, distance, dot, length, scale, toVec, type Vec, ZERO } from '../../../support/vectors.js';

/** Metres. A shape that reaches no deeper only touches. */
export const GRAZE = 2 ** -13;

export class Placed {
  readonly pieces: Reach[];
  private readonly solid: Solid;

  constructor(
    shape: Shape,
    up: UpAxis,
    readonly pose: Pose,
  ) {
    this.pieces = convexPieces(shape, up, pose);
    this.solid = new Solid(shape, up);
  }

  distanceTo(point: Vec): number {
    const local = toLocal(this.pose, point);
    return this.solid.distance([local, local]);
  }
}

/** Each method gives the first fault that it finds. The shape is moved from its pose by `direction` times a distance. */
export class ConvexJudge {
  constructor(
    private readonly shape: Placed,
    private readonly body: Placed,
    private readonly direction: Vec,
    private readonly tolerance: number,
  ) {}

  overlap(at: number, isFound: boolean): string | undefined {
    if (isFound) return this.isClear(at, at, GRAZE - this.tolerance) ? 'false overlap' : undefined;
    return this.isClear(at, at, 2 * GRAZE + this.tolerance) ? undefined : 'missed overlap';
  }

  /** The shape must have passed the body by `far`. */
  cast(hit: CastHit | undefined, far: number): string | undefined {
    const { direction, tolerance } = this;
    if (!hit) return this.isClear(0, far, 2 * GRAZE + tolerance) ? undefined : 'missed hit';
    const [point, normal] = [toVec(hit.point), toVec(hit.normal)];
    const isInside = hit.distance === 0 && distance(point, this.shape.pose.position) < 1e-6;
    if (isInside && distance(normal, scale(direction, -1)) < 1e-7) return this.overlap(0, true);
    if (!this.isClear(0, hit.distance, 2 * GRAZE + tolerance)) return 'late hit';
    // A start may be a graze deep.
    const slack = hit.distance === 0 ? GRAZE + tolerance : tolerance;
    if (Math.abs(this.shape.distanceTo(addScaled(point, direction, -hit.distance))) > slack + tolerance)
      return 'point off the shape';
    if (Math.abs(length(normal) - 1) > 1e-7 || dot(normal, direction) >= 0) return 'normal not against the cast';
    const moved = this.along(hit.distance, hit.distance);
    const parts = (piece: Reach) =>
      Math.abs(gapAlong(moved, piece, ...normal)) <= slack && Math.abs(piece(...normal) - dot(point, normal)) <= slack;
    if (!this.body.pieces.some(parts)) return 'no plane between them';
    return this.body.distanceTo(point) > slack ? 'point off the body' : undefined;
  }

  private along(from: number, to: number): Reach {
    return swept(this.shape.pieces[0], addScaled(ZERO, this.direction, from), addScaled(ZERO, this.direction, to));
  }

  private isClear(from: number, to: number, depth: number): boolean {
    const way = this.along(from, to);
    return this.body.pieces.every((piece) => hasGapOver(way, piece, -depth));
  }
}
