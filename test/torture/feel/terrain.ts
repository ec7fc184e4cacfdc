// What a capsule touches, and where it could walk, found in floats.
import type { Segment } from '../../support/distances.js';
import { range } from '../../support/fixtures.js';
import type { Piece } from '../../support/pieces.js';
import { rotate } from '../../support/poses.js';
import { TOUCHING } from '../../support/tolerances.js';
import {
  across,
  addScaled,
  dot,
  length,
  normalize,
  scale,
  subtract,
  type Vec,
  X,
  Y,
  Z,
  ZERO,
} from '../../support/vectors.js';
import { type BodyView, type CharacterView, existsFor, gapBetween, localAxis, moved } from '../../support/view.js';
import type { Build } from './stride.js';

/** Metres: the step that finds which way a gap widens. */
const PROBE = 1e-6;
/** Radii between the places at which a way is tried. The first are shorter, so that nothing near is skipped. */
const PACE = 1 / 8;
const FIRST_PACE = 1 / 128;
/** A slope or a step counts only up to this share of its limit, so that a close call is no fault. */
export const SURE_SHARE = 0.9;
/** Metres behind an edge at which there must be a tread, and the radius of the ball that looks for it. */
const TREAD_DEPTH = 0.05;
const TREAD_PROBE = 0.005;
/** Step heights above an edge up to which a flight is followed. */
const SEEN_STEPS = 2;
/** Moves by which a capsule is let down. Only beside a wall that is nearly upright are they used up. */
const MOST_DROPS = 24;
/** The upward part of a normal, found in floats, that an upright wall may have. */
const UPRIGHT = 1e-3;

export interface Touch {
  normal: Vec;
  /** On the body, if it is the lower cap that touches. */
  point: Vec;
  gap: number;
}

function widening(piece: Piece, [bottom, top]: Segment, distance: number): Vec {
  const slope = (axis: Vec) => piece.distance([addScaled(bottom, axis, PROBE), addScaled(top, axis, PROBE)]) - distance;
  return normalize([slope(X), slope(Y), slope(Z)]);
}

export class Terrain {
  constructor(private readonly bodies: ReadonlyMap<number, BodyView>) {}

  /** One for each convex piece within `margin`, the nearest first. */
  touches(capsule: CharacterView, margin: number): Touch[] {
    const touches: Touch[] = [];
    for (const body of this.near(capsule, margin)) {
      const axis = localAxis(capsule, body);
      for (const piece of body.solid.piecesNear(axis, capsule.radius + margin)) {
        const distance = piece.distance(axis);
        if (distance > capsule.radius + margin) continue;
        const normal = rotate(body.pose.rotation, widening(piece, axis, distance));
        touches.push({ normal, point: addScaled(capsule.axis[0], normal, -distance), gap: distance - capsule.radius });
      }
    }
    return touches.sort((a, b) => a.gap - b.gap);
  }

  /** The normal of the surface just behind a touched edge, if there is one at about the edge's height. */
  treadBehind(capsule: CharacterView, { point, normal }: Touch, up: Vec, depth = TREAD_DEPTH): Vec | undefined {
    const above = addScaled(addScaled(point, normalize(across(normal, up)), -depth), up, 2 * TREAD_DEPTH);
    const ball: CharacterView = { ...capsule, axis: [above, above], radius: TREAD_PROBE };
    return this.isFree(ball) ? this.letDown(ball, up, 3 * TREAD_DEPTH)?.touch.normal : undefined;
  }

  /** Whether a capsule rests on the edge of a tread that may be deep enough to make a stair. */
  isOnStair(capsule: CharacterView, up: Vec, depth: number): boolean {
    const edges = this.touches(capsule, TREAD_PROBE).filter(({ normal }) => dot(normal, up) > UPRIGHT);
    return edges.some((edge) => this.treadBehind(capsule, edge, up, depth - 2 * TREAD_PROBE) !== undefined);
  }

  /** Where a capsule ends so many metres along a level direction, if it can surely walk there on ground and stairs. */
  walk(capsule: CharacterView, way: Vec, metres: number, up: Vec, build: Build): CharacterView | undefined {
    const { radius } = capsule;
    if (this.near(capsule, metres + radius).some(({ kind }) => kind !== 'solid')) return undefined;
    const [walkable, step] = [Math.cos(SURE_SHARE * build.maxSlope), SURE_SHARE * build.stepHeight];
    let here = capsule;
    let footing: Touch | undefined = this.touches(capsule, TREAD_PROBE).sort(
      (a, b) => dot(b.normal, up) - dot(a.normal, up),
    )[0];
    for (let done = 0; done < metres; ) {
      const pace = Math.min(radius * PACE, Math.max(radius * FIRST_PACE, done));
      done += pace;
      const ahead = moved(here, scale(way, pace));
      const lift = [0, pace, step / 4, step / 2, step].find((height) => this.isFree(moved(ahead, scale(up, height))));
      if (!footing || lift === undefined || !this.canRise(here, scale(up, lift))) return undefined;
      const rest = this.letDown(moved(ahead, scale(up, lift)), up, lift + SURE_SHARE * build.snapDistance);
      if (!rest) return undefined;
      const { touch } = rest;
      const rise = Math.abs(dot(subtract(touch.point, footing.point), up));
      if (dot(touch.normal, up) < walkable && (rise > step || !this.isStair(capsule, touch, up, build)))
        return undefined;
      [here, footing] = [rest.capsule, touch];
    }
    return here;
  }

  /** Whether an edge has a tread, and the next ledges stay under the steepest slope from it. */
  private isStair(capsule: CharacterView, edge: Touch, up: Vec, { maxSlope, stepHeight }: Build): boolean {
    const slope = SURE_SHARE * maxSlope;
    if (dot(this.treadBehind(capsule, edge, up) ?? ZERO, up) < Math.cos(slope)) return false;
    const uphill = addScaled(scale(up, Math.sin(slope)), normalize(across(edge.normal, up)), -Math.cos(slope));
    const nose = addScaled(edge.point, up, 2 * TREAD_PROBE);
    const top = addScaled(nose, uphill, (SEEN_STEPS * stepHeight) / Math.max(Math.sin(slope), UPRIGHT));
    return this.isFree({ ...capsule, axis: [nose, top], radius: TREAD_PROBE });
  }

  private near(capsule: CharacterView, margin: number): BodyView[] {
    return [...this.bodies.values()].filter(
      (body) => body.kind !== 'trigger' && existsFor(capsule, body) && gapBetween(capsule, body, 2 * margin) <= margin,
    );
  }

  /** A step may be taller than the capsule, which must not pass through a rail on its way up. */
  private canRise(capsule: CharacterView, lift: Vec): boolean {
    const count = Math.ceil(length(lift) / (2 * PACE * capsule.radius));
    return range(count).every((index) => this.isFree(moved(capsule, scale(lift, (index + 1) / count))));
  }

  private isFree(capsule: CharacterView): boolean {
    for (const body of this.bodies.values()) {
      if (body.kind !== 'trigger' && existsFor(capsule, body) && gapBetween(capsule, body, 0) < -TOUCHING) return false;
    }
    return true;
  }

  /** Where a free capsule comes to rest within a depth, and on what. A convex piece lies behind its plane. */
  private letDown(start: CharacterView, up: Vec, depth: number): { capsule: CharacterView; touch: Touch } | undefined {
    const longest = Math.max(start.radius / 4, TREAD_DEPTH);
    const dropOnto = ({ gap, normal }: Touch) => gap / dot(normal, up);
    for (let [count, done] = [0, 0]; count < MOST_DROPS && done <= depth + TOUCHING; count++) {
      const capsule = moved(start, scale(up, -done));
      const below = this.touches(capsule, longest).filter(({ normal }) => dot(normal, up) > UPRIGHT);
      const [touch] = below.sort((a, b) => dropOnto(a) - dropOnto(b));
      if (touch && dropOnto(touch) < TOUCHING) return { capsule, touch };
      done += Math.min(longest, touch ? dropOnto(touch) : longest);
    }
    return undefined;
  }
}
